//! Machine code in memory.

use std::ops::Range;

use isel_nodes::Type;

use crate::Symbol;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Operand {
    Register {
        class: u8,
        number: u32,
    },
    Immediate {
        ty: Type,
        bits: u64,
    },
    Symbol(Symbol),
    Label(u32),
    /// Bytes of [`Code::text`].
    Text {
        start: u32,
        length: u32,
    },
    /// Registers or immediates that stand in braces, unless there is only one.
    List {
        start: u32,
        length: u32,
    },
    /// An address mode or the case of a modifier: a template with operands of its own.
    Form {
        template: u16,
        start: u32,
        length: u32,
    },
}

impl Operand {
    /// The case of a modifier.
    pub const fn word(template: u16) -> Operand {
        Operand::Form { template, start: 0, length: 0 }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    /// An index into the description's templates, or [`Instruction::VERBATIM`].
    pub opcode: u16,
    /// The offset in the input of what it was selected for.
    pub place: u32,
    pub(crate) start: u32,
    length: u32,
}

impl Instruction {
    /// Inline assembly. The last operand is the template.
    pub const VERBATIM: u16 = u16::MAX;
}

#[derive(Clone, Debug)]
pub struct MachineBlock {
    /// Present if an instruction names the block.
    pub label: Option<u32>,
    pub instructions: Range<usize>,
}

/// The instructions of one function.
#[derive(Debug, Default)]
pub struct Code {
    pub blocks: Vec<MachineBlock>,
    pub instructions: Vec<Instruction>,
    /// For each register class, one more than the highest number in use.
    pub register_counts: Vec<u32>,
    /// The place that new instructions get.
    pub(crate) place: u32,
    pub(crate) operands: Vec<Operand>,
    text: Vec<u8>,
    globals: Vec<usize>,
}

impl Code {
    pub(crate) fn clear(&mut self) {
        self.blocks.clear();
        self.instructions.clear();
        self.register_counts.clear();
        self.operands.clear();
        self.text.clear();
        self.globals.clear();
    }

    #[inline]
    fn store(&mut self, operands: &[Operand]) -> (u32, u32) {
        let start = self.operands.len();
        self.operands.extend_from_slice(operands);
        (start as u32, operands.len() as u32)
    }

    /// Adds an instruction without checking it. The generated builders are the typed way to do so.
    #[inline]
    pub fn push(&mut self, opcode: u16, operands: &[Operand]) {
        let (start, length) = self.store(operands);
        self.instructions.push(Instruction { opcode, place: self.place, start, length });
    }

    #[inline]
    pub fn form(&mut self, template: u16, operands: &[Operand]) -> Operand {
        let (start, length) = self.store(operands);
        Operand::Form { template, start, length }
    }

    pub fn list(&mut self, operands: &[Operand]) -> Operand {
        if let [only] = operands {
            return *only;
        }
        let (start, length) = self.store(operands);
        Operand::List { start, length }
    }

    pub fn add_text(&mut self, text: &[u8]) -> Operand {
        let start = self.text.len() as u32;
        self.text.extend_from_slice(text);
        Operand::Text { start, length: text.len() as u32 }
    }

    pub fn text(&self, start: u32, length: u32) -> &[u8] {
        &self.text[start as usize..][..length as usize]
    }

    #[inline]
    pub fn operands(&self, instruction: Instruction) -> &[Operand] {
        self.parts(instruction.start, instruction.length)
    }

    /// The operands of a list or a form.
    #[inline]
    pub fn parts(&self, start: u32, length: u32) -> &[Operand] {
        &self.operands[start as usize..][..length as usize]
    }

    /// Puts a verbatim line before each instruction whose position differs from the one before it.
    pub(crate) fn insert_lines<L: PartialEq>(
        &mut self,
        lines: impl Fn(u32) -> Vec<L>,
        write: impl Fn(&[L], &mut Vec<u8>),
    ) {
        let (old, mut place, mut last, mut text) = (std::mem::take(&mut self.instructions), None, vec![], vec![]);
        for block in 0..self.blocks.len() {
            let start = self.instructions.len();
            for &instruction in &old[self.blocks[block].instructions.clone()] {
                if place.replace(instruction.place) != Some(instruction.place)
                    && let new = lines(instruction.place)
                    && !new.is_empty()
                    && new != last
                {
                    text.clear();
                    write(&new, &mut text);
                    last = new;
                    let template = self.add_text(&text);
                    self.push(Instruction::VERBATIM, &[template]);
                }
                self.instructions.push(instruction);
            }
            self.blocks[block].instructions = start..self.instructions.len();
        }
    }

    /// The globals that the code names, with repeats.
    pub fn globals(&self) -> impl Iterator<Item = usize> {
        self.globals.iter().copied()
    }

    /// Numbers each class's registers from 1, in order of first mention, and notes the globals. `numbers` starts as zeros.
    pub(crate) fn renumber(&mut self, classes: usize, numbers: &mut [u32]) {
        self.register_counts.resize(classes, 1);
        let mut renumbering = Renumbering { numbers, counts: &mut self.register_counts, globals: &mut self.globals };
        for instruction in &self.instructions {
            renumbering.visit(&mut self.operands, instruction.start, instruction.length);
        }
    }
}

struct Renumbering<'a> {
    numbers: &'a mut [u32],
    counts: &'a mut [u32],
    globals: &'a mut Vec<usize>,
}

impl Renumbering<'_> {
    #[inline(always)]
    fn visit(&mut self, operands: &mut [Operand], start: u32, length: u32) {
        // The parts of an operand are stored before it.
        let (earlier, own) = operands.split_at_mut(start as usize);
        for operand in &mut own[..length as usize] {
            match operand {
                Operand::Register { class, number } => {
                    let (assigned, count) = (&mut self.numbers[*number as usize], &mut self.counts[*class as usize]);
                    let is_new = *assigned == 0;
                    *assigned = if is_new { *count } else { *assigned };
                    (*number, *count) = (*assigned, *count + u32::from(is_new));
                }
                &mut (Operand::List { start, length } | Operand::Form { start, length, .. }) if length > 0 => {
                    self.visit_parts(earlier, start, length);
                }
                Operand::Symbol(Symbol::Global(index)) => self.globals.push(*index as usize),
                _ => {}
            }
        }
    }

    #[inline(never)]
    fn visit_parts(&mut self, operands: &mut [Operand], start: u32, length: u32) {
        self.visit(operands, start, length);
    }
}
