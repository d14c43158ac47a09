// Bulk asynchronous copies, of bytes and of tensors. An optional operand counts only where its flag is set.

class Bulk<string name, dag operands, string asm>
    : Nvvm<"cp.async.bulk." # name, (outs), operands, asm # ";", convergent>;

class Optional<string flag, string name, string spelling> {
  string Mode = "${" # flag # "||" # spelling # "}";
  string Text = "${" # flag # "||, $" # name # "}";
}
def Hint : Optional<"hinted", "hint", ".L2::cache_hint">;
class Multicast<string size = ""> : Optional<"multicast", "mask", ".multicast::cluster" # size>;
defvar Hinted = (ins i64:$hint, Bit:$hinted);
def Completion { string Text = ".mbarrier::complete_tx::bytes"; }

// Global to shared.

def Validity {
  string Mode = "${pattern||" #
                !interleave(!foreach(sentinel,
                                     ["per_16bytes::80000000", "per_16bytes::8000", "per_16bytes::80", "per_16bytes::8",
                                      "per_element::ff"],
                                     ".mbarrier::report::validity::" # sentinel),
                            "|") #
                "}";
}
def Sentinel : Imm<i32, (or (seteq $imm, 0), (and Sm107f, Ptx<94>))>;
class Ordering<string name, dag operands, string mode, string unit, list<Feature> features> {
  string Name = name;
  dag Ins = !con(operands, (ins Sentinel:$pattern));
  string Mode = mode;
  string Unit = unit;
  list<Feature> Features = features;
}
def Weak : Ordering<"", (ins), "", "", []>;
def Relaxed : Ordering<".relaxed", (ins Imm<i32>:$level), ".relaxed${level|.cta|.cluster|.gpu|.sys}", ".b128",
                       [HasRelaxedCopies, Ptx<93>]>;

class FromGlobal<int to> { dag Ins = (ins At<to>:$to, At<Shared>:$barrier, At<Global>:$from, RegOrImm<i32>:$size); }
foreach ordering = [Weak, Relaxed] in {
  defvar reporting = ".global" # Completion.Text # Validity.Mode;
  foreach mask = [i16, i32] in {
    defvar multicast = Multicast<!if(!eq(mask, i32), "::32b", "")>;
    def copy_to_cluster_#ordering#_#mask
        : Bulk<"global.to.shared.cluster" # ordering.Name,
               !con(FromGlobal<SharedCluster>.Ins, (ins mask:$mask, i64:$hint, Bit:$multicast, Bit:$hinted),
                    ordering.Ins),
               !strconcat("cp.async.bulk", ordering.Mode, ".shared::cluster", reporting, multicast.Mode, Hint.Mode,
                          ordering.Unit, " [$to], [$from], $size, [$barrier]", multicast.Text, Hint.Text)>,
          Requires<[Sm<90>, Ptx<80>] # ordering.Features>,
          When<!if(!eq(mask, i32), (or (not $multicast), (and Sm107f, Ptx<94>)), (value 1))>;
  }
  def copy_to_block_#ordering
      : Bulk<"global.to.shared.cta" # ordering.Name,
             !con(FromGlobal<Shared>.Ins, (ins RegOrImm<i32>:$left, RegOrImm<i32>:$right), Hinted, (ins Bit:$ignores),
                  ordering.Ins),
             !strconcat("cp.async.bulk", ordering.Mode, ".shared::cta", reporting, Hint.Mode, "${ignores||.ignore_oob}",
                        ordering.Unit, " [$to], [$from], $size${ignores||, $left, $right}, [$barrier]", Hint.Text)>,
        Requires<[Sm<90>, Ptx<86>] # ordering.Features>, When<(or (not $ignores), (and (seteq $pattern, 0), Ptx<92>))>;
}

// The signatures of LLVM 22 and before. Until LLVM 21, an address in the cluster was an ordinary shared one.
defvar ClusterOrShared = [SharedCluster, Shared];
foreach to = ClusterOrShared in
  defm : Alias<"cp.async.bulk.global.to.shared.cluster", [], [At<to>, At<Shared>, At<Global>, i32, i16, i64, Bit, Bit],
               (copy_to_cluster_Weak_i16 $a0, $a1, $a2, $a3, $a4, $a5, $a6, $a7, 0), convergent>;
defm : Alias<"cp.async.bulk.global.to.shared.cta", [], [At<Shared>, At<Shared>, At<Global>, i32, i64, Bit],
             (copy_to_block_Weak $a0, $a1, $a2, $a3, 0, 0, $a4, $a5, 0, 0), convergent>;

// The other directions.

foreach to = ClusterOrShared in
  def : Bulk<"shared.cta.to.cluster", (ins At<to>:$to, At<Shared>:$barrier, At<Shared>:$from, RegOrImm<i32>:$size),
             !strconcat("cp.async.bulk.shared::cluster.shared::cta", Completion.Text,
                        " [$to], [$from], $size, [$barrier]")>,
        Since<90, 80>;
defvar ToGlobal = !con((ins At<Global>:$to, At<Shared>:$from, RegOrImm<i32>:$size), Hinted);
defvar Storing = !strconcat("cp.async.bulk.global.shared::cta.bulk_group", Hint.Mode);
def : Bulk<"shared.cta.to.global", ToGlobal, !strconcat(Storing, " [$to], [$from], $size", Hint.Text)>, Since<90, 80>;
def : Bulk<"shared.cta.to.global.bytemask", !con(ToGlobal, (ins i16:$mask)),
           !strconcat(Storing, ".cp_mask [$to], [$from], $size", Hint.Text, ", $mask")>,
      Since<100, 86>;
def : Bulk<"prefetch.L2", !con((ins At<Global>:$from, RegOrImm<i32>:$size), Hinted),
           !strconcat("cp.async.bulk.prefetch.L2.global", Hint.Mode, " [$from], $size", Hint.Text)>,
      Since<90, 80>;
// ptxas fails on a symbol with an offset here, so the address is a register.
foreach place = [Place<Generic, "">, Place<Shared, ".shared::cta">] in
  def : Nvvm<"st.bulk" # !subst("::", ".", place.Suffix), (outs),
             (ins Held<place.Number>:$to, RegOrImm<i64>:$size, Below<1, i64>:$fill),
             "st.bulk" # place.Suffix # " [$to], $size, $fill;", writes>,
        Since<100, 86>;

// Tensors.

// A way through a tensor: the coordinates of its start, and the offsets that an `im2col` load adds.
class Walk<string mode, int rank, int coordinates = rank, int offsets = 0, list<Feature> features = []> {
  string Rank = "." # rank # "d";
  string Name = "." # !subst("::", ".", mode) # Rank;
  string Mode = "." # mode;
  Part Start = Several<i32, coordinates, "at">;
  Part Offsets = Several<i16, offsets, "offset">;
  string Tensor = "[$map, " # Start.Text # "]";
  string OffsetText = !if(offsets, ", " # Offsets.Text, "");
  dag Ins = !con((ins At<Generic>:$map), Start.Ins);
  list<Feature> Features = [Sm<90>, Ptx<80>] # features;
}
defvar Tiles = !foreach(rank, [1, 2, 3, 4, 5], Walk<"tile", rank>);
defvar Columns = !foreach(rank, [3, 4, 5], Walk<"im2col", rank, offsets = !sub(rank, 2)>);
defvar Wide = [HasTensorMemory, Ptx<86>];
def CtaGroup : Imm<i32, (or (seteq $imm, 0), (and HasTensorMemory, Ptx<86>))>;

foreach walk = Tiles # Columns # [Walk<"tile::gather4", 2, 5, 0, Wide>] #
               !foreach(rank, [3, 4, 5], Walk<"im2col::w", rank, rank, 2, Wide>) #
               !foreach(rank, [3, 4, 5], Walk<"im2col::w::128", rank, rank, 2, Wide>) in {
  defvar source = !con(walk.Ins, walk.Offsets.Ins);
  defvar loading = ".global" # walk.Mode # Completion.Text;
  defvar addresses = " [$to], " # walk.Tensor # ", [$barrier]" # walk.OffsetText;
  // Into its own block, any chip from sm_100 can gather or take a wide window.
  defvar own = !if(!eq(walk.Mode, ".im2col::w::128"), walk.Features,
                   [Sm<!if(!eq(!size(walk.Features), 2), 90, 100)>, Ptx<86>]);
  def : Bulk<"tensor.g2s.cta" # walk.Name, !con((ins At<Shared>:$to, At<Shared>:$barrier), source, Hinted),
             !strconcat("cp.async.bulk.tensor", walk.Rank, ".shared::cta", loading, Hint.Mode, addresses, Hint.Text)>,
        Requires<own>;
  // Before LLVM 21 there was no group of blocks.
  foreach to = ClusterOrShared in
    foreach group = [Part<(ins CtaGroup:$group), "${group||.cta_group::1|.cta_group::2}">, Absent] in
      def : Bulk<"tensor.g2s" # walk.Name,
                 !con((ins At<to>:$to, At<Shared>:$barrier), source,
                      (ins i16:$mask, i64:$hint, Bit:$multicast, Bit:$hinted), group.Ins),
                 !strconcat("cp.async.bulk.tensor", walk.Rank, ".shared::cluster", loading, Multicast<>.Mode, Hint.Mode,
                            group.Text, addresses, Multicast<>.Text, Hint.Text)>,
            Requires<walk.Features>;
  def : Bulk<"tensor.prefetch" # walk.Name, !con(source, Hinted),
             !strconcat("cp.async.bulk.prefetch.tensor", walk.Rank, ".L2.global", walk.Mode, Hint.Mode, " ",
                        walk.Tensor, walk.OffsetText, Hint.Text)>,
        Requires<walk.Features>;
}

class TensorStore<string name, string mnemonic, string operation, Walk walk>
    : Bulk<"tensor." # name # operation # walk.Name, !con((ins At<Shared>:$from), walk.Ins, Hinted),
           !strconcat(mnemonic, ".async.bulk.tensor", walk.Rank, ".global.shared::cta", operation,
                      !subst("im2col", "im2col_no_offs", walk.Mode), ".bulk_group", Hint.Mode, " ", walk.Tensor,
                      ", [$from]", Hint.Text)>,
      Requires<walk.Features>;
foreach walk = Tiles # Columns in {
  def : TensorStore<"s2g", "cp", "", walk>;
  foreach operation = [".add", ".min", ".max", ".inc", ".dec", ".and", ".or", ".xor"] in
    def : TensorStore<"reduce", "cp.reduce", operation, walk>;
}
def : TensorStore<"s2g", "cp", "", Walk<"tile::scatter4", 2, 5, 0, Wide>>;

// Changes to the map that describes a tensor.
class Replace<string name, Place place, list<Operand> operands, int size = 32,
              list<Feature> features = [SpecialFrom90, Ptx<83>], Numbered rest = Numbered<operands, "a">>
    : Nvvm<"tensormap.replace." # !subst("_", ".", name), (outs), !con((ins place.Kind:$map), rest.Operands),
           "tensormap.replace.tile." # name # place.Suffix # ".b1024.b" # size # " [$map], " #
             !interleave(rest.Spelt, ", ") # ";",
           writes>,
      Requires<features>;
def ElementType : Imm<i32, (or (setult $imm, 13), (and (setult $imm, 16), SpecialFrom100, Ptx<87>))>;
foreach place = [Place<Generic, "">, Place<Global, ".global">, Place<Shared, ".shared::cta">] in {
  def : Replace<"global_address", place, [RegOrImm<i64>], 64>;
  def : Replace<"global_stride", place, [Below<5>, RegOrImm<i64>], 64>;
  def : Replace<"rank", place, [RegOrImm<i32>]>;
  foreach name = ["box_dim", "global_dim", "element_stride"] in
    def : Replace<name, place, [Below<5>, RegOrImm<i32>]>;
  def : Replace<"elemtype", place, [ElementType]>;
  def : Replace<"interleave_layout", place, [Below<3>]>;
  def : Replace<"swizzle_mode", place, [Below<5>]>;
  def : Replace<"fill_mode", place, [Below<2>]>;
  def : Replace<"swizzle_atomicity", place, [Below<4>], features = [SpecialFrom100, Ptx<86>]>;
}
