// Transcendental functions, within OpenCL's bounds. With `afn`, each is the hardware's own approximation.

class IfApproximate : When<(value afn)>;

// `x` is the variable, and the coefficients come with the highest power first.
class Polynomial<dag x, list<string> coefficients> {
  dag Value = !foldl((fp !head(coefficients)), !tail(coefficients), sum, next, (fadd (fmul sum, x), (fp next)));
}
// The top 12 bits of a float. The product of two such is exact.
def top_of : Fragment<(ins $x), (f32 (bitcast (i32 (and (bitcast (f32 $x)), -4096))))>;

// Logarithms and powers.

def : Expand<(flog f32:$x), (fmul (flog2 $x), (fp "0.6931471805599453"))>;
def : Expand<(flog10 f32:$x), (fmul (flog2 $x), (fp "0.3010299956639812"))>;

// Two to the power of a sum that is never rounded as a whole. Scaling in two steps reaches the largest floats.
def half_of_whole : Fragment<(ins $exact, $rest), (frint (fmul (fadd $exact, $rest), (fp "0.5")))>;
def scaled_exp2 : Fragment<(ins $exact, $rest, $n),
                           (fmul (fmul (fexp2 (fadd (fsub $exact, (fadd $n, $n)), $rest)), (fexp2 $n)), (fexp2 $n))>;
def exp2_of_sum : Fragment<(ins $exact, $rest), (scaled_exp2 $exact, $rest, (half_of_whole $exact, $rest))>;

// The base's logarithm is `head`, of 12 bits, plus `tail`. `limit` is past where the result overflows.
multiclass Power<Node op, string logarithm, string head, string tail, string limit> {
  def : Expand<(op f32:$x), (fexp2 (fmul $x, (fp logarithm)))>, IfApproximate;
  def : Expand<(op f32:$x),
               (seq (select (fsetogt (fabs $x), (fp limit)), (copysign (fp limit), $x), $x):$bounded,
                    (top_of $bounded):$top,
                    (fmul $top, (fp head)):$exact,
                    (fadd (fmul (fsub $bounded, $top), (fp head)), (fmul $bounded, (fp tail))):$rest,
                    (exp2_of_sum $exact, $rest))>;
}
defm : Power<fexp, "1.4426950408889634", "1.4423828125", "0.0003122283889634", "100">;
defm : Power<fexp10, "3.321928094887362", "3.3212890625", "0.000639032387362", "44">;

// x^y for x >= 0. With x = m * 2^e and m near 1, log m = 2 atanh s, where s = (m - 1) / (m + 1).
// Each of s, the logarithm and its product with y is kept as an exact top and a small rest.
def positive_power : Intrinsic<"", (outs f32:$d), (ins f32:$x, f32:$y)>;
def : Expand<(positive_power $x, $y),
             (seq (sra (i32 (sub (bitcast $x), 0x3f3504f3)), 23):$exponent,
                  (f32 (bitcast (i32 (sub (bitcast $x), (shl $exponent, 23))))):$m,
                  (fsub $m, (fp "1")):$above, (fadd $m, (fp "1")):$below,
                  (fmul $above, (reciprocal $below)):$s, (top_of $s):$s_top, (top_of $below):$below_top,
                  (fsub (fsub $above, (fmul $s_top, $below_top)), (fmul $s_top, (fsub $m, (fsub $below_top, (fp "1"))))):$missed,
                  (fadd (fmul $missed, (reciprocal $below)),
                        (fmul (fmul $s, (fmul $s, $s)),
                              Polynomial<(fmul $s, $s), ["0.0909090909", "0.1111111111", "0.1428571429", "0.2", "0.3333333333"]>.Value)):$s_rest,
                  (fmul $s_top, (fp "2.884765625")):$large,
                  (fadd (fmul $s_top, (fp "0.000624456777926774")), (fmul $s_rest, (fp "2.8853900817779268"))):$small,
                  (f32 (sitofp $exponent)):$e,
                  (top_of (fadd (fadd $large, $small), $e)):$log_top,
                  (fadd (fadd (fsub $e, $log_top), $large), $small):$log_rest,
                  (fmul (top_of $y), $log_top):$exact,
                  (fadd (fmul (fsub $y, (top_of $y)), $log_top), (fmul $y, $log_rest)):$rest,
                  (fmul $y, (flog2 $x)):$rough,
                  (select (fsetolt (fabs $rough), (fp "150")), (exp2_of_sum $exact, $rest), (fexp2 $rough)))>;

// The sign comes from an odd exponent. A negative base has no fractional power.
def signed_power : Fragment<(ins $x, $y, $size),
    (select (or (fsetoeq $y, (fp "0")), (fsetoeq $x, (fp "1")), (and (fsetoeq $x, (fp "-1")), (fsetoeq (fabs $y), (fp "inf")))),
            (fp "1"),
            (select (fsetoeq (ftrunc $y), $y),
                    (select (fsetoeq (ftrunc (fmul $y, (fp "0.5"))), (fmul $y, (fp "0.5"))), $size, (copysign $size, $x)),
                    (select (and (fsetolt $x, (fp "0")), (fsetogt $x, (fp "-inf"))), (fp "NaN"), $size)))>;
