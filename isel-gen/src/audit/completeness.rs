//! That on each chip every operation on every type comes to instructions, or to a reason why it cannot.

use std::collections::{BTreeMap, BTreeSet};

use isel_dsl::{Diagnostic, Diagnostics};
use isel_nodes::{Class, Effect, Op, Slot, Type};

use super::Audit;
use super::legaliser::Legaliser;
use super::term::{Term, World};
use crate::model::{Operator, Rule, Stage};

/// How many operations or chips a message names, and how many steps of a cycle it shows.
const NAMES_SHOWN: usize = 12;
const STEPS_SHOWN: usize = 3;

/// Indices of the audit's sets of features.
type Chips = BTreeSet<usize>;

/// The node of `op` with these types for `T` and `U`, if there is such a node.
fn instance(op: Op, t: Type, u: Type) -> Option<Term> {
    let signature = op.info().signature?;
    let is_sound = match op {
        Op::Trunc | Op::FpTrunc => t.bits() < u.bits(),
        Op::ZExt | Op::SExt | Op::AnyExt | Op::FpExt => t.bits() > u.bits(),
        Op::Bitcast => t != u && t.bits() == u.bits(),
        Op::Lo | Op::Hi | Op::Pair | Op::Bswap => t.bits() >= 16,
        Op::UCmp | Op::SCmp => t.bits() >= 2 && u.bits() >= 2,
        _ => true,
    };
    let fill = |slot: Slot| match slot {
        Slot::U | Slot::Address => u,
        Slot::Bool => Type::I1,
        Slot::Count => Type::I32,
        Slot::Half => t.half(),
        Slot::Fixed(ty) => ty,
        Slot::T | Slot::Lane => t,
    };
    let operands = || signature.operands.iter().map(|&slot| Term::opaque(fill(slot))).collect();
    (is_sound && signature.t.contains(t) && signature.u.contains(u))
        .then(|| Term::node(Operator::Op(op), fill(signature.result), operands()))
}

/// The types that a node is about, those of its operands first.
fn types_of(term: &Term) -> Vec<Type> {
    let Some(signature) = term.op().info().signature else { return vec![] };
    let slots = signature.operands.iter().zip(&term.operands).map(|(slot, operand)| (*slot, operand.ty));
    let slots = slots.chain([(signature.result, term.ty)]).filter(|(slot, _)| matches!(slot, Slot::T | Slot::U));
    slots.fold(vec![], |types, (_, ty)| if types.contains(&ty) { types } else { [types, vec![ty]].concat() })
}

fn listed(names: impl IntoIterator<Item = String>) -> String {
    let mut names: Vec<String> = names.into_iter().collect();
    if names.len() > NAMES_SHOWN {
        let more = format!("{} more", names.len() - NAMES_SHOWN + 1);
        names.splice(NAMES_SHOWN - 1.., [more]);
    }
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}

/// Whether the node's fate depends on its attributes or on the ABI, so that only the presence of a rule is checked.
fn is_inexact(op: Op) -> bool {
    op.info().effect != Effect::Pure || matches!(op, Op::ToGeneric | Op::FromGeneric)
}

