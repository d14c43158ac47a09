include "machine.td"
def NOP : Inst<(outs), (ins), "nop"> {
  let Cost = 1;

def HALT : Inst<(outs), (ins), "halt">;

/* MESSAGES
error: expected `}`
 --> tests/mistakes/missing_brace.td:3:16
  |
2 | def NOP : Inst<(outs), (ins), "nop"> {
  |                                      - to close this
3 |   let Cost = 1;
  |                ^
*/
