; RUN: -mcpu=sm_107a
; Ignored bytes and a validity pattern exclude each other.
define void @copy(ptr addrspace(3) %p, ptr addrspace(1) %from) {
  call void @llvm.nvvm.cp.async.bulk.global.to.shared.cta(ptr addrspace(3) %p, ptr addrspace(3) %p, ptr addrspace(1) %from, i32 16, i32 0, i32 0, i64 0, i1 false, i1 true, i32 1)
  ret void
}

; EXPECTED:
; error: `llvm.nvvm.cp.async.bulk.global.to.shared.cta` does not take these constants
;  --> bulk-copy-conflict.ll:4:3
;   |
; 4 |   call void @llvm.nvvm.cp.async.bulk.global.to.shared.cta(ptr addrspace(3) %p, ptr addrspace(3) %p, ptr addrspace(1) %from, i32 16, i...
;   |   ^
