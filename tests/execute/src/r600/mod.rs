//! Executes an R600 object as one wavefront, and holds it to the rules of the hardware.

mod clauses;
mod group;
mod opcodes;

use object::read::elf::ElfFile32;
use object::{Endianness, FileFlags, Object, ObjectSection, ObjectSymbol, RelocationTarget, elf};

use crate::{Launch, MAX_STEPS, number, require};

/// The buffer's address in global memory.
const BUFFER: u32 = 0x7fff_f000;
/// What registers and local memory hold before they are written.
const JUNK: u8 = 0xcd;

fn bits(word: u64, first: u32, count: u32) -> u32 {
    (word >> first & ((1 << count) - 1)) as u32
}

/// An entry of the branch stack, with the lanes that were active.
#[derive(Clone, Copy)]
enum Entry {
    Push(u64),
    /// And those that have left.
    Loop(u64, u64),
}

#[derive(Default)]
struct Wavefront {
    /// The object's `e_flags`.
    chip: u32,
    code: Vec<u64>,
    text: Vec<u8>,
    input: Vec<u8>,
    global: Vec<u8>,
    local: Vec<u8>,
    /// For each lane.
    registers: Vec<Vec<[u32; 4]>>,
    active: u64,
    stack: Vec<Entry>,
    stack_size: usize,
    steps: usize,
}

pub fn run(object: &[u8], launch: &Launch) -> Result<Vec<u8>, String> {
    let mut wavefront = Wavefront::load(object, launch).ok_or("the object is malformed")?;
    let mut next = Some(0);
    while let Some(at) = next {
        require!(wavefront.steps < MAX_STEPS, "the code does not end");
        next = wavefront.step(at).map_err(|cause| format!("control word {at}: {cause}"))?;
    }
    Ok(wavefront.global)
}

impl Wavefront {
    fn load(object: &[u8], launch: &Launch) -> Option<Wavefront> {
        let file = ElfFile32::<Endianness>::parse(object).ok()?;
        let FileFlags::Elf { e_flags: elf::FileFlags(chip), .. } = file.flags() else { return None };
        let section = file.section_by_name(".text")?;
        let mut text = section.data().ok()?.to_vec();
        for (at, relocation) in section.relocations() {
            let RelocationTarget::Symbol(symbol) = relocation.target() else { return None };
            let word = text.get_mut(at as usize..at as usize + 4)?;
            let address = (number(word) as u32).wrapping_add(file.symbol_by_index(symbol).ok()?.address() as u32);
            word.copy_from_slice(&address.to_le_bytes());
        }
        let kernel = file.symbol_by_name("k")?;
        let code = text.get(kernel.address() as usize..)?.get(..kernel.size() as usize)?;
        let config = file.section_by_name(".AMDGPU.config")?.data().ok()?;
        let setting =
            |register| config.chunks(8).find(|pair| number(&pair[..4]) == register).map(|pair| number(&pair[4..]));
        let (resources, threads) = (setting(0x288d4)? as usize, launch.threads as u32);

        let mut input = [1, 1, 1, threads, 1, 1, threads, 1, 1, BUFFER].map(u32::to_le_bytes).as_flattened().to_vec();
        for (bytes, align) in &launch.arguments {
            input.resize(36 + (input.len() - 36).next_multiple_of(*align), JUNK);
            input.extend(bytes);
        }
        input.resize(input.len() + 20, JUNK);
        let registers = |lane| {
            let junk = u32::from_le_bytes([JUNK; 4]);
            let given = [[lane, 0, 0, junk], [0, 0, 0, junk]].into_iter();
            given.chain(std::iter::repeat([junk; 4])).take((resources & 255).min(124)).collect()
        };
        Some(Wavefront {
            chip,
            code: code.chunks(8).map(|word| number(word) as u64).collect(),
            text,
            input,
            global: launch.buffer.clone(),
            local: vec![JUNK; 4 * setting(0x288e8)? as usize],
            registers: (0..threads).map(registers).collect(),
            active: (1 << threads) - 1,
            stack_size: resources >> 8 & 255,
            ..Wavefront::default()
        })
    }

    fn is_cayman(&self) -> bool {
        self.chip == 15
    }

    fn has_fma(&self) -> bool {
        matches!(self.chip, 9 | 15)
    }

    /// The open loops, and the elements that pushes take.
    fn depth(&self) -> (usize, usize) {
        let pushes = self.stack.iter().filter(|entry| matches!(entry, Entry::Push(_))).count();
        (self.stack.len() - pushes, pushes + usize::from(pushes > 0) * if self.is_cayman() { 2 } else { 1 })
    }

