include "machine.td"
def MSUB : Inst<(outs i32:$d), (ins i32:$a, i32:$b, i32:$c), "msub $d, $a, $b, $c", (sub (mul $a, $b), $c)>;
def SUBM : Inst<(outs i32:$d), (ins i32:$a, i32:$b, i32:$c), "subm $d, $a, $b, $c", (sub $c, (mul $a, $b))>;

/* MESSAGES
error: two patterns of equal cost match `(sub (mul i32, i32), (mul i32, i32))`
 --> tests/mistakes/equal_cost.td:3:1
  |
2 | def MSUB : Inst<(outs i32:$d), (ins i32:$a, i32:$b, i32:$c), "msub $d, $a, $b, $c", (sub (mul $a, $b), $c)>;
  | -------- the other one
3 | def SUBM : Inst<(outs i32:$d), (ins i32:$a, i32:$b, i32:$c), "subm $d, $a, $b, $c", (sub $c, (mul $a, $b))>;
  | ^^^^^^^^
  |
  = help: give one a `Cost` or a `Priority`
*/
