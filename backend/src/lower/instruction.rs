//! Instructions and constants of the input. Pointers become integers here.

use isel_ir::{Error, Node, Result, Value};
use isel_nodes::{Access, Effect, Flags, Op, Type};

use super::Lowering;
use super::math::is_transcendental;
use crate::build::{Source, gather};
use crate::{Call, Location, Matching};

impl Lowering<'_, '_> {
    pub fn instruction(&mut self, value: Value) -> Result<Value> {
        let source = self.source;
        let (mut node, operands) = (source[value], source.operands(value));
        node.ty = self.builder.numeric(node.ty);
        node.flags.remove(Flags::FLOATING);
        match node.op {
            Op::Const if node.flags.is_empty() && self.builder.has_register(node.ty) => {
                Ok(self.builder.leaf(Op::Const, node.ty, node.data))
            }
            op if op.is_access() || op == Op::Fence => self.access(&node, value),
            Op::Select if source[value].ty.is_pointer() => self.select_pointer(&node, value),
            Op::Bitcast | Op::Copy | Op::AddrSpaceCast if source[value].ty.element().is_pointer() => {
                self.set_memory(value, self.memory(operands[0]));
                let address = self.value(operands[0])?;
                let address = self.builder.cast_address(address, self.space(operands[0]), self.space(value))?;
                self.builder.bitcast(address, node.ty)
            }
            op if is_transcendental(op) => {
                self.values(operands).and_then(|operands| self.transcendental(node, &operands))
            }
            op if op.info().signature.is_some() => self.regular(node, operands),
            Op::Const | Op::Zero | Op::Bytes | Op::Symbol => self.constant(&node, value),
            Op::Gep => self.element_pointer(&node, value),
            Op::Alloca => self.alloca(&node, value),
            Op::Call | Op::UnknownIntrinsic => self.call(&node, value),
            Op::InlineAsm => self.assembly(&node, operands),
            _ => self.irregular(&node, value),
        }
    }

    #[inline]
    fn regular(&mut self, node: Node, sources: &[Value]) -> Result<Value> {
        let mut operands = [Value::NONE; 3];
        let operands = &mut operands[..sources.len()];
        for (operand, &source) in operands.iter_mut().zip(sources) {
            *operand = self.value(source)?;
        }
        let builder = &mut *self.builder;
        match node.op {
            Op::Copy => return Ok(operands[0]),
            Op::Bitcast => return builder.bitcast(operands[0], node.ty),
            Op::Shl | Op::Srl | Op::Sra | Op::UShlSat | Op::SShlSat => {
                operands[1] = builder.resize(Op::ZExt, operands[1], Type::I32.vector(node.ty.lanes()))?;
            }
            _ => {}
        }
        builder.build(node, operands)
    }

    fn constant(&mut self, node: &Node, value: Value) -> Result<Value> {
        let (target, builder) = (self.builder.target, &mut *self.builder);
        match node.op {
            Op::Symbol => target.global_address(builder, node.data as usize),
            Op::Const if node.data != 0 => builder.scalar_or_splat(node.ty, &node.data.to_le_bytes(), 0),
            Op::Bytes if node.ty.is_primitive() => builder.scalar_or_splat(node.ty, self.source.bytes(value), 0),
            Op::Bytes => {
                let bytes = self.source.bytes(value).iter().map(|&byte| builder.int(Type::I8, byte.into()));
                let bytes = bytes.collect::<Result<Vec<_>>>()?;
                builder.parts(node.ty, &bytes)
            }
            _ => builder.zero(node.ty, node.flags),
        }
    }

    fn space(&self, pointer: Value) -> u32 {
        self.source[pointer].ty.space()
    }

