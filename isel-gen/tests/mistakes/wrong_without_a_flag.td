include "machine.td"
def : Rewrite<(sra (shl i32:$x, $n):$up, $n), (value $x)>, When<(nsw $up)>;
def : Rewrite<(srl (shl i32:$x, $n):$up, $n), (value $x)>, When<(nsw $up)>;
def : Rewrite<(fadd f32:$x, (fp "0")), (value $x)>, When<(value nsz)>;
def : Rewrite<(fsub f32:$x, (fp "-0")), (value $x)>;
def : Rewrite<(fadd (fmul f32:$a, $b):$product, $c), (fma $a, $b, $c)>, When<(and contract, (contract $product))>;
def : Rewrite<(fsub (fmul f32:$a, $b), $c), (fma $a, $b, (fneg $c))>, When<(value contract)>;

/* MESSAGES
error: for $x = 0xffffffff, $n = 1, (nsw $up) = 1 the pattern gives 0x7fffffff, but the result gives 0xffffffff
 --> tests/mistakes/wrong_without_a_flag.td:3:1
  |
3 | def : Rewrite<(srl (shl i32:$x, $n):$up, $n), (value $x)>, When<(nsw $up)>;
  | ^^^ as `(srl (shl i32, i32), i32)`

error: for $x = -0.0 (0x80000000) the pattern gives 0.0 (0x0), but the result gives -0.0 (0x80000000)
 --> tests/mistakes/wrong_without_a_flag.td:5:1
  |
5 | def : Rewrite<(fsub f32:$x, (fp "-0")), (value $x)>;
  | ^^^ as `(fsub f32, imm)`

error: for $a = -6.7777104 (0xc0d8e301), $b = -1.8297269 (0xbfea347e), $c = -1.8297268 (0xbfea347d), contract = 1 the pattern gives 14.231087 (0x4163b288), but the result gives 14.231086 (0x4163b287)
 --> tests/mistakes/wrong_without_a_flag.td:7:1
  |
7 | def : Rewrite<(fsub (fmul f32:$a, $b), $c), (fma $a, $b, (fneg $c))>, When<(value contract)>;
  | ^^^ as `(fsub (fmul f32, f32), f32)`
*/
