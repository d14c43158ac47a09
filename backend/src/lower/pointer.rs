//! Address arithmetic, and what is known about where a pointer points.

use isel_ir::{Node, Result, Value};
use isel_nodes::{Flags, Op, Type};

use super::Lowering;
use super::index::{Term, Terms, split};
use crate::Matching;

/// How many nodes are followed to find the objects that a phi or a select points into.
const MAX_STEPS: usize = 48;
/// How deep in an index a constant is looked for.
const MAX_INDEX_DEPTH: u32 = 4;

/// What is known about the memory behind a pointer of the input.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub(super) enum Memory {
    #[default]
    Unknown,
    /// Nothing writes it while the function runs.
    Invariant,
    /// It is a kernel's `byval` parameter, which the kernel never writes.
    Parameter,
}

/// What all the objects that a pointer may point into have in common.
#[derive(Clone, Copy, Default)]
pub(super) struct Origin {
    /// The space in which the pointer can be held instead of the generic one, or else zero.
    pub space: u32,
    pub memory: Memory,
}

impl Lowering<'_, '_> {
    pub fn memory(&self, pointer: Value) -> Memory {
        self.scratch.memories.get(pointer.index()).copied().unwrap_or_default()
    }

    pub fn set_memory(&mut self, pointer: Value, memory: Memory) {
        self.scratch.memories.get_mut(pointer.index()).into_iter().for_each(|known| *known = memory);
    }

    /// Follows a phi or a select of pointers back to values that are already lowered, or that start an object.
    pub fn origin(&mut self, pointer: Value) -> Result<Origin> {
        let (source, target) = (self.source, self.builder.target);
        let (mut seen, mut next, mut found, mut stays_inside) = (vec![pointer], 0, None::<Origin>, true);
        while let Some(&value) = seen.get(next).filter(|_| source[pointer].ty.is_pointer()) {
            next += 1;
            let (node, operands, lowered) =
                (&source[value], source.operands(value), self.scratch.values[value.index()]);
            let (space, inputs) = match node.op {
                _ if node.flags.contains(Flags::UNDEFINED) => continue,
                _ if lowered != Value::NONE => {
                    stays_inside &= self.builder.node(lowered).op != Op::KnownSpace;
                    (self.builder.specific_address(lowered, 0).1, &[][..])
                }
                Op::Gep => {
                    stays_inside &= node.flags.contains(Flags::INBOUNDS);
                    (0, &operands[1..2])
                }
                Op::Phi | Op::Select | Op::Copy => (0, operands),
                Op::Bitcast if source[operands[0]].ty.is_pointer() => (0, operands),
                Op::AddrSpaceCast => (source[operands[0]].ty.space(), &[][..]),
                Op::Alloca => (target.stack_space(), &[][..]),
                Op::Symbol => {
                    let address = self.value(value)?;
                    (self.builder.specific_address(address, 0).1, &[][..])
                }
                _ => (0, &[][..]),
            };
            for &input in inputs.iter().filter(|&&input| source[input].ty.is_pointer()) {
                if seen.len() == MAX_STEPS {
                    return Ok(Origin::default());
                } else if !seen.contains(&input) {
                    seen.push(input);
                }
            }
            if inputs.is_empty() {
                let (memory, other) =
                    (self.memory(value), found.unwrap_or(Origin { space, memory: self.memory(value) }));
                let memory = if memory == other.memory { memory } else { Memory::Unknown };
                found = Some(Origin { space: if space == other.space { space } else { 0 }, memory });
            }
        }
        let mut origin = found.unwrap_or_default();
        if source[pointer].ty != Type::PTR || !stays_inside && Some(origin.space) != target.flat_space() {
            origin.space = 0;
        }
        Ok(origin)
    }

    pub fn select_pointer(&mut self, node: &Node, value: Value) -> Result<Value> {
        let (origin, operands) = (self.origin(value)?, self.values(self.source.operands(value))?);
        self.set_memory(value, origin.memory);
        let (then, otherwise) = (self.in_space(operands[1], origin.space)?, self.in_space(operands[2], origin.space)?);
        let chosen = self.builder.like(node, Op::Select, self.builder.ty(then), &[operands[0], then, otherwise])?;
        self.builder.cast_address(chosen, origin.space, 0)
    }

