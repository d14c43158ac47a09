//! Loads, in the form that suits the users of their values.

use isel_ir::{Graph, Node, Result, Value};
use isel_nodes::{Flags, Op, Type};

use super::Lowering;
use super::pointer::Memory;
use crate::Location;

/// How a value is used.
#[derive(Clone, Copy, Default)]
pub(super) struct Uses {
    is_signed: bool,
    is_unsigned: bool,
    /// Whether some user of a vector of bytes needs more than their words.
    takes_lanes: bool,
}

fn find_uses(graph: &Graph, all: &mut Vec<Uses>) {
    all.resize(graph.nodes().len(), Uses::default());
    for user in graph.nodes() {
        let operands = graph.operands_of(user);
        let is_signed = matches!(
            user.op,
            Op::SExt | Op::SMin | Op::SMax | Op::SDiv | Op::SRem | Op::SetSlt | Op::SetSle | Op::SetSgt | Op::SetSge
        );
        // A phi holds its lanes apart.
        let takes_words = match user.op {
            Op::Store | Op::Shuffle | Op::Bitcast | Op::InsertElement => true,
            Op::And | Op::Or | Op::Xor | Op::Select => operands
                .iter()
                .map(|&operand| &graph[operand])
                .all(|node| node.ty == Type::I1 || node.ty == user.ty && node.op != Op::Phi),
            _ => false,
        };
        for operand in operands {
            let uses = &mut all[operand.index()];
            uses.is_signed |= is_signed;
            uses.is_unsigned |= user.op == Op::ZExt;
            uses.takes_lanes |= !takes_words;
        }
    }
}

impl Lowering<'_, '_> {
    fn uses(&mut self, value: Value) -> Uses {
        if self.scratch.uses.is_empty() {
            find_uses(self.source, &mut self.scratch.uses);
        }
        self.scratch.uses[value.index()]
    }

    /// `value` is the load, and `address` its operand.
    pub fn load(&mut self, node: &Node, value: Value, address: Value, mut location: Location) -> Result<Value> {
        let (memory, align) = (self.memory(address), location.access.align);
        location.flags.set(Flags::INVARIANT, memory != Memory::Unknown || node.flags.contains(Flags::INVARIANT));
        if matches!((node.ty, align), (Type::I8, _) | (Type::I16, 2..)) {
            let Uses { is_signed, is_unsigned, .. } = self.uses(value);
            location.flags.set(Flags::FOR_SEXT, is_signed && !is_unsigned);
        } else if let Some(words) =
            self.builder.words_of(node.ty).filter(|_| align >= 4 && !self.uses(value).takes_lanes)
        {
            return self.builder.load(words, location).and_then(|words| self.builder.bitcast(words, node.ty));
        }
        let builder = &mut *self.builder;
        let loaded = builder.load(node.ty, location)?;
        // A pointer in a kernel's parameter is like one that is a parameter.
        match builder.target.flat_space().filter(|_| memory == Memory::Parameter && self.source[value].ty == Type::PTR)
        {
            Some(space) => {
                builder.cast_address(loaded, 0, space).map(|specific| builder.known_space(specific, space, loaded))
            }
            None => Ok(loaded),
        }
    }
}
