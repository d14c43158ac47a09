include "machine.td"
def : Pat<(sub i32:$a, $b), (ADD $a, $c)>;
def NEG : Inst<(outs i32:$d), (ins i32:$a), "neg $d, $b">;
def IsOdd : Feature<(fadd Version, 1), "an odd chip">;
def : Chip<"odd", (with 3:$Vershun)>;
// These only follow from the above.
def : Pat<(sub 0, i32:$a), (NEG $a)>;
def Small : Imm<i32, (and IsOdd, (setult $imm, 8))>;
def INC : Inst<(outs i32:$d), (ins i32:$a, Small:$n), "inc $d, $a, $n">;
def : Pat<(add i32:$a, imm:$n), (INC $a, $n)>;

/* MESSAGES
error: `$c` is not bound by the pattern
 --> tests/mistakes/in_source_order.td:2:38
  |
2 | def : Pat<(sub i32:$a, $b), (ADD $a, $c)>;
  |                                      ^^

error: `$b` is not an operand or a modifier
 --> tests/mistakes/in_source_order.td:3:45
  |
3 | def NEG : Inst<(outs i32:$d), (ins i32:$a), "neg $d, $b">;
  |                                             ^^^^^^^^^^^^

error: `fadd` cannot be part of a guard
 --> tests/mistakes/in_source_order.td:4:21
  |
4 | def IsOdd : Feature<(fadd Version, 1), "an odd chip">;
  |                     ^^^^^^^^^^^^^^^^^

error: `$Vershun` is not a setting
 --> tests/mistakes/in_source_order.td:5:25
  |
5 | def : Chip<"odd", (with 3:$Vershun)>;
  |                         ^^^^^^^^^^
  |
  = help: did you mean `Version`?
*/
