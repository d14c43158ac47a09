include "prelude.td"

/* MESSAGES
error: the result needs a type that does not exist, or casts to another width
  --> prelude/widths.td:LL:L
   |
LL |   def : Split<(op $a, $b), (pair (op (lo $a), (lo $b)), (op (hi $a), (hi $b)))>;
   |   ^^^ as `(and i1, i1)`

error: the result needs a type that does not exist, or casts to another width
  --> prelude/widths.td:LL:L
   |
LL |   def : Split<(op $a, $b), (select (seteq (hi $a), (hi $b)), (unsigned (lo $a), (lo $b)), (op (hi $a), (hi $b)))>;
   |   ^^^ as `(setult i1, i1)`

error: the result needs a type that does not exist, or casts to another width
  --> prelude/widths.td:LL:L
   |
LL | def : Split<(fptoui $x),
   | ^^^ as `(i1 (fptoui f32))`

error: this description defines no register class
 |
 = help: start with `include "prelude.td"` and `def Word : RegisterClass<"r", [i32]>;`
*/
