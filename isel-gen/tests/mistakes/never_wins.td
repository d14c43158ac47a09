include "machine.td"
def SLOW_ADD : Inst<(outs i32:$d), (ins i32:$a, i32:$b), "add $d, $a, $b", (add $a, $b)> { let Cost = 5; }

/* MESSAGES
error: this pattern can never win
  --> tests/mistakes/never_wins.td:2:1
   |
 2 | def SLOW_ADD : Inst<(outs i32:$d), (ins i32:$a, i32:$b), "add $d, $a, $b", (add $a, $b)> { let Cost = 5; }
   | ^^^^^^^^^^^^
   |
  ::: tests/machine.td:13:1
   |
13 | def ADD : Inst<(outs i32:$d), (ins i32:$a, i32:$b), "add $d, $a, $b", (add $a, $b)>;
   | ------- this one matches first
*/
