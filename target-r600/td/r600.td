// AMD's Evergreen, Northern Islands and Cayman, for compute kernels.

include "prelude.td"

include "chips.td"
include "formats.td"
include "moves.td"
include "integer.td"
include "float.td"
include "compare.td"
include "memory.td"
include "local.td"
include "private.td"
include "input.td"
include "control.td"
