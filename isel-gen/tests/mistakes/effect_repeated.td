include "machine.td"
def : Rewrite<(f32 (bitcast (i32 (load $p)))), (load $p)>;

/* MESSAGES
error: this would repeat a node that has an effect, at a later place
 --> tests/mistakes/effect_repeated.td:2:48
  |
2 | def : Rewrite<(f32 (bitcast (i32 (load $p)))), (load $p)>;
  |                                  ---------     ^^^^^^^^^
  |                                  |
  |                                  this stays where it is
  |
  = help: name that node, and use its value
*/
