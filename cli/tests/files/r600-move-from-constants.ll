; RUN: -mtriple=r600-- -mcpu=cypress
; R600 has no generic space in which to compare the two addresses.
define amdgpu_kernel void @k(ptr addrspace(1) %to, ptr addrspace(4) %from) {
  call void @llvm.memmove.p1.p4.i32(ptr addrspace(1) align 16 %to, ptr addrspace(4) align 16 %from, i32 1024, i1 false)
  ret void
}

; EXPECTED:
; ; R600 code for cypress
; ; registers: 5, stack entries: 2, words of local memory: 0
; .config 0x288d4, 0x205
; .config 0x2880c, 0x0
; .config 0x288e8, 0x0
; k:
; 0    ALU_PUSH_BEFORE @25
;       - x    PRED_SETGT_UINT exec, KC0[2].y, KC0[2].z
; 1    JUMP @12, pop 1
; 2    ALU @26
;       - x    MOV T2.x, 1024
; 3    LOOP_START_DX10 @11, pop 0
; 4    ALU @28
;       - x    ADD_INT T2.x, T2.x, -16
;       - y    ADD_INT T1.y, KC0[2].z, PV.x
;         z    ADD_INT T0.z, KC0[2].y, PV.x
; 5    TEX @32
;       -     VTX_READ_2x32 T0.x T0.y, [T1.y + 0], buffer 1
;       -     VTX_READ_2x32 T1.x T1.y, [T1.y + 8], buffer 1
; 6    ALU @36
;       - x    LSHR_INT T3.x, T0.z, 2
;         w    ADD_INT _, T0.z, 8
;       - x    LSHR_INT T4.x, PV.w, 2
; 7    MEM_RAT_CACHELESS STORE_RAW [T3.x], T0.x, T0.y
; 8    MEM_RAT_CACHELESS STORE_RAW [T4.x], T1.x, T1.y
; 9    ALU_BREAK @41
;       - y    PRED_SETNE_INT exec, T2.x, 0
; 10    LOOP_END @4, pop 0
; 11    POP @12, pop 1
; 12    ALU_PUSH_BEFORE @42
;       - x    PRED_SETGE_UINT exec, KC0[2].z, KC0[2].y
; 13    JUMP @24, pop 1
; 14    ALU @43
;       - x    MOV T2.x, 0
; 15    LOOP_START_DX10 @23, pop 0
; 16    ALU @44
;       - y    MOV _, T2.x
;       - x    ADD_INT T2.x, PV.y, 16
;         z    ADD_INT T0.z, KC0[2].z, PV.y
;         w    ADD_INT T0.w, KC0[2].y, PV.y
; 17    TEX @50
;       -     VTX_READ_2x32 T0.x T0.y, [T0.z + 0], buffer 1
;       -     VTX_READ_2x32 T1.x T1.y, [T0.z + 8], buffer 1
; 18    ALU @54
;       - x    LSHR_INT T3.x, T0.w, 2
;         z    ADD_INT _, T0.w, 8
;       - x    LSHR_INT T4.x, PV.z, 2
; 19    MEM_RAT_CACHELESS STORE_RAW [T3.x], T0.x, T0.y
; 20    MEM_RAT_CACHELESS STORE_RAW [T4.x], T1.x, T1.y
; 21    ALU_BREAK @59
;       - y    PRED_SETNE_INT exec, T2.x, 1024
; 22    LOOP_END @16, pop 0
; 23    POP @24, pop 1
; 24    NOP
