// Registers are untyped bits, so a bitcast costs nothing. There are no 8-bit ones.

def Pred : RegisterClass<"%p", [i1], ".pred", "b">;
def B16 : RegisterClass<"%rs", [i16, f16, bf16], ".b16", "hc">;
def B32 : RegisterClass<"%r", [i32, f32, v2f16, v2bf16, v2i16], ".b32", "rf">;
def B64 : RegisterClass<"%rd", [i64, f64], ".b64", "ldN">;
// Only atomic accesses, inline assembly and a few intrinsics take these. An `i128` is otherwise two registers.
def B128 : RegisterClass<"%rq", [b128], ".b128", "q">;

defvar Integers = [i16, i32, i64];
// An address has 32 bits in the spaces that `-nvptx-short-ptr` names.
def AddressReg : Reg<[i64, i32]>;

class Unary<string mnemonic, Node op, Operand result, Operand source = result>
    : Inst<(outs result:$d), (ins source:$a), mnemonic # " $d, $a;", (op $a)>;
class Binary<string mnemonic, Node op, Operand result, Operand source, Operand second = source>
    : Inst<(outs result:$d), (ins source:$a, second:$b), mnemonic # " $d, $a, $b;", (op $a, $b)>;

def MOV_pred : Unary<"mov.pred", copy, i1, RegOrImm<i1>>;
foreach registers = [B16, B32, B64] in {
  defvar untyped = registers.Declaration;
  def MOV_#registers : Unary<"mov" # untyped, copy, registers, RegOrImm<registers>>;
  def SELP_#registers : Inst<(outs registers:$d), (ins RegOrImm<registers>:$a, RegOrImm<registers>:$b, i1:$p),
                          "selp" # untyped # " $d, $a, $b, $p;", (select $p, $a, $b)>;
}
foreach type = [i32, i64] in
  def MOV_symbol_#type : Unary<"mov.b" # type.Bits, copy, type, symbol>;

// Halves of a register. The half that is not wanted goes to a scratch register.
class Join<ValueType whole, ValueType part, Node op>
    : Inst<(outs whole:$d), (ins RegOrImm<part>:$a, RegOrImm<part>:$b), "mov.b" # whole.Bits # " $d, {$a, $b};",
           (op $a, $b)>;
class Half<ValueType whole, ValueType part, string halves, Node op>
    : Inst<(outs part:$d, part:$other), (ins whole:$a), "mov.b" # whole.Bits # " {" # halves # "}, $a;", (op $a)>;

foreach types = [[i32, i16], [i64, i32]] in {
  def JOIN_#types[0] : Join<types[0], types[1], pair>;
  def HIGH_#types[0] : Half<types[0], types[1], "$other, $d", hi>;
}

def MOV_B128 : Unary<"mov.b128", copy, b128>;
class WideMove<dag results, dag operands, string asm>
    : IntrinsicInst<"", results, operands, "mov.b128 " # asm # ";">, Requires<[HasWideRegisters]>;
def join128 : WideMove<(outs b128:$d), (ins i64:$a, i64:$b), "$d, {$a, $b}">, Means<(bitcast (i128 (pair $a, $b)))>;
def low128 : WideMove<(outs i64:$d), (ins b128:$a), "{$d, _}, $a">, Means<(lo (i128 (bitcast $a)))>;
def high128 : WideMove<(outs i64:$d), (ins b128:$a), "{_, $d}, $a">, Means<(hi (i128 (bitcast $a)))>;
def : Expand<(b128 (bitcast i128:$x)), (join128 (lo $x), (hi $x))>;
def : Expand<(i128 (bitcast b128:$x)), (pair (low128 $x), (high128 $x))>;

foreach types = [[v2f16, f16], [v2bf16, bf16], [v2i16, i16]] in {
  defvar packed = types[0];
  def JOIN_#packed : Join<packed, types[1], build_vector>;
  def LOW_#packed : Half<packed, types[1], "$d, $other", extract_lane>, When<(seteq lane, 0)>;
  def HIGH_#packed : Half<packed, types[1], "$other, $d", extract_lane>, When<(seteq lane, 1)>;

  // No packed instruction takes an immediate, so a constant pair becomes one 32-bit move.
  def : Rewrite<(packed (build_vector imm:$a, imm:$b)), (bitcast (i32 (pair (bitcast $a), (bitcast $b))))>;
  def : Rewrite<(extract_lane (packed (bitcast (i32 imm:$bits)))),
                (bitcast (i16 (trunc (srl $bits, (constant (mul lane, 16))))))>;
}
