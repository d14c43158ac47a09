; RUN: -mcpu=sm_70
; 3 2 1 0, then 3 2 8 9, then 9 0 1 2, whose even lanes are 9 1 and odd ones 0 2; together the other way, 0 9 2 1.
define <4 x i32> @arrange() {
  %steps = call <4 x i32> @llvm.stepvector.v4i32()
  %down = call <4 x i32> @llvm.vector.reverse.v4i32(<4 x i32> %steps)
  %mixed = call <4 x i32> @llvm.vector.insert.v4i32.v2i32(<4 x i32> %down, <2 x i32> <i32 8, i32 9>, i64 2)
  %spliced = call <4 x i32> @llvm.vector.splice.v4i32(<4 x i32> %mixed, <4 x i32> %steps, i32 -1)
  %apart = call { <2 x i32>, <2 x i32> } @llvm.vector.deinterleave2.v4i32(<4 x i32> %spliced)
  %even = extractvalue { <2 x i32>, <2 x i32> } %apart, 0
  %odd = extractvalue { <2 x i32>, <2 x i32> } %apart, 1
  %together = call <4 x i32> @llvm.vector.interleave2.v4i32(<2 x i32> %odd, <2 x i32> %even)
  ret <4 x i32> %together
}

define void @compress(<2 x ptr addrspace(1)> %from, ptr addrspace(1) %to) {
  %got = call <2 x i32> @llvm.masked.gather.v2i32.v2p1(<2 x ptr addrspace(1)> align 4 %from, <2 x i1> <i1 false, i1 true>, <2 x i32> zeroinitializer)
  call void @llvm.masked.compressstore.v2i32(<2 x i32> %got, ptr addrspace(1) align 4 %to, <2 x i1> <i1 false, i1 true>)
  ret void
}

; EXPECTED:
; .version 6.0
; .target sm_70
; .address_size 64
; .visible .func (.param .align 16 .b8 _result0[16]) arrange()
; {
;     st.param.v4.b32 [_result0], {0, 9, 2, 1};
;     ret;
; }
; .visible .func compress(
;     .param .align 16 .b8 _param0[16],
;     .param .b64 _param1)
; {
;     .reg .b32 %r<2>;
;     .reg .b64 %rd<4>;
;     ld.param.v2.b64 {%rd1, %rd2}, [_param0];
;     ld.param.b64 %rd3, [_param1];
;     ld.global.b32 %r1, [%rd2];
;     st.global.b32 [%rd3], %r1;
;     ret;
; }
