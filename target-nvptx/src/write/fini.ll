@__fini_array_start = weak addrspace(1) global ptr addrspace(1) null
@__fini_array_end = weak addrspace(1) global ptr addrspace(1) null

define weak_odr ptx_kernel void @"nvptx$device$fini"() "nvvm.maxntid"="1" {
entry:
  %first = load ptr addrspace(1), ptr addrspace(1) @__fini_array_end
  %last = load ptr addrspace(1), ptr addrspace(1) @__fini_array_start
  br label %test
test:
  %at = phi ptr addrspace(1) [ %first, %entry ], [ %next, %step ]
  %is_done = icmp eq ptr addrspace(1) %at, %last
  br i1 %is_done, label %done, label %step
step:
  %next = getelementptr ptr, ptr addrspace(1) %at, i64 -1
  %function = load ptr, ptr addrspace(1) %next
  call void %function()
  br label %test
done:
  ret void
}
