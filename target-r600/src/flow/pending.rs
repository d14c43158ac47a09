//! The blocks that work-items are on their way to. A wide `switch` makes thousands, so no step looks at them all.

use std::collections::{BTreeMap, BTreeSet};

use crate::program::END;

/// Where a block can be laid out.
#[derive(Clone, Copy)]
pub struct Entrance {
    /// The header of the innermost loop around it.
    pub header: u32,
    /// The edges to it that do not close a loop. All must have been met.
    pub edges: u32,
}

#[derive(Default)]
pub struct Pending {
    /// For each block, the number of edges that have brought work-items.
    edges: BTreeMap<u32, u32>,
    /// The header and the index of each block that all its edges have reached.
    complete: BTreeSet<(u32, u32)>,
    /// The blocks that have come since the last guard.
    unguarded: Vec<u32>,
}

impl Pending {
    pub fn of(targets: &[u32], entrances: &[Entrance]) -> Pending {
        let mut pending = Pending::default();
        targets.iter().for_each(|&target| pending.add(target, entrances));
        pending
    }

    pub fn add(&mut self, target: u32, entrances: &[Entrance]) {
        self.unguarded.push(target);
        self.count(target, 1, entrances);
    }

    fn count(&mut self, target: u32, edges: u32, entrances: &[Entrance]) {
        let count = self.edges.entry(target).or_default();
        *count += edges;
        if target != END && *count == entrances[target as usize].edges {
            self.complete.insert((entrances[target as usize].header, target));
        }
    }

    pub fn join(&mut self, mut other: Pending, entrances: &[Entrance]) {
        if other.edges.len() + other.unguarded.len() > self.edges.len() + self.unguarded.len() {
            std::mem::swap(self, &mut other);
        }
        self.unguarded.extend(other.unguarded);
        other.edges.into_iter().for_each(|(target, edges)| self.count(target, edges, entrances));
    }

    /// The first block that can be laid out in the loop of `header`.
    pub fn first_ready(&self, header: u32) -> Option<u32> {
        self.complete.range((header, 0)..=(header, END)).next().map(|entry| entry.1)
    }

    pub fn has_other_than(&self, target: u32) -> bool {
        self.edges.keys().any(|&other| other != target)
    }

    /// The blocks that no guard has seen yet. One is about to.
    pub fn take_unguarded(&mut self) -> Vec<u32> {
        std::mem::take(&mut self.unguarded)
    }

    /// Drops a block that is the only one, or that a guard has just seen.
    pub fn remove(&mut self, target: u32, entrances: &[Entrance]) {
        self.edges.remove(&target);
        self.complete.remove(&(entrances[target as usize].header, target));
        self.unguarded.clear();
    }
}
