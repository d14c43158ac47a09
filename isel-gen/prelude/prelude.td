// What every description starts with: the classes, the generic nodes, and the rules that all targets share.

include "prelude/classes.td"
include "prelude/nodes.td"

def not : Fragment<(ins $x), (xor $x, -1)>;
def neg : Fragment<(ins $x), (sub 0, $x)>;
def is_negative : Fragment<(ins $x), (setslt $x, 0)>;
// These three are for integers as wide as T.
def top_index : Fragment<(ins), (sub width, 1)>;
def sign_bit : Fragment<(ins), (shl 1, top_index)>;
def sign_mask : Fragment<(ins $x), (sra $x, top_index)>;
// Funnel shifts by less than the width. The shift by one keeps the other count below the width too.
def shift_left_into : Fragment<(ins $a, $b, $n), (or (shl $a, $n), (srl (srl $b, 1), (sub top_index, $n)))>;
def shift_right_into : Fragment<(ins $a, $b, $n), (or (shl (shl $a, 1), (sub top_index, $n)), (srl $b, $n))>;

include "prelude/rewrites.td"
include "prelude/widths.td"
include "prelude/integers.td"
include "prelude/floats.td"
