//! Tools for those who write target descriptions. They read what `isel-dsl` and `isel-gen` make of a description, and
//! what the back end records while it compiles.

mod coverage;
mod described;
pub mod doc;
mod explain;
pub mod lsp;
mod table;
mod targets;

pub use coverage::Coverage;
pub use described::{Described, with_suggestion};
pub use explain::Explanation;
pub use targets::chips_and_features;
