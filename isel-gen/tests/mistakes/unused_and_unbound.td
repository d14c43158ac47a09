include "machine.td"
def : Pat<(sub i32:$a, $b), (ADD $a, $a)>;
def : Pat<(mul i32:$left, $right), (ADD $left, $rihgt)>;

/* MESSAGES
error: `$b` is matched but never used
 --> tests/mistakes/unused_and_unbound.td:2:24
  |
2 | def : Pat<(sub i32:$a, $b), (ADD $a, $a)>;
  |                        ^^

error: `$rihgt` is not bound by the pattern
 --> tests/mistakes/unused_and_unbound.td:3:48
  |
3 | def : Pat<(mul i32:$left, $right), (ADD $left, $rihgt)>;
  |                                                ^^^^^^
  |
  = help: did you mean `right`?
*/
