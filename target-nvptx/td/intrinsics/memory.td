// Address spaces, scoped atomics, caches and asynchronous copies.

foreach name = ["global", "shared", "local", "const"] in
  def : Plain<"isspacep." # name, [i1], [Pointer<Generic, i64>]>;
def : Plain<"isspacep.shared.cluster", [i1], [Pointer<Generic, i64>], "isspacep.shared::cluster">, Since<90, 78>;

class Held<int addressSpace> : Pointer<addressSpace, AddressReg>;
def : Plain<"mapa", [Held<Generic>], [Held<Generic>, i32], "mapa.u64">, Since<90, 78>;
def : Plain<"getctarank", [i32], [Held<Generic>], "getctarank.u64">, Since<90, 78>;
// Before LLVM 21, the cluster's shared memory had no address space of its own.
foreach result = [SharedCluster, Shared] in
  def : Plain<"mapa.shared.cluster", [Held<result>], [Held<Shared>, i32], "mapa.shared::cluster${SharedWidth}">,
        Since<90, 78>;
def : Plain<"getctarank.shared.cluster", [i32], [Held<Shared>], "getctarank.shared::cluster${SharedWidth}">,
      Since<90, 78>;

foreach number = [Generic, Global, Shared, Constant, Local] in {
  foreach name = ["move.ptr", "internal.addrspace.wrap"] in
    defm : Alias<name, [Held<number>], [Held<number>], (value $a0)>;
  foreach name = ["compiler.warn", "compiler.error"] in
    defm : Alias<name, [], [Held<number>], (value $a0)>;
}

