//! Control flow. The hardware has only nested `if`s and loops, which switch work-items on and off.

mod conditions;
mod loops;
mod pending;
mod program;
mod speculate;
mod structure;

pub use program::{Control, ControlProgram, control_program};
pub use speculate::speculate;
pub use structure::{Step, structure};
