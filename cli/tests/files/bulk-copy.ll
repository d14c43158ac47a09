; RUN: -mcpu=sm_107a
; Each flag adds its qualifier and its operand, and the old signatures give what they always gave.
define void @copy(ptr addrspace(7) %far, ptr addrspace(3) %bar, ptr addrspace(1) %from, i32 %n, i16 %few, i64 %hint) {
  call void @llvm.nvvm.cp.async.bulk.global.to.shared.cluster(ptr addrspace(7) %far, ptr addrspace(3) %bar, ptr addrspace(1) %from, i32 %n, i16 %few, i64 %hint, i1 true, i1 false)
  call void @llvm.nvvm.cp.async.bulk.global.to.shared.cta(ptr addrspace(3) %bar, ptr addrspace(3) %bar, ptr addrspace(1) %from, i32 64, i64 %hint, i1 true)
  call void @llvm.nvvm.cp.async.bulk.global.to.shared.cluster.relaxed.i32(ptr addrspace(7) %far, ptr addrspace(3) %bar, ptr addrspace(1) %from, i32 %n, i32 %n, i64 %hint, i1 true, i1 true, i32 1, i32 5)
  call void @llvm.nvvm.cp.async.bulk.global.to.shared.cta(ptr addrspace(3) %bar, ptr addrspace(3) %bar, ptr addrspace(1) %from, i32 %n, i32 %n, i32 3, i64 %hint, i1 false, i1 true, i32 0)
  ret void
}
