//! The instructions that the passes add. Each comes from a generated builder or family, so rustc checks its operands.

use isel_backend::typed::{Class, Imm, Sink};

use crate::description::{Compares, Opcode, Relation, Tests, instructions};
use crate::program::{Instruction, Operand, Variable};

/// The sink that hands back the instruction. A result must be a variable, and a source may be any operand.
pub struct Made;

impl Sink for Made {
    type Operand = Operand;
    type Reg<C: Class> = Variable;
    type RegOrImm<C: Class, N> = Operand;
    type Output = Instruction;

    #[inline]
    fn push(&mut self, opcode: u16, operands: &[Operand]) -> Instruction {
        let opcode = Opcode::new(opcode).expect("a builder gives an opcode of its own description");
        let (outs, sources) = operands.split_at(opcode.outs());
        Instruction::new(opcode, outs, sources)
    }
}

impl From<Imm<i32>> for Operand {
    fn from(constant: Imm<i32>) -> Operand {
        Operand::literal(constant.0.cast_unsigned())
    }
}

pub fn copy(to: Variable, from: impl Into<Operand>) -> Instruction {
    instructions::mov(&mut Made, to, from)
}

/// The plain copy that a move with no encoding stands for.
pub fn plain_copy(instruction: Instruction) -> Instruction {
    instruction.writes().next().map_or(instruction, |to| copy(Variable(to), instruction.sources[0]))
}

pub fn select(to: Variable, condition: Operand, then: Operand, otherwise: Operand) -> Instruction {
    instructions::cnde_int(&mut Made, to, condition, otherwise, then)
}

pub fn compare(to: Variable, relation: Relation, a: impl Into<Operand>, b: Operand) -> Instruction {
    Compares::build(&mut Made, relation, to, a, b)
}

/// Switches off the work-items for which the relation does not hold.
pub fn test(relation: Relation, a: impl Into<Operand>, b: Operand) -> Instruction {
    Tests::build(&mut Made, relation, a, b)
}
