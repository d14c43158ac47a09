//! Checks of the rules as a whole: that none is useless, that the choice among them is never left to chance, that
//! they cover every operation, that they end, and that each is right. Also that no two encodings overlap.

mod ambiguity;
mod completeness;
mod encodings;
mod gaps;
mod legaliser;
pub(crate) mod meaning;
mod nodes;
mod ranges;
mod step;
mod support;
mod term;

use isel_dsl::{Diagnostics, Sources};
use isel_nodes::Op;
use rustc_hash::FxHashMap;

use crate::decision::Matchers;
use crate::model::{Operator, Rule, Target};
use crate::{Model, mistakes};
pub use support::{Operation, Support};
use term::World;

struct Audit<'a> {
    sources: &'a Sources,
    target: &'a Target,
    /// The rules for each root, the best first, each with its place among all rules.
    by_root: FxHashMap<Operator, Vec<(usize, &'a Rule)>>,
    /// The features of each of the target's chips.
    features: Vec<u128>,
    /// Each set of features that some chips have, as far as rules for generic nodes test them.
    chips: Vec<(u128, Vec<&'a str>)>,
}

pub(crate) fn all(sources: &Sources, model: &Model, matchers: &Matchers) -> Result<(), Diagnostics> {
    let Model { target, rules, .. } = model;
    let (audit, mut errors) = (Audit::new(sources, target, rules), vec![]);
    audit.encodings(&mut errors);
    audit.ambiguities(rules, &matchers.is_reached, &mut errors);
    audit.meanings(model, &mut errors);
    audit.completeness(rules, &mut errors);
    mistakes::report(errors, sources)
}

fn tested_features(target: &Target, rules: &[Rule]) -> u128 {
    let generic = rules.iter().filter(|rule| matches!(rule.root, Some(Operator::Op(_))));
    generic.fold(0, |all, rule| all | rule.tested_features(target))
}

impl<'a> Audit<'a> {
    fn new(sources: &'a Sources, target: &'a Target, rules: &'a [Rule]) -> Self {
        let features = target.chips.iter().map(|chip| World::features_of(target, chip)).collect();
        let mut audit = Audit { sources, target, by_root: FxHashMap::default(), features, chips: vec![] };
        let tested = tested_features(target, rules);
        for (row, rule) in rules.iter().enumerate() {
            // The rules of address modes have no root of their own.
            audit.by_root.entry(rule.root.unwrap_or(Operator::Op(Op::Nop))).or_default().push((row, rule));
        }
        for (chip, features) in target.chips.iter().zip(&audit.features) {
            match audit.chips.iter_mut().find(|known| known.0 == features & tested) {
                Some(known) => known.1.push(&chip.name),
                None => audit.chips.push((features & tested, vec![&chip.name])),
            }
        }
        if audit.chips.is_empty() {
            audit.chips.push((0, vec![]));
        }
        audit
    }

    fn rules_for(&self, operator: Operator) -> impl Iterator<Item = &'a Rule> {
        self.by_root.get(&operator).into_iter().flatten().map(|entry| entry.1)
    }

    fn is_shared(&self, rule: &Rule) -> bool {
        self.sources.file(rule.span).is_builtin
    }
}
