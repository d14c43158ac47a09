//! Cheap arithmetic that two blocks repeat is computed once, in the block that dominates both.
//!
//! Unrolled loops often guard each access with a branch, and all their addresses differ only in a constant.

use isel_ir::Value;
use isel_nodes::{Op, Type};

use super::Builder;
use crate::Matching;

/// How far up the dominator tree a node may move.
const MAX_LEVELS: usize = 64;

impl Builder<'_> {
    /// Moves `value`, which is in the input's block `scope`, to where this block can use it too. Gives its new block.
    #[inline(never)]
    pub(super) fn hoist(&mut self, value: Value, scope: usize) -> Option<usize> {
        let (node, cfg) = (self.node(value), self.cfg);
        // It now runs on paths that do not need it, so it must be cheap and unable to trap.
        let operands = self.graph().operands(value);
        let is_double = node.ty == Type::F64 || operands.iter().any(|&operand| self.ty(operand) == Type::F64);
        let is_cheap = match node.op {
            Op::UDiv | Op::SDiv | Op::URem | Op::SRem | Op::Intrinsic => false,
            Op::FNeg | Op::FAbs | Op::Select | Op::Bitcast => true,
            Op::FAdd | Op::FSub | Op::FMul | Op::Fma => !is_double,
            _ => !is_double && !node.ty.element().is_float(),
        };
        if !is_cheap || !self.target.optimises() {
            return None;
        }
        let upwards = std::iter::successors(Some(scope), |&block| Some(cfg.immediate_dominator(block)));
        let common = upwards.take(MAX_LEVELS).find(|&block| cfg.dominates(block, self.scope))?;
        let is_there =
            |&operand: &Value| self.node(operand).is_floating() || cfg.dominates(self.scope_of(operand), common);
        let exit = self.lowered.exits[common].filter(|_| operands.iter().all(is_there))?;
        self.lowered.hoisted.insert(value, exit);
        Some(common)
    }

    /// The block of the input in which a value is computed.
    fn scope_of(&self, value: Value) -> usize {
        let blocks = &self.lowered.blocks;
        let own = || blocks.partition_point(|block| block.start <= value.0) - 1;
        blocks[self.lowered.hoisted.get(&value).map_or_else(own, |&block| block as usize)].scope as usize
    }
}
