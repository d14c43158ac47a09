//! The random programs on a real device, beside llc's code. This runs only when it is asked for.

use std::error::Error;
use std::ffi::c_void;
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::Arc;

use cudarc::driver::sys::{CUevent_flags, is_culib_present};
use cudarc::driver::{CudaContext, DevicePtr, result};
use isel::r600::Format;
use isel_execute::generate::programs;
use isel_execute::{Launch, Machine, evaluate};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::setting;

type Fallible<T> = Result<T, Box<dyn Error>>;

/// For timing, so many blocks run at once. They race for the buffer, which no address or count of rounds depends on.
const BLOCKS: u32 = 4096;

/// The buffer after one block has run, and the least milliseconds that many take.
fn run(context: &Arc<CudaContext>, ptx: &[u8], launch: &Launch) -> Fallible<(Vec<u8>, f32)> {
    let stream = context.default_stream();
    let kernel = context.load_module(String::from_utf8_lossy(ptx).into_owned().into())?.load_function("k")?;
    let buffer = stream.clone_htod(&launch.buffer)?;
    let address = buffer.device_ptr(&stream).0.to_le_bytes().to_vec();
    let mut arguments: Vec<Vec<u8>> =
        [address].into_iter().chain(launch.arguments.iter().map(|each| each.0.clone())).collect();
    let mut pointers: Vec<*mut c_void> = arguments.iter_mut().map(|bytes| bytes.as_mut_ptr().cast()).collect();
    let mut timed = |blocks: u32| -> Fallible<f32> {
        let mark = || stream.record_event(Some(CUevent_flags::CU_EVENT_DEFAULT));
        let (start, threads) = (mark()?, (launch.threads as u32, 1, 1));
        // SAFETY: there is one argument of the right size for each parameter, and the kernel stays within the buffer.
        unsafe {
            result::launch_kernel(kernel.cu_function(), (blocks, 1, 1), threads, 0, stream.cu_stream(), &mut pointers)
        }?;
        Ok(start.elapsed_ms(&mark()?)?)
    };
    timed(1)?;
    let after = stream.clone_dtoh(&buffer)?;
    Ok((after, (0..5).try_fold(f32::INFINITY, |least, _| timed(BLOCKS).map(|time| time.min(least)))?))
}

/// llc's code, if there is an llc and it compiles the program.
fn peer(ir: &str, machine: &Machine) -> Option<Vec<u8>> {
    let flags = ["-O2", "-mtriple=nvptx64-nvidia-cuda", &format!("-mcpu=sm_{}", machine.sm())];
    let mut command = Command::new(std::env::var("LLC").unwrap_or("llc-22".into()));
    let mut child =
        command.args(flags).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    child.stdin.take()?.write_all(ir.as_bytes()).ok()?;
    child.wait_with_output().ok().filter(|output| output.status.success()).map(|output| output.stdout)
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn programs_agree_on_a_device() -> Fallible<()> {
    // SAFETY: this only tries to load the driver's library.
    if !unsafe { is_culib_present() } {
        return Err("there is no CUDA driver".into());
    }
    let context = CudaContext::new(0)?;
    let (major, minor) = context.compute_capability()?;
    let machine: Machine = format!("sm_{major}{minor}").parse()?;
    let rng_seed = RngSeed::Fixed(setting("ISEL_SEED").unwrap_or(1));
    let (mut runner, mut agreed, mut ratios) = (TestRunner::new(Config { rng_seed, ..Config::default() }), 0, vec![]);
    for _ in 0..setting("ISEL_PROGRAMS").unwrap_or(100) {
        let program = programs().new_tree(&mut runner).map_err(|reason| reason.to_string())?.current();
        let ir = program.text(&machine);
        let Some(expected) = evaluate(&ir, &machine, program.seed)? else { continue };
        let (buffer, time) = run(&context, &machine.compile(&ir, Format::Assembly)?, &expected.launch)?;
        expected.compare(&buffer).unwrap_or_else(|cause| panic!("{cause}\n{ir}"));
        agreed += 1;
        // llc's code for some of these programs does not load, or is wrong.
        if let Some(Ok((buffer, peer_time))) = peer(&ir, &machine).map(|code| run(&context, &code, &expected.launch))
            && expected.compare(&buffer).is_ok()
        {
            ratios.push(time / peer_time);
        }
    }
    println!("{agreed} programs agree on {}", machine.name);
    if let Some(worst) = ratios.iter().copied().reduce(f32::max) {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f32>() / ratios.len() as f32).exp();
        println!("Over {} of them, our time is {mean:.2} times llc's, and {worst:.2} at worst", ratios.len());
    }
    Ok(())
}
