; RUN: -mcpu=sm_70
@image = addrspace(1) global i64 0

define float @sample(i32 %layer, float %x) {
  %handle = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @image)
  %texel = call { float, float, float, float } @llvm.nvvm.tex.unified.2d.array.v4f32.f32(i64 %handle, i32 %layer, float %x, float %x)
  %red = extractvalue { float, float, float, float } %texel, 0
  ret float %red
}

!nvvm.annotations = !{!0}
!0 = !{ptr addrspace(1) @image, !"texture", i32 1}

; EXPECTED:
; .version 6.0
; .target sm_70
; .address_size 64
; .visible .global .texref image;
; .visible .func (.param .b32 _result0) sample(
;     .param .b32 _param0,
;     .param .b32 _param1)
; {
;     .reg .b32 %r<7>;
;     .reg .b64 %rd<2>;
;     ld.param.b32 %r1, [_param0];
;     ld.param.f32 %r2, [_param1];
;     mov.u64 %rd1, image;
;     tex.a2d.v4.f32.f32 {%r3, %r4, %r5, %r6}, [%rd1, {%r1, %r2, %r2, %r2}];
;     st.param.f32 [_result0], %r3;
;     ret;
; }
