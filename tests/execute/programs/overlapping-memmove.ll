; RUN: sm_80
; Moves of a length that is not known, up and down by less than that length, with and without whole words.
define ptx_kernel void @k(ptr addrspace(1) %buffer) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr [2048 x i8], ptr addrspace(1) %buffer, i32 %thread
  %length = add i32 %thread, 9
  %a = getelementptr i8, ptr addrspace(1) %own, i32 1
  call void @llvm.memmove.p1.p1.i32(ptr addrspace(1) %a, ptr addrspace(1) %own, i32 %length, i1 false)
  %b = getelementptr i8, ptr addrspace(1) %own, i32 64
  %c = getelementptr i8, ptr addrspace(1) %own, i32 68
  call void @llvm.memmove.p1.p1.i32(ptr addrspace(1) align 4 %c, ptr addrspace(1) align 4 %b, i32 %length, i1 false)
  %d = getelementptr i8, ptr addrspace(1) %own, i32 128
  %e = getelementptr i8, ptr addrspace(1) %own, i32 132
  call void @llvm.memmove.p1.p1.i32(ptr addrspace(1) align 4 %d, ptr addrspace(1) align 4 %e, i32 %length, i1 false)
  ret void
}
