; RUN: -mcpu=sm_70
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @set_up, ptr null }]

define internal void @set_up() {
  ret void
}

; EXPECTED:
; .version 6.0
; .target sm_70
; .address_size 64
; .func set_up()
; {
;     ret;
; }
; .visible .const .align 8 .u64 __init_array_object_set_up_093466D89F47B98F_101 = set_up;
; .weak .global .align 8 .u64 __init_array_start;
; .weak .global .align 8 .u64 __init_array_end;
; .weak .entry nvptx$device$init()
; .maxntid 1
; {
;     .reg .pred %p<2>;
;     .reg .b64 %rd<7>;
;     ld.global.b64 %rd1, [__init_array_start];
;     ld.global.b64 %rd2, [__init_array_end];
;     mov.b64 %rd3, %rd1;
; $_L1:
;     mov.b64 %rd4, %rd3;
;     setp.eq.b64 %p1, %rd4, %rd2;
;     @%p1 bra $_L3;
;     ld.global.b64 %rd5, [%rd4];
;     add.s64 %rd6, %rd4, 8;
;     {
;     _prototype18: .callprototype _ ();
;     call %rd5, (), _prototype18;
;     }
;     mov.b64 %rd3, %rd6;
;     bra.uni $_L1;
; $_L3:
;     ret;
; }
