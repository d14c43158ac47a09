; RUN: -mcpu=sm_60
; Before sm_70, orders are made of volatile accesses and `membar`.
define i32 @orders(ptr addrspace(1) %p) {
  %a = load atomic i32, ptr addrspace(1) %p seq_cst, align 4
  store atomic i32 %a, ptr addrspace(1) %p syncscope("device") seq_cst, align 4
  %b = atomicrmw sub ptr addrspace(1) %p, i32 %a syncscope("block") acq_rel
  %c = atomicrmw nand ptr addrspace(1) %p, i32 %b release
  fence syncscope("singlethread") seq_cst
  fence syncscope("device") acquire
  ret i32 %c
}

; EXPECTED:
; .version 5.0
; .target sm_60
; .address_size 64
; .visible .func (.param .b32 _result0) orders(
;     .param .b64 _param0)
; {
;     .reg .pred %p<2>;
;     .reg .b32 %r<10>;
;     .reg .b64 %rd<2>;
;     ld.param.b64 %rd1, [_param0];
;     membar.sys;
;     ld.volatile.global.b32 %r1, [%rd1];
;     membar.sys;
;     membar.gl;
;     st.volatile.global.b32 [%rd1], %r1;
;     neg.s32 %r2, %r1;
;     membar.cta;
;     atom.cta.global.add.u32 %r3, [%rd1], %r2;
;     membar.cta;
;     ld.volatile.global.b32 %r4, [%rd1];
;     mov.b32 %r5, %r4;
; $_L1:
;     mov.b32 %r6, %r5;
;     and.b32 %r7, %r6, %r3;
;     not.b32 %r8, %r7;
;     membar.sys;
;     atom.sys.global.cas.b32 %r9, [%rd1], %r6, %r8;
;     setp.ne.b32 %p1, %r9, %r6;
;     mov.b32 %r5, %r9;
;     @%p1 bra $_L1;
;     membar.gl;
;     st.param.b32 [_result0], %r6;
;     ret;
; }
