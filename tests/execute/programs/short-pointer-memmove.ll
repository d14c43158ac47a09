; RUN: sm_80 short-ptr
; One side of a `memmove` is a short pointer, and the other a generic one that was made of it.
define ptx_kernel void @k(ptr addrspace(1) %buffer) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr [2048 x i8], ptr addrspace(1) %buffer, i32 %thread
  %slot = alloca [16 x i8], align 16
  %local = addrspacecast ptr %slot to ptr addrspace(5)
  %bytes = load <4 x i32>, ptr addrspace(1) %own
  store <4 x i32> %bytes, ptr %slot
  %second = getelementptr inbounds i8, ptr addrspace(5) %local, i32 1
  %generic = addrspacecast ptr addrspace(5) %second to ptr
  %to = getelementptr inbounds i8, ptr addrspace(5) %local, i32 3
  call void @llvm.memmove.p5.p0.i32(ptr addrspace(5) %to, ptr %generic, i32 %thread, i1 false)
  %moved = load <4 x i32>, ptr %slot
  store <4 x i32> %moved, ptr addrspace(1) %own
  ret void
}
