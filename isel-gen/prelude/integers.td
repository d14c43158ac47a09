// Integer operations in terms of simpler ones, for any width.

def : Expand<(anyext $x), (zext $x)>;
def : Expand<(lo $x), (trunc $x)>;
def : Expand<(hi $x), (trunc (srl $x, (width half)))>;
def : Expand<(pair $low, $high), (or (zext $low), (shl (anyext $high), (width half)))>;

def : Expand<(smin $a, $b), (select (setslt $a, $b), $a, $b)>;
def : Expand<(smax $a, $b), (select (setsgt $a, $b), $a, $b)>;
def : Expand<(umin $a, $b), (select (setult $a, $b), $a, $b)>;
def : Expand<(umax $a, $b), (select (setugt $a, $b), $a, $b)>;
def : Expand<(abs $x), (smax $x, (neg $x))>;
def : Expand<(ucmp $a, $b), (sub (zext (setugt $a, $b)), (zext (setult $a, $b)))>;
def : Expand<(scmp $a, $b), (sub (zext (setsgt $a, $b)), (zext (setslt $a, $b)))>;

// Long multiplication of halves. No partial sum overflows.
def low_half : Fragment<(ins $x), (T (zext (lo (T $x))))>;
def high_half : Fragment<(ins $x), (srl $x, (width half))>;
def : Expand<(mulhu $a, $b),
             (seq (add (mul (high_half $a), (low_half $b)), (high_half (mul (low_half $a), (low_half $b)))):$first,
                  (add (mul (low_half $a), (high_half $b)), (low_half $first)):$second,
                  (add (mul (high_half $a), (high_half $b)), (high_half $first), (high_half $second)))>;
def : Expand<(mulhs $a, $b), (sub (sub (mulhu $a, $b), (and (sign_mask $a), $b)), (and (sign_mask $b), $a))>;

// Long division, one round for each bit of the dividend. The quotient fills the bits that the dividend leaves.
def : Expand<(udiv $a, $b),
             (seq (i32 (zext (ctlz (or $a, 1)))):$zeros,
                  (loop (with (shl $a, $zeros):$bits, (T 0):$rest, (copy $zeros):$done),
                        (with (seq (fshl $rest, $bits, 1):$trial,
                                   (or (shl $bits, 1), (zext (setuge $trial, $b):$fits))):$quotient,
                              (select $fits, (sub $trial, $b), $trial), (add $done, 1):$next),
                        (setult $next, width)),
                  $quotient)>;
def : Expand<(sdiv $a, $b),
             (seq (udiv (abs $a), (abs $b)):$size, (select (is_negative (xor $a, $b)), (neg $size), $size))>;
def : Expand<(urem $a, $b), (sub $a, (mul (udiv $a, $b), $b))>;
def : Expand<(srem $a, $b), (sub $a, (mul (sdiv $a, $b), $b))>;

def : Expand<(fshl $a, $b, $count), (shift_left_into $a, $b, (i32 (zext (urem $count, width))))>;
def : Expand<(fshr $a, $b, $count), (shift_right_into $a, $b, (i32 (zext (urem $count, width))))>;
def : Expand<(fshl $a, $b, imm:$n), (or (shl $a, (zext $n)), (srl $b, (sub width, (zext $n))))>,
      When<(and (setne $n, 0), (setult $n, width))>;
def : Expand<(fshr $a, $b, imm:$n), (or (shl $a, (sub width, (zext $n))), (srl $b, (zext $n)))>,
      When<(and (setne $n, 0), (setult $n, width))>;
def : Expand<(fshl $a, $b, 0), (value $a)>;
def : Expand<(fshr $a, $b, 0), (value $b)>;

// Bit counts, for widths up to 64. Dividing all ones by 3, 5, 17 and 255 gives 0x55…, 0x33…, 0x0f… and 0x01….
def every : Fragment<(ins $divisor), (udiv -1, $divisor)>;
def add_fields : Fragment<(ins $x, $n, $mask), (add (and $x, $mask), (and (srl $x, $n), $mask))>;
def swap_fields : Fragment<(ins $x, $n, $mask), (or (shl (and $x, $mask), $n), (and (srl $x, $n), $mask))>;
def smear : Fragment<(ins $x, $n), (or $x, (srl $x, (umin $n, top_index)))>;
def : Expand<(ctpop $x),
             (srl (mul (add_fields (add_fields (add_fields $x, 1, (every 3)), 2, (every 5)), 4, (every 17)),
                       (every 255)),
                  (sub width, 8))>;
def : Expand<(ctlz $x), (ctpop (not (smear (smear (smear (smear (smear (smear $x, 1), 2), 4), 8), 16), 32)))>;
def : Expand<(cttz $x), (ctpop (and (not $x), (add $x, -1)))>;
def : Expand<(bswap $x), (pair (bswap (hi $x)), (bswap (lo $x)))>;
// Narrower swaps are promoted to this one, so it must not be made of them.
def : Expand<(bswap $x), (or (shl $x, 24), (shl (and $x, 0xff00), 8), (and (srl $x, 8), 0xff00), (srl $x, 24))>,
      When<(seteq width, 32)>;
def : Expand<(bitreverse $x),
             (swap_fields (swap_fields (swap_fields (bswap $x), 4, (every 17)), 2, (every 5)), 1, (every 3))>;

// Overflow and saturation.

def : Expand<(uaddo $a, $b), (setult (add $a, $b), $a)>;
def : Expand<(usubo $a, $b), (setult $a, $b)>;
def : Expand<(saddo $a, $b), (is_negative (and (xor (add $a, $b):$sum, $a), (xor $sum, $b)))>;
def : Expand<(ssubo $a, $b), (is_negative (and (xor (sub $a, $b), $a), (xor $a, $b)))>;
def : Expand<(umulo $a, $b), (setne (mulhu $a, $b), 0)>;
def : Expand<(smulo $a, $b), (setne (mulhs $a, $b), (sign_mask (mul $a, $b)))>;

// The most negative number for a negative operand, and else the most positive.
def limit_for : Fragment<(ins $x), (xor (sign_mask $x), (not sign_bit))>;
def : Expand<(uaddsat $a, $b), (add (umin $a, (not $b)), $b)>;
def : Expand<(usubsat $a, $b), (sub (umax $a, $b), $b)>;
def : Expand<(saddsat $a, $b), (select (saddo $a, $b), (limit_for $a), (add $a, $b))>;
def : Expand<(ssubsat $a, $b), (select (ssubo $a, $b), (limit_for $a), (sub $a, $b))>;
def : Expand<(ushlsat $x, $n), (select (setne (srl (shl $x, $n):$shifted, $n), $x), -1, $shifted)>;
def : Expand<(sshlsat $x, $n), (select (setne (sra (shl $x, $n):$shifted, $n), $x), (limit_for $x), $shifted)>;

// Atomics that are other atomics. The rest become loops of compare-and-swap.

foreach type = [i32, i64] in
  def : Expand<(type (atomic_sub $address, $x)), (atomic_add $address, (neg $x))>;
def : Expand<(f32 (atomic_xchg $address, $x)), (bitcast (i32 (atomic_xchg $address, (bitcast $x))))>;
def : Expand<(f64 (atomic_xchg $address, $x)), (bitcast (i64 (atomic_xchg $address, (bitcast $x))))>;
