//! Invalid IR is refused at its place. In each case `^` stands just before the text that the error points at.

use isel_ir::{Body, BodyReader, DataLayout, Environment, Module, Result};

fn read(text: &str) -> Result<()> {
    let mut module = Module::read(text.as_bytes())?;
    module.bind(Environment {
        data_layout: DataLayout { narrow_spaces: 0, max_int_align: 16 },
        ..Environment::default()
    })?;
    let mut reader = BodyReader::new(&module);
    module.definitions().try_for_each(|index| reader.read(index, &mut Body::default()))
}

#[track_caller]
fn refuses(marked: &str, message: &str) {
    let error = read(&marked.replace('^', "")).expect_err(marked);
    assert!(error.to_string().contains(message), "{marked}: {error}");
    assert_eq!(error.offset(), marked.find('^'), "{marked}: {error}");
}

#[track_caller]
fn refuses_body(body: &str, message: &str) {
    refuses(&format!("define void @f(i1 %c, i32 %n, float %x, ptr %p) {{ entry: {body} }}"), message);
}

#[test]
fn syntax_and_names() {
    refuses_body("^frobnicate i32 %n", "expected an instruction");
    refuses_body("%a = add i32 %n, ^%missing  ret void", "`%missing` is not defined");
    refuses_body("br label ^%nowhere", "`%nowhere` is not defined");
    refuses_body("^%n = add i32 1, 2  ret void", "already defined");
    refuses_body("call void ^@g()  ret void", "`@g` is not defined");
    refuses("define void @f() ^{ ret void", "never closed");
    refuses("@g = global i32 0  ^@g = global i32 1", "defined twice");
    refuses("@g = global ^%T zeroinitializer", "`%T` is not defined");
}

#[test]
fn types() {
    refuses_body("%a = add i32 %n, ^%x  ret void", "has type `float`, but `i32` is expected");
    refuses_body("^%a = add float %x, %x  ret void", "`add` cannot take (float, float)");
    refuses_body("^%a = zext i32 %n to i16  ret void", "`zext` cannot take (i32) and give `i16`");
    refuses_body("^%a = bitcast i32 %n to i64  ret void", "`bitcast`");
    refuses_body("^%a = getelementptr { i8, i8 }, ptr %p, i32 0, i32 %n  ret void", "`getelementptr`");
    refuses_body("^%a = load atomic i32, ptr %p release, align 4  ret void", "cannot have this ordering");
    refuses_body("^%a = call i32 @llvm.ctpop.i32(float %x)  ret void", "`ctpop`");
    refuses_body("^%a = call i1 @llvm.is.fpclass.f32(float %x, i32 %n)  ret void", "must be a constant");
    refuses_body("^%a = call i32 @llvm.ctlz.i32(i32 %n, i1 %c)  ret void", "not the types of `llvm.ctlz.i32`");
    refuses_body("^%a = add fast i32 %n, 1  ret void", "cannot have these flags");
    refuses_body("switch i128 0, label %j [i128 1, label %j  i128 ^1, label %j]  j: ret void", "given twice");
    refuses_body("^ret i32 %n", "the function returns `void`");
    refuses("@g = global [2 x i8] ^[i8 1]", "cannot be made of these 1 values");
}

#[test]
fn control_flow() {
    refuses_body("^%a = add i32 %b, 1  %b = add i32 %a, 1  ret void", "does not dominate");
    refuses_body(
        "br i1 %c, label %t, label %j  t: %a = add i32 %n, 1  br label %j  j: ^%b = add i32 %a, 1  ret void",
        "dominate",
    );
    refuses_body(
        "br i1 %c, label %t, label %j  t: br label %j  j: ^%a = phi i32 [0, %t]  ret void",
        "one value for each edge",
    );
    refuses_body("br label %j  j: ^%a = phi i32 [0, %j]  ret void", "does not branch to it");
    refuses_body("br i1 %c, label %j, label %j  j: ^%a = phi i32 [0, %entry], [1, %entry]  ret void", "two values");
    refuses_body("switch i32 %n, label %j [i32 1, label %j  i32 ^1, label %j]  j: ret void", "given twice");
    refuses_body("^br label %entry", "entry block");
}

#[test]
fn globals_attributes_and_metadata() {
    refuses("!nvvm.annotations = !{^!0}", "`!0` is not defined");
    refuses_body("store i32 0, ptr %p, !tbaa ^!3  ret void", "`!3` is not defined");
    refuses("!0 = !{}  ^!0 = !{}", "`!0` is defined twice");
    refuses("define void @f() ^noinlin { ret void }", "unknown attribute `noinlin`");
    refuses("@g = global i32 0, ^alig 64", "a property of a variable");
    refuses("@g = private ^weak global i32 0", "already has a linkage");
    refuses("@g = global float ^1.0e+", "a value of type `float`");
    refuses_body("%a = alloca i8, i32 %n, ^i32 4  ret void", "expected `align`");
    refuses("^@g = common global i32 1", "cannot have this linkage");
    refuses("define extern_weak void ^@f() { ret void }", "cannot have this linkage");
    refuses("declare void ^@f(i8 signext zeroext)", "cannot have this type");
    refuses_body("^%a = getelementptr { i8, i8 }, ptr %p, i32 0, i1 true  ret void", "`getelementptr`");
}

#[test]
fn limits() {
    refuses("@g = global ^i9999 0", "at most 4096 bits");
    refuses("^%T = type { i8, %T }", "contains itself");
    assert!(read(&format!("@g = global {}", "[1 x ".repeat(100_000))).unwrap_err().to_string().contains("nests"));
}
