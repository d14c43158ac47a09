//! Atomic accesses for which the target has no instruction: by fences, or by a loop of compare-and-swap.

use isel_ir::{Node, Result, Value};
use isel_nodes::{Access, Op, Order, Type};

use super::{Builder, Location};
use crate::Matching;

impl Builder<'_> {
    pub(crate) fn fence(&mut self, order: Order, scope: u8) -> Result<()> {
        // Nodes with effects keep their order, which is all that a fence within one thread asks for.
        if scope != Access::SINGLE_THREAD {
            let access = Access { order, scope, ..Access::default() };
            self.build(Node::new(Op::Fence, Type::VOID, self.place).with_data(access.pack()), &[])?;
        }
        Ok(())
    }

    /// An `atomicrmw` or a `cmpxchg`, which gives the old value.
    pub(crate) fn update(&mut self, op: Op, location: Location, values: &[Value]) -> Result<Value> {
        let (ty, mut location) = (self.ty(values[0]), self.narrowed(location));
        let bytes = self.types.stored_bytes(ty);
        if u32::from(location.access.space) == self.target.stack_space() {
            location.access.order = Order::NotAtomic;
            let old = self.load(ty, location)?;
            let new = self.updated(op, old, values)?;
            return self.store(new, location).map(|()| old);
        } else if location.access.align < bytes {
            return self.refuse(format!("an atomic access of {bytes} bytes must be aligned to as many"));
        }
        let access = Access { bytes: bytes as u8, count: 1, ..location.access };
        let node = Node::new(op, ty, self.place).with_flags(location.flags).with_data(access.pack());
        self.build(node, &[&[location.address], values].concat())
    }

    pub(super) fn emulate_atomic(&mut self, node: &Node, operands: &[Value]) -> Result<Value> {
        let access = node.access();
        let ordered = |order| node.with_data(Access { order, ..access }.pack());
        if access.order > Order::Monotonic && self.is_legal(&ordered(Order::Monotonic), operands) {
            let half = if node.op == Op::Store { Order::Release } else { Order::Acquire };
            if access.order == Order::SeqCst && self.is_legal(&ordered(half), operands) {
                self.fence(Order::SeqCst, access.scope)?;
                return Ok(self.push(ordered(half), operands));
            }
            let fence = |weakest| if access.order == Order::SeqCst { Order::SeqCst } else { weakest };
            if access.order.releases() {
                self.fence(fence(Order::Release), access.scope)?;
            }
            let value = self.push(ordered(Order::Monotonic), operands);
            if access.order.acquires() && node.op != Op::Store {
                self.fence(fence(Order::Acquire), access.scope)?;
            }
            Ok(value)
        } else if node.op.is_atomic_update() || node.op == Op::CmpXchg && access.bytes < 4 {
            self.swap_loop(node, operands[0], &operands[1..])
        } else {
            self.refuse_node(node, operands)
        }
    }

    /// A value narrower than 32 bits is updated within the aligned word that holds it.
    fn swap_loop(&mut self, node: &Node, address: Value, values: &[Value]) -> Result<Value> {
        let (bits, word) = (node.ty.as_int(), Type::int(node.ty.bits().max(32)));
        let mut location = Location { address, access: node.access(), flags: node.flags };
        let mut shift = self.int(Type::I32, 0)?;
        if location.access.align < 4 {
            let byte = self.resize(Op::ZExt, address, Type::I32).and_then(|low| self.with(Op::And, low, 3))?;
            shift = self.with(Op::Shl, byte, 3)?;
            (location.address, location.access.align) = (self.with(Op::And, address, -4)?, 4);
        }
        let first =
            self.load(word, Location { access: Access { order: Order::Monotonic, ..location.access }, ..location })?;
        let (open, [expected]) = self.open_loop([first])?;
        let old_bits = self.binary(Op::Srl, expected, shift).and_then(|low| self.resize(Op::ZExt, low, bits))?;
        let old = self.bitcast(old_bits, node.ty)?;
        let mut desired = self.updated(node.op, old, values).and_then(|new| self.bitcast(new, bits))?;
        if bits != word {
            let change =
                self.binary(Op::Xor, old_bits, desired).and_then(|change| self.resize(Op::ZExt, change, word))?;
            desired = self.binary(Op::Shl, change, shift).and_then(|change| self.binary(Op::Xor, expected, change))?;
        }
        let seen = self.update(Op::CmpXchg, location, &[expected, desired])?;
        let again = self.binary(Op::SetNe, seen, expected)?;
        self.close_loop(open, [seen], again);
        Ok(old)
    }

    /// What an atomic operation leaves in memory that held `old`.
    fn updated(&mut self, op: Op, old: Value, values: &[Value]) -> Result<Value> {
        let (ty, value) = (self.ty(old), values[0]);
        let (condition, then, otherwise) = match op {
            Op::AtomicXchg => return Ok(value),
            Op::AtomicNand => return self.binary(Op::And, old, value).and_then(|both| self.with(Op::Xor, both, -1)),
            Op::CmpXchg => (self.binary(Op::SetEq, old, value)?, values[1], old),
            Op::AtomicInc => (self.binary(Op::SetUge, old, value)?, self.int(ty, 0)?, self.with(Op::Add, old, 1)?),
            Op::AtomicDec => {
                let less = self.with(Op::Add, old, -1)?;
                (self.binary(Op::SetUge, less, value)?, value, less)
            }
            Op::AtomicSubCond => (self.binary(Op::SetUge, old, value)?, self.binary(Op::Sub, old, value)?, old),
            _ => return self.binary(plain_op(op), old, value),
        };
        self.op(Op::Select, ty, &[condition, then, otherwise])
    }
}

fn plain_op(update: Op) -> Op {
    match update {
        Op::AtomicAdd => Op::Add,
        Op::AtomicSub => Op::Sub,
        Op::AtomicAnd => Op::And,
        Op::AtomicOr => Op::Or,
        Op::AtomicXor => Op::Xor,
        Op::AtomicSMin => Op::SMin,
        Op::AtomicSMax => Op::SMax,
        Op::AtomicUMin => Op::UMin,
        Op::AtomicUMax => Op::UMax,
        Op::AtomicSubSat => Op::USubSat,
        Op::AtomicFAdd => Op::FAdd,
        Op::AtomicFSub => Op::FSub,
        Op::AtomicFMin => Op::MinNum,
        Op::AtomicFMax => Op::MaxNum,
        Op::AtomicFMinimum => Op::Minimum,
        _ => Op::Maximum,
    }
}
