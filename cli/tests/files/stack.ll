; RUN: -mcpu=sm_80
; A loop that an expansion makes does not turn a later slot into a dynamic one.
define ptr @slot(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 100, i1 false)
  %slot = alloca i32
  ret ptr %slot
}

; EXPECTED:
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .func (.param .b64 _result0) slot(
;     .param .b64 _param0)
; {
;     .local .align 4 .b8 _stack0[4];
;     .reg .pred %p<2>;
;     .reg .b64 %rd<8>;
;     ld.param.b64 %rd1, [_param0];
;     mov.b64 %rd2, 0;
; $_L1:
;     mov.b64 %rd3, %rd2;
;     add.s64 %rd4, %rd3, 1;
;     add.s64 %rd5, %rd1, %rd3;
;     st.b8 [%rd5], 0;
;     setp.ne.b64 %p1, %rd4, 100;
;     mov.b64 %rd2, %rd4;
;     @%p1 bra $_L1;
;     mov.b64 %rd6, _stack0;
;     cvta.local.u64 %rd7, %rd6;
;     st.param.b64 [_result0], %rd7;
;     ret;
; }
