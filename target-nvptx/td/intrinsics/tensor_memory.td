// `tcgen05`: the tensor cores that have a memory of their own.

def InTensorMemory : Pointer<6, i32>;
class Tcgen<string name, dag operands, string asm, dag results = (outs), list<Feature> features = []>
    : Nvvm<"tcgen05." # name, results, operands, "tcgen05." # asm # ";", convergent>,
      Requires<[HasTensorMemory, Ptx<86>] # features>;

foreach side = ["before", "after"] in
  def : Tcgen<"fence." # side # ".thread.sync", (ins), "fence::" # side # "_thread_sync">;
foreach access = ["ld", "st"] in
  def : Tcgen<"wait." # access, (ins), "wait::" # access # ".sync.aligned">;

foreach blocks = [1, 2] in {
  defvar ending = ".cg" # blocks;
  defvar group = ".cta_group::" # blocks;
  foreach place = GenericOrShared in {
    def : Tcgen<"alloc" # place.Suffix # ending, (ins place.Kind:$result, RegOrImm<i32>:$columns),
                "alloc" # group # ".sync.aligned" # !subst("shared", "shared::cta", place.Suffix) #
                ".b32 [$result], $columns">;
    defvar commit = "commit" # group # ".mbarrier::arrive::one.shared::cluster";
    def : Tcgen<"commit" # place.Suffix # ending, (ins place.Kind:$barrier), commit # ".b64 [$barrier]">;
    def : Tcgen<"commit.mc" # place.Suffix # ending, (ins place.Kind:$barrier, i16:$mask),
                commit # ".multicast::cluster.b64 [$barrier], $mask">;
  }
  def : Tcgen<"dealloc" # ending, (ins InTensorMemory:$address, RegOrImm<i32>:$columns),
              "dealloc" # group # ".sync.aligned.b32 $address, $columns">;
  def : Tcgen<"relinq.alloc.permit" # ending, (ins), "relinquish_alloc_permit" # group # ".sync.aligned">;
  def : Tcgen<"shift.down" # ending, (ins InTensorMemory:$address), "shift" # group # ".down [$address]",
              features = [IsArchitectureSpecific]>;
  foreach shape = ["128x256b", "4x256b", "128x128b", "64x128b.warpx2::02_13", "64x128b.warpx2::01_23",
                   "32x128b.warpx4"] in
    foreach format = ["", ".b4x16_p64", ".b6x16_p32"] in
      def : Tcgen<"cp." # !subst("::", "_", !subst(".", "_", shape)) # format # ending,
                  (ins InTensorMemory:$to, i64:$from),
                  "cp" # group # "." # shape # !if(!empty(format), "", ".b8x16") # format # " [$to], $from">;
}

// Each repetition of the shape moves `each` registers, and all of them at most 128.
multiclass TensorAccesses<string shape, int each, Part offset = Absent> {
  foreach times = !filter(times, [1, 2, 4, 8, 16, 32, 64, 128], !le(!mul(times, each), 128)) in {
    defvar form = "." # shape # ".x" # times;
    defvar length = !mul(times, each);
    defvar data = !if(!eq(length, 1), Part<(ins i32:$data), "{$data}">, Part<(ins Lanes<i32, length>:$data), "$data">);
    defvar address = Joined<[Bracketed<InTensorMemory, "address">, offset]>;
    def : Tcgen<"ld" # form, !con(address.Ins, (ins Bit:$packs)),
                "ld.sync.aligned" # form # "${packs||.pack::16b}.b32 " # data.Text # ", " # address.Text, data.Ins>;
    def : Tcgen<"st" # form, !con(address.Ins, data.Ins, (ins Bit:$packs)),
                "st.sync.aligned" # form # "${packs||.unpack::16b}.b32 " # address.Text # ", " # data.Text>;
  }
}
defm : TensorAccesses<"32x32b", 1>;
defm : TensorAccesses<"16x64b", 1>;
defm : TensorAccesses<"16x128b", 2>;
defm : TensorAccesses<"16x256b", 4>;
defm : TensorAccesses<"16x32bx2", 1, One<Imm<i64>, "offset">>;

