include "machine.td"
def : Pat<(sub i32:$a, i8:$b), (ADD $a, $b)>;

/* MESSAGES
error: these types cannot agree
 --> tests/mistakes/types_disagree.td:2:24
  |
2 | def : Pat<(sub i32:$a, i8:$b), (ADD $a, $b)>;
  |                ------  ^^^^^ this is `i8`
  |                |
  |                this is `i32`
*/
