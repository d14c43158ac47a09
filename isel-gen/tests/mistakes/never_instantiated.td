include "machine.td"
class Unused<int cost> : Inst<(outs), (ins), "nop"> { let Asm = cost; }

/* MESSAGES
error: expected `string`, found `int`
 --> tests/mistakes/never_instantiated.td:2:65
  |
2 | class Unused<int cost> : Inst<(outs), (ins), "nop"> { let Asm = cost; }
  |                                                                 ^^^^
*/
