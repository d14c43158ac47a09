// Float arithmetic and conversions. Halves are computed as floats, and doubles are only stored.

// Before Cayman, conversions to integers do not truncate by themselves.
def converted : Fragment<(ins $x), (select (constant IsCayman), $x, (frint $x))>;
def half_bits : Fragment<(ins $x), (zext (i16 (bitcast (f16 (fptrunc $x)))))>;
def of_half_bits : Fragment<(ins $x), (fpext (f16 (bitcast (i16 (trunc $x)))))>;

// The meanings leave out that denormals are flushed, and that a reciprocal or a root may be one ulp off.
def ADD : Op2<0x00>, OnFloats, Means<(fadd $a, $b)>;
def MUL_IEEE : Op2<0x02>, OnFloats, Means<(fmul $a, $b)>;
def MAX_DX10 : Op2<0x05>, OnFloats, Means<(fmaxnum $a, $b)>;
def MIN_DX10 : Op2<0x06>, OnFloats, Means<(fminnum $a, $b)>;
def TRUNC : Op1<0x11>, OnFloats, Means<(ftrunc $a)>;
def CEIL : Op1<0x12>, OnFloats, Means<(fceil $a)>;
def RNDNE : Op1<0x13>, OnFloats, Means<(frint $a)>;
def FLOOR : Op1<0x14>, OnFloats, Means<(ffloor $a)>;
def FLT_TO_INT : Op1<0x50, vector_slot>, OnFloats, Means<(fptosi (converted $a))>;
def EXP_IEEE : Op1<0x81, transcendental>, OnFloats;
def LOG_IEEE : Op1<0x83, transcendental>, OnFloats;
def RECIP_IEEE : Op1<0x86, transcendental>, OnFloats, Means<(fdiv (fp "1"), $a)>;
def RECIPSQRT_CLAMPED : Op1<0x87, transcendental>, OnFloats;
def RECIPSQRT_IEEE : Op1<0x89, transcendental>, OnFloats;
def SQRT_IEEE : Op1<0x8a, transcendental>, OnFloats, Means<(fsqrt $a)>;
def SIN : Op1<0x8d, transcendental>, OnFloats;
def COS : Op1<0x8e, transcendental>, OnFloats;
def FLT_TO_UINT : Op1<0x9a, converter>, OnFloats, Means<(fptoui (converted $a))>;
def INT_TO_FLT : Op1<0x9b, converter>, Means<(sitofp $a)>;
def UINT_TO_FLT : Op1<0x9c, converter>, Means<(uitofp $a)>;
def FLT32_TO_FLT16 : Op1<0xa2, vector_slot>, OnFloats, Means<(half_bits $a)>;
def FLT16_TO_FLT32 : Op1<0xa3, vector_slot>, Means<(of_half_bits $a)>;
def UBYTE0_FLT : Op1<0xa4, vector_slot>, Means<(uitofp (and $a, 255))>;
def FMA : Op3<0x07, vector_slot>, OnFloats, Requires<[HasFma]>, Means<(fma $a, $b, $c)>;
def MULADD_IEEE : Op3<0x18>, OnFloats, Means<(fadd (fmul $a, $b), $c)>;

def : Binary<f32, fadd, ADD>;
def : Binary<f32, fmul, MUL_IEEE>;
def : Binary<f32, fmaxnum, MAX_DX10>;
def : Binary<f32, fminnum, MIN_DX10>;
def : Unary<f32, ftrunc, TRUNC>;
def : Unary<f32, fceil, CEIL>;
def : Unary<f32, frint, RNDNE>;
def : Unary<f32, ffloor, FLOOR>;
def : Unary<f32, fsqrt, SQRT_IEEE>;
def : Unary<f32, fexp2, EXP_IEEE>;
def : Unary<f32, flog2, LOG_IEEE>;
def : Unary<f32, reciprocal, RECIP_IEEE>;
def : Expand<(fsub f32:$a, $b), (fadd $a, (fneg $b))>;
def : Pat<(copysign f32:$a, $sign), (BFI_INT 0x7fffffff, $a, $sign)>;
def : Pat<(fma f32:$a, $b, $c), (FMA $a, $b, $c)>;

