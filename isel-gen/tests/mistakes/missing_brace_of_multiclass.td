include "machine.td"
multiclass Halts {
  def _now : Inst<(outs), (ins), "halt">;

defm HALT : Halts;
def NOP : Inst<(outs), (ins), "nop">;

/* MESSAGES
error: expected `}`
 --> tests/mistakes/missing_brace_of_multiclass.td:3:42
  |
2 | multiclass Halts {
  |                  - to close this
3 |   def _now : Inst<(outs), (ins), "halt">;
  |                                          ^
*/
