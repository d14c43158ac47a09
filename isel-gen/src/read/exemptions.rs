//! That `Unprinted`, `Unencoded` and `Shortened` name only what exists.
//!
//! A class may list an operand that only some of its instructions have, so a name is wrong only if none of them has it.

use std::collections::{BTreeMap, BTreeSet};

use isel_dsl::{Def, Diagnostic, Records, Span};

use super::Fields;
use crate::model::{Instruction, Target};

const FIELDS: [&str; 3] = ["Unprinted", "Unencoded", "Shortened"];

/// One list as it is written, over all the instructions that take it.
#[derive(Default)]
struct List<'a> {
    /// Each name, with the first instruction that lists it.
    listed: BTreeMap<&'a str, Def<'a>>,
    known: BTreeSet<String>,
}

pub(super) fn check(records: &Records, target: &Target, errors: &mut Vec<Diagnostic>) {
    let mut lists = BTreeMap::<(Span, &str), List>::new();
    for (instruction, field) in target.instructions.iter().flat_map(|each| FIELDS.map(|field| (each, field))) {
        let def = records.get(instruction.record);
        let (Ok(names), Some((_, span))) = (def.strings(field), def.field(field)) else { continue };
        for name in &names {
            lists.entry((span, field)).or_default().listed.entry(name).or_insert(def);
        }
        if let Some(list) = lists.get_mut(&(span, field)) {
            list.known.extend(listable(target, instruction, field));
        }
    }
    for ((span, field), List { listed, known }) in lists {
        for (name, def) in listed.into_iter().filter(|(name, _)| !known.contains(*name)) {
            let error = Diagnostic::new(span, format!("`{name}` is `{field}`, but is not an operand"));
            errors.push(error.suggest(name, known.iter().map(String::as_str)).within(def.trail()));
        }
    }
}

fn listable(target: &Target, instruction: &Instruction, field: &str) -> Vec<String> {
    if field == "Unprinted" {
        return instruction.outs.iter().chain(&instruction.ins).map(|operand| operand.name.clone()).collect();
    }
    let modifiers = instruction.modifiers.iter().filter(|_| field == "Unencoded");
    let inputs = target.encoder_inputs(instruction).into_iter().map(|input| input.0);
    inputs.chain(modifiers.map(|&modifier| target.modifiers[modifier].name.clone())).collect()
}
