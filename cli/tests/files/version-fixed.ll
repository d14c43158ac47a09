; RUN: -mcpu=sm_90 -mattr=+ptx80
define i128 @read(ptr %p) {
  %value = load atomic i128, ptr %p acquire, align 16
  ret i128 %value
}

; EXPECTED:
; error: `load` of `b128` in address space 0 needs sm_70 and PTX 8.4; compiling for sm_90 and PTX 8.0
;  --> version-fixed.ll:3:3
;   |
; 3 |   %value = load atomic i128, ptr %p acquire, align 16
;   |   ^
