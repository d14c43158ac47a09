; RUN: -mcpu=sm_80
; Phis that swap keep their old values, and a product from before the loop does not fold into it.
define i32 @swap(i32 %a, i32 %b) {
entry:
  %product = mul i32 %a, %b
  br label %loop
loop:
  %x = phi i32 [ %a, %entry ], [ %y, %loop ]
  %y = phi i32 [ %b, %entry ], [ %x, %loop ]
  %sum = add i32 %product, %x
  %again = icmp slt i32 %sum, 100
  br i1 %again, label %loop, label %done
done:
  ret i32 %y
}

; EXPECTED:
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .func (.param .b32 _result0) swap(
;     .param .b32 _param0,
;     .param .b32 _param1)
; {
;     .reg .pred %p<2>;
;     .reg .b32 %r<9>;
;     ld.param.b32 %r1, [_param0];
;     ld.param.b32 %r2, [_param1];
;     mul.lo.s32 %r3, %r1, %r2;
;     mov.b32 %r4, %r1;
;     mov.b32 %r5, %r2;
; $_L1:
;     mov.b32 %r6, %r4;
;     mov.b32 %r7, %r5;
;     add.s32 %r8, %r3, %r6;
;     setp.lt.s32 %p1, %r8, 100;
;     mov.b32 %r5, %r6;
;     mov.b32 %r4, %r7;
;     @%p1 bra $_L1;
;     st.param.b32 [_result0], %r7;
;     ret;
; }
