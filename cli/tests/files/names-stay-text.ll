; RUN: -mcpu=sm_80 -mattr=+ptx78
; No name or string of the input can end its token in the output.
@"a;\0A.entry b" = addrspace(1) global [3 x i8] c"};\0A", section "x\0A.y"
define ptr addrspace(1) @"café(){ // $0"() !dbg !1 {
"label:\0A":
  ret ptr addrspace(1) @"a;\0A.entry b", !dbg !2
}
!0 = !DIFile(filename: "\22\0A.entry é $0", directory: "C:\5Cmy files")
!1 = distinct !DISubprogram(name: "}\0A", file: !0)
!2 = !DILocation(line: 1, scope: !1)

; EXPECTED:
; .version 7.8
; .target sm_80
; .address_size 64
; .visible .global .align 1 .u8 a_$__$__$_entry_$_b[3] = {125, 59, 10};
; .visible .func (.param .b64 _result0) caf_$__$__$__$__$__$__$__$__$_$0()
; {
;     .reg .b64 %rd<2>;
;     .loc 1 1 0
;     mov.b64 %rd1, a_$__$__$_entry_$_b;
;     st.param.b64 [_result0], %rd1;
;     ret;
; }
; .file 1 "C:\\my files/\042\012.entry \303\251 $0"
; .section .debug_str {
; $L__name0:
; .b8 125,10,0
; }
