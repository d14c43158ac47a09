include "prelude.td"
def Real : RegisterClass<"f", [f32]>;
def : Lacks<!filter(node, !instances<Node>(), !and(!ne(node, ret), !not(!isa<Fragment>(node)))), [], "for tests">;

/* MESSAGES
error: no pattern and no expansion for `ret`
 |
 = help: add one, or declare the gap: `def : Lacks<[ret], [], "reason">;`
*/
