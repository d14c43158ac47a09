include "machine.td"
multiclass Double<Node op> {
  def : Pat<(op i32:$a, 1), (ADD $a, $a)>;
}
defm : Double<shl>;
defm : Double<shl>;

/* MESSAGES
error: this pattern is given twice
 --> tests/mistakes/twice_by_a_multiclass.td:3:3
  |
3 |   def : Pat<(op i32:$a, 1), (ADD $a, $a)>;
  |   ^^^
4 | }
5 | defm : Double<shl>;
  | --- also here
  |
  = note: instantiated at twice_by_a_multiclass.td:6
*/
