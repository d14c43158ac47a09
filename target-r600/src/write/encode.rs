//! Lays a kernel out, and turns operands into the numbers that the generated encoder takes.

use isel_backend::typed::{EncodeError, Imm};
use isel_ir::{Error, ErrorKind, Result};
use tinyvec::ArrayVec;

use crate::Chip;
use crate::description::{AluClauses, Ends, Fields, Flows, Opcode, instructions};
use crate::flow::{Control, ControlProgram};
use crate::make::Made;
use crate::program::{Instruction, Kind, Operand, TRANS};

const SLOT_BYTES: usize = 8;
const CONSTANT_CACHE: u32 = 128;
const LITERAL: u32 = 253;
const PREVIOUS_VECTOR: u32 = 254;
const PREVIOUS_SCALAR: u32 = 255;
/// The select that leaves a channel of a fetch's destination alone.
const KEEP: u64 = 7;

/// A kernel's bytes: the CF program, and then its clauses.
#[derive(Default)]
pub struct Encoded {
    pub bytes: Vec<u8>,
    /// The offset of each literal that is the address of a global, and the global.
    pub addresses: Vec<(usize, usize)>,
    /// The CF instructions, with their addresses.
    pub controls: Vec<Instruction>,
}

pub fn groups(clause: &[Instruction]) -> impl Iterator<Item = &[Instruction]> {
    clause.chunk_by(|a, b| a.placement.step == b.placement.step)
}

fn append(bytes: &mut Vec<u8>, opcode: Opcode, operands: &[u64], fields: &Fields) -> Result<()> {
    let bits = opcode.encode(operands, fields).map_err(|cause| match cause {
        EncodeError::DoesNotFit("address", _) => {
            Error::new(ErrorKind::Limit, None, "it has more code than a CF instruction can address")
        }
        _ => Error::new(ErrorKind::Internal, None, format!("cannot encode {opcode:?}: {cause}")),
    })?;
    bytes.extend_from_slice(&bits.to_le_bytes()[..opcode.bytes()]);
    Ok(())
}

fn register(operand: &Operand) -> u64 {
    u64::from(operand.value / 4)
}

/// The operands of a CF instruction or a fetch, whose results are not among the encoded ones.
fn numbers(instruction: &Instruction, of_cell: impl Fn(&Operand) -> u64) -> ArrayVec<[u64; 6]> {
    let number = |source: &Operand| if source.kind == Kind::Literal { source.value.into() } else { of_cell(source) };
    std::iter::repeat_n(0, instruction.opcode.outs()).chain(instruction.sources.iter().map(number)).collect()
}

impl Encoded {
    pub fn of(code: &ControlProgram, chip: Chip) -> Result<Encoded> {
        let mut encoded = Encoded { bytes: vec![0; SLOT_BYTES * code.controls.len()], ..Encoded::default() };
        let mut controls = Vec::with_capacity(encoded.bytes.len());
        for (index, control) in code.controls.iter().enumerate() {
            let mut fields = Fields { end_of_program: (index + 1 == code.controls.len()).into(), ..Fields::default() };
            let instruction = encoded.clause(control, &code.instructions[control.clause()], chip, &mut fields)?;
            let operands = numbers(&instruction, register);
            append(&mut controls, instruction.opcode, &operands, &fields)?;
            encoded.controls.push(instruction);
        }
        encoded.bytes[..controls.len()].copy_from_slice(&controls);
        Ok(encoded)
    }

    /// Appends the clause of a control, if it has one, and gives the control's instruction.
    fn clause(
        &mut self,
        control: &Control,
        clause: &[Instruction],
        chip: Chip,
        fields: &mut Fields,
    ) -> Result<Instruction> {
        let number = |value: usize| Imm(value as i32);
        Ok(match *control {
            Control::Flow { steering, target, pops } => {
                Flows::build(&mut Made, steering, number(target), Imm(pops.into()))
            }
            Control::End => Ends::build(&mut Made, chip.settings.features()),
            Control::Write(_) => {
                fields.data = register(&clause[0].sources[1]);
                clause[0]
            }
            Control::Fetches(_) => {
                let start = self.bytes.len().next_multiple_of(2 * SLOT_BYTES);
                self.bytes.resize(start, 0);
                clause.iter().try_for_each(|instruction| self.fetch(instruction, chip))?;
                instructions::cf_tex(&mut Made, number(start / SLOT_BYTES), number(clause.len() - 1))
            }
            Control::Alu(_, extra) => {
                let inputs = clause.iter().flat_map(|each| &each.sources).filter(|source| source.kind == Kind::Input);
                let lines = inputs.map(|input| u64::from(input.value) / 64 + 1).max().unwrap_or(0);
                (fields.first_lock_lines, fields.second_lock_lines) = (lines.min(2), lines.saturating_sub(2));
                let start = self.bytes.len() / SLOT_BYTES;
                groups(clause).try_for_each(|group| self.group(group))?;
                AluClauses::build(&mut Made, extra, number(start), number(self.bytes.len() / SLOT_BYTES - start - 1))
            }
        })
    }

