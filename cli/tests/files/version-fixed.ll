; RUN: -mcpu=sm_90 -mattr=+ptx80
define i128 @read(ptr %p) {
  %value = load atomic i128, ptr %p acquire, align 16
  ret i128 %value
}
