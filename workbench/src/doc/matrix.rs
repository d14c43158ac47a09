//! For each chip, what becomes of each operation on each type.

use std::collections::{BTreeMap, BTreeSet};

use isel_backend::nodes::Type;
use isel_gen::Support;
use serde_json::{Value, json};

use super::{features, place};
use crate::Described;

/// The chips, and the matrices that they share. A target with no chips has one, with no name.
pub(super) fn all(described: &Described) -> (Value, Vec<Value>) {
    let model = &described.model;
    let mut chips: Vec<(&str, u128)> =
        model.target.chips.iter().map(|chip| (&*chip.name, model.features_of(chip))).collect();
    chips.extend(chips.is_empty().then_some(("", 0)));
    let (tested, mut sets) = (model.tested_features(), vec![]);
    let chip = |(name, own): (&str, u128)| {
        sets.extend((!sets.contains(&(own & tested))).then_some(own & tested));
        json!({ "name": name, "features": features(own), "matrix": sets.iter().position(|&set| set == own & tested) })
    };
    (chips.into_iter().map(chip).collect(), sets.into_iter().map(|set| matrix(described, set)).collect())
}

/// A conversion has a row for each type of its operand, and the columns are those of its result.
fn matrix(described: &Described, features: u128) -> Value {
    let operations = described.model.operations(&described.sources, features);
    let has_column = |ty: &Type| operations.iter().any(|operation| operation.types.last() == Some(ty));
    let columns: Vec<Type> = Type::NAMED.iter().copied().filter(has_column).collect();
    let conversions: BTreeSet<_> = operations.iter().filter(|own| own.types.len() > 1).map(|own| own.op).collect();
    let (mut rows, mut reasons) = (BTreeMap::new(), vec![]);
    for operation in &operations {
        let Some(column) = columns.iter().position(|ty| operation.types.last() == Some(ty)) else { continue };
        let from = Type::NAMED.iter().position(|ty| conversions.contains(&operation.op) && *ty == operation.types[0]);
        let (letter, reason) = match &operation.support {
            Support::Native => ("N", None),
            Support::Expanded => ("E", None),
            Support::Flagged => ("F", None),
            Support::Unsupported(reason) => {
                reasons.extend((!reasons.contains(&reason)).then_some(reason));
                ("U", reasons.iter().position(|&known| known == reason))
            }
        };
        let rule = operation.rule.map(|row| place(described, described.model.rules[row].span));
        rows.entry((operation.op, from)).or_insert(vec![Value::Null; columns.len()])[column] =
            json!([letter, rule, reason]);
    }
    let rows = rows.into_iter().map(|((op, from), cells)| {
        json!({ "name": op.name(), "from": from.map(|index| format!("{:?}", Type::NAMED[index])), "cells": cells })
    });
    let columns: Value = columns.iter().map(|ty| format!("{ty:?}")).collect();
    json!({ "columns": columns, "rows": rows.collect::<Value>(), "reasons": reasons })
}
