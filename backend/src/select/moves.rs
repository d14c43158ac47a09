//! Leaving SSA: each phi is a register that the blocks before it write.

use isel_ir::{Node, Value};
use isel_nodes::{Op, Type};

use super::Selector;
use crate::lowered::LoweredBlock;
use crate::{Lowered, Matching};

impl Selector<'_> {
    /// Selects the terminator, which comes before `end`, and the moves. `next` is the label and the end of the next block.
    pub(super) fn leave(&mut self, lowered: &Lowered, block: &LoweredBlock, end: u32, next: Option<(u32, u32)>) {
        let (graph, terminator) = (self.graph, Value(end - 1));
        self.code.place = graph[terminator].place;
        let falls_to = |label: Value| next.is_some_and(|next| next.0 == graph[label].data as u32);
        let is_next = |&operand: &Value| graph[operand].op == Op::Label && falls_to(operand);
        let mut late = end..end;
        let pair;
        let (op, operands) = match (graph[terminator].op, graph.operands(terminator)) {
            (Op::Br, &[label]) if falls_to(label) => (Op::Nop, &[][..]),
            (Op::BrCond, &[condition, then, otherwise]) => {
                // Moves for the next block need not run, or keep their values alive, when the branch is taken.
                if self.has_virtual_registers && falls_to(then) != falls_to(otherwise) {
                    late.end = next.map_or(end, |next| next.1);
                } else if !falls_to(then) && !falls_to(otherwise) {
                    self.branch(terminator, Op::Br, &[otherwise]);
                }
                pair = [condition, if falls_to(then) { otherwise } else { then }];
                (if falls_to(then) { Op::BrUnless } else { Op::BrIf }, &pair[..])
            }
            other => other,
        };
        if let Some(notes) = self.notes.as_mut().filter(|_| graph.operands(terminator).iter().any(is_next)) {
            notes.falls_through.push(block.label);
        }
        if !late.is_empty() {
            self.moves(lowered, block, |phi| late.contains(&phi.0));
        }
        if op != Op::Nop {
            self.branch(terminator, op, operands);
        }
        self.moves(lowered, block, |phi| !late.contains(&phi.0));
    }

    fn branch(&mut self, terminator: Value, op: Op, operands: &[Value]) {
        let node = Node::new(op, Type::VOID, self.node(terminator).place);
        self.group(|selector| selector.select(terminator, &node, operands));
    }

    fn moves(&mut self, lowered: &Lowered, block: &LoweredBlock, is_wanted: impl Fn(Value) -> bool) {
        for step in lowered.moves(block.last_move, |step| step.previous_in_block) {
            if self.marks.uses[step.phi.index()] > 0 && is_wanted(step.phi) {
                self.group(|selector| selector.copy(step.phi, step.source));
            }
        }
    }
}
