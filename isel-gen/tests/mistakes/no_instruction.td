include "machine.td"
def ADDI : Inst<(outs i32:$d), (ins i32:$a, Imm<i32>:$n), "addi $d, $a, $n">;
def : Pat<(i32 (mul 0, 0)), (value 0)>;
def : Pat<(mul i32:$a, 3), (seq (ADD $a, (ADD $a, $a)):$sum, $sum)>;
def : Pat<(or i32:$a, $b), (seq $a, (ADD $b, $b))>;
def : Pat<(xor i32:$a, 5), (ADD (ADDI $a, 5:$n), $n)>;
def : Pat<(store i32:$a, List<i32>:$all), (ADD $a, $all)>;

/* MESSAGES
error: a `Pat` ends with an instruction, or with a value that it has matched
 --> tests/mistakes/no_instruction.td:3:36
  |
3 | def : Pat<(i32 (mul 0, 0)), (value 0)>;
  |                                    ^

error: a `Pat` ends with an instruction, or with a value that it has matched
 --> tests/mistakes/no_instruction.td:4:62
  |
4 | def : Pat<(mul i32:$a, 3), (seq (ADD $a, (ADD $a, $a)):$sum, $sum)>;
  |                                                              ^^^^

error: each step of a `Pat` is an instruction
 --> tests/mistakes/no_instruction.td:5:33
  |
5 | def : Pat<(or i32:$a, $b), (seq $a, (ADD $b, $b))>;
  |                                 ^^

error: in the result of a `Pat`, only an instruction can be named
 --> tests/mistakes/no_instruction.td:6:43
  |
6 | def : Pat<(xor i32:$a, 5), (ADD (ADDI $a, 5:$n), $n)>;
  |                                           ^^^^

error: `$b` takes one value, not a `List`
  --> tests/mistakes/no_instruction.td:7:52
   |
 7 | def : Pat<(store i32:$a, List<i32>:$all), (ADD $a, $all)>;
   |                                                    ^^^^
   |
  ::: tests/machine.td:13:44
   |
13 | def ADD : Inst<(outs i32:$d), (ins i32:$a, i32:$b), "add $d, $a, $b", (add $a, $b)>;
   |                                            ------ declared here
*/
