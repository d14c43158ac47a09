; `typed.bc` is this file through LLVM 14's llvm-as: typed pointers, and the older records.
@table = addrspace(1) global [2 x i32] [i32 5, i32 6]
define void @k(i32* %out, { i32, i64 }* byval({ i32, i64 }) %in) {
  %field = getelementptr inbounds { i32, i64 }, { i32, i64 }* %in, i32 0, i32 0
  %a = load i32, i32* %field, align 4
  %b = load i32, i32 addrspace(1)* getelementptr inbounds ([2 x i32], [2 x i32] addrspace(1)* @table, i32 0, i32 1), align 4
  %c = call i32 asm "add.s32 $0, $1, $2;", "=r,r,r"(i32 %a, i32 %b)
  %d = atomicrmw add i32* %out, i32 %c monotonic, align 4
  ret void
}
!nvvm.annotations = !{!0}
!0 = !{void (i32*, { i32, i64 }*)* @k, !"kernel", i32 1}
