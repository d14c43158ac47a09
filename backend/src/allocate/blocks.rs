//! The basic blocks of selected code. Both edges of a branch get a block, so that any edge has room for moves.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Flow, Machine};
use crate::{Code, Operand};

#[derive(Clone, Default)]
pub(super) struct BasicBlock {
    pub instructions: Range<usize>,
    /// The last is the one that a label names, if any does.
    pub successors: Vec<usize>,
    /// Such a block stands after all others, and ends with a jump that the code does not have.
    pub is_taken_edge: bool,
}

/// The blocks that can be reached, in the order of the code. Nothing jumps to the first.
pub(super) fn split(code: &Code, machine: &impl Machine) -> Vec<BasicBlock> {
    let (mut blocks, mut starts, mut jumps) = (vec![], FxHashMap::default(), vec![]);
    let falling = |instructions, next| BasicBlock { instructions, successors: vec![next], is_taken_edge: false };
    blocks.push(falling(0..0, 1));
    for block in &code.blocks {
        starts.extend(block.label.map(|label| (label, blocks.len())));
        let mut start = block.instructions.start;
        for at in block.instructions.clone() {
            let (instruction, index) = (code.instructions[at], blocks.len());
            let flow = machine.flow(instruction.opcode);
            if flow == Flow::Next {
                continue;
            }
            let label = |operand: &Operand| if let Operand::Label(label) = *operand { Some(label) } else { None };
            jumps.extend(code.operands(instruction).iter().find_map(label).map(|label| (index, label)));
            blocks
                .push(BasicBlock { instructions: std::mem::replace(&mut start, at + 1)..at + 1, ..Default::default() });
            if flow == Flow::Branch {
                blocks[index].successors.push(index + 1);
                blocks.push(falling(start..start, index + 2));
            }
        }
        blocks.push(falling(start..block.instructions.end, blocks.len() + 1));
    }
    blocks.push(BasicBlock::default());
    for (index, label) in jumps {
        let mut target = starts[&label];
        if !blocks[index].successors.is_empty() {
            blocks.push(BasicBlock { is_taken_edge: true, ..falling(0..0, target) });
            target = blocks.len() - 1;
        }
        blocks[index].successors.push(target);
    }
    let mut kept = search_order(&blocks);
    kept.sort_unstable();
    let renumbered = |&old: &usize| {
        let successors = blocks[old].successors.iter().map(|&next| kept.partition_point(|&other| other < next));
        BasicBlock { successors: successors.collect(), ..blocks[old].clone() }
    };
    kept.iter().map(renumbered).collect()
}

/// The blocks that can be reached, each after one of its predecessors, and so after all that dominate it.
pub(super) fn search_order(blocks: &[BasicBlock]) -> Vec<usize> {
    let (mut order, mut is_seen, mut done) = (vec![0], vec![false; blocks.len()], 0);
    while let Some(&block) = order.get(done) {
        order.extend(blocks[block].successors.iter().filter(|&&next| !std::mem::replace(&mut is_seen[next], true)));
        done += 1;
    }
    order
}
