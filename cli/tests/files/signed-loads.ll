; RUN: -mcpu=sm_80
; A load is signed if only its sign is extended. Whatever else uses it must not count on zeros above it.
define void @f(ptr addrspace(1) %p, ptr addrspace(1) %q, ptr addrspace(1) %r, ptr addrspace(1) %out) {
  %byte = load i8, ptr addrspace(1) %p
  %short = load i16, ptr addrspace(1) %q
  %both = load i8, ptr addrspace(1) %r
  %a = sext i8 %byte to i32
  %b = sext i16 %short to i32
  %c = sext i8 %both to i32
  %d = zext i8 %both to i32
  %is_large = icmp ugt i8 %byte, 200
  %ab = xor i32 %a, %b
  %cd = mul i32 %c, %d
  %e = select i1 %is_large, i32 %ab, i32 %cd
  store i32 %e, ptr addrspace(1) %out
  ret void
}

; EXPECTED:
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .func f(
;     .param .b64 _param0,
;     .param .b64 _param1,
;     .param .b64 _param2,
;     .param .b64 _param3)
; {
;     .reg .pred %p<2>;
;     .reg .b16 %rs<5>;
;     .reg .b32 %r<8>;
;     .reg .b64 %rd<5>;
;     ld.param.b64 %rd1, [_param0];
;     ld.param.b64 %rd2, [_param1];
;     ld.param.b64 %rd3, [_param2];
;     ld.param.b64 %rd4, [_param3];
;     ld.global.s8 %rs1, [%rd1];
;     ld.global.s16 %rs2, [%rd2];
;     ld.global.b8 %rs3, [%rd3];
;     cvt.s32.s8 %r1, %rs1;
;     cvt.s32.s16 %r2, %rs2;
;     cvt.u32.u16 %r3, %rs3;
;     cvt.s32.s8 %r4, %rs3;
;     and.b16 %rs4, %rs1, 255;
;     setp.gt.u16 %p1, %rs4, 200;
;     xor.b32 %r5, %r1, %r2;
;     mul.lo.s32 %r6, %r4, %r3;
;     selp.b32 %r7, %r5, %r6, %p1;
;     st.global.b32 [%rd4], %r7;
;     ret;
; }
