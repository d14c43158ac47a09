include "machine.td"
def NEG : Inst<(outs i32:$d), (ins i32:$a), "neg $d">;
def NOT : Inst<(outs i32:$d), (ins i32:$a), "not $d, $a"> { bits<4> d; bits<8> Inst = {0b1010, d}; }
def NOP : Inst<(outs), (ins), "nop"> { bits<16> Inst; let Inst{11...1} = 0; }

/* MESSAGES
error: the assembly string does not mention `$a`
 --> tests/mistakes/operand_left_out.td:2:45
  |
2 | def NEG : Inst<(outs i32:$d), (ins i32:$a), "neg $d">;
  |                                    ------   ^^^^^^^^
  |                                    |
  |                                    declared here
  |
  = help: if that is meant, list it in `Unprinted`

error: the encoding does not hold `$a`
 --> tests/mistakes/operand_left_out.td:3:36
  |
3 | def NOT : Inst<(outs i32:$d), (ins i32:$a), "not $d, $a"> { bits<4> d; bits<8> Inst = {0b1010, d}; }
  | ------- in this instruction        ^^^^^^
  |
  = help: if that is meant, list it in `Unencoded`

error: the encoding leaves `Inst{15...12, 0}` unset
 --> tests/mistakes/operand_left_out.td:4:49
  |
4 | def NOP : Inst<(outs), (ins), "nop"> { bits<16> Inst; let Inst{11...1} = 0; }
  | ------- in this instruction                     ^^^^
*/
