include "machine.td"
def MOV : Inst<(outs i32:$d), (ins i32:$source), "mov $d, $source", (copy $suorce)>;
def INC : Inst<(outs i32:$d), (ins i32:$a, Imm<i32>:$n), "inc $d, $a, $n", (add $a, 1)>;
def : Pat<(mul i32:$a, imm:$count), (ADD $a, $a)>, When<(seteq $cuont, 2)>;
def : Pat<(or i32:$a, $b), (INC $a, $n)>;

/* MESSAGES
error: `$suorce` is not among the `ins`
 --> tests/mistakes/own_pattern_names.td:2:75
  |
2 | def MOV : Inst<(outs i32:$d), (ins i32:$source), "mov $d, $source", (copy $suorce)>;
  |                                                                           ^^^^^^^
  |
  = help: did you mean `source`?

error: `$n` is not bound by the pattern
 --> tests/mistakes/own_pattern_names.td:3:44
  |
3 | def INC : Inst<(outs i32:$d), (ins i32:$a, Imm<i32>:$n), "inc $d, $a, $n", (add $a, 1)>;
  |                                            ^^^^^^^^^^^                     ----------- the pattern

error: `$cuont` is not bound by the pattern
 --> tests/mistakes/own_pattern_names.td:4:64
  |
4 | def : Pat<(mul i32:$a, imm:$count), (ADD $a, $a)>, When<(seteq $cuont, 2)>;
  |                                                                ^^^^^^
  |
  = help: did you mean `count`?

error: `$n` is not bound by the pattern
 --> tests/mistakes/own_pattern_names.td:5:37
  |
5 | def : Pat<(or i32:$a, $b), (INC $a, $n)>;
  |                                     ^^
*/
