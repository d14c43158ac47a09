; RUN: -mcpu=sm_90 -nvptx-short-ptr
define ptr addrspace(7) @short(ptr addrspace(3) %p) {
  %generic = addrspacecast ptr addrspace(3) %p to ptr
  %back = addrspacecast ptr %generic to ptr addrspace(3)
  %far = call ptr addrspace(7) @llvm.nvvm.mapa.shared.cluster(ptr addrspace(3) %back, i32 1)
  ret ptr addrspace(7) %far
}

; EXPECTED:
; .version 7.8
; .target sm_90
; .address_size 64
; .visible .func (.param .b32 _result0) short(
;     .param .b32 _param0)
; {
;     .reg .b32 %r<3>;
;     ld.param.b32 %r1, [_param0];
;     mapa.shared::cluster.u32 %r2, %r1, 1;
;     st.param.b32 [_result0], %r2;
;     ret;
; }
