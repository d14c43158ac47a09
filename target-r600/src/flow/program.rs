//! The CF program: the clauses in order, with the instructions that work the branch stack between them.

use std::ops::Range;

use super::Step;
use crate::Chip;
use crate::description::{Extra, Role, Steering, Unit};
use crate::program::{Instruction, Program};

/// An arm with at most so many groups is run even for no work-item, which costs less than a jump around it.
const MAX_UNSKIPPED_GROUPS: u32 = 8;

/// One CF instruction.
pub enum Control {
    /// `target` is the index of another.
    Flow {
        steering: Steering,
        target: usize,
        pops: u8,
    },
    Alu(Range<usize>, Extra),
    Fetches(Range<usize>),
    /// A RAT instruction is a CF instruction by itself.
    Write(usize),
    End,
}

impl Control {
    /// Its part of [`ControlProgram::instructions`].
    pub fn clause(&self) -> Range<usize> {
        match self {
            Control::Alu(clause, _) | Control::Fetches(clause) => clause.clone(),
            &Control::Write(index) => index..index + 1,
            Control::Flow { .. } | Control::End => 0..0,
        }
    }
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
    if chip.is_cayman() || !matches!(writer.out.controls.last(), Some(Control::Fetches(_) | Control::Write(_))) {
        writer.out.controls.push(Control::End);
    }
    writer.out
}

impl Writer<'_> {
    fn add(&mut self, steering: Steering) -> usize {
        let index = self.out.controls.len();
        self.out.controls.push(Control::Flow { steering, target: index + 1, pops: 0 });
        index
    }

    fn aim(&mut self, from: usize, to: usize, count: u8) {
        if let Control::Flow { target, pops, .. } = &mut self.out.controls[from] {
            (*target, *pops) = (to, count);
        }
    }

    /// Makes the last control do more than its clause, if it is a plain ALU clause.
    fn extend_last(&mut self, with: Extra) -> bool {
        let Some(Control::Alu(_, extra @ Extra::Nothing)) = self.out.controls.last_mut() else { return false };
        *extra = with;
        true
    }

    fn step(&mut self, step: Step, following: &[Step]) {
        match step {
            Step::Block(block) => self.clauses(&self.program.blocks[block as usize].instructions),
            Step::If => {
                let push = self.chip.has_stack_erratum(self.ifs.len() as u32, self.loops.len() as u32).then(|| {
                    let after_test = self.add(Steering::PushMask);
                    self.out.controls.swap(after_test - 1, after_test);
                    after_test - 1
                });
                if push.is_none() {
                    self.extend_last(Extra::PushBefore);
                }
                let skip = (!self.is_short_arm(following)).then(|| self.add(Steering::SkipArm));
                self.ifs.push(OpenIf { push, skip });
            }
            Step::Else => {
                let index = self.add(Steering::SwitchArm);
                if let Some(jump) = self.ifs.last_mut().and_then(|open| open.skip.replace(index)) {
                    self.aim(jump, index, 0);
                }
            }
            Step::EndIf => {
                if !self.extend_last(Extra::PopAfter) {
                    let pop = self.add(Steering::PopMask);
                    self.aim(pop, pop + 1, 1);
                }
                let (Some(OpenIf { push, skip }), next) = (self.ifs.pop(), self.out.controls.len()) else { return };
                push.into_iter().for_each(|push| self.aim(push, next, 0));
                skip.into_iter().for_each(|skip| self.aim(skip, next, 1));
            }
            Step::Loop => {
                let start = self.add(Steering::StartLoop);
                self.loops.push((start, vec![]));
            }
            Step::Break => {
                let index = self.add(Steering::BreakLoop);
                self.loops.last_mut().into_iter().for_each(|open| open.1.push(index));
            }
            Step::BreakUnless => drop(self.extend_last(Extra::BreakAfter)),
            Step::EndLoop => {
                let (Some((start, breaks)), end) = (self.loops.pop(), self.add(Steering::EndLoop)) else { return };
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
            && instructions.iter().all(|each| !each.plays(Role::Synchronises) && each.unit() != Unit::Fetcher)
    }

    fn clauses(&mut self, instructions: &[Instruction]) {
        for clause in instructions.chunk_by(|_, next| !next.placement.starts_clause) {
            let range = self.out.instructions.len()..self.out.instructions.len() + clause.len();
            self.out.controls.push(match clause[0].unit() {
                Unit::Fetcher => Control::Fetches(range),
                Unit::Rat => Control::Write(range.start),
                _ => Control::Alu(range, Extra::Nothing),
            });
            self.out.instructions.extend_from_slice(clause);
        }
    }
}