impl Audit<'_> {
    /// Each pure node on scalars, and on the vectors that have registers.
    fn nodes(&self) -> Vec<Term> {
        let is_wanted =
            |ty: &Type| ty.is_int() || ty.is_float() || ty.is_vector() && self.target.class_of(*ty).is_some();
        let types: Vec<Type> = Type::NAMED.iter().copied().filter(is_wanted).collect();
        let mut nodes = vec![];
        for &op in
            Op::ALL.iter().filter(|&&op| !is_inexact(op) && !matches!(op, Op::BuildVector | Op::ExtractLane | Op::Copy))
        {
            let Some(signature) = op.info().signature else { continue };
            let has_u = signature.result == Slot::U || signature.operands.contains(&Slot::U);
            let types = || types.iter().copied().filter(|ty| op == Op::Bitcast || !ty.is_vector());
            for t in types() {
                let us = types().filter(|&u| has_u || u == t && signature.u == Class::Any);
                nodes.extend(us.filter_map(|u| instance(op, t, u)));
            }
        }
        nodes
    }

    pub(super) fn completeness(&self, rules: &[Rule], errors: &mut Diagnostics) {
        let nodes = self.nodes();
        let replacing = rules.iter().filter(|rule| !matches!(rule.stage, Stage::Select | Stage::Address(_)));
        let witnesses: Vec<Term> = replacing.filter_map(|rule| Term::witness(&[rule], &[])).collect();
        let mut gaps: BTreeMap<(Op, Vec<Type>), Chips> = BTreeMap::new();
        for (chip, &(features, _)) in self.chips.iter().enumerate() {
            let mut missing = self.missing_essentials(World::new(self.target, features));
            for has_flags in [false, true] {
                let world = World { has_flags, ..World::new(self.target, features) };
                let mut legaliser = Legaliser::new(self, world);
                nodes.iter().for_each(|node| _ = legaliser.build(node));
                missing.extend(legaliser.gaps.iter().map(|gap| (gap.op(), types_of(gap))));
                witnesses.iter().for_each(|node| _ = legaliser.build(node));
                legaliser.cycles.iter().for_each(|cycle| errors.push(self.cycle(world, cycle)));
            }
            for (op, types) in missing {
                if !self.target.gaps.iter().any(|gap| gap.covers(op, &types)) {
                    // A float with no register is the whole trouble, whatever it is converted to.
                    let culprit =
                        types.iter().copied().filter(|&ty| ty.is_float() && self.target.class_of(ty).is_none()).max();
                    gaps.entry((op, culprit.map_or(types, |ty| vec![ty]))).or_default().insert(chip);
                }
            }
        }
        // Operations that lack the same types on the same chips share a message.
        let mut by_op: BTreeMap<(Op, Chips, Option<Type>), Vec<Vec<Type>>> = BTreeMap::new();
        for ((op, types), chips) in gaps {
            let homeless = types.first().copied().filter(|&ty| ty.is_float() && self.target.class_of(ty).is_none());
            by_op.entry((op, chips, homeless)).or_default().push(types);
        }
        let mut groups: Vec<(Vec<Op>, Vec<Vec<Type>>, Chips)> = vec![];
        for ((op, chips, _), types) in by_op {
            match groups.iter_mut().find(|group| group.1 == types && group.2 == chips) {
                Some(group) => group.0.push(op),
                None => groups.push((vec![op], types, chips)),
            }
        }
        groups.iter().for_each(|(ops, types, chips)| errors.push(self.gap(ops, types, chips)));
    }

    /// The copies that selection needs, and the nodes with effects for which the chip has no rule at all.
    fn missing_essentials(&self, world: World) -> Vec<(Op, Vec<Type>)> {
        let is_possible = |rule: &Rule| {
            world.all(&rule.guards, &Term::opaque(Type::VOID)) != Some(false)
                || rule.guards.iter().all(|guard| guard.features(self.target) == 0)
        };
        let has_rule =
            |op| self.rules_for(Operator::Op(op)).any(|rule| rule.stage != Stage::Rewrite && is_possible(rule));
        // The back end makes any update of compare-and-swap.
        let is_needed = |op: &Op| op.info().signature.is_some() && is_inexact(*op) && !op.is_atomic_update();
        let effects = Op::ALL.iter().copied().filter(is_needed).filter(|&op| !has_rule(op)).map(|op| (op, vec![]));
        let can_copy = |&ty: &Type| {
            let copy = Term::node(Operator::Op(Op::Copy), ty, vec![Term::opaque(ty)]);
            self.rules_for(Operator::Op(Op::Copy))
                .any(|rule| rule.stage == Stage::Select && world.matches(rule, &copy) == Some(true))
        };
        let held = self.target.classes.iter().flat_map(|class| &class.types).copied();
        effects.chain(held.filter(|ty| ty.is_primitive() && !can_copy(ty)).map(|ty| (Op::Copy, vec![ty]))).collect()
    }

    fn gap(&self, ops: &[Op], types: &[Vec<Type>], chips: &Chips) -> Diagnostic {
        let show = |types: &Vec<Type>| types.iter().map(|ty| format!("`{ty:?}`")).collect::<Vec<_>>().join(" to ");
        let mut message =
            format!("no pattern and no expansion for {}", listed(ops.iter().map(|op| format!("`{}`", op.name()))));
        if !types[0].is_empty() {
            message += &format!(" of {}", listed(types.iter().map(show)));
        }
        let is_everywhere = chips.len() == self.chips.len();
        if !is_everywhere {
            let is_lacking = |name: &str| chips.iter().any(|&chip| self.chips[chip].1.contains(&name));
            let names = self.target.chips.iter().map(|chip| chip.name.clone()).filter(|name| is_lacking(name));
            message += &format!(" on {}", listed(names));
        }
        let mut error = Diagnostic::without_place(message);
        let has_types = |rule: &&Rule| types[0].iter().all(|ty| rule.example.iter().any(|example| example.1 == *ty));
        let is_gated = |rule: &&Rule| rule.guards.iter().any(|guard| guard.features(self.target) != 0);
        if let Some(rule) = self.rules_for(Operator::Op(ops[0])).filter(has_types).find(is_gated) {
            error = error.label(rule.span, "this needs a feature that is lacking");
        }
        let ty = types[0].last().map(|ty| format!("{ty:?}")).unwrap_or_default();
        error.help(format!("add one, or declare the gap: `def : Lacks<[{}], [{ty}], \"reason\">;`", ops[0].name()))
    }

    /// Starts at the target's own rule, and at the same one whichever node led to the cycle.
    fn cycle(&self, world: World, steps: &[(Term, &Rule)]) -> Diagnostic {
        let mut steps = steps.to_vec();
        let first = (0..steps.len()).min_by_key(|&index| (self.is_shared(steps[index].1), steps[index].1.span));
        steps.rotate_left(first.unwrap_or(0));
        let round: Vec<String> =
            steps.iter().chain(&steps[..1]).map(|step| format!("`{}`", step.0.op().name())).collect();
        let mut error = Diagnostic::without_place(format!("these rules loop: {}", round.join(" -> ")));
        for (term, rule) in steps.iter().take(STEPS_SHOWN) {
            error = error.label(rule.span, format!("replaces `{}`", world.show(term)));
        }
        error
    }
}
