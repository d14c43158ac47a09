//! The CF program: the clauses in order, with the instructions that work the branch stack between them.

use std::ops::Range;

use super::Step;
use crate::Chip;
use crate::description::{Opcode, Unit};
use crate::program::{Instruction, Program};

/// An arm with at most so many groups is run even for no work-item, which costs less than a jump around it.
const MAX_UNSKIPPED_GROUPS: u32 = 8;

/// One CF instruction.
pub struct Control {
    pub opcode: Opcode,
    /// A range of [`ControlProgram::instructions`]: the clause, or the RAT instruction that this is.
    pub clause: Range<usize>,
    pub target: usize,
    pub pops: u8,
}

pub struct ControlProgram {
    pub controls: Vec<Control>,
    pub instructions: Vec<Instruction>,
    pub stack_entries: u32,
}

/// An `if` that has not ended yet.
struct OpenIf {
    /// A separate PUSH skips the whole `if` when no work-item is active, since it then does not push.
    push: Option<usize>,
    /// The JUMP or the ELSE that skips the present arm.
    skip: Option<usize>,
}

struct Writer<'a> {
    program: &'a Program,
    chip: Chip,
    out: ControlProgram,
    ifs: Vec<OpenIf>,
    /// The start of each open loop, and its breaks.
    loops: Vec<(usize, Vec<usize>)>,
}

pub fn control_program(program: &Program, steps: &[Step], chip: Chip) -> ControlProgram {
    let out = ControlProgram { controls: vec![], instructions: vec![], stack_entries: 0 };
    let mut writer = Writer { program, chip, out, ifs: vec![], loops: vec![] };
    for (index, &step) in steps.iter().enumerate() {
        writer.step(step, &steps[index + 1..]);
        let entries = writer.loops.len() as u32 + chip.stack_elements(writer.ifs.len() as u32).div_ceil(4);
        writer.out.stack_entries = writer.out.stack_entries.max(entries);
    }
    // Before Cayman, a fetch or a RAT instruction can carry the bit that ends the program.
    let can_end = |last: &Control| last.opcode == Opcode::CF_TEX || last.opcode.unit() == Some(Unit::Rat);
    if chip.is_cayman() {
        writer.add(Opcode::CF_END);
    } else if !writer.out.controls.last().is_some_and(can_end) {
        writer.add(Opcode::CF_NOP);
    }
    writer.out
}

impl Writer<'_> {
    fn add(&mut self, opcode: Opcode) -> usize {
        let index = self.out.controls.len();
        self.out.controls.push(Control { opcode, clause: 0..0, target: index + 1, pops: 0 });
        index
    }

    fn aim(&mut self, from: usize, target: usize, pops: u8) {
        (self.out.controls[from].target, self.out.controls[from].pops) = (target, pops);
    }

    /// Makes the last control do more than its clause, if it is a plain ALU clause.
    fn extend_last(&mut self, opcode: Opcode) -> bool {
        let last = self.out.controls.last_mut().filter(|last| last.opcode == Opcode::CF_ALU);
        last.map(|last| last.opcode = opcode).is_some()
    }

    fn step(&mut self, step: Step, following: &[Step]) {
        match step {
            Step::Block(block) => self.clauses(&self.program.blocks[block as usize].instructions),
            Step::If => {
                let push = self.chip.has_stack_erratum(self.ifs.len() as u32, self.loops.len() as u32).then(|| {
                    let after_test = self.add(Opcode::CF_PUSH);
                    self.out.controls.swap(after_test - 1, after_test);
                    after_test - 1
                });
                if push.is_none() {
                    self.extend_last(Opcode::CF_ALU_PUSH_BEFORE);
                }
                let skip = (!self.is_short_arm(following)).then(|| self.add(Opcode::CF_JUMP));
                self.ifs.push(OpenIf { push, skip });
            }
            Step::Else => {
                let index = self.add(Opcode::CF_ELSE);
                if let Some(jump) = self.ifs.last_mut().and_then(|open| open.skip.replace(index)) {
                    self.aim(jump, index, 0);
                }
            }
            Step::EndIf => {
                if !self.extend_last(Opcode::CF_ALU_POP_AFTER) {
                    let pop = self.add(Opcode::CF_POP);
                    self.aim(pop, pop + 1, 1);
                }
                let (Some(OpenIf { push, skip }), next) = (self.ifs.pop(), self.out.controls.len()) else { return };
                push.into_iter().for_each(|push| self.aim(push, next, 0));
                skip.into_iter().for_each(|skip| self.aim(skip, next, 1));
            }
            Step::Loop => {
                let start = self.add(Opcode::CF_LOOP_START_DX10);
                self.loops.push((start, vec![]));
            }
            Step::Break => {
                let index = self.add(Opcode::CF_LOOP_BREAK);
                self.loops.last_mut().into_iter().for_each(|open| open.1.push(index));
            }
            Step::BreakUnless => drop(self.extend_last(Opcode::CF_ALU_BREAK)),
            Step::EndLoop => {
                let (Some((start, breaks)), end) = (self.loops.pop(), self.add(Opcode::CF_LOOP_END)) else { return };
                self.aim(start, end + 1, 0);
                self.aim(end, start + 1, 0);
                breaks.into_iter().for_each(|index| self.aim(index, end, 0));
            }
        }
    }

    fn is_short_arm(&self, arm: &[Step]) -> bool {
        let &[only, Step::Else | Step::EndIf, ..] = arm else { return false };
        let instructions = only.block().map_or(&[][..], |block| &self.program.blocks[block].instructions);
        let groups = instructions.iter().map(|each| each.placement.step - instructions[0].placement.step + 1).max();
        groups.unwrap_or(0) <= MAX_UNSKIPPED_GROUPS
            && instructions.iter().all(|each| each.opcode != Opcode::GROUP_BARRIER && each.unit() != Unit::Fetcher)
    }

    fn clauses(&mut self, instructions: &[Instruction]) {
        for clause in instructions.chunk_by(|_, next| !next.placement.starts_clause) {
            let (start, first) = (self.out.instructions.len(), &clause[0]);
            let index = self.add(match first.unit() {
                Unit::Fetcher => Opcode::CF_TEX,
                Unit::Rat => first.opcode,
                _ => Opcode::CF_ALU,
            });
            self.out.controls[index].clause = start..start + clause.len();
            self.out.instructions.extend_from_slice(clause);
        }
    }
}
