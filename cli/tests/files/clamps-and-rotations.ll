; RUN: -mcpu=sm_80
; `min` would turn -0 into the wrong zero, so the last select stays.
define float @clamp(float %x) {
  %is_positive = fcmp ogt float %x, 0.0
  %low = select i1 %is_positive, float %x, float 0.0
  %is_small = fcmp olt float %low, 6.0
  %high = select i1 %is_small, float %low, float 6.0
  %is_negative = fcmp olt float %high, 0.0
  %last = select i1 %is_negative, float %high, float 0.0
  ret float %last
}

define <2 x half> @pair(<2 x half> %x) {
  %is_positive = fcmp ogt <2 x half> %x, zeroinitializer
  %low = select <2 x i1> %is_positive, <2 x half> %x, <2 x half> zeroinitializer
  ret <2 x half> %low
}

define i64 @rotate(i64 %x) {
  %y = call i64 @llvm.fshr.i64(i64 %x, i64 %x, i64 14)
  ret i64 %y
}

; EXPECTED:
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .func (.param .b32 _result0) clamp(
;     .param .b32 _param0)
; {
;     .reg .pred %p<2>;
;     .reg .b32 %r<5>;
;     ld.param.f32 %r1, [_param0];
;     max.f32 %r2, %r1, 0f00000000;
;     min.f32 %r3, %r2, 0f40C00000;
;     setp.lt.f32 %p1, %r3, 0f00000000;
;     selp.f32 %r4, %r3, 0f00000000, %p1;
;     st.param.f32 [_result0], %r4;
;     ret;
; }
; .visible .func (.param .align 4 .b8 _result0[4]) pair(
;     .param .align 4 .b8 _param0[4])
; {
;     .reg .b32 %r<4>;
;     ld.param.b32 %r1, [_param0];
;     mov.b32 %r2, 0;
;     max.f16x2 %r3, %r1, %r2;
;     st.param.b32 [_result0], %r3;
;     ret;
; }
; .visible .func (.param .b64 _result0) rotate(
;     .param .b64 _param0)
; {
;     .reg .b32 %r<6>;
;     .reg .b64 %rd<3>;
;     ld.param.b64 %rd1, [_param0];
;     cvt.u32.u64 %r1, %rd1;
;     mov.b64 {%r3, %r2}, %rd1;
;     shf.l.wrap.b32 %r4, %r1, %r2, 18;
;     shf.l.wrap.b32 %r5, %r2, %r1, 18;
;     mov.b64 %rd2, {%r4, %r5};
;     st.param.b64 [_result0], %rd2;
;     ret;
; }
