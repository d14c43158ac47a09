include "machine.td"
def : Rewrite<(add i32:$x, imm:$c), (sub $x, (neg $c))>;

/* MESSAGES
error: these rules loop: `add` -> `sub` -> `add`
  --> tests/mistakes/rewrites_loop.td:2:1
   |
 2 | def : Rewrite<(add i32:$x, imm:$c), (sub $x, (neg $c))>;
   | ^^^ replaces `(add i32, 1)`
   |
  ::: prelude/rewrites.td:LL:L
   |
LL | def : Rewrite<(sub $x, imm:$c), (add $x, (neg $c))>;
   | --- replaces `(sub i32, -1)`
*/
