; RUN: -mcpu=sm_100a
; Vectors become lists of registers, and constants choose qualifiers.
define <2 x float> @tensors(ptr addrspace(6) %t, i64 %b, <4 x i32> %off, <2 x float> %x) {
  call void @llvm.nvvm.tcgen05.mma.tensor.disable_output_lane.cg1(ptr addrspace(6) %t, ptr addrspace(6) %t, i64 %b, i32 5, i1 true, <4 x i32> %off, i32 2, i32 3)
  %row = call <2 x i32> @llvm.nvvm.tcgen05.ld.16x32bx2.x2(ptr addrspace(6) %t, i64 8, i1 true)
  %reals = bitcast <2 x i32> %row to <2 x float>
  %sum = fadd <2 x float> %reals, %x
  ret <2 x float> %sum
}
