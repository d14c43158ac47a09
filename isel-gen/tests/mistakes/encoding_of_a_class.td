include "machine.td"
class Step<bits<4> code> : Inst<(outs i32:$d), (ins), "step $d"> {
  bits<5> d;
  bits<8> Inst = {code, d{3...0}};
}
def UP : Step<1>;
def DOWN : Step<2>;
class Stop<int code> : Inst<(outs), (ins), "stop"> { bits<8> Inst; let Inst{3...0} = code; }
def HALT : Stop<1>;
def WAIT : Stop<2>;

/* MESSAGES
error: the encoding leaves out `d{4}`
 --> tests/mistakes/encoding_of_a_class.td:3:11
  |
3 |   bits<5> d;
  |           ^
...
6 | def UP : Step<1>;
  | ------ in this instruction
  |
  = note: instantiated at encoding_of_a_class.td:6
  = help: if those bits are always clear here, list it in `Shortened`

error: the encoding leaves `Inst{7...4}` unset
 --> tests/mistakes/encoding_of_a_class.td:8:62
  |
8 | class Stop<int code> : Inst<(outs), (ins), "stop"> { bits<8> Inst; let Inst{3...0} = code; }
  |                                                              ^^^^
9 | def HALT : Stop<1>;
  | -------- in this instruction
  |
  = note: instantiated at encoding_of_a_class.td:9
*/
