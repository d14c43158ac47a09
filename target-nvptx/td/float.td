// Floating-point arithmetic and compares.

def Ftz : Modifier<[Case<(value Flushes), ".ftz">, Otherwise<"">]>;

// ptxas fuses a multiply and an add that state no rounding.
defvar MayContract = (or AlwaysFuses, (and MayFuse, contract));
def Rn : Modifier<[Case<MayContract, "">, Otherwise<".rn">]>;

// What each type's instructions have in common. The three lists are the features that its fma, its other
// arithmetic, and its min and max need.
class Float<ValueType type, string suffix, Operand source, list<Feature> fused = [], list<Feature> arithmetic = fused,
            list<Feature> extremes = []> {
  ValueType Type = type;
  string Suffix = suffix;
  Operand Source = source;
  list<Feature> Fused = fused;
  list<Feature> Arithmetic = arithmetic;
  list<Feature> Extremes = extremes;
}
// The 16-bit types take no immediates.
class HalfFloat<ValueType type, string suffix>
    : Float<type, suffix, type, [HasF16Math], extremes = [HasF16Math, Sm<80>]>;
class BrainFloat<ValueType type, string suffix> : Float<type, suffix, type, [Sm<80>], [Sm<90>], [Sm<80>]>;

def F16 : HalfFloat<f16, ".f16">;
def F16x2 : HalfFloat<v2f16, ".f16x2">;
def BF16 : BrainFloat<bf16, ".bf16">;
def BF16x2 : BrainFloat<v2bf16, ".bf16x2">;
def F32 : Float<f32, "${Ftz}.f32", RegOrImm<f32>>;
def F64 : Float<f64, ".f64", RegOrImm<f64>>;

class FloatBinary<string mnemonic, Node op, Float float>
    : Binary<mnemonic # float.Suffix, op, float.Type, float.Source>;

