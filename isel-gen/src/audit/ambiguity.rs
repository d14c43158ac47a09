//! Rules that repeat, hide or tie with one another. A target may replace a shared rule, so only its own are at fault.

use isel_dsl::{Diagnostic, Diagnostics};
use rustc_hash::FxHashSet;

use super::Audit;
use super::term::{Term, World};
use crate::model::{Case, Expr, Key, Rule, Stage};

/// The search for an input that two patterns match tries each attribute and constant below this, and those next to
/// the numbers in their guards.
const SMALL_NUMBERS: u64 = 64;

/// Whether `earlier` matches whatever `later` does.
fn hides(earlier: &Rule, later: &Rule) -> bool {
    let is_passed = |(key, cases): &(Key, Vec<Case>)| {
        later.tests.iter().any(|own| own.0 == *key && own.1.iter().all(|case| cases.contains(case)))
    };
    let is_implied = |guard: &Expr| {
        later.guards.iter().any(|own| match (own, guard) {
            (Expr::Features(has), Expr::Features(needs)) => has & needs == *needs,
            _ => own == guard,
        })
    };
    earlier.tests.iter().all(is_passed) && earlier.guards.iter().all(is_implied)
}

/// Whether the operations and the types of two rules leave room for an input that matches both.
fn meet(a: &Rule, b: &Rule) -> bool {
    a.tests.iter().all(|(key, cases)| {
        b.tests.iter().all(|other| other.0 != *key || other.1.iter().any(|case| cases.contains(case)))
    })
}

impl Audit<'_> {
    pub(super) fn ambiguities(&self, rules: &[Rule], is_reached: &[bool], errors: &mut Diagnostics) {
        let (mut found, mut can_win) = (vec![], FxHashSet::default());
        for group in self.by_root.values() {
            for (position, &(row, rule)) in group.iter().enumerate().filter(|(_, entry)| !self.is_shared(entry.1)) {
                let earlier = group[..position].iter().map(|entry| entry.1);
                let rivals: Vec<&Rule> = earlier
                    .filter(|other| other.stage == rule.stage && other.record != rule.record && meet(other, rule))
                    .collect();
                let hider = rivals.iter().copied().find(|other| hides(other, rule));
                if hider.is_none() && is_reached[row] {
                    can_win.insert(rule.record);
                    found
                        .extend(rivals.iter().find_map(|other| self.tie(other, rule)).map(|error| (row, false, error)));
                    continue;
                }
                let error = match hider.or(rivals.first().copied()) {
                    Some(other) if other.rank == rule.rank && hides(other, rule) && hides(rule, other) => {
                        Diagnostic::new(rule.span, "this pattern is given twice").label(other.span, "also here")
                    }
                    other => other
                        .into_iter()
                        .fold(Diagnostic::new(rule.span, "this pattern can never win"), |error, other| {
                            error.label(other.span, "this one matches first")
                        }),
                };
                found.push((row, true, error));
            }
        }
        // One order of a commutative pattern may be hidden while another is not.
        found.retain(|(row, is_hidden, _)| !is_hidden || !can_win.contains(&rules[*row].record));
        found.sort_by_key(|(row, ..)| (rules[*row].span, *row));
        found.into_iter().for_each(|(row, _, error)| errors.push(error.within(&rules[row].trail)));
    }

    fn tie(&self, earlier: &Rule, later: &Rule) -> Option<Diagnostic> {
        if earlier.rank != later.rank || later.stage != Stage::Select {
            return None;
        }
        let term = Term::witness(&[earlier, later], &[])?;
        let guards = || [earlier, later].into_iter().flat_map(|rule| &rule.guards);
        let mut numbers: Vec<u64> = (0..SMALL_NUMBERS).collect();
        guards().for_each(|guard| guard.add_landmarks(self.target, &mut numbers));
        let needs_features = guards().any(|guard| guard.features(self.target) != 0);
        let chips = self.target.chips.iter().zip(&self.features).map(|(chip, &features)| (features, Some(&chip.name)));
        let mut chips: Vec<_> = if needs_features { chips.collect() } else { vec![(0, None)] };
        let asked = guards().fold(0, |all, guard| all | guard.features(self.target));
        chips.dedup_by_key(|chip| chip.0 & asked);
        let is_tied = |world: &World| {
            // A better pattern may settle it.
            let is_better = |rule: &&Rule| rule.stage == later.stage && rule.rank < later.rank;
            let mut better = later.root.into_iter().flat_map(|root| self.rules_for(root)).filter(is_better);
            let matches = |rule| world.matches(rule, &term) == Some(true);
            matches(earlier) && matches(later) && !better.any(matches)
        };
        let mut worlds = chips.into_iter().flat_map(|(features, chip)| {
            [false, true].map(|has_flags| (World { has_flags, ..World::new(self.target, features) }, chip))
        });
        let (world, chip) = worlds.find_map(|(world, chip)| {
            let can_match = [earlier, later].iter().all(|rule| world.matches(rule, &term) != Some(false));
            let tried = numbers.iter().take_while(|_| can_match);
            Some((tried.map(|&number| World { number: Some(number), ..world }).find(is_tied)?, chip))
        })?;
        let chip = chip.map(|chip| format!(" on {chip}")).unwrap_or_default();
        let error =
            Diagnostic::new(later.span, format!("two patterns of equal cost match `{}`{chip}", world.show(&term)));
        Some(error.label(earlier.span, "the other one").help("give one a `Cost` or a `Priority`"))
    }
}
