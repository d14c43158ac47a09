//! Checks of the rules as a whole.

use isel_dsl::{Diagnostic, Diagnostics, Records, Sources};

use crate::decision::Matchers;
use crate::model::{Case, Key, Rule, Target};

/// A target may replace a shared rule, but a rule of its own that can never win is a mistake.
pub(crate) fn all(
    _: &Records,
    sources: &Sources,
    _: &Target,
    rules: &[Rule],
    matchers: &Matchers,
) -> Result<(), Diagnostics> {
    let (mut errors, is_reached) = (Diagnostics::default(), &matchers.is_reached);
    for (row, rule) in rules.iter().enumerate().filter(|&(row, _)| !is_reached[row]) {
        let is_variant = |(other, &is_reached): (&Rule, &bool)| is_reached && other.record == rule.record;
        if sources.file(rule.span).is_builtin || rules.iter().zip(is_reached).any(is_variant) {
            continue;
        }
        let overlaps = |(key, cases): &(Key, Vec<Case>)| {
            rule.tests.iter().any(|own| own.0 == *key && own.1.iter().any(|case| cases.contains(case)))
        };
        let hider = rules[..row]
            .iter()
            .find(|other| other.stage == rule.stage && other.guards.is_empty() && other.tests.iter().all(overlaps));
        let error = Diagnostic::new(rule.span, "this pattern can never win");
        errors.push(hider.into_iter().fold(error, |error, hider| error.label(hider.span, "this one matches first")));
    }
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}
