include "machine.td"
def NEG : Inst<(outs i32:$d), (ins i32:$from), "neg $d, $from"> { let Unprinted = ["form"]; }
class Step<bits<4> code> : Inst<(outs i32:$d), (ins), "step $d"> { bits<4> d; bits<8> Inst = {code, d}; }
def UP : Step<1> { let Shortened = ["e"]; }
def DOWN : Step<2> { let Unencoded = ["$d"]; }
// It is enough that one instruction of a class has the operand.
class Wait<dag operands> : Inst<(outs), operands, "wait"> { let Unprinted = ["time"]; }
def WAIT : Wait<(ins)>;
def WAIT_FOR : Wait<(ins imm:$time)>;

/* MESSAGES
error: `form` is `Unprinted`, but is not an operand
 --> tests/mistakes/exempt_but_unknown.td:2:83
  |
2 | def NEG : Inst<(outs i32:$d), (ins i32:$from), "neg $d, $from"> { let Unprinted = ["form"]; }
  |                                                                                   ^^^^^^^^
  |
  = help: did you mean `from`?

error: `e` is `Shortened`, but is not an operand
 --> tests/mistakes/exempt_but_unknown.td:4:36
  |
4 | def UP : Step<1> { let Shortened = ["e"]; }
  |                                    ^^^^^

error: `$d` is `Unencoded`, but is not an operand
 --> tests/mistakes/exempt_but_unknown.td:5:38
  |
5 | def DOWN : Step<2> { let Unencoded = ["$d"]; }
  |                                      ^^^^^^
  |
  = help: did you mean `d`?
*/
