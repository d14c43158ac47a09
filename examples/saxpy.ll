; y[i] = a * x[i] + y[i], one element for each thread.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @saxpy(i32 %n, float %a, ptr %x, ptr %y) {
entry:
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = mul i32 %block, %size
  %i = add i32 %first, %thread
  %inside = icmp slt i32 %i, %n
  br i1 %inside, label %work, label %done

work:
  %index = sext i32 %i to i64
  %x.address = getelementptr inbounds float, ptr %x, i64 %index
  %y.address = getelementptr inbounds float, ptr %y, i64 %index
  %x.value = load float, ptr %x.address, align 4
  %y.value = load float, ptr %y.address, align 4
  %product = fmul contract float %a, %x.value
  %sum = fadd contract float %product, %y.value
  store float %sum, ptr %y.address, align 4
  br label %done

done:
  ret void
}
