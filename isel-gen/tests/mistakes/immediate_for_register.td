include "machine.td"
def : Pat<(fsub v2f16:$a, imm:$b), (ADD_f16x2 $a, $b)>;

/* MESSAGES
error: `$b` takes only a register, not an immediate
  --> tests/mistakes/immediate_for_register.td:2:51
   |
 2 | def : Pat<(fsub v2f16:$a, imm:$b), (ADD_f16x2 $a, $b)>;
   |                                                   ^^
   |
  ::: tests/machine.td:14:54
   |
14 | def ADD_f16x2 : Inst<(outs v2f16:$d), (ins v2f16:$a, v2f16:$b), "add.f16x2 $d, $a, $b", (fadd $a, $b)>;
   |                                                      -------- declared here
*/
