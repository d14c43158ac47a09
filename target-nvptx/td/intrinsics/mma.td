// `mma`: dense, sparse and scaled products of matrices that the program has loaded itself.

class Density<string name, string mode, int version> {
  string Name = name;
  string Mode = mode;
  int Version = version;
  // A sparse factor leaves out half its elements, so the same registers give twice the depth.
  int Depth = !if(!empty(name), 1, 2);
}
def Dense : Density<"", "", 70>;
def Sparse : Density<".sp", ".sp", 71>;
def SparseInOrder : Density<".sp.ordered.metadata", ".sp::ordered_metadata", 85>;
defvar Densities = [Dense, Sparse, SparseInOrder];

// What a variant adds: to the name before the shape, after the layouts and at the end; likewise to the instruction.
class Variant<string prefix = "", string name = "", string mode = name, string ending = "", string suffix = ending,
              Part operands = Absent> {
  string Prefix = prefix;
  string Name = name;
  string Mode = mode;
  string Ending = ending;
  string Suffix = suffix;
  Part Operands = operands;
}

// The name gives only those types that do not follow from the others.
class MmaTypes<Element a, Element b, Element c, Element d> {
  string All = d.Name # a.Name # b.Name # c.Name;
  string Name = !cond(!eq(a, Halves): d.Name # c.Name, !eq(!substr(a.Name, 0, 2), ".e"): All, !eq(a, b): a.Name,
                      true: a.Name # b.Name);
}

// On sm_70 a warp computes four small products at once, which `copies` counts.
multiclass Mma<Density density, Shape shape, Element a, Element b, Element c, list<Feature> features,
               Variant variant = Variant<>, Element d = c, string layouts = ".row.col", int copies = 1> {
  defvar held = !div(!mul(shape.A, copies), density.Depth);
  // The selector says which of each four threads hold the metadata.
  defvar selectors = !div(!if(!ge(a.Size, 16), 8192, 4096), !mul(held, a.Size));
  defvar sparsity = !if(!eq(density, Dense), Absent,
                        Part<(ins i32:$metadata, Below<selectors>:$selector), "$metadata, $selector">);
  defvar operands = Joined<[Share<a, held, "a">, Share<b, !mul(shape.B, copies), "b">,
                            Share<c, !mul(shape.C, copies), "c">, sparsity, variant.Operands]>;
  defvar result = Share<d, !mul(shape.C, copies), "d">;
  defvar types = MmaTypes<a, b, c, d>;
  def : Nvvm<"mma" # density.Name # variant.Prefix # shape.Name # layouts # variant.Name # types.Name # variant.Ending,
             result.Ins, operands.Ins,
             "mma" # density.Mode # ".sync.aligned" # shape.Name # layouts # variant.Mode # types.All # variant.Suffix #
               " " # result.Text # ", " # operands.Text # ";",
             convergent>,
        Requires<features>;
}

multiclass IntegerMma<Density density, Shape shape, list<Element> elements, list<Feature> features> {
  foreach a = elements in
    foreach b = elements in
      foreach clamp = ["", ".satfinite"] in
        defm : Mma<density, shape, a, b, Words, features, Variant<name = clamp>>;
}

defvar Turing = [Sm<75>, Ptx<65>];
foreach layouts = LayoutPairs in
  foreach types = [[Halves, Halves], [Halves, Floats], [Floats, Floats]] in
    defm : Mma<Dense, Shape<8, 8, 4>, Halves, Halves, types[0], [Sm<70>, Ptx<64>], d = types[1], layouts = layouts,
               copies = 4>;
defm : IntegerMma<Dense, Shape<8, 8, 16>, Bytes, Turing>;
defm : IntegerMma<Dense, Shape<8, 8, 32>, Nibbles, Turing>;
defm : Mma<Dense, Shape<8, 8, 4>, Doubles, Doubles, Doubles, Ampere>;
foreach depth = [4, 8, 16] in
  defm : Mma<Dense, Shape<16, 8, depth>, Doubles, Doubles, Doubles, [Sm<90>, Ptx<78>]>;
foreach shape = [Shape<8, 8, 128>, Shape<16, 8, 128>, Shape<16, 8, 256>] in
  foreach operation = [".xor.popc", ".and.popc"] in
    defm : Mma<Dense, shape, SingleBits, SingleBits, Words,
               !cond(!eq(operation, ".and.popc"): [Sm<80>, Ptx<71>], !eq(shape.C, 64): [Sm<75>, Ptx<70>], true: Ampere),
               Variant<operation, suffix = operation>>;

defvar EightBitFloats = [Element<"e4m3", 8>, Element<"e5m2", 8>];
// The narrower ones are padded to a byte, unless both factors have four bits.
defvar SmallFloats = EightBitFloats # [Element<"e3m2", 8>, Element<"e2m3", 8>, Element<"e2m1", 8>];
def FourBitFloats : Element<"e2m1", 4>;

def Scales : Part<(ins i32:$scale_a, RegOrImm<i16>:$byte_a, RegOrImm<i16>:$thread_a, i32:$scale_b,
                       RegOrImm<i16>:$byte_b, RegOrImm<i16>:$thread_b),
                  "$scale_a, {$byte_a, $thread_a}, $scale_b, {$byte_b, $thread_b}">;
class Scaled<string kind, int size, string format = ".ue8m0">
    : Variant<".block.scale", "." # kind # !if(size, ".scale." # size # "x", ""),
              ".kind::" # kind # ".block_scale" # !if(size, ".scale_vec::" # size # "X", ""), format,
              operands = Scales>;

foreach density = Densities in {
  defvar features = [Sm<80>, Ptx<density.Version>];
  // Each type has a shallow and a deep shape, in which a row has the same number of bits for all types.
  foreach times = [1, 2] in {
    defvar depth = !mul(times, density.Depth);
    foreach c = [Halves, Floats] in
      defm : Mma<density, Shape<16, 8, !mul(8, depth)>, Halves, Halves, c, !if(!eq(depth, 1), Turing, features)>;
    defm : Mma<density, Shape<16, 8, !mul(8, depth)>, Brains, Brains, Floats, features>;
    defm : Mma<density, Shape<16, 8, !mul(4, depth)>, TensorFloats, TensorFloats, Floats, features>;
    defm : IntegerMma<density, Shape<16, 8, !mul(16, depth)>, Bytes, features>;
    defm : IntegerMma<density, Shape<16, 8, !mul(32, depth)>, Nibbles, features>;
  }

  defvar deep = Shape<16, 8, !mul(32, density.Depth)>;
  foreach a = EightBitFloats in
    foreach b = EightBitFloats in {
      defm : Mma<density, deep, a, b, Floats, [Sm<89>, Ptx<84>, Ptx<density.Version>]>;
      if !eq(density, Dense) then {
        defm : Mma<Dense, deep, a, b, Halves, [Sm<89>, Ptx<87>]>;
        foreach c = [Halves, Floats] in
          defm : Mma<Dense, Shape<16, 8, 16>, a, b, c, [Sm<89>, Ptx<87>]>;
      }
    }

  if !ne(density, Sparse) then {
    foreach a = SmallFloats in
      foreach b = SmallFloats in {
        foreach c = [Halves, Floats] in
          defm : Mma<density, deep, a, b, c, [Sm120f, Ptx<87>], Variant<name = ".kind.f8f6f4", mode = ".kind::f8f6f4">>;
        foreach size = [0, 1] in
          defm : Mma<density, deep, a, b, Floats, [Sm120f, Ptx<87>], Scaled<"mxf8f6f4", size>>;
      }
    foreach variant = [Scaled<"mxf4", 0>, Scaled<"mxf4", 2>, Scaled<"mxf4nvf4", 2>, Scaled<"mxf4nvf4", 4, ".ue4m3">] in
      defm : Mma<density, Shape<16, 8, !mul(64, density.Depth)>, FourBitFloats, FourBitFloats, Floats,
                 [!if(!eq(density, Dense), Sm120f, Sm120a), Ptx<87>], variant>;
  }
}
