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
