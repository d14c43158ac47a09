; RUN: cypress
; RUN: cedar
; The product is half way between two `bfloat`s, and an addend that a float would lose decides.
define amdgpu_kernel void @k(ptr addrspace(1) %buffer) {
  %thread = call i32 @llvm.r600.read.tidig.x()
  %own = getelementptr [2048 x i8], ptr addrspace(1) %buffer, i32 %thread
  %sign = load bfloat, ptr addrspace(1) %own
  %tiny = call bfloat @llvm.copysign.bf16(bfloat 0xR2000, bfloat %sign)
  %sum = call bfloat @llvm.fma.bf16(bfloat 0xR3F88, bfloat 0xR3F88, bfloat %tiny)
  store bfloat %sum, ptr addrspace(1) %own
  ret void
}
