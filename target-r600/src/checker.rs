//! Random programs, run before and after the passes that follow selection.
//!
//! Before, each work-item walks the graph alone. After, a wavefront runs the CF program on real registers, with masks,
//! groups and forwarding. An instruction whose meaning those passes do not rely on computes a hash of its sources.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::description::{CHIPS, Extra, Opcode, Relation, Steering, Unit};
use crate::flow::{Control, ControlProgram};
use crate::program::{Block, END, ENTRY_VARIABLES, Exit, Instruction, Kind, Operand, Program, Variable};
use crate::registers::PrivateArea;
use crate::{Chip, kernel, make};

const LANES: usize = 8;
const VALUES: u32 = 10;
const FUEL: Operand = Operand::new(Kind::Variable, ENTRY_VARIABLES + VALUES);

#[derive(Clone, Default)]
struct Lane {
    cells: Vec<u32>,
    previous: [u32; 5],
    queue: Option<u32>,
    stores: Vec<Vec<u32>>,
}

impl Lane {
    fn new(id: usize, cells: usize) -> Lane {
        Lane { cells: (0..cells).map(|cell| if cell == 0 { id as u32 } else { 0xbad }).collect(), ..Lane::default() }
    }

    fn read(&self, operand: &Operand) -> u32 {
        match operand.kind {
            Kind::Variable | Kind::Cell => self.cells[operand.value as usize],
            Kind::Previous => self.previous[operand.value as usize],
            Kind::Selector => self.queue.expect("the queue holds a value"),
            _ => operand.value,
        }
    }

    /// Runs instructions that all read before any writes, and tells whether their test, if any, passes.
    fn run(&mut self, group: &[Instruction]) -> bool {
        let (before, mut passes) = (self.clone(), true);
        for instruction in group {
            let (opcode, values) = (instruction.opcode, instruction.sources.iter().map(|source| before.read(source)));
            let values: Vec<u32> = values.collect();
            let seed = opcode as u32 + if instruction.unit() == Unit::Fetcher { self.stores.len() as u32 } else { 0 };
            let hash = values.iter().fold(seed, |hash, value| (hash ^ value).wrapping_mul(0x9e37_79b9).rotate_left(13));
            let result = match (opcode, opcode.computes().or(opcode.decides())) {
                (_, Some(relation)) => u32::from(holds(relation, values[0], values[1])).wrapping_neg(),
                (Opcode::MOV | Opcode::MOV_FROM_QUEUE, _) => values[0],
                (Opcode::ADD_INT, _) => values[0].wrapping_add(values[1]),
                (Opcode::CNDE_INT, _) => values[if values[0] == 0 { 1 } else { 2 }],
                _ => hash,
            };
            passes &= opcode.decides().is_none() || result != 0;
            self.queue = if instruction.opens() { Some(result) } else { self.queue };
            self.stores.extend((instruction.unit() == Unit::Rat).then_some(values));
            self.previous[usize::from(instruction.placement.slot)] = result;
            for (out, index) in instruction.outs.iter().zip(0..).filter(|(out, _)| out.kind != Kind::Discarded) {
                self.cells[out.value as usize] = result ^ index;
            }
        }
        passes
    }
}

fn holds(relation: Relation, a: u32, b: u32) -> bool {
    match relation {
        Relation::EInt => a == b,
        Relation::NeInt => a != b,
        Relation::GtInt => a.cast_signed() > b.cast_signed(),
        Relation::GeInt => a.cast_signed() >= b.cast_signed(),
        _ => unreachable!("the programs have no other compare"),
    }
}

fn walk(program: &Program, id: usize) -> Vec<Vec<u32>> {
    let (mut lane, mut next) = (Lane::new(id, program.variables), 0);
    while let Some(Block { instructions, exit }) = program.blocks.get(next as usize) {
        for instruction in instructions.chunks(1) {
            lane.run(instruction);
        }
        next = match *exit {
            Exit::Jump(target) => target,
            Exit::Branch(condition, targets) => targets[usize::from(lane.read(&condition) == 0)],
        };
    }
    lane.stores
}

fn run_wavefront(code: &ControlProgram, registers: u32) -> Vec<Vec<Vec<u32>>> {
    let mut lanes: Vec<Lane> = (0..LANES).map(|id| Lane::new(id, 4 * registers as usize)).collect();
    // For each open loop: the lanes that entered, those that had left the loop around it, and the depth of pushes.
    let (mut pushes, mut loops): (Vec<u8>, Vec<(u8, u8, usize)>) = (vec![], vec![]);
    let (mut active, mut broken, mut next) = (u8::MAX, 0, 0);
    while let Some(control) = code.controls.get(next) {
        let (mut failed, mut pops) = (0, 0);
        if let Control::Alu(_, Extra::PushBefore) = control {
            pushes.push(active);
        }
        for (id, lane) in lanes.iter_mut().enumerate().filter(|(id, _)| active >> id & 1 != 0) {
            (lane.previous, lane.queue) = ([0xbad; 5], None);
            let groups = code.instructions[control.clause()].chunk_by(|a, b| a.placement.step == b.placement.step);
            groups.for_each(|group| failed |= u8::from(!lane.run(group)) << id);
        }
        (active, next) = (active & !failed, next + 1);
        if let Control::Flow { steering: Steering::SwitchArm, .. } = control {
            active = pushes.last().unwrap() & !active & !broken;
        }
        match *control {
            Control::Alu(_, Extra::PopAfter) => pops = 1,
            Control::Alu(_, Extra::BreakAfter) => broken |= failed,
            Control::Flow { steering, target, pops: count } => match steering {
                Steering::PopMask => pops = count,
                Steering::BreakLoop => broken |= std::mem::take(&mut active),
                Steering::EndLoop => {
                    let &(entered, outer, depth) = loops.last().unwrap();
                    assert_eq!(pushes.len(), depth);
                    if entered & !broken != 0 {
                        (active, next) = (entered & !broken, target);
                    } else {
                        (active, broken) = (entered, outer);
                        loops.pop();
                    }
                }
                _ if active == 0 => (next, pops) = (target, count),
                Steering::PushMask => pushes.push(active),
                Steering::StartLoop => loops.push((active, std::mem::take(&mut broken), pushes.len())),
                Steering::SkipArm | Steering::SwitchArm => {}
            },
            _ => {}
        }
        (0..pops).for_each(|_| active = pushes.pop().unwrap() & !broken);
        assert!(loops.len() + pushes.len().div_ceil(4) <= code.stack_entries as usize);
    }
    lanes.into_iter().map(|lane| lane.stores).collect()
}

