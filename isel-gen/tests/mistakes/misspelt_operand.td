include "machine.td"
def NEG : Inst<(outs i32:$result), (ins i32:$source), "neg $result, $sorce">;

/* MESSAGES
error: `$sorce` is not an operand or a modifier
 --> tests/mistakes/misspelt_operand.td:2:55
  |
2 | def NEG : Inst<(outs i32:$result), (ins i32:$source), "neg $result, $sorce">;
  |                                                       ^^^^^^^^^^^^^^^^^^^^^
  |
  = help: did you mean `source`?
*/
