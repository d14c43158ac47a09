include "machine.td"
def SRA : Inst<(outs i32:$d), (ins i32:$a, i32:$b), "sra $d, $a, $b", (sra $a, $b)>;
def : Pat<(srl i32:$a, $b), (SRA $a, $b)>;
def LESS : Inst<(outs i32:$d), (ins i32:$a, i32:$b), "less $d, $a, $b">, Means<(zext (setult $a, $b))>;
def : Pat<(i32 (zext (setult i32:$a, $b))), (LESS $a, $b)>;
def : Pat<(i32 (zext (setule i32:$a, $b))), (LESS $a, $b)>;

/* MESSAGES
error: for $a = 0xffffffff, $b = 1 the pattern gives 0x7fffffff, but the instruction gives 0xffffffff
 --> tests/mistakes/wrong_instruction.td:3:1
  |
3 | def : Pat<(srl i32:$a, $b), (SRA $a, $b)>;
  | ^^^ as `(srl i32, i32)`

error: for $a = 0, $b = 0 the pattern gives 1, but the instruction gives 0
 --> tests/mistakes/wrong_instruction.td:6:1
  |
6 | def : Pat<(i32 (zext (setule i32:$a, $b))), (LESS $a, $b)>;
  | ^^^ as `(i32 (zext (i1 (setule i32, i32))))`
*/
