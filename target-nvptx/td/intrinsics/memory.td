// Address spaces, scoped atomics and asynchronous copies.

foreach name = ["global", "shared", "local", "const"] in
  def : Plain<"isspacep." # name, [i1], [Pointer<Generic, i64>]>;

foreach level = [".cta", ".sys"] in {
  defvar operations = [["add", "add.u"], ["min", "min.s"], ["max", "max.s"], ["and", "and.b"], ["or", "or.b"],
                       ["xor", "xor.b"], ["exch", "exch.b"]];
  foreach type = [i32, i64] in
    foreach operation = operations in
      def : Nvvm<"atomic." # operation[0] # ".gen.i" # level, (outs type:$d), (ins At<Generic>:$address, RegOrImm<type>:$a),
                 "atom" # level # "." # operation[1] # type.Bits # " $d, [$address], $a;", writes>, Requires<[Sm<60>]>;
  foreach type = [f32, f64] in
    def : Nvvm<"atomic.add.gen.f" # level, (outs type:$d), (ins At<Generic>:$address, RegOrImm<type>:$a),
               "atom" # level # ".add." # type # " $d, [$address], $a;", writes>, Requires<[Sm<60>]>;
}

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
