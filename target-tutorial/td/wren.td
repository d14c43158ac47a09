include "prelude.td"

// A truth value is 0 or 1 in an ordinary register.
def Word : RegisterClass<"r", [i32, i1]>;

// Every instruction has an opcode in its low byte, and up to four registers above it.
class Wren<int code, dag results, dag operands, string asm, dag pattern = ?> : Inst<results, operands, asm, pattern> {
  bits<3> d;
  bits<3> a;
  bits<3> b;
  bits<3> c;
  bits<32> Inst = 0;
  let Inst{7...0} = code;
}

class Binary<int code, Node op, ValueType result = i32>
    : Wren<code, (outs result:$d), (ins i32:$a, i32:$b), !tolower(NAME) # " $d, $a, $b", (op $a, $b)> {
  let Inst{16...8} = {b, a, d};
}
def ADD : Binary<0x01, add>;
def SUB : Binary<0x02, sub>;
def MUL : Binary<0x03, mul>;
def SHL : Binary<0x04, shl>;
def SRL : Binary<0x05, srl>;
def SRA : Binary<0x06, sra>;
def SEQ : Binary<0x07, seteq, i1>;
def SNE : Binary<0x08, setne, i1>;
def SLT : Binary<0x09, setslt, i1>;
def SLE : Binary<0x0a, setsle, i1>;
def SLTU : Binary<0x0b, setult, i1>;
def SLEU : Binary<0x0c, setule, i1>;

// These work on both types, so each has a pattern for each.
multiclass Logic<int code, Node op> {
  def NAME : Wren<code, (outs Word:$d), (ins Word:$a, Word:$b), !tolower(NAME) # " $d, $a, $b">, Means<(op $a, $b)> {
    let Inst{16...8} = {b, a, d};
  }
  foreach type = [i32, i1] in
    def : Pat<(op type:$a, $b), (!cast<Inst>(NAME) $a, $b)>;
}
defm AND : Logic<0x0d, and>;
defm OR : Logic<0x0e, or>;
defm XOR : Logic<0x0f, xor>;

def SEL : Wren<0x10, (outs Word:$d), (ins i1:$c, Word:$a, Word:$b), "sel $d, $c, $a, $b", (select $c, $a, $b)> {
  let Inst{19...8} = {c, b, a, d};
}
def MOV : Wren<0x11, (outs Word:$d), (ins Word:$a), "mov $d, $a", (copy $a)> { let Inst{13...8} = {a, d}; }
def : Pat<(i32 (zext i1:$p)), (MOV $p)>;

// A compare that Wren lacks is another with its operands swapped.
class Swapped<Node op, Inst inst> : Pat<(op i32:$a, $b), (inst $b, $a)>;
def : Swapped<setsgt, SLT>;
def : Swapped<setsge, SLE>;
def : Swapped<setugt, SLTU>;
def : Swapped<setuge, SLEU>;

// The upper half of these holds a signed number.
def Short : Imm<i32, (setult (add (signed $imm), 0x8000), 0x10000)>;
class WithNumber<int code, dag results, dag operands, string asm, dag pattern = ?>
    : Wren<code, results, operands, asm, pattern> {
  bits<16> n;
  let Inst{31...16} = n;
  let Signed = ["n"];
}
def ADDI : WithNumber<0x20, (outs i32:$d), (ins i32:$a, Short:$n), "addi $d, $a, $n", (add $a, $n)> {
  let Inst{13...8} = {a, d};
}

// Any constant takes a second word.
def LI : Inst<(outs Word:$d), (ins imm:$n), "li $d, $n", (copy $n)> {
  bits<3> d;
  bits<32> n;
  bits<64> Inst = 0x21;
  let Inst{10...8} = d;
  let Inst{63...32} = n;
}

// Memory holds words. The second pattern of each pair covers more nodes, and so wins where it matches.
def LOAD : WithNumber<0x22, (outs i32:$d), (ins i32:$a, Short:$n), "load $d, [$a + $n]"> { let Inst{13...8} = {a, d}; }
def STORE : WithNumber<0x23, (outs), (ins i32:$b, i32:$a, Short:$n), "store $b, [$a + $n]"> {
  let Inst{13...8} = {a, b};
}
class IfWord : When<(and (seteq bytes, 4), (seteq count, 1), (seteq order, NotAtomic))>;
def : Pat<(load $a), (LOAD $a, 0)>, IfWord;
def : Pat<(load (add $a, Short:$n)), (LOAD $a, $n)>, IfWord;
def : Pat<(store $a, $x), (STORE $x, $a, 0)>, IfWord;
def : Pat<(store (add $a, Short:$n), $x), (STORE $x, $a, $n)>, IfWord;

// `Flow` is a field of our own, which the allocator will ask for.
class Flow;
def branches : Flow;
def jumps : Flow;
def returns : Flow;
class Goes<Flow flow> { Flow Flow = flow; }
def : Lookup<"Flow">;

def JUMP : WithNumber<0x30, (outs), (ins label:$n), "jump $n", (br $n)>, Goes<jumps>;
class Branch<int code, Node op>
    : WithNumber<code, (outs), (ins i1:$a, label:$n), !tolower(NAME) # " $a, $n", (op $a, $n)>, Goes<branches> {
  let Inst{13...11} = a;
}
def BNZ : Branch<0x31, br_if>;
def BZ : Branch<0x32, br_unless>;
def RET : Wren<0x33, (outs), (ins), "ret", (ret)>, Goes<returns>;
def : Pat<(unreachable), (RET)>;

// The caller's words and the stack's are reached by number. The ABI builds the two nodes.
class Get<int code> : WithNumber<code, (outs Word:$d), (ins Short:$n), !tolower(NAME) # " $d, $n"> {
  let Inst{10...8} = d;
}
class Put<int code> : WithNumber<code, (outs), (ins Word:$a, Short:$n), !tolower(NAME) # " $a, $n"> {
  let Inst{13...11} = a;
}
def ARG : Get<0x40>;
def RESULT : Put<0x41>;
def RELOAD : Get<0x42>;
def SPILL : Put<0x43>;
def argument : Intrinsic<"", (outs i32:$d), (ins Imm<i32>:$n)>;
def result : Intrinsic<"", (outs), (ins i32:$a), writes>;
def : Pat<(argument Short:$n), (ARG $n)>;
def : Pat<(result $a), (RESULT $a, 0)>;

def : Lacks<[], [f16, bf16, f32, f64, f128], "Wren has no floating point">;
def : Lacks<[cmpxchg, fence], [], "Wren runs one thread">;
def : Lacks<[dynamic_alloca, stacksave, stackrestore, to_generic, from_generic], [], "Wren's stack has no addresses">;
def : Lacks<[trap, debugtrap], [], "Wren cannot trap">;
def : Lacks<[load, store], [], "Wren reads and writes only whole words">;
