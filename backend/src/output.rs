//! The result of compiling a module.

use std::time::Duration;

/// The code of a module, and what a host needs to know about it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Output {
    /// PTX, or R600 assembly or an ELF object.
    pub code: Vec<u8>,
    /// The kernels, in the order of the input.
    pub kernels: Vec<Kernel>,
    /// The time that each stage took, summed over all threads, if that was asked for.
    pub times: Vec<(&'static str, Duration)>,
}

impl Output {
    /// An output with no times.
    pub fn new(code: Vec<u8>, kernels: Vec<Kernel>) -> Output {
        Output { code, kernels, times: vec![] }
    }
}

/// A function that the host can launch.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Kernel {
    /// Its name in the output, which differs from the input's if the assembler cannot spell that.
    pub name: String,
    /// Where each parameter is in the buffer of arguments.
    pub parameters: Vec<KernelParameter>,
    /// The shared memory that its variables take, before any that is given at the launch.
    pub shared_bytes: u64,
}

/// The place of one parameter, in bytes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct KernelParameter {
    /// From the start of the buffer.
    pub offset: u64,
    /// How many bytes the host gives.
    pub size: u64,
    /// What `offset` is a multiple of.
    pub align: u64,
}

/// How to run the compiler. None of this changes the code.
#[derive(Clone, Debug, Default)]
pub struct Execution {
    /// The most threads to use; zero is one for each core. Small modules use one.
    pub threads: usize,
    /// Whether to fill [`Output::times`].
    pub measures: bool,
    /// Where to record the rules that are applied.
    pub tracer: Option<crate::trace::Tracer>,
}
