//! That on each chip every operation on every type comes to instructions, or to a reason why it cannot.

use std::collections::BTreeMap;

use isel_dsl::Diagnostic;
use isel_nodes::{Flags, Op, Type};

use super::Audit;
use super::gaps::{Chips, Gaps};
use super::legaliser::Legaliser;
use super::nodes::{instance, types_of};
use super::step::is_inexact;
use super::term::{Term, World, subsets};
use crate::model::{Action, Kind, Operator, Rule, Stage, Target, TypeExpr};

/// Whether a selection gives a matched value to an operand that takes only a register, or as its result.
fn needs_register(target: &Target, action: &Action<TypeExpr>) -> bool {
    match action {
        Action::Matched(_) => true,
        Action::Name(_, inner) => needs_register(target, inner),
        Action::Sequence(steps) => steps.iter().any(|step| needs_register(target, step)),
        Action::Instruction(index, operands) => {
            operands.iter().zip(&target.instructions[*index].ins).any(|(given, operand)| {
                needs_register(target, given)
                    && (matches!(operand.kind, Kind::Register(_)) || !matches!(given, Action::Matched(_)))
            })
        }
        _ => false,
    }
}

impl Audit<'_> {
    pub(super) fn completeness(&self, rules: &[Rule], errors: &mut Vec<Diagnostic>) {
        let (nodes, replacing) = (self.nodes(), rules.iter().filter(|rule| !rule.stage.selects()));
        let mut witnesses: Vec<Term> = replacing.filter_map(|rule| Term::witness(&[rule], &[])).collect();
        // A constant with no register is made of parts, which no pattern sees as a constant.
        witnesses.retain(|term| term.all(&|part| part.op() != Op::Const || self.target.class_of(part.ty).is_some()));
        // Any other flag can only make more rules match.
        let exact = rules.iter().filter(|rule| matches!(rule.root, Some(Operator::Op(op)) if !is_inexact(op)));
        let unwanted = exact.flat_map(|rule| &rule.guards).map(|guard| guard.unwanted_flags(self.target)).collect();
        let (mut gaps, mut stranded) = (Gaps::new(), BTreeMap::new());
        for (chip, &(features, _)) in self.chips.iter().enumerate() {
            let plain = World::new(self.target, features);
            let effects = self.missing_essentials(plain).into_iter().chain(self.missing_accesses(plain));
            let mut missing: BTreeMap<_, Flags> = effects.map(|gap| (gap, Flags::empty())).collect();
            for flags in subsets(unwanted).chain([Flags::all()]) {
                let mut legaliser = Legaliser::new(self, World { flags, ..plain });
                nodes.iter().for_each(|node| _ = legaliser.build(node));
                legaliser.gaps.iter().for_each(|gap| _ = missing.entry((gap.op(), types_of(gap))).or_insert(flags));
                for (intrinsic, node, rule) in &legaliser.stranded {
                    if !self.is_declared(node.op(), &types_of(node)) {
                        let operands = intrinsic.operands.iter().map(|operand| Term::opaque(operand.ty)).collect();
                        let key = (rule.span, plain.show(&Term { operands, ..intrinsic.clone() }));
                        stranded.entry(key).or_insert((*rule, Chips::new())).1.insert(chip);
                    }
                }
                witnesses.iter().for_each(|node| _ = legaliser.build(node));
                errors.extend(legaliser.cycles.iter().map(|cycle| self.cycle(plain, cycle)));
            }
            for ((op, types), flags) in missing {
                if !self.is_declared(if op == Op::Const { Op::Copy } else { op }, &types) {
                    // A float with no register is the whole trouble, whatever it is converted to.
                    let culprit = types.iter().copied().filter(|&ty| self.is_homeless_float(ty)).max();
                    gaps.entry((op, culprit.map_or(types, |ty| vec![ty]), flags.bits())).or_default().insert(chip);
                }
            }
        }
        for ((span, intrinsic), (rule, chips)) in stranded {
            let message = format!("no pattern and no expansion for `{intrinsic}`{}", self.on(&chips));
            errors.push(Diagnostic::without_place(message).label(span, "this rule builds it").within(&rule.trail));
        }
        self.report(gaps, errors);
    }

    /// Whether a `Lacks` names it.
    pub(super) fn is_declared(&self, op: Op, types: &[Type]) -> bool {
        self.target.gaps.iter().any(|gap| gap.covers(op, types))
    }

    /// The copies that selection needs, and the nodes with effects for which the chip has no rule at all. A `Const`
    /// stands for the copy of one.
    fn missing_essentials(&self, world: World) -> Vec<(Op, Vec<Type>)> {
        let is_possible = |rule: &Rule| {
            world.all(&rule.guards, &Term::opaque(Type::VOID)) != Some(false) || rule.tested_features(self.target) == 0
        };
        let has_rule =
            |op| self.rules_for(Operator::Op(op)).any(|rule| rule.stage != Stage::Rewrite && is_possible(rule));
        // The back end makes any update of compare-and-swap.
        let is_needed = |op: &Op| op.info().signature.is_some() && is_inexact(*op) && !op.is_atomic_update();
        let effects = Op::ALL.iter().copied().filter(is_needed).filter(|&op| !has_rule(op)).map(|op| (op, vec![]));
        let can_copy = |source: Term| {
            let is_constant = source.op() == Op::Const;
            let copy = Term::node(Operator::Op(Op::Copy), source.ty, vec![source]);
            let rules = self.rules_for(Operator::Op(Op::Copy)).filter(|rule| rule.stage == Stage::Select);
            // To put a constant in a register, the rule would need itself.
            let is_circular = |rule: &Rule| is_constant && needs_register(self.target, &rule.action);
            let mut tried = rules.map(|rule| (world.matches(rule, &copy), is_circular(rule)));
            tried.find(|tried| matches!(tried, (Some(true), _) | (None, true))).is_some_and(|tried| !tried.1)
        };
        let can_make = |ty: Type| match ty {
            Type::I1 => [0, 1].into_iter().all(|bits| can_copy(Term::constant(ty, Some(bits)))),
            _ => ty.is_vector() || can_copy(Term::constant(ty, None)),
        };
        let lacking = |ty: Type| match can_copy(Term::opaque(ty)) {
            true => (!can_make(ty)).then(|| (Op::Const, vec![ty])),
            false => Some((Op::Copy, vec![ty])),
        };
        effects.chain(self.held_types().filter_map(lacking)).collect()
    }

    fn held_types(&self) -> impl Iterator<Item = Type> {
        self.target.held_types().filter(|ty| ty.is_primitive())
    }

    /// The types that no rule can load, store or exchange, in any space and with any order. An integer with no register
    /// goes through the next wider one.
    fn missing_accesses(&self, world: World) -> Vec<(Op, Vec<Type>)> {
        let integers = || self.held_types().filter(|ty| ty.is_int() && ty.bits() >= 8);
        let narrow = [Type::I8, Type::I16, Type::I32].into_iter().filter(|&ty| self.target.class_of(ty).is_none());
        let narrow = narrow.filter_map(|ty| Some((ty, integers().filter(|wider| wider.bits() > ty.bits()).min()?)));
        let whole = self.held_types().filter(|ty| ty.element().bits() >= 8).map(|ty| (ty, ty));
        let mut missing = vec![];
        for (stored, held) in whole.chain(narrow) {
            let world = World { bytes: Some((stored.bits() / 8).into()), ..world };
            // Narrower exchanges are made of wider ones.
            let exchange = (stored == held && held.is_int() && held.bits() >= 32).then_some(Op::CmpXchg);
            for op in [Op::Load, Op::Store].into_iter().chain(exchange) {
                let rules = || self.rules_for(Operator::Op(op)).filter(|rule| rule.stage != Stage::Rewrite);
                let mut nodes = integers().filter_map(|address| instance(op, held, address));
                let can_match = nodes.any(|node| rules().any(|rule| world.matches(rule, &node) != Some(false)));
                let is_declared = self.is_declared(op, &[held]);
                missing.extend((rules().next().is_some() && !can_match && !is_declared).then(|| (op, vec![stored])));
            }
        }
        missing
    }
}
