//! Records that differ in the description, but that generated code or a user could not tell apart.

use heck::ToSnakeCase;
use isel_dsl::{Def, Diagnostic, Records};
use rustc_hash::FxHashMap;

use super::Fields;

/// The classes whose records become types beside the builders, and the types that the builders need for themselves.
const TYPES: &[&str] = &["RegisterClass", "Modifier", "AddressMode", "BestOf"];
const RESERVED: [&str; 4] = ["code", "opcode", "operand", "symbol"];
/// The classes whose records become Rust items of one kind.
const NAMESPACES: [&[&str]; 5] = [&["Inst"], &["Intrinsic"], &["Setting"], &["Feature"], TYPES];

pub(super) fn check(records: &Records, errors: &mut Vec<Diagnostic>) {
    for classes in NAMESPACES {
        let defs = classes.iter().flat_map(|class| records.of_class(class)).filter(|def| !def.is_anonymous());
        for (def, other, name) in repeats(defs, |def| def.name().to_snake_case()) {
            let message = format!("`{}` and `{}` are both `{name}` in Rust", def.name(), other.name());
            errors.push(Diagnostic::new(def.span(), message).label(other.span(), "the other one").within(def.trail()));
        }
    }
    for def in TYPES.iter().flat_map(|class| records.of_class(class)) {
        if RESERVED.contains(&&*def.name().to_snake_case()) {
            errors.push(Diagnostic::new(def.span(), format!("the generated Rust needs the name `{}`", def.name())));
        }
    }
    for class in ["Chip", "Scope"] {
        for (def, other, name) in repeats(records.of_class(class), |def| def.string("Name").unwrap_or_default()) {
            let message = format!("the {} `{name}` is declared twice", class.to_lowercase());
            errors.push(Diagnostic::new(def.span(), message).label(other.span(), "also here").within(def.trail()));
        }
    }
}

/// Each record that has the key of an earlier one, with that one and the key.
fn repeats<'a>(defs: impl Iterator<Item = Def<'a>>, key: fn(Def) -> String) -> Vec<(Def<'a>, Def<'a>, String)> {
    let mut known = FxHashMap::default();
    defs.filter_map(|def| known.insert(key(def), def).map(|other| (def, other, key(def)))).collect()
}
