//! What the register allocator needs to know.

use isel_backend::Code;
use isel_backend::allocate::{Flow, Machine, Place};
use isel_backend::typed::{Imm, Label, Reg};

use crate::Wren;
use crate::generated::{self, Opcode, instructions};

impl Machine for Wren {
    fn registers(&self, _class: u8) -> &[u8] {
        &[0, 1, 2, 3, 4, 5, 6, 7]
    }

    fn outs(&self, opcode: u16) -> usize {
        Opcode::new(opcode).map_or(0, Opcode::outs)
    }

    fn flow(&self, opcode: u16) -> Flow {
        match Opcode::new(opcode).and_then(Opcode::flow) {
            Some(generated::Flow::Branches) => Flow::Branch,
            Some(generated::Flow::Jumps) => Flow::Jump,
            Some(generated::Flow::Returns) => Flow::Return,
            None => Flow::Next,
        }
    }

    fn is_copy(&self, opcode: u16) -> bool {
        Opcode::new(opcode).and_then(Opcode::copies) == Some(true)
    }

    fn copy(&self, code: &mut Code, _class: u8, to: Place, from: Place) {
        match (to, from) {
            (Place::Register(to), Place::Register(from)) => instructions::mov(code, Reg::new(to), Reg::new(from)),
            (Place::Register(to), Place::Slot(slot)) => instructions::reload(code, Reg::new(to), Imm(slot as i32)),
            (Place::Slot(slot), Place::Register(from)) => instructions::spill(code, Reg::new(from), Imm(slot as i32)),
            (Place::Slot(_), Place::Slot(_)) => unreachable!("the allocator moves a slot by way of a register"),
        }
    }

    fn jump(&self, code: &mut Code, label: u32) {
        instructions::jump(code, Label(label));
    }
}
