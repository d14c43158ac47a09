; RUN: -mcpu=sm_80
; Narrow scalars widen as their attributes say. i128 and bfloat travel as bytes.
declare signext i8 @callee(i8 zeroext, i128, bfloat)

define signext i8 @caller(i8 %a, i128 %b, ptr %f) {
  %r = call signext i8 @callee(i8 zeroext %a, i128 %b, bfloat 1.0)
  call void (i32, ...) %f(i32 1, i8 %r, double 2.0)
  ret i8 %r
}

; EXPECTED:
; .version 7.0
; .target sm_80
; .address_size 64
; .extern .func (.param .b32 _result0) callee(
;     .param .b32 _param0,
;     .param .align 16 .b8 _param1[16],
;     .param .align 2 .b8 _param2[2]);
; .visible .func (.param .b32 _result0) caller(
;     .param .b32 _param0,
;     .param .align 16 .b8 _param1[16],
;     .param .b64 _param2)
; {
;     .local .align 8 .b8 _stack0[16];
;     .reg .b16 %rs<2>;
;     .reg .b32 %r<5>;
;     .reg .b64 %rd<6>;
;     ld.param.b32 %r1, [_param0];
;     ld.param.v2.b64 {%rd1, %rd2}, [_param1];
;     ld.param.b64 %rd3, [_param2];
;     {
;     .param .b32 _arg0;
;     .param .align 16 .b8 _arg1[16];
;     .param .align 2 .b8 _arg2[2];
;     .param .b32 _returned0;
;     and.b32 %r2, %r1, 255;
;     st.param.b32 [_arg0], %r2;
;     st.param.v2.b64 [_arg1], {%rd1, %rd2};
;     st.param.b16 [_arg2], 0x3F80;
;     call.uni (_returned0), callee, (_arg0, _arg1, _arg2);
;     ld.param.b32 %r3, [_returned0];
;     cvt.u16.u32 %rs1, %r3;
;     }
;     st.local.b8 [_stack0], %rs1;
;     st.local.f64 [_stack0+8], 0d4000000000000000;
;     mov.b64 %rd4, _stack0;
;     cvta.local.u64 %rd5, %rd4;
;     {
;     .param .b32 _arg0;
;     .param .b64 _arg1;
;     st.param.b32 [_arg0], 1;
;     st.param.b64 [_arg1], %rd5;
;     _prototype60: .callprototype _ (.param .b32 _, .param .b64 _);
;     call %rd3, (_arg0, _arg1), _prototype60;
;     }
;     cvt.s32.s8 %r4, %r3;
;     st.param.b32 [_result0], %r4;
;     ret;
; }
