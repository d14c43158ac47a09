// Float operations in terms of simpler ones. Each gives exactly the result that IEEE 754 asks for.

def bits_of : Fragment<(ins $x), (as_int (bitcast $x))>;
def flip_sign : Fragment<(ins $x), (T (bitcast (xor (bits_of $x), sign_bit)))>;
def magnitude_bits : Fragment<(ins $x), (and (bits_of $x), (not sign_bit))>;
def with_sign : Fragment<(ins $x, $sign), (T (bitcast (or (magnitude_bits $x), (and (bits_of $sign), sign_bit))))>;
def is_nan : Fragment<(ins $x), (fsetuno $x, $x)>;

// A trip through a wider type could change a NaN's payload, so the 16-bit types use the bits too.
foreach type = [any_float, f16, bf16] in {
  def : Expand<(fneg type:$x), (flip_sign $x)>;
  def : Expand<(fabs type:$x), (bitcast (magnitude_bits $x))>;
  def : Expand<(copysign type:$x, $sign), (with_sign $x, $sign)>;
}

def : Expand<(fmuladd $a, $b, $c), (fadd (fmul $a, $b), $c)>;
def : Expand<(fround $x),
             (fadd (ftrunc $x):$whole,
                   (copysign (select (fsetoge (fabs (fsub $x, $whole)), (fp "0.5")), (fp "1"), (fp "0")), $x))>;

// Equal operands may be zeros of both signs, and then the bits decide.
def : Expand<(fminnum $a, $b),
             (select (fsetoeq $a, $b), (bitcast (or (bits_of $a), (bits_of $b))),
                     (select (or (fsetolt $a, $b), (is_nan $b)), $a, $b))>;
def : Expand<(fmaxnum $a, $b),
             (select (fsetoeq $a, $b), (bitcast (and (bits_of $a), (bits_of $b))),
                     (select (or (fsetogt $a, $b), (is_nan $b)), $a, $b))>;
def : Expand<(fminimum $a, $b), (select (fsetuno $a, $b), (fp "NaN"), (fminnum $a, $b))>;
def : Expand<(fmaximum $a, $b), (select (fsetuno $a, $b), (fp "NaN"), (fmaxnum $a, $b))>;

// Double the divisor up to the dividend, and subtract on the way back down. No step rounds.
def : Expand<(frem $x, $y),
             (seq (and (fsetolt (fabs $x), (fp "inf")), (fsetone $y, (fp "0"))):$is_valid,
                  (select $is_valid, (fabs $x), (fp "0")):$dividend, (select $is_valid, (fabs $y), (fp "1")):$divisor,
                  (loop (with (copy $divisor):$largest), (with (fadd $largest, $largest):$doubled),
                        (fsetole $doubled, $dividend)),
                  (loop (with (copy $dividend):$rest, (copy $largest):$step),
                        (with (select (fsetoge $rest, $step), (fsub $rest, $step), $rest):$remainder,
                              (fmul $step, (fp "0.5"))),
                        (fsetogt $step, $divisor)),
                  (select $is_valid, (copysign $remainder, $x), (fp "NaN")))>;

def : Expand<(fcanonicalize $x), (fmul $x, (fp "1"))>;
def : Expand<(ffraction $x), (copysign (select (fsetoeq (fabs $x), (fp "inf")), (fp "0"), (fsub $x, (ftrunc $x))), $x)>;

// Exponents. These fragments are for floats of type T.
def bias : Fragment<(ins), (i32 (sub (shl 1, (sub (sub width, fraction_bits), 2)), 1))>;
def two_to : Fragment<(ins $n), (T (bitcast (as_int (shl (zext (add $n, bias)), fraction_bits))))>;
def biased_exponent : Fragment<(ins $x), (i32 (trunc (srl (magnitude_bits $x), fraction_bits)))>;
// A step towards a scale that no float can hold. One downwards stops short of the denormals, so only the last rounds.
def scale_step : Fragment<(ins $n),
                          (select (setsgt $n, bias), bias,
                                  (select (setsle $n, (neg bias)), (sub (add fraction_bits, 2), bias), 0))>;
def denormal_shift : Fragment<(ins $x), (i32 (select (seteq (biased_exponent $x), 0), fraction_bits, 0))>;
def has_exponent : Fragment<(ins $x), (setult (add (biased_exponent $x), -1), (add bias, bias))>;

