//! The library: bitcode, linking, lines, the builder and threads.

use isel::program::{Op, Order, Program, Type};
use isel::{Compiler, ErrorKind, Input, KernelParameter, Options, Output};

const MIXED: [&[u8]; 2] = [include_bytes!("bitcode/mixed.ll"), include_bytes!("bitcode/mixed.bc")];
const TYPED: [&[u8]; 2] = [include_bytes!("bitcode/typed.ll"), include_bytes!("bitcode/typed.bc")];

fn options() -> Options {
    let mut options = Options::default();
    (options.nvptx.chip, options.nvptx.ptx_version) = (Some("sm_80".into()), Some(78));
    options
}

fn ptx(output: Result<Output, isel::Error>) -> String {
    String::from_utf8(output.unwrap().code).unwrap()
}

fn link(libraries: &[&str], inputs: &[&str]) -> Result<Output, isel::Error> {
    let mut compiler = Compiler::new(options());
    libraries.iter().try_for_each(|text| compiler.link(Input::new("library", text.as_bytes())))?;
    let named = inputs.iter().zip(["first", "second"]).map(|(text, name)| Input::new(name, text.as_bytes()));
    compiler.compile(&named.collect::<Vec<_>>())
}

#[test]
fn bitcode_gives_what_its_text_gives() {
    for [text, bitcode] in [MIXED, TYPED] {
        let header = [0x0b17_c0de, 0, 20, bitcode.len() as u32, 0].map(u32::to_le_bytes);
        let expected = isel::compile(text, &options()).unwrap();
        assert_eq!(isel::compile(bitcode, &options()).unwrap(), expected);
        assert_eq!(isel::compile(&[header.as_flattened(), bitcode].concat(), &options()).unwrap(), expected);
    }
}

#[test]
fn damaged_bitcode_is_never_a_panic() {
    for bitcode in [MIXED[1], TYPED[1]] {
        assert!(isel::compile(&bitcode[..bitcode.len() / 2], &options()).unwrap_err().message().contains("damaged"));
        for bit in (32..8 * bitcode.len()).step_by(13) {
            let mut damaged = bitcode.to_vec();
            damaged[bit / 8] ^= 1 << (bit % 8);
            let kind = isel::compile(&damaged, &options()).err().map(|error| error.kind());
            assert_ne!(kind, Some(ErrorKind::Internal), "bit {bit}");
        }
    }
}

#[test]
fn lines_show_inlining_and_reach_errors() {
    let code = String::from_utf8(isel::compile(MIXED[1], &options()).unwrap()).unwrap();
    assert!(code.contains(".loc 1 3 7\n\t.loc 1 10 2, function_name $L__name1, inlined_at 1 3 7\n\tmul.f32"), "{code}");
    assert!(code.contains(".file 1 \"/src/k.cu\""), "{code}");
    let unsupported = String::from_utf8_lossy(MIXED[0]).replace(
        "fmul contract afn <4 x float> %turned, splat (float 2.0)",
        "call <4 x float> @llvm.unknown(<4 x float> %turned)",
    );
    let error = link(&[], &[&unsupported]).unwrap_err();
    assert!(error.message().ends_with("\nfrom /src/k.cu:10:2\ninlined at /src/k.cu:3:7"), "{error}");
}

#[test]
fn a_library_gives_only_what_is_used() {
    let library = "@scale = global float 2.0  @other = global i8 0
        define float @__nv_tanf(float %x) { %s = load float, ptr @scale  %y = call float @helper(float %s)  ret float %y }
        define float @helper(float %x) noinline { ret float %x }
        define void @broken() { never read }";
    let user = "define half @f(half %x) { %y = call half @llvm.tan.f16(half %x)  ret half %y }";
    let code = ptx(link(&[library], &[user]));
    assert!(
        code.contains("\n.func (.param .b32 _result0) __nv_tanf(")
            && code.contains(" helper(")
            && code.contains(" scale "),
        "{code}"
    );
    assert!(!code.contains("other") && code.matches(".visible").count() == 1, "{code}");

    let overriding = "define float @helper(float %x) { ret float 7.0 }";
    assert!(ptx(link(&[library], &[user, overriding])).contains("0f40E00000"));
    assert!(link(&[], &[user]).unwrap_err().message().contains("needs `__nv_tanf`; add `--link`"));
}

#[test]
fn inputs_link_into_one_module() {
    let first = "@own = internal global i32 1  define weak i32 @get() { ret i32 3 }  define ptr @a() { ret ptr @own }";
    let second = "@own = internal global i32 2  define i32 @get() { ret i32 4 }  define ptr @b() { ret ptr @own }";
    let code = ptx(link(&[], &[first, second]));
    assert!(
        code.contains("], 4;") && !code.contains("], 3;") && code.contains(" = 1;") && code.contains(" = 2;"),
        "{code}"
    );

    let error = link(&[], &[second, "\ndefine i32 @get() { ret i32 5 }"]).unwrap_err();
    let place = error.place().unwrap();
    assert_eq!(error.message(), "`@get` is already defined in an earlier input");
    assert_eq!((&*place.input, place.line_and_column), ("second", Some((2, 12))));
}

