; RUN: -mcpu=sm_70
; `__nvvm_reflect` finds its string behind the intrinsic that makes a constant address generic.
@arch = private addrspace(4) constant [12 x i8] c"__CUDA_ARCH\00"
declare i32 @__nvvm_reflect(i8*)
declare i8* @llvm.nvvm.ptr.constant.to.gen.p0i8.p4i8(i8 addrspace(4)*)

define i32 @version() {
  %first = getelementptr [12 x i8], [12 x i8] addrspace(4)* @arch, i32 0, i32 0
  %name = call i8* @llvm.nvvm.ptr.constant.to.gen.p0i8.p4i8(i8 addrspace(4)* %first)
  %version = call i32 @__nvvm_reflect(i8* %name)
  ret i32 %version
}

; EXPECTED:
; .version 6.0
; .target sm_70
; .address_size 64
; .const .align 1 .u8 arch[12] = {95, 95, 67, 85, 68, 65, 95, 65, 82, 67, 72};
; .visible .func (.param .b32 _result0) version()
; {
;     st.param.b32 [_result0], 700;
;     ret;
; }
