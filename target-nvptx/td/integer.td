// Integer arithmetic, logic and compares.

multiclass IntBinary<string mnemonic, Node op> {
  foreach type = Integers in
    def _#type : Binary<mnemonic # type.Bits, op, type, RegOrImm<type>>;
}
defm ADD : IntBinary<"add.s", add>;
defm SUB : IntBinary<"sub.s", sub>;
defm MUL : IntBinary<"mul.lo.s", mul>;
defm MULHI_S : IntBinary<"mul.hi.s", mulhs>;
defm MULHI_U : IntBinary<"mul.hi.u", mulhu>;
defm DIV_S : IntBinary<"div.s", sdiv>;
defm DIV_U : IntBinary<"div.u", udiv>;
defm REM_S : IntBinary<"rem.s", srem>;
defm REM_U : IntBinary<"rem.u", urem>;
defm MIN_S : IntBinary<"min.s", smin>;
defm MIN_U : IntBinary<"min.u", umin>;
defm MAX_S : IntBinary<"max.s", smax>;
defm MAX_U : IntBinary<"max.u", umax>;

multiclass Logic<string mnemonic, Node op> : IntBinary<mnemonic # ".b", op> {
  def _pred : Binary<mnemonic # ".pred", op, i1, i1, RegOrImm<i1>>;
  def _v2i16 : Binary<mnemonic # ".b32", op, v2i16, v2i16>;
}
defm AND : Logic<"and", and>;
defm OR : Logic<"or", or>;
defm XOR : Logic<"xor", xor>;
def NOT_pred : Unary<"not.pred", not, i1>;

multiclass Compare<string mnemonic, Node op> {
  foreach type = Integers in
    def _#type : Binary<"setp." # mnemonic # type.Bits, op, i1, RegOrImm<type>>;
}
defm SETP_EQ : Compare<"eq.b", seteq>;
defm SETP_NE : Compare<"ne.b", setne>;
foreach sign = ["s", "u"] in
  foreach relation = ["lt", "le", "gt", "ge"] in
    defm SETP_#!toupper(sign # relation) : Compare<relation # "." # sign, !cast<Node>("set" # sign # relation)>;

foreach type = Integers in {
  defvar any = RegOrImm<type>;
  def NOT_#type : Unary<"not.b" # type.Bits, not, type>;
  def NEG_#type : Unary<"neg.s" # type.Bits, neg, type>;
  def ABS_#type : Unary<"abs.s" # type.Bits, abs, type>;
  def SHL_#type : Binary<"shl.b" # type.Bits, shl, type, any, RegOrImm<i32>>;
  def SHR_U_#type : Binary<"shr.u" # type.Bits, srl, type, any, RegOrImm<i32>>;
  def SHR_S_#type : Binary<"shr.s" # type.Bits, sra, type, any, RegOrImm<i32>>;
  def MAD_#type : Inst<(outs type:$d), (ins any:$a, any:$b, any:$c), "mad.lo.s" # type.Bits # " $d, $a, $b, $c;",
                       (add (mul $a, $b):$product, $c)>,
                  When<(one_use $product)>;
}

// Whether the constant `$c` is an extension of 32 bits.
defvar FitsSigned = (setult (add $c, 0x80000000), 0x100000000);
defvar FitsUnsigned = (setult $c, 0x100000000);

// A product of extended operands.
multiclass WideMultiply<string sign, Node extend, dag fits> {
  def "" : Inst<(outs i64:$d), (ins i32:$a, RegOrImm<i32>:$b), "mul.wide." # sign # "32 $d, $a, $b;",
                (mul (extend $a), (extend $b))>;
  defvar multiply = !cast<Inst>(NAME);
  def : Pat<(mul (extend $a), imm:$c), (multiply $a, (constant $c))>, When<fits>;
  def : Pat<(shl (extend $a), imm:$n), (multiply $a, (constant (shl 1, $n)))>, When<(setult $n, 31)>;
}
defm MUL_WIDE_S : WideMultiply<"s", sext, FitsSigned>;
defm MUL_WIDE_U : WideMultiply<"u", zext, FitsUnsigned>;

foreach type = [i32, i64] in {
  def BREV_#type : Unary<"brev.b" # type.Bits, bitreverse, type>;
  def : Expand<(cttz type:$x), (ctlz (bitreverse $x))>;
}
// The counts of a 64-bit register have 32 bits.
def POPC_i32 : Unary<"popc.b32", ctpop, i32>;
def CLZ_i32 : Unary<"clz.b32", ctlz, i32>;
def popc64 : IntrinsicInst<"", (outs i32:$d), (ins i64:$a), "popc.b64 $d, $a;">, Means<(trunc (ctpop $a))>;
def clz64 : IntrinsicInst<"", (outs i32:$d), (ins i64:$a), "clz.b64 $d, $a;">, Means<(trunc (ctlz $a))>;
def : Expand<(ctpop i64:$x), (zext (popc64 $x))>;
def : Expand<(ctlz i64:$x), (zext (clz64 $x))>;

foreach direction = ["l", "r"] in
  def SHF_#!toupper(direction)
      : Inst<(outs i32:$d), (ins RegOrImm<i32>:$high, RegOrImm<i32>:$low, RegOrImm<i32>:$n),
             "shf." # direction # ".wrap.b32 $d, $low, $high, $n;", (!cast<Node>("fsh" # direction) $high, $low, $n)>,
        Requires<[Sm<32>]>;
def BSWAP : Inst<(outs i32:$d), (ins i32:$a), "prmt.b32 $d, $a, 0, 0x0123;", (bswap $a)>;

foreach op = [["add.s", "add"], ["min.s", "smin"], ["min.u", "umin"], ["max.s", "smax"], ["max.u", "umax"]] in
  def !toupper(op[1])#_v2i16 : Binary<op[0] # "16x2", !cast<Node>(op[1]), v2i16, v2i16>, Since<90, 80>;
