//! Rules that repeat, hide or tie with one another. A target may replace a shared rule, so only its own are at fault.

use isel_dsl::{Diagnostic, Span};
use isel_nodes::Op;
use rustc_hash::FxHashSet;

use super::step::is_inexact;
use super::term::{Term, World, subsets};
use super::{Audit, ranges};
use crate::model::{Case, Expr, Key, Operator, Rule, Stage, Target};

/// The search for an input that two patterns match tries each attribute and constant below this, and those next to
/// the numbers in their guards.
const SMALL_NUMBERS: u64 = 64;
/// How many choices it tries for the constants before the last.
const MAX_CHOICES: usize = 256;

/// Whether `earlier` matches whatever `later` does.
fn hides(target: &Target, earlier: &Rule, later: &Rule) -> bool {
    let is_passed = |(key, cases): &(Key, Vec<Case>)| {
        later.tests.iter().any(|own| own.0 == *key && own.1.iter().all(|case| cases.contains(case)))
    };
    // Patterns that rank equally are better shown as a tie, with an input.
    let is_tie = earlier.rank == later.rank && earlier.stage == Stage::Select && later.stage == Stage::Select;
    let is_implied = |guard: &Expr| {
        later.guards.iter().any(|own| match (own, guard) {
            (Expr::Features(has), Expr::Features(needs)) => has & needs == *needs,
            _ => own == guard,
        })
    };
    earlier.tests.iter().all(is_passed)
        && earlier.guards.iter().all(|guard| is_implied(guard) || !is_tie && ranges::implies(target, later, guard))
}

/// Whether the operations and the types of two rules leave room for an input that matches both.
fn meet(a: &Rule, b: &Rule) -> bool {
    a.tests.iter().all(|(key, cases)| {
        b.tests.iter().all(|other| other.0 != *key || other.1.iter().any(|case| cases.contains(case)))
    })
}

/// Whether `other`, of an earlier step, takes every node that `rule` matches.
fn pre_empts(target: &Target, other: &Rule, rule: &Rule) -> bool {
    // The back end makes other nodes without asking the rewrites.
    let is_built = matches!(rule.root, Some(Operator::Op(op)) if op != Op::Copy && !is_inexact(op));
    let is_earlier = match other.stage {
        Stage::Rewrite => rule.stage != Stage::Rewrite,
        Stage::Select => other.is_shallow && !matches!(rule.stage, Stage::Select | Stage::Rewrite),
        _ => false,
    };
    is_built && is_earlier && hides(target, other, rule)
}

/// The place that tells `other` from `rule`: its `def`, or where they share that, a `defm`.
fn place_of(other: &Rule, rule: &Rule) -> Span {
    other.trail.iter().copied().find(|place| !rule.trail.contains(place)).unwrap_or(other.span)
}

/// The term, and then the same with each choice among `numbers` for its open constants but the last.
fn with_constants(term: Term, numbers: &[u64]) -> Vec<Term> {
    let settled = |term: &Term, number| {
        let mut term = term.clone();
        (term.settle_constant(number) && term.clone().settle_constant(0)).then_some(term)
    };
    let mut terms = vec![term];
    for index in 0..MAX_CHOICES {
        let Some(term) = terms.get(index).filter(|_| terms.len() < MAX_CHOICES).cloned() else { break };
        terms.extend(numbers.iter().filter_map(|&number| settled(&term, number)));
    }
    terms
}

