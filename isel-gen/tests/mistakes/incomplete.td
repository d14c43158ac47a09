#define CLAIMS_ALL
include "machine.td"
def MUL : Inst<(outs i32:$d), (ins i32:$a, i32:$b), "mul $d, $a, $b", (mul $a, $b)>, Requires<[HasMultiply]>;
def : Lacks<!filter(node, !instances<Node>(), !and(!ne(node, mul), !not(!isa<Fragment>(node)))), [], "for tests">;

/* MESSAGES
error: no pattern and no expansion for `mul` of `i32` on old
 --> tests/mistakes/incomplete.td:3:1
  |
3 | def MUL : Inst<(outs i32:$d), (ins i32:$a, i32:$b), "mul $d, $a, $b", (mul $a, $b)>, Requires<[HasMultiply]>;
  | ^^^^^^^ this needs a feature that is lacking
  |
  = help: add one, or declare the gap: `def : Lacks<[mul], [i32], "reason">;`
*/
