//! Gives both sides of a copy one register, where their lives do not overlap.
//!
//! ptxas does this itself, but too late for the accumulators of asynchronous matrix instructions: it serialises those
//! instructions if it sees a copy. Accumulators are tied operands of inline assembly, so only such code pays for this.

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use isel_ir::Texts;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{Code, Instruction, Operand};

/// The pass is left out where it would need more bits than this, or more rounds to find what is live.
const MAX_BITS: usize = 1 << 26;
const MAX_ROUNDS: usize = 16;

/// What selection has noted, by the first operand's place in [`Code`].
#[derive(Default)]
pub(super) struct Notes {
    pub writes: FxHashMap<u32, Write>,
    /// The labels of the blocks that go on into the next.
    pub falls_through: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Write {
    /// To the first operand, from a register or a constant.
    Copy,
    /// Inline assembly, to so many operands.
    Results(usize),
}

/// What one instruction does with the registers that copies name.
#[derive(Default)]
struct Step {
    reads: Vec<usize>,
    writes: Vec<usize>,
    is_copy: bool,
    /// Whether it is several statements, so that it may write before it has read all.
    is_sequence: bool,
    targets: Vec<u32>,
}

type Registers = IndexSet<u32, FxBuildHasher>;

pub(super) fn run(code: &mut Code, notes: &Notes, templates: Texts) {
    let mut copies = vec![];
    let mut registers = Registers::default();
    for &instruction in &code.instructions {
        if let Some([to, from]) = copy(code, notes, instruction) {
            copies.push([registers.insert_full(to).0, registers.insert_full(from).0]);
        }
    }
    let count = registers.len();
    if count * count.max(code.blocks.len()) > MAX_BITS {
        return;
    }
    let Some(mut overlaps) = overlaps(code, notes, &steps(code, notes, templates, &registers), count) else { return };
    let mut leaders: Vec<usize> = (0..count).collect();
    let mut members: Vec<Vec<usize>> = (0..count).map(|register| vec![register]).collect();
    for copy in copies {
        let mut pair = copy.map(|register| leaders[register]);
        pair.sort_by_key(|&leader| members[leader].len());
        let [small, large] = pair;
        if small != large && !members[small].iter().any(|&member| overlaps[large][member]) {
            let (joining, overlapping) = (std::mem::take(&mut members[small]), std::mem::take(&mut overlaps[small]));
            joining.iter().for_each(|&member| leaders[member] = large);
            members[large].extend(joining);
            overlaps[large].union_with(&overlapping);
        }
    }
    for operand in &mut code.operands {
        if let Operand::Register { number, .. } = operand
            && let Some(index) = registers.get_index_of(number)
        {
            *number = registers[leaders[index]];
        }
    }
    let old = std::mem::take(&mut code.instructions);
    for block in 0..code.blocks.len() {
        let start = code.instructions.len();
        for &instruction in &old[code.blocks[block].instructions.clone()] {
            if copy(code, notes, instruction).is_none_or(|[to, from]| to != from) {
                code.instructions.push(instruction);
            }
        }
        code.blocks[block].instructions = start..code.instructions.len();
    }
}

fn write(code: &Code, notes: &Notes, instruction: Instruction) -> Option<Write> {
    notes.writes.get(&instruction.start).copied().filter(|_| !code.operands(instruction).is_empty())
}

/// The registers of a plain copy: to and from.
fn copy(code: &Code, notes: &Notes, instruction: Instruction) -> Option<[u32; 2]> {
    let &[Operand::Register { class, number: to }, Operand::Register { class: other, number: from }] =
        code.operands(instruction)
    else {
        return None;
    };
    (class == other && write(code, notes, instruction) == Some(Write::Copy)).then_some([to, from])
}

fn steps(code: &Code, notes: &Notes, templates: Texts, registers: &Registers) -> Vec<Step> {
    let index = |operand: &Operand| match operand {
        Operand::Register { number, .. } => registers.get_index_of(number),
        _ => None,
    };
    // A register that no copy writes is written once, where it is first named.
    let (mut is_copied_to, mut is_named) = (vec![false; registers.len()], vec![false; registers.len()]);
    let copies = code.instructions.iter().filter(|&&instruction| write(code, notes, instruction) == Some(Write::Copy));
    copies.filter_map(|&copy| index(&code.operands(copy)[0])).for_each(|register| is_copied_to[register] = true);
    let step = |&instruction: &Instruction| {
        let (mut step, write) = (Step::default(), write(code, notes, instruction));
        step.is_copy = copy(code, notes, instruction).is_some();
        step.is_sequence = instruction.opcode == Instruction::VERBATIM
            || templates[instruction.opcode.into()].trim_end_matches(';').contains([';', '\n']);
        let mut operands: Vec<(usize, &Operand)> = code.operands(instruction).iter().enumerate().collect();
        while let Some((position, operand)) = operands.pop() {
            if let &Operand::Label(label) = operand {
                step.targets.push(label);
            } else if let &(Operand::List { start, length } | Operand::Form { start, length, .. }) = operand {
                operands.extend(code.parts(start, length).iter().map(|part| (position, part)));
            } else if let Some(register) = index(operand) {
                let is_first = !std::mem::replace(&mut is_named[register], true) && !is_copied_to[register];
                let is_replaced = is_first || write == Some(Write::Copy) && position == 0;
                let is_written = is_replaced || matches!(write, Some(Write::Results(count)) if position < count);
                step.writes.extend(is_written.then_some(register));
                step.reads.extend((!is_replaced).then_some(register));
            }
        }
        step
    };
    code.instructions.iter().map(step).collect()
}

/// For each register, those that cannot share with it.
fn overlaps(code: &Code, notes: &Notes, steps: &[Step], count: usize) -> Option<Vec<FixedBitSet>> {
    let none = FixedBitSet::with_capacity(count);
    let mut live_in: FxHashMap<u32, FixedBitSet> = FxHashMap::default();
    let mut overlaps = vec![none.clone(); count];
    for _ in 0..MAX_ROUNDS {
        let (mut live, mut is_settled, mut falling) = (none.clone(), true, notes.falls_through.iter().peekable());
        for block in code.blocks.iter().rev() {
            let label = block.label?;
            if falling.next_if_eq(&&label).is_none() {
                live.clear();
            }
            for step in steps[block.instructions.clone()].iter().rev() {
                step.targets.iter().filter_map(|target| live_in.get(target)).for_each(|there| live.union_with(there));
                if step.is_sequence {
                    live.extend(step.reads.iter().copied());
                } else if step.is_copy {
                    // Both sides hold the same value.
                    step.reads.iter().for_each(|&read| live.remove(read));
                }
                live.extend(step.writes.iter().copied());
                step.writes.iter().for_each(|&written| overlaps[written].union_with(&live));
                step.writes.iter().for_each(|&written| live.remove(written));
                live.extend(step.reads.iter().copied());
            }
            is_settled &= live_in.insert(label, live.clone()).as_ref() == Some(&live);
        }
        if is_settled {
            for register in 0..overlaps.len() {
                overlaps[register].clone().ones().for_each(|other| overlaps[other].insert(register));
            }
            return Some(overlaps);
        }
    }
    None
}
