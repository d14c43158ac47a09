//! `isel compile`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use isel::{Compiler, ErrorKind, Execution, Input};

use crate::files::{self, Replacement};
use crate::flags::Flags;
use crate::report::Failure;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files of LLVM text or bitcode, which are linked into one module; or - for standard input
    #[arg(default_value = "-")]
    inputs: Vec<PathBuf>,
    /// The file to write, or - for standard output
    #[arg(short, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    flags: Flags,
    /// The most threads to use [default: one for each core]
    #[arg(short = 'j', value_name = "THREADS")]
    threads: Option<NonZeroUsize>,
    /// Show how long each stage takes, on standard error
    #[arg(long)]
    time_passes: bool,
}

pub fn run(Arguments { inputs, output, flags, threads, time_passes }: &Arguments) -> Result<(), Failure> {
    if output.is_file() {
        let existing = output.canonicalize().ok();
        let is_output = |path: &PathBuf| !files::is_standard_stream(path) && path.canonicalize().ok() == existing;
        if inputs.iter().chain(&flags.link).any(is_output) {
            return Err(files::unwritable(output, "it is also an input"));
        }
    }
    let execution = Execution { threads: threads.map_or(0, usize::from), measures: *time_passes, tracer: None };
    flags.with_compiler(inputs, execution, |compiler, inputs| write(compiler, inputs, output))
}

fn write(compiler: &Compiler, inputs: &[Input], path: &Path) -> Result<(), Failure> {
    // What reaches a pipe cannot be taken back, so it gets nothing until the code is whole.
    let mut replacement = Replacement::of(path).map_err(|cause| files::unwritable(path, cause))?;
    let output = match &mut replacement {
        Some(replacement) => compiler.compile_into(inputs, replacement.file.as_file_mut()),
        None => compiler.compile(inputs),
    };
    let output = output.map_err(|error| {
        if error.kind() == ErrorKind::Output { files::unwritable(path, error.message()) } else { error.into() }
    })?;
    for (stage, time) in &output.times {
        let _ = writeln!(std::io::stderr(), "{:9.3} ms  {stage}", time.as_secs_f64() * 1e3);
    }
    let written = replacement.map_or_else(|| files::write(path, &output.code), Replacement::finish);
    written.map_err(|cause| files::unwritable(path, cause))
}
