// Integers that are too narrow or too wide for the target's instructions.

// Promotion: compute in the next wider type.

multiclass PromoteBinary<Node extend, list<Node> ops> {
  foreach op = ops in
    def : Promote<(op $a, $b), (trunc (wider (op (extend $a), (extend $b))))>;
}
defm : PromoteBinary<anyext, [add, sub, mul, and, or, xor]>;
defm : PromoteBinary<zext, [udiv, urem, umin, umax]>;
defm : PromoteBinary<sext, [sdiv, srem, smin, smax]>;

multiclass PromoteCompare<Node extend, list<Node> ops> {
  foreach op = ops in
    def : Promote<(op $a, $b), (op (wider (extend $a)), (extend $b))>;
}
defm : PromoteCompare<zext, [seteq, setne, setult, setule, setugt, setuge]>;
defm : PromoteCompare<sext, [setslt, setsle, setsgt, setsge]>;

def added_bits : Fragment<(ins), (sub (width wider), width)>;

def : Promote<(shl $x, $n), (trunc (wider (shl (anyext $x), $n)))>;
def : Promote<(srl $x, $n), (trunc (wider (srl (zext $x), $n)))>;
def : Promote<(sra $x, $n), (trunc (wider (sra (sext $x), $n)))>;
def : Promote<(mulhu $a, $b), (hi (double (mul (zext $a), (zext $b))))>;
def : Promote<(mulhs $a, $b), (hi (double (mul (sext $a), (sext $b))))>;
def : Promote<(abs $x), (trunc (wider (abs (sext $x))))>;
def : Promote<(ctpop $x), (trunc (wider (ctpop (zext $x))))>;
def : Promote<(ctlz $x), (trunc (wider (sub (ctlz (zext $x)), added_bits)))>;
def : Promote<(cttz $x), (trunc (wider (cttz (or (anyext $x), (shl 1, width)))))>;
foreach op = [bitreverse, bswap] in
  def : Promote<(op $x), (trunc (wider (srl (op (anyext $x)), added_bits)))>;

def : Promote<(sitofp $x), (sitofp (wider (sext $x)))>;
def : Promote<(uitofp $x), (uitofp (wider (zext $x)))>;
foreach op = [fptosi, fptoui] in
  def : Promote<(op $x), (trunc (wider (op $x)))>;
def : Promote<(fptosi_sat $x), (trunc (wider (smax (smin (fptosi_sat $x), (add sign_bit, -1)), (neg sign_bit))))>;
def : Promote<(fptoui_sat $x), (trunc (wider (umin (fptoui_sat $x), (srl -1, added_bits))))>;

// Splitting: compute on the two halves.

foreach op = [and, or, xor] in
  def : Split<(op $a, $b), (pair (op (lo $a), (lo $b)), (op (hi $a), (hi $b)))>;
def : Split<(add $a, $b), (pair (add (lo $a), (lo $b)):$low, (add (hi $a), (hi $b), (zext (setult $low, (lo $a)))))>;
def : Split<(sub $a, $b),
            (pair (sub (lo $a), (lo $b)), (sub (sub (hi $a), (hi $b)), (zext (setult (lo $a), (lo $b)))))>;
def : Split<(mul $a, $b),
            (pair (mul (lo $a), (lo $b)),
                  (add (mulhu (lo $a), (lo $b)), (mul (lo $a), (hi $b)), (mul (hi $a), (lo $b))))>;

def is_far : Fragment<(ins $n), (setuge $n, (width half))>;
def within_half : Fragment<(ins $n), (and $n, (sub (width half), 1))>;
def : Split<(shl $x, $n),
            (seq (shl (lo $x), (within_half $n)):$low,
                 (select (is_far $n), (pair 0, $low), (pair $low, (fshl (hi $x), (lo $x), (zext $n)))))>;
def : Split<(srl $x, $n),
            (seq (srl (hi $x), (within_half $n)):$high,
                 (select (is_far $n), (pair $high, 0), (pair (fshr (hi $x), (lo $x), (zext $n)), $high)))>;
def : Split<(sra $x, $n),
            (seq (sra (hi $x), (within_half $n)):$high,
                 (select (is_far $n), (sext $high), (pair (fshr (hi $x), (lo $x), (zext $n)), $high)))>;

def turn : Fragment<(ins $count), (i32 (and (trunc $count), top_index))>;
def : Split<(fshl $a, $b, $count), (shift_left_into $a, $b, (turn $count))>;
def : Split<(fshr $a, $b, $count), (shift_right_into $a, $b, (turn $count))>;

