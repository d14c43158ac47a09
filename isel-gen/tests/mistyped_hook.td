include "machine.td"
def : Pat<(mul i32:$a, imm:$c), (ADD $a, $a)>,
    When<(rust_test [{ c % 3 }], $c)>;
