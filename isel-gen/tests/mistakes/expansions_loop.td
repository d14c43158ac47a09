include "machine.td"
def : Expand<(sub i32:$a, $b), (xor $a, $b)>;
def : Expand<(xor i32:$a, $b), (sub $a, $b)>;

/* MESSAGES
error: these rules loop: `sub` -> `xor` -> `sub`
 --> tests/mistakes/expansions_loop.td:2:1
  |
2 | def : Expand<(sub i32:$a, $b), (xor $a, $b)>;
  | ^^^ replaces `(sub i32, i32)`
3 | def : Expand<(xor i32:$a, $b), (sub $a, $b)>;
  | --- replaces `(xor i32, i32)`
*/
