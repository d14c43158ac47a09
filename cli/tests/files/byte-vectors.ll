; RUN: -mcpu=sm_80
; Bytes stay in their words through loads, logic and stores, and a shuffle is one instruction.
define void @logic(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = load <16 x i8>, ptr addrspace(1) %p
  %b = xor <16 x i8> %a, splat (i8 1)
  store <16 x i8> %b, ptr addrspace(1) %q
  ret void
}

define void @shuffle(ptr addrspace(1) %p, i8 %x, i8 %y) {
  %a = load <4 x i8>, ptr addrspace(1) %p
  %b = shufflevector <4 x i8> %a, <4 x i8> poison, <8 x i32> <i32 2, i32 1, i32 0, i32 3, i32 3, i32 3, i32 3, i32 3>
  %c = insertelement <8 x i8> %b, i8 %x, i32 4
  %d = insertelement <8 x i8> %c, i8 %y, i32 7
  store <8 x i8> %d, ptr addrspace(1) %p
  ret void
}

; EXPECTED:
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .func logic(
;     .param .b64 _param0,
;     .param .b64 _param1)
; {
;     .reg .b32 %r<9>;
;     .reg .b64 %rd<3>;
;     ld.param.b64 %rd1, [_param0];
;     ld.param.b64 %rd2, [_param1];
;     ld.global.v4.b32 {%r1, %r2, %r3, %r4}, [%rd1];
;     xor.b32 %r5, %r1, 16843009;
;     xor.b32 %r6, %r2, 16843009;
;     xor.b32 %r7, %r3, 16843009;
;     xor.b32 %r8, %r4, 16843009;
;     st.global.v4.b32 [%rd2], {%r5, %r6, %r7, %r8};
;     ret;
; }
; .visible .func shuffle(
;     .param .b64 _param0,
;     .param .b32 _param1,
;     .param .b32 _param2)
; {
;     .reg .b32 %r<8>;
;     .reg .b64 %rd<2>;
;     ld.param.b64 %rd1, [_param0];
;     ld.param.b32 %r1, [_param1];
;     ld.param.b32 %r2, [_param2];
;     ld.global.b32 %r3, [%rd1];
;     prmt.b32 %r4, %r3, %r3, 12306;
;     prmt.b32 %r5, %r1, %r3, 112;
;     prmt.b32 %r6, %r3, %r2, 67;
;     prmt.b32 %r7, %r5, %r6, 21520;
;     st.global.v2.b32 [%rd1], {%r4, %r7};
;     ret;
; }
