//! LLVM's bitstream: nested blocks of records, with abbreviations.

use std::sync::Arc;

use super::block;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug)]
enum Field {
    Literal(u64),
    Fixed(u32),
    Variable(u32),
    Char6,
    /// Its elements are of the kind that follows it.
    Array,
    Blob,
}

type Abbreviation = Arc<[Field]>;

/// The abbreviations with which each kind of block starts.
#[derive(Clone, Debug, Default)]
pub(super) struct BlockInfo(Vec<(u64, Abbreviation)>);

/// A block that is being read.
pub(super) struct Scope {
    width: u32,
    abbreviations: Vec<Abbreviation>,
}

pub(super) enum Entry {
    End,
    /// A block with this id, which the caller must enter or skip.
    Block(u64),
    /// A record with this code. Its fields are in the caller's buffer.
    Record(u64),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Stream<'a> {
    bytes: &'a [u8],
    /// The place of the first byte.
    base: u32,
    bit: usize,
    /// The blob of the last record that had one.
    pub blob: &'a [u8],
}

impl Scope {
    pub const TOP: Scope = Scope { width: 2, abbreviations: Vec::new() };
}

impl<'a> Stream<'a> {
    pub fn new(bytes: &'a [u8], base: u32) -> Stream<'a> {
        Stream { bytes, base, bit: 0, blob: &[] }
    }

    #[inline]
    pub fn place(&self) -> u32 {
        self.base + (self.bit / 8).min(self.bytes.len()) as u32
    }

    /// The same stream at another place, which is the start of a word.
    pub fn at(self, place: u32) -> Stream<'a> {
        Stream { bit: 8 * (place - self.base) as usize, ..self }
    }

    pub fn remaining_bits(&self) -> usize {
        (8 * self.bytes.len()).saturating_sub(self.bit)
    }

    #[cold]
    pub fn malformed(&self, what: &str) -> Error {
        Error::invalid(self.place(), format!("this bitcode is damaged: {what}"))
    }