foreach float = [F16, F16x2, BF16, BF16x2, F32, F64] in {
  defvar type = float.Type;
  defvar name = !tolower(!cast<string>(float));
  def ADD_#name : FloatBinary<"add${Rn}", fadd, float>, Requires<float.Arithmetic>;
  def SUB_#name : FloatBinary<"sub${Rn}", fsub, float>, Requires<float.Arithmetic>;
  def MUL_#name : FloatBinary<"mul${Rn}", fmul, float>, Requires<float.Arithmetic>;
  def MIN_#name : FloatBinary<"min", fminnum, float>, Requires<float.Extremes>;
  def MAX_#name : FloatBinary<"max", fmaxnum, float>, Requires<float.Extremes>;
  if !ne(float, F64) then {
    defvar nan = !if(!eq(float, F32), "${Ftz}.NaN.f32", ".NaN" # float.Suffix);
    def MIN_NAN_#name : Binary<"min" # nan, fminimum, type, float.Source>, Requires<float.Extremes # [Sm<80>]>;
    def MAX_NAN_#name : Binary<"max" # nan, fmaximum, type, float.Source>, Requires<float.Extremes # [Sm<80>]>;
  }

  def FMA_#name : Inst<(outs type:$d), (ins float.Source:$a, float.Source:$b, float.Source:$c),
                       "fma.rn" # float.Suffix # " $d, $a, $b, $c;", (fma $a, $b, $c)>,
                  Requires<float.Fused>;
  defvar fuse = !cast<Inst>("FMA_" # name);
  def : Expand<(fmuladd type:$a, $b, $c), (fma $a, $b, $c)>, Requires<float.Fused # [MayFuse]>;
  def : Pat<(fadd (fmul $a, $b):$product, $c), (fuse $a, $b, $c)>,
        When<(and (one_use $product), (or AlwaysFuses, (and MayFuse, contract, (contract $product))))>;
}

// sm_80 has only fma for bfloat.
foreach type = [bf16, v2bf16] in {
  def : Expand<(fadd type:$a, $b), (fma $a, (fp "1"), $b)>, Requires<[Sm<80>]>;
  def : Expand<(fsub type:$a, $b), (fma $b, (fp "-1"), $a)>, Requires<[Sm<80>]>;
  def : Expand<(fmul type:$a, $b), (fma $a, $b, (fp "-0"))>, Requires<[Sm<80>]>;
}

foreach type = [v2f16, v2bf16] in {
  def : Expand<(fneg type:$x), (bitcast (i32 (xor (bitcast $x), 0x80008000)))>;
  def : Expand<(fabs type:$x), (bitcast (i32 (and (bitcast $x), 0x7fff7fff)))>;
}

// A pair of floats is two registers, except in these instructions.
class PairOfFloats<string mnemonic, Node op, list<string> names>
    : IntrinsicInst<"", (outs i64:$d), !dag(ins, !listsplat(i64, !size(names)), names),
                    mnemonic # "${Ftz}.f32x2 $d, $" # !interleave(names, ", $") # ";">,
      Since<100, 86>, Means<(bitcast (v2f32 !dag(op, !foreach(name, names, !dag(bitcast, ?, [name])), ?)))>;
foreach operation = ["add", "sub", "mul"] in {
  defvar op = !cast<Node>("f" # operation);
  def operation#_f32x2 : PairOfFloats<operation # ".rn", op, ["a", "b"]>;
  def operation#_fusible_f32x2 : PairOfFloats<operation, op, ["a", "b"]>;
  defvar source = (op v2f32:$a, $b);
  def : Expand<source, (bitcast (!cast<Node>(operation # "_f32x2") (bitcast $a), (bitcast $b)))>, Since<100, 86>;
  def : Expand<source, (bitcast (!cast<Node>(operation # "_fusible_f32x2") (bitcast $a), (bitcast $b)))>,
        Since<100, 86>, When<MayContract> { let Priority = 1; }
}
def fma_f32x2 : PairOfFloats<"fma.rn", fma, ["a", "b", "c"]>;
def : Expand<(fma v2f32:$a, $b, $c), (bitcast (fma_f32x2 (bitcast $a), (bitcast $b), (bitcast $c)))>, Since<100, 86>;
def : Expand<(fmuladd v2f32:$a, $b, $c), (fma $a, $b, $c)>, Requires<[MayFuse]>;

foreach float = [F32, F64] in {
  defvar type = float.Type;
  def NEG_#type : Unary<"neg" # float.Suffix, fneg, type, float.Source>;
  def ABS_#type : Unary<"abs" # float.Suffix, fabs, type, float.Source>;
  def DIV_#type : FloatBinary<"div.rn", fdiv, float>;
  def RCP_#type : Inst<(outs type:$d), (ins type:$a), "rcp.rn" # float.Suffix # " $d, $a;", (fdiv (fp "1"), $a)>;
  def SQRT_#type : Unary<"sqrt.rn" # float.Suffix, fsqrt, type, float.Source>;
  def COPYSIGN_#type : Inst<(outs type:$d), (ins float.Source:$a, float.Source:$sign),
                            "copysign." # type # " $d, $sign, $a;", (copysign $a, $sign)>;
}

foreach float = [F16, BF16, F32, F64] in {
  defvar type = float.Type;
  foreach test = [["eq", "oeq"], ["ne", "one"], ["lt", "olt"], ["le", "ole"], ["gt", "ogt"], ["ge", "oge"],
                  ["num", "ord"], ["equ", "ueq"], ["neu", "une"], ["ltu", "ult"], ["leu", "ule"], ["gtu", "ugt"],
                  ["geu", "uge"], ["nan", "uno"]] in
    def SETP_#!toupper(test[0])#_#type
        : Binary<"setp." # test[0] # float.Suffix, !cast<Node>("fset" # test[1]), i1, float.Source>,
          Requires<float.Arithmetic>;

  foreach rounding = [["rmi", "ffloor"], ["rpi", "fceil"], ["rzi", "ftrunc"], ["rni", "frint"]] in
    def CVT_#!toupper(rounding[0])#_#type
        : Unary<"cvt." # rounding[0] # float.Suffix # "." # type, !cast<Node>(rounding[1]), type>,
          Requires<!if(!eq(float, BF16), float.Arithmetic, [])>;
}

// Approximations, where the input allows them.

class Approximate<string mnemonic, Node op> : Unary<mnemonic # ".approx${Ftz}.f32", op, f32, RegOrImm<f32>>;
class IfAllowed : When<(value afn)>;

def DIV_APPROX : FloatBinary<"div.approx", fdiv, F32>, IfAllowed;
def RCP_APPROX : Inst<(outs f32:$d), (ins f32:$a), "rcp.approx${Ftz}.f32 $d, $a;", (fdiv (fp "1"), $a)>, IfAllowed {
  let Priority = 1;
}
def SQRT_APPROX : Approximate<"sqrt", fsqrt>, IfAllowed;
def SIN_APPROX : Approximate<"sin", fsin>, IfAllowed;
def COS_APPROX : Approximate<"cos", fcos>, IfAllowed;
def TANH_APPROX : Unary<"tanh.approx.f32", ftanh, f32, RegOrImm<f32>>, IfAllowed, Since<75, 70>;
def EX2_APPROX : Approximate<"ex2", fexp2>;
def LG2_APPROX : Approximate<"lg2", flog2>, Requires<[HasApproximateLog2]>;

foreach function = ["sin", "cos", "tanh", "exp2", "log2", "exp", "exp10", "log", "log10"] in
  def : Expand<(!cast<Node>("f" # function) $x),
               (refuse !strconcat("PTX has no exact `", function, "`; call libdevice's `__nv_", function,
                                  "` instead"))>;
def : Expand<(fpow $x, $y), (refuse "PTX has no exact `pow`; call libdevice's `__nv_pow` instead")>;

def : Lacks<[], [f128], "PTX can move an `fp128`, but has no arithmetic on it">;
