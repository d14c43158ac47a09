// Integer arithmetic and logic.

def ASHR_INT : Op2<0x15>;
def LSHR_INT : Op2<0x16>;
def LSHL_INT : Op2<0x17>;
def AND_INT : Op2<0x30>;
def OR_INT : Op2<0x31>;
def XOR_INT : Op2<0x32>;
def NOT_INT : Op1<0x33>;
def ADD_INT : Op2<0x34>;
def SUB_INT : Op2<0x35>;
def MAX_INT : Op2<0x36>;
def MIN_INT : Op2<0x37>;
def MAX_UINT : Op2<0x38>;
def MIN_UINT : Op2<0x39>;
def BFREV_INT : Op1<0x51, vector_slot>;
def ADDC_UINT : Op2<0x52>;
def SUBB_UINT : Op2<0x53>;
def MULLO_INT : Op2<0x8f, multiplier>;
def MULHI_INT : Op2<0x90, multiplier>;
def MULHI_UINT : Op2<0x92, multiplier>;
def RECIP_UINT : Op1<0x94, transcendental>, Requires<[BeforeCayman]>;
def BCNT_INT : Op1<0xaa, vector_slot>;
def FFBH_UINT : Op1<0xab, vector_slot>;
def FFBL_INT : Op1<0xac, vector_slot>;
def MUL_UINT24 : Op2<0xb5, vector_slot>;
def BFE_UINT : Op3<0x04, vector_slot>;
def BFE_INT : Op3<0x05, vector_slot>;
def BFI_INT : Op3<0x06, vector_slot>;
def BIT_ALIGN_INT : Op3<0x0c, vector_slot>;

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

// Counts are taken modulo 32.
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
def : Pat<(sra (shl i32:$a, imm:$up), imm:$down), (BFE_INT $a, (constant (sub $down, $up)), (constant (sub 32, $down)))>,
      When<(and (setule $up, $down), (setugt $down, 0), (setult $down, 32))>;
def : Pat<(sra (shl (srl i32:$a, imm:$first), imm:$up), $up), (BFE_INT $a, $first, (constant (sub 32, $up)))>,
      When<(and (setule $first, $up), (setugt $up, 0), (setult $up, 32))>;
def : Rewrite<(shl (and i32:$a, imm:$mask), imm:$n), (shl $a, $n)>,
      When<(and (setult $n, 32), (seteq (and (shl (xor $mask, -1), $n), 0xffffffff), 0))>;

def blend : Fragment<(ins $mask, $a, $b), (xor (and (xor $a, $b), $mask), $b)>;
def : Pat<(i32 (blend $mask, $a, $b)), (BFI_INT $mask, $a, $b)>;
def : Pat<(i32 (or (and $a, $mask), (and $b, (not $mask)))), (BFI_INT $mask, $a, $b)>;
def : Pat<(i32 (or (and $a, imm:$mask), (and $b, imm:$rest))), (BFI_INT $mask, $a, $b)>,
      When<(seteq (xor $mask, $rest), 0xffffffff)>;

// Carries.

def : Pat<(i32 (zext (setult (add i32:$a, $b), $a))), (ADDC_UINT $a, $b)>;
def : Pat<(i32 (zext (setult i32:$a, $b))), (SUBB_UINT $a, $b)>;

// Products of 24 bits do not wait for the multiplier.

def mul_u24 : Intrinsic<"amdgcn.mul.u24", (outs i32:$d), (ins i32:$a, i32:$b)>;
def mul_i24 : Intrinsic<"amdgcn.mul.i24", (outs i32:$d), (ins i32:$a, i32:$b)>;
def : Rewrite<(mul (and i32:$a, imm:$m):$x, (and $b, imm:$n):$y), (mul_u24 $x, $y)>, When<(setult (or $m, $n), 0x1000000)>;
def : Pat<(mul_u24 $a, $b), (MUL_UINT24 $a, $b)>;
def : Expand<(mul_i24 $a, $b), (mul (sra (shl $a, 8), 8), (sra (shl $b, 8), 8))>;

// Division. One Newton step refines an estimate of 2^32 / b, after which the quotient is at most two short.

def reciprocal : Intrinsic<"amdgcn.rcp", (outs f32:$d), (ins f32:$a)>;
def estimate_reciprocal : Own<(ins i32:$a)>;
def : Pat<(estimate_reciprocal $a), (RECIP_UINT $a)>;
def : Expand<(estimate_reciprocal $a), (fptoui (fmul (reciprocal (uitofp $a)), (fp "4294966784")))>;
def : Expand<(udiv i32:$a, $b),
             (seq (estimate_reciprocal $b):$rough,
                  (mulhu $a, (add $rough, (mulhu $rough, (mul (neg $b), $rough)))):$quotient,
                  (sub $a, (mul $quotient, $b)):$rest,
                  (setuge $rest, $b):$is_short,
                  (add $quotient, (zext $is_short), (zext (and $is_short, (setuge (sub $rest, $b), $b)))))>;