    /// Reads up to 32 bits. Those past the end are zeros, which end every loop; `next` then reports it.
    #[inline]
    pub fn fixed(&mut self, width: u32) -> u64 {
        let rest = self.bytes.get(self.bit / 8..).unwrap_or_default();
        let word = match rest.first_chunk() {
            Some(&bytes) => u64::from_le_bytes(bytes),
            None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        let value = word >> (self.bit % 8) & ((1 << width) - 1);
        self.bit += width as usize;
        value
    }

    #[inline]
    pub fn variable(&mut self, width: u32) -> u64 {
        let (more, mut value, mut shift) = (1 << (width - 1), 0, 0u32);
        loop {
            let chunk = self.fixed(width);
            value |= (chunk & (more - 1)).unbounded_shl(shift);
            if chunk < more {
                return value;
            }
            shift = shift.saturating_add(width - 1);
        }
    }

    /// A number of things that each take at least one bit.
    #[inline]
    fn count(&mut self, width: u32) -> Result<usize> {
        let count = self.variable(width);
        if count > self.remaining_bits() as u64 {
            Err(self.malformed("a record is longer than the file"))
        } else {
            Ok(count as usize)
        }
    }

    /// Reads the rest of a block's header: the width of its codes, and its length in bits.
    fn header(&mut self) -> Result<(u32, usize)> {
        let width = self.variable(4);
        self.bit = self.bit.next_multiple_of(32);
        let bits = 32 * self.fixed(32) as usize;
        if !(1..=32).contains(&width) || bits > self.remaining_bits() {
            return Err(self.malformed("a block is cut short"));
        }
        Ok((width as u32, bits))
    }

    /// Skips a block, and gives the place at which its contents start and the width of its codes.
    pub fn skip(&mut self) -> Result<(u32, u32)> {
        let ((width, bits), start) = (self.header()?, self.place());
        self.bit += bits;
        Ok((start, width))
    }

    pub fn enter(&mut self, id: u64, info: &BlockInfo) -> Result<Scope> {
        self.header().map(|(width, _)| info.scope(id, width))
    }

    #[inline]
    pub fn next(&mut self, scope: &mut Scope, fields: &mut Vec<u64>) -> Result<Entry> {
        loop {
            if self.remaining_bits() == 0 {
                return Err(self.malformed("it ends too early"));
            }
            match self.fixed(scope.width) {
                0 => {
                    self.bit = self.bit.next_multiple_of(32);
                    return Ok(Entry::End);
                }
                1 => return Ok(Entry::Block(self.variable(8))),
                2 => scope.abbreviations.push(self.abbreviation()?),
                id => return self.record(id, scope, fields).map(Entry::Record),
            }
        }
    }

    /// Calls `record` with the code and the fields of each record in a block, and skips the blocks within it.
    pub fn records(
        &mut self,
        id: u64,
        info: &BlockInfo,
        mut record: impl FnMut(&Self, u64, &[u64]) -> Result<()>,
    ) -> Result<()> {
        let (mut scope, mut fields) = (self.enter(id, info)?, vec![]);
        loop {
            match self.next(&mut scope, &mut fields)? {
                Entry::End => return Ok(()),
                Entry::Block(_) => _ = self.skip()?,
                Entry::Record(code) => record(self, code, &fields)?,
            }
        }
    }

    fn abbreviation(&mut self) -> Result<Abbreviation> {
        let mut fields = vec![];
        for _ in 0..self.count(5)? {
            let encoding = if self.fixed(1) == 1 { 0 } else { self.fixed(3) + 8 };
            fields.push(match encoding {
                0 => Field::Literal(self.variable(8)),
                9 | 10 => match (encoding, self.variable(5)) {
                    (_, 0) => Field::Literal(0),
                    (9, width @ ..=32) => Field::Fixed(width as u32),
                    (_, width @ 2..=32) => Field::Variable(width as u32),
                    _ => return Err(self.malformed("a field has an impossible width")),
                },
                11 => Field::Array,
                12 => Field::Char6,
                13 => Field::Blob,
                _ => return Err(self.malformed("a field has an unknown encoding")),
            });
        }
        Ok(fields.into())
    }

    #[inline]
    fn scalar(&mut self, field: Field) -> u64 {
        const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
        match field {
            Field::Literal(value) => value,
            Field::Fixed(width) => self.fixed(width),
            Field::Variable(width) => self.variable(width),
            _ => CHAR6[self.fixed(6) as usize].into(),
        }
    }

    #[inline]
    fn record(&mut self, id: u64, scope: &Scope, fields: &mut Vec<u64>) -> Result<u64> {
        fields.clear();
        if id == 3 {
            let (code, count) = (self.variable(6), self.count(6)?);
            fields.extend((0..count).map(|_| self.variable(6)));
            return Ok(code);
        }
        let abbreviation = scope.abbreviations.get(id as usize - 4).and_then(|fields| fields.split_first());
        let (&first, mut rest) = abbreviation.ok_or_else(|| self.malformed("an abbreviation is not defined"))?;
        let code = self.scalar(first);
        loop {
            rest = match rest {
                [] => return Ok(code),
                &[Field::Array, element, ref rest @ ..] => {
                    let count = self.count(6)?;
                    fields.extend((0..count).map(|_| self.scalar(element)));
                    rest
                }
                [Field::Blob, rest @ ..] => {
                    let (length, start) = (self.count(6)?, self.bit.next_multiple_of(32) / 8);
                    self.blob =
                        self.bytes.get(start..start + length).ok_or_else(|| self.malformed("a blob is cut short"))?;
                    self.bit = (8 * (start + length)).next_multiple_of(32);
                    rest
                }
                &[field, ref rest @ ..] => {
                    fields.push(self.scalar(field));
                    rest
                }
            };
        }
    }
}

impl BlockInfo {
    pub fn scope(&self, id: u64, width: u32) -> Scope {
        Scope {
            width,
            abbreviations: self.0.iter().filter(|entry| entry.0 == id).map(|entry| entry.1.clone()).collect(),
        }
    }

    pub fn read(&mut self, stream: &mut Stream) -> Result<()> {
        let (mut scope, mut fields, mut id) = (stream.enter(block::INFO, self)?, vec![], u64::MAX);
        loop {
            let entry = stream.next(&mut scope, &mut fields)?;
            // Abbreviations here belong to the block that was named last.
            self.0.extend(scope.abbreviations.drain(..).map(|abbreviation| (id, abbreviation)));
            match entry {
                Entry::End => return Ok(()),
                Entry::Block(_) => _ = stream.skip()?,
                Entry::Record(1) => id = fields.first().copied().unwrap_or(id),
                Entry::Record(_) => {}
            }
        }
    }
}
