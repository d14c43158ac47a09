; RUN: -mcpu=sm_80
; A byval that is only read stays in the parameter space. One that is written is copied.
define ptx_kernel void @read(ptr byval([4 x i32]) %v, i64 %i, ptr %out) {
  %p = getelementptr inbounds i32, ptr %v, i64 %i
  %q = addrspacecast ptr %p to ptr addrspace(101)
  %x = load i32, ptr addrspace(101) %q
  store i32 %x, ptr %out
  ret void
}

; The stack has no atomics, and the callee's attributes count even if the call lacks them.
declare void @callee(i8 signext, ptr byval(i64))
define ptx_kernel void @written(ptr byval([2 x i32]) align 8 %v, i64 %i, i8 %n) {
  %p = getelementptr i32, ptr %v, i64 %i
  %old = atomicrmw add ptr %p, i32 1 seq_cst
  call void @callee(i8 %n, ptr %v)
  ret void
}

; EXPECTED:
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .entry read(
;     .param .align 4 .b8 _param0[16],
;     .param .u64 _param1,
;     .param .u64 .ptr .align 1 _param2)
; {
;     .reg .b32 %r<2>;
;     .reg .b64 %rd<7>;
;     ld.param.b64 %rd1, [_param1];
;     ld.param.b64 %rd2, [_param2];
;     cvta.to.global.u64 %rd3, %rd2;
;     shl.b64 %rd4, %rd1, 2;
;     mov.b64 %rd5, _param0;
;     add.s64 %rd6, %rd5, %rd4;
;     ld.param.b32 %r1, [%rd6];
;     st.global.b32 [%rd3], %r1;
;     ret;
; }
; .extern .func callee(
;     .param .b32 _param0,
;     .param .align 8 .b8 _param1[8]);
; .visible .entry written(
;     .param .align 8 .b8 _param0[8],
;     .param .u64 _param1,
;     .param .u8 _param2)
; {
;     .local .align 8 .b8 _stack0[8];
;     .reg .b16 %rs<2>;
;     .reg .b32 %r<4>;
;     .reg .b64 %rd<7>;
;     ld.param.b64 %rd1, [_param0];
;     st.local.b64 [_stack0], %rd1;
;     ld.param.b64 %rd2, [_param1];
;     ld.param.b8 %rs1, [_param2];
;     shl.b64 %rd3, %rd2, 2;
;     mov.b64 %rd4, _stack0;
;     add.s64 %rd5, %rd4, %rd3;
;     ld.local.b32 %r1, [%rd5];
;     add.s32 %r2, %r1, 1;
;     st.local.b32 [%rd5], %r2;
;     {
;     .param .b32 _arg0;
;     .param .align 8 .b8 _arg1[8];
;     cvt.s32.s8 %r3, %rs1;
;     st.param.b32 [_arg0], %r3;
;     ld.local.b64 %rd6, [_stack0];
;     st.param.b64 [_arg1], %rd6;
;     call.uni callee, (_arg0, _arg1);
;     }
;     ret;
; }
