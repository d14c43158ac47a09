; RUN: sm_90 ptx84
; RUN: sm_90 ptx84 short-ptr
; What random programs seldom need: a loop of 128-bit exchanges, a cast of an unknown pointer, and the stack's top.
define ptx_kernel void @k(ptr addrspace(1) %buffer) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr [2048 x i8], ptr addrspace(1) %buffer, i32 %thread
  %old = atomicrmw nand ptr addrspace(1) %own, i128 -77 monotonic
  %slot = alloca ptr
  %words = alloca i64
  store volatile ptr %words, ptr %slot
  %unknown = load volatile ptr, ptr %slot
  %local = addrspacecast ptr %unknown to ptr addrspace(5)
  %low = trunc i128 %old to i64
  store i64 %low, ptr addrspace(5) %local
  %top = call ptr addrspace(5) @llvm.stacksave.p5()
  %count = add i32 %thread, 1
  %array = alloca i64, i32 %count
  store volatile i64 1, ptr %array
  call void @llvm.stackrestore.p5(ptr addrspace(5) %top)
  %back = load i64, ptr %words
  %out = getelementptr i8, ptr addrspace(1) %own, i32 16
  store i64 %back, ptr addrspace(1) %out
  ret void
}
