//! The order of the steps that make a node legal.
//!
//! The back end takes them on real nodes. The generator takes them on made-up ones, to find gaps and loops at build time.

use crate::{Op, Shape, Signature, Slot, Type};

/// How deeply rules may call on other rules.
pub const MAX_RULE_DEPTH: u32 = 200;

/// The rules of a description that replace a node by others.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Replacing {
    Rewrite,
    /// Expansions that name their types.
    Expand,
    Promote,
    Split,
    /// Expansions for all types.
    ExpandAny,
}

/// A step that follows from how the node's types are held, and needs no rule.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Reshaping {
    /// An intrinsic with several results or with narrow integers becomes a node on registers.
    Intrinsic,
    /// An atomic access becomes fences or a loop of compare-and-swap.
    Access,
    /// A bitcast takes its source apart, or goes by way of an integer.
    Regroup,
    /// A vector in a register is built or taken apart as an integer.
    ThroughBits,
    /// A `select` chooses each register on its own.
    EachRegister,
    EachLane,
    /// An integer with no register is truncated or extended, or one is made so.
    Resize,
    /// A `lo` or a `hi` is one of the halves that are there.
    TakeHalf,
    /// A `pair` stays two halves.
    JoinHalves,
}

/// A node that is about to be built. A step that gives `None` does not apply to it.
pub trait Candidate {
    type Outcome;

    fn op(&self) -> Op;
    fn ty(&self) -> Type;
    fn operand_type(&self, index: usize) -> Option<Type>;

    fn class_of(&self, ty: Type) -> Option<u8>;
    fn shape(&self, ty: Type) -> Shape;
    fn next_wider(&self, ty: Type) -> Option<Type>;
    /// Whether a pattern would cover it if its `T` were `wider`.
    fn is_legal_at(&mut self, signature: &Signature, wider: Type) -> bool;

    fn replace(&mut self, rules: Replacing) -> Option<Self::Outcome>;
    /// Keeps it if a pattern covers it.
    fn keep(&mut self) -> Option<Self::Outcome>;
    /// Keeps it as another name for its operand's register.
    fn rename(&mut self) -> Self::Outcome;
    fn reshape(&mut self, step: Reshaping) -> Option<Self::Outcome>;
    fn refuse(&mut self) -> Self::Outcome;
}

/// Takes the first step that applies.
#[inline]
pub fn take_step<C: Candidate>(mut node: C) -> C::Outcome {
    if let Some(outcome) = node.replace(Replacing::Rewrite) {
        outcome
    } else if let Some(outcome) = node.keep() {
        outcome
    } else {
        legalise(node)
    }
}

fn legalise<C: Candidate>(mut node: C) -> C::Outcome {
    let (op, ty) = (node.op(), node.ty());
    let source = node.operand_type(0).unwrap_or(ty);
    if op == Op::Bitcast && node.class_of(ty).is_some() && node.class_of(ty) == node.class_of(source) {
        return node.rename();
    } else if let Some(outcome) = node.replace(Replacing::Expand) {
        return outcome;
    }
    let is_whole = |ty| !matches!(node.shape(ty), Shape::Bits | Shape::Chunks(..));
    if op == Op::Bitcast && is_whole(source) && is_whole(ty) && (source.is_int() || ty.is_int()) {
        // Other bitcasts are made of these.
        return node.refuse();
    } else if let Some(outcome) = reshaping(&node, source).and_then(|step| node.reshape(step)) {
        return outcome;
    }
    let signature = op.info().signature.as_ref();
    let t = signature.and_then(|own| own.find(Slot::T, ty, |index| node.operand_type(index).unwrap_or_default()));
    let has_wider = t.is_some_and(|t| node.next_wider(t).is_some());
    let first_choice = signature.zip(t).and_then(|(signature, t)| match node.shape(t) {
        Shape::Widened(_) => Some(Replacing::Promote),
        Shape::Halves => Some(Replacing::Split),
        _ => is_legal_when_wider(&mut node, signature, t).then_some(Replacing::Promote),
    });
    let choices = [first_choice, Some(Replacing::ExpandAny), has_wider.then_some(Replacing::Promote)];
    choices.into_iter().flatten().find_map(|rules| node.replace(rules)).unwrap_or_else(|| node.refuse())
}

/// `source` is the type of the first operand.
#[inline]
fn reshaping(node: &impl Candidate, source: Type) -> Option<Reshaping> {
    let (ty, is_held) = (node.ty(), |ty| node.class_of(ty).is_some());
    Some(match node.op() {
        Op::Intrinsic => Reshaping::Intrinsic,
        op if op.is_access() => Reshaping::Access,
        Op::Bitcast => Reshaping::Regroup,
        Op::BuildVector | Op::ExtractLane => Reshaping::ThroughBits,
        Op::Select if !is_held(ty) && is_held(source) => Reshaping::EachRegister,
        _ if ty.is_vector() || source.is_vector() => Reshaping::EachLane,
        Op::Trunc | Op::ZExt | Op::SExt | Op::AnyExt if !is_held(ty) || !is_held(source) => Reshaping::Resize,
        Op::Lo | Op::Hi if node.shape(source) == Shape::Halves => Reshaping::TakeHalf,
        Op::Pair if node.shape(ty) == Shape::Halves => Reshaping::JoinHalves,
        _ => return None,
    })
}

#[inline]
fn is_legal_when_wider(node: &mut impl Candidate, signature: &Signature, mut t: Type) -> bool {
    while let Some(wider) = node.next_wider(t) {
        if node.is_legal_at(signature, wider) {
            return true;
        }
        t = wider;
    }
    false
}
