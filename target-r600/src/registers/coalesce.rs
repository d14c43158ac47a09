//! Gives the two sides of a copy one variable, unless one is written while the other holds something else.

use isel_ir::Result;

use super::liveness::{Liveness, Segment, join_touching};
use crate::program::{ENTRY_VARIABLES, Instruction, Program};

/// Merging stops at this many segments and writes, which keeps it linear.
const MAX_CLASS: usize = 512;

/// Variables that have been merged.
#[derive(Clone, Default)]
struct Class {
    segments: Vec<Segment>,
    /// The position of each write, and the variable that it copies, if any.
    writes: Vec<(u32, Option<usize>)>,
}

impl Class {
    fn is_live_at(&self, position: u32) -> bool {
        let index = self.segments.partition_point(|segment| segment.end <= position);
        self.segments.get(index).is_some_and(|segment| segment.start <= position)
    }
}

struct Classes {
    leaders: Vec<usize>,
    classes: Vec<Class>,
}

impl Classes {
    fn leader(&self, mut variable: usize) -> usize {
        while self.leaders[variable] != variable {
            variable = self.leaders[variable];
        }
        variable
    }

    fn overwrites(&self, writer: usize, other: usize) -> bool {
        self.classes[writer].writes.iter().any(|&(position, copied)| {
            self.classes[other].is_live_at(position) && copied.is_none_or(|copied| self.leader(copied) != other)
        })
    }

    fn try_merge(&mut self, a: usize, b: usize) {
        let size = |leader: usize| self.classes[leader].segments.len() + self.classes[leader].writes.len();
        let (a, b) = (self.leader(a), self.leader(b));
        let (small, large) = if size(a) < size(b) { (a, b) } else { (b, a) };
        if a == b || size(a) + size(b) > MAX_CLASS || self.overwrites(a, b) || self.overwrites(b, a) {
            return;
        }
        self.leaders[small] = large;
        let Class { segments, writes } = std::mem::take(&mut self.classes[small]);
        let class = &mut self.classes[large];
        class.writes.extend(writes);
        class.segments.extend(segments.into_iter().map(|segment| Segment { variable: large as u32, ..segment }));
        class.segments.sort_unstable();
        join_touching(&mut class.segments);
    }
}

pub fn coalesce(program: &mut Program, order: &[usize]) -> Result<()> {
    let copies = order.iter().flat_map(|&block| &program.blocks[block].instructions).filter_map(Instruction::as_copy);
    let copies: Vec<_> = copies.filter(|copy| copy.1 >= ENTRY_VARIABLES as usize).collect();
    if copies.is_empty() {
        return Ok(());
    }
    let mut step = 0;
    for &block in order {
        let instructions = &mut program.blocks[block].instructions;
        instructions.iter_mut().zip(step..).for_each(|(instruction, step)| instruction.placement.step = step);
        step += instructions.len() as u32 + 1;
    }
    let mut is_copied = vec![false; program.variables];
    copies.iter().for_each(|&(to, from)| (is_copied[to], is_copied[from]) = (true, true));
    let mut classes = vec![Class::default(); program.variables];
    let segments = Liveness::of(program)?.segments(program, order);
    for segment in segments.into_iter().filter(|segment| is_copied[segment.variable as usize]) {
        classes[segment.variable as usize].segments.push(segment);
    }
    for instruction in program.instructions() {
        let write = (2 * instruction.placement.step + 1, instruction.as_copy().map(|copy| copy.1));
        instruction.writes().filter(|&each| is_copied[each]).for_each(|each| classes[each].writes.push(write));
    }
    let mut classes = Classes { leaders: (0..program.variables).collect(), classes };
    // A loop's own copies come after those that lead into it, and matter more.
    copies.iter().rev().for_each(|&(to, from)| classes.try_merge(to, from));
    for block in &mut program.blocks {
        block.instructions.retain_mut(|instruction| {
            for operand in instruction.outs.iter_mut().chain(&mut instruction.sources) {
                operand.value = operand.variable().map_or(operand.value, |variable| classes.leader(variable) as u32);
            }
            let is_dead = instruction.is_pure() && instruction.writes().next().is_none();
            !is_dead && instruction.as_copy().is_none_or(|(to, from)| to != from)
        });
    }
    Ok(())
}
