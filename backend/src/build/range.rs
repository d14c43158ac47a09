//! How many low bits of an integer can be set. It shows which masks and sign extensions do nothing.

use isel_ir::{Node, Result, Value};
use isel_nodes::{Flags, Op, Type};

use super::Builder;
use crate::Matching;

/// Answers are remembered, so a long chain is still followed, a few nodes at a time.
const MAX_DEPTH: u32 = 6;

impl Builder<'_> {
    /// A simpler value for `node`, if the range of its first operand gives one.
    #[inline]
    pub(super) fn by_range(&mut self, node: &Node, operands: &[Value]) -> Option<Result<Value>> {
        match (node.op, operands) {
            (Op::And, &[value, mask]) => {
                let kept = self.graph().constant(mask)?.trailing_ones();
                (kept > 0 && self.active_bits(value, MAX_DEPTH) <= kept).then_some(Ok(value))
            }
            (Op::Sra, &[shifted, count]) if self.node(shifted).op == Op::Shl && self.operand(shifted, 1) == count => {
                let (value, junk) = (self.operand(shifted, 0), self.graph().constant(count)?);
                (u64::from(self.active_bits(value, MAX_DEPTH)) + junk < node.ty.bits().into()).then_some(Ok(value))
            }
            // Division is slow, and far slower at 64 bits.
            (Op::UDiv | Op::URem | Op::SDiv | Op::SRem, &[a, b])
                if node.ty == Type::I64 && self.has_register(Type::I64) =>
            {
                let op = if matches!(node.op, Op::UDiv | Op::SDiv) { Op::UDiv } else { Op::URem };
                (self.active_bits(a, MAX_DEPTH).max(self.active_bits(b, MAX_DEPTH)) <= 32).then(|| {
                    let (a, b) = (self.resize(Op::ZExt, a, Type::I32)?, self.resize(Op::ZExt, b, Type::I32)?);
                    self.binary(op, a, b).and_then(|narrow| self.resize(Op::ZExt, narrow, Type::I64))
                })
            }
            _ => None,
        }
    }

    fn active_bits(&mut self, value: Value, depth: u32) -> u32 {
        let (node, width) = (*self.node(value), self.ty(value).bits());
        if let Some(&known) = self.lowered.active_bits.get(value.index()).filter(|&&known| known != u8::MAX) {
            return known.into();
        } else if node.op == Op::Const {
            return u64::BITS - node.data.leading_zeros();
        } else if depth == 0 || !node.ty.is_int() || width > 64 {
            return width;
        }
        let count = self
            .graph()
            .operands(value)
            .get(1)
            .and_then(|&count| self.graph().constant(count))
            .map(|count| count.min(64) as u32);
        let loaded = |load: &Node| {
            let clears = load.op == Op::Load && !load.flags.contains(Flags::FOR_SEXT);
            if clears { 8 * u32::from(load.access().bytes) } else { width }
        };
        let loaded = if node.op == Op::Result { loaded(self.node(self.operand(value, 0))) } else { loaded(&node) };
        let mut of = |index: usize| self.active_bits(self.operand(value, index), depth - 1);
        let bits = match (node.op, count) {
            (Op::And | Op::UMin, _) => of(0).min(of(1)),
            (Op::Or | Op::Xor | Op::UMax, _) => of(0).max(of(1)),
            (Op::Select, _) => of(1).max(of(2)),
            (Op::Add, _) => of(0).max(of(1)) + 1,
            (Op::Mul, _) => of(0) + of(1),
            (Op::Shl, Some(count)) => of(0) + count,
            (Op::Srl, Some(count)) => of(0).saturating_sub(count),
            (Op::ZExt | Op::Trunc, _) => of(0),
            _ => loaded,
        };
        let known = &mut self.lowered.active_bits;
        known.resize(known.len().max(value.index() + 1), u8::MAX);
        known[value.index()] = bits.min(width) as u8;
        bits.min(width)
    }
}
