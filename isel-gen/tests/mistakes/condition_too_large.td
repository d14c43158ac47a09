include "machine.td"
defvar doubled = !foldl((setne Version, 0), !range(12), inner, index, (and inner, inner));
def IsLarge : Feature<doubled, "a large chip">;
def : Pat<(sub i32:$a, 0), (ADD $a, $a)>, When<doubled>;
def IsItself : Feature<(not IsItself), "a paradox">;

/* MESSAGES
error: this has more than 2000 parts
 --> tests/mistakes/condition_too_large.td:3:23
  |
3 | def IsLarge : Feature<doubled, "a large chip">;
  |                       ^^^^^^^

error: this has more than 2000 parts
 --> tests/mistakes/condition_too_large.td:4:48
  |
4 | def : Pat<(sub i32:$a, 0), (ADD $a, $a)>, When<doubled>;
  |                                                ^^^^^^^

error: `IsItself` cannot be part of its own condition
 --> tests/mistakes/condition_too_large.td:5:29
  |
5 | def IsItself : Feature<(not IsItself), "a paradox">;
  |                             ^^^^^^^^
*/
