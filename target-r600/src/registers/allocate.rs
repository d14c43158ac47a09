//! Gives each variable the lowest register that is free in its channel wherever it is live.
//!
//! Tuples go first, since they need one register in several channels. The rest follow in order of their starts.

use std::ops::Range;

use super::liveness::Segment;
use super::{Constraints, Liveness};
use crate::description::exported::REGISTERS;
use crate::program::{ENTRY_VARIABLES, Kind, NONE, Program};

/// The cells that hold private memory.
#[derive(Clone, Default)]
pub struct PrivateArea {
    pub registers: Range<u32>,
    pub channels: Range<u8>,
}

/// For each cell, a bit for each position at which it is taken.
struct Occupancy(Vec<Vec<u64>>);

/// The words of a bit set that a segment covers, with its bits in each.
fn words(segment: &Segment) -> impl Iterator<Item = (usize, u64)> {
    let (start, last) = (segment.start as usize, segment.end as usize - 1);
    (start / 64..=last / 64).map(move |word| {
        let from_start = if word == start / 64 { u64::MAX << (start % 64) } else { u64::MAX };
        (word, if word == last / 64 { from_start & u64::MAX >> (63 - last % 64) } else { from_start })
    })
}

impl Occupancy {
    fn is_free(&self, cell: usize, segments: &[Segment]) -> bool {
        let taken = &self.0[cell];
        let known = segments.iter().flat_map(words).take_while(|&(word, _)| word < taken.len());
        known.into_iter().all(|(word, bits)| taken[word] & bits == 0)
    }

    fn take(&mut self, cell: usize, segments: &[Segment]) {
        let taken = &mut self.0[cell];
        for (word, bits) in segments.iter().flat_map(words) {
            taken.resize(taken.len().max(word + 1), 0);
            taken[word] |= bits;
        }
    }
}

/// Replaces every variable by its cell, and gives the number of registers in use; `None` if there are too few.
pub fn allocate(
    program: &mut Program,
    order: &[usize],
    liveness: &Liveness,
    constraints: &Constraints,
    private: &PrivateArea,
) -> Option<u32> {
    let (segments, channels) = (liveness.segments(program, order), &constraints.channels);
    let (mut lives, mut singles): (Vec<&[Segment]>, _) = (vec![&[]; program.variables], vec![]);
    for life in segments.chunk_by(|a, b| a.variable == b.variable) {
        lives[life[0].variable as usize] = life;
        singles.push((life[0].start, life[0].variable));
    }
    singles.sort_unstable();
    let (mut occupancy, mut registers) =
        (Occupancy(vec![vec![]; 4 * REGISTERS as usize]), vec![NONE; program.variables]);
    for variable in 0..ENTRY_VARIABLES as usize {
        occupancy.take(variable, lives[variable]);
        registers[variable] = variable as u32 / 4;
    }
    // T0 and T1 are written on entry, whether or not they are read.
    let mut count = private.registers.end.max(2);
    let tuples = constraints.tuples.iter().map(|tuple| &tuple[..]);
    for unit in tuples.chain(singles.iter().map(|single| std::slice::from_ref(&single.1))) {
        let members = || unit.iter().filter(|&&member| member != NONE).map(|&member| member as usize);
        if members().all(|member| registers[member] != NONE) {
            continue;
        }
        let cell = |register: u32, member: usize| 4 * register as usize + usize::from(channels[member] % 4);
        let register = (0..REGISTERS).find(|register| {
            members().all(|member| {
                let is_private = private.registers.contains(register) && private.channels.contains(&channels[member]);
                !is_private && occupancy.is_free(cell(*register, member), lives[member])
            })
        })?;
        for member in members() {
            occupancy.take(cell(register, member), lives[member]);
            registers[member] = register;
        }
        count = count.max(register + 1);
    }
    for instruction in program.instructions_mut() {
        for operand in instruction.outs.iter_mut().chain(&mut instruction.sources) {
            if let Some(variable) = operand.variable() {
                (operand.kind, operand.value) = (Kind::Cell, 4 * registers[variable] + u32::from(channels[variable]));
            }
        }
    }
    Some(count)
}
