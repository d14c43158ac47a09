; RUN: -mcpu=sm_90
define i128 @wide(ptr addrspace(1) %p, i128 %x) {
  %sum = atomicrmw add ptr addrspace(1) %p, i128 %x syncscope("device") acq_rel
  %same = call i128 asm "mov.b128 $0, $1; // ${2:n}", "=q,q,n"(i128 %sum, i32 7)
  ret i128 %same
}

; EXPECTED:
; .version 8.3
; .target sm_90
; .address_size 64
; .visible .func (.param .align 16 .b8 _result0[16]) wide(
;     .param .b64 _param0,
;     .param .align 16 .b8 _param1[16])
; {
;     .reg .pred %p<2>;
;     .reg .b64 %rd<20>;
;     .reg .b128 %rq<6>;
;     ld.param.b64 %rd1, [_param0];
;     ld.param.v2.b64 {%rd2, %rd3}, [_param1];
;     ld.relaxed.gpu.global.b128 %rq1, [%rd1];
;     mov.b128 {%rd4, _}, %rq1;
;     mov.b128 {_, %rd5}, %rq1;
;     mov.b64 %rd6, %rd4;
;     mov.b64 %rd7, %rd5;
; $_L1:
;     mov.b64 %rd8, %rd6;
;     mov.b64 %rd9, %rd7;
;     add.s64 %rd10, %rd8, %rd2;
;     add.cc.u64 %rd12, %rd8, %rd2;
;     addc.u64 %rd11, %rd9, %rd3;
;     mov.b128 %rq2, {%rd8, %rd9};
;     mov.b128 %rq3, {%rd10, %rd11};
;     atom.acq_rel.gpu.global.cas.b128 %rq4, [%rd1], %rq2, %rq3;
;     mov.b128 {%rd13, _}, %rq4;
;     mov.b128 {_, %rd14}, %rq4;
;     xor.b64 %rd15, %rd13, %rd8;
;     xor.b64 %rd16, %rd14, %rd9;
;     or.b64 %rd17, %rd15, %rd16;
;     setp.ne.b64 %p1, %rd17, 0;
;     mov.b64 %rd6, %rd13;
;     mov.b64 %rd7, %rd14;
;     @%p1 bra $_L1;
;     mov.b128 %rq5, %rq2; // -7
;     mov.b128 {%rd18, _}, %rq5;
;     mov.b128 {_, %rd19}, %rq5;
;     st.param.v2.b64 [_result0], {%rd18, %rd19};
;     ret;
; }
