//! Casts between values of any shape.

use isel_ir::{Error, Node, Result, Value};
use isel_nodes::{Access, Op, Shape, Type};

use super::Builder;
use crate::Matching;

impl Builder<'_> {
    /// Truncates an integer, or extends it by `extension`.
    pub fn resize(&mut self, extension: Op, value: Value, ty: Type) -> Result<Value> {
        let from = self.ty(value);
        if from == ty {
            Ok(value)
        } else {
            self.op(if ty.bits() < from.bits() { Op::Trunc } else { extension }, ty, &[value])
        }
    }

    pub fn bitcast(&mut self, value: Value, ty: Type) -> Result<Value> {
        if self.ty(value) == ty { Ok(value) } else { self.op(Op::Bitcast, ty, &[value]) }
    }

    /// The bits of `value` in another type, cut or extended with zeros if the widths differ.
    pub(crate) fn refit(&mut self, value: Value, ty: Type) -> Result<Value> {
        let from = self.ty(value);
        if from.bits() == ty.bits() {
            return self.bitcast(value, ty);
        }
        let bits = self.bitcast(value, self.int_of_width(from.bits())?)?;
        self.resize(Op::ZExt, bits, ty.as_int()).and_then(|bits| self.bitcast(bits, ty))
    }

    /// Converts an address from one space to another. Space 0 is the generic one.
    pub fn cast_address(&mut self, address: Value, from: u32, to: u32) -> Result<Value> {
        let (specific, space) = self.specific_address(address, from);
        if space == to && from != to {
            // A narrow address may have been extended on its way to the generic space.
            return self.resize(
                Op::ZExt,
                specific,
                self.types.data_layout.address(to).vector(self.ty(address).lanes()),
            );
        } else if space == to {
            return Ok(specific);
        }
        let mut convert = |op, address: Value, space: u32, result: u32| {
            let ty = self.types.data_layout.address(result).vector(self.ty(address).lanes());
            self.build(Node::new(op, ty, self.place).with_data(Access::new(space, 0).pack()), &[address])
        };
        match (from, to) {
            _ if from == to => Ok(address),
            (0, _) => convert(Op::FromGeneric, address, to, to),
            (_, 0) => convert(Op::ToGeneric, address, from, 0),
            _ => convert(Op::ToGeneric, address, from, 0).and_then(|generic| convert(Op::FromGeneric, generic, to, to)),
        }
    }

    /// The address that a generic one was made from, and its space.
    pub fn specific_address(&self, address: Value, space: u32) -> (Value, u32) {
        match self.node(address) {
            node if space == 0 && matches!(node.op, Op::ToGeneric | Op::KnownSpace) => {
                (self.operand(address, 0), node.access().space.into())
            }
            _ => (address, space),
        }
    }

    /// A generic address that accesses will replace by `specific`, an address in `space`.
    pub fn known_space(&mut self, specific: Value, space: u32, generic: Value) -> Value {
        let node = Node::new(Op::KnownSpace, self.ty(generic), self.place).with_data(Access::new(space, 0).pack());
        self.numbered(node, &[specific, generic])
    }

    pub(crate) fn generic_address(&self, address: Value) -> Value {
        if self.node(address).op == Op::KnownSpace { self.operand(address, 1) } else { address }
    }

    pub(super) fn resize_parts(&mut self, op: Op, value: Value, ty: Type) -> Result<Value> {
        let from = self.ty(value);
        match (self.shape(from), self.shape(ty)) {
            (_, Shape::Widened(wider)) => {
                let inner = self.resize(if op == Op::Trunc { Op::AnyExt } else { op }, value, wider)?;
                self.parts(ty, &[inner])
            }
            (Shape::Widened(wider), _) => {
                // Clearing the junk in the wider of the two types lets the result fold into its users.
                let work = if op == Op::Trunc || self.has_register(ty) { ty } else { wider };
                let (inner, junk) = (
                    self.resize(Op::AnyExt, self.operand(value, 0), work)?,
                    work.bits().saturating_sub(from.bits()).into(),
                );
                let clean = match op {
                    Op::ZExt => {
                        let mask = self.int(work, -1).and_then(|ones| self.with(Op::Srl, ones, junk))?;
                        self.binary(Op::And, inner, mask)?
                    }
                    Op::SExt => self.with(Op::Shl, inner, junk).and_then(|high| self.with(Op::Sra, high, junk))?,
                    _ => inner,
                };
                self.resize(op, clean, ty)
            }
            _ if op == Op::Trunc => self.resize(op, self.operand(value, 0), ty),
            _ => {
                let low = self.resize(op, value, ty.half())?;
                let high = match op {
                    Op::SExt => self.with(Op::Sra, low, (ty.half().bits() - 1).into())?,
                    Op::ZExt => self.int(ty.half(), 0)?,
                    _ => self.undefined(ty.half())?,
                };
                self.parts(ty, &[low, high])
            }
        }
    }

    pub fn int_of_width(&self, bits: u32) -> Result<Type> {
        if bits > Type::MAX_INT_BITS {
            return Err(Error::limit(
                self.place,
                format!("this needs an integer of more than {} bits", Type::MAX_INT_BITS),
            ));
        }
        Ok(Type::int(bits))
    }

    /// A bitcast that is more than another name for a register.
    pub(super) fn regroup(&mut self, value: Value, ty: Type) -> Result<Value> {
        let from = self.ty(value);
        let chunks = |builder: &Self, ty: Type| match builder.shape(ty) {
            Shape::Chunks(chunk, count) => (chunk, count),
            _ => (ty, 1),
        };
        let ((source, sources), (chunk, count)) = (chunks(self, from), chunks(self, ty));
        if self.shape(from) == Shape::Bits {
            return self.bitcast(self.operand(value, 0), ty);
        } else if self.shape(ty) == Shape::Bits {
            let bits = self.bitcast(value, ty.as_int())?;
            return self.parts(ty, &[bits]);
        } else if source == from && chunk == ty {
            // Neither is an integer, so this goes by way of one.
            return self.bitcast(value, ty.as_int()).and_then(|bits| self.bitcast(bits, ty));
        }
        let pieces = if source == from { vec![value] } else { self.graph().operands(value).to_vec() };
        // Work in the smallest groups that hold whole chunks of both types.
        let groups = gcd(sources, count);
        let group_type = self.int_of_width(ty.bits() / groups)?;
        let mut results = vec![];
        for group in pieces.chunks((sources / groups) as usize) {
            let bits = group.iter().map(|&piece| self.bitcast(piece, source.as_int())).collect::<Result<Vec<_>>>()?;
            let whole = self.join(&bits, group_type)?;
            self.cut(whole, count / groups, &mut results)?;
        }
        let results = results.into_iter().map(|bits| self.bitcast(bits, chunk)).collect::<Result<Vec<_>>>()?;
        if chunk == ty { Ok(results[0]) } else { self.parts(ty, &results) }
    }

    /// Makes one integer of several, the first in the lowest bits.
    pub(super) fn join(&mut self, pieces: &[Value], ty: Type) -> Result<Value> {
        if pieces.len() < 2 {
            return Ok(pieces[0]);
        } else if let Some(word) = self.word_of_bytes(pieces) {
            return word;
        }
        let (low, high) = pieces.split_at(pieces.len().next_power_of_two() / 2);
        let low_bits: u32 = low.iter().map(|&piece| self.ty(piece).bits()).sum();
        let (low, high) = (self.join(low, Type::int(low_bits))?, self.join(high, Type::int(ty.bits() - low_bits))?);
        if 2 * low_bits == ty.bits() {
            return self.op(Op::Pair, ty, &[low, high]);
        }
        let (low, high) = (self.resize(Op::ZExt, low, ty)?, self.resize(Op::AnyExt, high, ty)?);
        let high = self.with(Op::Shl, high, low_bits.into())?;
        self.binary(Op::Or, low, high)
    }

    /// Appends the `count` equal pieces of an integer, lowest first.
    fn cut(&mut self, whole: Value, count: u32, pieces: &mut Vec<Value>) -> Result<()> {
        let ty = self.ty(whole);
        // Bytes are cut straight from their word, where `word_of_bytes` can find it again.
        if count.is_multiple_of(2) && !((ty, count) == (Type::I32, 4) && self.target.byte_permutation().is_some()) {
            return [Op::Lo, Op::Hi].into_iter().try_for_each(|op| {
                let half = self.op(op, ty.half(), &[whole])?;
                self.cut(half, count / 2, pieces)
            });
        }
        let width = ty.bits() / count;
        (0..count).try_for_each(|index| self.field(whole, index * width, width).map(|piece| pieces.push(piece)))
    }

    /// `width` bits of an integer, from bit `first`.
    pub(super) fn field(&mut self, whole: Value, first: u32, width: u32) -> Result<Value> {
        let shifted = if first == 0 { whole } else { self.with(Op::Srl, whole, first.into())? };
        self.resize(Op::AnyExt, shifted, Type::int(width))
    }
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}