// A load of memory that does not change. The last operand is the alignment, which must be the natural one.
class ReadOnlyLoad<string name, Operand result, Operand pointer, string asm>
    : Nvvm<name, (outs result:$d), (ins pointer:$address, RegOrImm<i32>:$align), asm, reads> {
  let Unprinted = ["align"];
}
multiclass ReadOnlyLoads<string stem, Operand pointer, string mnemonic, string ending> {
  defvar integer = stem # ".global.i";
  defvar real = stem # ".global.f";
  foreach type = [i16, i32, i64, v2i16] in
    def : ReadOnlyLoad<integer, type, pointer, mnemonic # ".b" # !if(!eq(type, v2i16), 32, type.Bits) # " $d" # ending>;
  foreach type = [f16, bf16, f32, f64, v2f16, v2bf16] in
    def : ReadOnlyLoad<real, type, pointer, mnemonic # ".b" # !if(!gt(type.Lanes, 1), 32, type.Bits) # " $d" # ending>;
  foreach lanes = [Lanes<i32, 2>, Lanes<i32, 4>, Lanes<i64, 2>, Lanes<f32, 2>, Lanes<f32, 4>, Lanes<f64, 2>] in {
    defvar element = !cast<ValueType>(lanes.Of);
    def : ReadOnlyLoad<!if(!or(!eq(element, f32), !eq(element, f64)), real, integer), lanes, pointer,
                       mnemonic # ".v" # lanes.Count # ".b" # element.Bits # " $d" # ending>;
  }
  foreach result = [Generic, Global, Shared] in
    def : ReadOnlyLoad<stem # ".global.p", Held<result>, pointer,
                       mnemonic # !if(!eq(result, Shared), "${SharedWidth}", ".b64") # " $d" # ending>;
  def _byte : IntrinsicInst<"", (outs i16:$d), (ins pointer:$address), mnemonic # ".b8 $d" # ending, reads>;
  defm _i8 : Alias<integer, [i8], [pointer, i32], (trunc (!cast<Node>(NAME # "_byte") $a0)), reads>;
  foreach types = [[v2i8, i16], [v4i8, i32], [v4i16, i64]] in {
    defvar whole = types[1];
    def _#whole : IntrinsicInst<"", (outs whole:$d), (ins pointer:$address),
                                mnemonic # ".b" # whole.Bits # " $d" # ending, reads>;
    defm _#types[0]
        : Alias<integer, [types[0]], [pointer, i32], (bitcast (!cast<Node>(NAME # "_" # whole) $a0)), reads>;
  }
}

// A global address is also a generic one, but a shared one is not, so its atomics must say so.
foreach pointer = [At<Generic>, At<Global>, At<Shared>] in {
  defvar within = !if(!eq(pointer.Space, Shared), ".shared", "");
  foreach level = [".cta", ".sys"] in {
    foreach type = [i16, i32, i64] in
      def : Nvvm<"atomic.cas.gen.i" # level, (outs type:$d),
                 (ins pointer:$address, RegOrImm<type>:$old, RegOrImm<type>:$new),
                 "atom" # level # within # ".cas.b" # type.Bits # " $d, [$address], $old, $new;", writes>,
            Requires<!if(!eq(type, i16), [Sm<70>, Ptx<63>], [Sm<60>])>;
    foreach operation = ["add.s32", "add.u64", "add.f32", "add.f64", "inc.u32", "dec.u32"] #
                        !listflatten(!foreach(stem, ["min.s", "max.s", "and.b", "or.b", "xor.b", "exch.b"],
                                              [stem # "32", stem # "64"])) in {
      defvar dot = !find(operation, ".");
      defvar letter = !if(!eq(!substr(operation, dot, 2), ".f"), "f", "i");
      defvar type = !cast<ValueType>(letter # !substr(operation, !add(dot, 2)));
      def : Nvvm<"atomic." # !substr(operation, 0, dot) # ".gen." # letter # level, (outs type:$d),
                 (ins pointer:$address, RegOrImm<type>:$a),
                 "atom" # level # within # "." # operation # " $d, [$address], $a;", writes>,
            Requires<[Sm<60>]>;
    }
  }
  defm : ReadOnlyLoads<"ldu", pointer, "ldu.global", ", [$address];">;
}

// Caches.

class Touch<string name, Operand pointer, string mnemonic = name>
    : Nvvm<name, (outs), (ins pointer:$address), mnemonic # " [$address];", writes>;

foreach place = GenericOrGlobal # [Place<Local, ".local">] in
  foreach level = [".L1", ".L2"] in
    def : Touch<"prefetch" # place.Suffix # level, place.Kind>;
def : Touch<"prefetchu.L1", At<Generic>>;
foreach priority = ["last", "normal"] in
  def : Touch<"prefetch.global.L2.evict." # priority, At<Global>, "prefetch.global.L2::evict_" # priority>,
        Since<80, 74>;
foreach place = [Place<Generic, "">, Place<Constant, ".const">, Place<Param, ".param">] in
  def : Touch<"prefetch.tensormap", place.Kind, "prefetch" # place.Suffix # ".tensormap">, Since<90, 80>;
foreach place = GenericOrGlobal in
  foreach action = [["discard", "", ""], ["applypriority", ".evict.normal", "::evict_normal"]] in
    def : Nvvm<action[0] # place.Suffix # ".L2" # action[1], (outs),
               (ins place.Kind:$address, Imm<i64, (seteq $imm, 128)>:$size),
               action[0] # place.Suffix # ".L2" # action[2] # " [$address], $size;", writes>,
          Since<80, 74>;

// Asynchronous copies.

foreach copy = [["ca", "4"], ["ca", "8"], ["ca", "16"], ["cg", "16"]] in {
  defvar name = "cp.async." # copy[0] # ".shared.global";
  defvar addresses = (ins At<Shared>:$to, At<Global>:$from);
  defvar asm = name # " [$to], [$from], " # copy[1];
  def : Nvvm<name # "." # copy[1], (outs), addresses, asm # ";", writes>, Since<80, 70>;
  def : Nvvm<name # "." # copy[1] # ".s", (outs), !con(addresses, (ins RegOrImm<i32>:$size)), asm # ", $size;", writes>,
        Since<80, 70>;
}

multiclass Groups<string name> {
  def : Plain<name # ".commit.group", [], [], name # ".commit_group", writes>;
  def : Plain<name # ".wait.group", [], [Imm<i32>], name # ".wait_group", writes>;
}
defm : Groups<"cp.async">, Since<80, 70>;
defm : Groups<"cp.async.bulk">, Since<90, 80>;
def : Plain<"cp.async.wait.all", [], [], "cp.async.wait_all", writes>, Since<80, 70>;
def : Plain<"cp.async.bulk.wait.group.read", [], [Imm<i32>], "cp.async.bulk.wait_group.read", writes>, Since<90, 80>;
