include "machine.td"
class Unit;
def adder : Unit;
class Named<Unit unit> : Inst<(outs), (ins), NAME> {
  Unit Unit = unit;
  int Latency = 1;
}
def FIRST : Named<adder>;
def SECOND : Named<adder>;
def ByUnit : FamilyBy<"Unit">;
def ByLatency : FamilyBy<"Latency">;

/* MESSAGES
error: the members of a family need different keys, or different features
 --> tests/mistakes/families_and_lookups.td:9:1
  |
8 | def FIRST : Named<adder>;
  | --------- another member
9 | def SECOND : Named<adder>;
  | ^^^^^^^^^^
  |
  = note: instantiated at families_and_lookups.td:10

error: a key is a record, but `Latency` is `int`
  --> tests/mistakes/families_and_lookups.td:11:1
   |
11 | def ByLatency : FamilyBy<"Latency">;
   | ^^^^^^^^^^^^^
*/
