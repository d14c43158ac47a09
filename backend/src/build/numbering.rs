//! Value numbering, through a fixed table of recent nodes. A miss costs only a repeated computation.

use std::hash::Hasher;

use isel_ir::{Node, Value};
use rustc_hash::FxHasher;

use super::Builder;
use crate::Matching;

const SLOTS: usize = 1 << 11;

#[derive(Clone, Copy, Default)]
struct Entry {
    /// Entries of earlier functions count as empty.
    function: u32,
    value: Value,
    scope: u32,
}

pub(crate) struct Numbering {
    entries: Box<[Entry; SLOTS]>,
    function: u32,
}

impl Default for Numbering {
    fn default() -> Numbering {
        Numbering { entries: Box::new([Entry::default(); SLOTS]), function: 0 }
    }
}

impl Numbering {
    pub fn forget(&mut self) {
        self.function += 1;
    }
}

impl Builder<'_> {
    #[inline]
    pub(super) fn numbered(&mut self, node: Node, operands: &[Value]) -> Value {
        let mut hasher = FxHasher::default();
        hasher.write_u64(node.data);
        hasher.write_u8(node.op as u8);
        std::hash::Hash::hash(&node.ty, &mut hasher);
        operands.iter().for_each(|operand| hasher.write_u32(operand.0));
        let slot = hasher.finish() as usize % SLOTS;
        let Entry { function, value, scope } = self.numbering.entries[slot];
        if function == self.numbering.function {
            let known = self.node(value);
            if (known.op, known.ty, known.data, known.flags) == (node.op, node.ty, node.data, node.flags)
                && self.graph().operands_of(known).iter().eq(operands)
                && (node.is_floating() || self.cfg.dominates(scope as usize, self.scope))
            {
                return value;
            }
        }
        let value = self.lowered.graph.push(node, operands);
        if !self.is_conditional || node.is_floating() {
            self.numbering.entries[slot] = Entry { function: self.numbering.function, value, scope: self.scope as u32 };
        }
        value
    }
}
