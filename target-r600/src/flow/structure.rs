//! Nests the blocks in `if`s and loops, without copying any.
//!
//! A block goes into an arm once all the edges to it come from that arm. Until then, the work-items on their way to
//! it are *pending*: they fall out of arms and break out of loops. Where those that arrive at a block are pending for
//! different ones, a *guard* tests a label that each has set on its last edge. Structured input needs no guard.

use isel_ir::Result;

use super::conditions;
use super::loops::{self, Loops};
use crate::description::Relation;
use crate::program::{END, Exit, NONE, Operand, Program, Variable};
use crate::{Chip, make};

/// Deeper `if`s become guards in a row, which bounds the branch stack and the recursion here.
const MAX_PUSHES: u32 = 24;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Step {
    Block(u32),
    /// Lets in the work-items that pass the test that ends the block before.
    If,
    Else,
    EndIf,
    Loop,
    Break,
    /// The work-items that fail the test that ends the block before leave the loop.
    BreakUnless,
    EndLoop,
}

impl Step {
    pub fn block(&self) -> Option<usize> {
        if let Step::Block(block) = self { Some(*block as usize) } else { None }
    }
}

/// Blocks that work-items are on their way to, in order, each with the number of edges that have brought some.
#[derive(Default)]
struct Pending(Vec<(u32, u32)>);

impl Pending {
    fn of(targets: &[u32]) -> Pending {
        let mut pending = Pending::default();
        targets.iter().for_each(|&target| pending.add(target, 1));
        pending
    }

    fn add(&mut self, target: u32, edges: u32) {
        match self.0.binary_search_by_key(&target, |entry| entry.0) {
            Ok(index) => self.0[index].1 += edges,
            Err(index) => self.0.insert(index, (target, edges)),
        }
    }

    fn join(&mut self, other: Pending) {
        other.0.into_iter().for_each(|(target, edges)| self.add(target, edges));
    }
}

struct Structurer<'a> {
    program: &'a mut Program,
    chip: Chip,
    loops: Loops,
    /// For each block, the edges to it that do not close a loop.
    entries: Vec<u32>,
    steps: Vec<Step>,
    /// For each block that ends in a test, the value of its condition that passes.
    tests: Vec<Option<bool>>,
    /// Whether a guard sees work-items that are pending for a block. The last is for the end.
    is_labelled: Vec<bool>,
    label: Variable,
    /// The header of the loop that is being laid out, and where its breaks lead.
    header: u32,
    breaks: Pending,
    pushes: u32,
}

/// Gives the order and the nesting of the blocks, and adds the tests and the labels that these need.
pub fn structure(program: &mut Program, chip: Chip) -> Result<Vec<Step>> {
    let loops = loops::find(program)?;
    let (count, label) = (program.blocks.len(), program.new_variable());
    let mut entries = vec![0; count];
    for (block, from) in program.blocks.iter().zip(0..) {
        let is_forward = |&to: &usize| !(loops.is_header[to] && loops.contains(to as u32, from));
        block.exit.successors().filter(is_forward).for_each(|to| entries[to] += 1);
    }
    let mut structurer = Structurer {
        program,
        chip,
        loops,
        entries,
        steps: vec![],
        tests: vec![None; count],
        is_labelled: vec![false; count + 1],
        label,
        header: NONE,
        breaks: Pending::default(),
        pushes: 0,
    };
    structurer.arm(0);
    let Structurer { steps, tests, is_labelled, .. } = structurer;
    program.label = Some(label.0);
    let placed = steps.iter().filter_map(Step::block).filter(|&index| index < count);
    for index in placed {
        let block = &mut program.blocks[index];
        conditions::end_block(block, label, |target| is_labelled[count.min(target as usize)], tests[index]);
    }
    Ok(steps)
}

