; RUN: -mcpu=sm_80
; Each inlined copy of a statement has its own number.
define internal void @wait() {
  call void asm sideeffect "L${:uid}: bra L${:uid};", ""()
  ret void
}
define void @twice() {
  call void @wait()
  call void @wait()
  ret void
}

; EXPECTED:
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .func twice()
; {
;     L4294967296: bra L4294967296;
;     L4294967301: bra L4294967301;
;     ret;
; }
