include "machine.td"
def NOP : Inst<(outs), (ins), "nop">

def HALT : Inst<(outs), (ins), "halt">;

/* MESSAGES
error: expected `;`, found `def`
 --> tests/mistakes/missing_semicolon.td:2:37
  |
2 | def NOP : Inst<(outs), (ins), "nop">
  |                                     ^
*/
