; RUN: sm_80
; Folding a conversion to a signed `i1` leaves no bit besides the sign.
define ptx_kernel void @k(ptr addrspace(1) %buffer) {
  %bits = call <2 x i1> @llvm.fptosi.sat.v2i1.v2f32(<2 x float> <float -7.0, float 3.0>)
  %wide = sext <2 x i1> %bits to <2 x i8>
  store <2 x i8> %wide, ptr addrspace(1) %buffer
  ret void
}
