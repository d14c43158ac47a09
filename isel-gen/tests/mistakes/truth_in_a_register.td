include "prelude.td"
def Word : RegisterClass<"r", [i32, i1]>, TruthIsMask;
def MOV : Inst<(outs Word:$d), (ins Word:$a), "mov $d, $a", (copy $a)>;
def : Pat<(i32 (sext i1:$p)), (MOV $p)>;
def : Pat<(i32 (zext i1:$p)), (MOV $p)>;
def : Lacks<[], [], "for tests">;

/* MESSAGES
error: for $p = 1 the pattern gives 1, but the instruction gives 0xffffffff
 --> tests/mistakes/truth_in_a_register.td:5:1
  |
5 | def : Pat<(i32 (zext i1:$p)), (MOV $p)>;
  | ^^^ as `(i32 (zext i1))`
*/