    fn meets_erratum(&self) -> bool {
        let (loops, elements) = self.depth();
        let is_at_edge = |row: usize| elements >= row && [0, row - 1].contains(&(elements % row));
        match self.chip {
            9 | 10 => false,
            15 => loops >= 2,
            8 => is_at_edge(8),
            _ => is_at_edge(4),
        }
    }

    fn push(&mut self, entry: Entry) -> Result<(), String> {
        self.stack.push(entry);
        let (loops, elements) = self.depth();
        require!(loops + elements.div_ceil(4) <= self.stack_size, "the stack is deeper than the object says");
        Ok(())
    }

    /// The lanes that the last push saved, without those that have left the loop since.
    fn saved(&self) -> Result<u64, String> {
        let Some(Entry::Push(saved)) = self.stack.last() else { return Err("nothing is pushed".into()) };
        let left =
            self.stack.iter().rev().find_map(|entry| if let Entry::Loop(_, left) = entry { Some(*left) } else { None });
        Ok(saved & !left.unwrap_or(0))
    }

    fn pop(&mut self, count: u32) -> Result<(), String> {
        for _ in 0..count {
            self.active = self.saved()?;
            self.stack.pop();
        }
        Ok(())
    }

    /// Takes lanes out of the innermost loop. Gives its place in the stack if none is left in it.
    fn leave(&mut self, lanes: u64) -> Result<Option<usize>, String> {
        self.active &= !lanes;
        for (at, entry) in self.stack.iter_mut().enumerate().rev() {
            if let Entry::Loop(entered, left) = entry {
                *left |= lanes;
                return Ok((left == entered).then_some(at));
            }
        }
        Err("a break is outside any loop".into())
    }

    /// Runs one control word, and gives the address of the next.
    fn step(&mut self, at: u32) -> Result<Option<u32>, String> {
        let word = *self.code.get(at as usize).ok_or("the code has no end")?;
        require!(bits(word, 63, 1) != 0, "it has no barrier bit");
        self.steps += 1;
        if bits(word, 61, 1) != 0 {
            return self.alu(word).map(|()| Some(at + 1));
        }
        let (opcode, target, pops) = (bits(word, 54, 8), bits(word, 0, 24), bits(word, 32, 3));
        match opcode {
            0 => {}
            1 => self.fetch_clause(word)?,
            0x56 | 0x57 => self.write(word, opcode == 0x56)?,
            5 => {
                let Some(&Entry::Loop(entered, left)) = self.stack.last() else { return Err("no loop is open".into()) };
                if left != entered {
                    self.active = entered & !left;
                    return Ok(Some(target));
                }
                self.active = entered;
                self.stack.pop();
            }
            6 if self.active == 0 => return Ok(Some(target)),
            6 => self.push(Entry::Loop(self.active, 0))?,
            9 => {
                if let Some(entry) = self.leave(self.active)? {
                    self.stack.truncate(entry + 1);
                    return Ok(Some(target));
                }
            }
            10 | 13 => {
                self.active = if opcode == 13 { self.saved()? & !self.active } else { self.active };
                if self.active == 0 {
                    return self.pop(pops).map(|()| Some(target));
                }
            }
            11 if self.active == 0 => return self.pop(pops).map(|()| Some(target)),
            11 => self.push(Entry::Push(self.active))?,
            14 => self.pop(pops)?,
            32 if self.is_cayman() => return Ok(None),
            _ => return Err(format!("no operation {opcode:#x}")),
        }
        let ends = bits(word, 53, 1) != 0;
        require!(!ends || !self.is_cayman() && matches!(opcode, 0 | 1 | 0x56 | 0x57), "it cannot end the program");
        Ok((!ends).then_some(at + 1))
    }

    fn alu(&mut self, word: u64) -> Result<(), String> {
        let opcode = bits(word, 58, 4);
        require!(!matches!(opcode, 9 | 14) || !self.meets_erratum(), "it meets the erratum of the stack");
        if opcode == 9 {
            self.push(Entry::Push(self.active))?;
        }
        let failed = self.alu_clause(word)?;
        self.active &= !failed;
        match opcode {
            8 | 9 => Ok(()),
            10 | 11 => self.pop(opcode - 9),
            14 if !self.is_cayman() => self.leave(failed).map(drop),
            _ => Err(format!("no clause of kind {opcode}")),
        }
    }
}
