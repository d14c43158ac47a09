//! Finds the buffer behind each pointer to constant memory.
//!
//! Such a pointer is an offset into `.text`, into global memory or into the input, and nothing at run time tells
//! which. So its origin is traced through the arithmetic. One that comes from memory may be any that was put there.

use isel_ir::Result;

use crate::description::Role;
use crate::description::exported::{GLOBAL_BUFFER, TEXT_BUFFER};
use crate::import::refusal;
use crate::make;
use crate::program::{Instruction, Kind, Operand, Program};
use crate::stored::Stored;

/// A bit for each buffer that a value may be an address in.
type Buffers = u8;
const GLOBAL: Buffers = 1 << GLOBAL_BUFFER;
const TEXT: Buffers = 1 << TEXT_BUFFER;
/// No buffer has this bit. The value may also be a pointer that came from memory.
const UNTRACED: Buffers = 1;

fn reads_constants(instruction: &Instruction) -> bool {
    instruction.buffer() == Some(TEXT_BUFFER)
}

pub fn resolve(program: &mut Program, stored: impl FnOnce() -> Stored) -> Result<()> {
    if program.instructions().any(reads_constants) {
        let origins = Origins::of(program);
        let untraced = origins.in_memory(program, stored());
        for Instruction { opcode, sources, .. } in program.instructions_mut().filter(|each| reads_constants(each)) {
            let (Some(address), Some(buffer)) = (opcode.address(), opcode.buffer()) else { continue };
            let buffers = match origins.of_operand(&sources[address]) {
                traced if traced == 0 || traced & UNTRACED != 0 => traced & !UNTRACED | untraced,
                traced => traced,
            };
            if !buffers.is_power_of_two() {
                return Err(refusal(
                    "a pointer to constant memory may point at a global variable or at an argument; \
                     these are in different buffers, so it must be known which",
                ));
            }
            sources[buffer].value = buffers.trailing_zeros();
        }
    }
    for mark in program.instructions_mut().filter(|instruction| instruction.opcode.points_into().is_some()) {
        *mark = make::plain_copy(*mark);
    }
    Ok(())
}

/// The sources from which a result may take an address.
fn ingredients(instruction: &Instruction) -> &[Operand] {
    match instruction.opcode {
        opcode if !instruction.is_pure() || opcode.computes().is_some() || opcode.points_into().is_some() => &[],
        _ => &instruction.sources[usize::from(instruction.plays(Role::Chooses))..],
    }
}

struct Origins {
    variables: Vec<Buffers>,
    /// Each variable that is an ingredient of another, and that other; sorted.
    flows: Vec<(usize, usize)>,
}

impl Origins {
    fn of(program: &Program) -> Origins {
        let (mut flows, mut marked) = (vec![], vec![]);
        for instruction in program.instructions() {
            for result in instruction.writes() {
                marked.extend(instruction.opcode.points_into().map(|buffer| (result, 1 << buffer)));
                for source in ingredients(instruction) {
                    flows.extend(source.variable().map(|source| (source, result)));
                    marked.extend((source.kind == Kind::Address).then_some((result, TEXT)));
                }
            }
        }
        flows.sort_unstable();
        let mut origins = Origins { variables: vec![0; program.variables], flows };
        origins.spread(marked);
        // What is added to a pointer is a number, but what takes its place in a select or a phi is a pointer too.
        let is_unknown = |source: &Operand| source.variable().is_some_and(|source| origins.variables[source] == 0);
        let merges = program.instructions().filter(|each| each.plays(Role::Copies) || each.plays(Role::Chooses));
        let mixed = merges.filter(|merge| ingredients(merge).iter().any(is_unknown)).flat_map(Instruction::writes);
        let mixed = mixed.filter(|&result| origins.variables[result] != 0).map(|result| (result, UNTRACED)).collect();
        origins.spread(mixed);
        origins
    }

    /// Sets each bit in its variable, and in all that are made from that.
    fn spread(&mut self, mut work: Vec<(usize, Buffers)>) {
        while let Some((variable, bit)) = work.pop() {
            if self.variables[variable] & bit == 0 {
                self.variables[variable] |= bit;
                let onward = self.flows[self.flows.partition_point(|flow| flow.0 < variable)..].iter();
                work.extend(onward.take_while(|flow| flow.0 == variable).map(|flow| (flow.1, bit)));
            }
        }
    }

    fn of_operand(&self, operand: &Operand) -> Buffers {
        match operand.kind {
            Kind::Variable => self.variables[operand.value as usize],
            Kind::Address => TEXT,
            _ => 0,
        }
    }

    /// Where a pointer that is read from memory may point. If the kernel can see none there, the host has made it.
    fn in_memory(&self, program: &Program, stored: Stored) -> Buffers {
        let mut buffers = if stored.from_host { GLOBAL } else { 0 };
        for instruction in program.instructions() {
            let sources = instruction.sources.iter().fold(0, |all, source| all | self.of_operand(source));
            if instruction.opcode.changes() == Some(true) {
                buffers |= sources & !UNTRACED;
            }
            if stored.in_tables {
                buffers |= sources & TEXT;
            }
        }
        if buffers == 0 { GLOBAL } else { buffers }
    }
}
