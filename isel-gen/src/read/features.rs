//! Features, each after those that it names.

use isel_dsl::{Def, Diagnostic, RecordId, Records};
use rustc_hash::FxHashSet;

use super::{Fields, Guard, as_def, guard, parts};
use crate::model::{Feature, Target};
use crate::{MAX_PARTS, Result};

const MAX_FEATURES: usize = u128::BITS as usize;

/// The order of the records will not do, since an instance such as `Sm<80>` is made after the feature that names it.
pub(super) fn in_order(records: &Records) -> Vec<Def<'_>> {
    fn add<'a>(def: Def<'a>, seen: &mut FxHashSet<RecordId>, order: &mut Vec<Def<'a>>) {
        if !seen.insert(def.id) {
            return;
        }
        let named = def.optional("Condition").into_iter().flat_map(|(value, _)| parts(value).take(MAX_PARTS));
        for other in named.filter_map(|part| as_def(def.records, part)).filter(|other| other.is("Feature")) {
            add(other, seen, order);
        }
        order.push(def);
    }
    let (mut seen, mut order) = (FxHashSet::default(), vec![]);
    records.of_class("Feature").for_each(|def| add(def, &mut seen, &mut order));
    order
}

/// The mistake of having too many.
pub(super) fn excess(records: &Records) -> Option<Diagnostic> {
    let def = records.of_class("Feature").nth(MAX_FEATURES)?;
    Some(Diagnostic::new(def.span(), format!("a target has at most {MAX_FEATURES} features")).within(def.trail()))
}

impl Target {
    pub(super) fn feature(&self, def: Def) -> Result<Feature> {
        let (condition, span) = def.typed("Condition", "a condition", Some)?;
        let condition = Guard::on_settings(def.records, self).read(condition, span)?;
        let grants = def.records("Grants")?.into_iter().filter_map(guard::flag).collect();
        let (name, is_anonymous) = (def.name().into(), def.is_anonymous());
        Ok(Feature { name, is_anonymous, text: def.string("Text")?, condition, grants })
    }
}
