// Conversions between integers and floats of all widths.

foreach types = [[i16, i32], [i16, i64], [i32, i64]] in {
  defvar narrow = types[0];
  defvar wide = types[1];
  def ZEXT_#wide#_#narrow : Unary<"cvt.u" # wide.Bits # ".u" # narrow.Bits, zext, wide, narrow>;
  def SEXT_#wide#_#narrow : Unary<"cvt.s" # wide.Bits # ".s" # narrow.Bits, sext, wide, narrow>;
  def TRUNC_#narrow#_#wide : Unary<"cvt.u" # narrow.Bits # ".u" # wide.Bits, trunc, narrow, wide>;
}

// The source of a `cvt` may be the low part of a wider register.
foreach type = Integers in
  foreach low = !filter(low, [8, 16, 32], !lt(low, type.Bits)) in {
    defvar rest = !sub(type.Bits, low);
    def SEXT_#type#_low#low : Inst<(outs type:$d), (ins type:$a), "cvt.s" # type.Bits # ".s" # low # " $d, $a;",
                                   (sra (shl $a, rest), rest)>;
  }

foreach float = [F16, BF16, F32, F64] in
  foreach type = Integers in
    foreach sign = ["s", "u"] in {
      defvar real = float.Type;
      defvar whole = sign # type.Bits;
      defvar flush = !if(!eq(float, F32), "${Ftz}", "");
      def CVT_#real#_#whole : Unary<"cvt.rn." # real # "." # whole, !cast<Node>(sign # "itofp"), real, type>,
                              Requires<float.Conversions>;
      // `cvt` saturates, but with 64 bits on either side it does not make zero of a NaN.
      defvar saturate = !cast<Node>("fpto" # sign # "i_sat");
      defvar is_narrow = !lt(!or(real.Bits, type.Bits), 64);
      def CVT_#whole#_#real
          : Unary<"cvt.rzi" # flush # "." # whole # "." # real, !cast<Node>("fpto" # sign # "i"), type, real>,
            Requires<float.Conversions>,
            Means<!if(is_narrow, (saturate $a), (select (is_nan $a), sign_bit, (saturate $a)))>;

      if !ge(real.Bits, 32) then {
        defvar convert = !cast<Inst>("CVT_" # whole # "_" # real);
        defvar choose = !cast<Inst>("SELP_B" # type.Bits);
        defvar test = !cast<Inst>("SETP_NAN_" # real);
        def : Pat<(type (saturate $x)), !if(is_narrow, (convert $x), (choose 0, (convert $x), (test $x, $x)))>;
      }
    }

def CVT_f32_f16 : Unary<"cvt.f32.f16", fpext, f32, f16>;
def CVT_f64_f16 : Unary<"cvt.f64.f16", fpext, f64, f16>;
def CVT_f64_f32 : Unary<"cvt${Ftz}.f64.f32", fpext, f64, f32>;
def CVT_f32_bf16 : Unary<"cvt.f32.bf16", fpext, f32, bf16>, Since<90, 78>;
def CVT_f16_f32 : Unary<"cvt.rn.f16.f32", fptrunc, f16, f32>;
def CVT_f16_f64 : Unary<"cvt.rn.f16.f64", fptrunc, f16, f64>;
def CVT_f32_f64 : Unary<"cvt.rn${Ftz}.f32.f64", fptrunc, f32, f64>;
def CVT_bf16_f32 : Unary<"cvt.rn.bf16.f32", fptrunc, bf16, f32>, Since<80, 70>;
def CVT_bf16_f64 : Unary<"cvt.rn.bf16.f64", fptrunc, bf16, f64>, Since<90, 78>;

foreach types = [[v2f16, f16], [v2bf16, bf16]] in
  def CVT_#types[0]#_f32
      : Inst<(outs types[0]:$d), (ins f32:$low, f32:$high), "cvt.rn." # types[1] # "x2.f32 $d, $high, $low;",
             (build_vector (fptrunc $low), (fptrunc $high))>,
        Since<80, 70>;
