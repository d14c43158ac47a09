#define CLAIMS_ALL
include "machine.td"
def MOV : Inst<(outs Word:$d), (ins Word:$a), "mov $d, $a", (copy $a)>;
def MOV_byte : Inst<(outs i8:$d), (ins RegOrImm<i8>:$a), "mov $d, $a", (copy $a)>;
def LI : Inst<(outs i32:$d), (ins Imm<i32, (setult $imm, 256)>:$n), "li $d, $n", (copy $n)>;
def : Lacks<!filter(node, !instances<Node>(), !and(!ne(node, copy), !not(!isa<Fragment>(node)))), [], "for tests">;

/* MESSAGES
error: no pattern and no expansion for `copy` of an `imm` of `i32` and `f32`
 |
 = help: add one, or declare the gap: `def : Lacks<[copy], [i32], "reason">;`
*/
