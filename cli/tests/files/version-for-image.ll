; RUN: -mtriple=nvptx64-nvidia-nvcl -mcpu=sm_50
define ptx_kernel void @show(i64 %image) {
  ret void
}
!nvvm.annotations = !{!0}
!0 = !{ptr @show, !"rdoimage", i32 0}

; EXPECTED:
; .version 4.3
; .target sm_50, texmode_independent
; .address_size 64
; .visible .entry show(
;     .param .u64 .ptr .texref _param0)
; {
;     ret;
; }
