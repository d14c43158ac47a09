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
    if !eq(type, f32) then
      foreach operation = ["add.", "fma."] in {
        defvar stem = operation # rounding # precision.Flush # ".sat";
        def : Plain<stem # ".f", [f32], !listsplat(f32, !if(!eq(operation, "add."), 2, 3)), stem # ".f32">;
      }
  }
  def : Math<"fmin", precision, 2, "min">;
  def : Math<"fmax", precision, 2, "max">;
  def : Math<"rsqrt.approx", precision, 1>;
  def : Math<"fabs", precision, 1, "abs">;
  def : Plain<"fabs" # precision.Flush, [type], [type], "abs" # precision.Suffix>;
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
        def : Plain<whole[0] # "2" # precision.Letter # mode, [type], [integer],
                    "cvt" # mode # "." # type # "." # whole[1]>;
    }
}

foreach precision = Singles in {
  foreach operation = ["sqrt", "sin", "cos", "lg2", "ex2"] in
    def : Math<operation # ".approx", precision, 1>;
  def : Plain<"ex2.approx" # precision.Flush, [f32], [f32], "ex2.approx" # precision.Suffix>;
  def : Math<"div.approx", precision, 2>;
  def : Plain<"div.full" # precision.Flush, [f32], [f32, f32], "div.full" # precision.Suffix>;
  def : Plain<"f2h.rn" # precision.Flush, [i16], [f32], "cvt.rn" # precision.Flush # ".f16.f32">;
  foreach rounding = Roundings in
    def : Plain<"d2f." # rounding # precision.Flush, [f32], [f64], "cvt." # rounding # precision.Suffix # ".f64">;
}
def : Math<"rcp.approx", Singles[1], 1>;
foreach operation = ["rcp", "rsqrt"] in
  def : Math<operation # ".approx", Precision<f64, "d", ".ftz">, 1>;
def approximate_tanh : Plain<"tanh.approx.f32", [f32], [f32]>, Since<75, 70>;
// Where only the version of PTX is too old for the instruction, that is what the error says.
def : Expand<(ftanh f32:$x), (approximate_tanh $x)>, IfAllowed, Requires<[Sm<75>]>;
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

// The 16-bit floats, and the variants of `min` and `max`. Before LLVM 17, bfloats were passed as integers.

class Narrow<ValueType type, ValueType held = type> {
  ValueType Held = held;
  string Suffix = Spelling<type>.Text;
  bit IsBrain = !or(!eq(type, bf16), !eq(type, v2bf16));
  list<string> Flushing = !if(IsBrain, [""], ["", ".ftz"]);
}
multiclass Extremes<ValueType type, string ending, string suffix, list<string> flushing> {
  foreach operation = ["min", "max"] in
    foreach flush = flushing in
      foreach nan = ["", ".NaN"] in
        foreach signs = ["", ".xorsign.abs"] in
          if !or(!ne(type, f32), !not(!empty(nan # signs))) then
            def : Plain<"f" # operation # flush # !tolower(nan) # signs # ending, [type],
                        !listsplat(!if(!eq(type, f32), type, Reg<[type]>), 2),
                        operation # flush # nan # signs # suffix>,
                  Requires<!if(!empty(signs), [Sm<80>, Ptx<70>], [Sm<86>, Ptx<72>])>;
}
defm : Extremes<f32, ".f", ".f32", ["", ".ftz"]>;

foreach narrow = [Narrow<f16>, Narrow<v2f16>, Narrow<bf16>, Narrow<v2bf16>, Narrow<bf16, i16>, Narrow<v2bf16, i32>] in {
  defvar type = narrow.Held;
  defvar features = !if(narrow.IsBrain, [Sm<80>, Ptx<70>], [Sm<53>]);
  defvar kind = Reg<[type]>;
  defm : Extremes<type, narrow.Suffix, narrow.Suffix, narrow.Flushing>;
  foreach flush = narrow.Flushing in {
    foreach clamp = !if(narrow.IsBrain, ["", ".relu"], ["", ".relu", ".sat"]) in
      def : Plain<"fma.rn" # flush # clamp # narrow.Suffix, [type], [kind, kind, kind]>,
            Requires<!if(!eq(clamp, ".relu"), [Sm<80>, Ptx<70>], features)>;
    def : Plain<"fabs" # flush, [type], [kind], "abs" # flush # narrow.Suffix>, Requires<features # [Ptx<65>]>;
  }
  if narrow.IsBrain then {
    foreach operation = ["abs", "neg"] in
      def : Plain<operation # narrow.Suffix, [type], [kind]>, Requires<features>;
    def : Plain<"ex2.approx.ftz", [type], [kind], "ex2.approx.ftz" # narrow.Suffix>, Since<90, 78>;
  } else
    def : Plain<"ex2.approx", [type], [kind], "ex2.approx" # narrow.Suffix>, Since<75, 70>;
}

// Bits and bytes.

foreach mode = ["", ".f4e", ".b4e"] in
  def : Plain<"prmt" # mode, [i32], [i32, i32, i32], "prmt.b32" # mode>;
foreach mode = [".ecl", ".ecr", ".rc8", ".rc16"] in
  def : Nvvm<"prmt" # mode, (outs i32:$d), (ins RegOrImm<i32>:$a, RegOrImm<i32>:$selector),
             "prmt.b32" # mode # " $d, $a, 0, $selector;", pure>;
foreach mode = [".clamp", ".wrap"] in {
  def : Plain<"bmsk" # mode, [i32], [i32, i32], "bmsk" # mode # ".b32">, Since<70, 76>;
  def : Plain<"sext" # mode, [i32], [i32, i32], "szext" # mode # ".s32">, Since<70, 76>;
  def : Plain<"zext" # mode, [i32], [i32, i32], "szext" # mode # ".u32">, Since<70, 76>;
}
foreach direction = ["l", "r"] in
  def : Nvvm<"fsh" # direction # ".clamp", (outs i32:$d),
             (ins RegOrImm<i32>:$high, RegOrImm<i32>:$low, RegOrImm<i32>:$n),
             "shf." # direction # ".clamp.b32 $d, $low, $high, $n;", pure>,
        Requires<[Sm<32>]>;
def : Plain<"fns", [i32], [i32, i32, i32], "fns.b32">, Since<30, 60>;

foreach sign = [".s", ".u"] in {
  foreach type = [i32, i64] in
    def : Nvvm<"flo" # sign, (outs i32:$d), (ins RegOrImm<type>:$a, Bit:$as_shift),
               "bfind${as_shift||.shiftamt}" # sign # type.Bits # " $d, $a;", pure>;
  foreach second = [".s", ".u"] in {
    defvar types = sign # "32" # second # "32";
    def : Plain<"idp4a" # sign # second, [i32], [i32, i32, i32], "dp4a" # types>, Since<61, 50>;
    def : Nvvm<"idp2a" # sign # second, (outs i32:$d),
               (ins RegOrImm<i32>:$a, RegOrImm<i32>:$b, Bit:$high, RegOrImm<i32>:$c),
               "dp2a${high|.lo|.hi}" # types # " $d, $a, $b, $c;", pure>,
          Since<61, 50>;
  }
}

foreach move = [["i16", "i16"], ["i32", "i32"], ["i64", "i64"], ["float", "f32"], ["double", "f64"]] in {
  defvar type = !cast<ValueType>(move[1]);
  defm : Alias<"move." # move[0], [type], [type], (value $a0)>;
}
