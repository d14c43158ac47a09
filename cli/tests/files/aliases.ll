; RUN: -mcpu=sm_50
@counts = addrspace(1) global [2 x i32] zeroinitializer
@count = internal alias i32, ptr addrspace(1) @counts
@ring = internal global ptr @ring
@launch = alias void (), ptr @kernel
@other = alias void (), ptr @helper

define void @helper() {
  store ptr @ring, ptr addrspace(1) @count
  ret void
}

define internal ptx_kernel void @kernel() {
  call void @other()
  ret void
}

; EXPECTED:
; .version 6.3
; .target sm_50
; .address_size 64
; .visible .entry launch();
; .visible .func other();
; .visible .global .align 4 .u8 counts[8];
; .extern .global .align 8 .u64 ring$16A1CDC6D00156E2;
; .visible .global .align 8 .u64 ring$16A1CDC6D00156E2 = generic(ring$16A1CDC6D00156E2);
; .visible .func helper()
; {
;     .reg .b64 %rd<3>;
;     mov.b64 %rd1, ring$16A1CDC6D00156E2;
;     cvta.global.u64 %rd2, %rd1;
;     st.global.b64 [counts], %rd2;
;     ret;
; }
; .entry kernel()
; {
;     {
;     call.uni helper, ();
;     }
;     ret;
; }
; .visible .entry launch()
; {
;     {
;     call.uni helper, ();
;     }
;     ret;
; }
; .alias other, helper;
