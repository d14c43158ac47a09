include "machine.td"
def : Rewrite<(add i32:$a, $a), (shl $a, 1)>;
def : Rewrite<(shl i32:$a, 1), (add $a, $a)>;
def : Expand<(i32 (atomic_add $p, $x)), (atomic_sub $p, (neg $x))>;

/* MESSAGES
error: these rules loop: `add` -> `shl` -> `add`
 --> tests/mistakes/loops_by_one_value_or_an_atomic.td:2:1
  |
2 | def : Rewrite<(add i32:$a, $a), (shl $a, 1)>;
  | ^^^ replaces `(add i32, i32)`
3 | def : Rewrite<(shl i32:$a, 1), (add $a, $a)>;
  | --- replaces `(shl i32, 1)`

error: these rules loop: `atomic_add` -> `atomic_sub` -> `atomic_add`
  --> tests/mistakes/loops_by_one_value_or_an_atomic.td:4:1
   |
 4 | def : Expand<(i32 (atomic_add $p, $x)), (atomic_sub $p, (neg $x))>;
   | ^^^ replaces `(atomic_add i32, i32)`
   |
  ::: prelude/integers.td:LL:L
   |
LL |   def : Expand<(type (atomic_sub $address, $x)), (atomic_add $address, (neg $x))>;
   |   --- replaces `(atomic_sub i32, i32)`
*/
