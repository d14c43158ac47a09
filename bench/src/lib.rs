//! The inputs of the benchmarks.

/// One small kernel.
pub fn small() -> String {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/saxpy.ll");
    std::fs::read_to_string(path).expect("the benchmarks run in a checkout")
}

/// A module of `count` functions, each with a loop over memory, a stack slot and a mix of arithmetic.
pub fn large(count: usize) -> String {
    let function = |index: usize| {
        format!(
            "define float @f{index}(ptr %p, i32 %n, float %a) {{
entry:
  %slot = alloca float
  store float %a, ptr %slot
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %mixed = mul i32 %i, {}
  %bucket = urem i32 %mixed, {}
  %address = getelementptr inbounds <4 x float>, ptr %p, i32 %bucket
  %vector = load <4 x float>, ptr %address, align 16
  %squares = fmul contract <4 x float> %vector, %vector
  %sum = call float @llvm.vector.reduce.fadd.v4f32(float 0.0, <4 x float> %squares)
  %old = load float, ptr %slot
  %root = call float @llvm.sqrt.f32(float %sum)
  %is_larger = fcmp ogt float %root, %old
  %new = select i1 %is_larger, float %root, float %old
  store float %new, ptr %slot
  %next = add nuw nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret float %new
}}
",
            2 * index + 3,
            index + 7
        )
    };
    (0..count).map(function).collect()
}
