include "machine.td"
def Small : Imm<i32, (setult $imm, 16)>;
def ADDI : Inst<(outs i32:$d), (ins i32:$a, Small:$n), "addi $d, $a, $n", (add $a, $n)>;
def : Pat<(add i32:$a, 16), (ADDI $a, 16)>;
def PEEK : Inst<(outs i32:$d), (ins i32:$a, Small:$n), "peek $d, $a, $n">;
def : Pat<(i32 (load (add i32:$a, imm:$n))), (PEEK $a, $n)>, When<(setule $n, 16)>;
def LI : Inst<(outs i32:$d), (ins Small:$n), "li $d, $n", (copy $n)> {
  bits<4> d;
  bits<4> n;
  bits<8> Inst = {d, n};
  let Signed = ["n"];
}

/* MESSAGES
error: `$n` gets 16, which does not meet its condition
 --> tests/mistakes/constant_for_an_operand.td:4:1
  |
3 | def ADDI : Inst<(outs i32:$d), (ins i32:$a, Small:$n), "addi $d, $a, $n", (add $a, $n)>;
  |                                             -------- declared here
4 | def : Pat<(add i32:$a, 16), (ADDI $a, 16)>;
  | ^^^ as `(add i32, imm)`

error: for $n = 16 `$n` gets 16, which does not meet its condition
 --> tests/mistakes/constant_for_an_operand.td:6:1
  |
5 | def PEEK : Inst<(outs i32:$d), (ins i32:$a, Small:$n), "peek $d, $a, $n">;
  |                                             -------- declared here
6 | def : Pat<(i32 (load (add i32:$a, imm:$n))), (PEEK $a, $n)>, When<(setule $n, 16)>;
  | ^^^ as `(load (add i32, imm))`

error: for $n = 15 `$n` gets 15, but its encoding holds -8 to 7
 --> tests/mistakes/constant_for_an_operand.td:7:1
  |
7 | def LI : Inst<(outs i32:$d), (ins Small:$n), "li $d, $n", (copy $n)> {
  | ^^^^^^ as `(copy imm)`            -------- declared here
*/
