; RUN: -mcpu=sm_80 -mattr=+ptx71
; Variables follow what they name. Names that PTX cannot spell change, and ours keep clear of the module's.
@pointers = global [2 x ptr] [ptr @"a.b", ptr @f]
@"a.b" = internal global i16 -1
@packed = addrspace(4) constant <{ i8, ptr }> <{ i8 7, ptr getelementptr (i8, ptr @"a.b", i64 1) }>
@tile = internal addrspace(3) global [8 x float] poison
@_param0 = external addrspace(1) global i32

define i32 @f(i32 %a) {
  store i32 %a, ptr addrspace(1) @_param0
  ret i32 %a
}

; EXPECTED:
; .version 7.1
; .target sm_80
; .address_size 64
; .visible .func (.param .b32 __result0) f(
;     .param .b32 __param0);
; .global .align 2 .u16 a_$_b = 65535;
; .visible .global .align 8 .u64 pointers[2] = {generic(a_$_b), f};
; .visible .const .align 1 .u8 packed[9] = {7, 0xFF(generic(a_$_b)+1), 0xFF00(generic(a_$_b)+1), 0xFF0000(generic(a_$_b)+1), 0xFF000000(generic(a_$_b)+1), 0xFF00000000(generic(a_$_b)+1), 0xFF0000000000(generic(a_$_b)+1), 0xFF000000000000(generic(a_$_b)+1), 0xFF00000000000000(generic(a_$_b)+1)};
; .shared .align 4 .u8 tile[32];
; .extern .global .align 4 .u32 _param0;
; .visible .func (.param .b32 __result0) f(
;     .param .b32 __param0)
; {
;     .reg .b32 %r<2>;
;     ld.param.b32 %r1, [__param0];
;     st.global.b32 [_param0], %r1;
;     st.param.b32 [__result0], %r1;
;     ret;
; }
