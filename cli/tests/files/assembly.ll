; RUN: -mcpu=sm_80
; Several results, a tied operand, an immediate and a literal dollar.
define float @asm(i32 %a, float %b) {
  %r = call { i32, float } asm "{ shl.b32 $0, $2, ${4:c}; neg.f32 $1, $3; } // $$", "=r,=f,r,1,n"(i32 %a, float %b, i8 3)
  %f = extractvalue { i32, float } %r, 1
  ret float %f
}

; EXPECTED:
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .func (.param .b32 _result0) asm(
;     .param .b32 _param0,
;     .param .b32 _param1)
; {
;     .reg .b32 %r<4>;
;     ld.param.b32 %r1, [_param0];
;     ld.param.f32 %r2, [_param1];
;     { shl.b32 %r3, %r1, 3; neg.f32 %r2, %r2; } // $
;     st.param.f32 [_result0], %r2;
;     ret;
; }
