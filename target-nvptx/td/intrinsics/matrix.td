// Matrices that a warp holds across its threads.

class Registers<ValueType type, int length, string prefix> : Numbered<!listsplat(type, length), prefix>;

class MatrixSpace<int number, string suffix> {
  Operand Kind = At<number>;
  string Suffix = suffix;
}
defvar GenericOrShared = [MatrixSpace<Generic, "">, MatrixSpace<Shared, ".shared">];

foreach place = GenericOrShared in
  foreach matrices = [1, 2, 4] in
    foreach transposed = ["", ".trans"] in {
      defvar form = ".sync.aligned.m8n8.x" # matrices # transposed;
      defvar rows = Registers<i32, matrices, "r">;
      def : Nvvm<"ldmatrix" # form # ".b16", rows.Operands, (ins place.Kind:$address),
                 "ldmatrix" # form # place.Suffix # ".b16 " # rows.Braced # ", [$address];", convergent>, Since<75, 65>;
      def : Nvvm<"stmatrix" # form # ".b16", (outs), !con((ins place.Kind:$address), rows.Operands),
                 "stmatrix" # form # place.Suffix # ".b16 [$address], " # rows.Braced # ";", convergent>, Since<90, 78>;
    }

// One thread's part of a matrix of halves, or of an accumulator.
class Tile<string matrix, ValueType element>
    : Registers<!if(!eq(element, f16), v2f16, element),
                !if(!and(!eq(element, f16), !ge(matrix, "c")), 4, 8), matrix> {
  string Matrix = matrix;
  string Element = "." # element;
}

def Aligned : Modifier<[Case<(value Ptx<63>), ".aligned">, Otherwise<"">]>;
defvar Layouts = [".row", ".col"];

foreach shape = [".m16n16k16", ".m32n8k16", ".m8n32k16"] in {
  defvar features = [Sm<70>, Ptx<!if(!eq(shape, ".m16n16k16"), 60, 61)>];
  foreach layout = Layouts in
    foreach place = GenericOrShared # [MatrixSpace<Global, ".global">] in
      foreach stride = ["", ".stride"] in {
        defvar strided = !if(!empty(stride), (ins), (ins RegOrImm<i32>:$stride));
        defvar ending = !if(!empty(stride), ";", ", $stride;");
        defvar form = ".sync${Aligned}" # layout # shape # place.Suffix;
        foreach tile = [Tile<"a", f16>, Tile<"b", f16>, Tile<"c", f16>, Tile<"c", f32>] in
          def : Nvvm<"wmma" # shape # ".load." # tile.Matrix # layout # stride # tile.Element,
                     tile.Operands, !con((ins place.Kind:$address), strided),
                     "wmma.load." # tile.Matrix # form # tile.Element # " " # tile.Braced # ", [$address]" # ending,
                     convergent>, Requires<features>;
        foreach tile = [Tile<"d", f16>, Tile<"d", f32>] in
          def : Nvvm<"wmma" # shape # ".store.d" # layout # stride # tile.Element,
                     (outs), !con((ins place.Kind:$address), tile.Operands, strided),
                     "wmma.store.d" # form # tile.Element # " [$address], " # tile.Braced # ending,
                     convergent>, Requires<features>;
      }

  defvar a = Tile<"a", f16>;
  defvar b = Tile<"b", f16>;
  foreach layouts = !listflatten(!foreach(first, Layouts, !foreach(second, Layouts, first # second))) in
    foreach c = [Tile<"c", f16>, Tile<"c", f32>] in
      foreach d = [Tile<"d", f16>, Tile<"d", f32>] in
        def : Nvvm<"wmma" # shape # ".mma" # layouts # d.Element # c.Element,
                   d.Operands, !con(a.Operands, b.Operands, c.Operands),
                   "wmma.mma.sync${Aligned}" # layouts # shape # d.Element # c.Element # " " #
                   !interleave([d.Braced, a.Braced, b.Braced, c.Braced], ", ") # ";", convergent>, Requires<features>;
}

foreach step = ["fence", "commit_group"] in
  def : Together<"wgmma." # step # ".sync.aligned", [], []>, Requires<[Sm90a]>;
def : Together<"wgmma.wait_group.sync.aligned", [], [Imm<i64>]>, Requires<[Sm90a]>;
