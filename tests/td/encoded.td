// Instructions with encodings and fields of their own.

include "prelude.td"

def Word : RegisterClass<"r", [i32]>;
def offset : AddressMode<(ins i32:$base, Imm<i32>:$by), "[$base + $by]", [(add $base, $by)]>;

class Unit;
def vector_unit : Unit;
def scalar_unit : Unit;
def : Lookup<"Unit">;
def : Lookup<"Latency">;
def : Lookup<"$n">;
def : Export<"SlotCount", 5>;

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

def Version : Setting;
def IsNew : Feature<(setuge Version, 2), "version 2">;
def Shifts : FamilyBy<"ShiftsIn">;
class Shift<Unit unit> : Inst<(outs i32:$d), (ins i32:$a, Imm<i32>:$n), NAME # " $d, $a, $n"> { Unit ShiftsIn = unit; }
def SHIFT_VECTOR : Shift<vector_unit>;
def SHIFT_SCALAR : Shift<scalar_unit>;
def SHIFT_QUICKLY : Shift<scalar_unit>, Requires<[IsNew]>;

def : Lacks<[], [], "only the encodings matter here">;
