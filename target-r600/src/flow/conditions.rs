//! The instructions that end a block: the setting of the label, and the test.

use crate::description::{Relation, Role};
use crate::make;
use crate::program::{Block, Exit, Instruction, Operand, Variable};

const ZERO: Operand = Operand::literal(0);

/// `passes` is the value of the block's condition that its test lets through, if it has a test.
pub fn end_block(block: &mut Block, label: Variable, is_labelled: impl Fn(u32) -> bool, passes: Option<bool>) {
    let Block { instructions, exit } = block;
    let mut labelled = exit.targets().iter().filter(|&&target| is_labelled(target)).map(|&to| Operand::literal(to));
    match (labelled.next(), labelled.next(), *exit) {
        (Some(then), Some(otherwise), Exit::Branch(condition, _)) => {
            instructions.push(make::select(label, condition, then, otherwise));
        }
        (Some(only), ..) => instructions.push(make::copy(label, only)),
        _ => {}
    }
    if let Exit::Branch(condition, _) = exit {
        let condition = std::mem::replace(condition, ZERO);
        let test = passes.map(|passes| test(instructions, condition, passes));
        instructions.extend(test);
    }
}

fn test(instructions: &[Instruction], condition: Operand, passes: bool) -> Instruction {
    if let Some(source) = definition(instructions, condition) {
        let relation = if passes { source.opcode.computes() } else { source.opcode.opposite() };
        if let Some(relation) = relation {
            return make::test(relation, source.sources[usize::from(!passes)], source.sources[usize::from(passes)]);
        } else if source.plays(Role::Inverts) && source.sources[0] != condition {
            let earlier = definition(instructions, source.sources[0]);
            if earlier.is_none_or(|earlier| !earlier.plays(Role::Inverts)) {
                return test(instructions, source.sources[0], !passes);
            }
        }
    }
    make::test(if passes { Relation::NeInt } else { Relation::EInt }, condition, ZERO)
}

/// What gives `value` in this block, if its sources still hold at the end.
fn definition(instructions: &[Instruction], value: Operand) -> Option<&Instruction> {
    let index = instructions.iter().rposition(|instruction| instruction.outs.contains(&value))?;
    let mut later_writes = instructions[index..].iter().flat_map(Instruction::writes);
    let found = &instructions[index];
    (!later_writes.any(|written| found.reads().any(|read| read == written))).then_some(found)
}
