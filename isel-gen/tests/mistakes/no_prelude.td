def Word : RegisterClass<"r", [i32]>;
def NOP : Inst<(outs), (ins), "nop">;

/* MESSAGES
error: unknown class `RegisterClass`
 --> tests/mistakes/no_prelude.td:1:12
  |
1 | def Word : RegisterClass<"r", [i32]>;
  |            ^^^^^^^^^^^^^
  |
  = help: a description starts with `include "prelude.td"`
*/
