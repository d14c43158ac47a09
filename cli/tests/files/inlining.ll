; RUN: -mcpu=sm_80 -mattr=+ptx78
; Inlined code shows its calls, code with no lines takes its call's, and a call can forbid inlining.
define internal i32 @bare(i32 %x) {
  %y = xor i32 %x, 5
  ret i32 %y
}
define internal i32 @inner(i32 %x) !dbg !2 {
  %y = mul i32 %x, %x, !dbg !5
  ret i32 %y, !dbg !5
}
define internal i32 @middle(i32 %x) !dbg !3 {
  %y = call i32 @inner(i32 %x), !dbg !6
  ret i32 %y, !dbg !6
}
define i32 @outer(i32 %x) !dbg !4 {
  %a = call i32 @middle(i32 %x), !dbg !7
  %b = call i32 @bare(i32 %a), !dbg !8
  %c = call i32 @bare(i32 %b) #0, !dbg !9
  ret i32 %c, !dbg !9
}
attributes #0 = { noinline }
!1 = !DIFile(filename: "k.cu", directory: "/src")
!2 = distinct !DISubprogram(name: "inner", file: !1)
!3 = distinct !DISubprogram(name: "middle", file: !1)
!4 = distinct !DISubprogram(name: "outer", file: !1)
!5 = !DILocation(line: 10, column: 1, scope: !2)
!6 = !DILocation(line: 20, column: 2, scope: !3)
!7 = !DILocation(line: 30, column: 3, scope: !4)
!8 = !DILocation(line: 31, column: 3, scope: !4)
!9 = !DILocation(line: 32, column: 3, scope: !4)

; EXPECTED:
; .version 7.8
; .target sm_80
; .address_size 64
; .func (.param .b32 _result0) bare(
;     .param .b32 _param0);
; .visible .func (.param .b32 _result0) outer(
;     .param .b32 _param0)
; {
;     .reg .b32 %r<5>;
;     ld.param.b32 %r1, [_param0];
;     .loc 1 30 3
;     .loc 1 20 2, function_name $L__name1, inlined_at 1 30 3
;     .loc 1 10 1, function_name $L__name0, inlined_at 1 20 2
;     mul.lo.s32 %r2, %r1, %r1;
;     .loc 1 31 3
;     xor.b32 %r3, %r2, 5;
;     .loc 1 32 3
;     {
;     .param .b32 _arg0;
;     .param .b32 _returned0;
;     st.param.b32 [_arg0], %r3;
;     call.uni (_returned0), bare, (_arg0);
;     ld.param.b32 %r4, [_returned0];
;     }
;     st.param.b32 [_result0], %r4;
;     ret;
; }
; .func (.param .b32 _result0) bare(
;     .param .b32 _param0)
; {
;     .reg .b32 %r<3>;
;     ld.param.b32 %r1, [_param0];
;     xor.b32 %r2, %r1, 5;
;     st.param.b32 [_result0], %r2;
;     ret;
; }
; .file 1 "/src/k.cu"
; .section .debug_str {
; $L__name0:
; .b8 105,110,110,101,114,0
; $L__name1:
; .b8 109,105,100,100,108,101,0
; $L__name2:
; .b8 111,117,116,101,114,0
; }
