//! Runs short arms for every work-item and selects their results, which costs less than the clauses of an `if`.

use crate::make;
use crate::program::{Exit, Instruction, Operand, Program, Variable};

/// The most instructions that one arm may have.
const MAX_INSTRUCTIONS: usize = 10;

/// Tells whether it changed anything. The arms are then left unreachable.
pub fn speculate(program: &mut Program) -> bool {
    let (predecessors, mut writes) = (program.predecessors(), vec![0u32; program.variables]);
    program.instructions().flat_map(Instruction::writes).for_each(|variable| writes[variable] += 1);
    let shared_result = |instruction: &Instruction| instruction.writes().find(|&each| writes[each] > 1).map(Variable);
    let mut has_changed = false;
    for index in 0..program.blocks.len() {
        let Exit::Branch(condition, targets) = program.blocks[index].exit else { continue };
        // A variable that other paths write too is a phi, and a select can take the place of its move.
        let can_run = |instruction: &Instruction| {
            let can_select = |phi: Variable| instruction.is_plain_move() && condition != phi.into();
            instruction.is_pure() && shared_result(instruction).is_none_or(can_select)
        };
        // Each way is a short arm and where that leads, or else no arm and the target itself.
        let ways = targets.map(|target| match program.blocks.get(target as usize) {
            Some(arm)
                if let Exit::Jump(next) = arm.exit
                    && predecessors[target as usize].len() == 1
                    && arm.instructions.len() <= MAX_INSTRUCTIONS
                    && arm.instructions.iter().all(can_run) =>
            {
                (&arm.instructions[..], next)
            }
            _ => (&[][..], target),
        });
        let [(then, join), (otherwise, other_join)] = ways;
        if join != other_join {
            continue;
        }
        let is_overwritten = |out: &Operand| {
            otherwise.iter().any(|later| later.outs.contains(out))
                && !otherwise.iter().any(|later| later.sources.iter().any(|source| source.plain() == *out))
        };
        let select = |instruction: &Instruction, is_then: bool| match shared_result(instruction) {
            Some(phi) if !is_then => make::select(phi, condition, phi.into(), instruction.sources[0]),
            Some(phi) if !is_overwritten(&phi.into()) => {
                make::select(phi, condition, instruction.sources[0], phi.into())
            }
            _ => *instruction,
        };
        let both = then.iter().map(|each| select(each, true)).chain(otherwise.iter().map(|each| select(each, false)));
        let both: Vec<Instruction> = both.collect();
        program.blocks[index].instructions.extend(both);
        (program.blocks[index].exit, has_changed) = (Exit::Jump(join), true);
    }
    has_changed
}
