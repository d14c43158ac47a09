//! That on each chip every operation on every type comes to instructions, or to a reason why it cannot.

use std::collections::{BTreeMap, BTreeSet};

use isel_dsl::{Diagnostic, Diagnostics};
use isel_nodes::{Class, Op, Slot, Type};

use super::Audit;
use super::legaliser::Legaliser;
use super::step::is_inexact;
use super::term::{Term, World};
use crate::model::{Action, Kind, Operator, Rule, Stage, Target, TypeExpr};

/// How many operations or chips a message names, and how many steps of a cycle it shows.
const NAMES_SHOWN: usize = 12;
const STEPS_SHOWN: usize = 3;

/// Indices of the audit's sets of features.
type Chips = BTreeSet<usize>;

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

fn listed(names: impl IntoIterator<Item = String>) -> String {
    let mut names: Vec<String> = names.into_iter().collect();
    if names.len() > NAMES_SHOWN {
        let more = format!("{} more", names.len() - NAMES_SHOWN + 1);
        names.splice(NAMES_SHOWN - 1.., [more]);
    }
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}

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

    pub(super) fn completeness(&self, rules: &[Rule], errors: &mut Diagnostics) {
        let nodes = self.nodes();
        let replacing = rules.iter().filter(|rule| !matches!(rule.stage, Stage::Select | Stage::Address(_)));
        let mut witnesses: Vec<Term> = replacing.filter_map(|rule| Term::witness(&[rule], &[])).collect();
        // A constant with no register is made of parts, which no pattern sees as a constant.
        witnesses.retain(|term| term.all(&|part| part.op() != Op::Const || self.target.class_of(part.ty).is_some()));
        let mut gaps: BTreeMap<(Op, Vec<Type>), Chips> = BTreeMap::new();
        let mut stranded = BTreeMap::new();
        for (chip, &(features, _)) in self.chips.iter().enumerate() {
            let mut missing = self.missing_essentials(World::new(self.target, features));
            missing.extend(self.missing_accesses(World::new(self.target, features)));
            for has_flags in [false, true] {
                let world = World { has_flags, ..World::new(self.target, features) };
                let mut legaliser = Legaliser::new(self, world);
                nodes.iter().for_each(|node| _ = legaliser.build(node));
                missing.extend(legaliser.gaps.iter().map(|gap| (gap.op(), types_of(gap))));
                for (intrinsic, node, rule) in &legaliser.stranded {
                    if !self.target.gaps.iter().any(|gap| gap.covers(node.op(), &types_of(node))) {
                        let key = (rule.span, world.show(intrinsic));
                        stranded.entry(key).or_insert((*rule, Chips::new())).1.insert(chip);
                    }
                }
                witnesses.iter().for_each(|node| _ = legaliser.build(node));
                legaliser.cycles.iter().for_each(|cycle| errors.push(self.cycle(world, cycle)));
            }
            for (op, types) in missing {
                let declared = if op == Op::Const { Op::Copy } else { op };
                if !self.target.gaps.iter().any(|gap| gap.covers(declared, &types)) {
                    // A float with no register is the whole trouble, whatever it is converted to.
                    let culprit =
                        types.iter().copied().filter(|&ty| ty.is_float() && self.target.class_of(ty).is_none()).max();
                    gaps.entry((op, culprit.map_or(types, |ty| vec![ty]))).or_default().insert(chip);
                }
            }
        }
        for ((span, intrinsic), (rule, chips)) in stranded {
            let message = format!("no pattern and no expansion for `{intrinsic}`{}", self.on(&chips));
            errors.push(Diagnostic::without_place(message).label(span, "this rule builds it").within(&rule.trail));
        }
        if self.target.classes.is_empty() && !gaps.is_empty() {
            let help = "start with `include \"prelude.td\"` and `def Word : RegisterClass<\"r\", [i32]>;`";
            return errors.push(Diagnostic::without_place("this description defines no register class").help(help));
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

    /// The copies that selection needs, and the nodes with effects for which the chip has no rule at all. A `Const`
    /// stands for the copy of one.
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
                let is_declared = self.target.gaps.iter().any(|gap| gap.covers(op, &[held]));
                missing.extend((rules().next().is_some() && !can_match && !is_declared).then(|| (op, vec![stored])));
            }
        }
        missing
    }

    /// Names the chips, unless they are all.
    fn on(&self, chips: &Chips) -> String {
        let is_among = |name: &str| chips.iter().any(|&chip| self.chips[chip].1.contains(&name));
        let names = self.target.chips.iter().map(|chip| chip.name.clone()).filter(|name| is_among(name));
        if chips.len() == self.chips.len() { String::new() } else { format!(" on {}", listed(names)) }
    }

    fn gap(&self, ops: &[Op], types: &[Vec<Type>], chips: &Chips) -> Diagnostic {
        let show = |types: &Vec<Type>| types.iter().map(|ty| format!("`{ty:?}`")).collect::<Vec<_>>().join(" to ");
        let name = |&op: &Op| if op == Op::Const { "`copy` of an `imm`".into() } else { format!("`{}`", op.name()) };
        let mut message = format!("no pattern and no expansion for {}", listed(ops.iter().map(name)));
        let first = if ops[0] == Op::Const { Op::Copy } else { ops[0] };
        if !types[0].is_empty() {
            message += &format!(" of {}", listed(types.iter().map(show)));
        }
        let mut error = Diagnostic::without_place(message + &self.on(chips));
        let has_types = |rule: &&Rule| types[0].iter().all(|ty| rule.example.iter().any(|example| example.1 == *ty));
        let is_gated = |rule: &&Rule| rule.guards.iter().any(|guard| guard.features(self.target) != 0);
        if let Some(rule) = self.rules_for(Operator::Op(first)).filter(has_types).find(is_gated) {
            error = error.label(rule.span, "this needs a feature that is lacking");
        }
        let ty = types[0].last().map(|ty| format!("{ty:?}")).unwrap_or_default();
        error.help(format!("add one, or declare the gap: `def : Lacks<[{}], [{ty}], \"reason\">;`", first.name()))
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
