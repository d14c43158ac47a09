include "machine.td"
def STORE : Inst<(outs), (ins i32:$a, i32:$b), "store $a, $b">;
def : Pat<(udiv i32:$a, $b), (STORE $a, $b)>;
def : Pat<(urem i32:$a, $b), (ADD $a, (STORE $a, $b))>;
def both : Intrinsic<"both", (outs i32:$x, i32:$y), (ins i32:$a)>;
def : Pat<(both $a), (ADD $a, $a)>;

/* MESSAGES
error: `STORE` has no out, but a value is needed here
 --> tests/mistakes/no_value.td:3:30
  |
2 | def STORE : Inst<(outs), (ins i32:$a, i32:$b), "store $a, $b">;
  | --------- declared here
3 | def : Pat<(udiv i32:$a, $b), (STORE $a, $b)>;
  |                              ^^^^^^^^^^^^^^

error: `STORE` has no out, but a value is needed here
 --> tests/mistakes/no_value.td:4:39
  |
2 | def STORE : Inst<(outs), (ins i32:$a, i32:$b), "store $a, $b">;
  | --------- declared here
3 | def : Pat<(udiv i32:$a, $b), (STORE $a, $b)>;
4 | def : Pat<(urem i32:$a, $b), (ADD $a, (STORE $a, $b))>;
  |                                       ^^^^^^^^^^^^^^

error: 2 results are needed here, but `ADD` has outs for 1
  --> tests/mistakes/no_value.td:6:22
   |
 6 | def : Pat<(both $a), (ADD $a, $a)>;
   |                      ^^^^^^^^^^^^
   |
  ::: tests/machine.td:13:1
   |
13 | def ADD : Inst<(outs i32:$d), (ins i32:$a, i32:$b), "add $d, $a, $b", (add $a, $b)>;
   | ------- declared here
*/
