//! Value types and the generic operations, each stated once with its operands, effect and meaning.
//!
//! The generator derives the prelude's `Node` records from [`Op`], the verifier checks input against the same
//! [`Signature`]s, and constant folding evaluates [`meaning`]. The back end and the generator's checks both
//! legalise by [`take_step`].

mod attributes;
mod concrete;
mod meaning;
mod op;
mod poison;
mod shape;
mod signature;
mod steps;
mod types;

pub use attributes::{Access, Flags, Order};
pub use concrete::{Concrete, float_bits, fold, is_exact_float, parse_float};
pub use meaning::{Derived, FloatOp, IntOp, Rounding, Term, is_defined, meaning};
pub use op::{Effect, Info, Op};
pub use poison::{breaks_promise, is_poison};
pub use shape::Shape;
pub use signature::{Class, Signature, Slot};
pub use steps::{Candidate, MAX_RULE_DEPTH, Replacing, Reshaping, take_step};
pub use types::Type;
