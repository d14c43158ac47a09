include "machine.td"
def NOP : Inst<(outs), (ins) "nop">;
def HALT : Inst<(outs), (ins), "halt">;
def : Pat<(sub $a, $b), (ADD $a $b)>;

/* MESSAGES
error: expected `,` or `>`, found a string
 --> tests/mistakes/several_syntax_errors.td:2:29
  |
2 | def NOP : Inst<(outs), (ins) "nop">;
  |                             ^

error: expected `)` or `,`, found `$`
 --> tests/mistakes/several_syntax_errors.td:4:32
  |
4 | def : Pat<(sub $a, $b), (ADD $a $b)>;
  |                                ^
*/
