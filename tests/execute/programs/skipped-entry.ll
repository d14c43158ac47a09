; RUN: sm_80
; A known branch skips the first entry of a loop with two, and the second leads back to it.
define ptx_kernel void @k(ptr addrspace(1) %buffer) {
entry:
  br i1 false, label %first, label %second
first:
  %before = phi i32 [0, %entry], [%count, %second]
  %next = add i32 %before, 1
  br label %second
second:
  %count = phi i32 [0, %entry], [%next, %first]
  %again = icmp ult i32 %count, 3
  br i1 %again, label %first, label %end
end:
  store i32 %count, ptr addrspace(1) %buffer
  ret void
}
