//! Where variables are live.
//!
//! A write touches only the active work-items, so liveness follows the path of one work-item through the original
//! graph, and not the paths that structuring adds.

use isel_ir::Result;
use rustc_hash::FxHashSet;

use crate::description::Unit;
use crate::description::exported::REGISTERS;
use crate::program::{NONE, Operand, Program};

/// More variables than this, live at once, do not fit however many of them are copies of each other.
const MAX_LIVE: usize = 16 * REGISTERS as usize;

pub struct Liveness {
    pub live_in: Vec<Vec<u32>>,
    pub live_out: Vec<Vec<u32>>,
}

/// Positions at which a variable is live. A step reads at twice its number, and writes at the position after.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Segment {
    pub variable: u32,
    pub start: u32,
    pub end: u32,
}

impl Liveness {
    pub fn of(program: &Program) -> Result<Liveness> {
        let count = program.blocks.len();
        let mut liveness = Liveness { live_in: vec![vec![]; count], live_out: vec![vec![]; count] };
        // The reads that a write in their block does not come before, and then the writes of those variables.
        let (mut events, mut seen_in) = (vec![], vec![NONE; program.variables]);
        let mut is_global = vec![false; program.variables];
        for (block, index) in program.blocks.iter().zip(0..) {
            for instruction in &block.instructions {
                for variable in instruction.reads() {
                    if std::mem::replace(&mut seen_in[variable], index) != index {
                        is_global[variable] = true;
                        events.push((variable as u32, true, index));
                    }
                }
                instruction.writes().for_each(|variable| seen_in[variable] = index);
            }
        }
        for (block, index) in program.blocks.iter().zip(0..) {
            for variable in block.instructions.iter().flat_map(|each| each.writes()).filter(|&each| is_global[each]) {
                events.push((variable as u32, false, index));
                if Some(variable) == program.label {
                    liveness.live_out[index as usize].push(variable as u32);
                }
            }
        }
        events.sort_unstable();
        let (predecessors, mut written, mut work) = (program.predecessors(), vec![NONE; count], vec![]);
        for (variable, is_read, block) in events {
            if is_read {
                work.push(block as usize)
            } else {
                written[block as usize] = variable
            }
            while let Some(block) = work.pop() {
                if liveness.live_in[block].last() == Some(&variable) {
                    continue;
                } else if liveness.live_in[block].len() > MAX_LIVE {
                    return Err(super::exhausted());
                }
                liveness.live_in[block].push(variable);
                for from in predecessors[block].iter().map(|&from| from as usize) {
                    if liveness.live_out[from].last() != Some(&variable) {
                        liveness.live_out[from].push(variable);
                        work.extend((written[from] != variable).then_some(from));
                    }
                }
            }
        }
        Ok(liveness)
    }

    /// Whether a block has so many variables live at once that no schedule can fit them. The scheduler's window lets
    /// it put off fewer results than the margin in [`MAX_LIVE`].
    pub fn is_hopeless(&self, program: &Program) -> bool {
        let mut long_blocks =
            program.blocks.iter().zip(&self.live_out).filter(|(block, _)| 4 * block.instructions.len() > MAX_LIVE);
        long_blocks.any(|(block, live_out)| {
            let mut live: FxHashSet<usize> = live_out.iter().map(|&variable| variable as usize).collect();
            block.instructions.iter().rev().any(|instruction| {
                instruction.writes().for_each(|variable| _ = live.remove(&variable));
                live.extend(instruction.reads());
                live.len() > MAX_LIVE
            })
        })
    }

    /// The segments of all variables, sorted. Results that nothing reads are discarded where that can be said.
    ///
    /// Steps must rise through the blocks of `order`, and skip a number after each block.
    pub fn segments(&self, program: &mut Program, order: &[usize]) -> Vec<Segment> {
        let (mut segments, mut ends, mut block_end) = (vec![], vec![NONE; program.variables], 0);
        // For each variable, its latest segment that starts with a block.
        let mut entering = vec![NONE; program.variables];
        for &index in order {
            let (instructions, block_start) = (&mut program.blocks[index].instructions, block_end);
            block_end = instructions.last().map_or(block_start, |last| 2 * last.placement.step + 4);
            self.live_out[index].iter().for_each(|&variable| ends[variable as usize] = block_end);
            for group in instructions.chunk_by_mut(|a, b| a.placement.step == b.placement.step).rev() {
                let start = 2 * group[0].placement.step + 1;
                for instruction in group.iter_mut() {
                    let can_discard = instruction.opcode.has_mask().is_some() || instruction.unit() == Unit::Fetcher;
                    for out in &mut instruction.outs {
                        let Some(variable) = out.variable() else { continue };
                        match std::mem::replace(&mut ends[variable], NONE) {
                            NONE if can_discard => *out = Operand::default(),
                            NONE => segments.push(Segment { variable: out.value, start, end: start + 1 }),
                            end => segments.push(Segment { variable: out.value, start, end }),
                        }
                    }
                }
                for variable in group.iter().flat_map(|instruction| instruction.reads()) {
                    if ends[variable] == NONE {
                        ends[variable] = start;
                    }
                }
            }
            for &variable in &self.live_in[index] {
                let end = std::mem::replace(&mut ends[variable as usize], NONE);
                if end == NONE || end <= block_start {
                    continue;
                }
                // One segment serves a whole run of blocks, or a long life would cost one for each.
                match segments.get_mut(entering[variable as usize] as usize) {
                    Some(earlier) if earlier.end == block_start => earlier.end = end,
                    _ => {
                        entering[variable as usize] = segments.len() as u32;
                        segments.push(Segment { variable, start: block_start, end });
                    }
                }
            }
        }
        segments.sort_unstable();
        join_touching(&mut segments);
        segments
    }
}

pub fn join_touching(segments: &mut Vec<Segment>) {
    segments.dedup_by(|next, kept| {
        let touches = next.variable == kept.variable && next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
}