impl Structurer<'_> {
    fn is_ready(&self, (target, edges): (u32, u32)) -> bool {
        target != END && self.loops.outer[target as usize] == self.header && edges == self.entries[target as usize]
    }

    /// Lays out a block or a loop that all active work-items have reached, and what only it leads to.
    fn arm(&mut self, first: u32) -> Pending {
        let pending = self.block_or_loop(first);
        if self.pushes < MAX_PUSHES { self.sequence(pending) } else { pending }
    }

    fn sequence(&mut self, mut pending: Pending) -> Pending {
        while let Some(index) = pending.0.iter().position(|&entry| self.is_ready(entry)) {
            if pending.0.len() == 1 {
                pending = self.block_or_loop(pending.0[0].0);
                continue;
            }
            let target = pending.0[index].0;
            self.guard(&pending, target, true);
            pending.0.remove(index);
            pending.join(self.conditionally(&[target]));
        }
        pending
    }

    /// Adds a test that work-items pass if `is_for` tells whether they are pending for `target`.
    fn guard(&mut self, pending: &Pending, target: u32, is_for: bool) {
        let end = self.is_labelled.len() - 1;
        pending.0.iter().for_each(|entry| self.is_labelled[end.min(entry.0 as usize)] = true);
        let test =
            make::test(if is_for { Relation::EInt } else { Relation::NeInt }, self.label, Operand::literal(target));
        self.steps.push(Step::Block(self.program.new_block(vec![test], Exit::Jump(END))));
    }

    /// An `if` with one arm or two.
    fn conditionally(&mut self, arms: &[u32]) -> Pending {
        let mut pending = Pending::default();
        self.pushes += 1;
        for (&first, opening) in arms.iter().zip([Step::If, Step::Else]) {
            self.steps.push(opening);
            pending.join(self.arm(first));
        }
        self.pushes -= 1;
        self.steps.push(Step::EndIf);
        pending
    }

    /// How to leave a loop here, and whether the test must pass the work-items that stay.
    fn conditional_break(&self) -> (&'static [Step], bool) {
        match self.chip.is_cayman() || self.chip.has_stack_erratum(self.pushes, 0) {
            true => (&[Step::If, Step::Break, Step::EndIf], false),
            false => (&[Step::BreakUnless], true),
        }
    }

    fn block_or_loop(&mut self, first: u32) -> Pending {
        if !self.loops.is_header[first as usize] {
            return self.block(first);
        }
        let outer = (std::mem::replace(&mut self.header, first), std::mem::take(&mut self.breaks));
        self.steps.push(Step::Loop);
        let pending = self.block(first);
        let mut pending = self.sequence(pending);
        if pending.0.iter().any(|entry| entry.0 != first) {
            let (steps, passes_staying) = self.conditional_break();
            self.guard(&pending, first, passes_staying);
            self.steps.extend(steps);
        }
        self.steps.push(Step::EndLoop);
        pending.0.retain(|entry| entry.0 != first);
        self.header = outer.0;
        pending.join(std::mem::replace(&mut self.breaks, outer.1));
        pending
    }

    fn block(&mut self, block: u32) -> Pending {
        self.steps.push(Step::Block(block));
        let exit = self.program.blocks[block as usize].exit;
        let Exit::Branch(_, targets) = exit else { return Pending::of(exit.targets()) };
        let stays = targets.map(|target| self.header == NONE || self.loops.contains(self.header, target));
        if stays[0] != stays[1] {
            let (steps, passes_staying) = self.conditional_break();
            self.tests[block as usize] = Some(stays[0] == passes_staying);
            self.steps.extend(steps);
            self.breaks.add(targets[usize::from(stays[0])], 1);
            return Pending::of(&[targets[usize::from(stays[1])]]);
        }
        let nests = targets.map(|target| self.pushes < MAX_PUSHES && self.is_ready((target, 1)));
        self.tests[block as usize] = nests.contains(&true).then_some(nests[0]);
        match nests {
            [true, true] => self.conditionally(&targets),
            [false, false] => Pending::of(&targets),
            _ => {
                let mut pending = self.conditionally(&[targets[usize::from(nests[1])]]);
                pending.add(targets[usize::from(nests[0])], 1);
                pending
            }
        }
    }
}
