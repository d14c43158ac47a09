include "machine.td"
def : Pat<(fadd f32:$a, $b), (ADD $a, $b)>;
def : Pat<(fsub f32:$a, $b), (ADD $a, $b)>;
def : Pat<(i32 (fptosi f32:$a)), (ADD $a, $a)>;

/* MESSAGES
error: `$d` holds `i32`, but this result is `f32`
  --> tests/mistakes/wrong_types_for_an_instruction.td:2:30
   |
 2 | def : Pat<(fadd f32:$a, $b), (ADD $a, $b)>;
   |                 ------       ^^^^^^^^^^^^
   |                 |
   |                 this is `f32`
   |
  ::: tests/machine.td:13:22
   |
13 | def ADD : Inst<(outs i32:$d), (ins i32:$a, i32:$b), "add $d, $a, $b", (add $a, $b)>;
   |                      ------ declared here

error: `$d` holds `i32`, but this result is `f32`
  --> tests/mistakes/wrong_types_for_an_instruction.td:3:30
   |
 3 | def : Pat<(fsub f32:$a, $b), (ADD $a, $b)>;
   |                 ------       ^^^^^^^^^^^^
   |                 |
   |                 this is `f32`
   |
  ::: tests/machine.td:13:22
   |
13 | def ADD : Inst<(outs i32:$d), (ins i32:$a, i32:$b), "add $d, $a, $b", (add $a, $b)>;
   |                      ------ declared here

error: `$a` takes `i32`, but this is `f32`
  --> tests/mistakes/wrong_types_for_an_instruction.td:4:39
   |
 4 | def : Pat<(i32 (fptosi f32:$a)), (ADD $a, $a)>;
   |                        ------         ^^
   |                        |
   |                        the type comes from here
   |
  ::: tests/machine.td:13:36
   |
13 | def ADD : Inst<(outs i32:$d), (ins i32:$a, i32:$b), "add $d, $a, $b", (add $a, $b)>;
   |                                    ------ declared here
*/
