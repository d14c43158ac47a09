//! Value types and the generic operations, each stated once with its operands, effect and meaning.
//!
//! The generator derives the prelude's `Node` records from [`Op`], the verifier checks input against the same
//! [`Signature`]s, and constant folding evaluates [`meaning`].

mod attributes;
mod concrete;
mod meaning;
mod op;
mod poison;
mod signature;
mod types;

pub use attributes::{Access, Flags, Order};
pub use concrete::{Concrete, float_bits, fold, is_exact_float, parse_float};
pub use meaning::{Derived, FloatOp, IntOp, Rounding, Term, is_defined, meaning};
pub use op::{Effect, Info, Op};
pub use poison::{breaks_promise, is_poison};
pub use signature::{Class, Signature, Slot};
pub use types::Type;
