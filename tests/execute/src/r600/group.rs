//! Decodes one group of ALU instructions, and checks its slots and read ports.

use super::bits;
use super::opcodes::{self, LDS, MOVA_INT, OP3, Slots};
use crate::require;

pub const TRANS: usize = 4;
pub const LITERAL: u32 = 253;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Source {
    pub selector: u32,
    pub channel: usize,
    pub is_relative: bool,
    pub is_negated: bool,
    pub is_absolute: bool,
}

pub struct Instruction {
    pub word: u64,
    pub opcode: u32,
    pub slot: usize,
    pub sources: Vec<Source>,
}

impl Instruction {
    pub fn channel(&self) -> usize {
        bits(self.word, 61, 2) as usize
    }

    pub fn writes(&self) -> bool {
        self.opcode != LDS && (self.opcode & OP3 != 0 || bits(self.word, 36, 1) != 0)
    }
}

pub struct Group {
    pub instructions: Vec<Instruction>,
    pub literals: Vec<u32>,
}

fn decode(word: u64) -> Result<Instruction, String> {
    let is_op3 = bits(word, 47, 3) != 0;
    let opcode = if is_op3 { OP3 | bits(word, 45, 5) } else { bits(word, 39, 11) };
    let count = match (opcode, bits(word, 53, 6)) {
        (LDS, 0x32..) => 1,
        (LDS, operation) => 2 + usize::from(matches!(operation & 31, 12 | 16)),
        _ => opcodes::sources(opcode),
    };
    let source = |(index, at): (u32, u32)| Source {
        selector: bits(word, at, 9),
        is_relative: bits(word, at + 9, 1) != 0,
        channel: bits(word, at + 10, 2) as usize,
        is_negated: bits(word, at + 12, 1) != 0,
        is_absolute: !is_op3 && bits(word, 32 + index, 1) != 0,
    };
    let sources: Vec<Source> = (0..).zip([0, 13, 32]).take(count).map(source).collect();
    let is_plain = bits(word, 26, 5) == 0 && bits(word, 63, 1) == 0 && (is_op3 || bits(word, 37, 2) == 0);
    require!(is_plain, "predicates, index modes, clamps and output modifiers are not modelled");
    require!(opcode != LDS || !sources.iter().any(|source| source.is_negated), "an LDS operation has an offset");
    Ok(Instruction { word, opcode, slot: 0, sources })
}

impl Group {
    /// Takes a group and its literals from the start of `words`.
    pub fn take(words: &mut &[u64], is_cayman: bool) -> Result<Group, String> {
        let length = 1 + words.iter().position(|&word| bits(word, 31, 1) != 0).ok_or("a group has no end")?;
        let mut instructions: Vec<Instruction> = vec![];
        for &word in words.split_off(..length).unwrap_or_default() {
            let mut instruction = decode(word)?;
            let (slots, last) =
                (opcodes::slots(instruction.opcode, is_cayman), instructions.last().map(|last| last.slot));
            let is_trans = slots == Slots::Trans || last >= Some(instruction.channel());
            instruction.slot = if is_trans { TRANS } else { instruction.channel() };
            let is_free = instructions.iter().all(|other| other.slot != instruction.channel());
            let fits = last != Some(TRANS) && (!is_trans || slots == Slots::Trans || slots == Slots::Any && !is_free);
            require!(
                fits && (instruction.opcode != LDS || instruction.slot == 0),
                "{:#x} has no slot",
                instruction.opcode
            );
            instructions.push(instruction);
        }
        let literals = instructions.iter().flat_map(|each| &each.sources).filter(|source| source.selector == LITERAL);
        let count = literals.map(|source| source.channel / 2 + 1).max().unwrap_or(0);
        let literals = words.split_off(..count).ok_or("the literals are outside the clause")?;
        let group = Group {
            instructions,
            literals: literals.iter().flat_map(|&pair| [pair as u32, (pair >> 32) as u32]).collect(),
        };
        group.check_slots(is_cayman).and_then(|()| group.check_ports()).map(|()| group)
    }

    fn check_slots(&self, is_cayman: bool) -> Result<(), String> {
        let count = |test: &dyn Fn(&Instruction) -> bool| self.instructions.iter().filter(|each| test(each)).count();
        require!(count(&|each| opcodes::test(each.opcode, [0; 3]).is_some()) < 2, "a group has two tests");
        require!(count(&|each| each.opcode == MOVA_INT) < 2, "a group sets AR twice");
        for one in &self.instructions {
            if let Slots::Repeated(times) = opcodes::slots(one.opcode, is_cayman) {
                let is_copy =
                    |each: &Instruction| each.slot < times && each.opcode == one.opcode && each.sources == one.sources;
                require!(count(&is_copy) == times, "{:#x} is not repeated in {times} slots", one.opcode);
            }
            let shares_target = |each: &Instruction| each.writes() && bits(each.word, 53, 10) == bits(one.word, 53, 10);
            require!(!one.writes() || count(&shares_target) == 1, "a group writes one register twice");
        }
        Ok(())
    }

    fn check_ports(&self) -> Result<(), String> {
        const VECTOR: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 2, 0], [1, 0, 2], [2, 0, 1], [2, 1, 0]];
        const SCALAR: [[usize; 3]; 4] = [[2, 1, 0], [1, 2, 2], [2, 1, 2], [2, 2, 1]];
        let (mut ports, mut halves) = ([[None; 4]; 3], vec![]);
        for instruction in &self.instructions {
            let (is_trans, sources) = (instruction.slot == TRANS, &instruction.sources);
            let swizzles = if is_trans { &SCALAR[..] } else { &VECTOR };
            let cycles = swizzles.get(bits(instruction.word, 50, 3) as usize).ok_or("no such bank swizzle")?;
            let is_constant = |source: &&Source| matches!(source.selector, 128..=191 | 248..=LITERAL | 256..);
            let constants = if is_trans { sources.iter().filter(is_constant).count() } else { 0 };
            require!(constants < 3, "the trans slot reads three constants");
            let place = |source: &Source| (source.selector, source.is_relative, source.channel);
            for (index, (source, &cycle)) in sources.iter().zip(cycles).enumerate() {
                match source.selector {
                    0..128 | 254 | 255 if cycle < constants => return Err("the trans slot reads too early".into()),
                    0..128 if index == 1 && !is_trans && place(source) == place(&sources[0]) => {}
                    0..128 => {
                        let reader = ports[cycle][source.channel].get_or_insert(place(source));
                        require!(*reader == place(source), "two registers need one read port");
                    }
                    128..192 | 256.. if !halves.contains(&(source.selector, source.channel / 2)) => {
                        halves.push((source.selector, source.channel / 2));
                    }
                    219..=222 => require!(cycle == 0 && !is_trans, "the queue is read too late"),
                    _ => {}
                }
            }
        }
        require!(halves.len() <= 2, "a group reads more than two halves of constants");
        Ok(())
    }
}
