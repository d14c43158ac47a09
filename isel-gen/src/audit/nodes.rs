//! The made-up nodes that the checks start from.

use isel_nodes::{Class, Op, Slot, Type};

use super::Audit;
use super::step::is_inexact;
use super::term::Term;
use crate::model::Operator;

/// Whether there is a node of `op` with these widths of `T` and `U`.
pub(super) fn is_sound(op: Op, t: Type, u: Type) -> bool {
    match op {
        Op::Trunc | Op::FpTrunc => t.bits() < u.bits(),
        Op::ZExt | Op::SExt | Op::AnyExt | Op::FpExt => t.bits() > u.bits(),
        Op::Bitcast => t != u && t.bits() == u.bits(),
        Op::Lo | Op::Hi | Op::Pair | Op::Bswap => t.bits() >= 16,
        Op::UCmp | Op::SCmp => t.bits() >= 2 && u.bits() >= 2,
        _ => true,
    }
}

/// The node of `op` with these types for `T` and `U`, if there is such a node.
pub(super) fn instance(op: Op, t: Type, u: Type) -> Option<Term> {
    let signature = op.info().signature?;
    let fill = |slot: Slot| match slot {
        Slot::U | Slot::Address => u,
        Slot::Bool => Type::I1,
        Slot::Count => Type::I32,
        Slot::Half => t.half(),
        Slot::Fixed(ty) => ty,
        Slot::T | Slot::Lane => t,
    };
    let operands = || signature.operands.iter().map(|&slot| Term::opaque(fill(slot))).collect();
    (is_sound(op, t, u) && signature.t.contains(t) && signature.u.contains(u))
        .then(|| Term::node(Operator::Op(op), fill(signature.result), operands()))
}

/// The types that a node is about, those of its operands first.
pub(super) fn types_of(term: &Term) -> Vec<Type> {
    let Some(signature) = term.op().info().signature else { return vec![] };
    let slots = signature.operands.iter().zip(&term.operands).map(|(slot, operand)| (*slot, operand.ty));
    let slots = slots.chain([(signature.result, term.ty)]).filter(|(slot, _)| matches!(slot, Slot::T | Slot::U));
    slots.fold(vec![], |types, (_, ty)| if types.contains(&ty) { types } else { [types, vec![ty]].concat() })
}

impl Audit<'_> {
    /// Each pure node on scalars, and on the vectors that have registers.
    pub(super) fn nodes(&self) -> Vec<Term> {
        let is_wanted =
            |ty: &Type| ty.is_int() || ty.is_float() || ty.is_vector() && self.target.class_of(*ty).is_some();
        let types: Vec<Type> = Type::NAMED.iter().copied().filter(is_wanted).collect();
        let mut nodes = vec![];
        for &op in
            Op::ALL.iter().filter(|&&op| !is_inexact(op) && !matches!(op, Op::BuildVector | Op::ExtractLane | Op::Copy))
        {
            let Some(signature) = op.info().signature else { continue };
            let has_u = signature.uses(Slot::U);
            let types = || types.iter().copied().filter(|ty| op == Op::Bitcast || !ty.is_vector());
            for t in types() {
                let us = types().filter(|&u| has_u || u == t && signature.u == Class::Any);
                nodes.extend(us.filter_map(|u| instance(op, t, u)));
            }
        }
        nodes
    }
}
