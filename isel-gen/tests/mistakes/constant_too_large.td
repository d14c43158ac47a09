include "machine.td"
def INC : Inst<(outs i8:$d), (ins i8:$a), "inc $d, $a", (add $a, 300)>;

/* MESSAGES
error: 300 does not fit in 8 bits, which hold -128 to 255
 --> tests/mistakes/constant_too_large.td:2:66
  |
2 | def INC : Inst<(outs i8:$d), (ins i8:$a), "inc $d, $a", (add $a, 300)>;
  |                                                                  ^^^
*/
