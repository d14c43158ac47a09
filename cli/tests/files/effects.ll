; RUN: -mcpu=sm_80
; Equal pure nodes merge and unused ones go. Volatile, atomic and convergent ones stay, in order.
define i32 @effects(ptr %p, i32 %a) {
  %unused = load i32, ptr %p
  %v1 = load volatile i32, ptr %p
  %v2 = load volatile i32, ptr %p
  %atomic = load atomic i32, ptr %p monotonic, align 4
  %before = load i32, ptr %p
  store i32 0, ptr %p
  %after = load i32, ptr %p
  %s1 = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %a, i32 0, i32 31)
  %s2 = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %a, i32 0, i32 31)
  %x = xor i32 %before, %after
  %y = xor i32 %before, %after
  %r = add i32 %x, %y
  ret i32 %r
}

; EXPECTED:
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .func (.param .b32 _result0) effects(
;     .param .b64 _param0,
;     .param .b32 _param1)
; {
;     .reg .b32 %r<11>;
;     .reg .b64 %rd<2>;
;     ld.param.b64 %rd1, [_param0];
;     ld.param.b32 %r1, [_param1];
;     ld.volatile.b32 %r2, [%rd1];
;     ld.volatile.b32 %r3, [%rd1];
;     ld.relaxed.sys.b32 %r4, [%rd1];
;     ld.b32 %r5, [%rd1];
;     st.b32 [%rd1], 0;
;     ld.b32 %r6, [%rd1];
;     shfl.sync.idx.b32 %r7, %r1, 0, 31, -1;
;     shfl.sync.idx.b32 %r8, %r1, 0, 31, -1;
;     xor.b32 %r9, %r5, %r6;
;     add.s32 %r10, %r9, %r9;
;     st.param.b32 [_result0], %r10;
;     ret;
; }
