//! `isel compile`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use isel::nvptx::Contraction;
use isel::{Compiler, Execution, Input};

use crate::files;
use crate::report::Failure;

#[derive(Args)]
pub struct Arguments {
    /// Files of LLVM text or bitcode, which are linked into one module; or - for standard input
    #[arg(default_value = "-")]
    inputs: Vec<PathBuf>,
    /// A library, such as libdevice, from which only what is used is taken. May be repeated
    #[arg(long, value_name = "FILE")]
    link: Vec<PathBuf>,
    /// The file to write, or - for standard output
    #[arg(short, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// The target, such as nvptx64-nvidia-cuda or r600-- [default: the module's]
    #[arg(long, value_name = "TRIPLE")]
    mtriple: Option<String>,
    /// The architecture, where no triple is given
    #[arg(long, value_name = "ARCH")]
    march: Option<String>,
    /// The chip, such as sm_80 or cypress [default: the module's, or sm_75 or redwood]
    #[arg(long, value_name = "CHIP")]
    mcpu: Option<String>,
    /// The PTX version, such as +ptx78 [default: the chip's lowest]
    #[arg(long, value_name = "+ptxNN", value_delimiter = ',', value_parser = attribute)]
    mattr: Vec<Attribute>,
    /// The optimisation level. 1, 2 and 3 are the same
    #[arg(short = 'O', value_name = "LEVEL", default_value_t = 2, value_parser = clap::value_parser!(u8).range(0..=3))]
    level: u8,
    /// The most threads to use [default: one for each core]
    #[arg(short = 'j', value_name = "THREADS")]
    threads: Option<NonZeroUsize>,
    /// Show how long each stage takes, on standard error
    #[arg(long)]
    time_passes: bool,
    /// The kind of output
    #[arg(long, value_name = "KIND", default_value = "asm")]
    filetype: FileType,
    /// When a multiply and an add may be fused: never, where the IR allows it, or always
    #[arg(long, value_name = "WHEN", default_value = "on")]
    fp_contract: Contract,
    /// Give shared, constant and local pointers 32 bits
    #[arg(long)]
    nvptx_short_ptr: bool,
    /// Compute halves through float on every chip
    #[arg(long)]
    nvptx_no_f16_math: bool,
    /// Let llvm.log2 be approximate
    #[arg(long)]
    nvptx_approx_log2f32: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum FileType {
    Asm,
    /// An ELF object, for r600
    Obj,
}

#[derive(Clone, Copy, ValueEnum)]
enum Contract {
    Off,
    On,
    Fast,
}

#[derive(Clone, Default)]
struct Attribute {
    ptx_version: Option<u64>,
    chip: Option<String>,
}

fn attribute(text: &str) -> Result<Attribute, &'static str> {
    let name = text.trim_start_matches('+');
    let ptx_version = name.strip_prefix("ptx").and_then(|digits| digits.parse().ok());
    let chip = name.starts_with("sm_").then(|| name.into());
    if ptx_version.is_none() && chip.is_none() && !name.is_empty() {
        return Err("expected a PTX version, such as +ptx78");
    }
    Ok(Attribute { ptx_version, chip })
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let mut options = isel::Options::default();
    options.triple = arguments.mtriple.clone().or(arguments.march.clone());
    options.nvptx = isel::nvptx::Options {
        chip: arguments.mcpu.clone().or_else(|| arguments.mattr.iter().find_map(|attribute| attribute.chip.clone())),
        ptx_version: arguments.mattr.iter().filter_map(|attribute| attribute.ptx_version).max(),
        is_opencl: false,
        is_unoptimised: arguments.level == 0,
        short_pointers: arguments.nvptx_short_ptr,
        no_f16_math: arguments.nvptx_no_f16_math,
        approximate_log2: arguments.nvptx_approx_log2f32,
        contraction: match arguments.fp_contract {
            Contract::Off => Contraction::Off,
            Contract::On => Contraction::On,
            Contract::Fast => Contraction::Fast,
        },
    };
    options.r600.chip = arguments.mcpu.clone();
    options.r600.format = match arguments.filetype {
        FileType::Asm => isel::r600::Format::Assembly,
        FileType::Obj => isel::r600::Format::Object,
    };
    options.execution =
        Execution { threads: arguments.threads.map_or(0, usize::from), measures: arguments.time_passes };
    let paths = arguments.link.iter().chain(&arguments.inputs);
    let contents = paths.map(|path| files::read_named(path)).collect::<Result<Vec<_>, _>>()?;
    let inputs: Vec<Input> = contents.iter().map(|(name, bytes)| Input::new(name, bytes)).collect();
    let ((libraries, inputs), mut compiler) = (inputs.split_at(arguments.link.len()), Compiler::new(options));
    let linked = libraries.iter().try_for_each(|&library| compiler.link(library));
    let output = linked.and_then(|()| compiler.compile(inputs))?;
    for (stage, time) in &output.times {
        let _ = writeln!(std::io::stderr(), "{:9.3} ms  {stage}", time.as_secs_f64() * 1e3);
    }
    files::write(&arguments.output, &output.code)
        .map_err(|cause| files::unwritable(&arguments.output, cause))
}
