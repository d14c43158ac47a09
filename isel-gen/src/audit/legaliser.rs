//! Follows a made-up node through the rules that are sure to replace it on one chip, to find gaps and loops.

use std::rc::Rc;

use isel_nodes::{Effect, MAX_RULE_DEPTH, Op, Type, float_bits, fold};
use rustc_hash::FxHashMap;

use super::Audit;
use super::step::Step;
use super::term::{Term, World};
use crate::model::{Action, Operator, Rule, Stage, TypeExpr};

const MAX_DEPTH: usize = MAX_RULE_DEPTH as usize;
/// How much of a value's making a rewrite can see.
const KEPT_LEVELS: usize = 3;

pub(super) struct Legaliser<'a> {
    audit: &'a Audit<'a>,
    pub world: World<'a>,
    /// Each node that has been built, whether it stays as it is, and its refusal.
    built: FxHashMap<Term, (bool, Option<Rc<str>>)>,
    /// The first reason why what has been built would be refused; empty for a gap.
    pub refusal: Option<Rc<str>>,
    /// The nodes that are being replaced, the outermost first.
    open: Vec<(Term, &'a Rule)>,
    /// The generic nodes that nothing covers.
    pub gaps: Vec<Term>,
    /// The intrinsics that nothing covers, each with the node and the rule that asked for it.
    pub stranded: Vec<(Term, Term, &'a Rule)>,
    pub cycles: Vec<Vec<(Term, &'a Rule)>>,
}

impl<'a> Legaliser<'a> {
    pub fn new(audit: &'a Audit<'a>, world: World<'a>) -> Self {
        let (built, refusal, open, gaps, stranded, cycles) = Default::default();
        Legaliser { audit, world, built, refusal, open, gaps, stranded, cycles }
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
        let (step, earlier) = (self.audit.step(self.world, term), self.refusal.take());
        match step {
            Step::Rule(rule) => {
                self.open.push((term.clone(), rule));
                self.act(&rule.action, rule.stage, term, &mut FxHashMap::default());
                self.open.pop();
            }
            Step::Gap => {
                match self.open.last() {
                    _ if term.op() != Op::Intrinsic => self.gaps.push(term.clone()),
                    asker => self.stranded.extend(asker.map(|(node, rule)| (term.clone(), node.clone(), *rule))),
                }
                self.refusal = Some("".into());
            }
            Step::Stays(_) | Step::ByShape | Step::Unknown => {}
        }
        let stays = self.built.entry(term.clone()).or_insert((matches!(step, Step::Stays(_)), self.refusal.clone())).0;
        self.refusal = earlier.or(self.refusal.take());
        stays
    }

    /// A constant with no register is made of parts, which no pattern sees as a constant.
    fn constant(&self, ty: Type, bits: Option<u64>) -> Term {
        let is_whole = self.world.target.class_of(ty).is_some() && !ty.is_vector();
        if is_whole { Term::constant(ty, bits) } else { Term::opaque(ty) }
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
            Action::Int(ty, number) => self.constant(self.world.ty(ty, root)?, self.world.evaluate(number, root)),
            Action::Float(ty, number) => {
                let ty = self.world.ty(ty, root)?;
                self.constant(ty, ty.is_float().then(|| float_bits(ty, *number) as u64))
            }
            Action::Width(ty, of, is_fraction) => {
                let of = self.world.ty(of, root)?.element();
                self.constant(
                    self.world.ty(ty, root)?,
                    Some(if *is_fraction { of.fraction_bits() } else { of.bits() }.into()),
                )
            }
            Action::Node(operator, ty, operands) => {
                let operands = all(self, operands)?;
                self.node(Term::node(*operator, self.world.ty(ty, root)?, operands), stage == Stage::Rewrite)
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
