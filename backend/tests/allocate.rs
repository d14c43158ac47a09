//! The allocator on more classes than regalloc2 has. The tutorial's tests cover control flow.
#![cfg(feature = "allocate")]

use std::collections::HashMap;

use isel_backend::allocate::{Flow, Machine, Place, allocate};
use isel_backend::{Code, MachineBlock, Operand};

const MAKE: u16 = 0;
const USE: u16 = 1;
const MOVE: u16 = 2;
const RETURN: u16 = 3;

struct TwoRegisters(&'static [u8]);

impl Machine for TwoRegisters {
    fn registers(&self, _: u8) -> &[u8] {
        self.0
    }

    fn outs(&self, opcode: u16) -> usize {
        matches!(opcode, MAKE | MOVE).into()
    }

    fn flow(&self, opcode: u16) -> Flow {
        if opcode == RETURN { Flow::Return } else { Flow::Next }
    }

    fn is_copy(&self, opcode: u16) -> bool {
        opcode == MOVE
    }

    fn copy(&self, code: &mut Code, class: u8, to: Place, from: Place) {
        let operand = |place| match place {
            Place::Register(number) => Operand::Register { class, number },
            Place::Slot(slot) => Operand::word(slot as u16),
        };
        code.push(MOVE, &[operand(to), operand(from)]);
    }

    fn jump(&self, _: &mut Code, _: u32) {}
}

/// Four values of each of seven classes are all live at once. Each is made, and later used, with its own tag.
fn crowded() -> Code {
    let mut code = Code::default();
    for opcode in [MAKE, USE] {
        for (class, number) in (0..4).flat_map(|number| (0..7).map(move |class| (class, number))) {
            code.push(
                opcode,
                &[Operand::Register { class, number }, Operand::word(u16::from(class) * 4 + number as u16)],
            );
        }
    }
    code.push(RETURN, &[]);
    code.blocks.push(MachineBlock { label: None, instructions: 0..code.instructions.len() });
    code.register_counts = vec![4; 7];
    code
}

#[test]
fn each_of_many_classes_keeps_its_values() {
    let code = allocate(&crowded(), &TwoRegisters(&[5, 9])).unwrap().code;
    let (mut held, mut uses) = (HashMap::new(), 0);
    for &instruction in &code.instructions {
        let &[first, second] = code.operands(instruction) else { continue };
        assert!(!matches!(first, Operand::Register { number, .. } if number != 5 && number != 9));
        let [first, second] = [first, second].map(|operand| match operand {
            Operand::Form { template, .. } => template.to_string(),
            register => format!("{register:?}"),
        });
        match instruction.opcode {
            MAKE => _ = held.insert(first, second),
            MOVE => _ = held.insert(first, held[&second].clone()),
            _ => uses += usize::from(held[&first] == second),
        }
    }
    assert_eq!(uses, 28);
}

#[test]
fn a_register_past_the_limit_is_refused() {
    let error = allocate(&crowded(), &TwoRegisters(&[0, 64])).err().unwrap();
    assert!(error.to_string().contains("only registers with numbers below 64"), "{error}");
}
