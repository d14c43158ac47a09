; RUN: -mcpu=sm_80
; LLVM 23's spelling of the modes for denormals.
define float @flushed(float %x) denormal_fpenv(ieee, float: preservesign|preservesign) {
  %y = fadd float %x, %x
  ret float %y
}
define float @kept(float %x) denormal_fpenv(preservesign, float: ieee) {
  %y = fadd float %x, %x
  ret float %y
}

; EXPECTED:
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .func (.param .b32 _result0) flushed(
;     .param .b32 _param0)
; {
;     .reg .b32 %r<3>;
;     ld.param.f32 %r1, [_param0];
;     add.rn.ftz.f32 %r2, %r1, %r1;
;     st.param.f32 [_result0], %r2;
;     ret;
; }
; .visible .func (.param .b32 _result0) kept(
;     .param .b32 _param0)
; {
;     .reg .b32 %r<3>;
;     ld.param.f32 %r1, [_param0];
;     add.rn.f32 %r2, %r1, %r1;
;     st.param.f32 [_result0], %r2;
;     ret;
; }
