// Integer arithmetic and logic.

// Counts are taken modulo 32.
def count_of : Fragment<(ins $n), (i32 (and $n, 31))>;
def signed_field
    : Fragment<(ins $x, $size), (select (seteq $size, 0), 0, (sra (shl $x, (sub 32, $size)), (sub 32, $size)))>;
def product_of_24 : Fragment<(ins $a, $b), (mul (and $a, 0xffffff), (and $b, 0xffffff))>;

def ASHR_INT : Op2<0x15>, Means<(sra $a, (count_of $b))>;
def LSHR_INT : Op2<0x16>, Means<(srl $a, (count_of $b))>;
def LSHL_INT : Op2<0x17>, Means<(shl $a, (count_of $b))>;
def AND_INT : Op2<0x30>, Means<(and $a, $b)>;
def OR_INT : Op2<0x31>, Means<(or $a, $b)>;
def XOR_INT : Op2<0x32>, Means<(xor $a, $b)>;
def NOT_INT : Op1<0x33>, Means<(not $a)>;
def ADD_INT : Op2<0x34>, Means<(add $a, $b)>;
def SUB_INT : Op2<0x35>, Means<(sub $a, $b)>;
def MAX_INT : Op2<0x36>, Means<(smax $a, $b)>;
def MIN_INT : Op2<0x37>, Means<(smin $a, $b)>;
def MAX_UINT : Op2<0x38>, Means<(umax $a, $b)>;
def MIN_UINT : Op2<0x39>, Means<(umin $a, $b)>;
def BFREV_INT : Op1<0x51, vector_slot>, Means<(bitreverse $a)>;
def ADDC_UINT : Op2<0x52>, Means<(zext (uaddo $a, $b))>;
def SUBB_UINT : Op2<0x53>, Means<(zext (usubo $a, $b))>;
def MULLO_INT : Op2<0x8f, multiplier>, Means<(mul $a, $b)>;
def MULHI_INT : Op2<0x90, multiplier>, Means<(mulhs $a, $b)>;
def MULHI_UINT : Op2<0x92, multiplier>, Means<(mulhu $a, $b)>;
def RECIP_UINT : Op1<0x94, transcendental>, Requires<[BeforeCayman]>;
def BCNT_INT : Op1<0xaa, vector_slot>, Means<(ctpop $a)>;
def FFBH_UINT : Op1<0xab, vector_slot>, Means<(select (seteq $a, 0), -1, (ctlz $a))>;
def FFBL_INT : Op1<0xac, vector_slot>, Means<(select (seteq $a, 0), -1, (cttz $a))>;
def MUL_UINT24 : Op2<0xb5, vector_slot>, Means<(product_of_24 $a, $b)>;
def BFE_UINT : Op3<0x04, vector_slot>, Means<(and (srl $a, (count_of $b)), (add (shl 1, (count_of $c)), -1))>;
def BFE_INT : Op3<0x05, vector_slot>, Means<(signed_field (sra $a, (count_of $b)), (count_of $c))>;
def BFI_INT : Op3<0x06, vector_slot>, Means<(or (and $a, $b), (and (not $a), $c))>;
def BIT_ALIGN_INT : Op3<0x0c, vector_slot>, Means<(fshr $a, $b, $c)>;

def : Binary<i32, add, ADD_INT>;
def : Binary<i32, sub, SUB_INT>;
def : Binary<i32, mul, MULLO_INT>;
def : Binary<i32, mulhs, MULHI_INT>;
def : Binary<i32, mulhu, MULHI_UINT>;
def : Binary<i32, smax, MAX_INT>;
def : Binary<i32, smin, MIN_INT>;
def : Binary<i32, umax, MAX_UINT>;
def : Binary<i32, umin, MIN_UINT>;
def : Unary<i32, bitreverse, BFREV_INT>;
def : Unary<i32, ctpop, BCNT_INT>;
// These two give -1 for zero.
def : Pat<(ctlz i32:$a), (MIN_UINT (FFBH_UINT $a), 32)>;
def : Pat<(cttz i32:$a), (MIN_UINT (FFBL_INT $a), 32)>;

foreach type = [i1, i32] in {
  def : Binary<type, and, AND_INT>;
  def : Binary<type, or, OR_INT>;
  def : Binary<type, xor, XOR_INT>;
  def : Unary<type, not, NOT_INT>;
}

multiclass Shift<Node op, Inst inst> {
  def : Binary<i32, op, inst>;
  def : Pat<(op i32:$a, (and $n, 31)), (inst $a, $n)>;
}
defm : Shift<shl, LSHL_INT>;
defm : Shift<srl, LSHR_INT>;
defm : Shift<sra, ASHR_INT>;

