include "toy.td"

def MAD : Inst<(outs i32:$d), (ins i32:$a, i32:$b, i32:$c), "mad $d, $a, $b, $c", (add (mul $a, $b), $c)>;

def ADD_THIRDS : Inst<(outs i32:$d), (ins i32:$a, Imm<i32>:$thirds), "add3 $d, $a, $thirds">;
def : Pat<(add i32:$a, imm:$c), (ADD_THIRDS $a, (constant (rust_value [{ c / 3 }], $c)))>,
      When<(rust_test [{ c.is_multiple_of(3) }], $c)>;
