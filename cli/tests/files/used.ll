; RUN: -mcpu=sm_80
; What only inline assembly names is declared first, and a weak alias is called by its own name.
@llvm.compiler.used = appending global [2 x ptr] [ptr @hidden, ptr @k], section "llvm.metadata"
@replaceable = weak alias void (float), ptr @plain
define ptx_kernel void @k() {
  call void asm sideeffect "call hidden;", ""()
  call void @replaceable(float +1.5E+1)
  ret void
}
define internal void @hidden() {
  ret void
}
define void @plain(float %x) {
  ret void
}

; EXPECTED:
; .version 7.0
; .target sm_80
; .address_size 64
; .func hidden();
; .weak .func replaceable(
;     .param .b32 _param0);
; .visible .entry k()
; {
;     call hidden;
;     {
;     .param .b32 _arg0;
;     st.param.f32 [_arg0], 0f41700000;
;     call.uni replaceable, (_arg0);
;     }
;     ret;
; }
; .visible .func plain(
;     .param .b32 _param0)
; {
;     ret;
; }
; .func hidden()
; {
;     ret;
; }
; .weak .func replaceable(
;     .param .b32 _param0)
; {
;     ret;
; }