#[test]
fn linking_keeps_what_each_input_counts_on() {
    let code = ptx(link(
        &[],
        &["@a = common global [1 x i32] zeroinitializer, align 64", "@a = common global [9 x i32] zeroinitializer"],
    ));
    assert!(code.contains(".align 64 .u8 a[36];"), "{code}");
    let kernel = "define internal ptx_kernel void @k() { ret void }";
    assert!(link(&[], &[kernel, kernel]).unwrap_err().message().contains("internal kernel"));
    let triples = ["target triple = \"nvptx64\"", "target triple = \"r600--\""];
    assert!(link(&[], &triples).unwrap_err().message().contains("is for `r600`"));
    let inline = "define linkonce_odr void @unused() { ret void }";
    assert!(ptx(link(&[], &[inline])).contains("unused") && !ptx(link(&[], &[inline, kernel])).contains("unused"));
}

#[test]
fn kernels_list_their_parameters_and_shared_memory() {
    let text = "@a = addrspace(3) global [3 x i8] poison  @b = addrspace(3) global i64 poison  @c = addrspace(3) global i64 poison
        define void @touch() noinline { store i64 1, ptr addrspace(3) @b  ret void }
        define ptx_kernel void @k(i8 %x, <4 x float> %v) { store i8 %x, ptr addrspace(3) @a  call void @touch()  ret void }";
    let kernels = link(&[], &[text]).unwrap().kernels;
    let parameters =
        [KernelParameter { offset: 0, size: 1, align: 1 }, KernelParameter { offset: 16, size: 16, align: 16 }];
    assert_eq!(
        (kernels.len(), &*kernels[0].name, &kernels[0].parameters[..], kernels[0].shared_bytes),
        (1, "k", &parameters[..], 16)
    );
    // With more kernels than variables, the walks start from the variables.
    let more = ["call void @touch()", "", "store i8 0, ptr addrspace(3) @c  call void @touch()"].into_iter().zip(0..);
    let more: String = more.map(|(body, n)| format!("define ptx_kernel void @k{n}() {{ {body}  ret void }}")).collect();
    let kernels = link(&[], &[&format!("{text} {more}")]).unwrap().kernels;
    assert_eq!(kernels.iter().map(|kernel| kernel.shared_bytes).collect::<Vec<_>>(), [16, 8, 0, 16]);
}

#[test]
fn each_input_keeps_its_attributes_up_to_the_limit() {
    let text = |n: usize| {
        format!("define ptx_kernel void @k{n}() #0 {{ ret void }} attributes #0 = {{ \"nvvm.maxnreg\"=\"{n}\" }}")
    };
    let texts: Vec<String> = (1..=4097).map(text).collect();
    let inputs: Vec<Input> = texts.iter().map(|text| Input::new("input", text.as_bytes())).collect();
    assert!(ptx(Compiler::new(options()).compile(&inputs[..4096])).contains("k4096()\n.maxnreg 4096\n"));
    assert_eq!(Compiler::new(options()).compile(&inputs).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn every_kind_of_line_end_counts_once() {
    for end in ["\n", "\r\n", "\r"] {
        let error = link(&[], &[&["; one", "", "  three"].join(end)]).unwrap_err();
        assert_eq!(error.place().unwrap().line_and_column, Some((3, 3)), "{end:?}");
    }
}

#[test]
fn a_built_program_gives_what_its_text_gives() {
    let mut program = Program::new();
    let mut f = program.function("count", Type::I32, &[Type::I32]);
    let (entry, body, done) = (f.current_block(), f.block(), f.block());
    let (zero, one) = (f.int(Type::I32, 0), f.int(Type::I32, 1));
    f.jump(body);
    f.switch_to(body);
    let i = f.phi(Type::I32);
    let next = f.op(Op::Add, &[i, one]);
    f.incoming(i, zero, entry);
    f.incoming(i, next, body);
    let again = f.op(Op::SetUlt, &[next, f.argument(0)]);
    f.branch(again, body, done);
    f.switch_to(done);
    let sum = f.intrinsic_results("llvm.uadd.with.overflow.i32", &[Type::I32, Type::I1], &[next, i]);
    let bits = f.intrinsic("llvm.ctpop.i32", Type::I32, &[sum[0]]);
    f.ret(Some(bits));
    let text = "define i32 @count(i32 %n) { entry: br label %body
        body: %i = phi i32 [0, %entry], [%next, %body]  %next = add i32 %i, 1  %again = icmp ult i32 %next, %n
        br i1 %again, label %body, label %done
        done: %both = call {i32, i1} @llvm.uadd.with.overflow.i32(i32 %next, i32 %i)
        %sum = extractvalue {i32, i1} %both, 0  %bits = call i32 @llvm.ctpop.i32(i32 %sum)  ret i32 %bits }";
    assert_eq!(ptx(Compiler::new(options()).compile(&[Input::built("built", &program)])), ptx(link(&[], &[text])));

    let mut g = program.function("wrong", Type::I32, &[Type::F32]);
    let sum = g.op(Op::Add, &[g.argument(0), g.argument(0)]);
    g.ret(Some(sum));
    let error = Compiler::default().compile(&[Input::built("built", &program)]).unwrap_err();
    assert_eq!((error.kind(), error.place().unwrap().function.as_deref()), (ErrorKind::Invalid, Some("wrong")));
}

#[test]
fn one_compiler_serves_eight_threads() {
    let (compiler, input) = (Compiler::new(options()), [Input::new("mixed", MIXED[1])]);
    let expected = ptx(compiler.compile(&input));
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| (0..20).for_each(|_| assert_eq!(ptx(compiler.compile(&input)), expected)));
        }
    });
}

