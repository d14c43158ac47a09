; RUN: -mcpu=sm_100a
; Vectors become lists of registers, and constants choose qualifiers.
define <2 x float> @tensors(ptr addrspace(6) %t, i64 %b, <4 x i32> %off, <2 x float> %x) {
  call void @llvm.nvvm.tcgen05.mma.tensor.disable_output_lane.cg1(ptr addrspace(6) %t, ptr addrspace(6) %t, i64 %b, i32 5, i1 true, <4 x i32> %off, i32 2, i32 3)
  %row = call <2 x i32> @llvm.nvvm.tcgen05.ld.16x32bx2.x2(ptr addrspace(6) %t, i64 8, i1 true)
  %reals = bitcast <2 x i32> %row to <2 x float>
  %sum = fadd <2 x float> %reals, %x
  ret <2 x float> %sum
}

; EXPECTED:
; .version 8.6
; .target sm_100a
; .address_size 64
; .visible .func (.param .align 8 .b8 _result0[8]) tensors(
;     .param .b32 _param0,
;     .param .b64 _param1,
;     .param .align 16 .b8 _param2[16],
;     .param .align 8 .b8 _param3[8])
; {
;     .reg .pred %p<2>;
;     .reg .b32 %r<14>;
;     .reg .b64 %rd<5>;
;     ld.param.b32 %r1, [_param0];
;     ld.param.b64 %rd1, [_param1];
;     ld.param.v4.b32 {%r2, %r3, %r4, %r5}, [_param2];
;     ld.param.v2.f32 {%r6, %r7}, [_param3];
;     mov.b32 %r8, 5;
;     mov.pred %p1, -1;
;     tcgen05.mma.cta_group::1.kind::f8f6f4.collector::a::use [%r1], [%r1], %rd1, %r8, {%r2, %r3, %r4, %r5}, %p1;
;     tcgen05.ld.sync.aligned.16x32bx2.x2.pack::16b.b32 {%r9, %r10}, [%r1], 8;
;     mov.b64 %rd2, {%r9, %r10};
;     mov.b64 %rd3, {%r6, %r7};
;     add.rn.f32x2 %rd4, %rd2, %rd3;
;     cvt.u32.u64 %r11, %rd4;
;     mov.b64 {%r13, %r12}, %rd4;
;     st.param.v2.f32 [_result0], {%r11, %r12};
;     ret;
; }
