//! The options that say what to compile for, as llc has them.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use isel::nvptx::Contraction;
use isel::{Compiler, Execution, Input};
use isel_backend::trace::{Tracer, Traces};

use crate::files;
use crate::report::Failure;

#[derive(Args)]
pub struct Flags {
    /// A library, such as libdevice, from which only what is used is taken. May be repeated
    #[arg(long, value_name = "FILE")]
    pub link: Vec<PathBuf>,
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

impl Flags {
    /// Reads the libraries and the inputs, and hands `then` a compiler that has linked the former.
    pub fn with_compiler<T>(
        &self,
        inputs: &[PathBuf],
        execution: Execution,
        then: impl FnOnce(&Compiler, &[Input]) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let paths = self.link.iter().chain(inputs);
        let contents = paths.map(|path| files::read_named(path)).collect::<Result<Vec<_>, _>>()?;
        let inputs: Vec<Input> = contents.iter().map(|(name, bytes)| Input::new(name, bytes)).collect();
        let ((libraries, inputs), mut compiler) =
            (inputs.split_at(self.link.len()), Compiler::new(self.options(execution)));
        libraries.iter().try_for_each(|&library| compiler.link(library))?;
        then(&compiler, inputs)
    }

    /// Compiles, and gives what that recorded and the error that ended it, if any.
    pub fn trace(&self, inputs: &[PathBuf]) -> Result<(Traces, Option<isel::Error>), Failure> {
        let tracer = Tracer::default();
        let execution = Execution { tracer: Some(tracer.clone()), ..Execution::default() };
        let error = self.with_compiler(inputs, execution, |compiler, inputs| Ok(compiler.compile(inputs).err()))?;
        Ok((tracer.with(std::mem::take), error))
    }

    fn options(&self, execution: Execution) -> isel::Options {
        let mut options = isel::Options::default();
        options.triple = self.mtriple.clone().or(self.march.clone());
        options.nvptx = isel::nvptx::Options {
            chip: self.mcpu.clone().or_else(|| self.mattr.iter().find_map(|attribute| attribute.chip.clone())),
            ptx_version: self.mattr.iter().filter_map(|attribute| attribute.ptx_version).max(),
            is_opencl: false,
            is_unoptimised: self.level == 0,
            short_pointers: self.nvptx_short_ptr,
            no_f16_math: self.nvptx_no_f16_math,
            approximate_log2: self.nvptx_approx_log2f32,
            contraction: match self.fp_contract {
                Contract::Off => Contraction::Off,
                Contract::On => Contraction::On,
                Contract::Fast => Contraction::Fast,
            },
        };
        options.r600.chip = self.mcpu.clone();
        options.r600.format = match self.filetype {
            FileType::Asm => isel::r600::Format::Assembly,
            FileType::Obj => isel::r600::Format::Object,
        };
        options.execution = execution;
        options
    }
}
