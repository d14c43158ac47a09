include "machine.td"
def IsOld : Feature<(not HasMultiply), "an old chip">;
def IsAny : Feature<(setuge Version, 1), "any chip">;
class Op<bits<4> code> : Inst<(outs i32:$d), (ins), "op $d"> { bits<4> d; bits<8> Inst = {code, d}; }
def UP : Op<1>;
def DOWN : Op<1>;
def HALT : Inst<(outs), (ins), "halt"> { bits<8> Inst = 0x1f; }
def LEFT : Op<2>, Requires<[IsAny]>;
def RIGHT : Op<2>, Requires<[HasMultiply]>;
def LIKE_UP : Op<3>, FormOf<UP>;
// These are right.
def NOP : Inst<(outs), (ins), "nop">, FormOf<UP> { bits<8> Inst = 0x10; }
def FETCH : Op<1>, Decoder<"fetches">;
def OLD : Op<4>, Requires<[IsOld]>;
def NEW : Op<4>, Requires<[HasMultiply]>;
def LONG : Inst<(outs), (ins), "long"> { bits<16> Inst = 0x10; }

/* MESSAGES
error: `DOWN` and `UP` can both be encoded as 0x10
 --> tests/mistakes/same_encoding.td:6:1
  |
5 | def UP : Op<1>;
  | ------ the other one
6 | def DOWN : Op<1>;
  | ^^^^^^^^
  |
  = help: if that is meant, make one a `FormOf` the other, or give one another `Decoder`

error: `HALT` and `UP` can both be encoded as 0x1f
 --> tests/mistakes/same_encoding.td:7:1
  |
5 | def UP : Op<1>;
  | ------ the other one
6 | def DOWN : Op<1>;
7 | def HALT : Inst<(outs), (ins), "halt"> { bits<8> Inst = 0x1f; }
  | ^^^^^^^^
  |
  = help: if that is meant, make one a `FormOf` the other, or give one another `Decoder`

error: `RIGHT` and `LEFT` can both be encoded as 0x20 on new
 --> tests/mistakes/same_encoding.td:9:1
  |
8 | def LEFT : Op<2>, Requires<[IsAny]>;
  | -------- the other one
9 | def RIGHT : Op<2>, Requires<[HasMultiply]>;
  | ^^^^^^^^^
  |
  = help: if that is meant, make one a `FormOf` the other, or give one another `Decoder`

error: `LIKE_UP` is a `FormOf` `UP`, which is encoded differently
  --> tests/mistakes/same_encoding.td:10:1
   |
 5 | def UP : Op<1>;
   | ------ the original
...
10 | def LIKE_UP : Op<3>, FormOf<UP>;
   | ^^^^^^^^^^^
*/