fn value(pick: u8) -> Operand {
    Operand::new(Kind::Variable, ENTRY_VARIABLES + u32::from(pick) % VALUES)
}

fn source(pick: u8) -> Operand {
    match pick % 8 {
        0 => Operand::literal(pick.into()),
        1 => Operand::new(Kind::Input, pick.into()),
        _ => value(pick / 8),
    }
}

fn statement([kind, out, a, b, c]: [u8; 5]) -> Vec<Instruction> {
    let (outs, sources, number) = ([value(out), value(out % 128 + 1)], [a, b, c].map(source), Operand::literal);
    let new = Instruction::new;
    vec![match kind % 10 {
        0 | 1 => make::copy(Variable(outs[0].value as usize), sources[0]),
        2 => new(Opcode::MULLO_INT, &outs[..1], &sources[..2]),
        3 => new(Opcode::BFI_INT, &outs[..1], &sources),
        4 => new(Opcode::MULADD_IEEE, &outs[..1], &sources),
        5 => new(Opcode::STORE_RAW_2, &[], &sources),
        6 => {
            new(Opcode::VTX_READ_2x32, &[outs[0], value(out % 10 + 1)], &[sources[0], number(0), number(1), number(0)])
        }
        7 => {
            let pop = new(Opcode::MOV_FROM_QUEUE, &outs[..1], &[Operand::new(Kind::Selector, 0)]);
            return vec![new(Opcode::LDS_READ_RET, &[], &sources[..1]), pop];
        }
        _ => new(Opcode::XOR_INT, &outs[1..], &sources[..2]),
    }]
}

/// Any block may jump to any other, so most graphs are irreducible. Each backward edge burns fuel.
fn program(shapes: &[(Vec<[u8; 5]>, [u8; 4])]) -> Program {
    let (mut program, count) =
        (Program { blocks: vec![], variables: FUEL.value as usize + 1, label: None }, shapes.len());
    let id = Operand::new(Kind::Variable, 0);
    let seeds = (0..VALUES).map(|n| Instruction::new(Opcode::OR_INT, &[value(n as u8)], &[id, Operand::literal(n)]));
    program.new_block(
        seeds.chain([make::copy(Variable(FUEL.value as usize), Operand::literal(12))]).collect(),
        Exit::Jump(1),
    );
    for ((statements, [kind, near, far, tested]), here) in shapes.iter().zip(1u32..) {
        let mut instructions: Vec<_> = statements.iter().copied().flat_map(statement).collect();
        let ahead = |by: u8, reach: u32| (here + 1 + u32::from(by) % reach).min(count as u32 + 1);
        let (condition, zero) = (program.new_variable().into(), Operand::literal(0));
        let (subject, first) =
            if kind % 4 == 0 { (FUEL, 1 + u32::from(*far) % here) } else { (value(*tested), ahead(*far, 8)) };
        instructions.extend(
            (subject == FUEL).then(|| Instruction::new(Opcode::ADD_INT, &[FUEL], &[FUEL, Operand::literal(!0)])),
        );
        instructions.push(Instruction::new(Opcode::SETGT_INT, &[condition], &[subject, zero]));
        let exit =
            if kind % 4 == 1 { Exit::Jump(ahead(*near, 2)) } else { Exit::Branch(condition, [first, ahead(*near, 2)]) };
        program.new_block(instructions, exit);
    }
    let stores = (0..VALUES as u8).map(|n| Instruction::new(Opcode::STORE_RAW_1, &[], &[id, value(n)]));
    program.new_block(stores.collect(), Exit::Jump(END));
    program
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(600), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_wavefront_stores_what_each_work_item_would(
        shapes in prop::collection::vec((prop::collection::vec(any::<[u8; 5]>(), 0..8), any::<[u8; 4]>()), 1..30),
        chip in 0..CHIPS.len(),
    ) {
        let (program, (name, settings)) = (program(&shapes), CHIPS[chip]);
        let expected: Vec<_> = (0..LANES).map(|id| walk(&program, id)).collect();
        let (code, registers) = kernel::finish(program, &PrivateArea::default(), Chip { name, settings }).unwrap();
        prop_assert_eq!(run_wavefront(&code, registers), expected);
    }
}
