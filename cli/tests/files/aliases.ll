; RUN: -mcpu=sm_50
@counts = addrspace(1) global [2 x i32] zeroinitializer
@count = internal alias i32, ptr addrspace(1) @counts
@ring = internal global ptr @ring
@launch = alias void (), ptr @kernel
@other = alias void (), ptr @helper

define void @helper() {
  store ptr @ring, ptr addrspace(1) @count
  ret void
}

define internal ptx_kernel void @kernel() {
  call void @other()
  ret void
}
