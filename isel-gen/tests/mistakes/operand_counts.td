include "machine.td"
def : Pat<(sub i32:$a), (ADD $a, $a)>;
def : Pat<(sub i32:$a, $b), (ADD $a, $b, $b)>;

/* MESSAGES
error: `sub` takes 2 operands, not 1
  --> tests/mistakes/operand_counts.td:2:11
   |
 2 | def : Pat<(sub i32:$a), (ADD $a, $a)>;
   |           ^^^^^^^^^^^^
   |
  ::: prelude/nodes.td:LL:L
   |
LL | def sub : Node;
   | ------- declared here

error: `ADD` takes 2 operands, not 3
  --> tests/mistakes/operand_counts.td:3:29
   |
 3 | def : Pat<(sub i32:$a, $b), (ADD $a, $b, $b)>;
   |                             ^^^^^^^^^^^^^^^^
   |
  ::: tests/machine.td:13:1
   |
13 | def ADD : Inst<(outs i32:$d), (ins i32:$a, i32:$b), "add $d, $a, $b", (add $a, $b)>;
   | ------- declared here
*/
