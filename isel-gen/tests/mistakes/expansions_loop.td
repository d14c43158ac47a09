include "machine.td"
def : Expand<(sub i32:$a, $b), (xor (add (xor $a, -1), $b), -1)>;
def : Expand<(xor i32:$a, $b), (sub (or $a, $b), (and $a, $b))>;

/* MESSAGES
error: these rules loop: `sub` -> `xor` -> `sub`
 --> tests/mistakes/expansions_loop.td:2:1
  |
2 | def : Expand<(sub i32:$a, $b), (xor (add (xor $a, -1), $b), -1)>;
  | ^^^ replaces `(sub i32, i32)`
3 | def : Expand<(xor i32:$a, $b), (sub (or $a, $b), (and $a, $b))>;
  | --- replaces `(xor i32, -1)`
*/
