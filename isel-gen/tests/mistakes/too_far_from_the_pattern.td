include "machine.td"
def : Rewrite<(fdiv f32:$x, (fp "3")), (fmul $x, (fp "0.33333334"))>, Within<1>;
def : Rewrite<(fdiv f32:$x, (fp "7")), (fmul $x, (fp "0.1428"))>, Within<1>, IgnoresDenormals;

/* MESSAGES
error: for $x = 1.0 (0x3f800000) the pattern gives 0.14285715 (0x3e124925), but the result gives 0.1428 (0x3e123a2a)
 --> tests/mistakes/too_far_from_the_pattern.td:3:1
  |
3 | def : Rewrite<(fdiv f32:$x, (fp "7")), (fmul $x, (fp "0.1428"))>, Within<1>, IgnoresDenormals;
  | ^^^ as `(fdiv f32, imm)`
*/
