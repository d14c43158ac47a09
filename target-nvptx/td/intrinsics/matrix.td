// Matrices that a warp holds across its threads: their elements, loads and stores, and `wmma`.

// The bits that an element takes, and the type of the registers that hold it.
class Element<string name, int size, ValueType held = i32> {
  string Name = "." # name;
  int Size = size;
  ValueType Held = held;
}
def Halves : Element<"f16", 16, v2f16>;
def Floats : Element<"f32", 32, f32>;
def Doubles : Element<"f64", 64, f64>;
def Words : Element<"s32", 32>;
def Brains : Element<"bf16", 16>;
def TensorFloats : Element<"tf32", 32>;
def SingleBits : Element<"b1", 1>;
defvar Bytes = [Element<"s8", 8>, Element<"u8", 8>];
defvar Nibbles = [Element<"s4", 4>, Element<"u4", 4>];

// A product of an m by k and a k by n matrix.
class Shape<int m, int n, int k> {
  string Name = ".m" # m # "n" # n # "k" # k;
  int A = !mul(m, k);
  int B = !mul(k, n);
  int C = !mul(m, n);
}
// One thread's part of a matrix with so many elements.
class Share<Element element, int elements, string prefix>
    : Several<element.Held, !div(!mul(elements, element.Size), !if(!eq(element, Doubles), 2048, 1024)), prefix>;

defvar Layouts = [".row", ".col"];
defvar LayoutPairs = [".row.row", ".row.col", ".col.row", ".col.col"];

multiclass RawMatrices<string operation, string shape, list<int> counts, list<string> transposing, string format,
                       list<Feature> features, int each = 1> {
  foreach place = GenericOrShared in
    foreach matrices = counts in
      foreach transposed = transposing in {
        defvar form = operation # "matrix.sync.aligned" # shape # ".x" # matrices # transposed;
        defvar rows = Several<i32, !mul(matrices, each), "r">;
        defvar mnemonic = form # place.Suffix # format;
        if !eq(operation, "ld") then
          def : Nvvm<form # format, rows.Ins, (ins place.Kind:$address), mnemonic # " " # rows.Text # ", [$address];",
                     convergent>,
                Requires<features>;
        else
          def : Nvvm<form # format, (outs), !con((ins place.Kind:$address), rows.Ins),
                     mnemonic # " [$address], " # rows.Text # ";", convergent>,
                Requires<features>;
      }
}
defm : RawMatrices<"ld", ".m8n8", [1, 2, 4], ["", ".trans"], ".b16", [Sm<75>, Ptx<65>]>;
defm : RawMatrices<"st", ".m8n8", [1, 2, 4], ["", ".trans"], ".b16", [Sm<90>, Ptx<78>]>;
defm : RawMatrices<"st", ".m16n8", [1, 2, 4], [".trans"], ".b8", [SpecialFrom100, Ptx<86>]>;
foreach format = [".b8", ".b8x16.b4x16_p64", ".b8x16.b6x16_p32"] in {
  defm : RawMatrices<"ld", ".m16n16", [1, 2], [".trans"], format, [SpecialFrom100, Ptx<86>], 2>;
  if !ne(format, ".b8") then
    defm : RawMatrices<"ld", ".m8n16", [1, 2, 4], [""], format, [SpecialFrom100, Ptx<86>]>;
}

def Aligned : Modifier<[Case<(value Ptx<63>), ".aligned">, Otherwise<"">]>;

// A thread holds 16 halves of a factor, whatever the shape.
class Factor<Element element, int elements, string prefix>
    : Share<element, !if(!eq(element, Halves), 512, elements), prefix>;

