; RUN: -mcpu=sm_52
; Before sm_53, each lane goes through f32.
define <2 x half> @add(<2 x half> %a) {
  %r = fadd <2 x half> %a, <half 1.0, half 2.0>
  ret <2 x half> %r
}

; EXPECTED:
; .version 4.1
; .target sm_52
; .address_size 64
; .visible .func (.param .align 4 .b8 _result0[4]) add(
;     .param .align 4 .b8 _param0[4])
; {
;     .reg .b16 %rs<7>;
;     .reg .b32 %r<7>;
;     ld.param.b32 %r1, [_param0];
;     mov.b32 {%rs1, %rs2}, %r1;
;     cvt.f32.f16 %r2, %rs1;
;     add.rn.f32 %r3, %r2, 0f3F800000;
;     cvt.rn.f16.f32 %rs3, %r3;
;     mov.b32 {%rs5, %rs4}, %r1;
;     cvt.f32.f16 %r4, %rs4;
;     add.rn.f32 %r5, %r4, 0f40000000;
;     cvt.rn.f16.f32 %rs6, %r5;
;     mov.b32 %r6, {%rs3, %rs6};
;     st.param.b32 [_result0], %r6;
;     ret;
; }
