//! Times `isel compile` and llc on the same files: `cargo build --release && cargo bench --bench beside_llc -- [FILE…]`.
//!
//! `LLC` names the peer. Both run on one thread, so their wall time is their CPU time on an idle machine.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use isel_bench::{large, small};

const REPEATS: usize = 5;

/// The least time of a command, in milliseconds; `None` if it cannot run or fails.
fn time(program: &Path, arguments: &[&str], input: &Path, output: &Path) -> Option<f64> {
    let once = |_| {
        let (start, mut command) = (Instant::now(), Command::new(program));
        command
            .args(arguments)
            .args(["-mtriple=nvptx64-nvidia-cuda", "-mcpu=sm_80", "-mattr=+ptx78"])
            .arg(input)
            .arg("-o")
            .arg(output);
        command.status().ok()?.success().then(|| start.elapsed().as_secs_f64() * 1e3)
    };
    (0..REPEATS).map(once).try_fold(f64::MAX, |least, time| Some(least.min(time?)))
}

fn main() -> std::io::Result<()> {
    let folder = tempfile::tempdir()?;
    // Cargo puts benchmarks one folder below the programs.
    let isel = std::env::current_exe()?.with_file_name("../isel");
    let llc = PathBuf::from(std::env::var_os("LLC").unwrap_or("llc".into()));
    let mut inputs: Vec<PathBuf> =
        std::env::args_os().skip(1).filter(|argument| argument != "--bench").map(PathBuf::from).collect();
    if inputs.is_empty() {
        for (name, text) in [("saxpy.ll", small()), ("1000-functions.ll", large(1000))] {
            inputs.push(folder.path().join(name));
            std::fs::write(folder.path().join(name), text)?;
        }
    }
    let output = folder.path().join("out.ptx");
    for input in inputs {
        let name = input.file_name().unwrap_or_default().display();
        let Some(ours) = time(&isel, &["compile", "-j1"], &input, &output) else {
            println!("{name}: isel did not run; build it with `cargo build --release`");
            continue;
        };
        print!("{name}: isel {ours:.1} ms");
        for level in ["-O2", "-O0"] {
            match time(&llc, &[level], &input, &output) {
                Some(theirs) => print!(", llc {level} {theirs:.1} ms ({:.1}x)", theirs / ours),
                None => print!(", llc {level} did not run"),
            }
        }
        println!();
    }
    Ok(())
}