    fn access(&mut self, node: &Node, value: Value) -> Result<Value> {
        let mut access = node.access();
        let Some((&address, rest)) = self.source.operands(value).split_first() else {
            return self.builder.fence(access.order, access.scope).map(|()| Value::NONE);
        };
        if access.align == 0 {
            let (types, ty) = (self.builder.types, rest.first().map_or(node.ty, |&value| self.source[value].ty));
            access.align = types.layout(ty).align;
        }
        let location = Location { address: self.value(address)?, access, flags: node.flags };
        match (node.op, rest) {
            (Op::Load, _) => self.load(node, value, address, location),
            (Op::Store, &[stored]) => {
                let stored = self.value(stored)?;
                let stored = if access.align >= 4 { self.builder.in_words_if_cheap(stored)? } else { stored };
                self.builder.store(stored, location).map(|()| Value::NONE)
            }
            (op, _) => {
                let values = self.values(rest)?;
                let old = self.builder.update(op, location, &values)?;
                if op != Op::CmpXchg {
                    return Ok(old);
                }
                let succeeded = self.builder.binary(Op::SetEq, old, values[0])?;
                self.builder.parts(node.ty, &[old, succeeded])
            }
        }
    }

    fn irregular(&mut self, node: &Node, value: Value) -> Result<Value> {
        let (source, ty) = (self.source, node.ty);
        let (sources, operands) = (source.operands(value), self.values(source.operands(value))?);
        let location = |index: usize, align: u64| Location {
            flags: node.flags & Flags::VOLATILE,
            ..Location::new(operands[index], source[sources[index]].ty.space(), align)
        };
        let builder = &mut *self.builder;
        let pointer = builder.types.data_layout.address(0);
        let list = |index: usize| location(index, u64::from(pointer.bits() / 8));
        let none = |()| Value::NONE;
        match (node.op, &operands[..]) {
            (Op::Intrinsic, _) => {
                // A question about an address, such as which space it is in, may have a known answer.
                let is_pure = builder.effect(node) == Effect::Pure;
                let visible = operands.iter().map(|&operand| match builder.specific_address(operand, 0) {
                    (specific, space) if is_pure && space != 0 => builder.cast_address(specific, space, 0),
                    _ => Ok(operand),
                });
                let operands = gather(visible)?;
                builder.intrinsic(node.data as usize, ty, &operands)
            }
            (Op::Parts, _) if ty.is_vector() => builder.vector(ty, &operands),
            (Op::Parts, _) => builder.parts(ty, &operands),
            (Op::Splat, _) => builder.vector(ty, &operands.repeat(ty.lanes() as usize)),
            (Op::PtrToInt | Op::IntToPtr, &[number]) => builder.resize(Op::ZExt, number, ty),
            (Op::Freeze, &[frozen]) => builder.freeze(frozen),
            (Op::ExtractElement, &[vector, index]) => builder.extract_element(vector, index),
            (Op::InsertElement, &[vector, lane, index]) => builder.insert_element(vector, lane, index),
            (Op::Shuffle, &[left, right, mask]) => builder.shuffle(ty, [left, right], mask),
            (Op::Reduce, [start @ .., vector]) => {
                let (step, lanes) = (
                    Node::new(Op::ALL[node.data as usize], ty, node.place).with_flags(node.flags),
                    [start, &builder.lanes(*vector)?[..]].concat(),
                );
                lanes[1..].iter().try_fold(lanes[0], |total, &lane| builder.build(step, &[total, lane]))
            }
            (Op::ExtractValue, _) => Ok(sources[1..]
                .iter()
                .fold(operands[0], |whole, &index| builder.operand(whole, source[index].data as usize))),
            (Op::InsertValue, _) => self.insert_value(operands[0], operands[1], &sources[2..]),
            (Op::Memset, &[_, byte, length]) => {
                builder.transfer(location(0, node.data & 0xffff_ffff), Source::Byte(byte), length, false).map(none)
            }
            (Op::Memcpy | Op::Memmove, &[_, _, length]) => {
                let from = Source::Memory(location(1, node.data >> 32));
                builder.transfer(location(0, node.data & 0xffff_ffff), from, length, node.op == Op::Memmove).map(none)
            }
            (Op::MaskedLoad | Op::ExpandLoad, &[_, mask, vector]) => {
                builder.masked(node.op, location(0, node.data), mask, vector)
            }
            (Op::MaskedStore | Op::CompressStore, &[vector, _, mask]) => {
                builder.masked(node.op, location(1, node.data), mask, vector)
            }
            (Op::VaStart, _) if self.variadic != Value::NONE => builder.store(self.variadic, list(0)).map(none),
            (Op::VaStart, _) => Err(Error::invalid(node.place, "this function has no variable arguments")),
            (Op::VaCopy, _) => builder.load(pointer, list(1)).and_then(|next| builder.store(next, list(0))).map(none),
            (Op::VaArg, _) => {
                let (layout, next) = (builder.types.layout(ty), builder.load(pointer, list(0))?);
                let past = builder.with(Op::Add, next, layout.align as i64 - 1)?;
                let aligned = builder.with(Op::And, past, -(layout.align as i64))?;
                builder.with(Op::Add, aligned, layout.size as i64).and_then(|next| builder.store(next, list(0)))?;
                builder.load(ty, Location::new(aligned, 0, layout.align))
            }
            (op, _) => builder.refuse(format!("`{}` is not supported here", op.name())),
        }
    }

