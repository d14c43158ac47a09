// Conversions to and from the narrow floats.

class Convert<string name, Operand result, list<Operand> operands, string modes>
    : Plain<name, [result], operands, "cvt" # modes>;

foreach relu = ["", ".relu"] in {
  foreach finite = ["", ".satfinite"] in {
    foreach types = [[f16, v2f16], [bf16, v2bf16]] in {
      defvar one = types[0];
      defvar modes = relu # finite;
      foreach rounding = [".rn", ".rz"] in {
        defvar features = [Sm<80>, Ptx<!if(!empty(finite), 70, 81)>];
        def : Convert<"f2" # one # rounding # modes, one, [f32], rounding # modes # "." # one # ".f32">,
              Requires<!if(!and(!eq(one, f16), !empty(modes)), [], features)>;
        def : Convert<"ff2" # one # "x2" # rounding # modes, types[1], [f32, f32],
                      rounding # modes # "." # one # "x2.f32">,
              Requires<features>;
      }
      // Stochastic rounding takes its random bits last.
      def : Convert<"ff2" # one # "x2.rs" # modes, types[1], [f32, f32, Reg<[i32]>],
                    ".rs" # modes # "." # one # "x2.f32">,
            Requires<[Sm100f, IsArchitectureSpecific, Ptx<87>]>;
    }
    foreach rounding = [".rn", ".rz"] in
      def : Convert<"f2tf32" # rounding # relu # finite, i32, [f32], rounding # relu # finite # ".tf32.f32">,
            Requires<!if(!empty(finite), [Sm<90>, Ptx<78>], [Sm<100>, Ptx<86>])>;
  }

  defvar saturating = ".rn.satfinite" # relu;
  foreach format = ["e4m3x2", "e5m2x2"] in {
    def : Convert<"ff.to." # format # ".rn" # relu, i16, [f32, f32], saturating # "." # format # ".f32">,
          Requires<[HasEightBitFloats]>;
    def : Convert<"f16x2.to." # format # ".rn" # relu, i16, [v2f16], saturating # "." # format # ".f16x2">,
          Requires<[HasEightBitFloats]>;
    def : Convert<format # ".to.f16x2.rn" # relu, v2f16, [Reg<[i16]>], ".rn" # relu # ".f16x2." # format>,
          Requires<[HasEightBitFloats]>;
  }
  defvar features = [SpecialFrom100, Ptx<86>];
  foreach format = ["e2m3x2", "e3m2x2"] in {
    def : Convert<"ff.to." # format # ".rn" # relu # ".satfinite", i16, [f32, f32], saturating # "." # format # ".f32">,
          Requires<features>;
    def : Convert<format # ".to.f16x2.rn" # relu, v2f16, [Reg<[i16]>], ".rn" # relu # ".f16x2." # format>,
          Requires<features>;
  }

  // A pair of 4-bit floats needs an 8-bit register.
  def : Nvvm<"ff.to.e2m1x2.rn" # relu # ".satfinite", (outs i16:$d), (ins RegOrImm<f32>:$a, RegOrImm<f32>:$b),
             "{ .reg .b8 %pair; cvt" # saturating # ".e2m1x2.f32 %pair, $a, $b; cvt.u16.u8 $d, %pair; }", pure>,
        Requires<features>;
  def : Nvvm<"e2m1x2.to.f16x2.rn" # relu, (outs v2f16:$d), (ins i16:$a),
             "{ .reg .b8 %pair; cvt.u8.u16 %pair, $a; cvt.rn" # relu # ".f16x2.e2m1x2 $d, %pair; }", pure>,
        Requires<features>;

  foreach format = ["e2m1x4", "e2m3x4", "e3m2x4", "e4m3x4", "e5m2x4"] in {
    defvar modes = ".rs" # relu # ".satfinite";
    defvar name = "f32x4.to." # format # modes;
    defvar is_half = !eq(format, "e2m1x4");
    defvar node = "round_to_" # format # !subst(".", "_", relu);
    def !tolower(node)
        : IntrinsicInst<!if(is_half, "nvvm." # name, ""), (outs !if(is_half, i16, i32):$d),
                        (ins Lanes<f32, 4>:$a, i32:$random), "cvt" # modes # "." # format # ".f32 $d, $a, $random;">,
          Requires<[Sm100f, IsArchitectureSpecific, Ptx<87>]>;
    if !not(is_half) then
      defm : Alias<name, [v4i8], [v4f32, i32], (bitcast (!cast<Node>(node) $a0, $a1))>;
  }
}

foreach finite = ["", ".satfinite"] in {
  def : Convert<"f2tf32.rna" # finite, i32, [f32], ".rna" # finite # ".tf32.f32">,
        Since<80, !if(!empty(finite), 70, 81)>;
  foreach modes = [".rz" # finite, ".rp" # finite] in {
    def : Convert<"ff.to.ue8m0x2" # modes, i16, [f32, f32], modes # ".ue8m0x2.f32">,
          Requires<[SpecialFrom100, Ptx<86>]>;
    def : Convert<"bf16x2.to.ue8m0x2" # modes, i16, [v2bf16], modes # ".ue8m0x2.bf16x2">,
          Requires<[SpecialFrom100, Ptx<86>]>;
  }
}
def : Convert<"ue8m0x2.to.bf16x2", v2bf16, [Reg<[i16]>], ".rn.bf16x2.ue8m0x2">, Requires<[SpecialFrom100, Ptx<86>]>;
