//! The reader of LLVM bitcode, from version 3.8 on.
//!
//! The skim keeps the module's tables as records. A constant becomes nodes only where it is used.

mod attributes;
mod call;
mod constant;
mod function;
mod instruction;
mod metadata;
mod skim;
mod stream;
mod types;

use rustc_hash::FxHashMap;

use crate::Parameter;
use constant::Constants;
pub(crate) use function::Buffers;
pub(crate) use skim::skim;
use stream::{BlockInfo, Stream};
use types::TypeTable;

const MAGIC: [u8; 4] = *b"BC\xc0\xde";
const WRAPPER_MAGIC: [u8; 4] = [0xde, 0xc0, 0x17, 0x0b];

/// The ids of blocks.
mod block {
    pub const INFO: u64 = 0;
    pub const MODULE: u64 = 8;
    pub const ATTRIBUTE_LISTS: u64 = 9;
    pub const ATTRIBUTE_GROUPS: u64 = 10;
    pub const CONSTANTS: u64 = 11;
    pub const FUNCTION: u64 = 12;
    pub const SYMBOLS: u64 = 14;
    pub const METADATA: u64 = 15;
    pub const ATTACHMENTS: u64 = 16;
    pub const TYPES: u64 = 17;
    pub const STRINGS: u64 = 23;
    pub const SCOPES: u64 = 26;
}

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
    namespace: u64,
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
