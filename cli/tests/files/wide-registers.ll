; RUN: -mcpu=sm_90
define i128 @wide(ptr addrspace(1) %p, i128 %x) {
  %sum = atomicrmw add ptr addrspace(1) %p, i128 %x syncscope("device") acq_rel
  %same = call i128 asm "mov.b128 $0, $1; // ${2:n}", "=q,q,n"(i128 %sum, i32 7)
  ret i128 %same
}
