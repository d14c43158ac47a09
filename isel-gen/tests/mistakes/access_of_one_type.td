#define CLAIMS_ALL
include "machine.td"
def LOAD : Inst<(outs Word:$d), (ins i32:$a), "load $d, $a", (load $a)>, When<(seteq bytes, 4)>;
def : Lacks<!filter(node, !instances<Node>(), !and(!ne(node, load), !not(!isa<Fragment>(node)))), [], "for tests">;

/* MESSAGES
error: no pattern and no expansion for `load` of `i8` and `i16`
 |
 = help: add one, or declare the gap: `def : Lacks<[load], [i8], "reason">;`
*/
