; RUN: -mcpu=sm_35
@count = addrspace(1) global i32 0
!nvvm.annotations = !{!0}
!0 = !{ptr addrspace(1) @count, !"managed", i32 1}

; EXPECTED:
; .version 4.0
; .target sm_35
; .address_size 64
; .visible .global .attribute(.managed) .align 4 .u32 count;