def : Expand<(fpow f32:$x, $y), (signed_power $x, $y, (fexp2 (fmul $y, (flog2 (fabs $x)))))>, IfApproximate;
def : Expand<(fpow f32:$x, $y), (seq (positive_power (fabs $x), $y):$size, (signed_power $x, $y, $size))>;

// The series is for where 1 - 2 / (e^2x + 1) would cancel.
def : Expand<(ftanh f32:$x),
             (seq (fmul $x, $x):$square,
                  (fmul Polynomial<(value $square), ["-0.00570498872745", "0.0206390887954", "-0.0537397155531",
                                                     "0.133314422036", "-0.333332819422"]>.Value, $square):$series,
                  (fsub (fp "1"), (fmul (reciprocal (fadd (fexp (fabs (fadd $x, $x))), (fp "1"))), (fp "2"))):$far,
                  (copysign (select (fsetolt (fabs $x), (fp "0.625")), (fadd (fmul $series, $x), $x), $far), $x))>;

// Sine and cosine. SIN and COS take turns, from -0.5 to 0.5.

def sin_of_turns : OfFloat<"">;
def cos_of_turns : OfFloat<"">;
def : Unary<f32, sin_of_turns, SIN>;
def : Unary<f32, cos_of_turns, COS>;
def turns : Fragment<(ins $x), (fmul $x, (fp "0.15915494309189535"))>;
def : Expand<(fsin f32:$x), (sin_of_turns (fsub (turns $x), (frint (turns $x))))>, IfApproximate;
def : Expand<(fcos f32:$x), (cos_of_turns (fsub (turns $x), (frint (turns $x))))>, IfApproximate;

// The binary digits of 1 / 2 pi, from 32 places before the point.
defvar TurnDigits = [0, 0x28be60db, 0x9391054a, 0x7f09d5f4, 0x7d4d3770, 0x36d8a566, 0x4f10e410, 0x7f9458ea];
// The word `index` places after that which holds digit `$first`.
class DigitWord<int index> {
  defvar words = !foreach(step, [0, 1, 2, 3, 4], TurnDigits[!add(index, step)]);
  defvar is_odd = (setne (and $first, 32), 0);
  dag Value = (i32 (select (setne (and $first, 128), 0), words[4],
                           (select (setne (and $first, 64), 0), (select is_odd, words[3], words[2]),
                                                                (select is_odd, words[1], words[0]))));
}
class Digits<int index> { dag Value = (fshl DigitWord<index>.Value, DigitWord<!add(index, 1)>.Value, $first); }

// The sine of |x| plus so many quarter turns. The digits that would only give whole turns are skipped, so 96 of them
// give 64 bits of the fraction for any x (Payne and Hanek). What is left of the nearest quarter goes to a series.
def turned_sine : Intrinsic<"", (outs f32:$d), (ins f32:$x, i32:$quarters)>;
def : Expand<(turned_sine $x, $quarters),
             (seq (i32 (add (and (srl (bitcast $x), 23), 255), -118)):$first,
                  (i32 (or (and (bitcast $x), 0x7fffff), 0x800000)):$mantissa,
                  (i64 (add (mul (zext $mantissa), (pair Digits<1>.Value, Digits<0>.Value)),
                            (zext (mulhu $mantissa, Digits<2>.Value)))):$fraction,
                  (shl $fraction, 2):$left,
                  (fadd (fadd (f32 (sitofp (sra (hi $left), 8))),
                              (fmul (uitofp (and (lo (srl $left, 16)), 0xffffff)), (fp "5.9604644775390625e-8"))),
                        (fmul (uitofp (and (lo $left), 0xffff)), (fp "9.094947017729282e-13"))):$scaled,
                  (fsetolt (fabs $x), (fp "0.785")):$is_small,
                  (select $is_small, (fabs $x), (fmul $scaled, (fp "9.362675707309822e-08"))):$r,
                  (add (select $is_small, 0, (srl (add (hi $fraction), 0x20000000), 30)), $quarters):$quadrant,
                  (fmul $r, $r):$square,
                  (fadd (fmul (fmul $r, $square),
                              Polynomial<(value $square), ["-1.9515295891e-4", "8.3321608736e-3", "-1.6666654611e-1"]>.Value),
                        $r):$sine,
                  (value Polynomial<(value $square), ["2.443315711809948e-5", "-1.388731625493765e-3",
                                                      "4.166664568298827e-2", "-0.5", "1"]>.Value):$cosine,
                  (i32 (bitcast (select (seteq (and $quadrant, 1), 0), $sine, $cosine))):$size,
                  (select (fsetolt (fabs $x), (fp "inf")), (bitcast (xor $size, (shl (srl $quadrant, 1), 31))), (fp "NaN")))>;
def : Expand<(fsin f32:$x), (turned_sine $x, (shl (srl (i32 (bitcast $x)), 31), 1))>;
def : Expand<(fcos f32:$x), (turned_sine $x, 1)>;
