include "machine.td"
def MUL : Inst<(outs Byte:$d), (ins i32:$a, i32:$b), "mul $d, $a, $b", (mul $a, $b)>;

/* MESSAGES
error: the class `Byte` holds `i8`, but this result is `i32`
 --> tests/mistakes/wrong_register_class.td:2:22
  |
2 | def MUL : Inst<(outs Byte:$d), (ins i32:$a, i32:$b), "mul $d, $a, $b", (mul $a, $b)>;
  |                      ^^^^^^^        ------ this is `i32`
*/
