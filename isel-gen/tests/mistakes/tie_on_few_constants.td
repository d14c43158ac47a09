include "machine.td"
class Times<string asm, dag guard> : Inst<(outs i32:$d), (ins i32:$a, imm:$n), asm # " $d, $a, $n", (mul $a, $n)>, When<guard>;
def LARGE : Times<"large", (setuge $n, 1000)>;
def SMALL : Times<"small", (setule $n, 1000)>;
class Over<string asm, dag guard> : Inst<(outs i32:$d), (ins i32:$a, imm:$n), asm # " $d, $a, $n", (udiv $a, $n)>, When<guard>;
def NINE : Over<"nine", (setult $n, 9)>;
def SIX : Over<"six", (setult $n, 6)>;
def ZERO : Over<"zero", (seteq $n, 0)> { let Priority = 1; }

/* MESSAGES
error: two patterns of equal cost match `(mul i32, 1000)`
 --> tests/mistakes/tie_on_few_constants.td:4:1
  |
3 | def LARGE : Times<"large", (setuge $n, 1000)>;
  | --------- the other one
4 | def SMALL : Times<"small", (setule $n, 1000)>;
  | ^^^^^^^^^
  |
  = help: give one a `Cost` or a `Priority`

error: two patterns of equal cost match `(udiv i32, 1)`
 --> tests/mistakes/tie_on_few_constants.td:7:1
  |
6 | def NINE : Over<"nine", (setult $n, 9)>;
  | -------- the other one
7 | def SIX : Over<"six", (setult $n, 6)>;
  | ^^^^^^^
  |
  = help: give one a `Cost` or a `Priority`
*/
