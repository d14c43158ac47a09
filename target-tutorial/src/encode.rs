//! From allocated code to bytes.

use std::collections::HashMap;

use isel_backend::ir::{Error, ErrorKind, Result};
use isel_backend::nodes::Type;
use isel_backend::{Code, Instruction, Operand};

use crate::generated::{Fields, Opcode};

pub(crate) fn function(code: &Code) -> Result<Vec<u8>> {
    let refuse = |message: String| Error::new(ErrorKind::Unsupported, None, message);
    let size = |instruction: &Instruction| Opcode::new(instruction.opcode).map_or(0, Opcode::bytes);
    let (mut addresses, mut end) = (HashMap::new(), 0);
    for block in &code.blocks {
        addresses.insert(block.label, end);
        end += code.instructions[block.instructions.clone()].iter().map(size).sum::<usize>();
    }
    let mut bytes = Vec::with_capacity(end);
    for &instruction in &code.instructions {
        let opcode = Opcode::new(instruction.opcode).ok_or_else(|| refuse("Wren has no assembler".into()))?;
        let number = |operand: &Operand| match *operand {
            Operand::Register { number, .. } => Ok(number.into()),
            Operand::Immediate { ty: Type::I1, bits } => Ok(bits),
            Operand::Immediate { ty, bits } => Ok(ty.signed(bits) as u64),
            // A jump counts words from itself.
            Operand::Label(label) => Ok(((addresses[&Some(label)] as i64 - bytes.len() as i64) / 4) as u64),
            _ => Err(refuse("Wren has no symbols".into())),
        };
        let numbers = code.operands(instruction).iter().map(number).collect::<Result<Vec<u64>>>()?;
        let bits =
            opcode.encode(&numbers, &Fields::default()).map_err(|cause| refuse(format!("{opcode:?}: {cause}")))?;
        bytes.extend_from_slice(&bits.to_le_bytes()[..opcode.bytes()]);
    }
    Ok(bytes)
}
