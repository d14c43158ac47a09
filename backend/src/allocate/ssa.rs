//! Selected code as regalloc2 wants it. Selection has left SSA, so each register that is written more than once becomes
//! a parameter of the blocks where it is live and paths meet. Copies become other names for their sources.

use isel_ir::{Error, ErrorKind, Result};
use regalloc2::{Block, Inst, InstRange, PRegSet, RegClass, VReg};
use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::{BasicBlock, search_order};
use super::{CLASSES, Flow, Group, Machine};
use crate::{Code, Instruction, Operand};

/// A class, by its position in the group, and a number.
type Register = (u8, u32);

#[derive(Default)]
struct Step {
    /// `None` for what only the allocator sees: the end of a block that falls through, and undefined values.
    source: Option<Instruction>,
    operands: Vec<regalloc2::Operand>,
    /// For the last step of a block, whether the block has successors.
    goes_on: Option<bool>,
}

#[derive(Clone, Default)]
struct Edges {
    successors: Vec<Block>,
    predecessors: Vec<Block>,
    parameters: Vec<VReg>,
    /// What it passes to its only successor.
    arguments: Vec<VReg>,
}

pub(super) struct Function {
    pub group: Group,
    steps: Vec<Step>,
    /// Where each block's steps start, and where the last block's end.
    starts: Vec<usize>,
    edges: Vec<Edges>,
    values: usize,
}

fn registers(code: &Code, group: Group, operands: &[Operand], found: &mut Vec<Register>) {
    for &operand in operands {
        match operand {
            Operand::Register { class, number } => found.extend(group.index(class).map(|index| (index, number))),
            Operand::List { start, length } | Operand::Form { start, length, .. } => {
                registers(code, group, code.parts(start, length), found)
            }
            _ => {}
        }
    }
}

/// The registers that an instruction writes, and those that it reads.
fn accesses(code: &Code, machine: &impl Machine, group: Group, instruction: Instruction) -> [Vec<Register>; 2] {
    let parts: [_; 2] = code.operands(instruction).split_at(machine.outs(instruction.opcode)).into();
    parts.map(|operands| {
        let mut found = vec![];
        registers(code, group, operands, &mut found);
        found
    })
}

/// The registers that are written more than once, and for each block those of them that are live at its start.
fn liveness(
    code: &Code,
    machine: &impl Machine,
    group: Group,
    blocks: &[BasicBlock],
    edges: &[Edges],
) -> (FxHashSet<Register>, Vec<Vec<Register>>) {
    let (mut seen, mut variables) = (FxHashSet::default(), FxHashSet::default());
    let (mut written, mut work) = (FxHashSet::default(), vec![]);
    for (index, block) in blocks.iter().enumerate() {
        for &instruction in &code.instructions[block.instructions.clone()] {
            let [outs, ins] = accesses(code, machine, group, instruction);
            work.extend(ins.into_iter().map(|register| (index, register)).filter(|read| !written.contains(read)));
            variables.extend(outs.iter().copied().filter(|&register| !seen.insert(register)));
            written.extend(outs.into_iter().map(|register| (index, register)));
        }
    }
    variables.extend(work.iter().map(|read| read.1).filter(|register| !seen.contains(register)));
    work.retain(|read| variables.contains(&read.1));
    let (mut live, mut is_live) = (vec![vec![]; blocks.len()], FxHashSet::default());
    while let Some((block, register)) = work.pop() {
        if is_live.insert((block, register)) {
            live[block].push(register);
            let earlier = edges[block].predecessors.iter().map(|earlier| (earlier.index(), register));
            work.extend(earlier.filter(|read| !written.contains(read)));
        }
    }
    (variables, live)
}

