//! Runs ALU clauses, fetch clauses and writes for the active lanes.

use std::collections::VecDeque;

use super::group::{Group, LITERAL, Source, TRANS};
use super::opcodes::{self, LDS, MOVA_INT};
use super::{Wavefront, bits};
use crate::{number, require};

/// What a lane loses at the end of an ALU clause.
#[derive(Clone, Default)]
struct Transient {
    /// PV and PS.
    previous: [Option<u32>; 5],
    address: Option<u32>,
    queue: VecDeque<u32>,
}

fn place(memory: &mut [u8], address: u32, size: usize, align: usize) -> Result<&mut [u8], String> {
    require!((address as usize).is_multiple_of(align), "{address:#x} is misaligned");
    memory
        .get_mut(address as usize..address as usize + size)
        .ok_or_else(|| format!("{address:#x} is outside its memory"))
}

impl Wavefront {
    fn lanes(&self) -> impl Iterator<Item = usize> + use<> {
        let active = self.active;
        (0..64).filter(move |lane| active >> lane & 1 != 0)
    }

    fn register(&mut self, lane: usize, index: u32) -> Result<&mut [u32; 4], String> {
        self.registers[lane].get_mut(index as usize).ok_or_else(|| format!("T{index} is beyond the kernel's registers"))
    }

    fn words(&self, start: u32, count: u32) -> Result<Vec<u64>, String> {
        Ok(self.code.get(start as usize..(start + count) as usize).ok_or("a clause is outside the kernel")?.to_vec())
    }

    fn constant(&self, clause: u64, selector: u32, channel: usize) -> Result<u32, String> {
        let (set, index) = (selector / 32 - 4, selector % 32);
        let (bank, lines, line) =
            (bits(clause, 22 + 4 * set, 4), bits(clause, 30 + 2 * set, 2), bits(clause, 34 + 8 * set, 8));
        require!(bank == 0 && lines < 3 && index < 16 * lines, "constant {selector} is not locked");
        let at = 16 * (16 * line + index) as usize + 4 * channel;
        Ok(self.input.get(at..at + 4).map_or(0, number) as u32)
    }

    fn source(
        &mut self,
        clause: u64,
        group: &Group,
        source: Source,
        lane: usize,
        state: &Transient,
    ) -> Result<u32, String> {
        let value = match source.selector {
            index @ 0..128 => self.register(lane, state.index(index, source.is_relative)?)?[source.channel],
            selector @ 128..192 => self.constant(clause, selector, source.channel)?,
            219 | 221 => *state.queue.front().ok_or("the queue is empty")?,
            selector @ 248..LITERAL => [0, 1f32.to_bits(), 1, u32::MAX, 0.5f32.to_bits()][selector as usize - 248],
            LITERAL => group.literals[source.channel],
            254 => state.previous[source.channel].ok_or("PV holds nothing")?,
            255 => state.previous[TRANS].ok_or("PS holds nothing")?,
            other => return Err(format!("selector {other} is not modelled")),
        };
        Ok(value & !(u32::from(source.is_absolute) << 31) ^ u32::from(source.is_negated) << 31)
    }

    /// Gives the lanes that fail a test.
    pub(super) fn alu_clause(&mut self, clause: u64) -> Result<u64, String> {
        let words = self.words(bits(clause, 0, 22), bits(clause, 50, 7) + 1)?;
        let (mut rest, mut states, mut failed) = (&words[..], vec![Transient::default(); self.registers.len()], 0);
        while !rest.is_empty() {
            let group = Group::take(&mut rest, self.is_cayman())?;
            for lane in self.lanes() {
                failed |= u64::from(self.group(clause, &group, lane, &mut states[lane])?) << lane;
            }
        }
        require!(states.iter().all(|state| state.queue.is_empty()), "a clause leaves a value in the queue");
        self.steps += words.len();
        Ok(failed)
    }

    /// Gives whether the lane fails a test.
    fn group(&mut self, clause: u64, group: &Group, lane: usize, state: &mut Transient) -> Result<bool, String> {
        let (mut results, mut fails, mut pops, mut loaded) = ([None; 5], false, false, None);
        for instruction in &group.instructions {
            let (opcode, mut values) = (instruction.opcode, [0; 3]);
            for (value, &source) in values.iter_mut().zip(&instruction.sources) {
                *value = self.source(clause, group, source, lane, state)?;
                pops |= source.selector == 221;
            }
            if let Some(holds) = opcodes::test(opcode, values) {
                fails = !holds && bits(instruction.word, 34, 1) != 0;
            } else if opcode == LDS {
                loaded = self.local(bits(instruction.word, 53, 6), values)?;
            } else {
                let result =
                    opcodes::compute(opcode, values, self.is_cayman()).filter(|_| opcode != 0x807 || self.has_fma());
                results[instruction.slot] =
                    Some(result.ok_or_else(|| format!("the chip has no operation {opcode:#x}"))?);
            }
        }
        for instruction in group.instructions.iter().filter(|instruction| instruction.writes()) {
            let index = state.index(bits(instruction.word, 53, 7), bits(instruction.word, 60, 1) != 0)?;
            self.register(lane, index)?[instruction.channel()] = results[instruction.slot].unwrap_or(0);
        }
        let mover = group.instructions.iter().find(|instruction| instruction.opcode == MOVA_INT);
        state.address = mover.map_or(state.address, |mover| results[mover.slot]);
        state.queue.drain(..usize::from(pops));
        state.queue.extend(loaded);
        state.previous = results;
        Ok(fails)
    }

