; RUN: -mcpu=sm_80
; A switch is searched by halves, and a case that is the only number left needs no test. Small operands divide at 32 bits.
define i64 @choose(i32 %n, i32 %d) {
entry:
  switch i32 %n, label %other [ i32 0, label %a  i32 1, label %b  i32 2, label %a  i32 9, label %b ]
a:
  ret i64 1
b:
  ret i64 2
other:
  %x = zext i32 %n to i64
  %y = zext i32 %d to i64
  %q = sdiv i64 %x, %y
  ret i64 %q
}

; EXPECTED:
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .func (.param .b64 _result0) choose(
;     .param .b32 _param0,
;     .param .b32 _param1)
; {
;     .reg .pred %p<5>;
;     .reg .b32 %r<4>;
;     .reg .b64 %rd<2>;
;     ld.param.b32 %r1, [_param0];
;     ld.param.b32 %r2, [_param1];
;     setp.ge.u32 %p1, %r1, 2;
;     @%p1 bra $_L4;
;     setp.eq.b32 %p2, %r1, 0;
;     @%p2 bra $_L1;
;     bra.uni $_L2;
; $_L4:
;     setp.eq.b32 %p3, %r1, 2;
;     @%p3 bra $_L1;
;     setp.eq.b32 %p4, %r1, 9;
;     @%p4 bra $_L2;
;     bra.uni $_L3;
; $_L1:
;     st.param.b64 [_result0], 1;
;     ret;
; $_L2:
;     st.param.b64 [_result0], 2;
;     ret;
; $_L3:
;     div.u32 %r3, %r1, %r2;
;     cvt.u64.u32 %rd1, %r3;
;     st.param.b64 [_result0], %rd1;
;     ret;
; }
