//! The order that the instructions of a block must keep.

use crate::description::exported::GLOBAL_BUFFER;
use crate::description::{Memory, Unit};
use crate::program::{Instruction, NONE};

/// How many groups a fetch counts for on the critical path, so that addresses are computed early.
const FETCH_LATENCY: u32 = 8;

#[derive(Clone, Copy)]
pub struct Edge {
    from: u32,
    pub to: u32,
    /// Whether both ends may be in one group.
    pub is_loose: bool,
    next_from_same: u32,
}

#[derive(Clone, Copy)]
pub struct Node {
    /// The edges to it from instructions that are still to be scheduled.
    pub waits: u32,
    /// The length of the longest path from here to the end of the block.
    pub height: u32,
    /// Whether it leads to a fetch without another one between.
    pub feeds_fetch: bool,
    first_edge: u32,
}

/// The latest write of a variable or a memory, and the head of the list of reads since.
#[derive(Clone, Copy)]
struct Accesses {
    block: u32,
    write: u32,
    last_read: u32,
}

/// The graph of one block, in buffers that are reused.
pub struct Dependencies {
    pub nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// For each variable, and then for global, local and private memory.
    accesses: Vec<Accesses>,
    /// An instruction that reads, and the read of the same thing before it.
    reads: Vec<(u32, u32)>,
    block: u32,
}

impl Dependencies {
    pub fn new(variables: usize) -> Dependencies {
        let accesses = vec![Accesses { block: 0, write: NONE, last_read: NONE }; variables + 3];
        Dependencies { nodes: vec![], edges: vec![], accesses, reads: vec![], block: 0 }
    }

    pub fn build(&mut self, instructions: &[Instruction]) {
        self.block += 1;
        self.edges.clear();
        self.reads.clear();
        self.nodes.clear();
        self.nodes.resize(instructions.len(), Node { waits: 0, height: 0, feeds_fetch: false, first_edge: NONE });
        let mut follows = false;
        for (instruction, index) in instructions.iter().zip(0..) {
            // What follows an opener cannot wait, so the opener waits in its place.
            let waiter = index - u32::from(follows);
            instruction.reads().for_each(|variable| self.access(variable, index, waiter, None));
            instruction.writes().for_each(|variable| self.access(variable, index, waiter, Some(true)));
            let (memories, changes) = memories(instruction);
            for memory in memories {
                self.access(self.accesses.len() - 1 - memory, index, waiter, changes.then_some(false));
            }
            if instruction.opcode.decides().is_some() {
                // A test changes who is active when its clause ends, so it is in the last group.
                let ends: Vec<u32> = (0..index).filter(|&from| self.nodes[from as usize].first_edge == NONE).collect();
                ends.into_iter().for_each(|from| self.add(from, index, true));
            }
            if follows {
                self.add(waiter, index, false);
            }
            follows = instruction.opens();
        }
        for edge in self.edges.iter().rev() {
            let is_fetch = |index: u32| instructions[index as usize].unit() == Unit::Fetcher;
            let (to, from) = (self.nodes[edge.to as usize], &mut self.nodes[edge.from as usize]);
            let latency = if is_fetch(edge.from) { FETCH_LATENCY } else { u32::from(!edge.is_loose) };
            from.height = from.height.max(to.height + latency);
            from.feeds_fetch |= is_fetch(edge.to) || to.feeds_fetch && instructions[edge.to as usize].is_alu();
        }
    }

    /// For a write, `may_join_reads` tells whether it may be in the group of an earlier read.
    fn access(&mut self, place: usize, index: u32, waiter: u32, may_join_reads: Option<bool>) {
        let mut accesses = self.accesses[place];
        if accesses.block != self.block {
            accesses = Accesses { block: self.block, write: NONE, last_read: NONE };
        }
        let is_early = waiter != index;
        if accesses.write < waiter {
            self.add(accesses.write, waiter, is_early);
        }
        if let Some(is_loose) = may_join_reads {
            while let Some(&(reader, earlier)) = self.reads.get(accesses.last_read as usize) {
                if reader < waiter {
                    self.add(reader, waiter, is_loose || is_early);
                }
                accesses.last_read = earlier;
            }
            accesses.write = index;
        } else {
            self.reads.push((index, accesses.last_read));
            accesses.last_read = self.reads.len() as u32 - 1;
        }
        self.accesses[place] = accesses;
    }

    fn add(&mut self, from: u32, to: u32, is_loose: bool) {
        let next_from_same = std::mem::replace(&mut self.nodes[from as usize].first_edge, self.edges.len() as u32);
        self.edges.push(Edge { from, to, is_loose, next_from_same });
        self.nodes[to as usize].waits += 1;
    }

    /// Takes away the edges of one kind from an instruction, and reports those that then wait for nothing.
    pub fn release(&mut self, from: u32, loose: bool, mut on_ready: impl FnMut(u32)) {
        let mut next = self.nodes[from as usize].first_edge;
        while let Some(edge) = self.edges.get(next as usize) {
            if edge.is_loose == loose {
                let waits = &mut self.nodes[edge.to as usize].waits;
                *waits -= 1;
                if *waits == 0 {
                    on_ready(edge.to);
                }
            }
            next = edge.next_from_same;
        }
    }
}

/// The memories that an instruction touches, and whether it is ordered as a write.
fn memories(instruction: &Instruction) -> (std::ops::Range<usize>, bool) {
    let changes = instruction.opcode.changes() == Some(true);
    match instruction.opcode.touches() {
        _ if let Some(is_volatile) = instruction.opcode.is_volatile() => {
            let is_global = instruction.buffer() == Some(GLOBAL_BUFFER);
            (0..is_global.into(), instruction.sources[is_volatile].value != 0)
        }
        Some(Memory::GlobalMemory) => (0..1, changes),
        Some(Memory::LocalMemory) => (1..2, changes),
        Some(Memory::SharedMemories) => (0..2, changes),
        Some(Memory::PrivateMemory) => (2..3, changes),
        None => (0..0, false),
    }
}
