include "machine.td"
multiclass Step<int by> {
  def _up : Inst<(outs i8:$d), (ins i8:$a), "step $d, $a", (add $a, by)>;
}
multiclass Steps<int first> {
  foreach offset = 0...3 in
    defm _#offset : Step<!add(first, offset)>;
}
defm FAR : Steps<1000>;

/* MESSAGES
error: 1000 does not fit in 8 bits, which hold -128 to 255
 --> tests/mistakes/once_for_a_multiclass.td:3:69
  |
3 |   def _up : Inst<(outs i8:$d), (ins i8:$a), "step $d, $a", (add $a, by)>;
  |                                                                     ^^
  |
  = note: instantiated at once_for_a_multiclass.td:7, from once_for_a_multiclass.td:9
*/
