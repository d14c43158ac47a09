// Barriers, fences, and what the threads of a warp do together.

class Together<string name, list<Operand> results, list<Operand> operands, string mnemonic = name>
    : Plain<name, results, operands, mnemonic, convergent>;

// Each barrier has a form for all threads and one for a count of them. A whole warp reaches an aligned one at once.
multiclass Barriers<string aligned, string mnemonic> {
  foreach threads = [[]<Operand>, [i32]] in {
    defvar ending = aligned # !if(!empty(threads), ".all", ".count");
    def : Together<"barrier.cta.sync" # ending, [], [i32] # threads, mnemonic # ".sync">;
    def : Together<"barrier.cta.red.popc" # ending, [i32], [i32] # threads # [i1], mnemonic # ".red.popc.u32">;
    foreach operation = [".and", ".or"] in
      def : Together<"barrier.cta.red" # operation # ending, [i1], [i32] # threads # [i1],
                     mnemonic # ".red" # operation # ".pred">;
  }
  def : Together<"barrier.cta.arrive" # aligned # ".count", [], [i32, i32], mnemonic # ".arrive">;
}
defm : Barriers<".aligned", "bar">;
defm : Barriers<"", "barrier">, Since<30, 60>;
foreach step = ["arrive", "arrive.relaxed", "wait"] in
  foreach aligned = ["", ".aligned"] in
    def : Together<"barrier.cluster." # step # aligned, [], []>, Since<90, !if(!eq(step, "arrive.relaxed"), 80, 78)>;
def : Together<"bar.warp.sync", [], [i32]>, Since<30, 60>;

foreach level = ["cta", "gl", "sys"] in
  def : Plain<"membar." # level, [], [], effect = writes>;
def : Plain<"fence.proxy.alias", [], [], effect = writes>, Since<70, 75>;
foreach proxy = ["async", "async.global", "async.shared_cta", "async.shared_cluster"] in
  def : Plain<"fence.proxy." # proxy, [], [], "fence.proxy." # !subst("_", "::", proxy), writes>, Since<90, 80>;

def : Plain<"fence.sc.cluster", [], [], effect = writes>, Since<90, 78>;
def : Plain<"fence.mbarrier_init.release.cluster", [], [], effect = writes>, Since<90, 80>;
foreach proxy = ["", ".proxy.async_generic"] in
  foreach way = [[".acquire", "cluster"], [".release", "cta"]] in
    def : Plain<"fence" # proxy # way[0] # ".sync_restrict.space." # way[1] # ".scope.cluster", [], [],
                "fence" # !subst("_", "::", proxy) # way[0] # ".sync_restrict::shared::" # way[1] # ".cluster", writes>,
          Since<90, 86>;
foreach level = [".cta", ".cluster", ".gpu", ".sys"] in {
  def : Plain<"fence.proxy.tensormap_generic.release" # level, [], [], "fence.proxy.tensormap::generic.release" # level,
              writes>,
        Since<90, 83>;
  def : Nvvm<"fence.proxy.tensormap_generic.acquire" # level, (outs),
             (ins At<Generic>:$map, Imm<i32, (seteq $imm, 128)>:$size),
             "fence.proxy.tensormap::generic.acquire" # level # " [$map], $size;", writes>,
        Since<90, 83>;
}

// The intrinsics take the mask of threads first, and the instructions take it last.
class InWarp<string name, dag results, dag operands, string asm>
    : Nvvm<name, results, !con((ins RegOrImm<i32>:$mask), operands), asm # ", $mask;", convergent>;

foreach mode = ["up", "down", "bfly", "idx"] in
  foreach type = [i32, f32] in {
    defvar name = "shfl.sync." # mode # "." # type;
    defvar operands = (ins RegOrImm<type>:$a, RegOrImm<i32>:$lane, RegOrImm<i32>:$limits);
    def : InWarp<name, (outs type:$d), operands, "shfl.sync." # mode # ".b32 $d, $a, $lane, $limits">, Since<30, 60>;
    def : InWarp<name # "p", (outs type:$d, i1:$p), operands, "shfl.sync." # mode # ".b32 $d|$p, $a, $lane, $limits">,
          Since<30, 60>;
    defvar old = "shfl." # mode # "." # type;
    defvar features = [Sm<30>, HasUnsynchronisedWarps];
    def : Nvvm<old, (outs type:$d), operands, "shfl." # mode # ".b32 $d, $a, $lane, $limits;", convergent>,
          Requires<features>;
    def : Nvvm<old # "p", (outs type:$d, i1:$p), operands, "shfl." # mode # ".b32 $d|$p, $a, $lane, $limits;",
               convergent>,
          Requires<features>;
  }

