//! Blocks, branches and phis.

use isel_ir::{Node, Result, Value};
use isel_nodes::{Op, Type};

use super::Builder;
use crate::Matching;
use crate::lowered::{END, LoweredBlock, Move};

/// A loop that has been opened and not yet closed.
pub struct Loop<const N: usize> {
    label: u32,
    phis: [Value; N],
}

impl Builder<'_> {
    pub(crate) fn new_label(&mut self) -> u32 {
        self.lowered.labels += 1;
        self.lowered.labels - 1
    }

    pub(crate) fn start_block(&mut self, label: u32, is_loop_header: bool) {
        let start = self.graph().next().0;
        let loop_start =
            if is_loop_header { start } else { self.lowered.blocks.last().map_or(0, |last| last.loop_start) };
        self.lowered.blocks.push(LoweredBlock { label, scope: self.scope as u32, start, loop_start, last_move: END });
    }

    pub(crate) fn current_block(&self) -> usize {
        self.lowered.blocks.len() - 1
    }

    pub(crate) fn end_block(&mut self, op: Op, operands: &[Value]) {
        self.push(Node::new(op, Type::VOID, self.place), operands);
    }

    pub(crate) fn jump(&mut self, label: u32) {
        let label = self.leaf(Op::Label, Type::LABEL, label.into());
        self.end_block(Op::Br, &[label]);
    }

    pub(crate) fn branch(&mut self, condition: Value, then: u32, otherwise: u32) {
        let [then, otherwise] = [then, otherwise].map(|label| self.leaf(Op::Label, Type::LABEL, label.into()));
        self.end_block(Op::BrCond, &[condition, then, otherwise]);
    }

    /// Goes to `label` if `condition` holds, and else on to a new block.
    pub(crate) fn branch_out(&mut self, condition: Value, label: u32) {
        let next = self.new_label();
        self.branch(condition, label, next);
        self.start_block(next, false);
    }

    pub(crate) fn new_phi(&mut self, ty: Type) -> Result<Value> {
        self.assemble(ty, &mut |builder, part| {
            Ok(builder.push(Node::new(Op::Phi, part, builder.place).with_data(END.into()), &[]))
        })
    }

    /// A copy of a loop header's phi, so that the old value outlives the move that sets the next one.
    pub(crate) fn read_loop_phi(&mut self, phi: Value) -> Result<Value> {
        self.zip_registers(phi, phi, &mut |builder, part, _| {
            Ok(builder.push(Node::new(Op::Copy, builder.ty(part), builder.place), &[part]))
        })
    }

    /// Gives `phi` a value at the end of `block`.
    pub(crate) fn set_phi(&mut self, block: usize, phi: Value, source: Value) {
        if self.node(phi).op == Op::Parts {
            for index in 0..self.graph().operands(phi).len() {
                self.set_phi(block, self.operand(phi, index), self.operand(source, index));
            }
        } else if !self.is_undefined(source) {
            let (index, lowered) = (self.lowered.moves.len() as u32, &mut self.lowered);
            let previous_in_block = std::mem::replace(&mut lowered.blocks[block].last_move, index);
            let previous_of_phi = std::mem::replace(&mut lowered.graph[phi].data, index.into()) as u32;
            lowered.moves.push(Move { phi, source, previous_in_block, previous_of_phi });
        }
    }

    /// Starts a loop that runs at least once, and gives the values that it carries.
    pub fn open_loop<const N: usize>(&mut self, initial: [Value; N]) -> Result<(Loop<N>, [Value; N])> {
        let (before, label) = (self.current_block(), self.new_label());
        self.jump(label);
        self.start_block(label, true);
        let (mut phis, mut carried) = (initial, initial);
        for index in 0..N {
            phis[index] = self.new_phi(self.ty(initial[index]))?;
            self.set_phi(before, phis[index], initial[index]);
            carried[index] = self.read_loop_phi(phis[index])?;
        }
        Ok((Loop { label, phis }, carried))
    }

    /// Goes round again with `next` if `again` holds. What the last round computed stays usable.
    pub fn close_loop<const N: usize>(&mut self, open: Loop<N>, next: [Value; N], again: Value) {
        for (phi, value) in open.phis.into_iter().zip(next) {
            self.set_phi(self.current_block(), phi, value);
        }
        self.branch_out(again, open.label);
    }

    /// Builds code in blocks that not every path goes through.
    pub(crate) fn conditionally<T>(&mut self, build: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::replace(&mut self.is_conditional, true);
        let result = build(self);
        self.is_conditional = outer;
        result
    }

    /// Runs `build` only if `condition` holds, and gives its value or else `otherwise`, which may be `Value::NONE`.
    pub(crate) fn when(
        &mut self,
        condition: Value,
        otherwise: Value,
        build: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        if let Some(holds) = self.known(condition) {
            return if holds != 0 { build(self) } else { Ok(otherwise) };
        }
        let (before, then, after) = (self.current_block(), self.new_label(), self.new_label());
        self.branch(condition, then, after);
        self.start_block(then, false);
        let (value, last) = (self.conditionally(build)?, self.current_block());
        self.jump(after);
        self.start_block(after, false);
        if otherwise == Value::NONE {
            return Ok(otherwise);
        }
        let phi = self.new_phi(self.ty(otherwise))?;
        self.set_phi(before, phi, otherwise);
        self.set_phi(last, phi, value);
        Ok(phi)
    }
}