foreach op = [seteq, setne] in
  def : Split<(op $a, $b), (op (or (xor (lo $a), (lo $b)), (xor (hi $a), (hi $b))), 0)>;
foreach ops = [[setult, setult], [setule, setule], [setugt, setugt], [setuge, setuge], [setslt, setult],
               [setsle, setule], [setsgt, setugt], [setsge, setuge]] in {
  defvar op = ops[0];
  defvar unsigned = ops[1];
  def : Split<(op $a, $b), (select (seteq (hi $a), (hi $b)), (unsigned (lo $a), (lo $b)), (op (hi $a), (hi $b)))>;
}

def : Split<(ctpop $x), (zext (add (ctpop (lo $x)), (ctpop (hi $x))))>;
def : Split<(ctlz $x), (zext (select (seteq (hi $x), 0), (add (ctlz (lo $x)), (width half)), (ctlz (hi $x))))>;
def : Split<(cttz $x), (zext (select (seteq (lo $x), 0), (add (cttz (hi $x)), (width half)), (cttz (lo $x))))>;
def : Split<(bitreverse $x), (pair (bitreverse (hi $x)), (bitreverse (lo $x)))>;

// The top bits, with a sticky one for the rest, round as the whole would. The scale is a power of two.
def half_sign_bit : Fragment<(ins), (half (shl 1, (sub (width half), 1)))>;
def : Split<(uitofp $x),
            (seq (i32 (trunc (ctlz (hi $x)))):$zeros, (shl $x, $zeros):$top,
                 (U (uitofp (or (hi $top), (zext (setne (lo $top), 0))))):$scaled,
                 (select (seteq (hi $x), 0), $scaled,
                         (fmul (fadd $scaled, $scaled), (uitofp (srl half_sign_bit, (within_half $zeros))))))>;
// A float that holds each half exactly rounds only their sum.
def : Split<(uitofp $x),
            (seq (U (uitofp half_sign_bit)):$unit,
                 (fadd (fmul (uitofp (hi $x)), (fadd $unit, $unit)), (uitofp (lo $x))))>,
      When<(setule (width $x), width)>;
def : Split<(sitofp $x), (seq (U (uitofp (abs $x))):$size, (select (is_negative $x), (fneg $size), $size))>;

def : Split<(fptoui $x),
            (seq (U (uitofp half_sign_bit)):$unit, (half (fptoui (fmul $x, (fdiv (fp "0.5"), $unit)))):$high,
                 (fmul (uitofp $high), $unit):$taken,
                 (pair (fptoui (select (seteq $high, 0), $x, (fsub $x, (fadd $taken, $taken)))), $high))>;
def : Split<(fptosi $x), (seq (T (fptoui (fabs $x))):$size, (select (fsetolt $x, (fp "0")), (neg $size), $size))>;

// One bit.

foreach op = [add, sub, setne] in
  def : Expand<(op i1:$a, $b), (xor $a, $b)>;
def : Expand<(seteq i1:$a, $b), (not (xor $a, $b))>;
foreach op = [mul, umin, smax] in
  def : Expand<(op i1:$a, $b), (and $a, $b)>;
foreach op = [umax, smin] in
  def : Expand<(op i1:$a, $b), (or $a, $b)>;
foreach op = [shl, srl, sra, udiv, sdiv] in
  def : Expand<(op i1:$a, $b), (value $a)>;
foreach op = [urem, srem, mulhu, mulhs] in
  def : Expand<(op i1:$a, $b), (value 0)>;
foreach op = [ctpop, bitreverse] in
  def : Expand<(op i1:$a), (value $a)>;
foreach op = [ctlz, cttz] in
  def : Expand<(op i1:$a), (not $a)>;
def : Expand<(fshl i1:$a, $b, $n), (value $a)>;
def : Expand<(fshr i1:$a, $b, $n), (value $b)>;
def : Expand<(select $c, i1:$a, $b), (or (and $c, $a), (and (not $c), $b))>;
def : Expand<(select $c, (i1 -1), $b), (or $c, $b)>;
def : Expand<(zext i1:$p), (select $p, 1, 0)>;
def : Expand<(sext i1:$p), (select $p, -1, 0)>;
def : Expand<(uitofp i1:$p), (select $p, (fp "1"), (fp "0"))>;
def : Expand<(sitofp i1:$p), (select $p, (fp "-1"), (fp "0"))>;
def : Expand<(i1 (trunc $x)), (setne (and $x, 1), 0)>;
