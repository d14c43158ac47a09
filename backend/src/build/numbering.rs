//! Value numbering: a pure node is reused where an equal one dominates.

use std::hash::{Hash, Hasher};

use isel_ir::{Node, Value};
use rustc_hash::FxHasher;

use super::Builder;
use crate::Matching;

const FIRST_SLOTS: usize = 256;

#[derive(Clone, Copy, Default)]
struct Entry {
    /// Entries of earlier functions count as empty, so the table is never cleared.
    function: u32,
    hash: u32,
    value: Value,
    scope: u32,
}

/// An open hash table of the latest node of each form.
#[derive(Default)]
pub(crate) struct Numbering {
    entries: Vec<Entry>,
    function: u32,
    count: usize,
}

impl Numbering {
    pub fn forget(&mut self) {
        self.entries.resize(self.entries.len().max(FIRST_SLOTS), Entry::default());
        (self.function, self.count) = (self.function + 1, 0);
    }

    #[cold]
    fn grow(&mut self) {
        let slots = 2 * self.entries.len();
        let old = std::mem::replace(&mut self.entries, vec![Entry::default(); slots]);
        for entry in old.into_iter().filter(|entry| entry.function == self.function) {
            let mut slot = entry.hash as usize & (slots - 1);
            while self.entries[slot].function == self.function {
                slot = (slot + 1) & (slots - 1);
            }
            self.entries[slot] = entry;
        }
    }
}

impl Builder<'_> {
    #[inline]
    pub(super) fn numbered(&mut self, node: Node, operands: &[Value]) -> Value {
        let (slot, hash) = self.slot_for(&node, operands);
        if let Some(known) = self.usable(slot, &node) {
            return known;
        }
        let (value, function) = (self.lowered.graph.push(node, operands), self.numbering.function);
        if !self.is_conditional || node.is_floating() {
            let numbering = &mut *self.numbering;
            numbering.count += usize::from(numbering.entries[slot].function != function);
            numbering.entries[slot] = Entry { function, hash, value, scope: self.scope as u32 };
            if 2 * numbering.count >= numbering.entries.len() {
                numbering.grow();
            }
        }
        value
    }

    #[inline]
    fn usable(&self, slot: usize, node: &Node) -> Option<Value> {
        let Entry { function, value, scope, .. } = self.numbering.entries[slot];
        (function == self.numbering.function && (node.is_floating() || self.cfg.dominates(scope as usize, self.scope)))
            .then_some(value)
    }

    /// The slot that holds the node or would, and the node's hash.
    #[inline]
    fn slot_for(&self, node: &Node, operands: &[Value]) -> (usize, u32) {
        let mut hasher = FxHasher::default();
        (node.data, node.op, node.ty).hash(&mut hasher);
        operands.iter().for_each(|operand| hasher.write_u32(operand.0));
        let (hash, Numbering { entries, function, .. }) = (hasher.finish() as u32, &*self.numbering);
        let mut slot = hash as usize & (entries.len() - 1);
        while entries[slot].function == *function
            && !(entries[slot].hash == hash && self.is_same(entries[slot].value, node, operands))
        {
            slot = (slot + 1) & (entries.len() - 1);
        }
        (slot, hash)
    }

    #[inline]
    fn is_same(&self, value: Value, node: &Node, operands: &[Value]) -> bool {
        let known = self.node(value);
        (known.op, known.ty, known.data, known.flags) == (node.op, node.ty, node.data, node.flags)
            && self.graph().operands_of(known).iter().eq(operands)
    }
}
