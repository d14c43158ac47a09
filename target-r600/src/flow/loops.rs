//! Finds the loops, and gives each one a single entry.
//!
//! The loop of a block holds the blocks after it that lead back to it without passing an earlier one. Where such a
//! loop is entered elsewhere too, every way in notes its goal in a variable, and a new header dispatches on that.
//! No block is copied.

use isel_ir::{Error, ErrorKind, Result};

use crate::description::Relation;
use crate::make;
use crate::program::{Exit, Instruction, NONE, Operand, Program};

/// How deeply loops may nest. The branch stack has 255 entries.
const MAX_DEPTH: u32 = 200;

pub struct Loops {
    /// The header of the innermost loop around each block. A header is not around itself.
    pub outer: Vec<u32>,
    pub is_header: Vec<bool>,
}

impl Loops {
    pub fn contains(&self, header: u32, block: u32) -> bool {
        let outward = |&inner: &u32| self.outer.get(inner as usize).copied();
        std::iter::successors(Some(block), outward).any(|inner| inner == header)
    }

    fn outermost(&self, mut block: u32) -> u32 {
        while self.outer[block as usize] != NONE {
            block = self.outer[block as usize];
        }
        block
    }
}

struct Finder<'a> {
    program: &'a mut Program,
    loops: Loops,
    predecessors: Vec<Vec<u32>>,
    /// A block's place in the order. A new block has that of the block that it was made for.
    ranks: Vec<u32>,
    depths: Vec<u32>,
}

pub fn find(program: &mut Program) -> Result<Loops> {
    let (count, predecessors) = (program.blocks.len(), program.predecessors());
    let loops = Loops { outer: vec![NONE; count], is_header: vec![false; count] };
    let mut finder =
        Finder { program, loops, predecessors, ranks: (0..count as u32).collect(), depths: vec![0; count] };
    for header in (1..count as u32).rev() {
        finder.gather(header);
        if finder.depths[header as usize] > MAX_DEPTH {
            return Err(Error::new(ErrorKind::Limit, None, format!("loops nest more than {MAX_DEPTH} deep")));
        }
    }
    Ok(finder.loops)
}

impl Finder<'_> {
    fn gather(&mut self, header: u32) {
        let is_later = |ranks: &[u32], block: u32| ranks[block as usize] >= header;
        let mut work = self.predecessors[header as usize].clone();
        work.retain(|&latch| is_later(&self.ranks, latch));
        self.loops.is_header[header as usize] = !work.is_empty();
        let mut side_entries = vec![];
        while let Some(block) = work.pop() {
            let block = self.loops.outermost(block);
            if block == header {
                continue;
            }
            self.loops.outer[block as usize] = header;
            self.depths[header as usize] = self.depths[header as usize].max(self.depths[block as usize] + 1);
            for &from in &self.predecessors[block as usize] {
                if is_later(&self.ranks, from) { work.push(from) } else { side_entries.push((from, block)) }
            }
        }
        if !side_entries.is_empty() {
            self.dispatch(header, &side_entries);
        }
    }

    fn add_block(&mut self, instructions: Vec<Instruction>, exit: Exit, rank: u32, outer: u32) -> u32 {
        self.loops.outer.push(outer);
        self.loops.is_header.push(false);
        self.predecessors.push(vec![]);
        self.ranks.push(rank);
        self.depths.push(0);
        self.program.new_block(instructions, exit)
    }

    /// The predecessors of blocks inside the loop are not read again, so they are left as they are.
    fn dispatch(&mut self, header: u32, side_entries: &[(u32, u32)]) {
        let (goal, index) = (self.program.new_variable(), header as usize);
        let own_entries = std::mem::take(&mut self.predecessors[index]);
        for (from, to) in own_entries.iter().map(|&from| (from, header)).chain(side_entries.iter().copied()) {
            let rank = self.ranks[from as usize];
            let note = make::copy(goal, Operand::literal(to));
            let edge = self.add_block(vec![note], Exit::Jump(header), rank, if rank < header { NONE } else { header });
            let targets = self.program.blocks[from as usize].exit.targets_mut();
            targets.iter_mut().filter(|target| **target == to).for_each(|target| *target = edge);
            self.predecessors[edge as usize].push(from);
            self.predecessors[index].push(edge);
        }
        let mut goals: Vec<u32> = side_entries.iter().map(|entry| entry.1).collect();
        goals.sort_unstable();
        goals.dedup();
        let body = &mut self.program.blocks[index];
        let (instructions, exit) = (std::mem::take(&mut body.instructions), body.exit);
        let moved = self.add_block(instructions, exit, header, header);
        let mut next = moved;
        for to in goals {
            let is_goal = self.program.new_variable();
            let compare = make::compare(is_goal, Relation::EInt, goal, Operand::literal(to));
            next = self.add_block(vec![compare], Exit::Branch(is_goal.into(), [to, next]), header, header);
        }
        // The header keeps its index, and only leads to the chain of tests.
        self.program.blocks[index].exit = Exit::Jump(next);
        for successor in exit.successors() {
            self.predecessors[successor].iter_mut().filter(|from| **from == header).for_each(|from| *from = moved);
        }
    }
}
