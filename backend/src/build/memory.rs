//! Loads and stores of any type and alignment, as the accesses that the target has.

use isel_ir::{Node, Result, Value};
use isel_nodes::{Access, Flags, Op, Order, Shape, Type};

use super::{Builder, Values, gather};
use crate::{Matching, Symbol};

/// Where and how memory is touched.
#[derive(Clone, Copy, Debug)]
pub struct Location {
    pub address: Value,
    pub access: Access,
    pub flags: Flags,
}

impl Location {
    pub fn new(address: Value, space: u32, align: u64) -> Location {
        Location { address, access: Access::new(space, align), flags: Flags::empty() }
    }
}

/// One step in reducing an access to legal ones. Loads and stores follow the same plan.
enum Plan {
    /// One access of so many bytes, to or from a register of this type.
    Single(Type, u64),
    Members,
    /// So many consecutive values of one type, several at a time where the target can.
    Run(Type, u32),
    /// As a value of another type with the same bits, or as an integer of whole bytes.
    As(Type),
    /// As integers of the sizes that the alignment allows.
    Pieces(Vec<(u64, Type)>),
}

impl Builder<'_> {
    /// The location `offset` bytes further on.
    pub fn offset(&mut self, location: Location, offset: u64) -> Result<Location> {
        let address = if offset == 0 { location.address } else { self.with(Op::Add, location.address, offset as i64)? };
        Ok(Location { address, access: location.access.at(offset), ..location })
    }

    /// The same location, in the most specific address space that is known for it.
    pub(crate) fn narrowed(&self, mut location: Location) -> Location {
        let (address, space) = self.specific_address(location.address, location.access.space.into());
        (location.address, location.access.space) = (address, space as u16);
        // A stack slot is often better aligned than an access to it says.
        let (base, offset) = self.graph().sum_with_constant(address).unwrap_or((address, 0));
        if let (Op::Symbol, Symbol::Stack(slot)) = (self.node(base).op, Symbol::unpack(self.node(base).data)) {
            location.access.align =
                location.access.align.max(Access::new(0, self.lowered.stack[slot as usize].align).at(offset).align);
        }
        location
    }

    fn plan(&self, ty: Type, access: Access) -> Result<Plan> {
        let (shape, bytes) = (self.shape(ty), self.types.stored_bytes(ty));
        let is_whole = bytes.is_power_of_two() && access.align >= bytes;
        let plan = match shape {
            Shape::Members => Plan::Members,
            _ if !ty.element().bits().is_multiple_of(8) => Plan::As(self.int_of_width(bytes as u32 * 8)?),
            Shape::Register if is_whole => Plan::Single(ty, bytes),
            Shape::Widened(wider) if is_whole && self.has_register(wider) => Plan::Single(wider, bytes),
            Shape::Chunks(chunk, count) if access.order == Order::NotAtomic => Plan::Run(chunk, count),
            _ if !ty.is_int() => Plan::As(self.int_of_width(ty.bits())?),
            Shape::Halves if is_whole && access.order != Order::NotAtomic => Plan::Single(ty, bytes),
            _ if access.order != Order::NotAtomic => {
                return self.refuse(format!(
                    "an atomic access of {bytes} bytes, aligned to {}, is not supported",
                    access.align
                ));
            }
            Shape::Halves => {
                let halves = std::iter::successors(Some(ty), |part| (part.bits() > 8).then(|| part.half()));
                let word = halves.into_iter().find(|&part| self.has_register(part)).unwrap_or(Type::I8);
                Plan::As(word.vector(ty.bits() / word.bits()))
            }
            _ => {
                let size_at = |offset: u64| access.at(offset).align.min(1 << (bytes - offset).ilog2());
                let offsets = std::iter::successors(Some(0), |&offset| {
                    Some(offset + size_at(offset)).filter(|&next| next < bytes)
                });
                Plan::Pieces(offsets.map(|offset| (offset, Type::int(size_at(offset) as u32 * 8))).collect())
            }
        };
        Ok(plan)
    }

    fn access_node(&self, op: Op, ty: Type, location: Location, bytes: u64, count: usize) -> Node {
        let access = Access { bytes: bytes as u8, count: count as u8, ..location.access };
        Node::new(op, ty, self.place).with_flags(location.flags).with_data(access.pack())
    }

    /// The node that moves the most of `remaining` values of type `part` at once, with its register type.
    fn widest_run(
        &mut self,
        op: Op,
        part: Type,
        remaining: usize,
        location: Location,
    ) -> Result<Option<(Node, usize)>> {
        let Plan::Single(register, bytes) = self.plan(part, location.access)? else { return Ok(None) };
        let mut operands = [self.undefined(register)?; 9];
        operands[0] = location.address;
        let is_aligned = |count: usize| location.access.align >= self.target.run_alignment(bytes * count as u64);
        let counts = [8, 4, 2].into_iter().filter(|&count| count <= remaining && is_aligned(count));
        for count in counts {
            let (ty, values) = if op == Op::Load { (register, 0) } else { (Type::VOID, count) };
            let node = self.access_node(op, ty, location, bytes, count);
            if self.is_legal(&node, &operands[..=values]) {
                return Ok(Some((node, count)));
            }
        }
        Ok(None)
    }

    /// Loads a value of a type in which integers stand for pointers.
    pub fn load(&mut self, ty: Type, location: Location) -> Result<Value> {
        let (types, location) = (self.types, self.narrowed(location));
        match self.plan(ty, location.access)? {
            Plan::Single(register, bytes) => {
                let value =
                    self.build(self.access_node(Op::Load, register, location, bytes, 1), &[location.address])?;
                self.resize(Op::AnyExt, value, ty)
            }
            Plan::As(other) => self.load(other, location).and_then(|value| self.refit(value, ty)),
            Plan::Members => {
                self.reserve(types.length(ty))?;
                let members =
                    types.members(ty).map(|(member, offset)| self.load_at(self.numeric(member), location, offset));
                let members = gather(members)?;
                self.parts(ty, &members)
            }
            Plan::Pieces(pieces) => {
                let pieces = pieces.into_iter().map(|(offset, piece)| self.load_at(piece, location, offset));
                let pieces = gather(pieces)?;
                self.join(&pieces, ty)
            }
            Plan::Run(part, count) => {
                let mut parts = Values::new();
                while parts.len() < count as usize {
                    let here = self.offset(location, parts.len() as u64 * types.stored_bytes(part))?;
                    let Some((node, length)) = self.widest_run(Op::Load, part, count as usize - parts.len(), here)?
                    else {
                        parts.push(self.load(part, here)?);
                        continue;
                    };
                    let (first, whole) = (parts.len(), self.push(node, &[here.address]));
                    parts.extend((0..length).map(|_| self.push(Node::new(Op::Result, node.ty, node.place), &[whole])));
                    parts[first..]
                        .iter_mut()
                        .try_for_each(|value| self.resize(Op::AnyExt, *value, part).map(|cut| *value = cut))?;
                }
                self.parts(ty, &parts)
            }
        }
    }

    pub(crate) fn load_at(&mut self, ty: Type, location: Location, offset: u64) -> Result<Value> {
        self.offset(location, offset).and_then(|here| self.load(ty, here))
    }

    pub fn store(&mut self, value: Value, location: Location) -> Result<()> {
        let (types, ty, location) = (self.types, self.ty(value), self.narrowed(location));
        self.reserve(0)?;
        match self.plan(ty, location.access)? {
            Plan::Single(register, bytes) => {
                let value = self.resize(Op::AnyExt, value, register)?;
                self.build(self.access_node(Op::Store, Type::VOID, location, bytes, 1), &[location.address, value])
                    .map(drop)
            }
            Plan::As(other) => self.refit(value, other).and_then(|value| self.store(value, location)),
            Plan::Members => types
                .members(ty)
                .enumerate()
                .try_for_each(|(index, (_, offset))| self.store_at(self.operand(value, index), location, offset)),
            Plan::Pieces(pieces) => pieces.into_iter().try_for_each(|(offset, piece)| {
                let piece = self.field(value, offset as u32 * 8, piece.bits())?;
                self.store_at(piece, location, offset)
            }),
            Plan::Run(part, count) => {
                let mut done = 0;
                while done < count as usize {
                    let here = self.offset(location, done as u64 * types.stored_bytes(part))?;
                    let Some((node, length)) = self.widest_run(Op::Store, part, count as usize - done, here)? else {
                        self.store(self.operand(value, done), here)?;
                        done += 1;
                        continue;
                    };
                    let mut operands = Values::from_slice(&[here.address]);
                    (done..done + length)
                        .try_for_each(|index| self.registers(self.operand(value, index), &mut operands))?;
                    self.push(node, &operands);
                    done += length;
                }
                Ok(())
            }
        }
    }

    pub fn store_at(&mut self, value: Value, location: Location, offset: u64) -> Result<()> {
        self.offset(location, offset).and_then(|here| self.store(value, here))
    }
}