    /// A generic address that is known to be in `space`, as an address there. Space zero changes nothing.
    pub fn in_space(&mut self, address: Value, space: u32) -> Result<Value> {
        match space {
            0 => Ok(address),
            _ if self.builder.is_undefined(address) => {
                self.builder.undefined(self.builder.types.data_layout.address(space))
            }
            _ => self.builder.cast_address(address, 0, space),
        }
    }

    /// Broadcasts a scalar if there are lanes.
    fn spread(&mut self, source: Value, lanes: u32) -> Result<Value> {
        let value = self.value(source)?;
        let ty = self.builder.ty(value);
        if ty.lanes() == lanes {
            Ok(value)
        } else {
            self.builder.vector(ty.vector(lanes), &vec![value; lanes as usize])
        }
    }

    pub fn element_pointer(&mut self, node: &Node, value: Value) -> Result<Value> {
        let operands = self.source.operands(value);
        let (base, space) = (self.spread(operands[1], node.ty.lanes())?, self.source[value].ty.space());
        self.set_memory(value, self.memory(operands[1]));
        // An address stays in its space, so that accesses can still see which that is.
        let ((inner, inner_space), generic) =
            (self.builder.specific_address(base, space), self.builder.generic_address(base));
        let is_near = node.flags.contains(Flags::INBOUNDS) && self.builder.target.is_small_space(inner_space);
        let address = self.indexed(inner, operands, is_near)?;
        if inner_space != space && self.builder.is_undefined(generic) {
            return Ok(self.builder.known_space(address, inner_space, generic));
        } else if inner_space == space
            || node.flags.contains(Flags::INBOUNDS)
            || Some(inner_space) == self.builder.target.flat_space()
        {
            return self.builder.cast_address(address, inner_space, space);
        }
        // Outside its object, an address may not survive the cast.
        let generic = self.indexed(generic, operands, false)?;
        Ok(self.builder.known_space(address, inner_space, generic))
    }

    /// Adds the offset that a `Gep`'s indices give to `address`. All constants come last, where an access can fold them.
    /// The offset `is_near` if it is known to be less than 1 GiB.
    fn indexed(&mut self, mut address: Value, operands: &[Value], is_near: bool) -> Result<Value> {
        let (types, source, ty) = (self.builder.types, self.source, self.builder.ty(address));
        let (mut indexed, mut constant) = (source[operands[0]].ty, 0u64);
        if let Some((base, offset)) = self.builder.graph().sum_with_constant(address) {
            (address, constant) = (base, offset);
        }
        for (position, &index) in operands[2..].iter().enumerate() {
            let known = source.uniform_constant(index).map(|bits| source[index].ty.element().signed(bits) as u64);
            if position > 0 {
                let outer = indexed;
                indexed = types.member(outer, known.unwrap_or(0)).unwrap_or(outer);
                if types.is_struct(outer) {
                    constant = constant.wrapping_add(types.offset(outer, known.unwrap_or(0)));
                    continue;
                }
            }
            let stride = types.layout(indexed).size;
            if let Some(known) = known {
                constant = constant.wrapping_add(known.wrapping_mul(stride));
                continue;
            }
            let index = self.spread(index, ty.lanes())?;
            let whole = Term { value: index, extension: Op::SExt, shift: 0, is_near: is_near && stride > 0 };
            let mut terms = Terms::new();
            let steps = split(self.builder, whole, ty, MAX_INDEX_DEPTH, &mut terms);
            for Term { value, extension, shift, .. } in terms {
                let variable = self.builder.resize(extension, value, ty)?;
                let offset = self.builder.with(Op::Mul, variable, (stride << shift) as i64)?;
                address = self.builder.binary(Op::Add, address, offset)?;
            }
            constant = constant.wrapping_add(steps.wrapping_mul(stride));
        }
        if constant == 0 { Ok(address) } else { self.builder.with(Op::Add, address, constant as i64) }
    }
}
