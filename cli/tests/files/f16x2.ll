; RUN: -mcpu=sm_53
; A constant pair reaches a packed instruction through one 32-bit move.
define <2 x half> @add(<2 x half> %a) {
  %r = fadd <2 x half> %a, <half 1.0, half 2.0>
  ret <2 x half> %r
}

; EXPECTED:
; .version 4.2
; .target sm_53
; .address_size 64
; .visible .func (.param .align 4 .b8 _result0[4]) add(
;     .param .align 4 .b8 _param0[4])
; {
;     .reg .b32 %r<4>;
;     ld.param.b32 %r1, [_param0];
;     mov.b32 %r2, 1073757184;
;     add.rn.f16x2 %r3, %r1, %r2;
;     st.param.b32 [_result0], %r3;
;     ret;
; }
