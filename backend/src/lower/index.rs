//! Takes the constants out of an index, so that nearby accesses share their address and differ in an offset.

use isel_ir::Value;
use isel_nodes::{Flags, Op, Type};
use smallvec::SmallVec;

use crate::{Builder, Matching};

/// A value that is extended to the width of an address, and then shifted left.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub value: Value,
    pub extension: Op,
    pub shift: u32,
}

/// The variable parts of a sum.
pub(super) struct Terms {
    /// Whether the sum is known to be less than 2^30 from zero.
    pub is_near: bool,
    pub list: SmallVec<[Term; 4]>,
}

impl Terms {
    /// Adds the variable parts of `term` as an integer of type `ty`, and gives the constant part.
    pub fn split(&mut self, builder: &Builder, term: Term, ty: Type, depth: u32) -> u64 {
        let (graph, first) = (builder.graph(), self.list.len());
        let (node, is_signed) = (&graph[term.value], term.extension == Op::SExt);
        let is_extended = node.ty.bits() < ty.bits();
        let cannot_wrap = !is_extended || node.flags.contains(if is_signed { Flags::NSW } else { Flags::NUW });
        let is_sum = node.op == Op::Add && cannot_wrap || node.op == Op::Or && node.flags.contains(Flags::DISJOINT);
        let (is_near, with) = (std::mem::take(&mut self.is_near), |value| Term { value, ..term });
        let constant =
            match (node.op, graph.operands(term.value)) {
                (Op::Const, _) if term.extension == Op::SExt => return builder.signed(term.value) << term.shift,
                (Op::Const, _) => return node.data << term.shift,
                _ if depth == 0 || ty.is_vector() => 0,
                // A small sum with a small constant cannot have wrapped, if both sides are taken as signed.
                (Op::Add, &[inner, added])
                    if is_near
                        && node.ty == Type::I32
                        && graph.constant(added).is_some_and(|bits| (bits as i32).unsigned_abs() < 1 << 24) =>
                {
                    self.is_near = true;
                    let rest = self.split(builder, Term { value: inner, extension: Op::SExt, ..term }, ty, depth - 1);
                    return rest.wrapping_add(builder.signed(added) << term.shift);
                }
                (_, &[left, right]) if is_sum => self
                    .split(builder, with(left), ty, depth - 1)
                    .wrapping_add(self.split(builder, with(right), ty, depth - 1)),
                (Op::Shl, &[inner, count])
                    if cannot_wrap
                        && let Some(count) =
                            graph.constant(count).filter(|&count| count + u64::from(term.shift) < 32) =>
                {
                    self.split(builder, Term { value: inner, shift: term.shift + count as u32, ..term }, ty, depth - 1)
                }
                (Op::SExt | Op::ZExt, &[value]) if !is_extended => {
                    self.is_near = is_near;
                    return self.split(builder, Term { value, extension: node.op, ..term }, ty, depth - 1);
                }
                _ => 0,
            };
        // With no constant to gain, the value is better left whole.
        if constant == 0 {
            self.list.truncate(first);
            self.list.push(term);
        }
        constant
    }
}
