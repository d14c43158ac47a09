; RUN: -mcpu=sm_80
; A promoted slot keeps whole bytes, though one access is of a single bit.
define zeroext i8 @byte(i8 %x) {
  %slot = alloca i8
  store i1 true, ptr %slot
  store i8 %x, ptr %slot
  %r = load i8, ptr %slot
  ret i8 %r
}

; A byval has a local address if that is asked for.
define i32 @local(ptr byval(i32) %v) {
  %p = addrspacecast ptr %v to ptr addrspace(5)
  %r = load i32, ptr addrspace(5) %p
  ret i32 %r
}

; A pointer from a vector is in no known space.
define void @lane(ptr addrspace(3) %s, <1 x ptr> %v, i1 %c) {
entry:
  %first = addrspacecast ptr addrspace(3) %s to ptr
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %next, %loop ]
  store i32 1, ptr %p
  %next = bitcast <1 x ptr> %v to ptr
  br label %loop
}

; EXPECTED:
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .func (.param .b32 _result0) byte(
;     .param .b32 _param0)
; {
;     .reg .b32 %r<3>;
;     ld.param.b32 %r1, [_param0];
;     and.b32 %r2, %r1, 255;
;     st.param.b32 [_result0], %r2;
;     ret;
; }
; .visible .func (.param .b32 _result0) local(
;     .param .align 4 .b8 _param0[4])
; {
;     .reg .b32 %r<2>;
;     .reg .b64 %rd<2>;
;     mov.b64 %rd1, _param0;
;     ld.local.b32 %r1, [%rd1];
;     st.param.b32 [_result0], %r1;
;     ret;
; }
; .visible .func lane(
;     .param .b64 _param0,
;     .param .align 8 .b8 _param1[8],
;     .param .b32 _param2)
; {
;     .reg .b64 %rd<6>;
;     ld.param.b64 %rd1, [_param0];
;     ld.param.b64 %rd2, [_param1];
;     cvta.shared.u64 %rd3, %rd1;
;     mov.b64 %rd4, %rd3;
; $_L1:
;     mov.b64 %rd5, %rd4;
;     st.b32 [%rd5], 1;
;     mov.b64 %rd4, %rd2;
;     bra.uni $_L1;
; }
