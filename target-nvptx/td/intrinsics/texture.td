// Textures and surfaces. A handle has 64 bits.

// PTX has no vectors of three, so the last is given twice.
class Padded<list<Operand> kinds, string prefix, Numbered all = Numbered<kinds, prefix>>
    : Part<all.Operands,
           "{" # !interleave(all.Spelt # !if(!eq(!size(kinds), 3), [all.Spelt[2]], []<string>), ", ") # "}">;

// An array's index comes before the coordinates.
class Geometry<string name, int dimensions, bit isArray = false> {
  string Name = "." # name # !if(isArray, ".array", "");
  string Mode = !if(isArray, ".a", ".") # name;
  int Dimensions = dimensions;
  list<Operand> Index = !if(isArray, [i32], []<Operand>);
  bit IsCube = !eq(name, "cube");
}
def Plane : Geometry<"2d", 2>;
defvar Flat = [Geometry<"1d", 1>, Geometry<"1d", 1, true>, Plane, Geometry<"2d", 2, true>, Geometry<"3d", 3>];
class Position<Geometry geometry, ValueType type>
    : Padded<geometry.Index # !listsplat(type, geometry.Dimensions), "at">;

def WithSampler : Part<(ins i64:$texture, i64:$sampler), "$texture, $sampler">;
class Fetch<string name, string mnemonic, string texel, Part handles, Geometry geometry, string coordinate,
            Part detail = Absent, Part position = Position<geometry, !if(!eq(coordinate, ".f32"), f32, i32)>,
            Part result = Several<!if(!eq(texel, "f32"), f32, i32), 4, "d">>
    : Nvvm<name # ".v4" # texel # coordinate, result.Ins, !con(handles.Ins, position.Ins, detail.Ins),
           mnemonic # geometry.Mode # ".v4." # texel # coordinate # " " # result.Text # ", [" # handles.Text # ", " #
             position.Text # "]" # !if(!empty(detail.Text), "", ", ") # detail.Text # ";",
           reads>,
      Requires<!if(!or(!eq(handles, WithSampler), !and(geometry.IsCube, !eq(mnemonic, "tex.grad"))), [Ptx<43>], [])>;

foreach unified = ["", ".unified"] in {
  defvar handles = !if(!empty(unified), WithSampler, Part<(ins i64:$texture), "$texture">);
  foreach texel = ["f32", "s32", "u32"] in {
    foreach geometry = Flat # [Geometry<"cube", 3>, Geometry<"cube", 3, true>] in {
      defvar name = "tex" # unified # geometry.Name;
      defvar slope = !listsplat(f32, geometry.Dimensions);
      foreach coordinate = !if(geometry.IsCube, [".f32"], [".f32", ".s32"]) in
        def : Fetch<name, "tex", texel, handles, geometry, coordinate>;
      def : Fetch<name # ".level", "tex.level", texel, handles, geometry, ".f32", One<f32, "level">>;
      def : Fetch<name # ".grad", "tex.grad", texel, handles, geometry, ".f32",
                  Joined<[Padded<slope, "dx">, Padded<slope, "dy">]>>;
    }
    foreach component = [".r", ".g", ".b", ".a"] in
      def : Fetch<"tld4" # unified # component # ".2d", "tld4" # component, texel, handles, Plane, ".f32">;
  }
}

foreach geometry = Flat in {
  defvar position = Position<geometry, i32>;
  defvar operands = !con((ins i64:$surface), position.Ins);
  defvar address = "[$surface, " # position.Text # "]";
  foreach type = [i8, i16, i32, i64] in
    foreach length = !if(!eq(type, i64), [1, 2], [1, 2, 4]) in {
      defvar data = Several<!if(!eq(type, i8), i16, type), length, "d">;
      defvar vector = !if(!eq(length, 1), "", "v" # length);
      foreach outside = [".clamp", ".trap", ".zero"] in {
        defvar name = geometry.Name # "." # vector # type # outside;
        defvar form = geometry.Mode # !if(!empty(vector), "", ".") # vector # ".b" # type.Bits # outside # " ";
        def : Nvvm<"suld" # name, data.Ins, operands, "suld.b" # form # data.Text # ", " # address # ";", reads>;
        // A formatted store converts its words to what the surface holds.
        foreach store = !if(!and(!eq(type, i32), !eq(outside, ".trap")), ["sust.b", "sust.p"], ["sust.b"]) in
          def : Nvvm<store # name, (outs), !con(operands, data.Ins), store # form # address # ", " # data.Text # ";",
                     writes>,
                Requires<!if(!and(!eq(store, "sust.p"), !size(geometry.Index)), [Ptx<41>], [])>;
      }
    }
}

class Query<string operation, string property>
    : Nvvm<operation # !subst("_", ".", property), (outs i32:$d), (ins i64:$handle),
           operation # property # ".b32 $d, [$handle];", pure>,
      Requires<!if(!or(!eq(property, "array_size"), !eq(!substr(property, 0, 3), "num")), [Ptx<41>], [])>;
foreach property = ["width", "height", "depth", "array_size", "channel_order", "channel_data_type"] in
  foreach operation = ["txq.", "suq."] in
    def : Query<operation, property>;
foreach property = ["num_samples", "num_mipmap_levels"] in
  def : Query<"txq.", property>;
foreach kind = [["texture", "texref"], ["surface", "surfref"], ["sampler", "samplerref"]] in
  def : Plain<"istypep." # kind[0], [i1], [Reg<[i64]>], "istypep." # kind[1]>, Since<30, 40>;

// The name of a texture or a surface gives its handle, but only in a `mov.u64`.
def handle_of : IntrinsicInst<"", (outs i64:$d), (ins symbol:$name), "mov.u64 $d, $name;">;
def get_handle : Intrinsic<"nvvm.texsurf.handle.internal", (outs i64:$d), (ins Pointer<Global, i64>:$variable)>;
def : Expand<(get_handle symbol:$name), (handle_of $name)>;
def : Expand<(get_handle $address), (refuse "only a global variable has a handle")>;
defm : Alias<"texsurf.handle", [i64], [text, Pointer<Global, i64>], (get_handle (i64 $a1))>;
