//! Register allocation for ordinary machines, by regalloc2.
//!
//! Any register of a class suits any operand of that class, and an instruction changes only its outs.

mod blocks;
mod ssa;

use isel_ir::{Error, ErrorKind, Result};
use regalloc2::{
    Allocation, Block, Edit, InstOrEdit, MachineEnv, OutputIter, PReg, PRegSet, RegClass, RegallocOptions,
};

use crate::{Code, Instruction, MachineBlock, Operand};
use blocks::BasicBlock;

/// Where control goes after an instruction. A jump or a branch has one label among its operands.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Flow {
    Next,
    Branch,
    Jump,
    Return,
}

/// Where a value is kept. A slot of the stack holds one register of any class.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Place {
    Register(u32),
    Slot(u32),
}

/// What the allocator asks of a target.
pub trait Machine {
    /// The numbers, all below 64, of the registers that it may use for a class.
    fn registers(&self, class: u8) -> &[u8];

    /// How many of the first operands the instruction writes.
    fn outs(&self, opcode: u16) -> usize;

    fn flow(&self, opcode: u16) -> Flow;

    /// Whether the instruction only gives its out the value of its one in.
    fn is_copy(&self, opcode: u16) -> bool;

    /// Adds a move. At most one of the places is a slot.
    fn copy(&self, code: &mut Code, class: u8, to: Place, from: Place);

    fn jump(&self, code: &mut Code, label: u32);
}

pub struct Allocated {
    /// Its registers are the machine's, and every block has a label.
    pub code: Code,
    pub slots: usize,
}

const CLASSES: [RegClass; 3] = [RegClass::Int, RegClass::Float, RegClass::Vector];

/// The classes that one run of regalloc2 allocates. To it, the registers of the others are not there.
#[derive(Clone, Copy)]
struct Group {
    first_class: u8,
    first_slot: usize,
}

impl Group {
    /// The class's position in [`CLASSES`].
    fn index(self, class: u8) -> Option<u8> {
        class.checked_sub(self.first_class).filter(|&index| usize::from(index) < CLASSES.len())
    }

    fn place(self, allocation: Allocation) -> Place {
        match allocation.as_reg() {
            Some(register) => Place::Register(register.hw_enc() as u32),
            None => Place::Slot((self.first_slot + allocation.index()) as u32),
        }
    }
}

/// Gives each register of the selected `code` one of the machine's.
pub fn allocate(code: &Code, machine: &impl Machine) -> Result<Allocated> {
    let refuse = |message: &str| Err(Error::new(ErrorKind::Unsupported, None, message));
    let classes = code.register_counts.len();
    if (0..classes).flat_map(|class| machine.registers(class as u8)).any(|&number| usize::from(number) > PReg::MAX) {
        return refuse("the allocator takes only registers with numbers below 64");
    } else if code.instructions.iter().any(|instruction| instruction.opcode == Instruction::VERBATIM) {
        return refuse("the allocator cannot see into inline assembly");
    }
    let first = allocate_group(code, machine, classes, Group { first_class: 0, first_slot: 0 })?;
    (CLASSES.len()..classes).step_by(CLASSES.len()).try_fold(first, |Allocated { code, slots }, class| {
        allocate_group(&code, machine, classes, Group { first_class: class as u8, first_slot: slots })
    })
}

fn allocate_group(code: &Code, machine: &impl Machine, classes: usize, group: Group) -> Result<Allocated> {
    let registers = |index: usize| match usize::from(group.first_class) + index {
        class if class < classes => machine.registers(class as u8),
        _ => &[],
    };
    let set = |class: usize| {
        registers(class)
            .iter()
            .fold(PRegSet::empty(), |set, &number| set.with(PReg::new(number.into(), CLASSES[class])))
    };
    let environment = MachineEnv {
        preferred_regs_by_class: std::array::from_fn(set),
        non_preferred_regs_by_class: [PRegSet::empty(); 3],
        scratch_by_class: [None; 3],
        fixed_stack_slots: vec![],
    };
    let blocks = blocks::split(code, machine);
    let function = ssa::Function::new(code, machine, &blocks, group)?;
    let options = RegallocOptions { validate_ssa: cfg!(debug_assertions), ..RegallocOptions::default() };
    let output = regalloc2::run(&function, &environment, &options)
        .map_err(|cause| Error::new(ErrorKind::Internal, None, format!("cannot allocate registers: {cause}")))?;
    let steps = |block: usize| output.block_insts_and_edits(&function, Block::new(block));
    let has_moves = |block: usize| steps(block).any(|step| matches!(step, InstOrEdit::Edit(_)));
    // The edge of a taken branch is left out unless it has moves.
    let is_skipped = |block: usize| blocks[block].is_taken_edge && !has_moves(block);
    let mut new = Code::default();
    for (index, block) in blocks.iter().enumerate().filter(|&(index, _)| !is_skipped(index)) {
        let start = new.instructions.len();
        let target =
            block.successors.last().map(|&next| if is_skipped(next) { blocks[next].successors[0] } else { next });
        write(code, machine, &function, &output, steps(index), target.unwrap_or(0) as u32, &mut new);
        if let BasicBlock { is_taken_edge: true, successors, .. } = block {
            machine.jump(&mut new, successors[0] as u32);
        }
        new.blocks.push(MachineBlock { label: Some(index as u32), instructions: start..new.instructions.len() });
    }
    Ok(Allocated { code: new, slots: group.first_slot + output.num_spillslots })
}

fn write(
    old: &Code,
    machine: &impl Machine,
    function: &ssa::Function,
    output: &regalloc2::Output,
    steps: OutputIter,
    target: u32,
    new: &mut Code,
) {
    let group = function.group;
    for step in steps {
        match step {
            InstOrEdit::Edit(&Edit::Move { from, to }) => {
                let class = from.as_reg().or(to.as_reg()).map_or(0, |register| register.class() as u8);
                machine.copy(new, group.first_class + class, group.place(to), group.place(from));
            }
            InstOrEdit::Inst(inst) => {
                let Some(instruction) = function.source(inst) else { continue };
                let mut numbers =
                    output.inst_allocs(inst).iter().flat_map(|at| at.as_reg()).map(|register| register.hw_enc() as u32);
                let mut number = |class: u8| group.index(class).and_then(|_| numbers.next());
                let operands = rewritten(old, old.operands(instruction), &mut number, target, new);
                new.push(instruction.opcode, &operands);
            }
        }
    }
}

/// The operands for `new`, with the number that `numbers` gives for each register's class, if any.
fn rewritten(
    old: &Code,
    operands: &[Operand],
    numbers: &mut dyn FnMut(u8) -> Option<u32>,
    target: u32,
    new: &mut Code,
) -> Vec<Operand> {
    let rewrite = |&operand: &Operand| match operand {
        Operand::Register { class, number } => Operand::Register { class, number: numbers(class).unwrap_or(number) },
        Operand::Label(_) => Operand::Label(target),
        Operand::Text { start, length } => new.add_text(old.text(start, length)),
        Operand::List { start, length } => {
            let parts = rewritten(old, old.parts(start, length), numbers, target, new);
            new.list(&parts)
        }
        Operand::Form { template, start, length } => {
            let parts = rewritten(old, old.parts(start, length), numbers, target, new);
            new.form(template, &parts)
        }
        Operand::Immediate { .. } | Operand::Symbol(_) => operand,
    };
    operands.iter().map(rewrite).collect()
}
