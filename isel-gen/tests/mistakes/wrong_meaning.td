include "machine.td"
def NEG : Inst<(outs i32:$d), (ins i32:$a), "neg $d, $a">, Means<(neg $b)>;
def HALT : Inst<(outs), (ins), "halt">, Means<(value 0)>;

/* MESSAGES
error: `$b` is not bound by the pattern
 --> tests/mistakes/wrong_meaning.td:2:71
  |
2 | def NEG : Inst<(outs i32:$d), (ins i32:$a), "neg $d, $a">, Means<(neg $b)>;
  |                                                                       ^^

error: a meaning is the value of the first out, and there is none
 --> tests/mistakes/wrong_meaning.td:3:47
  |
3 | def HALT : Inst<(outs), (ins), "halt">, Means<(value 0)>;
  |                                               ^^^^^^^^^
*/
