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