impl Function {
    pub fn new(code: &Code, machine: &impl Machine, blocks: &[BasicBlock], group: Group) -> Result<Function> {
        let mut edges = vec![Edges::default(); blocks.len()];
        for (index, block) in blocks.iter().enumerate() {
            edges[index].successors = block.successors.iter().copied().map(Block::new).collect();
            block.successors.iter().for_each(|&next| edges[next].predecessors.push(Block::new(index)));
        }
        let (variables, live) = liveness(code, machine, group, blocks, &edges);
        let mut function = Function { group, steps: vec![], starts: vec![0], edges, values: 0 };
        let mut steps: Vec<Vec<Step>> = blocks.iter().map(|_| vec![]).collect();
        // The values of the registers that are written once, and of the others at the end of each block.
        let (mut fixed, mut at_end) =
            (FxHashMap::default(), vec![FxHashMap::<Register, VReg>::default(); blocks.len()]);
        for index in search_order(blocks) {
            let mut current = FxHashMap::default();
            for &register in &live[index] {
                let value = match function.edges[index].predecessors[..] {
                    [only] => at_end[only.index()][&register],
                    [] => function.fresh(register).inspect(|&value| {
                        steps[index]
                            .push(Step { operands: vec![regalloc2::Operand::reg_def(value)], ..Step::default() })
                    })?,
                    _ => function.fresh(register).inspect(|&value| function.edges[index].parameters.push(value))?,
                };
                current.insert(register, value);
            }
            for &instruction in &code.instructions[blocks[index].instructions.clone()] {
                let [outs, ins] = accesses(code, machine, group, instruction);
                let unwritten = || Error::new(ErrorKind::Internal, None, "a register is read before it is written");
                let read = |register| current.get(register).or(fixed.get(register)).copied().ok_or_else(unwritten);
                let ins = ins.iter().map(read).collect::<Result<Vec<VReg>>>()?;
                let is_alias = machine.is_copy(instruction.opcode)
                    && matches!((&outs[..], &ins[..]), ([out], [only]) if CLASSES[usize::from(out.0)] == only.class());
                let mut operands = vec![];
                for &out in &outs {
                    let value = if is_alias { ins[0] } else { function.fresh(out)? };
                    if variables.contains(&out) { &mut current } else { &mut fixed }.insert(out, value);
                    // With several outs, one may be written before the last in is read.
                    operands.push(if outs.len() == 1 {
                        regalloc2::Operand::reg_def(value)
                    } else {
                        regalloc2::Operand::reg_def_at_start(value)
                    });
                }
                if !is_alias {
                    operands.extend(ins.into_iter().map(regalloc2::Operand::reg_use));
                    steps[index].push(Step { source: Some(instruction), operands, goes_on: None });
                }
            }
            at_end[index] = current;
        }
        for (index, (block, mut steps)) in blocks.iter().zip(steps).enumerate() {
            if let [next] = block.successors[..]
                && function.edges[next].predecessors.len() > 1
            {
                function.edges[index].arguments = live[next].iter().map(|register| at_end[index][register]).collect();
            }
            let last = steps.pop_if(|last| last.source.is_some_and(|last| machine.flow(last.opcode) != Flow::Next));
            function.steps.extend(steps);
            function.steps.push(Step { goes_on: Some(!block.successors.is_empty()), ..last.unwrap_or_default() });
            function.starts.push(function.steps.len());
        }
        Ok(function)
    }

    fn fresh(&mut self, (class, _): Register) -> Result<VReg> {
        if self.values == VReg::MAX {
            return Err(Error::new(
                ErrorKind::Limit,
                None,
                format!("the allocator takes at most {} values", VReg::MAX),
            ));
        }
        self.values += 1;
        Ok(VReg::new(self.values - 1, CLASSES[usize::from(class)]))
    }

    pub fn source(&self, inst: Inst) -> Option<Instruction> {
        self.steps[inst.index()].source
    }
}

impl regalloc2::Function for Function {
    fn num_insts(&self) -> usize {
        self.steps.len()
    }

    fn num_blocks(&self) -> usize {
        self.edges.len()
    }

    fn entry_block(&self) -> Block {
        Block::new(0)
    }

    fn block_insns(&self, block: Block) -> InstRange {
        InstRange::new(Inst::new(self.starts[block.index()]), Inst::new(self.starts[block.index() + 1]))
    }

    fn block_succs(&self, block: Block) -> &[Block] {
        &self.edges[block.index()].successors
    }

    fn block_preds(&self, block: Block) -> &[Block] {
        &self.edges[block.index()].predecessors
    }

    fn block_params(&self, block: Block) -> &[VReg] {
        &self.edges[block.index()].parameters
    }

    fn is_ret(&self, inst: Inst) -> bool {
        self.steps[inst.index()].goes_on == Some(false)
    }

    fn is_branch(&self, inst: Inst) -> bool {
        self.steps[inst.index()].goes_on == Some(true)
    }

    fn branch_blockparams(&self, block: Block, _: Inst, _: usize) -> &[VReg] {
        &self.edges[block.index()].arguments
    }

    fn inst_operands(&self, inst: Inst) -> &[regalloc2::Operand] {
        &self.steps[inst.index()].operands
    }

    fn inst_clobbers(&self, _: Inst) -> PRegSet {
        PRegSet::empty()
    }

    fn num_vregs(&self) -> usize {
        self.values
    }

    fn spillslot_size(&self, _: RegClass) -> usize {
        1
    }
}
