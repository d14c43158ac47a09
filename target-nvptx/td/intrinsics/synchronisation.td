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
      def : Together<"barrier.cta.red" # operation # ending, [i1], [i32] # threads # [i1], mnemonic # ".red" # operation # ".pred">;
  }
  def : Together<"barrier.cta.arrive" # aligned # ".count", [], [i32, i32], mnemonic # ".arrive">;
}
defm : Barriers<".aligned", "bar">;
defm : Barriers<"", "barrier">, Since<30, 60>;
def : Nvvm<"barrier0", (outs), (ins), "bar.sync 0;", convergent>;
def : Together<"bar.warp.sync", [], [i32]>, Since<30, 60>;

foreach level = ["cta", "gl", "sys"] in
  def : Plain<"membar." # level, [], [], effect = writes>;
def : Plain<"fence.proxy.alias", [], [], effect = writes>, Since<70, 75>;
foreach proxy = ["async", "async.global", "async.shared_cta", "async.shared_cluster"] in
  def : Plain<"fence.proxy." # proxy, [], [], "fence.proxy." # !subst("_", "::", proxy), writes>, Since<90, 80>;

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
  }

foreach mode = ["all", "any", "uni"] in
  def : InWarp<"vote." # mode # ".sync", (outs i1:$d), (ins i1:$p), "vote.sync." # mode # ".pred $d, $p">, Since<30, 60>;
def : InWarp<"vote.ballot.sync", (outs i32:$d), (ins i1:$p), "vote.sync.ballot.b32 $d, $p">, Since<30, 60>;

foreach type = [i32, i64] in {
  def : InWarp<"match.any.sync." # type, (outs i32:$d), (ins RegOrImm<type>:$a), "match.any.sync.b" # type.Bits # " $d, $a">,
        Since<70, 60>;
  def : InWarp<"match.all.sync." # type # "p", (outs i32:$d, i1:$p), (ins RegOrImm<type>:$a),
               "match.all.sync.b" # type.Bits # " $d|$p, $a">, Since<70, 60>;
}

foreach operation = [["add", "add.s32"], ["min", "min.s32"], ["max", "max.s32"], ["umin", "min.u32"], ["umax", "max.u32"],
                     ["and", "and.b32"], ["or", "or.b32"], ["xor", "xor.b32"]] in
  def : Together<"redux.sync." # operation[0], [i32], [i32, i32], "redux.sync." # operation[1]>, Since<80, 70>;

def : Together<"activemask", [i32], [], "activemask.b32">, Since<30, 62>;
def : InWarp<"elect.sync", (outs i32:$d, i1:$p), (ins), "elect.sync $d|$p">, Since<90, 80>;
def : Plain<"nanosleep", [], [i32], "nanosleep.u32", writes>, Since<70, 63>;
