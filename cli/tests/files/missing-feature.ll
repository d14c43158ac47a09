; RUN: -mcpu=sm_70
define i32 @sum(i32 %a) {
  %total = call i32 @llvm.nvvm.redux.sync.add(i32 %a, i32 -1)
  ret i32 %total
}

; EXPECTED:
; error: `llvm.nvvm.redux.sync.add` needs sm_80 and PTX 7.0; compiling for sm_70 and PTX 6.0
;  --> missing-feature.ll:3:3
;   |
; 3 |   %total = call i32 @llvm.nvvm.redux.sync.add(i32 %a, i32 -1)
;   |   ^
