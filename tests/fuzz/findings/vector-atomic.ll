define <2 x i16> @f(ptr %p, <2 x i16> %v) {
  %a = atomicrmw uinc_wrap ptr %p, <2 x i16> %v monotonic
  %b = atomicrmw udec_wrap ptr %p, <2 x i16> %a monotonic
  %c = atomicrmw usub_cond ptr %p, <2 x i16> %b monotonic
  ret <2 x i16> %c
}
