//! Which nodes are live, and how often each is used.

use isel_ir::Value;
use isel_nodes::{Flags, Op};

use super::results;
use crate::{Lowered, Operand};

/// Buffers that are reused from one function to the next.
#[derive(Default)]
pub(crate) struct Marks {
    /// How often live nodes use each node. Later, the numbers of registers.
    pub(super) uses: Vec<u32>,
    /// Whether a selected instruction reads the node's register.
    pub(super) needed: Vec<bool>,
    pub(super) is_target: Vec<bool>,
    work: Vec<Value>,
    pub(super) operands: Vec<Operand>,
}

impl Marks {
    pub(super) fn count_uses(&mut self, lowered: &Lowered) {
        let nodes = lowered.graph.nodes();
        for (marks, length) in [(&mut self.needed, nodes.len()), (&mut self.is_target, lowered.labels as usize)] {
            marks.clear();
            marks.resize(length, false);
        }
        self.uses.clear();
        self.uses.resize(nodes.len(), 0);
        for (index, node) in nodes.iter().enumerate().rev() {
            if self.uses[index] == 0 && !node.flags.contains(Flags::PINNED) {
                continue;
            }
            let mut value = Value(index as u32);
            loop {
                let node = &nodes[value.index()];
                let mut count = |operand: Value| {
                    self.uses[operand.index()] += 1;
                    // A loop's phi can bring to life a node that the sweep has already passed.
                    let is_revived = operand.index() > index && self.uses[operand.index()] == 1;
                    if is_revived && !nodes[operand.index()].flags.contains(Flags::PINNED) {
                        self.work.push(operand);
                    }
                };
                if node.op == Op::Phi {
                    lowered.moves(node.data as u32, |step| step.previous_of_phi).for_each(|step| count(step.source));
                } else if node.op == Op::InlineAsm {
                    // It reads a tied input even if nothing uses that result.
                    results(&lowered.graph, value)
                        .flat_map(|result| lowered.graph.operands(result).get(1))
                        .copied()
                        .for_each(&mut count);
                }
                lowered.graph.operands_of(node).iter().copied().for_each(count);
                let Some(revived) = self.work.pop() else { break };
                value = revived;
            }
        }
    }
}
