; RUN: -mcpu=sm_70
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @set_up, ptr null }]

define internal void @set_up() {
  ret void
}
