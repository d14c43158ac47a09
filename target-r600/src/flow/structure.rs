//! Nests the blocks in `if`s and loops, without copying any.
//!
//! A block goes into an arm once all the edges to it come from that arm. Until then, the work-items on their way to
//! it are *pending*: they fall out of arms and break out of loops. Where those that arrive at a block are pending for
//! different ones, a *guard* tests a label that each has set on its last edge. Structured input needs no guard.

use isel_ir::Result;

use super::conditions;
use super::loops::{self, Loops};
use super::pending::{Entrance, Pending};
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

struct Structurer<'a> {
    program: &'a mut Program,
    chip: Chip,
    loops: Loops,
    entrances: Vec<Entrance>,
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
    let mut entrances: Vec<_> = loops.outer.iter().map(|&header| Entrance { header, edges: 0 }).collect();
    for (block, from) in program.blocks.iter().zip(0..) {
        let is_forward = |&to: &usize| !(loops.is_header[to] && loops.contains(to as u32, from));
        block.exit.successors().filter(is_forward).for_each(|to| entrances[to].edges += 1);
    }
    let mut structurer = Structurer {
        program,
        chip,
        loops,
        entrances,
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
    /// Whether one edge is all that leads to a block of the present loop.
    fn has_one_entry(&self, target: u32) -> bool {
        self.entrances
            .get(target as usize)
            .is_some_and(|entrance| entrance.header == self.header && entrance.edges == 1)
    }

    /// Lays out a block or a loop that all active work-items have reached, and what only it leads to.
    fn arm(&mut self, first: u32) -> Pending {
        let pending = self.block_or_loop(first);
        if self.pushes < MAX_PUSHES { self.sequence(pending) } else { pending }
    }

    fn sequence(&mut self, mut pending: Pending) -> Pending {
        while let Some(target) = pending.first_ready(self.header) {
            if !pending.has_other_than(target) {
                pending = self.block_or_loop(target);
                continue;
            }
            self.guard(&mut pending, target, true);
            pending.remove(target, &self.entrances);
            pending.join(self.conditionally(&[target]), &self.entrances);
        }
        pending
    }

    /// Adds a test that work-items pass if `is_for` tells whether they are pending for `target`.
    fn guard(&mut self, pending: &mut Pending, target: u32, is_for: bool) {
        let end = self.is_labelled.len() - 1;
        pending.take_unguarded().into_iter().for_each(|block| self.is_labelled[end.min(block as usize)] = true);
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
            pending.join(self.arm(first), &self.entrances);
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
        if pending.has_other_than(first) {
            let (steps, passes_staying) = self.conditional_break();
            self.guard(&mut pending, first, passes_staying);
            self.steps.extend(steps);
        }
        self.steps.push(Step::EndLoop);
        pending.remove(first, &self.entrances);
        self.header = outer.0;
        pending.join(std::mem::replace(&mut self.breaks, outer.1), &self.entrances);
        pending
    }

    fn block(&mut self, block: u32) -> Pending {
        self.steps.push(Step::Block(block));
        let exit = self.program.blocks[block as usize].exit;
        let Exit::Branch(_, targets) = exit else { return Pending::of(exit.targets(), &self.entrances) };
        let stays = targets.map(|target| self.header == NONE || self.loops.contains(self.header, target));
        if stays[0] != stays[1] {
            let (steps, passes_staying) = self.conditional_break();
            self.tests[block as usize] = Some(stays[0] == passes_staying);
            self.steps.extend(steps);
            self.breaks.add(targets[usize::from(stays[0])], &self.entrances);
            return Pending::of(&[targets[usize::from(stays[1])]], &self.entrances);
        }
        let nests = targets.map(|target| self.pushes < MAX_PUSHES && self.has_one_entry(target));
        self.tests[block as usize] = nests.contains(&true).then_some(nests[0]);
        match nests {
            [true, true] => self.conditionally(&targets),
            [false, false] => Pending::of(&targets, &self.entrances),
            _ => {
                let mut pending = self.conditionally(&[targets[usize::from(nests[1])]]);
                pending.add(targets[usize::from(nests[0])], &self.entrances);
                pending
            }
        }
    }
}
