//! Follows a made-up node through the steps of the back end's `Builder::build`, for one chip.
//!
//! Only rules that are sure to match are followed. The steps that the back end takes by the shape of types alone are
//! not: all that they build is among the nodes that the check of completeness starts from.

use std::rc::Rc;

use isel_nodes::{Effect, Op, Slot, Type, float_bits, fold};
use rustc_hash::FxHashMap;

use super::Audit;
use super::term::{Term, World};
use crate::model::{Action, Derivation, Operator, Rule, Stage, TypeExpr};

/// As in the back end, which refuses what goes deeper.
const MAX_DEPTH: usize = 200;
/// How much of a value's making a rewrite can see.
const KEPT_LEVELS: usize = 3;

pub(super) struct Legaliser<'a> {
    audit: &'a Audit<'a>,
    world: World<'a>,
    /// Each node that has been built, whether it stays as it is, and its refusal.
    built: FxHashMap<Term, (bool, Option<Rc<str>>)>,
    /// The first reason why what has been built would be refused; empty for a gap.
    pub refusal: Option<Rc<str>>,
    /// A rule that is taken to match, whatever its guards say.
    assumed: Option<&'a Rule>,
    /// The nodes that are being replaced, the outermost first.
    open: Vec<(Term, &'a Rule)>,
    /// The nodes that nothing covers.
    pub gaps: Vec<Term>,
    pub cycles: Vec<Vec<(Term, &'a Rule)>>,
}

pub(super) enum Step<'a> {
    Stays,
    ByShape,
    Rule(&'a Rule),
    Gap,
}

impl<'a> Legaliser<'a> {
    pub fn new(audit: &'a Audit<'a>, world: World<'a>) -> Self {
        let (built, refusal, open, gaps, cycles) = Default::default();
        Legaliser { audit, world, built, refusal, assumed: None, open, gaps, cycles }
    }

    /// Tells whether the node stays as it is.
    pub fn build(&mut self, term: &Term) -> bool {
        if let Some((stays, refusal)) = self.built.get(term) {
            self.refusal = self.refusal.take().or(refusal.clone());
            return *stays;
        } else if let Some(start) = self.open.iter().position(|open| open.0 == *term) {
            self.cycles.push(self.open[start..].to_vec());
            return false;
        } else if self.open.len() == MAX_DEPTH {
            let last = self.open[MAX_DEPTH - 1].1;
            let start = self.open[..MAX_DEPTH - 1].iter().rposition(|open| std::ptr::eq(open.1, last));
            self.cycles.push(self.open[start.map_or(0, |start| start + 1)..].to_vec());
            return false;
        } else if !self.cycles.is_empty() && self.open.len() > MAX_DEPTH / 10 {
            // Rules that are known to run away could branch at every level.
            return false;
        }
        let (step, earlier) = (self.step(term), self.refusal.take());
        match step {
            Step::Rule(rule) => {
                self.open.push((term.clone(), rule));
                self.act(&rule.action, rule.stage, term, &mut FxHashMap::default());
                self.open.pop();
            }
            Step::Gap => {
                self.gaps.push(term.clone());
                self.refusal = Some("".into());
            }
            Step::Stays | Step::ByShape => {}
        }
        let stays = self.built.entry(term.clone()).or_insert((matches!(step, Step::Stays), self.refusal.clone())).0;
        self.refusal = earlier.or(self.refusal.take());
        stays
    }

    pub fn first(&self, stage: Stage, term: &Term) -> Option<&'a Rule> {
        let mut rules = self.audit.rules_for(term.operator?);
        rules.find(|rule| {
            rule.stage == stage
                && (stage != Stage::Select || rule.is_shallow)
                && (self.assumed.is_some_and(|assumed| std::ptr::eq(assumed, *rule))
                    || self.world.matches(rule, term) == Some(true))
        })
    }

    /// Whether nothing is sure to come before `rule`, for a node that it matches.
    pub fn would_try(self, rule: &'a Rule, term: &Term) -> bool {
        matches!(Legaliser { assumed: Some(rule), ..self }.step(term), Step::Rule(first) if std::ptr::eq(first, rule))
    }

    fn has_register(&self, ty: Type) -> bool {
        self.world.target.class_of(ty).is_some()
    }

    fn next_wider(&self, ty: Type) -> Option<Type> {
        let held = self.world.target.classes.iter().flat_map(|class| &class.types).copied();
        let wider = held
            .filter(|other| other.bits() > ty.bits() && if ty.is_int() { other.is_int() } else { other.is_float() });
        let rounded = (ty.is_int() && !ty.bits().is_power_of_two()).then(|| Type::int(ty.bits().next_power_of_two()));
        wider.min_by_key(|other| other.bits()).or(rounded)
    }

    pub fn step(&self, term: &Term) -> Step<'a> {
        let (op, class) = (term.op(), |ty| self.world.target.class_of(ty));
        let source = term.operands.first().map_or(term.ty, |first| first.ty);
        if let Some(rule) = self.first(Stage::Rewrite, term) {
            return Step::Rule(rule);
        } else if self.first(Stage::Select, term).is_some()
            || op == Op::Bitcast && class(term.ty).is_some() && class(term.ty) == class(source)
        {
            return Step::Stays;
        }
        // What such a node needs depends on its attributes, which no made-up node has.
        let is_exact =
            op.info().effect == Effect::Pure && !matches!(op, Op::Intrinsic | Op::ToGeneric | Op::FromGeneric);
        if !is_exact {
            return Step::ByShape;
        } else if let Some(rule) = self.first(Stage::Expand, term) {
            return Step::Rule(rule);
        }
        let has_parts =
            !self.has_register(term.ty) || term.operands.iter().any(|operand| !self.has_register(operand.ty));
        let is_halves = |ty: Type| ty.is_int() && !self.has_register(ty) && self.next_wider(ty).is_none();
        let is_whole = |ty: Type| ty.is_int() || self.has_register(ty);
        match op {
            Op::Bitcast if is_whole(source) && is_whole(term.ty) && (source.is_int() || term.ty.is_int()) => {
                return Step::Gap;
            }
            Op::Bitcast | Op::BuildVector | Op::ExtractLane => return Step::ByShape,
            Op::Select if has_parts && self.has_register(source) => return Step::ByShape,
            _ if term.ty.is_vector() || source.is_vector() => return Step::ByShape,
            Op::Trunc | Op::ZExt | Op::SExt | Op::AnyExt if has_parts => return Step::ByShape,
            Op::Lo | Op::Hi if is_halves(source) => return Step::ByShape,
            Op::Pair if is_halves(term.ty) => return Step::ByShape,
            _ => {}
        }
        let t =
            op.info().signature.and_then(|signature| signature.find(Slot::T, term.ty, |index| term.operands[index].ty));
        let has_wider = t.is_some_and(|t| self.next_wider(t).is_some());
        let first_choice = match t {
            Some(t) if is_halves(t) => Some(Stage::Split),
            Some(t) if t.is_int() && !self.has_register(t) || self.is_legal_when_wider(term, t) => Some(Stage::Promote),
            _ => None,
        };
        let mut stages =
            [first_choice, Some(Stage::ExpandAny), has_wider.then_some(Stage::Promote)].into_iter().flatten();
        stages.find_map(|stage| self.first(stage, term)).map_or(Step::Gap, Step::Rule)
    }

    fn is_legal_when_wider(&self, term: &Term, t: Type) -> bool {
        let Some(signature) = term.op().info().signature else { return false };
        std::iter::successors(self.next_wider(t), |&ty| self.next_wider(ty)).any(|wider| {
            let mut widened = Term { ty: if signature.result == Slot::T { wider } else { term.ty }, ..term.clone() };
            for (index, operand) in widened.operands.iter_mut().enumerate() {
                if signature.operand(index) == Some(Slot::T) {
                    *operand = Term::opaque(wider);
                }
            }
            self.first(Stage::Select, &widened).is_some()
        })
    }

    pub fn ty(&self, expression: &TypeExpr, root: &Term) -> Option<Type> {
        match expression {
            TypeExpr::Concrete(ty) => Some(*ty),
            TypeExpr::Of(path) => root.at(path).map(|part| part.ty),
            TypeExpr::Derived(derivation, base) => {
                let base = self.ty(base, root)?;
                match derivation {
                    Derivation::Half => (base.bits() >= 2).then(|| base.half()),
                    Derivation::Double => (base.bits() <= Type::MAX_INT_BITS / 2).then(|| Type::int(2 * base.bits())),
                    Derivation::Lane => Some(base.element()),
                    Derivation::AsInt => Some(base.as_int()),
                    Derivation::Wider => Some(self.next_wider(base).unwrap_or(base)),
                }
            }
        }
    }

    /// A constant with no register is made of parts, which no pattern sees as a constant.
    fn constant(&self, ty: Type, bits: Option<u64>) -> Term {
        if self.has_register(ty) && !ty.is_vector() { Term::constant(ty, bits) } else { Term::opaque(ty) }
    }

    /// The value of an action; `None` if it ends in an error that the description or a limit gives.
    fn act(
        &mut self,
        action: &Action<TypeExpr>,
        stage: Stage,
        root: &Term,
        names: &mut FxHashMap<usize, Term>,
    ) -> Option<Term> {
        let mut all = |this: &mut Self, actions: &[Action<TypeExpr>]| {
            actions.iter().map(|action| this.act(action, stage, root, names)).collect::<Option<Vec<_>>>()
        };
        Some(match action {
            Action::Matched(path) => root.at(path)?.clone(),
            Action::Named(name) => names.get(name)?.clone(),
            Action::Name(name, inner) => {
                let value = self.act(inner, stage, root, names)?;
                names.entry(*name).insert_entry(value).get().clone()
            }
            Action::Int(ty, number) => self.constant(self.ty(ty, root)?, self.world.evaluate(number, root)),
            Action::Float(ty, number) => {
                let ty = self.ty(ty, root)?;
                self.constant(ty, ty.is_float().then(|| float_bits(ty, *number) as u64))
            }
            Action::Width(ty, of, is_fraction) => {
                let of = self.ty(of, root)?.element();
                self.constant(
                    self.ty(ty, root)?,
                    Some(if *is_fraction { of.fraction_bits() } else { of.bits() }.into()),
                )
            }
            Action::Node(operator, ty, operands) => {
                let operands = all(self, operands)?;
                self.node(Term::node(*operator, self.ty(ty, root)?, operands), stage == Stage::Rewrite)
            }
            Action::Sequence(steps) => all(self, steps)?.pop()?,
            Action::Loop(carried, next, again) => {
                for (name, first) in carried {
                    let ty = self.act(first, stage, root, names)?.ty;
                    names.insert(*name, Term::opaque(ty));
                }
                next.iter().chain([&**again]).map(|action| self.act(action, stage, root, names)).last()??
            }
            Action::Refuse(reason) => {
                self.refusal.get_or_insert(reason.as_str().into());
                return None;
            }
            Action::Instruction(..) | Action::Mode(..) => return None,
        })
    }

    /// Builds a node of a result. Only rewrites go on to look into what they have made.
    fn node(&mut self, mut term: Term, is_seen_into: bool) -> Term {
        if let (Op::Trunc | Op::ZExt | Op::SExt | Op::AnyExt | Op::Bitcast | Op::Copy, [only]) =
            (term.op(), &term.operands[..])
        {
            if only.ty == term.ty {
                return only.clone();
            } else if term.ty.bits() < only.ty.bits() {
                term.operator = Some(Operator::Op(Op::Trunc));
            } else if term.op() == Op::Trunc {
                term.operator = Some(Operator::Op(Op::AnyExt));
            }
        }
        let is_constant = |operand: &Term| operand.op() == Op::Const;
        if !term.operands.is_empty() && term.operands.iter().all(is_constant) && term.op().info().effect == Effect::Pure
        {
            let known: Option<Vec<_>> = term.operands.iter().map(|operand| Some((operand.ty, operand.bits?))).collect();
            return self.constant(term.ty, known.and_then(|known| fold(term.op(), term.ty, &known)));
        } else if term.op().info().commutative && is_constant(&term.operands[0]) {
            term.operands.swap(0, 1);
        }
        cut(&mut term, KEPT_LEVELS);
        if self.build(&term) && is_seen_into { term } else { Term::opaque(term.ty) }
    }
}

fn cut(term: &mut Term, levels: usize) {
    if levels == 0 && !term.operands.is_empty() {
        *term = Term::opaque(term.ty);
    }
    term.operands.iter_mut().for_each(|operand| cut(operand, levels - 1));
}