foreach type = [f32, f64] in {
  def : Expand<(fldexp type:$x, i32:$n),
               (seq (sub $n, (scale_step $n):$first):$rest, (scale_step $rest):$second,
                    (fmul (fmul (fmul $x, (two_to $first)), (two_to $second)),
                          (two_to (smax (smin (sub $rest, $second), bias), (sub 1, bias)))))>;
  def : Expand<(fsignificand type:$x),
               (seq (fmul $x, (two_to (denormal_shift $x))):$normal,
                    (or (and (bits_of $normal), (add (shl 1, fraction_bits), -1)), (bits_of (T (fp "0.5")))):$bits,
                    (select (has_exponent $normal), (copysign (bitcast $bits), $x), $normal))>;
  def : Expand<(fexponent type:$x),
               (seq (denormal_shift $x):$shift, (fmul $x, (two_to $shift)):$normal,
                    (sext (select (has_exponent $normal), (sub (biased_exponent $normal), (add $shift, bias, -1)),
                                  0)))>;
}
def : Expand<(fldexp $x, $n), (fldexp $x, (i32 (sext $n)))>, When<(setult (width $n), 32)>;
def : Expand<(fldexp $x, $n), (fldexp $x, (i32 (trunc (smax (smin $n, 16384), -16384))))>,
      When<(setugt (width $n), 32)>;

// Square and multiply, written out for a known power.
def : Expand<(fpowi $x, $n),
             (seq (loop (with (T (fp "1")):$product, (copy $x):$square, (abs $n):$bits),
                        (with (select (trunc $bits), (fmul $product, $square), $product):$power,
                              (fmul $square, $square), (srl $bits, 1):$rest),
                        (setne $rest, 0)),
                  (select (is_negative $n), (fdiv (fp "1"), $power), $power))>;
def : Expand<(fpowi $x, 0), (fp "1")> { let Priority = 1; }
def : Expand<(fpowi $x, 1), (value $x)> { let Priority = 1; }
def : Expand<(fpowi $x, imm:$n),
             (seq (fpowi (fmul $x, $x), (srl $n, 1)):$even, (select (trunc $n), (fmul $even, $x), $even))>,
      When<(setsgt (signed $n), 1)>;
def : Expand<(fpowi $x, imm:$n), (fdiv (fp "1"), (fpowi $x, (neg $n)))>,
      When<(and (setslt (signed $n), 0), (setsgt (signed $n), -32768))>;

def : Expand<(fptosi_sat $x),
             (seq (U (sitofp (T sign_bit))):$least,
                  (select (fsetoge $x, (fneg $least)), (not sign_bit),
                          (select (fsetole $x, $least), sign_bit, (select (is_nan $x), 0, (fptosi $x)))))>;
def : Expand<(fptoui_sat $x),
             (seq (U (uitofp (T sign_bit))):$half_range,
                  (select (fsetoge $x, (fadd $half_range, $half_range)), -1,
                          (select (fsetogt $x, (fp "0")), (fptoui $x), 0)))>;

// The tests for classes that the mask leaves out fold away.
def if_asked : Fragment<(ins $mask, $classes, $test), (and $test, (setne (and $mask, $classes), 0))>;
def if_asked_by_sign
    : Fragment<(ins $mask, $negative, $positive, $has_sign, $test),
               (and $test, (select $has_sign, (if_asked $mask, $negative, -1), (if_asked $mask, $positive, -1)))>;
def : Expand<(is_fpclass $x, $mask),
             (seq (magnitude_bits $x):$size, (is_negative (bits_of $x)):$has_sign,
                  (as_int (shl 1, fraction_bits)):$least_normal, (sub sign_bit, $least_normal):$infinity,
                  (or $infinity, (srl $least_normal, 1)):$least_quiet,
                  (or (if_asked $mask, 0x1, (and (setugt $size, $infinity), (setult $size, $least_quiet))),
                      (if_asked $mask, 0x2, (setuge $size, $least_quiet)),
                      (if_asked_by_sign $mask, 0x4, 0x200, $has_sign, (seteq $size, $infinity)),
                      (if_asked_by_sign $mask, 0x8, 0x100, $has_sign,
                                        (setult (sub $size, $least_normal), (sub $infinity, $least_normal))),
                      (if_asked_by_sign $mask, 0x10, 0x80, $has_sign,
                                        (setult (add $size, -1), (add $least_normal, -1))),
                      (if_asked_by_sign $mask, 0x20, 0x40, $has_sign, (seteq $size, 0))))>;

// The 16-bit types, through a type with more than twice their precision, so that rounding twice is harmless.

