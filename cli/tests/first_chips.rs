//! Intrinsics that the oldest chips or versions of PTX lack. The bounds are those that ptxas 12.9 names.

fn compiled(call: &str, chip: &str) -> Result<String, String> {
    let ir = format!("define void @f(ptr %p, ptr addrspace(1) %g, i64 %h, double %x) {{ {call} ret void }}");
    let mut options = isel::Options::default();
    options.nvptx.chip = Some(chip.into());
    let code = isel::compile(ir.as_bytes(), &options).map_err(|error| error.message().to_owned())?;
    Ok(String::from_utf8(code).unwrap())
}

fn stored(ty: &str, call: &str) -> String {
    format!("%r = call {ty} @llvm.{call} store {ty} %r, ptr %p")
}

#[test]
fn each_is_refused_before_its_first_chip() {
    let texel = "{float, float, float, float}";
    for (call, before, first) in [
        (stored("i64", "readsteadycounter()"), "sm_21", "sm_30"),
        (stored("i64", "nvvm.read.ptx.sreg.globaltimer()"), "sm_21", "sm_30"),
        (stored("i32", "nvvm.read.ptx.sreg.globaltimer.lo()"), "sm_21", "sm_30"),
        (stored("i32", "nvvm.txq.num.samples(i64 %h)"), "sm_21", "sm_30"),
        (stored(texel, "nvvm.tex.1d.v4f32.s32(i64 %h, i64 %h, i32 0)"), "sm_21", "sm_30"),
        ("call void @llvm.nvvm.sust.p.1d.array.i32.trap(i64 %h, i32 0, i32 0, i32 0)".into(), "sm_21", "sm_30"),
        (stored("i32", "nvvm.ldg.global.i.i32.p1(ptr addrspace(1) %g, i32 4)"), "sm_30", "sm_32"),
        (stored("i8", "nvvm.ldg.global.i.i8.p0(ptr %p, i32 1)"), "sm_30", "sm_32"),
    ] {
        let message = compiled(&call, before).unwrap_err();
        assert!(message.contains(&format!("needs {first}")), "{message}");
        compiled(&call, first).unwrap();
    }
}

#[test]
fn a_flushing_reciprocal_root_raises_the_version() {
    let code = compiled(&stored("double", "nvvm.rsqrt.approx.ftz.d(double %x)"), "sm_35").unwrap();
    assert!(code.contains(".version 4.0"), "{code}");
}
