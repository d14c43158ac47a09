include "machine.td"
def : Intrinsic<"long", (outs), !con(!dag(ins, !listsplat(i32, 64), ?), (ins Imm<i32>:$last))>;

/* MESSAGES
error: a constant must be among an intrinsic's first 64 operands
 --> tests/mistakes/constant_out_of_reach.td:2:78
  |
2 | def : Intrinsic<"long", (outs), !con(!dag(ins, !listsplat(i32, 64), ?), (ins Imm<i32>:$last))>;
  |                                                                              ^^^^^^^^^^^^^^
*/