foreach mode = ["all", "any", "uni"] in
  def : InWarp<"vote." # mode # ".sync", (outs i1:$d), (ins i1:$p), "vote.sync." # mode # ".pred $d, $p">,
        Since<30, 60>;
foreach mode = ["all", "any", "uni"] in
  def : Together<"vote." # mode, [i1], [i1], "vote." # mode # ".pred">, Requires<[HasUnsynchronisedWarps]>;
def : Together<"vote.ballot", [i32], [i1], "vote.ballot.b32">, Requires<[HasUnsynchronisedWarps]>;
def : InWarp<"vote.ballot.sync", (outs i32:$d), (ins i1:$p), "vote.sync.ballot.b32 $d, $p">, Since<30, 60>;

foreach type = [i32, i64] in {
  def : InWarp<"match.any.sync." # type, (outs i32:$d), (ins RegOrImm<type>:$a),
               "match.any.sync.b" # type.Bits # " $d, $a">,
        Since<70, 60>;
  def : InWarp<"match.all.sync." # type # "p", (outs i32:$d, i1:$p), (ins RegOrImm<type>:$a),
               "match.all.sync.b" # type.Bits # " $d|$p, $a">,
        Since<70, 60>;
}

foreach operation = [["add", "add.s32"], ["min", "min.s32"], ["max", "max.s32"], ["umin", "min.u32"],
                     ["umax", "max.u32"], ["and", "and.b32"], ["or", "or.b32"], ["xor", "xor.b32"]] in
  def : Together<"redux.sync." # operation[0], [i32], [i32, i32], "redux.sync." # operation[1]>, Since<80, 70>;
foreach operation = ["min", "max"] in
  foreach modes = ["", ".abs", ".NaN", ".abs.NaN"] in
    def : Together<"redux.sync.f" # operation # modes, [f32], [f32, i32], "redux.sync." # operation # modes # ".f32">,
          Requires<[Sm100f, Ptx<86>]>;

def : Together<"activemask", [i32], [], "activemask.b32">, Since<30, 62>;
def : InWarp<"elect.sync", (outs i32:$d, i1:$p), (ins), "elect.sync $d|$p">, Since<90, 80>;
def : Plain<"nanosleep", [], [i32], "nanosleep.u32", writes>, Since<70, 63>;

// Threads, grids and clusters.

def : Together<"exit", [], []>;
def signal_events : IntrinsicInst<"", (outs), (ins Imm<i32>:$mask), "pmevent.mask $mask;", writes>;
defm : Alias<"pm.event.mask", [], [Imm<i16>], (signal_events (zext $a0)), writes>;
def : Plain<"griddepcontrol.launch.dependents", [], [], "griddepcontrol.launch_dependents", writes>, Since<90, 78>;
def : Plain<"griddepcontrol.wait", [], [], effect = writes>, Since<90, 78>;
def RegisterCount : Imm<i32, (and (setuge $imm, 24), (setule $imm, 256), (seteq (and $imm, 7), 0))>;
foreach change = ["inc", "dec"] in
  def : Together<"setmaxnreg." # change # ".sync.aligned.u32", [], [RegisterCount]>, Requires<[SpecialFrom90, Ptx<80>]>;

foreach everywhere = [0, 1] in
  def : Nvvm<"clusterlaunchcontrol.try_cancel.async" # !if(everywhere, ".multicast", "") # ".shared", (outs),
             (ins At<Shared>:$answer, At<Shared>:$barrier),
             "clusterlaunchcontrol.try_cancel.async.shared::cta.mbarrier::complete_tx::bytes" #
               !if(everywhere, ".multicast::cluster::all", "") # ".b128 [$answer], [$barrier];",
             writes>,
        Requires<[!if(everywhere, SpecialFrom100, Sm<100>), Ptx<86>]>;
multiclass CancelQuery<string name, ValueType type, string suffix> {
  defvar stem = "clusterlaunchcontrol.query_cancel.";
  def _node
      : IntrinsicInst<"", (outs type:$d), (ins b128:$a), stem # !subst(".", "::", name) # suffix # ".b128 $d, $a;">,
        Since<100, 86>;
  defm "" : Alias<stem # name, [type], [i128], (!cast<Node>(NAME # "_node") (bitcast $a0))>;
}
defm is_canceled : CancelQuery<"is_canceled", i1, ".pred">;
foreach axis = ["x", "y", "z"] in
  defm first_block_#axis : CancelQuery<"get_first_ctaid." # axis, i32, ".b32">;
