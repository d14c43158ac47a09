// Barriers in shared memory.

// `mbarrier.OPERATION result, [address], operands`. The intrinsic's name has a dot for each underscore.
class Mbarrier<string operation, string ending, string modes, Part result, Operand pointer, list<Operand> operands,
               Numbered rest = Numbered<!foreach(kind, operands, Source<kind>.Kind), "a">>
    : Nvvm<"mbarrier." # !subst("_", ".", operation) # ending, result.Ins, !con((ins pointer:$address), rest.Operands),
           "mbarrier." # operation # modes # ".b64 " # !interleave([result.Text # "[$address]"] # rest.Spelt, ", ") #
             ";",
           convergent>;
def Phase : Part<(outs i64:$d), "$d, ">;
def IsComplete : Part<(outs i1:$d), "$d, ">;
def NoPhase : Part<(outs), "_, ">;

foreach place = GenericOrShared in {
  defvar shared = place.Suffix;
  def : Mbarrier<"init", shared, shared, Absent, place.Kind, [i32]>, Since<80, 70>;
  def : Mbarrier<"inval", shared, shared, Absent, place.Kind, []>, Since<80, 70>;
  def : Mbarrier<"test_wait", shared, shared, IsComplete, place.Kind, [Reg<[i64]>]>, Since<80, 70>;
  foreach arrival = ["arrive", "arrive_drop"] in {
    def : Mbarrier<arrival, shared, shared, Phase, place.Kind, []>, Since<80, 70>;
    def : Mbarrier<arrival # ".noComplete", shared, shared, Phase, place.Kind, [i32]>, Since<80, 70>;
  }
  foreach counting = ["", ".noinc"] in {
    defvar name = "cp.async.mbarrier.arrive" # counting # shared;
    def : Touch<name, place.Kind, name # ".b64">, Since<80, 70>;
  }
}
def : Plain<"mbarrier.pending.count", [i32], [Reg<[i64]>], "mbarrier.pending_count.b64">, Since<80, 70>;

// The forms with a scope. The defaults are left unsaid, so that older versions of PTX take them.
foreach level = [".cta", ".cluster"] in {
  foreach place = [Place<Shared, ".shared">, Place<SharedCluster, ".shared::cluster">] in {
    defvar is_own = !eq(place.Number, Shared);
    defvar ending = ".scope" # level # !if(is_own, ".space.cta", ".space.cluster");
    foreach operation = ["expect_tx", "complete_tx"] in
      def : Mbarrier<operation, ending, ".relaxed" # level # place.Suffix, Absent, place.Kind, [i32]>, Since<90, 80>;

    foreach relaxed = ["", ".relaxed"] in {
      defvar is_default = !and(!empty(relaxed), !eq(level, ".cta"));
      defvar version = !if(!empty(relaxed), 80, 86);
      defvar releasing = !if(is_default, "", !if(!empty(relaxed), ".release", relaxed) # level) # place.Suffix;
      foreach arrival = ["arrive", "arrive_drop"] in
        foreach expecting = ["", ".expect_tx"] in
          def : Mbarrier<arrival # expecting, relaxed # ending, releasing, !if(is_own, Phase, NoPhase), place.Kind,
                         [i32]>,
                Since<90, !if(!and(is_default, is_own, !empty(expecting)), 78, version)>;

      defvar acquiring = !subst(".release", ".acquire", releasing);
      if is_own then
        foreach parity = ["", ".parity"] in {
          defvar phase = !if(!empty(parity), Reg<[i64]>, i32);
          def : Mbarrier<"test_wait" # parity, relaxed # ending, acquiring, IsComplete, place.Kind, [phase]>,
                Requires<!if(is_default, [Sm<80>, Ptx<!if(!empty(parity), 70, 71)>], [Sm<90>, Ptx<version>])>;
          foreach limit = [[]<Operand>, [i32]] in
            def : Mbarrier<"try_wait" # parity, !if(!empty(limit), "", ".tl") # relaxed # ending, acquiring, IsComplete,
                           place.Kind, [phase] # limit>,
                  Since<90, !if(is_default, 78, version)>;
        }
    }
  }
}
