//! A function in which every live node is legal.

use isel_ir::{Graph, Value};
use rustc_hash::FxHashMap;

pub(crate) const END: u32 = u32::MAX;

/// What a `Symbol` node names.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Symbol {
    Global(u32),
    Stack(u32),
    /// A name that the target makes up: its kind, and a number.
    Own(u8, u32),
}

impl Symbol {
    pub(crate) fn pack(self) -> u64 {
        let (kind, index) = match self {
            Symbol::Global(index) => (0, index),
            Symbol::Stack(index) => (1, index),
            Symbol::Own(kind, index) => (2 + u64::from(kind), index),
        };
        kind << 32 | u64::from(index)
    }

    pub(crate) fn unpack(data: u64) -> Symbol {
        match data >> 32 {
            0 => Symbol::Global(data as u32),
            1 => Symbol::Stack(data as u32),
            kind => Symbol::Own((kind - 2) as u8, data as u32),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct StackSlot {
    pub size: u64,
    pub align: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LoweredBlock {
    pub label: u32,
    /// The block of the input that it is part of.
    pub scope: u32,
    /// The first node. The block ends where the next one starts, with a terminator.
    pub start: u32,
    /// The first node of the latest loop header so far. Folding an earlier node into this block may repeat its work.
    pub loop_start: u32,
    pub last_move: u32,
}

/// Sets a phi just before a block's terminator. Each move is in a list for its block and in one for its phi.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    pub phi: Value,
    pub source: Value,
    pub previous_in_block: u32,
    pub previous_of_phi: u32,
}

/// A phi has no operands; its data word heads the list of its moves.
#[derive(Debug, Default)]
pub struct Lowered {
    pub graph: Graph,
    pub stack: Vec<StackSlot>,
    pub(crate) blocks: Vec<LoweredBlock>,
    pub(crate) moves: Vec<Move>,
    pub(crate) labels: u32,
    /// For each block of the input that has been left, the block where its branches start.
    pub(crate) exits: Vec<Option<u32>>,
    /// Nodes that are computed at the end of an earlier block, with that block.
    pub(crate) hoisted: FxHashMap<Value, u32>,
    /// Whether a result of inline assembly starts with the value of an input.
    pub(crate) has_ties: bool,
    /// For each integer that has been asked about, how many of its low bits can be set.
    pub(crate) active_bits: Vec<u8>,
    /// Loads that were merged, in order, each with the values that it gives.
    pub(crate) merged: Vec<(Value, Vec<Value>)>,
}

impl Lowered {
    pub(crate) fn reset(&mut self, labels: usize) {
        self.graph.clear();
        self.stack.clear();
        self.blocks.clear();
        self.moves.clear();
        self.active_bits.clear();
        self.merged.clear();
        self.exits.clear();
        self.exits.resize(labels, None);
        self.hoisted = FxHashMap::default();
        (self.labels, self.has_ties) = (labels as u32, false);
    }

    pub(crate) fn moves(&self, last: u32, previous: impl Fn(&Move) -> u32) -> impl Iterator<Item = &Move> {
        std::iter::successors(self.moves.get(last as usize), move |current| self.moves.get(previous(current) as usize))
    }
}
