//! Takes one kernel through the stages.

use isel_backend::{Lowered, Pipeline};
use isel_ir::{Error, ErrorKind, Result, Value};
use isel_nodes::Op;

use crate::abi::R600;
use crate::description::Unit;
use crate::description::exported::{GLOBAL_SPACE, REGISTERS};
use crate::flow::{self, ControlProgram, Step};
use crate::program::{Kind, Program};
use crate::registers::{self, Liveness, PrivateArea};
use crate::schedule::{Freedom, schedule};
use crate::write::Encoded;
use crate::{Chip, buffers, import, simplify};

/// Each is tried only if the one before needs more registers than exist.
const FREEDOMS: [Freedom; 3] =
    [Freedom { window: 96, registers: 14 }, Freedom { window: 16, registers: 0 }, Freedom { window: 1, registers: 0 }];
/// Private memory of more words than this takes all four channels of its registers.
const MAX_UNPACKED_WORDS: u64 = 112;
const MAX_STACK_ENTRIES: u32 = 255;

pub struct Kernel {
    pub global: usize,
    pub code: ControlProgram,
    pub encoded: Encoded,
    pub registers: u32,
    pub local_words: u32,
}

pub fn compile(target: &R600, pipeline: &mut Pipeline, global: usize) -> Result<Kernel> {
    target.start_kernel(global, false);
    pipeline.compile(global)?;
    let private_bytes = target.frame.borrow().private_bytes;
    let (words, limit) = (private_bytes.div_ceil(4), 16 * u64::from(REGISTERS - 2));
    if private_bytes > limit {
        let message = format!("private memory takes {private_bytes} bytes, and the registers hold only {limit}");
        return Err(Error::new(ErrorKind::Limit, None, message));
    }
    let mut private = PrivateArea { registers: 0..words as u32, channels: 3..4 };
    if words > MAX_UNPACKED_WORDS {
        target.start_kernel(global, true);
        pipeline.compile(global)?;
        private = PrivateArea { registers: 2..2 + words.div_ceil(4) as u32, channels: 0..4 };
    }
    let mut program = import::program(pipeline.code())?;
    buffers::resolve(&mut program, || target.stored_pointers(global, pipeline.prepared()))?;
    simplify::propagate_moves(&mut program);
    let reads = simplify::remove_dead_code(&mut program);
    drop_atomic_results(&mut program, &reads, pipeline.lowered())?;
    // An access past the end is undefined, but must still name a register that the kernel has.
    let operands = program.instructions().flat_map(|instruction| instruction.outs.iter().chain(&instruction.sources));
    let cells = operands.filter(|operand| matches!(operand.kind, Kind::Cell | Kind::Indexed));
    private.registers.end = cells.fold(private.registers.end, |end, cell| end.max(cell.value / 4 + 1));

    let (code, registers) = finish(program, &private, target.chip)?;
    if code.stack_entries > MAX_STACK_ENTRIES {
        return Err(Error::new(ErrorKind::Limit, None, "its control flow nests too deeply for the branch stack"));
    }
    let (encoded, local_words) =
        (Encoded::of(&code, target.chip)?, target.frame.borrow().local_bytes.div_ceil(4) as u32);
    Ok(Kernel { global, code, encoded, registers, local_words })
}

pub fn finish(mut program: Program, private: &PrivateArea, chip: Chip) -> Result<(ControlProgram, u32)> {
    simplify::merge_blocks(&mut program);
    if flow::speculate(&mut program) {
        simplify::merge_blocks(&mut program);
    }
    let steps = flow::structure(&mut program, chip)?;
    let order: Vec<usize> = steps.iter().filter_map(Step::block).collect();
    simplify::remove_dead_code(&mut program);
    registers::coalesce(&mut program, &order)?;
    let constraints = registers::constrain(&mut program);
    let liveness = Liveness::of(&program)?;
    if liveness.is_hopeless(&program) {
        return Err(registers::exhausted());
    }
    let attempt = |freedom| {
        let (mut program, mut constraints) = (program.clone(), constraints.clone());
        schedule(&mut program, &order, &liveness, &mut constraints.channels, private, (chip, freedom));
        let registers = registers::allocate(&mut program, &order, &liveness, &constraints, private)?;
        Some((flow::control_program(&program, &steps, chip), registers))
    };
    FREEDOMS.into_iter().find_map(attempt).ok_or_else(registers::exhausted)
}

fn drop_atomic_results(program: &mut Program, reads: &[u32], lowered: &Lowered) -> Result<()> {
    for instruction in program.instructions_mut().filter(|instruction| instruction.unit() == Unit::Rat) {
        if instruction.writes().any(|old| reads[old] > 0) {
            let message = "a global atomic cannot give its old value, since the driver binds no buffer to return it in; \
                           that rules out using the result, and the operations that take a loop of `cmpxchg`";
            return Err(Error::new(ErrorKind::Unsupported, place_of_used_atomic(lowered), message));
        }
        instruction.outs.clear();
    }
    Ok(())
}

/// A `cmpxchg` always has a user, which is the test of its success, so any other atomic is the likelier one.
fn place_of_used_atomic(lowered: &Lowered) -> Option<u32> {
    let graph = &lowered.graph;
    let used = graph.nodes().iter().flat_map(|node| graph.operands_of(node)).map(|&value: &Value| &graph[value]);
    let atomics = used.filter(|node| node.op.is_atomic_update() || node.op == Op::CmpXchg);
    let global = atomics.filter(|node| u32::from(node.access().space) == GLOBAL_SPACE);
    global.min_by_key(|node| node.op == Op::CmpXchg).map(|node| node.place)
}
