//! Value numbering: a pure node is reused where an equal one dominates.

use std::hash::{Hash, Hasher};

use isel_ir::{Node, Value};
use rustc_hash::FxHasher;

use super::Builder;
use crate::Matching;

#[derive(Clone, Copy)]
struct Entry {
    hash: u32,
    value: Value,
    scope: u32,
}

/// Its bytes are all alike, so a table is emptied by one `memset`.
const EMPTY: Entry = Entry { hash: u32::MAX, value: Value::NONE, scope: u32::MAX };

/// An open hash table of the latest node of each form.
#[derive(Default)]
pub(crate) struct Numbering {
    entries: Vec<Entry>,
    count: usize,
}

impl Numbering {
    /// Sizes the table for one function, so that a small function after a large one still stays in the cache.
    pub fn reset(&mut self, nodes: usize) {
        self.entries.clear();
        // Vectors make a function grow, but room for that in a very large one would be many pages that are never used.
        self.entries.resize((4 * nodes).min(nodes + 8192).next_power_of_two().max(256), EMPTY);
        self.count = 0;
    }

    #[cold]
    fn grow(&mut self) {
        let (known, slots) = (self.entries.iter().filter(|entry| entry.value != Value::NONE), 4 * self.entries.len());
        let known: Vec<Entry> = known.copied().collect();
        self.entries.clear();
        self.entries.resize(slots, EMPTY);
        for entry in known {
            let mut slot = entry.hash as usize & (slots - 1);
            while self.entries[slot].value != Value::NONE {
                slot = (slot + 1) & (slots - 1);
            }
            self.entries[slot] = entry;
        }
    }
}

impl Builder<'_> {
    // A call would pass the node through memory, where its narrow fields stall the wide copy that follows.
    #[inline(always)]
    pub(super) fn numbered(&mut self, node: Node, operands: &[Value]) -> Value {
        let mut hasher = FxHasher::default();
        (node.data, node.op, node.ty).hash(&mut hasher);
        operands.iter().for_each(|operand| hasher.write_u32(operand.0));
        let (hash, entries) = (hasher.finish() as u32, &self.numbering.entries[..]);
        let mut slot = hash as usize & (entries.len() - 1);
        while entries[slot].value != Value::NONE
            && !(entries[slot].hash == hash && self.is_same(entries[slot].value, &node, operands))
        {
            slot = (slot + 1) & (entries.len() - 1);
        }
        let known = entries[slot];
        if known.value != Value::NONE && (node.is_floating() || self.cfg.dominates(known.scope as usize, self.scope)) {
            return known.value;
        } else if known.value != Value::NONE
            && let Some(scope) = self.hoist(known.value, known.scope as usize)
        {
            self.numbering.entries[slot].scope = scope as u32;
            return known.value;
        }
        let value = self.lowered.graph.push(node, operands);
        if !self.is_conditional || node.is_floating() {
            let numbering = &mut *self.numbering;
            numbering.count += usize::from(known.value == Value::NONE);
            numbering.entries[slot] = Entry { hash, value, scope: self.scope as u32 };
            if 2 * numbering.count >= numbering.entries.len() {
                numbering.grow();
            }
        }
        value
    }

    #[inline(always)]
    fn is_same(&self, value: Value, node: &Node, operands: &[Value]) -> bool {
        let known = self.node(value);
        (known.op, known.ty, known.data, known.flags) == (node.op, node.ty, node.data, node.flags)
            && self.graph().operands_of(known).iter().eq(operands)
    }
}
