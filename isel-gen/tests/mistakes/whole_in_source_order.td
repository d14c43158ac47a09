include "machine.td"
def : Pat<(sub i32:$a, $b), (ADD $a, $b)>;
include "repeated_rule.td"
def : Pat<(xor i32:$a, $b), (ADD $a, $b)>;

/* MESSAGES
error: for $a = 0, $b = 1 the pattern gives 0xffffffff, but the instruction gives 1
 --> tests/mistakes/whole_in_source_order.td:2:1
  |
2 | def : Pat<(sub i32:$a, $b), (ADD $a, $b)>;
  | ^^^ as `(sub i32, i32)`

error: this pattern is given twice
  --> tests/repeated_rule.td:1:1
   |
 1 | def : Pat<(add i32:$a, $b), (ADD $a, $b)>;
   | ^^^
   |
  ::: tests/machine.td:13:1
   |
13 | def ADD : Inst<(outs i32:$d), (ins i32:$a, i32:$b), "add $d, $a, $b", (add $a, $b)>;
   | ------- also here

error: for $a = 1, $b = 1 the pattern gives 0, but the instruction gives 2
 --> tests/mistakes/whole_in_source_order.td:4:1
  |
4 | def : Pat<(xor i32:$a, $b), (ADD $a, $b)>;
  | ^^^ as `(xor i32, i32)`
*/