// MULADD_IEEE rounds twice, so it is always allowed.
def : Pat<(fadd (fmul f32:$a, $b):$product, $c), (MULADD_IEEE $a, $b, $c)>, When<(one_use $product)>;
def : Pat<(fadd (fneg (fmul f32:$a, $b):$product):$negated, $c), (MULADD_IEEE (MOV_NEGATED $a), $b, $c)>,
      When<(and (one_use $product), (one_use $negated))>;

// Division, within 2.5 ulp. A huge divisor is scaled, since its reciprocal would be flushed to zero.

class NearlyExact : Within<2>, IgnoresDenormals;
def : Expand<(fdiv f32:$a, $b),
             (seq (f32 (select (fsetogt (fabs $b), (fp "1e30")), (fp "0.25"), (fp "1"))):$scale,
                  (fmul (fmul $a, (reciprocal (fmul $b, $scale))), $scale))>, NearlyExact;
def : Expand<(fdiv f32:$a, $b), (fmul $a, (reciprocal $b))>, When<(or arcp, afn)>;
def : Expand<(fdiv f32:$a, imm:$b), (fmul $a, (fdiv (fp "1"), $b))>,
      When<(setult (sub (and $b, 0x7fffffff), 0x01000000), 0x7d000000)>, NearlyExact;
def : Expand<(f32 (fdiv (fp "1"), $b)), (reciprocal $b)>;

class OfFloat<string name> : Intrinsic<name, (outs f32:$d), (ins f32:$a)>;
def : Unary<f32, OfFloat<"r600.recipsqrt.ieee">, RECIPSQRT_IEEE>;
def : Unary<f32, OfFloat<"r600.recipsqrt.clamped">, RECIPSQRT_CLAMPED>;
def : Unary<f32, OfFloat<"amdgcn.rsq">, RECIPSQRT_IEEE>;
def : Unary<f32, OfFloat<"amdgcn.exp2">, EXP_IEEE>;
def : Unary<f32, OfFloat<"amdgcn.log">, LOG_IEEE>;

def dot4 : Intrinsic<"r600.dot4", (outs f32:$d), (ins v4f32:$a, v4f32:$b)>;
def product_of : Fragment<(ins $a, $b), (f32 (fmul (bitcast (i32 $a)), (bitcast (i32 $b))))>;
def dot2 : Fragment<(ins $a, $b), (fadd (product_of (lo (i64 $a)), (lo (i64 $b))), (product_of (hi $a), (hi $b)))>;
def : Expand<(dot4 $a, $b),
             (seq (i128 (bitcast $a)):$x, (i128 (bitcast $b)):$y, (fadd (dot2 (lo $x), (lo $y)), (dot2 (hi $x), (hi $y))))>;

// Conversions.

def : Pat<(f32 (sitofp i32:$a)), (INT_TO_FLT $a)>;
def : Pat<(f32 (uitofp i32:$a)), (UINT_TO_FLT $a)>;
def : Pat<(f32 (uitofp (and i32:$a, 255))), (UBYTE0_FLT $a)>;
multiclass ToInteger<Node op, Inst inst> {
  def : Pat<(i32 (op f32:$a)), (inst $a)>, Requires<[IsCayman]>;
  def : Pat<(i32 (op f32:$a)), (inst (TRUNC $a))>;
}
defm : ToInteger<fptosi, FLT_TO_INT>;
defm : ToInteger<fptoui, FLT_TO_UINT>;

def to_half : Own<(ins f32:$a)>, Means<(half_bits $a)>;
def from_half : Intrinsic<"", (outs f32:$d), (ins i32:$a)>, Means<(of_half_bits $a)>;
def : Pat<(to_half $a), (FLT32_TO_FLT16 $a)>;
def : Pat<(from_half $a), (FLT16_TO_FLT32 $a)>;
def : Expand<(f16 (fptrunc f32:$x)), (bitcast (i16 (trunc (to_half $x))))>;
def : Expand<(f32 (fpext f16:$x)), (from_half (anyext (i16 (bitcast $x))))>;

