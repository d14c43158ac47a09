include "machine.td"
def PLUS : Inst<(outs i32:$d), (ins i32:$a, i32:$b), "plus $d, $a, $b", (add $a, $b)>;

/* MESSAGES
error: this pattern is given twice
  --> tests/mistakes/same_pattern_twice.td:2:1
   |
 2 | def PLUS : Inst<(outs i32:$d), (ins i32:$a, i32:$b), "plus $d, $a, $b", (add $a, $b)>;
   | ^^^^^^^^
   |
  ::: tests/machine.td:13:1
   |
13 | def ADD : Inst<(outs i32:$d), (ins i32:$a, i32:$b), "add $d, $a, $b", (add $a, $b)>;
   | ------- also here
*/
