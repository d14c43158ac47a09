// Special registers. Only a `mov` can read one.

class SpecialRegister<string name, ValueType type = i32, Effect effect = pure, string spelling = name>
    : Nvvm<"read.ptx.sreg." # name, (outs type:$d), (ins),
           "mov." # !if(!eq(type, i1), "pred", "u" # type.Bits) # " $d, %" # spelling # ";", effect>;

foreach axis = [".x", ".y", ".z", ".w"] in {
  foreach name = ["tid", "ntid", "ctaid", "nctaid"] in
    def : SpecialRegister<name # axis>;
  foreach name = ["clusterid", "nclusterid", "cluster.ctaid", "cluster.nctaid"] in
    def : SpecialRegister<name # axis, spelling = !subst(".", "_", name) # axis>, Since<90, 78>;
}
foreach name = ["cluster.ctarank", "cluster.nctarank"] in
  def : SpecialRegister<name, spelling = !subst(".", "_", name)>, Since<90, 78>;

foreach name = ["laneid", "nwarpid", "nsmid", "gridid"] # !foreach(index, !range(32), "envreg" # index) in
  def : SpecialRegister<name>;
foreach relation = ["eq", "lt", "le", "gt", "ge"] in
  def : SpecialRegister<"lanemask." # relation, spelling = "lanemask_" # relation>;
foreach name = ["dynamic_smem_size", "total_smem_size"] in
  def : SpecialRegister<name>, Since<20, 41>;
def : SpecialRegister<"aggr_smem_size">, Since<90, 81>;
def : Nvvm<"read.ptx.sreg.warpsize", (outs i32:$d), (ins), "mov.u32 $d, WARP_SZ;", pure>;

// These change while a thread runs, so each read stays where it is.
foreach name = ["warpid", "smid", "clock", "pm0", "pm1", "pm2", "pm3"] in
  def : SpecialRegister<name, i32, writes>;
foreach name = ["clock64", "globaltimer"] in
  def : SpecialRegister<name, i64, writes>;
def : SpecialRegister<"globaltimer.lo", i32, writes, "globaltimer_lo">;
def : Nvvm<"is_explicit_cluster", (outs i1:$d), (ins), "mov.pred $d, %is_explicit_cluster;", pure>, Since<90, 78>;
foreach counter = [["readcyclecounter", "clock64"], ["readsteadycounter", "globaltimer"]] in
  def : IntrinsicInst<counter[0], (outs i64:$d), (ins), "mov.u64 $d, %" # counter[1] # ";", writes>;