// The product of two halves is exact as a float, and Knuth's two-sum gives what the sum lost.
def : Expand<(fma f16:$a, $b, $c),
             (seq (f32 (fmul (fpext $a), (fpext $b))):$product, (f32 (fpext $c)):$addend,
                  (fadd $product, $addend):$sum, (fsub $sum, $product):$added,
                  (fadd (fsub $product, (fsub $sum, $added)), (fsub $addend, $added)):$lost,
                  (fsetone $lost, (fp "0")):$is_inexact,
                  (is_negative (xor (i32 (bitcast $sum)):$bits, (bitcast $lost))):$is_opposed,
                  (fptrunc (f32 (bitcast (to_odd $bits, $is_inexact, (and $is_inexact, $is_opposed))))))>;

// The product of two `bfloat`s may overflow a float, so `fma` finds what the sum lost. Taking the sum from its larger
// term is exact.
def : Expand<(fma bf16:$a, $b, $c),
             (seq (f32 (fpext $a)):$x, (f32 (fpext $b)):$y, (f32 (fpext $c)):$addend, (fma $x, $y, $addend):$sum,
                  (fsetoge (fabs (fmul $x, $y)), (fabs $addend)):$is_product_larger,
                  (fadd (fma $x, $y, (fsub (select $is_product_larger, (fp "0"), $addend), $sum)),
                        (select $is_product_larger, $addend, (fp "0"))):$lost,
                  (and (fsetone $lost, (fp "0")), (fsetolt (fabs $sum), (fp "inf"))):$is_inexact,
                  (is_negative (xor (i32 (bitcast $sum)):$bits, (bitcast $lost))):$is_opposed,
                  (fptrunc (f32 (bitcast (to_odd $bits, $is_inexact, (and $is_inexact, $is_opposed))))))>;

def : Lacks<[], [f64], "`double` can be loaded, stored and passed, but there is no arithmetic on it">;
def : Lacks<[], [f128], "there is no arithmetic on `fp128`">;

// An exact fused multiply-add in integers, for chips that have none. Both terms are placed so that their top bit is
// bit 60 or 61 of a word of 64. The smaller is shifted down, with a sticky bit for what it loses.
def exponent_of : Fragment<(ins $x), (i32 (and (srl (bitcast $x), 23), 255))>;
def significand_of : Fragment<(ins $x), (i64 (zext (i32 (or (and (bitcast $x), 0x7fffff), 0x800000))))>;
def is_ordinary : Fragment<(ins $x), (setult (add (exponent_of $x), -1), 254)>;
def : Expand<(fma f32:$a, $b, $c),
             (seq (shl (mul (significand_of $a), (significand_of $b)), 14):$product,
                  (shl (significand_of $c), 37):$addend,
                  (add (exponent_of $a), (exponent_of $b), -127):$product_exponent,
                  (i32 (xor (bitcast $a), (bitcast $b))):$product_sign,
                  (setsge $product_exponent, (exponent_of $c)):$is_first,
                  (select $is_first, $product, $addend):$upper,
                  (select $is_first, $addend, $product):$lower,
                  (umin (abs (sub $product_exponent, (exponent_of $c))), 63):$distance,
                  (srl $lower, $distance):$kept,
                  (or $kept, (zext (setne (shl $kept, $distance), $lower))):$aligned,
                  (select (is_negative (xor $product_sign, (bitcast $c))), (sub $upper, $aligned), (add $upper, $aligned)):$sum,
                  (i32 (bitcast (f32 (sitofp $sum)))):$rounded,
                  (add (smax $product_exponent, (exponent_of $c)), -187):$scale,
                  (add (and (srl $rounded, 23), 255), $scale):$exponent,
                  (select (setsgt $exponent, 254), 0x7f800000,
                          (select (setsgt $exponent, 0), (add (and $rounded, 0x7fffffff), (shl $scale, 23)), 0)):$size,
                  (and (xor $rounded, (select $is_first, $product_sign, (bitcast $c))), 0x80000000):$sign,
                  (f32 (bitcast (select (seteq $rounded, 0), 0, (or $size, $sign)))):$exact,
                  // With a zero, an infinity or a NaN, there is only one rounding anyway.
                  (select (and (is_ordinary $a), (is_ordinary $b)),
                          (select (is_ordinary $c), $exact, (select (fsetoeq $c, (fp "0")), (fmul $a, $b), $c)),
                          (fadd (fmul $a, $b), $c)))>, IgnoresDenormals;
