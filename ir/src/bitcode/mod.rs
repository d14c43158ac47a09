//! The reader of LLVM bitcode, from version 3.8 on.
//!
//! The skim keeps the module's tables as records. A constant becomes nodes only where it is used.

mod attributes;
mod call;
mod codes;
mod constant;
mod function;
mod instruction;
mod metadata;
mod skim;
mod stream;
mod types;

use rustc_hash::FxHashMap;

use crate::Parameter;
use crate::link::Namespace;
use codes::block;
use constant::Constants;
pub(crate) use function::Buffers;
pub(crate) use skim::skim;
use stream::{BlockInfo, Stream};
use types::TypeTable;

const MAGIC: [u8; 4] = *b"BC\xc0\xde";
const WRAPPER_MAGIC: [u8; 4] = [0xde, 0xc0, 0x17, 0x0b];

pub(crate) fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC) || bytes.starts_with(&WRAPPER_MAGIC)
}

/// What the bodies of one input refer to.
#[derive(Debug)]
pub(crate) struct Tables<'a> {
    stream: Stream<'a>,
    info: BlockInfo,
    types: TypeTable,
    /// The attribute groups of each list. A group is for a position: the result is 0, and parameters follow.
    attribute_lists: Vec<Vec<u64>>,
    parameter_groups: FxHashMap<u64, (usize, Parameter)>,
    /// The first values are the globals, and the constants follow.
    first_global: usize,
    global_count: usize,
    constants: Constants,
    scopes: Vec<Vec<u8>>,
    /// The address space of an `alloca` that states none.
    stack_space: u32,
    namespace: Namespace,
    metadata_count: usize,
}

fn text(fields: &[u64]) -> Vec<u8> {
    fields.iter().map(|&field| field as u8).collect()
}

/// A number whose sign is in its lowest bit.
fn signed(field: u64) -> u64 {
    match field {
        1 => 1 << 63,
        _ if field & 1 == 0 => field >> 1,
        _ => (field >> 1).wrapping_neg(),
    }
}

/// Alignments are stored as one more than their logarithm, and zero is none.
fn alignment(field: u64) -> u64 {
    1 << field.min(33) >> 1
}
