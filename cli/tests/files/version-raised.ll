; RUN: -mcpu=sm_70
; `activemask` raises the version past 6.0, and the `wmma` before it must then say `.aligned`.
define void @tile(ptr %p, float %x) {
  call void @llvm.nvvm.wmma.m16n16k16.store.d.row.f32.p0(ptr %p, float %x, float %x, float %x, float %x, float %x, float %x, float %x, float %x)
  ret void
}

define i32 @pause() {
  %mask = call i32 @llvm.nvvm.activemask()
  call void @llvm.nvvm.nanosleep(i32 %mask)
  ret i32 %mask
}

; EXPECTED:
; .version 6.3
; .target sm_70
; .address_size 64
; .visible .func tile(
;     .param .b64 _param0,
;     .param .b32 _param1)
; {
;     .reg .b32 %r<2>;
;     .reg .b64 %rd<2>;
;     ld.param.b64 %rd1, [_param0];
;     ld.param.f32 %r1, [_param1];
;     wmma.store.d.sync.aligned.row.m16n16k16.f32 [%rd1], {%r1, %r1, %r1, %r1, %r1, %r1, %r1, %r1};
;     ret;
; }
; .visible .func (.param .b32 _result0) pause()
; {
;     .reg .b32 %r<2>;
;     activemask.b32 %r1;
;     nanosleep.u32 %r1;
;     st.param.b32 [_result0], %r1;
;     ret;
; }
