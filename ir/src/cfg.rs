//! Edges, order and dominance of a function's blocks.

use isel_nodes::Op;

use crate::{Block, Graph};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Facts {
    /// Where the block's edges start in the two lists.
    successors: u32,
    predecessors: u32,
    /// The position in reverse post-order; `NONE` for a block that cannot be reached.
    rank: u32,
    dominator: u32,
    /// The blocks that this one dominates are numbered from `first`, and there are `size` of them.
    first: u32,
    size: u32,
    scratch: u32,
}

#[derive(Debug, Default)]
pub struct Cfg {
    /// One for each block, and one that ends the last block's edges.
    facts: Vec<Facts>,
    successors: Vec<u32>,
    predecessors: Vec<u32>,
    order: Vec<u32>,
    stack: Vec<(u32, u32)>,
}

impl Cfg {
    /// The blocks that can be reached, in reverse post-order.
    #[inline]
    pub fn order(&self) -> &[u32] {
        &self.order
    }

    /// The position of a block in [`Cfg::order`]; greater than all those for one that cannot be reached.
    #[inline]
    pub fn rank(&self, block: usize) -> u32 {
        self.facts[block].rank
    }

    #[inline]
    pub fn is_reachable(&self, block: usize) -> bool {
        self.rank(block) != NONE
    }

    /// One for each edge, so a block may be listed twice.
    #[inline]
    pub fn successors(&self, block: usize) -> &[u32] {
        &self.successors[self.facts[block].successors as usize..self.facts[block + 1].successors as usize]
    }

    /// One for each edge, from blocks that cannot be reached too.
    #[inline]
    pub fn predecessors(&self, block: usize) -> &[u32] {
        &self.predecessors[self.facts[block].predecessors as usize..self.facts[block + 1].predecessors as usize]
    }

    pub fn immediate_dominator(&self, block: usize) -> usize {
        self.facts[block].dominator as usize
    }

    /// Whether every path to `lower`, which can be reached, goes through `upper`.
    #[inline]
    pub fn dominates(&self, upper: usize, lower: usize) -> bool {
        self.facts[lower].first.wrapping_sub(self.facts[upper].first) < self.facts[upper].size
    }

    /// The blocks that can be reached, each straight before those that it dominates.
    pub fn dominator_order(&self) -> Vec<usize> {
        let mut order = vec![0; self.order.len()];
        self.order.iter().for_each(|&block| order[self.facts[block as usize].first as usize] = block as usize);
        order
    }

    /// For each block, the joins where its dominance ends.
    pub fn frontiers(&self) -> Vec<Vec<u32>> {
        let mut frontiers = vec![vec![]; self.facts.len() - 1];
        for &join in &self.order {
            for &from in self.predecessors(join as usize).iter().filter(|&&from| self.is_reachable(from as usize)) {
                let mut block = from as usize;
                while block != self.immediate_dominator(join as usize) && frontiers[block].last() != Some(&join) {
                    frontiers[block].push(join);
                    block = self.immediate_dominator(block);
                }
            }
        }
        frontiers
    }

    pub(crate) fn compute(&mut self, graph: &Graph, blocks: &[Block]) {
        self.find_edges(graph, blocks);
        self.find_order();
        self.find_dominators();
        self.number_tree();
    }

    fn find_edges(&mut self, graph: &Graph, blocks: &[Block]) {
        let blank =
            Facts { successors: 0, predecessors: 0, rank: NONE, dominator: NONE, first: 0, size: 0, scratch: 0 };
        self.facts.clear();
        self.facts.resize(blocks.len() + 1, blank);
        self.successors.clear();
        for (index, block) in blocks.iter().enumerate() {
            let operands = graph.operands(block.terminator()).iter().map(|&operand| &graph[operand]);
            for label in operands.filter(|node| node.op == Op::Label) {
                self.successors.push(label.data as u32);
                self.facts[label.data as usize].predecessors += 1;
            }
            self.facts[index + 1].successors = self.successors.len() as u32;
        }
        let mut total = 0;
        for facts in &mut self.facts {
            total += facts.predecessors;
            facts.predecessors = total;
        }
        self.predecessors.resize(total as usize, 0);
        for block in 0..blocks.len() {
            for edge in self.facts[block].successors..self.facts[block + 1].successors {
                let slot = &mut self.facts[self.successors[edge as usize] as usize].predecessors;
                *slot -= 1;
                self.predecessors[*slot as usize] = block as u32;
            }
        }
    }

    /// Visits the successor that is latest in the input first, so that the order stays close to the input's.
    fn find_order(&mut self) {
        for pair in self.facts.windows(2) {
            self.successors[pair[0].successors as usize..pair[1].successors as usize].sort_unstable();
        }
        self.order.clear();
        self.facts[0].rank = 0;
        self.stack.push((0, self.facts[1].successors));
        while let Some((block, edge)) = self.stack.last_mut() {
            if *edge == self.facts[*block as usize].successors {
                self.order.push(*block);
                self.stack.pop();
                continue;
            }
            *edge -= 1;
            let next = self.successors[*edge as usize];
            if std::mem::replace(&mut self.facts[next as usize].rank, 0) == NONE {
                self.stack.push((next, self.facts[next as usize + 1].successors));
            }
        }
        self.order.reverse();
        for (rank, &block) in self.order.iter().enumerate() {
            self.facts[block as usize].rank = rank as u32;
        }
    }

    /// Cooper, Harvey and Kennedy's iteration.
    fn find_dominators(&mut self) {
        // Meeting the latest predecessor first keeps a join of a long chain of blocks linear.
        for block in 0..self.facts.len() - 1 {
            let edges = self.facts[block].predecessors as usize..self.facts[block + 1].predecessors as usize;
            self.predecessors[edges].sort_unstable_by_key(|&from| !self.facts[from as usize].rank);
        }
        self.facts[0].dominator = 0;
        loop {
            let (mut changed, mut saw_back_edge) = (false, false);
            for index in 1..self.order.len() {
                let block = self.order[index] as usize;
                let mut dominator = NONE;
                for &from in self.predecessors(block) {
                    let facts = &self.facts[from as usize];
                    saw_back_edge |= facts.rank as usize >= index;
                    if facts.dominator != NONE {
                        dominator = if dominator == NONE { from } else { self.common_dominator(dominator, from) };
                    }
                }
                changed |= std::mem::replace(&mut self.facts[block].dominator, dominator) != dominator;
            }
            if !(changed && saw_back_edge) {
                return;
            }
        }
    }

    fn common_dominator(&self, mut a: u32, mut b: u32) -> u32 {
        while a != b {
            let later = if self.rank(a as usize) > self.rank(b as usize) { &mut a } else { &mut b };
            *later = self.facts[*later as usize].dominator;
        }
        a
    }

    fn number_tree(&mut self) {
        for &block in self.order.iter().rev() {
            let facts = &mut self.facts[block as usize];
            facts.size += 1;
            let Facts { size, dominator, .. } = *facts;
            self.facts[dominator as usize].size += if block == 0 { 0 } else { size };
        }
        for &block in &self.order[1..] {
            let Facts { size, dominator, .. } = self.facts[block as usize];
            let parent = &mut self.facts[dominator as usize];
            let first = parent.first + 1 + parent.scratch;
            parent.scratch += size;
            self.facts[block as usize].first = first;
        }
    }
}
