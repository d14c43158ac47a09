// Names that LLVM has dropped or that only NVIDIA's compiler has. libdevice, Numba and older front ends still use them.

foreach whole = [["s", "i16"], ["i", "i32"], ["ll", "i64"]] in {
  defvar type = !cast<ValueType>(whole[1]);
  defm : Alias<"abs." # whole[0], [type], [type], (abs $a0)>;
  foreach extreme = ["min", "max"] in {
    defm : Alias<extreme # "." # whole[0], [type], [type, type], (!cast<Node>("s" # extreme) $a0, $a1)>;
    defm : Alias<extreme # ".u" # whole[0], [type], [type, type], (!cast<Node>("u" # extreme) $a0, $a1)>;
  }
  if !ne(type, i16) then {
    defvar real = !cast<ValueType>("f" # type.Bits);
    defvar letter = !if(!eq(type, i32), "f", "d");
    defm : Alias<"clz." # whole[0], [i32], [type], (trunc (ctlz $a0))>;
    defm : Alias<"popc." # whole[0], [i32], [type], (trunc (ctpop $a0))>;
    defm : Alias<"brev" # type.Bits, [type], [type], (bitreverse $a0)>;
    defm : Alias<"rotate.b" # type.Bits, [type], [type, i32], (fshl $a0, $a0, (zext $a1))>;
    defm : Alias<"bitcast." # letter # "2" # whole[0], [type], [real], (bitcast $a0)>;
    defm : Alias<"bitcast." # whole[0] # "2" # letter, [real], [type], (bitcast $a0)>;
  }
}
defm : Alias<"rotate.right.b64", [i64], [i64, i32], (fshr $a0, $a0, (zext $a1))>;
defm : Alias<"swap.lo.hi.b64", [i64], [i64], (pair (hi $a0), (lo $a0))>;
defm : Alias<"h2f", [f32], [i16], (fpext (f16 (bitcast $a0)))>;

def : Nvvm<"barrier0", (outs), (ins), "bar.sync 0;", convergent>;
foreach name = ["barrier.n", "bar.sync"] in
  def : Together<name, [], [i32], "bar.sync">;
def : Together<"barrier", [], [i32, i32], "bar.sync">;
def : Together<"barrier.sync", [], [i32]>, Since<30, 60>;
def : Together<"barrier.sync.cnt", [], [i32, i32], "barrier.sync">, Since<30, 60>;
foreach operation = ["popc", "and", "or"] in {
  defvar counts = !eq(operation, "popc");
  def barrier_#operation
      : IntrinsicInst<"", (outs !if(counts, i32, i1):$d), (ins i1:$p),
                      "bar.red." # operation # !if(counts, ".u32", ".pred") # " $d, 0, $p;", convergent>;
  defm : Alias<"barrier0." # operation, [i32], [i32], (zext (!cast<Node>("barrier_" # operation) (setne $a0, 0))),
               convergent>;
}

// NVIDIA's forms take the mode as a number.
def : InWarp<"shfl.sync.i32", (outs i32:$d, i1:$p),
             (ins Imm<i32>:$mode, RegOrImm<i32>:$a, RegOrImm<i32>:$lane, RegOrImm<i32>:$limits),
             "shfl.sync.${mode|idx|up|down|bfly}.b32 $d|$p, $a, $lane, $limits">,
      Since<30, 60>;
def : InWarp<"vote.sync", (outs i32:$d, i1:$p), (ins Imm<i32>:$mode, i1:$a),
             "vote.sync.${mode|all.pred $p|any.pred $p|uni.pred $p|ballot.b32 $d}, $a">,
      Since<30, 60>;
foreach type = [i32, i64] in
  def : InWarp<"match.all.sync." # type, (outs i32:$d, i1:$p), (ins RegOrImm<type>:$a),
               "match.all.sync.b" # type.Bits # " $d|$p, $a">,
        Since<70, 60>;

foreach place = GenericOrShared # [Place<Global, ".global">] in
  foreach update = [["add.f32", "add.f32", "f32"], ["add.f64", "add.f64", "f64"], ["inc.32", "inc.u32", "i32"],
                    ["dec.32", "dec.u32", "i32"]] in {
    defvar type = !cast<ValueType>(update[2]);
    def : Nvvm<"atomic.load." # update[0], (outs type:$d), (ins place.Kind:$address, RegOrImm<type>:$a),
               "atom" # place.Suffix # "." # update[1] # " $d, [$address], $a;", writes>,
          Requires<!if(!eq(type, f64), [Sm<60>], [])>;
  }

defm : ReadOnlyLoads<"ldg", At<Global>, "ld.global.nc", ", [$address];">;
defm : ReadOnlyLoads<"ldg", Pointer<Generic, i64>,
                     "{ .reg .b64 %global; cvta.to.global.u64 %global, $address; ld.global.nc", ", [%global]; }">;

multiclass Casts<string name, int number, string suffix = name> {
  def _to : IntrinsicInst<"", (outs i64:$d), (ins i64:$a), "cvta.to." # suffix # ".u64 $d, $a;">;
  def _from : IntrinsicInst<"", (outs i64:$d), (ins i64:$a), "cvta." # suffix # ".u64 $d, $a;">;
  defm _in : Alias<"ptr.gen.to." # name, [Held<number>], [Held<Generic>],
                   (trunc (!cast<Node>(NAME # "_to") (zext $a0)))>;
  defm _out : Alias<"ptr." # name # ".to.gen", [Held<Generic>], [Held<number>],
                    (trunc (!cast<Node>(NAME # "_from") (zext $a0)))>;
}
defm cast_global : Casts<"global", Global>;
defm cast_shared : Casts<"shared", Shared>;
defm cast_constant : Casts<"constant", Constant, "const">;
defm cast_local : Casts<"local", Local>;
