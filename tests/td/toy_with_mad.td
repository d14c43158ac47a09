include "toy.td"

def MAD : Inst<(outs i32:$d), (ins i32:$a, i32:$b, i32:$c), "mad $d, $a, $b, $c", (add (mul $a, $b), $c)>;