// The loads of one matrix, or the stores if it is `d`.
multiclass Transfers<Shape shape, string matrix, Element element, Part part, list<Feature> features,
                     list<string> layouts = Layouts> {
  defvar operation = !if(!eq(matrix, "d"), ".store.d", ".load." # matrix);
  foreach layout = layouts in
    foreach place = GenericOrShared # [Place<Global, ".global">] in
      foreach stride = [Absent, Part<(ins RegOrImm<i32>:$stride), ", $stride">] in {
        defvar name = "wmma" # shape.Name # operation # layout # !if(!eq(stride, Absent), "", ".stride") # element.Name;
        defvar mnemonic = "wmma" # operation # ".sync${Aligned}" # layout # shape.Name # place.Suffix # element.Name;
        if !eq(matrix, "d") then
          def : Nvvm<name, (outs), !con((ins place.Kind:$address), part.Ins, stride.Ins),
                     mnemonic # " [$address], " # part.Text # stride.Text # ";", convergent>,
                Requires<features>;
        else
          def : Nvvm<name, part.Ins, !con((ins place.Kind:$address), stride.Ins),
                     mnemonic # " " # part.Text # ", [$address]" # stride.Text # ";", convergent>,
                Requires<features>;
      }
}
multiclass Accumulators<Shape shape, Element element, list<Feature> features> {
  foreach matrix = ["c", "d"] in
    defm : Transfers<shape, matrix, element, Share<element, shape.C, matrix>, features>;
}
// Elements of less than a byte come in one layout.
multiclass Factors<Shape shape, Element element, list<Feature> features> {
  defm : Transfers<shape, "a", element, Factor<element, shape.A, "a">, features,
                   !if(!lt(element.Size, 8), [".row"], Layouts)>;
  defm : Transfers<shape, "b", element, Factor<element, shape.B, "b">, features,
                   !if(!lt(element.Size, 8), [".col"], Layouts)>;
}

// The three strings are what a variant adds before the layouts, after them, and at the end.
multiclass Products<Shape shape, Element factor, Element c, Element d, list<Feature> features, string operation = "",
                    string rounding = "", string clamp = ""> {
  defvar result = Share<d, shape.C, "d">;
  defvar operands = Joined<[Factor<factor, shape.A, "a">, Factor<factor, shape.B, "b">, Share<c, shape.C, "c">]>;
  defvar is_half = !eq(factor, Halves);
  foreach layouts = !if(!lt(factor.Size, 8), [".row.col"], LayoutPairs) in
    def : Nvvm<"wmma" # shape.Name # ".mma" # operation # layouts # rounding #
                 !if(is_half, d.Name # c.Name, factor.Name) # clamp,
               result.Ins, operands.Ins,
               "wmma.mma" # operation # ".sync${Aligned}" # layouts # shape.Name # rounding # d.Name #
                 !if(is_half, "", factor.Name # factor.Name) # c.Name # clamp # " " # result.Text # ", " #
                 operands.Text # ";",
               convergent>,
          Requires<features>;
}

multiclass IntegerProducts<Shape shape, list<Element> elements, list<Feature> features> {
  defm : Accumulators<shape, Words, features>;
  foreach element = elements in {
    defm : Factors<shape, element, features>;
    foreach clamp = ["", ".satfinite"] in
      defm : Products<shape, element, Words, Words, features, clamp = clamp>;
  }
}

defvar Ampere = [Sm<80>, Ptx<70>];
foreach shape = [Shape<16, 16, 16>, Shape<32, 8, 16>, Shape<8, 32, 16>] in {
  defvar features = [Sm<70>, Ptx<!if(!eq(shape.A, shape.B), 60, 61)>];
  defm : Factors<shape, Halves, features>;
  foreach c = [Halves, Floats] in {
    defm : Accumulators<shape, c, features>;
    foreach d = [Halves, Floats] in
      defm : Products<shape, Halves, c, d, features>;
  }
  defm : Factors<shape, Brains, Ampere>;
  defm : Products<shape, Brains, Floats, Floats, Ampere>;
  defm : IntegerProducts<shape, Bytes, [Sm<72>, Ptx<63>]>;
}
defm : IntegerProducts<Shape<8, 8, 32>, Nibbles, [Sm<75>, Ptx<63>]>;

defm : Factors<Shape<16, 16, 8>, TensorFloats, Ampere>;
defm : Accumulators<Shape<16, 16, 8>, Floats, Ampere>;
defm : Products<Shape<16, 16, 8>, TensorFloats, Floats, Floats, Ampere>;

defm : Factors<Shape<8, 8, 4>, Doubles, Ampere>;
defm : Accumulators<Shape<8, 8, 4>, Doubles, Ampere>;
foreach rounding = ["", ".rn", ".rz", ".rm", ".rp"] in
  defm : Products<Shape<8, 8, 4>, Doubles, Doubles, Doubles, Ampere, rounding = rounding>;

defm : Factors<Shape<8, 8, 128>, SingleBits, [Sm<75>, Ptx<63>]>;
defm : Accumulators<Shape<8, 8, 128>, Words, [Sm<75>, Ptx<63>]>;
defm : Products<Shape<8, 8, 128>, SingleBits, Words, Words, [Sm<75>, Ptx<63>], ".xor.popc">;
defm : Products<Shape<8, 8, 128>, SingleBits, Words, Words, [Sm<80>, Ptx<71>], ".and.popc">;

foreach step = ["fence", "commit_group"] in
  def : Together<"wgmma." # step # ".sync.aligned", [], []>, Requires<[Sm90a]>;
def : Together<"wgmma.wait_group.sync.aligned", [], [Imm<i64>]>, Requires<[Sm90a]>;
