//! Copying and filling memory, and masked accesses.

use isel_ir::{Result, Value};
use isel_nodes::{Op, Type};

use super::{Builder, Location};
use crate::Matching;

/// A copy or a fill that takes more accesses than this is a loop.
const MAX_UNROLLED: u64 = 32;
/// The most bytes that one step moves.
const MAX_UNIT: u64 = 16;

#[derive(Clone, Copy)]
pub(crate) enum Source {
    Memory(Location),
    Byte(Value),
}

/// The type that moves `bytes` bytes at once.
fn unit_type(bytes: u64) -> Type {
    if bytes > 8 { Type::I64.vector(bytes as u32 / 8) } else { Type::int(bytes as u32 * 8) }
}

impl Builder<'_> {
    /// Copies `bytes` bytes with no loop, so that every address is the first one plus a constant.
    pub fn copy_memory(&mut self, to: Location, from: Location, bytes: u64) -> Result<()> {
        let unit = to.access.align.min(from.access.align).min(MAX_UNIT);
        self.reserve(bytes / unit)?;
        self.unrolled(self.narrowed(to), Source::Memory(self.narrowed(from)), 0..bytes, unit)
    }

    /// A `memcpy`, a `memmove` or a `memset`.
    pub(crate) fn transfer(&mut self, to: Location, source: Source, length: Value, may_overlap: bool) -> Result<()> {
        let (to, source, align) = match source {
            Source::Memory(from) => {
                (self.narrowed(to), Source::Memory(self.narrowed(from)), to.access.align.min(from.access.align))
            }
            Source::Byte(_) => (self.narrowed(to), source, to.access.align),
        };
        let (unit, known) = (align.min(MAX_UNIT), self.known(length));
        if let Some(bytes) = known.filter(|bytes| bytes / unit <= MAX_UNROLLED) {
            return self.unrolled(to, source, 0..bytes, unit);
        }
        let length = self.resize(Op::ZExt, length, self.ty(to.address))?;
        let (zero, whole) = (self.int(self.ty(length), 0)?, self.with(Op::And, length, -(unit as i64))?);
        let forwards = |builder: &mut Self| {
            builder.sweep(to, source, [zero, whole], unit, false)?;
            match known {
                Some(bytes) => builder.unrolled(to, source, bytes - bytes % unit..bytes, unit),
                None => builder.sweep(to, source, [whole, length], 1, false),
            }
        };
        let (true, Source::Memory(from)) = (may_overlap, source) else { return forwards(self) };
        let [to_space, from_space] = [to, from].map(|location| u32::from(location.access.space));
        if to_space != from_space && !self.target.may_share(to_space, from_space) {
            return forwards(self);
        }
        let (mut to_address, mut from_address) = (to.address, from.address);
        if to_space != from_space && self.target.has_generic_space() {
            to_address = self.cast_address(to_address, to_space, 0)?;
            from_address = self.cast_address(from_address, from_space, 0)?;
        }
        // A short pointer may have been extended on its way to the generic space.
        let from_address = self.resize(Op::ZExt, from_address, self.ty(to_address))?;
        let is_backwards = self.binary(Op::SetUgt, to_address, from_address)?;
        self.when(is_backwards, Value::NONE, |builder| {
            builder.sweep(to, source, [whole, length], 1, true)?;
            builder.sweep(to, source, [zero, whole], unit, true).map(|()| Value::NONE)
        })?;
        let is_forwards = self.binary(Op::SetUle, to_address, from_address)?;
        self.when(is_forwards, Value::NONE, |builder| forwards(builder).map(|()| Value::NONE)).map(drop)
    }

    fn fetch(&mut self, source: Source, bytes: u64) -> Result<Value> {
        match source {
            Source::Memory(from) => self.load(unit_type(bytes), from),
            Source::Byte(byte) => {
                let (ty, word) = (unit_type(bytes), unit_type(bytes).element());
                let filled = self
                    .resize(Op::ZExt, byte, word)
                    .and_then(|byte| self.with(Op::Mul, byte, 0x0101_0101_0101_0101))?;
                if ty == word { Ok(filled) } else { self.vector(ty, &vec![filled; ty.lanes() as usize]) }
            }
        }
    }

    /// Everything is read before anything is written, so the two sides may overlap.
    fn unrolled(&mut self, to: Location, source: Source, range: std::ops::Range<u64>, unit: u64) -> Result<()> {
        let (mut offset, mut values) = (range.start, vec![]);
        while offset < range.end {
            let bytes = unit.min(1 << (range.end - offset).ilog2());
            let source =
                if let Source::Memory(from) = source { Source::Memory(self.offset(from, offset)?) } else { source };
            values.push((offset, self.fetch(source, bytes)?));
            offset += bytes;
        }
        values.into_iter().try_for_each(|(offset, value)| self.store_at(value, to, offset))
    }

    /// A loop over the offsets from `start` up to `end`, in steps of `unit`.
    fn sweep(
        &mut self,
        to: Location,
        source: Source,
        [start, end]: [Value; 2],
        unit: u64,
        is_backwards: bool,
    ) -> Result<()> {
        if start == end {
            return Ok(());
        }
        let (first, last, step) = if is_backwards { (end, start, -(unit as i64)) } else { (start, end, unit as i64) };
        let has_work = self.binary(Op::SetNe, start, end)?;
        let body = |builder: &mut Self| {
            let (open, [current]) = builder.open_loop([first])?;
            let next = builder.with(Op::Add, current, step)?;
            let at = |builder: &mut Self, location: Location| {
                let offset = builder.resize(
                    Op::ZExt,
                    if is_backwards { next } else { current },
                    builder.ty(location.address),
                )?;
                let address = builder.binary(Op::Add, location.address, offset)?;
                Ok(Location { address, access: location.access.at(unit), ..location })
            };
            let source = if let Source::Memory(from) = source { Source::Memory(at(builder, from)?) } else { source };
            let (value, to) = (builder.fetch(source, unit)?, at(builder, to)?);
            builder.store(value, to)?;
            let again = builder.binary(Op::SetNe, next, last)?;
            builder.close_loop(open, [next], again);
            Ok(Value::NONE)
        };
        self.when(has_work, Value::NONE, body).map(drop)
    }

    /// Loads the lanes that `mask` has set, and takes the others from `vector`; or stores those lanes of `vector`.
    pub(crate) fn masked(&mut self, op: Op, location: Location, mask: Value, vector: Value) -> Result<Value> {
        let (ty, location, mut lanes) = (self.ty(vector), self.narrowed(location), self.lanes(vector)?);
        if !ty.element().bits().is_multiple_of(8) {
            return self.refuse(format!("a masked access of `{ty}` is not supported"));
        }
        let mut next = location;
        for (index, lane) in lanes.iter_mut().enumerate() {
            let (is_on, offset) =
                (self.lane(mask, index as u32)?, index as u64 * self.types.stored_bytes(ty.element()));
            // A gather or a scatter has an address for each lane.
            let (location, offset) = match self.ty(location.address).is_vector() {
                true => (Location { address: self.lane(location.address, index as u32)?, ..location }, 0),
                false if matches!(op, Op::ExpandLoad | Op::CompressStore) => {
                    let (here, past) = (next, self.offset(next, self.types.stored_bytes(ty.element()))?);
                    let address = self.op(Op::Select, self.ty(here.address), &[is_on, past.address, here.address])?;
                    next = Location { address, ..past };
                    (here, 0)
                }
                false => (location, offset),
            };
            if matches!(op, Op::MaskedLoad | Op::ExpandLoad) {
                *lane = self.when(is_on, *lane, |builder| builder.load_at(ty.element(), location, offset))?;
            } else {
                self.when(is_on, Value::NONE, |builder| {
                    builder.store_at(*lane, location, offset).map(|()| Value::NONE)
                })?;
            }
        }
        self.vector(ty, &lanes)
    }
}