// Products. A part's text here is what its constant adds to the mnemonic.
def IntegerKindIfAny : Imm<i32, (or (setne $imm, 3), HasIntegerTensors)>;
def AnyKind : Part<(ins IntegerKindIfAny:$kind), ".kind::${kind|f16|tf32|f8f6f4|i8}">;
def ScalableKind : Part<(ins Imm<i32>:$kind), ".kind::${kind|f16|tf32}">;
def AnyGroup : Part<(ins Imm<i32, (setne $imm, 0)>:$group), ".cta_group::${group||1|2}">;
def Collector : Part<(ins Imm<i32>:$usage), ".collector::a::${usage|discard|lastuse|fill|use}">;
def ShiftingCollector : Part<(ins Imm<i32>:$usage), ".ashift.collector::a::${usage|discard|lastuse}">;
def Stationary : Part<(ins Imm<i32>:$buffer, Imm<i32>:$usage),
                      ".collector::b${buffer|0|1|2|3}::${usage|discard|lastuse|fill|use}">;

// `before` is printed before the predicate that says whether to add to `d`, and `after` after it.
class TensorProduct<string family, string name, Part a, Part sparsity, Part group, Part kind, Part collector,
                    Part before = Absent,
                    Part after = Absent, list<Feature> features = []>
    : Tcgen<family # name,
            !con((ins InTensorMemory:$d), a.Ins, (ins i64:$b, i32:$descriptor, i1:$adds), sparsity.Ins, after.Ins,
                 before.Ins,
                 kind.Ins, group.Ins, collector.Ins),
            family # group.Text # kind.Text # collector.Text # " [$d], " # a.Text # ", $b, " #
            Joined<[sparsity, Part<(ins), "$descriptor">, before, Part<(ins), "$adds">, after]>.Text,
            features = features>;
class Fixed<string mode> : Part<(ins), mode>;

foreach sparsity = [Absent, Bracketed<InTensorMemory, "metadata">] in
  foreach source = [".shared", ".tensor"] in {
    defvar sparse = !if(!eq(sparsity, Absent), "", ".sp");
    defvar a = !if(!eq(source, ".shared"), One<Reg<[i64]>, "a">, Bracketed<InTensorMemory, "a">);
    foreach scale = [Absent, One<Below<16, i64>, "scale">] in
      foreach shift = !if(!eq(source, ".shared"), [""], ["", ".ashift"]) in {
        defvar is_scaled = !ne(scale, Absent);
        defvar name = source # !if(is_scaled, ".scale_d", "");
        defvar kind = !if(is_scaled, ScalableKind, AnyKind);
        defvar collector = !if(!empty(shift), Collector, ShiftingCollector);
        defvar features = !if(is_scaled, [Sm100f], []<Feature>);
        def : TensorProduct<"mma" # sparse, name # shift, a, sparsity, AnyGroup, kind, collector, Absent, scale,
                            features>;
        foreach blocks = [1, 2] in
          def : TensorProduct<"mma" # sparse, name # ".disable_output_lane.cg" # blocks # shift, a, sparsity,
                              Fixed<".cta_group::" # blocks>, kind, collector,
                              One<Lanes<i32, !mul(4, blocks)>, "disabled">, scale,
                              features>;
      }

    defvar scales = Joined<[Bracketed<InTensorMemory, "scale_a">, Bracketed<InTensorMemory, "scale_b">]>;
    foreach form = [["mxf8f6f4", ""], ["mxf8f6f4", ".block32"], ["mxf4", ""], ["mxf4", ".block32"],
                    ["mxf4nvf4", ".block16"], ["mxf4nvf4", ".block32"]] in {
      defvar kind = form[0] # ".block_scale" # form[1];
      def : TensorProduct<"mma" # sparse, source # "." # kind, a, sparsity, AnyGroup, Fixed<".kind::" # kind>,
                          Collector, scales,
                          features = [Ptx<88>] #
                                     !if(!or(!empty(sparse), !eq(form[0], "mxf8f6f4")), []<Feature>,
                                         [IsArchitectureSpecific])>;
    }

    foreach zeros = [Absent, One<Reg<[i64]>, "zeros">] in
      def : TensorProduct<"mma.ws" # sparse, source # !if(!eq(zeros, Absent), "", ".zero_col_mask"), a, sparsity,
                          Fixed<".cta_group::1">, AnyKind, Stationary, Absent, zeros>;
  }
