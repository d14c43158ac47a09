; RUN: -mcpu=sm_70
; Typed pointers and `!nvvm.annotations`, as Numba writes them.
define void @"kernel"(float addrspace(1)* %".1", i64 %".2")
{
"entry":
  %".3" = getelementptr float, float addrspace(1)* %".1", i64 %".2"
  store float 0x3FB99999A0000000, float addrspace(1)* %".3"
  ret void
}

!nvvm.annotations = !{ !0 }
!0 = !{ void (float addrspace(1)*, i64)* @"kernel", !"kernel", i32 1, !"maxntidy", i32 4 }

; EXPECTED:
; .version 6.0
; .target sm_70
; .address_size 64
; .visible .entry kernel(
;     .param .u64 .ptr .global .align 1 _param0,
;     .param .u64 _param1)
; .maxntid 1, 4
; {
;     .reg .b64 %rd<5>;
;     ld.param.b64 %rd1, [_param0];
;     ld.param.b64 %rd2, [_param1];
;     shl.b64 %rd3, %rd2, 2;
;     add.s64 %rd4, %rd1, %rd3;
;     st.global.f32 [%rd4], 0f3DCCCCCD;
;     ret;
; }
