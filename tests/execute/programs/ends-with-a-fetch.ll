; RUN: redwood
; RUN: cayman
; The last control word is a fetch clause, which must then end the program.
define amdgpu_kernel void @k(ptr addrspace(1) %buffer) {
  store volatile i32 7, ptr addrspace(1) %buffer
  %unused = load volatile i32, ptr addrspace(1) %buffer
  ret void
}
