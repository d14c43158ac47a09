include "machine.td"
class Pick<dag guard> : Inst<(outs i32:$d), (ins Imm<i32>:$a, Imm<i32>:$b), "pick $d, $a, $b", (udiv $a, $b)>, When<guard>;
def FIRST : Pick<(seteq $a, 1)>;
def SECOND : Pick<(seteq $b, 100)>;
class Times<dag guard> : Inst<(outs i32:$d), (ins i32:$a, i32:$b), "times $d, $a, $b", (mul $a, $b)>, When<guard>;
def SIGNED : Times<(value nsw)>;
def WRAPPING : Times<(not nuw)>;

/* MESSAGES
error: two patterns of equal cost match `(udiv 1, 100)`
 --> tests/mistakes/tie_on_two_constants_or_flags.td:4:1
  |
3 | def FIRST : Pick<(seteq $a, 1)>;
  | --------- the other one
4 | def SECOND : Pick<(seteq $b, 100)>;
  | ^^^^^^^^^^
  |
  = help: give one a `Cost` or a `Priority`

error: two patterns of equal cost match `(mul i32, i32)` with `nsw`
 --> tests/mistakes/tie_on_two_constants_or_flags.td:7:1
  |
6 | def SIGNED : Times<(value nsw)>;
  | ---------- the other one
7 | def WRAPPING : Times<(not nuw)>;
  | ^^^^^^^^^^^^
  |
  = help: give one a `Cost` or a `Priority`
*/