def : Pat<(fshr i32:$a, $b, $n), (BIT_ALIGN_INT $a, $b, $n)>;
def : Pat<(fshl i32:$a, $b, $n), (BIT_ALIGN_INT (LSHR_INT $a, 1), (BIT_ALIGN_INT $a, $b, 1), (NOT_INT $n))>;
def : Rewrite<(fshl i32:$a, $b, imm:$n), (fshr $a, $b, (neg $n))>, When<(and $n, 31)>;
def : Rewrite<(fshl i32:$a, $b, imm:$n), (value $a)>, When<(not (and $n, 31))>;
def : Rewrite<(fshr i32:$a, $b, imm:$n), (value $b)>, When<(not (and $n, 31))>;
def : Pat<(bswap i32:$a), (BFI_INT 0x00ff00ff, (BIT_ALIGN_INT $a, $a, 24), (BIT_ALIGN_INT $a, $a, 8))>;

// Bit fields.

def : Pat<(and (srl i32:$a, $n), imm:$mask), (BFE_UINT $a, $n, (constant (ctpop $mask)))>,
      When<(and (seteq (ctpop (add $mask, 1)), 1), (setult $mask, 0xffffffff))>;
def : Pat<(sra (shl i32:$a, imm:$up), imm:$down),
          (BFE_INT $a, (constant (sub $down, $up)), (constant (sub 32, $down)))>,
      When<(and (setule $up, $down), (setugt $down, 0), (setult $down, 32))>;
def : Pat<(sra (shl (srl i32:$a, imm:$first), imm:$up), $up), (BFE_INT $a, $first, (constant (sub 32, $up)))>,
      When<(and (setule $first, $up), (setugt $up, 0), (setult $up, 32))>;
def : Rewrite<(shl (and i32:$a, imm:$mask), imm:$n), (shl $a, $n)>,
      When<(and (setult $n, 32), (seteq (and (shl (xor $mask, -1), $n), 0xffffffff), 0))>;

def blend : Fragment<(ins $mask, $a, $b), (xor (and (xor $a, $b), $mask), $b)>;
def : Pat<(i32 (blend $mask, $a, $b)), (BFI_INT $mask, $a, $b)>;
def : Pat<(i32 (or (and $a, $mask), (and $b, (not $mask)))), (BFI_INT $mask, $a, $b)> { let Priority = 1; }
def : Pat<(i32 (or (and $a, imm:$mask), (and $b, imm:$rest))), (BFI_INT $mask, $a, $b)>,
      When<(seteq (xor $mask, $rest), 0xffffffff)>;

// Carries.

def : Pat<(i32 (zext (setult (add i32:$a, $b), $a))), (ADDC_UINT $a, $b)>;
def : Pat<(i32 (zext (setult i32:$a, $b))), (SUBB_UINT $a, $b)>;

// Products of 24 bits do not wait for the multiplier.

def mul_u24 : Intrinsic<"amdgcn.mul.u24", (outs i32:$d), (ins i32:$a, i32:$b)>, Means<(product_of_24 $a, $b)>;
def mul_i24 : Intrinsic<"amdgcn.mul.i24", (outs i32:$d), (ins i32:$a, i32:$b)>;
def : Rewrite<(mul (and i32:$a, imm:$m):$x, (and $b, imm:$n):$y), (mul_u24 $x, $y)>,
      When<(setult (or $m, $n), 0x1000000)>;
def : Pat<(mul_u24 $a, $b), (MUL_UINT24 $a, $b)>;
def : Expand<(mul_i24 $a, $b), (mul (sra (shl $a, 8), 8), (sra (shl $b, 8), 8))>;

// Division. One Newton step refines an estimate of 2^32 / b, after which the quotient is at most two short.

def reciprocal : Intrinsic<"amdgcn.rcp", (outs f32:$d), (ins f32:$a)>, Means<(fdiv (fp "1"), $a)>;
defvar Estimate = (fptoui (fmul (reciprocal (uitofp $a)), (fp "4294966784")));
def estimate_reciprocal : Own<(ins i32:$a)>, Means<Estimate>;
def : Pat<(estimate_reciprocal $a), (RECIP_UINT $a)>;
def : Expand<(estimate_reciprocal $a), Estimate>;
def : Expand<(udiv i32:$a, $b),
             (seq (estimate_reciprocal $b):$rough,
                  (mulhu $a, (add $rough, (mulhu $rough, (mul (neg $b), $rough)))):$quotient,
                  (sub $a, (mul $quotient, $b)):$rest, (setuge $rest, $b):$is_short,
                  (add $quotient, (zext $is_short), (zext (and $is_short, (setuge (sub $rest, $b), $b)))))>;