    fn fetch(&mut self, instruction: &Instruction, chip: Chip) -> Result<()> {
        let (mut fields, mut selects) = (Fields::default(), [KEEP; 4]);
        for (out, component) in instruction.outs.iter().zip(0..).filter(|(out, _)| out.kind == Kind::Cell) {
            (fields.data, selects[out.value as usize % 4]) = (register(out), component);
        }
        fields.selects = selects.iter().rfold(0, |all, select| all << 3 | select);
        if !chip.is_cayman() {
            (fields.mega_fetch, fields.prefetch) = (1, instruction.opcode.fetched_bytes().unwrap_or(0) as u64);
        }
        let operands = numbers(instruction, |address| destination(*address, address.value as u8 % 4));
        append(&mut self.bytes, instruction.opcode, &operands, &fields)
    }

    fn group(&mut self, group: &[Instruction]) -> Result<()> {
        let mut literals: ArrayVec<[Operand; 4]> = ArrayVec::new();
        for (position, instruction) in group.iter().enumerate() {
            let (placement, out) = (instruction.placement, instruction.outs.first());
            let mut operands: ArrayVec<[u64; 4]> = out.iter().map(|_| 0).collect();
            operands.extend(instruction.sources.iter().map(|operand| source(operand, &mut literals)));
            let channels =
                if placement.copies == 0 { placement.channel..placement.channel + 1 } else { 0..placement.copies };
            for channel in channels.clone() {
                let written = out.filter(|out| out.kind != Kind::Discarded && channel == placement.channel);
                if out.is_some() {
                    operands[0] = destination(written.copied().unwrap_or_default(), channel);
                }
                let fields = Fields {
                    last: (position + 1 == group.len() && channel + 1 == channels.end).into(),
                    write: written.is_some().into(),
                    masked_channel: channel.into(),
                    bank_swizzle: placement.bank_swizzle.into(),
                    ..Fields::default()
                };
                append(&mut self.bytes, instruction.opcode, &operands, &fields)?;
            }
        }
        for literal in literals {
            let is_address = literal.kind == Kind::Address;
            self.addresses.extend(is_address.then_some((self.bytes.len(), literal.value as usize)));
            self.bytes.extend(if is_address { 0 } else { literal.value }.to_le_bytes());
        }
        self.bytes.resize(self.bytes.len().next_multiple_of(SLOT_BYTES), 0);
        Ok(())
    }
}

/// `{channel, relative, register}`
fn destination(operand: Operand, channel: u8) -> u64 {
    u64::from(channel) << 8 | u64::from(operand.kind == Kind::Indexed) << 7 | register(&operand)
}

/// `{abs, negate, channel, relative, selector}`
fn source(operand: &Operand, literals: &mut ArrayVec<[Operand; 4]>) -> u64 {
    let value = operand.value;
    let (selector, channel) = match operand.kind {
        Kind::Input => (CONSTANT_CACHE + value / 4, value % 4),
        Kind::Selector => (value, 0),
        Kind::Previous if value == u32::from(TRANS) => (PREVIOUS_SCALAR, 0),
        Kind::Previous => (PREVIOUS_VECTOR, value),
        _ if let Some(selector) = operand.inline_selector() => (selector, 0),
        Kind::Literal | Kind::Address => {
            let known = literals.iter().position(|literal| *literal == operand.plain());
            let index = known.unwrap_or(literals.len());
            literals.extend(known.is_none().then(|| operand.plain()));
            (LITERAL, index as u32)
        }
        _ => (value / 4, value % 4),
    };
    let modifiers = u32::from(operand.is_magnitude) << 1 | u32::from(operand.is_negated);
    (modifiers << 12 | channel << 10 | u32::from(operand.kind == Kind::Indexed) << 9 | selector).into()
}

#[test]
fn code_that_no_address_reaches_is_past_a_limit() {
    let jump = Control::Flow { steering: crate::description::Steering::SkipArm, target: 1 << 24, pops: 0 };
    let code = ControlProgram { controls: vec![jump], instructions: vec![], stack_entries: 0 };
    let (name, settings) = crate::description::CHIPS[0];
    assert_eq!(Encoded::of(&code, Chip { name, settings }).err().map(|error| error.kind()), Some(ErrorKind::Limit));
}
