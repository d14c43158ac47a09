//! Removes moves, dead code and needless blocks.

use crate::description::{Opcode, Relation, Role, Tests};
use crate::program::{Block, END, Exit, Kind, Operand, Program};

const SIGN: u32 = 1 << 31;

/// `inner` with the modifiers of `outer` on top of its own.
fn modified(inner: Operand, outer: Operand) -> Operand {
    let is_magnitude = inner.is_magnitude || outer.is_magnitude;
    let is_negated = outer.is_negated ^ (inner.is_negated && !outer.is_magnitude);
    if inner.kind != Kind::Literal {
        return Operand { is_magnitude, is_negated, ..inner };
    }
    let size = if is_magnitude { inner.value & !SIGN } else { inner.value };
    Operand::literal(if is_negated { size ^ SIGN } else { size })
}

/// Makes the users of a move read its source. The blocks must still be in reverse post-order.
pub fn propagate_moves(program: &mut Program) {
    // A variable that is written after it has been read is a loop's phi, whose value changes under its copies.
    let (mut writes, mut is_read) = (vec![0u32; program.variables], vec![false; program.variables]);
    let mut is_carried = vec![false; program.variables];
    for instruction in program.instructions() {
        instruction.reads().for_each(|variable| is_read[variable] = true);
        for variable in instruction.writes() {
            writes[variable] += 1;
            is_carried[variable] |= is_read[variable];
        }
    }
    let mut originals: Vec<Option<Operand>> = vec![None; program.variables];
    let replace = |originals: &[Option<Operand>], source: &mut Operand, opcode: Opcode| {
        let Some(original) = source.variable().and_then(|variable| originals[variable]) else { return };
        let new = modified(original, *source);
        if !new.is_modified() || opcode.negates().is_some() && (!new.is_magnitude || opcode.has_mask().is_some()) {
            *source = new;
        }
    };
    for block in &mut program.blocks {
        for instruction in &mut block.instructions {
            instruction.sources.iter_mut().for_each(|source| replace(&originals, source, instruction.opcode));
            if instruction.plays(Role::Copies)
                && let Some(copy) = instruction.outs[0].variable().filter(|&copy| writes[copy] == 1)
                && !is_carried[copy]
                && !instruction.reads().any(|original| is_carried[original])
            {
                originals[copy] = Some(modified(instruction.sources[0].plain(), instruction.sources[0]));
            }
        }
        if let Exit::Branch(condition, _) = &mut block.exit {
            replace(&originals, condition, Tests::pick(Relation::NeInt));
        }
    }
}

/// Drops what nothing reads, and gives the number of reads of each variable.
pub fn remove_dead_code(program: &mut Program) -> Vec<u32> {
    let mut reads = vec![0u32; program.variables];
    program.instructions().flat_map(|instruction| instruction.reads()).for_each(|variable| reads[variable] += 1);
    for block in &program.blocks {
        if let Exit::Branch(condition, _) = block.exit {
            condition.variable().into_iter().for_each(|variable| reads[variable] += 1);
        }
    }
    for Block { instructions, .. } in program.blocks.iter_mut().rev() {
        let mut first_kept = instructions.len();
        for index in (0..instructions.len()).rev() {
            let instruction = &instructions[index];
            if instruction.is_pure() && instruction.writes().all(|variable| reads[variable] == 0) {
                instruction.reads().for_each(|variable| reads[variable] -= 1);
            } else {
                first_kept -= 1;
                instructions[first_kept] = instructions[index];
            }
        }
        instructions.drain(..first_kept);
    }
    reads
}

/// Skips empty blocks, joins a block to its only predecessor, and empties those that nothing reaches.
pub fn merge_blocks(program: &mut Program) {
    let blocks = &mut program.blocks;
    let mut onward: Vec<u32> = (0..blocks.len() as u32).collect();
    for index in (1..blocks.len()).rev() {
        if let (true, Exit::Jump(target)) = (blocks[index].instructions.is_empty(), blocks[index].exit) {
            onward[index] = if target != END && target as usize > index { onward[target as usize] } else { target };
        }
    }
    let (mut entries, mut work) = (vec![0u32; blocks.len()], vec![0]);
    while let Some(index) = work.pop() {
        let exit = &mut blocks[index].exit;
        exit.targets_mut().iter_mut().filter(|to| **to != END).for_each(|to| *to = onward[*to as usize]);
        if let Exit::Branch(condition, [then, otherwise]) = *exit
            && (then == otherwise || condition.kind == Kind::Literal)
        {
            *exit = Exit::Jump(if condition.value != 0 { then } else { otherwise });
        }
        for successor in exit.successors() {
            entries[successor] += 1;
            work.extend((entries[successor] == 1).then_some(successor));
        }
    }
    let take = |block: &mut Block| std::mem::replace(block, Block { instructions: vec![], exit: Exit::Jump(END) });
    for index in 0..blocks.len() {
        if index != 0 && entries[index] == 0 {
            take(&mut blocks[index]);
        }
        while let Exit::Jump(next) = blocks[index].exit
            && next as usize > index
            && entries.get(next as usize) == Some(&1)
        {
            let Block { instructions, exit } = take(&mut blocks[next as usize]);
            blocks[index].instructions.extend(instructions);
            blocks[index].exit = exit;
        }
    }
}