    /// An LDS operation, and what it puts in the queue.
    fn local(&mut self, operation: u32, [address, a, b]: [u32; 3]) -> Result<Option<u32>, String> {
        let size = match operation {
            0x12 | 0x36 | 0x37 => 1,
            0x13 | 0x38 | 0x39 => 2,
            _ => 4,
        };
        let bytes = place(&mut self.local, address, size, size)?;
        let old = number(bytes) as u32;
        let new = match operation {
            0x32 | 0x37 | 0x39 => return Ok(Some(old)),
            0x36 => return Ok(Some(old as i8 as u32)),
            0x38 => return Ok(Some(old as i16 as u32)),
            0x12 | 0x13 => a,
            _ => opcodes::update(operation & 31, old, a, b).ok_or(format!("no LDS operation {operation:#x}"))?,
        };
        bytes.copy_from_slice(&new.to_le_bytes()[..size]);
        Ok((operation >= 0x20).then_some(old))
    }

    pub(super) fn fetch_clause(&mut self, clause: u64) -> Result<(), String> {
        let (start, count) = (bits(clause, 0, 24), bits(clause, 42, 6) + 1);
        require!(start % 2 == 0 && count <= 16, "a fetch clause is misaligned or too long");
        let mut written = vec![];
        for &[low, high] in self.words(start, 2 * count)?.as_chunks().0 {
            let is_plain = bits(low, 0, 7) == 0x40 && bits(low, 60, 2) == 1;
            require!(is_plain && (bits(high, 19, 1) == 0) == self.is_cayman(), "this is not a plain fetch of integers");
            let (size, count) = match bits(low, 54, 6) {
                0x01 => (1, 1),
                0x07 => (1, 2),
                0x1a => (1, 4),
                0x05 => (2, 1),
                0x0f => (2, 2),
                0x1f => (2, 4),
                0x0d => (4, 1),
                0x1d => (4, 2),
                0x2f => (4, 3),
                0x22 => (4, 4),
                other => return Err(format!("no format {other:#x}")),
            };
            let (source, channel, target) = (bits(low, 16, 7), bits(low, 24, 2) as usize, bits(low, 32, 7));
            require!(!written.contains(&(source, channel)), "a fetch takes its address from one in its own clause");
            let selects = [0, 1, 2, 3].map(|channel| bits(low, 41 + 3 * channel, 3) as usize);
            written.extend((0..4).filter(|&channel| selects[channel] != 7).map(|channel| (target, channel)));
            for lane in self.lanes() {
                let address = self.register(lane, source)?[channel].wrapping_add(bits(high, 0, 16));
                let (buffer, address) = match bits(low, 8, 8) {
                    1 => (&mut self.global, address.wrapping_sub(super::BUFFER)),
                    2 => (&mut self.text, address),
                    3 => (&mut self.input, address),
                    other => return Err(format!("buffer {other} is not bound")),
                };
                let mut values = [0, 0, 0, 0, 0, 1];
                for (value, bytes) in
                    values.iter_mut().zip(place(buffer, address, size * count, (size * count).min(4))?.chunks(size))
                {
                    let unused = if bits(low, 62, 1) == 0 { 0 } else { 32 - 8 * size };
                    *value = ((number(bytes) as i32) << unused >> unused) as u32;
                }
                for (word, select) in self.register(lane, target)?.iter_mut().zip(selects) {
                    *word = values.get(select).copied().unwrap_or(*word);
                }
            }
        }
        Ok(())
    }

    pub(super) fn write(&mut self, word: u64, is_cached: bool) -> Result<(), String> {
        let (operation, is_cayman) = (bits(word, 4, 6), self.is_cayman());
        require!(bits(word, 0, 4) == 0 && bits(word, 13, 2) == 1, "this is not an indexed write to RAT 0");
        for lane in self.lanes() {
            let (index, data) = (self.register(lane, bits(word, 23, 7))?[0], *self.register(lane, bits(word, 15, 7))?);
            let channels = if is_cached { 1 } else { bits(word, 44, 4) };
            for channel in (0..4).filter(|channel| channels >> channel & 1 != 0) {
                let address = index.wrapping_add(channel).wrapping_mul(4).wrapping_sub(super::BUFFER);
                let bytes = place(&mut self.global, address, 4, 4)?;
                let update = |like, a, b| opcodes::update(like, number(bytes) as u32, a, b);
                let new = match (is_cached, operation) {
                    (false, _) => (operation == if is_cayman { 20 } else { 2 }).then_some(data[channel as usize]),
                    (_, 4) => update(16, data[if is_cayman { 2 } else { 3 }], data[0]),
                    (_, 17) => update(12, data[3], data[0]),
                    (_, 34) => Some(data[0]),
                    (_, 7..=19) => {
                        update([0, 1, 2, 5, 7, 6, 8, 9, 10, 11, 12, 3, 4][operation as usize - 7], data[0], 0)
                    }
                    _ => None,
                };
                bytes.copy_from_slice(&new.ok_or(format!("no RAT operation {operation}"))?.to_le_bytes());
            }
        }
        Ok(())
    }
}

impl Transient {
    fn index(&self, register: u32, is_relative: bool) -> Result<u32, String> {
        Ok(register.wrapping_add(if is_relative { self.address.ok_or("AR holds nothing")? } else { 0 }))
    }
}
