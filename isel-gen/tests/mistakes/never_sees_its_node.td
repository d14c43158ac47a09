include "machine.td"
def SUBI : Inst<(outs i32:$d), (ins i32:$a, Imm<i32>:$n), "subi $d, $a, $n", (sub $a, $n)>;
def : Expand<(add i32:$a, $b), (sub $a, (neg $b))>;

/* MESSAGES
error: this rule never sees its node
  --> tests/mistakes/never_sees_its_node.td:2:1
   |
 2 | def SUBI : Inst<(outs i32:$d), (ins i32:$a, Imm<i32>:$n), "subi $d, $a, $n", (sub $a, $n)>;
   | ^^^^^^^^
   |
  ::: prelude/rewrites.td:LL:L
   |
LL | def : Rewrite<(sub $x, imm:$c), (add $x, (neg $c))>;
   | --- this one replaces it first

error: this rule never sees its node
  --> tests/mistakes/never_sees_its_node.td:3:1
   |
 3 | def : Expand<(add i32:$a, $b), (sub $a, (neg $b))>;
   | ^^^
   |
  ::: tests/machine.td:13:1
   |
13 | def ADD : Inst<(outs i32:$d), (ins i32:$a, i32:$b), "add $d, $a, $b", (add $a, $b)>;
   | ------- this one makes it legal
*/
