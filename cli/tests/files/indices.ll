; RUN: -mcpu=sm_80
@tile = addrspace(3) global [64 x i32] poison

; A constant leaves an index only if the sum cannot wrap: by its flag, or because shared memory is small.
define void @constants(ptr addrspace(1) %p, i32 %i, i32 %j) {
  %next = add nsw i32 %i, 1
  %sum = add nsw i32 %next, %j
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %sum
  store i32 1, ptr addrspace(1) %a
  %wraps = add i32 %i, 2
  %b = getelementptr inbounds i32, ptr addrspace(1) %p, i32 %wraps
  store i32 2, ptr addrspace(1) %b
  %wide = zext i32 %wraps to i64
  %c = getelementptr inbounds i32, ptr addrspace(3) @tile, i64 %wide
  store i32 3, ptr addrspace(3) %c
  ret void
}

; The address moves above the branch. The division stays in both arms.
define void @arms(ptr addrspace(1) %p, i32 %i, i32 %j, i1 %c) {
  br i1 %c, label %left, label %right
left:
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %i
  %x = udiv i32 %i, %j
  store i32 %x, ptr addrspace(1) %a
  ret void
right:
  %b = getelementptr [2 x i16], ptr addrspace(1) %p, i32 %i, i32 2
  %y = udiv i32 %i, %j
  store i32 %y, ptr addrspace(1) %b
  ret void
}

; EXPECTED:
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .shared .align 4 .u8 tile[256];
; .visible .func constants(
;     .param .b64 _param0,
;     .param .b32 _param1,
;     .param .b32 _param2)
; {
;     .reg .b32 %r<4>;
;     .reg .b64 %rd<10>;
;     ld.param.b64 %rd1, [_param0];
;     ld.param.b32 %r1, [_param1];
;     ld.param.b32 %r2, [_param2];
;     mul.wide.s32 %rd2, %r1, 4;
;     add.s64 %rd3, %rd1, %rd2;
;     mul.wide.s32 %rd4, %r2, 4;
;     add.s64 %rd5, %rd3, %rd4;
;     st.global.b32 [%rd5+4], 1;
;     add.s32 %r3, %r1, 2;
;     mul.wide.s32 %rd6, %r3, 4;
;     add.s64 %rd7, %rd1, %rd6;
;     st.global.b32 [%rd7], 2;
;     mov.b64 %rd8, tile;
;     add.s64 %rd9, %rd8, %rd2;
;     st.shared.b32 [%rd9+8], 3;
;     ret;
; }
; .visible .func arms(
;     .param .b64 _param0,
;     .param .b32 _param1,
;     .param .b32 _param2,
;     .param .b32 _param3)
; {
;     .reg .pred %p<2>;
;     .reg .b32 %r<7>;
;     .reg .b64 %rd<4>;
;     ld.param.b64 %rd1, [_param0];
;     ld.param.b32 %r1, [_param1];
;     ld.param.b32 %r2, [_param2];
;     ld.param.b32 %r3, [_param3];
;     and.b32 %r4, %r3, 1;
;     setp.ne.b32 %p1, %r4, 0;
;     mul.wide.s32 %rd2, %r1, 4;
;     add.s64 %rd3, %rd1, %rd2;
;     @!%p1 bra $_L2;
;     div.u32 %r5, %r1, %r2;
;     st.global.b32 [%rd3], %r5;
;     ret;
; $_L2:
;     div.u32 %r6, %r1, %r2;
;     st.global.b32 [%rd3+4], %r6;
;     ret;
; }
