; `mixed.bc` is this file through LLVM 22's llvm-as. It has one of most kinds of record.
target triple = "nvptx64-nvidia-cuda"
%pair = type { i8, <2 x half> }
@text = private constant [3 x i8] c"hi\00"
@words = addrspace(4) constant [3 x i32] [i32 1, i32 -2, i32 3]
@wide = global i128 -18446744073709551617
@both = global { ptr, double } { ptr getelementptr inbounds (i8, ptr @text, i64 1), double 1.5 }
declare signext i8 @external(ptr byval(%pair) align 8, i16 zeroext, ...)

define ptx_kernel void @k(ptr noalias readonly %in, ptr addrspace(1) align 16 %out, i32 %n) "nvvm.maxntid"="64" !dbg !3 {
entry:
  %slot = alloca %pair, align 8
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr inbounds <4 x float>, ptr %in, i32 %i, !dbg !5
  %v = load <4 x float>, ptr %at, align 16, !dbg !5
  %turned = shufflevector <4 x float> %v, <4 x float> zeroinitializer, <4 x i32> <i32 3, i32 4, i32 poison, i32 0>
  %scaled = fmul contract afn <4 x float> %turned, splat (float 2.0), !dbg !6
  store <4 x float> %scaled, ptr addrspace(1) %out, align 16, !dbg !6
  switch i32 %i, label %latch [ i32 7, label %rare
                                i32 -1, label %done ]
rare:
  %word = load i32, ptr addrspace(1) %out, align 4, !invariant.load !{}
  %tried = cmpxchg weak ptr addrspace(1) %out, i32 %word, i32 1 syncscope("block") acq_rel monotonic, align 4
  %old = extractvalue { i32, i1 } %tried, 0
  %most = atomicrmw umax ptr addrspace(1) %out, i32 %old syncscope("device") release, align 4
  fence seq_cst
  %short = call i16 asm sideeffect "cvt.u16.u32 $0, $1;", "=h,r"(i32 %most)
  %byte = call signext i8 (ptr, i16, ...) @external(ptr byval(%pair) align 8 %slot, i16 zeroext %short, double 0.25)
  store atomic volatile i8 %byte, ptr addrspace(1) %out release, align 1
  br label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "k.cu", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", file: !1, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(name: "scale", file: !1, line: 9, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocation(line: 3, column: 7, scope: !3)
!6 = !DILocation(line: 10, column: 2, scope: !4, inlinedAt: !5)
