include "machine.td"
class WithNumber<Node op, dag condition, int cost>
    : Inst<(outs i32:$d), (ins i32:$a, Imm<i32, condition>:$n), "op $d, $a, $n", (op $a, $n)> {
  let Cost = cost;
}
def LONG : WithNumber<add, (setult (add (signed $imm), 0x8000), 0x10000), 0>;
def SHORT : WithNumber<add, (and (setsge (signed $imm), -16), (setslt (signed $imm), 16)), 1>;
// Each of these wins for one constant.
def HIGHER : WithNumber<add, (and (setuge $imm, 100), (setule $imm, 0x8000)), 2>;
def LOWER : WithNumber<add, (and (setuge $imm, 0xffff7fff), (setne $imm, 0xffffffff)), 3>;

/* MESSAGES
error: this pattern can never win
 --> tests/mistakes/hidden_by_a_range.td:7:1
  |
6 | def LONG : WithNumber<add, (setult (add (signed $imm), 0x8000), 0x10000), 0>;
  | -------- this one matches first
7 | def SHORT : WithNumber<add, (and (setsge (signed $imm), -16), (setslt (signed $imm), 16)), 1>;
  | ^^^^^^^^^
*/
