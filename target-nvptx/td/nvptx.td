// NVIDIA's PTX, for 64-bit addresses.

include "prelude.td"

include "chips.td"
include "registers.td"
include "integer.td"
include "float.td"
include "convert.td"
include "memory.td"
include "atomic.td"
include "control.td"
include "intrinsics/common.td"
include "intrinsics/arithmetic.td"
include "intrinsics/special_registers.td"
include "intrinsics/synchronisation.td"
include "intrinsics/memory.td"
include "intrinsics/matrix.td"
