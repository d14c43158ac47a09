; RUN: -mcpu=sm_80
; A small leaf is inlined. A slot becomes registers through a pointer in another slot, a copy and a read of other width.
define internal void @bump(ptr %p) {
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  ret void
}

define i64 @promoted(ptr %from, i1 %c) {
entry:
  %pair = alloca { i32, i32 }, align 8
  %holder = alloca ptr
  call void @llvm.memcpy.p0.p0.i64(ptr %pair, ptr align 4 %from, i64 8, i1 false)
  %second = getelementptr i8, ptr %pair, i64 4
  store ptr %second, ptr %holder
  br i1 %c, label %then, label %done
then:
  %p = load ptr, ptr %holder
  call void @bump(ptr %p)
  br label %done
done:
  %both = load i64, ptr %pair
  ret i64 %both
}

; EXPECTED:
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .func (.param .b64 _result0) promoted(
;     .param .b64 _param0,
;     .param .b32 _param1)
; {
;     .reg .pred %p<2>;
;     .reg .b32 %r<7>;
;     .reg .b64 %rd<6>;
;     ld.param.b64 %rd1, [_param0];
;     ld.param.b32 %r1, [_param1];
;     and.b32 %r2, %r1, 1;
;     setp.ne.b32 %p1, %r2, 0;
;     ld.b32 %r3, [%rd1];
;     ld.b32 %r4, [%rd1+4];
;     mov.b32 %r5, %r4;
;     @!%p1 bra $_L3;
;     add.s32 %r6, %r4, 1;
;     mov.b32 %r5, %r6;
; $_L3:
;     cvt.u64.u32 %rd2, %r3;
;     cvt.u64.u32 %rd3, %r5;
;     shl.b64 %rd4, %rd3, 32;
;     or.b64 %rd5, %rd2, %rd4;
;     st.param.b64 [_result0], %rd5;
;     ret;
; }
