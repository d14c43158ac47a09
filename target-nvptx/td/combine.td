// Patterns that only make the code better.

// ptxas keeps a float in the float pipeline only if the select says that it is one.
foreach type = [f32, f64] in
  def SELP_#type : Inst<(outs type:$d), (ins RegOrImm<type>:$a, RegOrImm<type>:$b, i1:$p),
                        "selp." # type # " $d, $a, $b, $p;", (select $p, $a, $b)> { let Priority = 1; }

// The upper half of a 128-bit sum or difference, through the carry flag. ptxas shares the lower half's addition.
foreach op = [add, sub] in {
  defvar halves = (ins RegOrImm<i64>:$a0, RegOrImm<i64>:$b0, RegOrImm<i64>:$a1, RegOrImm<i64>:$b1);
  def op#_high : Intrinsic<"", (outs i64:$d), halves>, Means<(hi (i128 (op (pair $a0, $a1), (pair $b0, $b1))))>;
  defvar high = !cast<Node>(op # "_high");
  def !toupper(op # "_HIGH")
      : Inst<(outs i64:$d, i64:$low), halves, op # ".cc.u64 $low, $a0, $b0;\n\t" # op # "c.u64 $d, $a1, $b1;",
             (high $a0, $b0, $a1, $b1)>;
  def : Expand<(op i128:$a, $b), (pair (op (lo $a), (lo $b)), (high (lo $a), (lo $b), (hi $a), (hi $b)))>,
        Requires<[Ptx<43>]>;
  // Between constants, the carry is known.
  def : Rewrite<(high imm:$a0, imm:$b0, $a1, $b1), (op (op $a1, $b1), (zext (!cast<Node>("u" # op # "o") $a0, $b0)))>;
}

// The space of an address that was made from a specific one is known. libcu++ asks for it all the time.
multiclass KnownSpace<string name, int tested> {
  defvar test = !head(!filter(intrinsic, !instances<Intrinsic>(), !eq(intrinsic.Name, "nvvm.isspacep." # name)));
  // A kernel's parameters and a cluster's memory lie within other spaces, so only the chip knows about those.
  def : Rewrite<(test (to_generic $address):$generic), (constant (seteq (space $generic), tested))>,
        When<(setule (space $generic), Local)>;
}
defm : KnownSpace<"global", Global>;
defm : KnownSpace<"shared", Shared>;
defm : KnownSpace<"const", Constant>;
defm : KnownSpace<"local", Local>;

// Without these, the 64-bit `mad` would take the product from `mul.wide`.
class AddWide<Node extend, Inst multiply, dag fits, int priority>
    : Pat<(add (mul (extend $a), imm:$c):$product, $b), (ADD_i64 $b, (multiply $a, (constant $c)))>,
      When<(and (one_use $product), fits)> { let Priority = priority; }
def : AddWide<sext, MUL_WIDE_S, FitsSigned, 1>;
def : AddWide<zext, MUL_WIDE_U, FitsUnsigned, 2>;

// ptxas keeps a shared address in 32 bits only if its index comes from `mul.wide`.
def : Pat<(shl (i64 (zext i16:$a)), imm:$n), (MUL_WIDE_U (ZEXT_i32_i16 $a), (constant (shl 1, $n)))>,
      When<(setult $n, 31)>;
def : Pat<(shl (i64 (sext i16:$a)), imm:$n), (MUL_WIDE_S (SEXT_i32_i16 $a), (constant (shl 1, $n)))>,
      When<(setult $n, 31)>;

// A 64-bit funnel shift by a constant is two of 32 bits, on the three words that its result comes from.
def funnel
    : Fragment<(ins $high, $middle, $low, $n), (i64 (pair (i32 (fshl $middle, $low, $n)), (fshl $high, $middle, $n)))>;
def : Expand<(fshl i64:$a, $b, imm:$n), (funnel (hi $a), (lo $a), (hi $b), (constant (and $n, 31)))>,
      When<(seteq (and $n, 32), 0)>, Requires<[Sm<32>]>;
def : Expand<(fshl i64:$a, $b, imm:$n), (funnel (lo $a), (hi $b), (lo $b), (constant (and $n, 31)))>,
      When<(setne (and $n, 32), 0)>, Requires<[Sm<32>]>;
def : Expand<(fshr i64:$a, $b, imm:$n), (fshl $a, $b, (neg $n))>, When<(setne (and $n, 63), 0)>, Requires<[Sm<32>]>;

// A clamp against a constant. `min` and `max` give the constant for a NaN too, and they take -0 for less than +0.
multiclass Clamp<Node test, Node op, Float float, int infinity, int wrong_zero> {
  defvar magnitude = (and $c, !sub(!shl(1, !sub(float.Type.Bits, 1)), 1));
  def : Rewrite<(select (test float.Type:$x, imm:$c), $x, $c), (op $x, $c)>,
        When<(and (setule magnitude, infinity), (setne $c, wrong_zero))>, Requires<float.Extremes>;
}
foreach kind = [[0, 0x7c00], [1, 0x7f80], [2, 0x7f800000]] in {
  defvar float = [F16, BF16, F32][kind[0]];
  defm : Clamp<fsetogt, fmaxnum, float, kind[1], !shl(1, !sub(float.Type.Bits, 1))>;
  defm : Clamp<fsetolt, fminnum, float, kind[1], 0>;
}

// Two lanes that went through the same operation one by one.
foreach float = [F16x2, BF16x2] in
  foreach op = [fminnum, fmaxnum] in
    def : Rewrite<(float.Type (build_vector (op (extract_lane float.Type:$x):$low, imm:$a),
                                            (op (extract_lane $x):$high, imm:$b))),
                  (op $x, (build_vector $a, $b))>,
          When<(and (seteq (lane $low), 0), (seteq (lane $high), 1))>, Requires<float.Extremes>;
