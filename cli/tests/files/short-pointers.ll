; RUN: -mcpu=sm_90 -nvptx-short-ptr
define ptr addrspace(7) @short(ptr addrspace(3) %p) {
  %generic = addrspacecast ptr addrspace(3) %p to ptr
  %back = addrspacecast ptr %generic to ptr addrspace(3)
  %far = call ptr addrspace(7) @llvm.nvvm.mapa.shared.cluster(ptr addrspace(3) %back, i32 1)
  ret ptr addrspace(7) %far
}
