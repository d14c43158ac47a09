// Instructions with encodings and fields of their own.

include "prelude.td"

def Word : RegisterClass<"r", [i32]>;
def offset : AddressMode<(ins i32:$base, Imm<i32>:$by), "[$base + $by]", [(add $base, $by)]>;

class Unit;
def vector_unit : Unit;
def scalar_unit : Unit;
def : Lookup<"Unit">;
def : Lookup<"Latency">;

def LOAD : Inst<(outs i32:$d), (ins offset:$a), "load $d, $a"> {
  bits<4> d;
  bits<4> a_base;
  bits<10> a_by;
  bit last;
  bits<72> Inst = 0;
  let Inst{71...68} = 0xA;
  let Inst{67} = last;
  let Inst{19...8} = {d, a_by{9...2}};
  let Inst{3...0} = a_base;
  let Signed = ["a_by"];
  Unit Unit = scalar_unit;
  int Latency = 4;
}
def PSEUDO : Inst<(outs), (ins), "pseudo">;

def : Lacks<[], [], "only the encodings matter here">;
