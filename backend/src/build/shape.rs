//! How a value of each type is held in registers, and constants of all types.
//!
//! A value of any shape but `Register` is a `Parts` node, whose operands are the parts that its `Shape` names.

use std::cell::Cell;
use std::hash::BuildHasher;

use isel_ir::{Node, Result, Value};
use isel_nodes::{Flags, Op, Shape, Type, float_bits};
use rustc_hash::FxBuildHasher;

use super::{Builder, Values, gather};
use crate::Matching;

/// Recent types by their hash, each with its shape and its next wider type.
pub(crate) struct Shapes([Cell<(Type, Shape, Option<Type>)>; 64]);

impl Default for Shapes {
    fn default() -> Shapes {
        Shapes(std::array::from_fn(|_| Cell::new((Type::VOID, Shape::Members, None))))
    }
}

impl Builder<'_> {
    #[inline]
    pub(crate) fn has_register(&self, ty: Type) -> bool {
        (self.description.class_of)(ty).is_some()
    }

    fn register_types(&self) -> impl Iterator<Item = Type> + Clone + use<> {
        self.description.register_classes.iter().flat_map(|class| class.types).copied()
    }

    #[inline]
    fn recall(&self, ty: Type) -> (Type, Shape, Option<Type>) {
        let slot = &self.shapes.0[FxBuildHasher.hash_one(ty) as usize % self.shapes.0.len()];
        if slot.get().0 != ty {
            slot.set(self.work_out(ty));
        }
        slot.get()
    }

    #[inline]
    pub(crate) fn shape(&self, ty: Type) -> Shape {
        self.recall(ty).1
    }

    /// The next wider type of the same kind that has a register; for a wide integer, the next power of two.
    #[inline]
    pub(crate) fn next_wider(&self, ty: Type) -> Option<Type> {
        self.recall(ty).2
    }

    #[cold]
    fn work_out(&self, ty: Type) -> (Type, Shape, Option<Type>) {
        (ty, ty.shape(self.register_types()), ty.next_wider(self.register_types()))
    }

    /// The type in which `Promote` rules compute.
    pub fn wider(&self, ty: Type) -> Type {
        self.next_wider(ty).unwrap_or(ty)
    }

    /// The type of a lowered value, for a type of the input.
    #[inline]
    pub fn numeric(&self, ty: Type) -> Type {
        self.types.data_layout.numeric(ty)
    }

    pub(crate) fn parts(&mut self, ty: Type, parts: &[Value]) -> Result<Value> {
        self.reserve(parts.len() as u64)?;
        Ok(self.lowered.graph.push(Node::new(Op::Parts, ty, self.place), parts))
    }

    /// Makes a value of `ty` from one call of `register` for each register that it takes, in order.
    pub(crate) fn assemble(
        &mut self,
        ty: Type,
        register: &mut impl FnMut(&mut Self, Type) -> Result<Value>,
    ) -> Result<Value> {
        let types = self.types;
        let (part, count) = match self.shape(ty) {
            Shape::Register => return register(self, ty),
            Shape::Widened(wider) => (wider, 1),
            Shape::Halves => (ty.half(), 2),
            Shape::Bits => (ty.as_int(), 1),
            Shape::Chunks(chunk, count) => (chunk, count as usize),
            Shape::Members => {
                self.reserve(types.length(ty))?;
                let members =
                    gather(types.members(ty).map(|(member, _)| self.assemble(self.numeric(member), register)))?;
                return self.parts(ty, &members);
            }
        };
        let parts = gather((0..count).map(|_| self.assemble(part, register)))?;
        self.parts(ty, &parts)
    }

    /// Appends the values in registers that make up `value`, in the order of [`Builder::assemble`].
    pub(crate) fn registers(&self, value: Value, registers: &mut Values) -> Result<()> {
        if self.node(value).op != Op::Parts {
            registers.push(value);
            return self.reserve(registers.len() as u64);
        }
        self.graph().operands(value).iter().try_for_each(|&part| self.registers(part, registers))
    }

    /// Applies `combine` to each register of `value`, with the matching one of `other`.
    pub(crate) fn zip_registers(
        &mut self,
        value: Value,
        other: Value,
        combine: &mut impl FnMut(&mut Self, Value, Value) -> Result<Value>,
    ) -> Result<Value> {
        if self.node(value).op != Op::Parts {
            return combine(self, value, other);
        }
        let indices = 0..self.graph().operands(value).len();
        let parts =
            indices.map(|index| self.zip_registers(self.operand(value, index), self.operand(other, index), combine));
        let parts = gather(parts)?;
        self.parts(self.ty(value), &parts)
    }

    /// An integer with its sign extended to any width, in each lane of a vector.
    #[inline]
    pub fn int(&mut self, ty: Type, number: i64) -> Result<Value> {
        if ty.is_int() && ty.bits() <= 64 && self.has_register(ty) {
            return Ok(self.leaf(Op::Const, ty, number as u64 & ty.mask()));
        }
        self.scalar_or_splat(ty, &number.to_le_bytes(), if number < 0 { 0xff } else { 0 })
    }

    pub fn float(&mut self, ty: Type, number: f64) -> Result<Value> {
        self.scalar_or_splat(ty, &float_bits(ty.element(), number).to_le_bytes(), 0)
    }

    /// A number from its little-endian bytes, with `fill` for those past the end.
    pub(crate) fn scalar_or_splat(&mut self, ty: Type, bytes: &[u8], fill: u8) -> Result<Value> {
        if ty.is_vector() {
            let lane = self.scalar_or_splat(ty.element(), bytes, fill)?;
            return self.vector(ty, &Values::from_elem(lane, ty.lanes() as usize));
        }
        let mut offset = 0;
        self.assemble(ty, &mut |builder, part| {
            let word = std::array::from_fn(|index| bytes.get(offset + index).copied().unwrap_or(fill));
            offset += part.bits() as usize / 8;
            Ok(builder.leaf(Op::Const, part, u64::from_le_bytes(word) & part.mask()))
        })
    }

    /// All bits clear. With `Flags::UNDEFINED`, a value that nobody may rely on.
    pub(crate) fn zero(&mut self, ty: Type, flags: Flags) -> Result<Value> {
        self.assemble(ty, &mut |builder, part| {
            let scalar = if part.is_vector() { part.as_int() } else { part };
            let zero =
                builder.numbered(Node::new(Op::Const, scalar, builder.place).with_flags(flags | Flags::FLOATING), &[]);
            builder.bitcast(zero, part)
        })
    }

    pub fn undefined(&mut self, ty: Type) -> Result<Value> {
        self.zero(ty, Flags::UNDEFINED)
    }

    pub(crate) fn is_undefined(&self, value: Value) -> bool {
        let source = if self.node(value).op == Op::Bitcast { self.operand(value, 0) } else { value };
        self.node(source).flags.contains(Flags::UNDEFINED)
    }

    /// The value of an integer that is known, whatever its shape.
    pub(crate) fn known(&self, value: Value) -> Option<u64> {
        match (self.node(value).op, self.graph().operands(value)) {
            (Op::Parts, &[inner]) => self.known(inner).map(|bits| bits & self.ty(value).mask()),
            (Op::Parts, &[low, high]) => {
                let (shift, high) = (self.ty(low).bits(), self.known(high)?);
                (shift < 64 || high == 0).then_some(self.known(low)? | high.unbounded_shl(shift))
            }
            _ => self.graph().constant(value),
        }
    }

    /// A value that later rules cannot see through, so that all its users agree on it.
    pub(crate) fn freeze(&mut self, value: Value) -> Result<Value> {
        self.zip_registers(value, value, &mut |builder, part, _| match *builder.node(part) {
            _ if builder.is_undefined(part) => builder.zero(builder.ty(part), Flags::empty()),
            Node { op: Op::Const | Op::Symbol | Op::Freeze | Op::ToGeneric | Op::KnownSpace, .. } => Ok(part),
            Node { op: Op::Bitcast, .. } if builder.node(builder.operand(part, 0)).op == Op::Freeze => Ok(part),
            Node { ty, .. } => Ok(builder.numbered(Node::new(Op::Freeze, ty, builder.place), &[part])),
        })
    }

    /// Adds a node whose results are the registers of a value of type `ty`.
    pub(crate) fn push_with_results(&mut self, node: Node, operands: &[Value], ty: Type) -> Result<Value> {
        let mut results = vec![];
        self.assemble(ty, &mut |builder, part| {
            results.push(Node::new(Op::Result, part, builder.place));
            Ok(Value::NONE)
        })?;
        let whole = self.push(node, operands);
        // Selection finds the results by their place, straight after the node.
        let results: Vec<Value> = results.into_iter().map(|result| self.push(result, &[whole])).collect();
        let mut results = results.into_iter();
        self.assemble(ty, &mut |_, _| Ok(results.next().unwrap_or(whole)))
    }
}
