; RUN: -mcpu=sm_70 -O0
; A branch on `__nvvm_reflect` goes, with the instruction that this chip lacks.
@arch = private constant [12 x i8] c"__CUDA_ARCH\00"
declare i32 @__nvvm_reflect(ptr)

define i32 @sum(i32 %a) {
entry:
  %version = call i32 @__nvvm_reflect(ptr @arch)
  %is_new = icmp uge i32 %version, 800
  br i1 %is_new, label %new, label %done
new:
  %total = call i32 @llvm.nvvm.redux.sync.add(i32 %a, i32 -1)
  br label %done
done:
  %r = phi i32 [ %total, %new ], [ %version, %entry ]
  ret i32 %r
}

; EXPECTED:
; .version 6.0
; .target sm_70
; .address_size 64
; .global .align 1 .u8 arch[12] = {95, 95, 67, 85, 68, 65, 95, 65, 82, 67, 72};
; .visible .func (.param .b32 _result0) sum(
;     .param .b32 _param0)
; {
;     st.param.b32 [_result0], 700;
;     ret;
; }
