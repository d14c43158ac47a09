; RUN: -mcpu=sm_107a
; Each flag adds its qualifier and its operand, and the old signatures give what they always gave.
define void @copy(ptr addrspace(7) %far, ptr addrspace(3) %bar, ptr addrspace(1) %from, i32 %n, i16 %few, i64 %hint) {
  call void @llvm.nvvm.cp.async.bulk.global.to.shared.cluster(ptr addrspace(7) %far, ptr addrspace(3) %bar, ptr addrspace(1) %from, i32 %n, i16 %few, i64 %hint, i1 true, i1 false)
  call void @llvm.nvvm.cp.async.bulk.global.to.shared.cta(ptr addrspace(3) %bar, ptr addrspace(3) %bar, ptr addrspace(1) %from, i32 64, i64 %hint, i1 true)
  call void @llvm.nvvm.cp.async.bulk.global.to.shared.cluster.relaxed.i32(ptr addrspace(7) %far, ptr addrspace(3) %bar, ptr addrspace(1) %from, i32 %n, i32 %n, i64 %hint, i1 true, i1 true, i32 1, i32 5)
  call void @llvm.nvvm.cp.async.bulk.global.to.shared.cta(ptr addrspace(3) %bar, ptr addrspace(3) %bar, ptr addrspace(1) %from, i32 %n, i32 %n, i32 3, i64 %hint, i1 false, i1 true, i32 0)
  ret void
}

; EXPECTED:
; .version 9.4
; .target sm_107a
; .address_size 64
; .visible .func copy(
;     .param .b64 _param0,
;     .param .b64 _param1,
;     .param .b64 _param2,
;     .param .b32 _param3,
;     .param .b32 _param4,
;     .param .b64 _param5)
; {
;     .reg .b16 %rs<2>;
;     .reg .b32 %r<3>;
;     .reg .b64 %rd<5>;
;     ld.param.b64 %rd1, [_param0];
;     ld.param.b64 %rd2, [_param1];
;     ld.param.b64 %rd3, [_param2];
;     ld.param.b32 %r1, [_param3];
;     ld.param.b32 %r2, [_param4];
;     cvt.u16.u32 %rs1, %r2;
;     ld.param.b64 %rd4, [_param5];
;     cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%rd1], [%rd3], %r1, [%rd2], %rs1;
;     cp.async.bulk.shared::cta.global.mbarrier::complete_tx::bytes.L2::cache_hint [%rd2], [%rd3], 64, [%rd2], %rd4;
;     cp.async.bulk.relaxed.cluster.shared::cluster.global.mbarrier::complete_tx::bytes.mbarrier::report::validity::per_element::ff.multicast::cluster::32b.L2::cache_hint.b128 [%rd1], [%rd3], %r1, [%rd2], %r1, %rd4;
;     cp.async.bulk.shared::cta.global.mbarrier::complete_tx::bytes.ignore_oob [%rd2], [%rd3], %r1, %r1, 3, [%rd2];
;     ret;
; }
