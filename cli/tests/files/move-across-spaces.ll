; RUN: -mcpu=sm_90 -mattr=+ptx78
; A cluster's shared memory holds the block's own, so such a move may have to run backwards. Global memory does not.
target datalayout = "G1"

define void @overlapping(ptr addrspace(7) %to, ptr addrspace(3) %from, i64 %length) {
  call void @llvm.memmove.p7.p3.i64(ptr addrspace(7) %to, ptr addrspace(3) %from, i64 %length, i1 false)
  ret void
}

define void @apart(ptr addrspace("G") %to, ptr addrspace(3) %from, i64 %length) {
  call void @llvm.memmove.p1.p3.i64(ptr addrspace("G") %to, ptr addrspace(3) %from, i64 %length, i1 false)
  ret void
}

; EXPECTED:
; .version 7.8
; .target sm_90
; .address_size 64
; .visible .func overlapping(
;     .param .b64 _param0,
;     .param .b64 _param1,
;     .param .b64 _param2)
; {
;     .reg .pred %p<7>;
;     .reg .b16 %rs<3>;
;     .reg .b64 %rd<16>;
;     ld.param.b64 %rd1, [_param0];
;     ld.param.b64 %rd2, [_param1];
;     ld.param.b64 %rd3, [_param2];
;     cvta.shared::cluster.u64 %rd4, %rd1;
;     cvta.shared.u64 %rd5, %rd2;
;     setp.gt.u64 %p1, %rd4, %rd5;
;     @!%p1 bra $_L2;
;     setp.ne.b64 %p2, %rd3, 0;
;     @!%p2 bra $_L4;
;     mov.b64 %rd6, %rd3;
; $_L5:
;     mov.b64 %rd7, %rd6;
;     add.s64 %rd8, %rd7, -1;
;     add.s64 %rd9, %rd2, %rd8;
;     ld.shared.b8 %rs1, [%rd9];
;     add.s64 %rd10, %rd1, %rd8;
;     st.shared::cluster.b8 [%rd10], %rs1;
;     setp.ne.b64 %p3, %rd8, 0;
;     mov.b64 %rd6, %rd8;
;     @%p3 bra $_L5;
; $_L4:
; $_L2:
;     setp.le.u64 %p4, %rd4, %rd5;
;     @!%p4 bra $_L8;
;     setp.ne.b64 %p5, %rd3, 0;
;     @!%p5 bra $_L10;
;     mov.b64 %rd11, 0;
; $_L11:
;     mov.b64 %rd12, %rd11;
;     add.s64 %rd13, %rd12, 1;
;     add.s64 %rd14, %rd2, %rd12;
;     ld.shared.b8 %rs2, [%rd14];
;     add.s64 %rd15, %rd1, %rd12;
;     st.shared::cluster.b8 [%rd15], %rs2;
;     setp.ne.b64 %p6, %rd13, %rd3;
;     mov.b64 %rd11, %rd13;
;     @%p6 bra $_L11;
; $_L10:
; $_L8:
;     ret;
; }
; .visible .func apart(
;     .param .b64 _param0,
;     .param .b64 _param1,
;     .param .b64 _param2)
; {
;     .reg .pred %p<3>;
;     .reg .b16 %rs<2>;
;     .reg .b64 %rd<9>;
;     ld.param.b64 %rd1, [_param0];
;     ld.param.b64 %rd2, [_param1];
;     ld.param.b64 %rd3, [_param2];
;     setp.ne.b64 %p1, %rd3, 0;
;     @!%p1 bra $_L2;
;     mov.b64 %rd4, 0;
; $_L3:
;     mov.b64 %rd5, %rd4;
;     add.s64 %rd6, %rd5, 1;
;     add.s64 %rd7, %rd2, %rd5;
;     ld.shared.b8 %rs1, [%rd7];
;     add.s64 %rd8, %rd1, %rd5;
;     st.global.b8 [%rd8], %rs1;
;     setp.ne.b64 %p2, %rd6, %rd3;
;     mov.b64 %rd4, %rd6;
;     @%p2 bra $_L3;
; $_L2:
;     ret;
; }
