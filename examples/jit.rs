//! Builds a kernel with no text, compiles it, and launches it if there is a GPU: `cargo run --example jit`.

use std::error::Error;

use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use isel::program::{Op, Program, Type};
use isel::{Compiler, Input, Options};

/// `squares(out, n)` sets `out[i] = i * i` for each `i` below `n`.
fn squares() -> Program {
    let mut program = Program::new();
    let mut f = program.kernel("squares", &[Type::PTR, Type::I32]);
    let (work, done) = (f.block(), f.block());
    let [block, size, thread] =
        ["ctaid", "ntid", "tid"].map(|name| f.intrinsic(&format!("llvm.nvvm.read.ptx.sreg.{name}.x"), Type::I32, &[]));
    let first = f.op(Op::Mul, &[block, size]);
    let index = f.op(Op::Add, &[first, thread]);
    let is_inside = f.op(Op::SetSlt, &[index, f.argument(1)]);
    f.branch(is_inside, work, done);

    f.switch_to(work);
    let square = f.op(Op::Mul, &[index, index]);
    let address = f.element(Type::I32, f.argument(0), index);
    f.store(square, address);
    f.jump(done);

    f.switch_to(done);
    f.ret(None);
    program
}

fn main() -> Result<(), Box<dyn Error>> {
    let output = Compiler::new(Options::default()).compile(&[Input::built("squares", &squares())])?;
    let ptx = String::from_utf8(output.code)?;
    println!("{ptx}\n{:#?}", output.kernels);

    // SAFETY: this only tries to load the driver's library.
    if !unsafe { cudarc::driver::sys::is_culib_present() } {
        println!("There is no CUDA driver, so the kernel is not launched.");
        return Ok(());
    }
    const COUNT: u32 = 10;
    let context = CudaContext::new(0)?;
    let (stream, kernel) =
        (context.default_stream(), context.load_module(ptx.into())?.load_function(&output.kernels[0].name)?);
    let mut out = stream.alloc_zeros::<i32>(COUNT as usize)?;
    // SAFETY: the arguments have the kernel's types, and it writes only the first `COUNT` elements.
    unsafe { stream.launch_builder(&kernel).arg(&mut out).arg(&COUNT).launch(LaunchConfig::for_num_elems(COUNT)) }?;
    println!("{:?}", stream.clone_dtoh(&out)?);
    Ok(())
}
