include "machine.td"
def LOAD : Inst<(outs i32:$d), (ins i32:$a, Imm<i32>:$n), "load $d, [$a + $n]">;
def : Pat<(load (add i32:$a, imm:$n)), (LOAD $a, 0)>;
def : Pat<(load (or i32:$a, imm:$n)), (LOAD $a, (constant bytes))>;
def : Pat<(load (xor i32:$a, i32)), (LOAD $a, 0)>;
// A guard that reads a constant is use enough, and a node's name may follow its operation.
def : Pat<(load (sub:$sum i32:$a, imm:$n)), (LOAD $a, 0)>, When<(and (seteq $n, 0), (one_use $sum))>;

/* MESSAGES
error: `$n` is matched but never used
 --> tests/mistakes/dropped_without_a_trace.td:3:30
  |
3 | def : Pat<(load (add i32:$a, imm:$n)), (LOAD $a, 0)>;
  |                              ^^^^^^

error: `$n` is matched but never used
 --> tests/mistakes/dropped_without_a_trace.td:4:29
  |
4 | def : Pat<(load (or i32:$a, imm:$n)), (LOAD $a, (constant bytes))>;
  |                             ^^^^^^

error: this is matched but never used
 --> tests/mistakes/dropped_without_a_trace.td:5:30
  |
5 | def : Pat<(load (xor i32:$a, i32)), (LOAD $a, 0)>;
  |                              ^^^
*/
