; RUN: -mcpu=sm_80
; Adjacent accesses merge, whatever their order. Nothing writes a `noalias readonly` parameter, so its loads cross stores.
define ptx_kernel void @merged(ptr noalias readonly %in, ptr %out, i32 %i) {
  %next = or disjoint i32 %i, 1
  %in1 = getelementptr inbounds float, ptr %in, i32 %next
  %in0 = getelementptr inbounds float, ptr %in, i32 %i
  %b = load float, ptr %in1, align 4
  store float %b, ptr %out, align 8
  %a = load float, ptr %in0, align 8
  %out1 = getelementptr inbounds float, ptr %out, i32 1
  store float %a, ptr %out1, align 4
  ret void
}

; The second load must not move above the first store, which itself moves down.
define i32 @crossing(ptr addrspace(1) %p) {
  %p1 = getelementptr i32, ptr addrspace(1) %p, i32 1
  %p2 = getelementptr i32, ptr addrspace(1) %p, i32 2
  store i32 7, ptr addrspace(1) %p1, align 8
  %a = load i32, ptr addrspace(1) %p, align 8
  store i32 8, ptr addrspace(1) %p2, align 4
  %b = load i32, ptr addrspace(1) %p1, align 4
  %sum = add i32 %a, %b
  ret i32 %sum
}

; EXPECTED:
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .entry merged(
;     .param .u64 .ptr .align 1 _param0,
;     .param .u64 .ptr .align 1 _param1,
;     .param .u32 _param2)
; {
;     .reg .b32 %r<4>;
;     .reg .b64 %rd<7>;
;     ld.param.b64 %rd1, [_param0];
;     cvta.to.global.u64 %rd2, %rd1;
;     ld.param.b64 %rd3, [_param1];
;     cvta.to.global.u64 %rd4, %rd3;
;     ld.param.b32 %r1, [_param2];
;     mul.wide.s32 %rd5, %r1, 4;
;     add.s64 %rd6, %rd2, %rd5;
;     ld.global.nc.v2.f32 {%r2, %r3}, [%rd6];
;     st.global.v2.f32 [%rd4], {%r3, %r2};
;     ret;
; }
; .visible .func (.param .b32 _result0) crossing(
;     .param .b64 _param0)
; {
;     .reg .b32 %r<4>;
;     .reg .b64 %rd<2>;
;     ld.param.b64 %rd1, [_param0];
;     ld.global.b32 %r1, [%rd1];
;     st.global.v2.b32 [%rd1+4], {7, 8};
;     ld.global.b32 %r2, [%rd1+4];
;     add.s32 %r3, %r1, %r2;
;     st.param.b32 [_result0], %r3;
;     ret;
; }
