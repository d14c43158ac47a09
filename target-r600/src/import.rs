//! Takes the selector's code into a [`Program`].

use isel_backend::{Code, Operand as Selected, Symbol};
use isel_ir::{Error, ErrorKind, Result};
use isel_nodes::Type;
use rustc_hash::FxHashMap;

use crate::description::{Form, Opcode, Role};
use crate::make;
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
            match (opcode.role(), code.operands(selected)) {
                (Some(Role::Returns), _) => {
                    last = END;
                    break;
                }
                (Some(Role::Jumps), &[Selected::Label(label)]) => last = labelled[&label],
                (Some(role @ (Role::BranchesIf | Role::BranchesUnless)), &[condition, Selected::Label(label)]) => {
                    branch = Some((operand(condition)?, labelled[&label], role == Role::BranchesIf));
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
    if let Some(form) = opcode.takes() {
        new.sources[0] = in_form(new.sources[0], form);
    }
    if let Some(form) = opcode.gives() {
        new.outs.push(in_form(new.sources.remove(0), form));
    }
    // The marks of pointers stay until the buffers are known.
    let is_abbreviation = new.plays(Role::Copies) && opcode.bytes() == 0 && opcode.points_into().is_none();
    Ok(if is_abbreviation { make::plain_copy(new) } else { new })
}

fn in_form(operand: Operand, form: Form) -> Operand {
    let kind = match form {
        Form::AsNegated => return Operand { is_negated: true, ..operand },
        Form::AsMagnitude => return Operand { is_magnitude: true, ..operand },
        Form::AsEntry => Kind::Variable,
        Form::AsInput => Kind::Input,
        Form::AsSelector => Kind::Selector,
        Form::AsCell => Kind::Cell,
        Form::AsIndexed => Kind::Indexed,
    };
    Operand { kind, ..operand }
}
