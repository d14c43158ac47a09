// Arithmetic and conversions with an explicit rounding or accuracy.

// The endings of an intrinsic's name and of its instruction.
class Precision<ValueType type, string name, string flush = ""> {
  ValueType Type = type;
  string Flush = flush;
  string Letter = name;
  string Name = flush # "." # name;
  string Suffix = flush # "." # type;
}
defvar Singles = [Precision<f32, "f">, Precision<f32, "f", ".ftz">];
defvar Double = Precision<f64, "d">;
defvar Roundings = ["rn", "rz", "rm", "rp"];

class Math<string stem, Precision precision, int arity, string mnemonic = stem>
    : Plain<stem # precision.Name, [precision.Type], !listsplat(precision.Type, arity), mnemonic # precision.Suffix>;

foreach precision = Singles # [Double] in {
  defvar type = precision.Type;
  foreach rounding = Roundings in {
    foreach operation = ["rcp", "sqrt"] in
      def : Math<operation # "." # rounding, precision, 1>;
    foreach operation = ["add", "mul", "div"] in
      def : Math<operation # "." # rounding, precision, 2>;
    def : Math<"fma." # rounding, precision, 3>;
  }
  def : Math<"fmin", precision, 2, "min">;
  def : Math<"fmax", precision, 2, "max">;
  def : Math<"rsqrt.approx", precision, 1>;
  def : Math<"fabs", precision, 1, "abs">;
  def : Plain<"fabs" # precision.Suffix, [type], [type], "abs" # precision.Suffix>;
  foreach rounding = [["floor", "rmi"], ["ceil", "rpi"], ["trunc", "rzi"], ["round", "rni"]] in
    def : Plain<rounding[0] # precision.Name, [type], [type], "cvt." # rounding[1] # precision.Suffix # "." # type>;
  def : Plain<"saturate" # precision.Name, [type], [type], "cvt" # precision.Flush # ".sat." # type # "." # type>;

  foreach rounding = Roundings in
    foreach whole = [["i", "s32"], ["ui", "u32"], ["ll", "s64"], ["ull", "u64"]] in {
      defvar integer = !cast<ValueType>("i" # !substr(whole[1], 1));
      defvar mode = "." # rounding # precision.Flush;
      def : Plain<precision.Letter # "2" # whole[0] # mode, [integer], [type],
                  "cvt." # rounding # "i" # precision.Flush # "." # whole[1] # "." # type>;
      if !empty(precision.Flush) then
        def : Plain<whole[0] # "2" # precision.Letter # mode, [type], [integer], "cvt" # mode # "." # type # "." # whole[1]>;
    }
}

foreach precision = Singles in {
  foreach operation = ["sqrt", "sin", "cos", "lg2", "ex2"] in
    def : Math<operation # ".approx", precision, 1>;
  def : Plain<"ex2.approx" # precision.Suffix, [f32], [f32]>;
  def : Math<"div.approx", precision, 2>;
  def : Plain<"div.full" # precision.Flush, [f32], [f32, f32], "div.full" # precision.Suffix>;
  def : Plain<"f2h.rn" # precision.Flush, [i16], [f32], "cvt.rn" # precision.Flush # ".f16.f32">;
  foreach rounding = Roundings in
    def : Plain<"d2f." # rounding # precision.Flush, [f32], [f64], "cvt." # rounding # precision.Suffix # ".f64">;
}
def : Math<"rcp.approx", Singles[1], 1>;
def : Math<"rcp.approx", Precision<f64, "d", ".ftz">, 1>;
defm : Alias<"sqrt.f", [f32], [f32], (fsqrt $a0)>;

defm : Alias<"lohi.i2d", [f64], [i32, i32], (bitcast (pair $a0, $a1))>;
defm : Alias<"d2i.lo", [i32], [f64], (lo (bitcast $a0))>;
defm : Alias<"d2i.hi", [i32], [f64], (hi (bitcast $a0))>;

foreach whole = [["s", "s16"], ["us", "u16"], ["i", "s32"], ["ui", "u32"], ["ll", "s64"], ["ull", "u64"]] in {
  defvar type = !cast<ValueType>("i" # !substr(whole[1], 1));
  def : Plain<"mulhi." # whole[0], [type], [type, type], "mul.hi." # whole[1]>;
  def : Plain<"sad." # whole[0], [type], [type, type, type], "sad." # whole[1]>;
  if !eq(type, i32) then
    def : Plain<"mul24." # whole[0], [type], [type, type], "mul24.lo." # whole[1]>;
}
def : Plain<"prmt", [i32], [i32, i32, i32], "prmt.b32">;
