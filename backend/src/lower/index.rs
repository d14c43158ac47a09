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
    /// Whether it is known to be less than 2^30 from zero.
    pub is_near: bool,
}

/// The variable parts of a sum.
pub(super) type Terms = SmallVec<[Term; 4]>;

/// Adds the variable parts of `term`, as an integer of type `ty`, to `terms`, and gives the constant part.
pub(super) fn split(builder: &Builder, term: Term, ty: Type, depth: u32, terms: &mut Terms) -> u64 {
    let (graph, first) = (builder.graph(), terms.len());
    let (node, is_signed) = (&graph[term.value], term.extension == Op::SExt);
    let is_extended = node.ty.bits() < ty.bits();
    let cannot_wrap = !is_extended || node.flags.contains(if is_signed { Flags::NSW } else { Flags::NUW });
    let is_sum = node.op == Op::Add && cannot_wrap || node.op == Op::Or && node.flags.contains(Flags::DISJOINT);
    let part = |value| Term { value, is_near: false, ..term };
    let mut deeper = |term| split(builder, term, ty, depth - 1, terms);
    let constant = match (node.op, graph.operands(term.value)) {
        (Op::Const, _) if is_signed => return builder.signed(term.value) << term.shift,
        (Op::Const, _) => return node.data << term.shift,
        _ if depth == 0 || ty.is_vector() => 0,
        // A small sum with a small constant cannot have wrapped, if both sides are taken as signed.
        (Op::Add, &[value, added])
            if term.is_near
                && node.ty == Type::I32
                && graph.constant(added).is_some_and(|bits| (bits as i32).unsigned_abs() < 1 << 24) =>
        {
            let rest = deeper(Term { value, extension: Op::SExt, ..term });
            return rest.wrapping_add(builder.signed(added) << term.shift);
        }
        (_, &[left, right]) if is_sum => deeper(part(left)).wrapping_add(deeper(part(right))),
        (Op::Shl, &[inner, count])
            if cannot_wrap
                && let Some(count) = graph.constant(count).filter(|&count| count + u64::from(term.shift) < 32) =>
        {
            deeper(Term { shift: term.shift + count as u32, ..part(inner) })
        }
        (Op::SExt | Op::ZExt, &[value]) if !is_extended => return deeper(Term { value, extension: node.op, ..term }),
        _ => 0,
    };
    // With no constant to gain, the value is better left whole.
    if constant == 0 {
        terms.truncate(first);
        terms.push(term);
    }
    constant
}
