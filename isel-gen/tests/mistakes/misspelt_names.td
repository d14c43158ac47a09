include "machine.td"
def NOP : Inzt<(outs), (ins), "nop">;
def HALT : Inst<(outs), (ins), "halt"> { let Cots = 1; }
def : Pat<(subb i32:$a, $b), (ADD $a, $b)>;
def : Pat<(sub i23:$a, $b), (ADD $a, $b)>;
def MUL : Inst<(outs), (ins), "mul">, Requires<[HasMultipy]>;

/* MESSAGES
error: unknown class `Inzt`
 --> tests/mistakes/misspelt_names.td:2:11
  |
2 | def NOP : Inzt<(outs), (ins), "nop">;
  |           ^^^^
  |
  = help: did you mean `Inst`?

error: unknown field `Cots`
 --> tests/mistakes/misspelt_names.td:3:46
  |
3 | def HALT : Inst<(outs), (ins), "halt"> { let Cots = 1; }
  |                                              ^^^^
  |
  = help: did you mean `Cost`?

error: unknown name `subb`
 --> tests/mistakes/misspelt_names.td:4:12
  |
4 | def : Pat<(subb i32:$a, $b), (ADD $a, $b)>;
  |            ^^^^
  |
  = help: did you mean `sub`?

error: unknown name `i23`
 --> tests/mistakes/misspelt_names.td:5:16
  |
5 | def : Pat<(sub i23:$a, $b), (ADD $a, $b)>;
  |                ^^^
  |
  = help: did you mean `i32`?

error: unknown name `HasMultipy`
 --> tests/mistakes/misspelt_names.td:6:49
  |
6 | def MUL : Inst<(outs), (ins), "mul">, Requires<[HasMultipy]>;
  |                                                 ^^^^^^^^^^
  |
  = help: did you mean `HasMultiply`?
*/
