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

include "prelude/rewrites.td"
include "prelude/widths.td"
include "prelude/integers.td"
include "prelude/floats.td"
