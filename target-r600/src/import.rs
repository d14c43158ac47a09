//! Takes the selector's code into a [`Program`].

use isel_backend::{Code, Operand as Selected, Symbol};
use isel_ir::{Error, ErrorKind, Result};
use isel_nodes::Type;
use rustc_hash::FxHashMap;

use crate::description::Opcode;
use crate::program::{Block, END, ENTRY_VARIABLES, Exit, Instruction, Kind, Operand, Program};

/// An error about the kernel as a whole.
pub fn refusal(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Unsupported, None, message)
}

pub fn program(code: &Code) -> Result<Program> {
    let labelled: FxHashMap<u32, u32> =
        code.blocks.iter().zip(0..).filter_map(|(block, index)| Some((block.label?, index))).collect();
    let mut blocks = Vec::with_capacity(code.blocks.len());
    for (block, next) in code.blocks.iter().zip(1..) {
        let (mut instructions, mut branch) = (Vec::with_capacity(block.instructions.len() + 1), None);
        let mut last = if (next as usize) < code.blocks.len() { next } else { END };
        for &selected in &code.instructions[block.instructions.clone()] {
            let opcode = Opcode::new(selected.opcode).ok_or_else(|| refusal("inline assembly is not supported"))?;
            match (opcode, code.operands(selected)) {
                (Opcode::RETURN, _) => {
                    last = END;
                    break;
                }
                (_, &[Selected::Label(label)]) => last = labelled[&label],
                (_, &[condition, Selected::Label(label)]) => {
                    branch = Some((operand(condition)?, labelled[&label], opcode == Opcode::BRANCH_IF));
                }
                (_, operands) => instructions.push(instruction(code, opcode, operands)?),
            }
        }
        let exit = branch.map_or(Exit::Jump(last), |(condition, taken, is_if)| {
            Exit::Branch(condition, if is_if { [taken, last] } else { [last, taken] })
        });
        blocks.push(Block { instructions, exit });
    }
    Ok(Program { blocks, variables: (ENTRY_VARIABLES + code.register_counts[0]) as usize, label: None })
}

fn operand(selected: Selected) -> Result<Operand> {
    Ok(match selected {
        Selected::Register { number, .. } => Operand::new(Kind::Variable, ENTRY_VARIABLES + number),
        Selected::Immediate { ty: Type::I1, bits } => Operand::literal((bits as u32).wrapping_neg()),
        Selected::Immediate { bits, .. } => Operand::literal(bits as u32),
        Selected::Symbol(Symbol::Global(index)) => Operand::new(Kind::Address, index),
        _ => return Err(refusal("a function or an alias has no address, since the hardware has no calls")),
    })
}

fn instruction(code: &Code, opcode: Opcode, operands: &[Selected]) -> Result<Instruction> {
    let mut new = Instruction::new(opcode, &[], &[]);
    let (outs, sources) = operands.split_at(opcode.outs());
    let outs = if let &[Selected::List { start, length }] = outs { code.parts(start, length) } else { outs };
    outs.iter().try_for_each(|&out| operand(out).map(|out| new.outs.push(out)))?;
    sources.iter().try_for_each(|&source| operand(source).map(|source| new.sources.push(source)))?;
    let Some(first) = new.sources.first_mut() else { return Ok(new) };
    match opcode {
        Opcode::MOV_NEGATED => first.is_negated = true,
        Opcode::MOV_MAGNITUDE => first.is_magnitude = true,
        Opcode::MOV_ENTRY => first.kind = Kind::Variable,
        Opcode::MOV_INPUT => first.kind = Kind::Input,
        Opcode::MOV_FROM_QUEUE => first.kind = Kind::Selector,
        Opcode::MOV_FROM_CELL | Opcode::MOV_TO_CELL => first.kind = Kind::Cell,
        Opcode::MOV_FROM_INDEXED | Opcode::MOV_TO_INDEXED => first.kind = Kind::Indexed,
        _ => {}
    }
    match opcode {
        Opcode::MOV_TO_CELL | Opcode::MOV_TO_INDEXED => new.outs.push(new.sources.remove(0)),
        Opcode::MOV_IN_GLOBAL | Opcode::MOV_IN_INPUT => {}
        _ if opcode.unit().is_none() => new.opcode = Opcode::MOV,
        _ => {}
    }
    Ok(new)
}