foreach op = [fadd, fsub, fmul, fdiv, fminnum, fmaxnum, fminimum, fmaximum, fpow] in
  def : Promote<(op $a, $b), (fptrunc (wider (op (fpext $a), (fpext $b))))>;
foreach op = [fsqrt, ffloor, fceil, ftrunc, frint, fsin, fcos, ftanh, fexp2, flog2, fexp, fexp10, flog, flog10] in
  def : Promote<(op $x), (fptrunc (wider (op (fpext $x))))>;
foreach op = [fsetoeq, fsetone, fsetolt, fsetole, fsetogt, fsetoge, fsetord, fsetueq, fsetune, fsetult, fsetule,
              fsetugt, fsetuge, fsetuno] in
  def : Promote<(op $a, $b), (op (wider (fpext $a)), (fpext $b))>;

foreach type = [f16, bf16] in {
  def : Expand<(frem type:$a, $b), (fptrunc (f32 (frem (fpext $a), (fpext $b))))>;
  def : Expand<(fround type:$x), (fptrunc (f32 (fround (fpext $x))))>;
  foreach op = [fldexp, fpowi] in
    def : Expand<(op type:$x, $n), (fptrunc (f32 (op (fpext $x), $n)))>;
  def : Expand<(fsignificand type:$x), (fptrunc (f32 (fsignificand (fpext $x))))>;
  def : Expand<(fexponent type:$x), (fexponent (f32 (fpext $x)))>;
  def : Expand<(f64 (fpext type:$x)), (fpext (f32 (fpext $x)))>;
  foreach op = [fptosi, fptoui, fptosi_sat, fptoui_sat] in
    def : Expand<(op type:$x), (op (f32 (fpext $x)))>;
}
foreach op = [sitofp, uitofp] in
  def : Expand<(f16 (op $x)), (fptrunc (f32 (op $x)))>;
def : Expand<(fma f16:$a, $b, $c), (fptrunc (f64 (fma (fpext $a), (fpext $b), (fpext $c))))>;

// Where the wider type is not enough, round it to odd: its last bit then tells the second rounding of the first.
def to_odd
    : Fragment<(ins $bits, $is_inexact, $is_too_large), (or (sub $bits, (zext $is_too_large)), (zext $is_inexact))>;
foreach type = [f16, bf16] in
  def : Expand<(type (fptrunc f64:$x)),
               (seq (f32 (fptrunc $x)):$near, (f64 (fpext $near)):$back,
                    (fptrunc (f32 (bitcast (to_odd (i32 (bitcast $near)), (fsetone $back, $x),
                                                   (fsetogt (fabs $back), (fabs $x)))))))>;

// The product is exact in f64, and Knuth's two-sum gives what the sum lost.
def : Expand<(fma bf16:$a, $b, $c),
             (seq (f64 (fmul (fpext $a), (fpext $b))):$product, (f64 (fpext $c)):$addend, (fadd $product, $addend):$sum,
                  (fsub $sum, $product):$added,
                  (fadd (fsub $product, (fsub $sum, $added)), (fsub $addend, $added)):$lost,
                  (fsetone $lost, (fp "0")):$is_inexact,
                  (is_negative (xor (i64 (bitcast $sum)):$bits, (bitcast $lost))):$is_opposed,
                  (fptrunc (f64 (bitcast (to_odd $bits, $is_inexact, (and $is_inexact, $is_opposed))))))>;

foreach op = [sitofp, uitofp] in
  def : Expand<(bf16 (op i16:$x)), (fptrunc (f32 (op $x)))>;
foreach type = [i32, i64] in {
  def : Expand<(bf16 (uitofp type:$x)),
               (seq (T (srl (srl -1, (zext (ctlz (or $x, 1)))), 24)):$dropped,
                    (fptrunc (f32 (uitofp (and (or $x, (add (and $x, $dropped), $dropped)), (not $dropped))))))>;
  def : Expand<(bf16 (sitofp type:$x)),
               (seq (bf16 (uitofp (abs $x))):$size, (select (is_negative $x), (fneg $size), $size))>;
}

def : Expand<(f32 (fpext bf16:$x)), (bitcast (i32 (pair 0, (bitcast $x))))>;
def : Expand<(bf16 (fptrunc f32:$x)),
             (seq (i32 (bitcast $x)):$bits,
                  (bitcast (select (is_nan $x), 0x7fff, (hi (add $bits, (and (srl $bits, 16), 1), 0x7fff)))))>;