impl Audit<'_> {
    pub(super) fn ambiguities(&self, rules: &[Rule], is_reached: &[bool], errors: &mut Vec<Diagnostic>) {
        let (mut found, mut can_win) = (vec![], FxHashSet::default());
        for group in self.by_root.values() {
            for (position, &(row, rule)) in group.iter().enumerate().filter(|(_, entry)| !self.is_shared(entry.1)) {
                let earlier = group[..position].iter().map(|entry| entry.1);
                let rivals: Vec<&Rule> = earlier
                    .filter(|other| other.stage == rule.stage && other.record != rule.record && meet(other, rule))
                    .collect();
                let hider = rivals.iter().copied().find(|other| hides(self.target, other, rule));
                let hider = hider
                    .or_else(|| group.iter().map(|entry| entry.1).find(|other| pre_empts(self.target, other, rule)));
                if hider.is_none() && is_reached[row] {
                    can_win.insert(rule.record);
                    found
                        .extend(rivals.iter().find_map(|other| self.tie(other, rule)).map(|error| (row, false, error)));
                    continue;
                }
                let mistake = |message| Diagnostic::new(rule.span, message);
                let error = match hider.or(rivals.first().copied()).map(|other| (other, place_of(other, rule))) {
                    Some((other, place)) if other.stage != rule.stage => {
                        let deed = if other.stage == Stage::Rewrite { "replaces it first" } else { "makes it legal" };
                        mistake("this rule never sees its node").label(place, format!("this one {deed}"))
                    }
                    Some((other, place))
                        if other.rank == rule.rank
                            && hides(self.target, other, rule)
                            && hides(self.target, rule, other) =>
                    {
                        mistake("this pattern is given twice").label(place, "also here")
                    }
                    Some((_, place)) => mistake("this pattern can never win").label(place, "this one matches first"),
                    None => mistake("this pattern can never win"),
                };
                found.push((row, true, error));
            }
        }
        // One order of a commutative pattern may be hidden while another is not.
        found.retain(|(row, is_hidden, _)| !is_hidden || !can_win.contains(&rules[*row].record));
        found.sort_by_key(|(row, ..)| *row);
        errors.extend(found.into_iter().map(|(row, _, error)| error.within(&rules[row].trail)));
    }

    fn tie(&self, earlier: &Rule, later: &Rule) -> Option<Diagnostic> {
        if earlier.rank != later.rank || later.stage != Stage::Select {
            return None;
        }
        let term = Term::witness(&[earlier, later], &[])?;
        let guards = || [earlier, later].into_iter().flat_map(|rule| &rule.guards);
        let mut landmarks = vec![];
        guards().for_each(|guard| guard.add_landmarks(self.target, &mut landmarks));
        let numbers: Vec<u64> = (0..SMALL_NUMBERS).chain(landmarks.iter().copied()).collect();
        let asked = earlier.tested_features(self.target) | later.tested_features(self.target);
        let chips = self.target.chips.iter().zip(&self.features).map(|(chip, &features)| (features, Some(&chip.name)));
        let mut chips: Vec<_> = if asked != 0 { chips.collect() } else { vec![(0, None)] };
        chips.dedup_by_key(|chip| chip.0 & asked);
        let is_tied = |world: &World, term: &Term| {
            // A better pattern may settle it.
            let is_better = |rule: &&Rule| rule.stage == later.stage && rule.rank < later.rank;
            let mut better = later.root.into_iter().flat_map(|root| self.rules_for(root)).filter(is_better);
            let matches = |rule| world.matches(rule, term) == Some(true);
            matches(earlier) && matches(later) && !better.any(matches)
        };
        let (terms, flags) =
            (with_constants(term, &landmarks), guards().map(|guard| guard.flags(self.target)).collect());
        let worlds = chips.into_iter().flat_map(|(features, chip)| {
            subsets(flags).map(move |flags| (World { flags, ..World::new(self.target, features) }, chip))
        });
        let mut cases = worlds.flat_map(|(world, chip)| terms.iter().map(move |term| (world, chip, term)));
        let (input, flags, chip) = cases.find_map(|(world, chip, term)| {
            let can_match = [earlier, later].iter().all(|rule| world.matches(rule, term) != Some(false));
            let mut tried =
                numbers.iter().take_while(|_| can_match).map(|&number| World { number: Some(number), ..world });
            Some((tried.find(|world| is_tied(world, term))?.show(term), world.flags, chip))
        })?;
        let flags = if flags.is_empty() { String::new() } else { format!(" with `{}`", flags.spelling()) };
        let chip = chip.map(|chip| format!(" on {chip}")).unwrap_or_default();
        let error = Diagnostic::new(later.span, format!("two patterns of equal cost match `{input}`{flags}{chip}"));
        Some(error.label(place_of(earlier, later), "the other one").help("give one a `Cost` or a `Priority`"))
    }
}
