; RUN: -mcpu=sm_80
; A pointer keeps its space through a loop and a select, and a division by a constant is a multiplication.
@tile = internal addrspace(3) global [64 x i32] poison

define ptx_kernel void @walk(ptr %a, ptr %b, i32 %n) {
entry:
  br label %loop
loop:
  %p = phi ptr [ addrspacecast (ptr addrspace(3) @tile to ptr), %entry ], [ %next, %loop ]
  %x = load i32, ptr %p
  %next = getelementptr inbounds i32, ptr %p, i64 1
  %again = icmp ne i32 %x, %n
  br i1 %again, label %loop, label %done
done:
  %odd = trunc i32 %n to i1
  %out = select i1 %odd, ptr %a, ptr %b
  %tenth = udiv i32 %x, 10
  store i32 %tenth, ptr %out
  ret void
}

; EXPECTED:
; .version 7.0
; .target sm_80
; .address_size 64
; .shared .align 4 .u8 tile[256];
; .visible .entry walk(
;     .param .u64 .ptr .align 1 _param0,
;     .param .u64 .ptr .align 1 _param1,
;     .param .u32 _param2)
; {
;     .reg .pred %p<3>;
;     .reg .b32 %r<6>;
;     .reg .b64 %rd<9>;
;     ld.param.b64 %rd1, [_param0];
;     cvta.to.global.u64 %rd2, %rd1;
;     ld.param.b64 %rd3, [_param1];
;     cvta.to.global.u64 %rd4, %rd3;
;     ld.param.b32 %r1, [_param2];
;     mov.b64 %rd5, tile;
; $_L1:
;     mov.b64 %rd6, %rd5;
;     ld.shared.b32 %r2, [%rd6];
;     add.s64 %rd7, %rd6, 4;
;     setp.ne.b32 %p1, %r2, %r1;
;     mov.b64 %rd5, %rd7;
;     @%p1 bra $_L1;
;     and.b32 %r3, %r1, 1;
;     setp.ne.b32 %p2, %r3, 0;
;     selp.b64 %rd8, %rd2, %rd4, %p2;
;     mul.hi.u32 %r4, %r2, -858993459;
;     shr.u32 %r5, %r4, 3;
;     st.global.b32 [%rd8], %r5;
;     ret;
; }
