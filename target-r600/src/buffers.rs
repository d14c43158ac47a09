//! Finds the buffer behind each pointer to constant memory.
//!
//! Such a pointer is an offset into `.text`, into global memory or into the input, and nothing at run time tells
//! which. So its origin is traced through the arithmetic.

use isel_ir::Result;

use crate::description::exported::{GLOBAL_BUFFER, TEXT_BUFFER};
use crate::import::refusal;
use crate::make;
use crate::program::{Instruction, Kind, Operand, Program};

fn reads_constants(instruction: &Instruction) -> bool {
    instruction.buffer() == Some(TEXT_BUFFER)
}

pub fn resolve(program: &mut Program) -> Result<()> {
    if program.instructions().any(reads_constants) {
        let origins = origins(program);
        let all = origins.iter().fold(0, |all, origin| all | origin);
        for Instruction { opcode, sources, .. } in program.instructions_mut().filter(|each| reads_constants(each)) {
            let (Some(address), Some(buffer)) = (opcode.address(), opcode.buffer()) else { continue };
            // A pointer that has been through memory may be any of those that the kernel has.
            let traced = origin(&origins, &sources[address]);
            let buffers = [traced, all].into_iter().find(|&buffers| buffers != 0).unwrap_or(1 << GLOBAL_BUFFER);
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

fn origin(origins: &[u8], operand: &Operand) -> u8 {
    match operand.kind {
        Kind::Variable => origins[operand.value as usize],
        Kind::Address => 1 << TEXT_BUFFER,
        _ => 0,
    }
}

/// For each variable, one bit for each buffer that it may be an address in.
fn origins(program: &Program) -> Vec<u8> {
    // Each variable that a result is made from, with that result; and the bits that are still to be set.
    let (mut flows, mut work) = (vec![], vec![]);
    let may_give_address = |each: &&Instruction| each.is_pure() && each.opcode.computes().is_none();
    for instruction in program.instructions().filter(may_give_address) {
        for result in instruction.writes() {
            if let Some(buffer) = instruction.opcode.points_into() {
                work.push((result, 1 << buffer));
                continue;
            }
            flows.extend(instruction.reads().map(|source| (source, result)));
            if instruction.sources.iter().any(|source| source.kind == Kind::Address) {
                work.push((result, 1 << TEXT_BUFFER));
            }
        }
    }
    flows.sort_unstable();
    let mut origins = vec![0; program.variables];
    while let Some((variable, buffer)) = work.pop() {
        if origins[variable] & buffer == 0 {
            origins[variable] |= buffer;
            let onward = flows[flows.partition_point(|flow| flow.0 < variable)..].iter();
            work.extend(onward.take_while(|flow| flow.0 == variable).map(|flow| (flow.1, buffer)));
        }
    }
    origins
}
