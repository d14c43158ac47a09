; RUN: -mcpu=sm_80
; A tied operand stays in one register around a loop, and is copied only where its old value lives on.
define i32 @f(i32 %n, i32 %x) {
entry:
  br label %loop
loop:
  %sum = phi i32 [0, %entry], [%twice, %loop]
  %once = call i32 asm sideeffect "add.s32 $0, $0, $2;", "=r,0,r"(i32 %sum, i32 %x)
  %twice = call i32 asm sideeffect "add.s32 $0, $0, $2;", "=r,0,r"(i32 %once, i32 %x)
  %again = icmp ult i32 %twice, %n
  br i1 %again, label %loop, label %done
done:
  %more = call i32 asm sideeffect "add.s32 $0, $0, 1;", "=r,0"(i32 %twice)
  %both = mul i32 %more, %twice
  ret i32 %both
}

; It is an input even if the result is not used.
define void @unused_result(i1 %c) {
entry:
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %x = phi i32 [1, %entry], [2, %other]
  %r = call i32 asm sideeffect "nanosleep.u32 $0;", "=r,0"(i32 %x)
  ret void
}

; EXPECTED:
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .func (.param .b32 _result0) f(
;     .param .b32 _param0,
;     .param .b32 _param1)
; {
;     .reg .pred %p<2>;
;     .reg .b32 %r<6>;
;     ld.param.b32 %r1, [_param0];
;     ld.param.b32 %r2, [_param1];
;     mov.b32 %r3, 0;
; $_L1:
;     add.s32 %r3, %r3, %r2;
;     add.s32 %r3, %r3, %r2;
;     setp.lt.u32 %p1, %r3, %r1;
;     @%p1 bra $_L1;
;     mov.b32 %r4, %r3;
;     add.s32 %r4, %r4, 1;
;     mul.lo.s32 %r5, %r4, %r3;
;     st.param.b32 [_result0], %r5;
;     ret;
; }
; .visible .func unused_result(
;     .param .b32 _param0)
; {
;     .reg .pred %p<2>;
;     .reg .b32 %r<4>;
;     ld.param.b32 %r1, [_param0];
;     and.b32 %r2, %r1, 1;
;     setp.ne.b32 %p1, %r2, 0;
;     mov.b32 %r3, 1;
;     @!%p1 bra $_L2;
;     mov.b32 %r3, 2;
; $_L2:
;     nanosleep.u32 %r3;
;     ret;
; }
