include "machine.td"
def twice : Fragment<(ins $x), (add $x, $x)>;
defvar nested = !foldl((i32 $a), !range(40), inner, index, (twice inner));
def : Rewrite<nested, (value $a)>;
def : Rewrite<(add (not $a), (not $b), (not $c), (not $d), (not $e), (not $f), (not $g), (not $h), (not $i), (not $j)),
              (value $a)>;

/* MESSAGES
error: with its fragments, this has more than 2000 parts
 --> tests/mistakes/too_large.td:4:15
  |
4 | def : Rewrite<nested, (value $a)>;
  |               ^^^^^^

error: this can match in more than 256 ways
 --> tests/mistakes/too_large.td:5:15
  |
5 | def : Rewrite<(add (not $a), (not $b), (not $c), (not $d), (not $e), (not $f), (not $g), (not $h), (not $i), (not $j)),
  |               ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
*/
