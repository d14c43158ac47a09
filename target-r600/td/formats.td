// Registers, what the scheduler knows about an instruction, and the ALU's encodings.

// One channel of a register. A true `i1` has all its bits set.
def Channel : RegisterClass<"T", [i32, f32, i1]>, TruthIsMask;
def Word : RegOrImm<Channel>;
def Number : Imm<i32>;

// Where an instruction runs.
class Unit;
def any_slot : Unit;
def vector_slot : Unit;
def slot_x : Unit;
// These three are in t. Cayman repeats the first in xyz and the second in xyzw, and runs the third in any slot.
def transcendental : Unit;
def multiplier : Unit;
def converter : Unit;
def fetcher : Unit;
def rat : Unit;
def : Lookup<"Unit">;

// Accesses to the same memory keep their order, unless both only read.
class Memory;
def global_memory : Memory;
def local_memory : Memory;
def private_memory : Memory;
def shared_memories : Memory;
class Reads<Memory memory> {
  Memory Touches = memory;
  bit Changes = 0;
}
class Changes<Memory memory> {
  Memory Touches = memory;
  bit Changes = 1;
}
def : Lookup<"Touches">;
def : Lookup<"Changes">;

// It leaves something in AR or the LDS queue, which the next instruction takes in the next group of the same clause.
class Opens { bit Opens = 1; }
def : Lookup<"Opens">;

// Its sources are floats, which can be negated on the way in.
class OnFloats { bit Negates = 1; }
def : Lookup<"Negates">;
// It has a write mask, and bits for the magnitudes of sources.
def : Lookup<"HasMask">;

// What the passes after selection rely on an instruction to do.
class Role;
foreach name = ["copies", "inverts", "pops_queue", "sets_index", "synchronises", "jumps", "branches_if",
                "branches_unless", "returns"] in
  def name : Role;
class Plays<Role role> { Role Role = role; }
def : Lookup<"Role">;

// What a move makes of its source, or of a number that stands for its destination.
class Form;
foreach name = ["as_negated", "as_magnitude", "as_entry", "as_input", "as_selector", "as_cell", "as_indexed"] in
  def name : Form;
class Takes<Form form> { Form Takes = form; }
class Gives<Form form> { Form Gives = form; }
def : Lookup<"Takes">;
def : Lookup<"Gives">;

// A source is {abs, negate, channel, relative, selector}, and a destination {channel, relative, register}.
class Alu<Unit unit> {
  Unit Unit = unit;
  bits<10> d;
  bits<14> a;
  bits<14> b;
  bits<14> c;
  bits<3> bank_swizzle;
  bit last;
  bit write;
  bits<2> masked_channel;
  bits<64> Inst = 0;
  let Inst{31} = last;
  let Inst{52...50} = bank_swizzle;
}

class Op0<int code, Unit unit> : Alu<unit> {
  bit HasMask = 1;
  let Inst{49...39} = code;
  let Inst{62...61} = masked_channel;
}
class WithA<int code, Unit unit> : Op0<code, unit> {
  let Inst{12...0} = a{12...0};
  let Inst{32} = a{13};
}
class WithAB<int code, Unit unit> : WithA<code, unit> {
  let Inst{25...13} = b{12...0};
  let Inst{33} = b{13};
}

class Op1<int code, Unit unit = any_slot, string name = NAME, dag results = (outs Channel:$d),
          dag operands = (ins Word:$a)>
    : Inst<results, operands, name # " $d, $a">, WithA<code, unit> {
  let Inst{36} = write;
  let Inst{62...53} = d;
}
class Op2<int code, Unit unit = any_slot> : Inst<(outs Channel:$d), (ins Word:$a, Word:$b), NAME # " $d, $a, $b">,
                                            WithAB<code, unit> {
  let Inst{36} = write;
  let Inst{62...53} = d;
}
class Op3<int code, Unit unit = any_slot>
    : Inst<(outs Channel:$d), (ins Word:$a, Word:$b, Word:$c), NAME # " $d, $a, $b, $c">, Alu<unit> {
  let Shortened = ["a", "b", "c"];
  let Inst{12...0} = a{12...0};
  let Inst{25...13} = b{12...0};
  let Inst{44...32} = c{12...0};
  let Inst{49...45} = code;
  let Inst{62...53} = d;
}

class Unary<ValueType type, Node op, Inst inst> : Pat<(op type:$a), (inst $a)>;
class Binary<ValueType type, Node op, Inst inst> : Pat<(op type:$a, $b), (inst $a, $b)>;

// A node of this target that gives a word.
class Own<dag operands, Effect effect = pure> : Intrinsic<"", (outs i32:$d), operands, effect>;
