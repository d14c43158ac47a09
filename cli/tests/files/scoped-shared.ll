; RUN: -mcpu=sm_80
; A scoped atomic on a shared pointer stays in shared memory, and an alias may be an offset in any space.
@words = internal addrspace(1) global [2 x i32] zeroinitializer
@second = internal alias i32, getelementptr (i8, ptr addrspace(1) @words, i64 4)

define void @add(ptr addrspace(3) %p) {
  %old = call i32 @llvm.nvvm.atomic.add.gen.i.cta.i32.p3(ptr addrspace(3) %p, i32 1)
  store i32 %old, ptr addrspace(1) @second
  ret void
}

; EXPECTED:
; .version 7.0
; .target sm_80
; .address_size 64
; .global .align 4 .u8 words[8];
; .visible .func add(
;     .param .b64 _param0)
; {
;     .reg .b32 %r<2>;
;     .reg .b64 %rd<2>;
;     ld.param.b64 %rd1, [_param0];
;     atom.cta.shared.add.s32 %r1, [%rd1], 1;
;     st.global.b32 [words+4], %r1;
;     ret;
; }
