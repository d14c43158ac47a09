; RUN: cypress
; An offset into private memory is small only because its shift has wrapped.
define amdgpu_kernel void @k(ptr addrspace(1) %buffer) {
  %thread = call i32 @llvm.r600.read.tidig.x()
  %own = getelementptr [2048 x i8], ptr addrspace(1) %buffer, i32 %thread
  %array = alloca [8 x i32], align 4, addrspace(5)
  %words = load <8 x i32>, ptr addrspace(1) %own
  store <8 x i32> %words, ptr addrspace(5) %array, align 4
  %index = xor i32 %thread, 1073741825
  %offset = shl i32 %index, 2
  %address = getelementptr inbounds i8, ptr addrspace(5) %array, i32 %offset
  %word = load i32, ptr addrspace(5) %address
  store i32 %word, ptr addrspace(1) %own
  ret void
}