#[test]
fn the_number_of_threads_changes_nothing() {
    // Comments make the module large enough for threads, and quick to compile.
    let padding = "x".repeat(40_000);
    let function = |index: usize| {
        format!(
            "define spir_kernel void @f{index}(ptr addrspace(1) %p, i32 %x) {{ ; {padding}
            %y = mul i32 %x, {index}  store i32 %y, ptr addrspace(1) %p  ret void }}\n"
        )
    };
    let text: String = (0..200).map(function).collect();
    let broken = text.replace("%x, 150 ", "%z, 150 ").replace("%x, 151 ", "%w, 151 ");
    for triple in ["nvptx64", "r600"] {
        let compile = |text: &str, threads| {
            let mut options = options();
            (options.triple, options.execution.threads) = (Some(triple.into()), threads);
            isel::compile(text.as_bytes(), &options).map_err(|error| error.message().to_owned())
        };
        assert_eq!(compile(&text, 3).unwrap(), compile(&text, 1).unwrap());
        assert!(compile(&broken, 3).unwrap_err().ends_with("`%z` is not defined"));
        assert!(compile("define internal void @unused() { ret i8 0 }", 1).unwrap_err().contains("returns `void`"));
    }
}

#[test]
fn a_sink_holds_only_the_last_attempt() {
    // The second function raises the PTX version, after the first has been written.
    let large: String = (0..6000).map(|index| format!("store volatile i32 {index}, ptr %p\n")).collect();
    let text = format!(
        "define void @f(ptr %p) {{ {large} ret void }}
        define i64 @g() {{ %p = call ptr @llvm.stacksave()  %n = ptrtoint ptr %p to i64  ret i64 %n }}"
    );
    let (input, mut file) = ([Input::new("two", text.as_bytes())], tempfile::NamedTempFile::new().unwrap());
    assert!(Compiler::default().compile_into(&input, file.as_file_mut()).unwrap().code.is_empty());
    let code = std::fs::read_to_string(&file).unwrap();
    assert_eq!((code.matches(".version").count(), code.contains(".version 7.3")), (1, true));
    assert_eq!(code, ptx(Compiler::default().compile(&input)));
    let mut read_only = std::fs::File::open(&file).unwrap();
    assert_eq!(Compiler::default().compile_into(&input, &mut read_only).unwrap_err().kind(), ErrorKind::Output);
}

#[test]
fn the_builder_has_structures_by_value_assembly_and_switches() {
    let mut program = Program::new();
    let mut f = program.kernel("k", &[Type::PTR, Type::PTR]);
    f.by_value(0, 12, 4);
    let (swap, other) = (f.block(), f.block());
    let x = f.load(Type::I32, f.argument(0));
    let halves = f.assembly("two $0, $1, $2;", "=r,=r,r", &[Type::I32; 2], &[x]);
    f.switch(halves[0], &[(-3, swap)], other);
    f.switch_to(swap);
    let [old, _] = f.compare_exchange(f.argument(1), x, halves[1], Order::Acquire);
    f.fence(Order::SeqCst);
    f.store(old, f.argument(1));
    f.ret(None);
    f.switch_to(other);
    f.unreachable();
    let text = r#"define ptx_kernel void @k(ptr byval([12 x i8]) align 4 %s, ptr %p) { %x = load i32, ptr %s
        %h = call {i32, i32} asm sideeffect "two $0, $1, $2;", "=r,=r,r"(i32 %x)
        %a = extractvalue {i32, i32} %h, 0  %b = extractvalue {i32, i32} %h, 1
        switch i32 %a, label %other [i32 -3, label %swap]
        swap: %r = cmpxchg ptr %p, i32 %x, i32 %b acquire acquire  %old = extractvalue {i32, i1} %r, 0
        fence seq_cst  store i32 %old, ptr %p  ret void
        other: unreachable }"#;
    assert_eq!(ptx(Compiler::new(options()).compile(&[Input::built("built", &program)])), ptx(link(&[], &[text])));
}
