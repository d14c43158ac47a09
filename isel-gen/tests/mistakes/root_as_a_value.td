include "machine.td"
def : Pat<(mul:$whole i32:$a, 3), (ADD $a, (ADD $a, $a))>, When<(one_use $whole)>;
def : Rewrite<(and:$a $a, $b), (value $b)>;

/* MESSAGES
error: `one_use` asks about an operand, not the root
 --> tests/mistakes/root_as_a_value.td:2:65
  |
2 | def : Pat<(mul:$whole i32:$a, 3), (ADD $a, (ADD $a, $a))>, When<(one_use $whole)>;
  |                                                                 ^^^^^^^^^^^^^^^^

error: `$a` cannot be its own operand
 --> tests/mistakes/root_as_a_value.td:3:23
  |
3 | def : Rewrite<(and:$a $a, $b), (value $b)>;
  |                       ^^
*/