    fn insert_value(&mut self, whole: Value, new: Value, indices: &[Value]) -> Result<Value> {
        let Some((&index, deeper)) = indices.split_first() else { return Ok(new) };
        let (mut members, index) = (self.builder.graph().operands(whole).to_vec(), self.source[index].data as usize);
        members[index] = self.insert_value(members[index], new, deeper)?;
        self.builder.parts(self.builder.ty(whole), &members)
    }

    fn alloca(&mut self, node: &Node, value: Value) -> Result<Value> {
        let (allocated, count) = (self.source.operand(value, 0), self.value(self.source.operand(value, 1))?);
        let (space, builder) = (self.space(value), &mut *self.builder);
        let (layout, stack) = (builder.types.layout(self.source[allocated].ty), builder.target.stack_space());
        let align = if node.data == 0 { layout.align } else { node.data };
        let address = match builder.known(count) {
            // In a loop, each round needs room of its own.
            Some(count) if !self.may_repeat || node.flags.contains(Flags::INVARIANT) => {
                match layout.size.checked_mul(count).filter(|&size| size <= u32::MAX.into()) {
                    Some(size) => builder.stack_slot(size, align),
                    None => return Err(Error::limit(node.place, "a stack slot holds less than 4 GiB")),
                }
            }
            _ => {
                let ty = builder.types.data_layout.address(stack);
                let size = builder
                    .resize(Op::ZExt, count, ty)
                    .and_then(|count| builder.with(Op::Mul, count, layout.size as i64))?;
                builder.build(
                    Node::new(Op::DynamicAlloca, ty, node.place).with_data(Access::new(stack, align).pack()),
                    &[size],
                )?
            }
        };
        builder.cast_address(address, stack, space)
    }

    fn call(&mut self, node: &Node, value: Value) -> Result<Value> {
        let (target, operands) = (self.builder.target, self.source.operands(value));
        if let Some(answer) = target.answer(self.body, value)? {
            return self.builder.int(node.ty, answer);
        } else if node.op == Op::UnknownIntrinsic {
            if let Some(result) = self.unknown_math(self.source.bytes(operands[0]), node.ty, &operands[1..]) {
                return result;
            }
            return self
                .builder
                .refuse(format!("the intrinsic `{}` is not supported", self.source.bytes(operands[0]).escape_ascii()));
        }
        let (operands, global, (prototype, rest)) =
            (self.values(operands)?, self.source.global_behind(operands[0]), self.body.call(value));
        target.call(self.builder, &Call { global, callee: operands[0], prototype, rest, arguments: &operands[1..] })
    }
}
