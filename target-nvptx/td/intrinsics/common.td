// How intrinsics are declared.

// The operands `$prefix0`, `$prefix1` and so on, and their spelling.
class Numbered<list<Operand> kinds, string prefix> {
  list<string> Names = !foreach(index, !range(kinds), prefix # index);
  dag Operands = !dag(ins, kinds, Names);
  list<string> Spelt = !foreach(name, Names, "$" # name);
  string Braced = "{" # !interleave(Spelt, ", ") # "}";
}

// Takes an immediate wherever PTX allows one.
class Source<Operand kind> {
  Operand Kind = !if(!empty(!listremove([kind], [i16, i32, i64, f32, f64])), RegOrImm<kind>, kind);
}

class Nvvm<string name, dag results, dag operands, string asm, Effect effect>
    : IntrinsicInst<"nvvm." # name, results, operands, asm, effect>;

// An instruction that lists its results and then its operands.
class Plain<string name, list<Operand> results, list<Operand> operands, string mnemonic = name, Effect effect = pure,
            Numbered out = Numbered<results, "d">,
            Numbered sources = Numbered<!foreach(kind, operands, Source<kind>.Kind), "a">>
    : Nvvm<name, out.Operands, sources.Operands,
           mnemonic # !if(!empty(results # operands), "", " ") # !interleave(out.Spelt # sources.Spelt, ", ") # ";", effect>;

// An intrinsic that is some generic nodes. Its operands are `$a0`, `$a1` and so on.
multiclass Alias<string name, list<Operand> results, list<Operand> operands, dag meaning, Effect effect = pure> {
  defvar sources = Numbered<operands, "a">;
  def "" : Intrinsic<"nvvm." # name, Numbered<results, "d">.Operands, sources.Operands, effect>;
  def _meaning : Expand<!dag(!cast<Node>(NAME), ?, sources.Names), meaning>;
}

class At<int addressSpace> : Pointer<addressSpace, Address>;
