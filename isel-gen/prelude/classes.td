// The classes that the generator understands. docs/language.md explains each.

class Keyword;
def outs : Keyword;
def ins : Keyword;

// Types.

class Operand;
class TypeName;
class ValueType<int bits, int lanes> : Operand, TypeName {
  int Bits = bits;
  int Lanes = lanes;
}
class HalfOf<TypeName of> : TypeName { TypeName Of = of; }
class DoubleOf<TypeName of> : TypeName { TypeName Of = of; }
class BitsOf<TypeName of> : TypeName { TypeName Of = of; }
class WiderThan<TypeName of> : TypeName { TypeName Of = of; }

// The root's type variables, and types that follow from T.
def T : TypeName;
def U : TypeName;
def half : HalfOf<T>;
def double : DoubleOf<T>;
def as_int : BitsOf<T>;
def wider : WiderThan<T>;
def any_int : TypeName;
def any_float : TypeName;

// Settings, features and guards.

class Setting;
// A named set of values, as in `(with 80:$Version)`. The other settings are zero.
class Chip<string name, dag settings> {
  string Name = name;
  dag Settings = settings;
}
class Feature<dag condition, string text> {
  dag Condition = condition;
  string Text = text;
}
class Requires<list<Feature> features> { list<Feature> Requires = features; }
class When<dag guard> { dag Guard = guard; }

// A `syncscope` of the input.
class Scope<string name> { string Name = name; }
def system : Scope<"">;
def single_thread : Scope<"singlethread">;

class Flag;
// For a feature: where it holds, a rule may treat every node as having these flags.
class Grants<list<Flag> flags> { list<Flag> Grants = flags; }
class Attribute;
foreach name = ["space", "order", "scope", "align", "bytes", "count", "lane"] in
  def name : Attribute;
foreach name = ["width", "fraction_bits", "signed", "one_use", "rust_test", "rust_value"] in
  def name : Keyword;

// Operands.

class RegisterClass<string prefix, list<ValueType> types, string declaration = "", string constraints = ""> : Operand {
  string Prefix = prefix;
  list<ValueType> Types = types;
  string Declaration = declaration;
  string Constraints = constraints;
}
// For the class of `i1`: true has all the register's bits set. Without this, it is 1.
class TruthIsMask;
class Reg<list<ValueType> types> : Operand { list<ValueType> Types = types; }
class Imm<ValueType type = ?, dag condition = ?> : Operand {
  ValueType Type = type;
  dag Condition = condition;
}
class RegOrImm<Operand register> : Operand { Operand Of = register; }
class List<Operand item> : Operand { Operand Of = item; }
class Pointer<int addressSpace, Operand kind> : Operand {
  int Space = addressSpace;
  Operand Of = kind;
}
// A vector of an intrinsic that takes a register for each lane, printed in braces.
class Lanes<ValueType element, int length> : Operand {
  Operand Of = element;
  int Count = length;
}
def imm : Imm;
def symbol : Operand;
def label : Operand;
def text : Operand;

class AddressMode<dag operands, string asm, list<dag> patterns> : Operand {
  dag Ins = operands;
  string Asm = asm;
  list<dag> Patterns = patterns;
}
class BestOf<list<AddressMode> modes> : Operand { list<AddressMode> Modes = modes; }

class Case<dag condition, string spelling> {
  dag Condition = condition;
  string Text = spelling;
}
class Otherwise<string spelling> : Case<?, spelling>;
class Modifier<list<Case> cases> { list<Case> Cases = cases; }

// Nodes and instructions.

class Node;
class Effect;
def pure : Effect;
def reads : Effect;
def writes : Effect;
def convergent : Effect;

class Intrinsic<string name, dag results, dag operands, Effect effect = pure> : Node {
  string Name = name;
  dag Outs = results;
  dag Ins = operands;
  Effect Effect = effect;
}

class Inst<dag results, dag operands, string asm, dag pattern = ?> {
  dag Outs = results;
  dag Ins = operands;
  string Asm = asm;
  dag Pattern = pattern;
  int Cost = 0;
  int Priority = 0;
  // Operands that the assembly string or the encoding leaves out on purpose.
  list<string> Unprinted = [];
  list<string> Unencoded = [];
  // Operands of which the encoding holds only some bits.
  list<string> Shortened = [];
  // The fields of the encoding that hold signed numbers. The encoding is a field `bits<N> Inst`, if there is one.
  list<string> Signed = [];
}

// An instruction that is encoded as `original` is, and differs only in the kinds or the values of its operands.
class FormOf<Inst original> { Inst Original = original; }
// For a machine that reads several kinds of code. Encodings need only differ from those of the same decoder.
class Decoder<string name> { string Decoder = name; }

// The first out of an instruction or an intrinsic, as nodes over its ins. Rules that use it are checked against this.
class Means<dag nodes> { dag Meaning = nodes; }

// Gives `Opcode` a method that returns this field of its instruction, or for "$name" the position among its ins.
class Lookup<string field_name> { string Field = field_name; }

// Gives the target's Rust a number, in the module `exported`.
class Export<string name, int number> {
  string Name = name;
  int Value = number;
}

// An intrinsic that is one instruction. With no name, it is a node that only the target's own code can build.
class IntrinsicInst<string name, dag results, dag operands, string asm, Effect effect = pure>
    : Intrinsic<name, results, operands, effect>, Inst<results, operands, asm>;

class Family;
// Its members are the instructions that have a record in this field, and that record is the key.
class FamilyBy<string field_name> : Family { string Field = field_name; }
class Member<Family family, list<Operand> keys> {
  Family Family = family;
  list<Operand> Keys = keys;
}

// Rules.

class Rule<dag source, dag result> {
  dag Source = source;
  dag Result = result;
  int Cost = 0;
  int Priority = 0;
}
class Pat<dag source, dag result> : Rule<source, result>;
class Rewrite<dag source, dag result> : Rule<source, result>;
class Expand<dag source, dag result> : Rule<source, result>;
class Promote<dag source, dag result> : Rule<source, result>;
class Split<dag source, dag result> : Rule<source, result>;

// For a rule on floats: how far its result may be from the pattern's, and that it need not hold for denormals.
class Within<int ulps> { int Ulps = ulps; }
class IgnoresDenormals;

// What the target cannot do, and the reason that the user is given. An empty list stands for all nodes or all types.
class Lacks<list<Node> nodes, list<ValueType> types, string reason> {
  list<Node> Nodes = nodes;
  list<ValueType> Types = types;
  string Reason = reason;
}

class Fragment<dag parameters, dag body> : Node {
  dag Ins = parameters;
  dag Body = body;
}

foreach name = ["value", "fp", "constant", "seq", "loop", "with", "refuse"] in
  def name : Keyword;
