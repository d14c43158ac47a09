include "machine.td"
def : Pat<(sub i32:$a, imm:$c), (ADD $a, $a)>, When<(rust_test [{ c % 3 == == 0 }], $c)>;

/* MESSAGES
error: this is not Rust: expected an expression
 --> tests/mistakes/rust_syntax.td:2:76
  |
2 | def : Pat<(sub i32:$a, imm:$c), (ADD $a, $a)>, When<(rust_test [{ c % 3 == == 0 }], $c)>;
  |                                                                            ^
*/
