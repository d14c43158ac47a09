//! The initial contents of a global variable.

use isel_ir::{Error, GlobalKind, Graph, MAX_NESTING, Module, Result, Types, Value};
use isel_nodes::{Op, Type, fold};

/// An image may hold this many bytes before its trailing zeros.
const MAX_BYTES: u64 = 1 << 30;

/// A place in an [`Image`] that holds an address.
#[derive(Clone, Copy, Debug)]
pub struct Relocation {
    pub offset: u64,
    pub bytes: u64,
    pub global: usize,
    /// The address space in which the address is expressed.
    pub space: u32,
    pub addend: i64,
}

#[derive(Debug, Default)]
pub struct Image {
    /// Up to the last byte that is not zero or is part of an address.
    pub bytes: Vec<u8>,
    /// In order of offset.
    pub relocations: Vec<Relocation>,
}

/// A number, or a number past the address of a global in some space.
type Scalar = (u64, Option<(usize, u32)>);

impl Image {
    pub fn of(module: &Module, initializer: Value) -> Result<Image> {
        let mut writer = Writer { module, graph: &module.constants, types: &module.types, image: Image::default() };
        writer.write(initializer, 0).map(|()| writer.image)
    }
}

struct Writer<'a> {
    module: &'a Module<'a>,
    graph: &'a Graph,
    types: &'a Types,
    image: Image,
}

impl Writer<'_> {
    /// Positions count bits, since the lanes of a vector are packed.
    fn write(&mut self, value: Value, position: u64) -> Result<()> {
        let (graph, types) = (self.graph, self.types);
        let (node, operands) = (&graph[value], graph.operands(value));
        let ty = types.data_layout.numeric(node.ty);
        match node.op {
            Op::Zero => Ok(()),
            Op::Bytes => graph
                .bytes(value)
                .iter()
                .zip(0..)
                .try_for_each(|(&byte, index)| self.set(byte.into(), position + 8 * index, node.place)),
            Op::Parts | Op::Splat => operands.iter().cycle().zip(0..types.length(ty)).try_for_each(|(&part, index)| {
                let offset =
                    if ty.is_vector() { index * u64::from(ty.element().bits()) } else { 8 * types.offset(ty, index) };
                self.write(part, position + offset)
            }),
            Op::Bitcast => self.write(operands[0], position),
            _ => match self.address(value)? {
                (bits, None) => self.set(bits, position, node.place),
                (addend, Some((global, space))) => {
                    let (offset, bytes) = (position / 8, types.stored_bytes(ty));
                    self.image.relocations.push(Relocation { offset, bytes, global, space, addend: ty.signed(addend) });
                    self.grow(offset + bytes, node.place)
                }
            },
        }
    }

    fn grow(&mut self, length: u64, place: u32) -> Result<()> {
        if length > MAX_BYTES {
            return Err(Error::limit(place, "an initialiser holds at most 1 GiB before its trailing zeros"));
        }
        self.image.bytes.resize(self.image.bytes.len().max(length as usize), 0);
        Ok(())
    }

    fn set(&mut self, bits: u64, position: u64, place: u32) -> Result<()> {
        let shifted = u128::from(bits) << (position % 8);
        let length = (u128::BITS - shifted.leading_zeros()).div_ceil(8) as usize;
        if length > 0 {
            self.grow(position / 8 + length as u64, place)?;
            let bytes = &mut self.image.bytes[(position / 8) as usize..][..length];
            bytes.iter_mut().zip(shifted.to_le_bytes()).for_each(|(byte, new)| *byte |= new);
        }
        Ok(())
    }

    /// Like `scalar`, but an alias of a variable is replaced by what it names.
    fn address(&self, value: Value) -> Result<Scalar> {
        let (mut offset, Some((named, space))) = self.scalar(value)? else { return self.scalar(value) };
        let (unaliased, mut global) = ((offset, Some((named, space))), named);
        for _ in 0..MAX_NESTING {
            match self.module.globals[global].kind {
                GlobalKind::Alias(target) if let (more, Some((next, _))) = self.scalar(target)? => {
                    (offset, global) = (offset.wrapping_add(more), next);
                }
                GlobalKind::Variable(_) => return Ok((offset, Some((global, space)))),
                GlobalKind::Function(_) => return Ok(unaliased),
                _ => break,
            }
        }
        let message = format!("this alias does not lead to a function or a variable within {MAX_NESTING} steps");
        Err(Error::invalid(self.module.globals[named].place, message))
    }

    fn scalar(&self, value: Value) -> Result<Scalar> {
        let (node, operands) = (&self.graph[value], self.graph.operands(value));
        let numeric = |value: Value| self.types.data_layout.numeric(self.graph[value].ty);
        let unsupported =
            || Error::unsupported(node.place, format!("this `{}` cannot be part of an initialiser", node.op.name()));
        let ty = Some(numeric(value))
            .filter(|ty| !ty.is_vector() && ty.is_primitive() && ty.bits() <= 64)
            .ok_or_else(unsupported)?;
        if node.op == Op::Gep {
            let (base, symbol) = self.scalar(operands[1])?;
            let offset = self.offset(self.graph[operands[0]].ty, &operands[2..])?;
            let offset = offset
                .ok_or_else(|| Error::unsupported(node.place, "an address cannot be an index in an initialiser"))?;
            return Ok((base.wrapping_add(offset) & ty.mask(), symbol));
        }
        let scalars = operands.iter().map(|&operand| self.scalar(operand)).collect::<Result<Vec<_>>>()?;
        let (bits, symbol) = match (node.op, &scalars[..]) {
            (Op::Const, _) => (node.data, None),
            (Op::Symbol, _) => (0, Some((node.data as usize, node.ty.space()))),
            (Op::AddrSpaceCast, &[(bits, symbol)]) => (bits, symbol.map(|(global, _)| (global, node.ty.space()))),
            (Op::PtrToInt | Op::IntToPtr | Op::Bitcast | Op::Trunc, &[scalar]) => scalar,
            (Op::Add, &[(a, symbol), (b, None)] | &[(a, None), (b, symbol)]) => (a.wrapping_add(b), symbol),
            (Op::Sub, &[(a, symbol), (b, None)]) => (a.wrapping_sub(b), symbol),
            (Op::Sub, &[(a, left), (b, right)]) if left == right => (a.wrapping_sub(b), None),
            (op, _) => {
                let number =
                    |(&operand, scalar): (&Value, &Scalar)| scalar.1.is_none().then(|| (numeric(operand), scalar.0));
                let numbers: Option<Vec<_>> = operands.iter().zip(&scalars).map(number).collect();
                (numbers.and_then(|numbers| fold(op, ty, &numbers)).ok_or_else(unsupported)?, None)
            }
        };
        Ok((bits & ty.mask(), symbol))
    }

    fn offset(&self, indexed: Type, indices: &[Value]) -> Result<Option<u64>> {
        let scalars = indices.iter().map(|&index| self.scalar(index)).collect::<Result<Vec<_>>>()?;
        let number = |(&index, (bits, symbol)): (&Value, Scalar)| {
            symbol.is_none().then(|| self.graph[index].ty.signed(bits) as u64)
        };
        Ok(self.types.indexed_offset(indexed, indices.iter().zip(scalars).map(number)))
    }
}
