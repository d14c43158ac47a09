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
           mnemonic # !if(!empty(results # operands), "", " ") # !interleave(out.Spelt # sources.Spelt, ", ") # ";",
           effect>;

// An intrinsic that is some generic nodes. Its operands are `$a0`, `$a1` and so on.
multiclass Alias<string name, list<Operand> results, list<Operand> operands, dag meaning, Effect effect = pure> {
  defvar sources = Numbered<operands, "a">;
  def "" : Intrinsic<"nvvm." # name, Numbered<results, "d">.Operands, sources.Operands, effect>;
  def _meaning : Expand<!dag(!cast<Node>(NAME), ?, sources.Names), meaning>;
}

class At<int addressSpace> : Pointer<addressSpace, Address>;
class Below<int limit, ValueType type = i32> : Imm<type, (setult $imm, limit)>;
def Bit : Imm<i1>;

// An address space, and what an instruction that is given one of its addresses says.
class Place<int number, string suffix> {
  int Number = number;
  Operand Kind = At<number>;
  string Suffix = suffix;
}
defvar GenericOrShared = [Place<Generic, "">, Place<Shared, ".shared">];
defvar GenericOrGlobal = [Place<Generic, "">, Place<Global, ".global">];
def SharedWidth : Modifier<[Case<(value HasShortPointers), ".u32">, Otherwise<".u64">]>;

// How PTX spells a float type.
class Spelling<ValueType type> {
  string Text = "." # !cond(!eq(type, v2f16): "f16x2", !eq(type, v2bf16): "bf16x2", true: !cast<string>(type));
}

// Some operands and their text, for an instruction that prints them in another order than its intrinsic takes them.
class Part<dag operands, string spelling> {
  dag Ins = operands;
  string Text = spelling;
}
def Absent : Part<(ins), "">;
class One<Operand kind, string name> : Part<!dag(ins, [Source<kind>.Kind], [name]), "$" # name>;
class Bracketed<Operand kind, string name> : Part<!dag(ins, [kind], [name]), "[$" # name # "]">;
class Several<Operand kind, int length, string prefix, Numbered all = Numbered<!listsplat(kind, length), prefix>>
    : Part<all.Operands, !if(length, all.Braced, "")>;
class Joined<list<Part> parts>
    : Part<!foldl((ins), parts, all, part, !con(all, part.Ins)),
           !interleave(!foreach(part, !filter(part, parts, !not(!empty(part.Text))), part.Text), ", ")>;
