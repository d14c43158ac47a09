//! Runs LLVM IR beside the code that isel makes of it, and compares the memory that each leaves.
//!
//! A program is a module with a kernel `@k`, whose first parameter is a buffer in global memory. Its input is whatever
//! it reads there before writing, and its other arguments; the evaluator draws both as they are first read.

#![forbid(unsafe_code)]

mod evaluate;
pub mod generate;
mod machine;
mod ptx;
mod r600;
mod values;

use isel::ErrorKind;

pub use evaluate::{Expected, evaluate};
pub use machine::Machine;
pub use values::draw;

/// The most threads of a launch. They form one block.
pub const THREADS: usize = 8;
/// The bytes of the buffer that belong to each thread.
pub const STRIDE: usize = 2048;
/// Where the bytes start that all threads update.
pub const COMMON: usize = THREADS * STRIDE;
const BUFFER_BYTES: usize = COMMON + 96;
/// An executor gives up after so many instructions of one thread.
const MAX_STEPS: usize = 2_000_000;

/// What a kernel starts with.
#[derive(Clone, Debug)]
pub struct Launch {
    pub threads: usize,
    pub buffer: Vec<u8>,
    /// The bytes and the alignment of each argument after the buffer.
    pub arguments: Vec<(Vec<u8>, usize)>,
}

/// How a program that did not fail ended.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Outcome {
    /// So many bytes that the program wrote were compared.
    Agrees(usize),
    /// The compiler does not support it, for this reason.
    Refused(String),
    /// No input was found on which it is defined.
    Undefined,
}

/// Compiles a program, and runs it on the input that `seed` gives.
pub fn check(ir: &str, machine: &Machine, seed: u64) -> Result<Outcome, String> {
    let code = match machine.compile(ir, isel::r600::Format::Object) {
        Ok(code) => code,
        Err(error) if matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::Limit) => {
            return Ok(Outcome::Refused(error.to_string()));
        }
        Err(error) => return Err(error.to_string()),
    };
    let Some(expected) = evaluate(ir, machine, seed)? else { return Ok(Outcome::Undefined) };
    expected.compare(&machine.run(&code, &expected.launch)?).map(Outcome::Agrees)
}

/// Little-endian bytes as a number.
fn number(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |high, &byte| high << 8 | u128::from(byte))
}

/// Ends a run with a message, unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        match $condition {
            true => {}
            false => return Err(format!($($message)*).into()),
        }
    };
}
use require;
