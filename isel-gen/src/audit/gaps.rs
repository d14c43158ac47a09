//! The messages for gaps and loops.

use std::collections::{BTreeMap, BTreeSet};

use isel_dsl::Diagnostic;
use isel_nodes::{Flags, Op, Type};

use super::Audit;
use super::term::{Term, World};
use crate::model::{Operator, Rule};

/// How many operations or chips a message names, and how many steps of a cycle it shows.
const NAMES_SHOWN: usize = 12;
const STEPS_SHOWN: usize = 3;

/// Indices of the audit's sets of features.
pub(super) type Chips = BTreeSet<usize>;

/// For each operation that is missing, with its types and the bits of its flags, the chips that lack it.
pub(super) type Gaps = BTreeMap<(Op, Vec<Type>, u32), Chips>;

fn listed(names: impl IntoIterator<Item = String>) -> String {
    let mut names: Vec<String> = names.into_iter().collect();
    if names.len() > NAMES_SHOWN {
        let more = format!("{} more", names.len() - NAMES_SHOWN + 1);
        names.splice(NAMES_SHOWN - 1.., [more]);
    }
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}

impl Audit<'_> {
    pub(super) fn is_homeless_float(&self, ty: Type) -> bool {
        ty.is_float() && self.target.class_of(ty).is_none()
    }

    /// Operations that lack the same types on the same chips share a message.
    pub(super) fn report(&self, gaps: Gaps, errors: &mut Vec<Diagnostic>) {
        if self.target.classes.is_empty() && !gaps.is_empty() {
            let help = "start with `include \"prelude.td\"` and `def Word : RegisterClass<\"r\", [i32]>;`";
            return errors.push(Diagnostic::without_place("this description defines no register class").help(help));
        }
        let mut by_op: BTreeMap<_, Vec<Vec<Type>>> = BTreeMap::new();
        for ((op, types, flags), chips) in gaps {
            let homeless = types.first().copied().filter(|&ty| self.is_homeless_float(ty));
            by_op.entry((op, chips, homeless, flags)).or_default().push(types);
        }
        let mut groups: Vec<(Vec<Op>, _)> = vec![];
        for ((op, chips, _, flags), types) in by_op {
            let case = (types, flags, chips);
            match groups.iter_mut().find(|group| group.1 == case) {
                Some(group) => group.0.push(op),
                None => groups.push((vec![op], case)),
            }
        }
        for (ops, (types, flags, chips)) in groups {
            errors.push(self.gap(&ops, &types, Flags::from_bits_retain(flags), &chips));
        }
    }

    /// Names the chips, unless they are all.
    pub(super) fn on(&self, chips: &Chips) -> String {
        let is_among = |name: &str| chips.iter().any(|&chip| self.chips[chip].1.contains(&name));
        let names = self.target.chips.iter().map(|chip| chip.name.clone()).filter(|name| is_among(name));
        if chips.len() == self.chips.len() { String::new() } else { format!(" on {}", listed(names)) }
    }

    fn gap(&self, ops: &[Op], types: &[Vec<Type>], flags: Flags, chips: &Chips) -> Diagnostic {
        let show = |types: &Vec<Type>| types.iter().map(|ty| format!("`{ty:?}`")).collect::<Vec<_>>().join(" to ");
        let name = |&op: &Op| if op == Op::Const { "`copy` of an `imm`".into() } else { format!("`{}`", op.name()) };
        let mut message = format!("no pattern and no expansion for {}", listed(ops.iter().map(name)));
        let first = if ops[0] == Op::Const { Op::Copy } else { ops[0] };
        if !types[0].is_empty() {
            message += &format!(" of {}", listed(types.iter().map(show)));
        }
        if !flags.is_empty() {
            message += &if flags.is_all() { " with flags".into() } else { format!(" with `{}`", flags.spelling()) };
        }
        let mut error = Diagnostic::without_place(message + &self.on(chips));
        let has_types = |rule: &&Rule| types[0].iter().all(|ty| rule.example.iter().any(|example| example.1 == *ty));
        let is_gated = |rule: &&Rule| rule.tested_features(self.target) != 0;
        if let Some(rule) = self.rules_for(Operator::Op(first)).filter(has_types).find(is_gated) {
            error = error.label(rule.span, "this needs a feature that is lacking");
        }
        let ty = types[0].last().map(|ty| format!("{ty:?}")).unwrap_or_default();
        error.help(format!("add one, or declare the gap: `def : Lacks<[{}], [{ty}], \"reason\">;`", first.name()))
    }

    /// Starts at the target's own rule, and at the same one whichever node led to the cycle.
    pub(super) fn cycle(&self, world: World, steps: &[(Term, &Rule)]) -> Diagnostic {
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
