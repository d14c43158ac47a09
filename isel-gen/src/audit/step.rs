//! Which step the back end takes first on a made-up node.

use isel_nodes::{Candidate, Effect, Op, Replacing, Reshaping, Shape, Signature, Slot, Type, take_step};

use super::Audit;
use super::term::{Term, World};
use crate::model::{Expr, Operator, Rule, Stage};

pub(super) enum Step<'a> {
    /// By this pattern, unless it is another name for a register.
    Stays(Option<&'a Rule>),
    /// All that such a step builds is among the nodes that the check of completeness starts from.
    ByShape,
    /// It depends on attributes or constants that the node leaves open.
    Unknown,
    Rule(&'a Rule),
    Gap,
}

/// Whether the fate of such a node depends on its attributes or on the ABI, and not just on its types.
pub(super) fn is_inexact(op: Op) -> bool {
    op.info().effect != Effect::Pure || matches!(op, Op::ToGeneric | Op::FromGeneric | Op::Intrinsic)
}

struct MadeUp<'a, 't> {
    audit: &'a Audit<'a>,
    world: World<'a>,
    term: &'t Term,
    /// A rule that is taken to match, whatever its guards say.
    assumed: Option<&'t Rule>,
}

impl<'a> Audit<'a> {
    pub(super) fn step(&'a self, world: World<'a>, term: &Term) -> Step<'a> {
        take_step(MadeUp { audit: self, world, term, assumed: None })
    }

    /// Whether nothing is sure to come before `rule`, for a node that it matches.
    pub(super) fn would_try(&self, world: World, rule: &Rule, term: &Term) -> bool {
        let step = take_step(MadeUp { audit: self, world, term, assumed: Some(rule) });
        matches!(step, Step::Rule(first) if std::ptr::eq(first, rule))
    }
}

impl<'a> MadeUp<'a, '_> {
    /// The first rule that is sure to match. For an inexact node, one before it that may match is an `Err`.
    fn first(&self, stage: Stage, term: &Term) -> Option<Result<&'a Rule, ()>> {
        let rules = self.audit.rules_for(term.operator?);
        rules.filter(|rule| rule.stage == stage && (stage != Stage::Select || rule.is_shallow)).find_map(|rule| {
            let is_assumed = self.assumed.is_some_and(|assumed| std::ptr::eq(assumed, rule));
            match if is_assumed { Some(true) } else { self.world.matches(rule, term) } {
                None if is_inexact(term.op()) => Some(Err(())),
                answer => (answer == Some(true)).then_some(Ok(rule)),
            }
        })
    }

    /// Whether the node is an intrinsic that is one instruction, which the chip has.
    fn is_direct(&self) -> bool {
        let (Some(Operator::Intrinsic(index)), target) = (self.term.operator, self.world.target) else { return false };
        let needs = target.intrinsics[index].direct.map(|direct| Expr::Features(target.instructions[direct].features));
        needs.is_some_and(|needs| self.world.all(&[needs], self.term) == Some(true))
    }
}

impl<'a> Candidate for MadeUp<'a, '_> {
    type Outcome = Step<'a>;

    fn op(&self) -> Op {
        self.term.op()
    }

    fn ty(&self) -> Type {
        self.term.ty
    }

    fn operand_type(&self, index: usize) -> Option<Type> {
        self.term.operands.get(index).map(|operand| operand.ty)
    }

    fn class_of(&self, ty: Type) -> Option<u8> {
        self.world.target.class_of(ty).map(|class| class as u8)
    }

    fn shape(&self, ty: Type) -> Shape {
        ty.shape(self.world.target.held_types())
    }

    fn next_wider(&self, ty: Type) -> Option<Type> {
        ty.next_wider(self.world.target.held_types())
    }

    fn is_legal_at(&mut self, signature: &Signature, wider: Type) -> bool {
        let ty = if signature.result == Slot::T { wider } else { self.term.ty };
        let mut widened = Term { ty, ..self.term.clone() };
        for (index, operand) in widened.operands.iter_mut().enumerate() {
            if signature.operand(index) == Some(Slot::T) {
                *operand = Term::opaque(wider);
            }
        }
        self.first(Stage::Select, &widened).is_some()
    }

    fn replace(&mut self, rules: Replacing) -> Option<Step<'a>> {
        self.first(rules.into(), self.term).map(|rule| rule.map_or(Step::Unknown, Step::Rule))
    }

    fn keep(&mut self) -> Option<Step<'a>> {
        let found = self.first(Stage::Select, self.term);
        let found = found.map(|rule| rule.map_or(Step::Unknown, |rule| Step::Stays(Some(rule))));
        found.or_else(|| self.is_direct().then_some(Step::Unknown))
    }

    fn rename(&mut self) -> Step<'a> {
        Step::Stays(None)
    }

    fn reshape(&mut self, step: Reshaping) -> Option<Step<'a>> {
        let is_on_registers = || {
            self.term
                .operands
                .iter()
                .chain([self.term])
                .all(|part| !part.ty.is_primitive() || self.class_of(part.ty).is_some())
        };
        (step != Reshaping::Intrinsic || !is_on_registers()).then_some(Step::ByShape)
    }

    fn refuse(&mut self) -> Step<'a> {
        let is_gap = match self.term.operator {
            // If it only lacks a feature, the error names that, and the target may turn it on.
            Some(intrinsic @ Operator::Intrinsic(index)) => {
                self.world.target.intrinsics[index].direct.is_none()
                    && !self.audit.rules_for(intrinsic).any(|rule| rule.stage == Stage::Select && rule.is_shallow)
            }
            // Other inexact nodes have checks of their own.
            _ => !is_inexact(self.op()),
        };
        if is_gap { Step::Gap } else { Step::Unknown }
    }
}
