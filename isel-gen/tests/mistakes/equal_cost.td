include "machine.td"
def : Pat<(sub (mul i32:$a, $b), $c), (ADD $a, (ADD $b, $c))>;
def : Pat<(sub i32:$a, (mul $b, $c)), (ADD $a, (ADD $b, $c))>;

/* MESSAGES
error: two patterns of equal cost match `(sub (mul i32, i32), (mul i32, i32))`
 --> tests/mistakes/equal_cost.td:3:1
  |
2 | def : Pat<(sub (mul i32:$a, $b), $c), (ADD $a, (ADD $b, $c))>;
  | --- the other one
3 | def : Pat<(sub i32:$a, (mul $b, $c)), (ADD $a, (ADD $b, $c))>;
  | ^^^
  |
  = help: give one a `Cost` or a `Priority`
*/
