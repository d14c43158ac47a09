//! One kernel's machine code, in a form that the passes after selection can edit.

use tinyvec::ArrayVec;

use crate::description::{Opcode, Role, Unit};

/// In place of a block: the end of the kernel.
pub const END: u32 = u32::MAX;
/// In place of any other index: there is none.
pub const NONE: u32 = u32::MAX;
/// The first variables are the channels of T0 and T1, which hold the ids on entry.
pub const ENTRY_VARIABLES: u32 = 8;
/// The fifth slot of a group.
pub const TRANS: u8 = 4;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Kind {
    /// A result that is not written to a register.
    #[default]
    Discarded,
    /// One channel of a register that is still to be chosen. It may be written more than once.
    Variable,
    Literal,
    /// The address of the global with this index.
    Address,
    /// This word of the constant cache.
    Input,
    /// A source that the description gives by its selector.
    Selector,
    /// Four times a register, plus a channel.
    Cell,
    /// Such a cell, AR registers further on.
    Indexed,
    /// The result of this slot in the group before.
    Previous,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Operand {
    pub kind: Kind,
    pub is_negated: bool,
    /// Applies before the negation.
    pub is_magnitude: bool,
    pub value: u32,
}

impl Operand {
    pub const fn new(kind: Kind, value: u32) -> Operand {
        Operand { kind, is_negated: false, is_magnitude: false, value }
    }

    pub const fn literal(bits: u32) -> Operand {
        Operand::new(Kind::Literal, bits)
    }

    #[inline]
    pub fn variable(&self) -> Option<usize> {
        (self.kind == Kind::Variable).then_some(self.value as usize)
    }

    pub fn is_modified(&self) -> bool {
        self.is_negated || self.is_magnitude
    }

    /// Without the modifiers.
    pub fn plain(&self) -> Operand {
        Operand::new(self.kind, self.value)
    }

    /// The selector of a literal that needs no room after its group.
    #[inline]
    pub fn inline_selector(&self) -> Option<u32> {
        const INLINE: [u32; 5] = [0, 1f32.to_bits(), 1, u32::MAX, 0.5f32.to_bits()];
        let position = INLINE.iter().position(|&bits| self.kind == Kind::Literal && bits == self.value)?;
        Some(248 + position as u32)
    }

    #[inline]
    pub fn follows_group(&self) -> bool {
        matches!(self.kind, Kind::Literal | Kind::Address) && self.inline_selector().is_none()
    }
}

/// An operand that can be written.
#[derive(Clone, Copy)]
pub struct Variable(pub usize);

impl From<Variable> for Operand {
    fn from(variable: Variable) -> Operand {
        Operand::new(Kind::Variable, variable.0 as u32)
    }
}

/// Where the scheduler has put an instruction.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placement {
    /// Instructions with the same step are one group: they all read, and then all write.
    pub step: u32,
    pub starts_clause: bool,
    pub slot: u8,
    /// That of the destination, which tells the hardware the slot even if nothing is written.
    pub channel: u8,
    /// How many slots from x on repeat the instruction; zero if it takes only its own.
    pub copies: u8,
    pub bank_swizzle: u8,
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub opcode: Opcode,
    pub outs: ArrayVec<[Operand; 4]>,
    pub sources: ArrayVec<[Operand; 5]>,
    pub placement: Placement,
}

impl Instruction {
    /// For what the selector chose. The passes make their own instructions through `make`.
    pub fn new(opcode: Opcode, outs: &[Operand], sources: &[Operand]) -> Instruction {
        let (outs, sources) = (outs.iter().copied().collect(), sources.iter().copied().collect());
        Instruction { opcode, outs, sources, placement: Placement::default() }
    }

    #[inline]
    pub fn plays(&self, role: Role) -> bool {
        self.opcode.role() == Some(role)
    }

    /// The buffer that it reads, if it is a fetch.
    pub fn buffer(&self) -> Option<u32> {
        self.opcode.buffer().map(|position| self.sources[position].value)
    }

    #[inline]
    pub fn unit(&self) -> Unit {
        self.opcode.unit().unwrap_or(Unit::AnySlot)
    }

    #[inline]
    pub fn is_alu(&self) -> bool {
        !matches!(self.unit(), Unit::Fetcher | Unit::Rat)
    }

    #[inline]
    pub fn opens(&self) -> bool {
        self.opcode.opens().is_some()
    }

    /// Whether giving its result is all that it does.
    #[inline]
    pub fn is_pure(&self) -> bool {
        !self.outs.is_empty() && self.opcode.touches().is_none() && !self.plays(Role::PopsQueue)
    }

    #[inline]
    pub fn reads(&self) -> impl Iterator<Item = usize> {
        self.sources.iter().filter_map(Operand::variable)
    }

    #[inline]
    pub fn writes(&self) -> impl Iterator<Item = usize> {
        self.outs.iter().filter_map(Operand::variable)
    }

    pub fn is_plain_move(&self) -> bool {
        self.plays(Role::Copies) && !self.sources[0].is_modified()
    }

    /// The variables that a plain copy writes and reads.
    pub fn as_copy(&self) -> Option<(usize, usize)> {
        if self.is_plain_move() { self.outs[0].variable().zip(self.sources[0].variable()) } else { None }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Exit {
    Jump(u32),
    /// To the first block if the condition is true, and else to the second.
    Branch(Operand, [u32; 2]),
}

impl Exit {
    pub fn targets(&self) -> &[u32] {
        match self {
            Exit::Jump(target) => std::slice::from_ref(target),
            Exit::Branch(_, targets) => targets,
        }
    }

    pub fn targets_mut(&mut self) -> &mut [u32] {
        match self {
            Exit::Jump(target) => std::slice::from_mut(target),
            Exit::Branch(_, targets) => targets,
        }
    }

    /// The targets that are blocks.
    pub fn successors(&self) -> impl Iterator<Item = usize> {
        self.targets().iter().filter(|&&target| target != END).map(|&target| target as usize)
    }
}

#[derive(Clone, Debug)]
pub struct Block {
    pub instructions: Vec<Instruction>,
    /// Where one work-item goes next. That stays true, and decides what is live, once the flow is structured.
    pub exit: Exit,
}

#[derive(Clone, Debug)]
pub struct Program {
    /// The first is the entry, to which nothing jumps.
    pub blocks: Vec<Block>,
    pub variables: usize,
    /// Names the block that a work-item waits for, while others run.
    pub label: Option<usize>,
}

impl Program {
    pub fn new_variable(&mut self) -> Variable {
        self.variables += 1;
        Variable(self.variables - 1)
    }

    pub fn new_block(&mut self, instructions: Vec<Instruction>, exit: Exit) -> u32 {
        self.blocks.push(Block { instructions, exit });
        self.blocks.len() as u32 - 1
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.blocks.iter().flat_map(|block| &block.instructions)
    }

    pub fn instructions_mut(&mut self) -> impl Iterator<Item = &mut Instruction> {
        self.blocks.iter_mut().flat_map(|block| &mut block.instructions)
    }

    pub fn predecessors(&self) -> Vec<Vec<u32>> {
        let mut predecessors = vec![vec![]; self.blocks.len()];
        for (block, index) in self.blocks.iter().zip(0..) {
            block.exit.successors().for_each(|successor| predecessors[successor].push(index));
        }
        predecessors
    }
}
