; RUN: -mcpu=sm_80
; The four address modes, an offset too large for one, and vector and misaligned accesses.
@table = addrspace(1) global [4 x i32] [i32 1, i32 2, i32 0, i32 0]

define void @modes(ptr addrspace(3) %p, ptr addrspace(1) %q) {
  %avar = load i8, ptr addrspace(1) @table
  %asi = load double, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @table, i64 8)
  store i8 %avar, ptr addrspace(3) %p
  %before = getelementptr double, ptr addrspace(3) %p, i32 -1
  store double %asi, ptr addrspace(3) %before
  %far = getelementptr i8, ptr addrspace(1) %q, i64 4294967296
  %vector = load <3 x float>, ptr addrspace(1) %far, align 16
  %lane = extractelement <3 x float> %vector, i32 2
  store float %lane, ptr addrspace(1) %q, align 2
  ret void
}

; EXPECTED:
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .global .align 4 .u8 table[16] = {1, 0, 0, 0, 2};
; .visible .func modes(
;     .param .b64 _param0,
;     .param .b64 _param1)
; {
;     .reg .b16 %rs<4>;
;     .reg .b32 %r<3>;
;     .reg .b64 %rd<5>;
;     ld.param.b64 %rd1, [_param0];
;     ld.param.b64 %rd2, [_param1];
;     ld.global.b8 %rs1, [table];
;     ld.global.f64 %rd3, [table+8];
;     st.shared.b8 [%rd1], %rs1;
;     st.shared.f64 [%rd1+-8], %rd3;
;     add.s64 %rd4, %rd2, 4294967304;
;     ld.global.f32 %r1, [%rd4];
;     cvt.u16.u32 %rs2, %r1;
;     st.global.b16 [%rd2], %rs2;
;     shr.u32 %r2, %r1, 16;
;     cvt.u16.u32 %rs3, %r2;
;     st.global.b16 [%rd2+2], %rs3;
;     ret;
; }
