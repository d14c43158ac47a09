//! Definitions, references and the outline.

use isel_dsl::{Declared, Role, Span};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::places;
use super::workspace::View;

/// A record that a `defm` makes is defined by that `defm`, and by the `def` in the multiclass.
pub fn definition(View { analysis, file }: &View, at: u32) -> Option<Value> {
    let line = |span| analysis.sources.line(span);
    let here = Span { file: *file, start: at, end: at };
    if let Some(include) = analysis.index.includes.iter().find(|own| own.0.file == *file && line(own.0) == line(here)) {
        return Some(json!([analysis.location(Span { file: include.1, start: 0, end: 0 })]));
    }
    let declared = &analysis.index.declared[*analysis.index.at(*file, at)?.1.first()?];
    let trail = analysis.records.find(&declared.name).filter(|_| declared.role == Role::Made).map(|def| def.trail());
    Some(trail.unwrap_or(&[declared.span]).iter().rev().map(|&span| analysis.location(span)).collect())
}

pub fn references(View { analysis, file }: &View, at: u32, with_declaration: bool) -> Option<Value> {
    let (index, (_, mut ids)) = (&analysis.index, analysis.index.at(*file, at)?);
    let contains =
        |outer: Span, inner: Span| outer.file == inner.file && outer.start <= inner.start && inner.end <= outer.end;
    if let Some(defm) = ids.iter().map(|&id| &index.declared[id]).find(|declared| declared.role == Role::Defm) {
        let made = index
            .declared
            .iter()
            .enumerate()
            .filter(|(_, made)| made.role == Role::Made && contains(made.span, defm.span));
        ids.extend(made.map(|made| made.0));
    }
    let declaration = ids.first().filter(|_| with_declaration).map(|&id| index.declared[id].span);
    let uses = index.uses.iter().filter(|used| ids.contains(&used.1)).map(|used| used.0);
    Some(declaration.into_iter().chain(uses).map(|span| analysis.location(span)).collect())
}

pub fn outline(view: &View) -> Value {
    let (all, mut children) = (&view.analysis.index.declared, FxHashMap::<Option<usize>, Vec<Value>>::default());
    // What a declaration holds comes after it.
    for (id, declared) in all.iter().enumerate().rev() {
        if declared.span.file != view.file || declared.scope.is_some() || declared.role == Role::Made {
            continue;
        }
        let (sources, mut own) = (&view.analysis.sources, children.remove(&Some(id)).unwrap_or_default());
        own.reverse();
        let bases: Vec<&str> = declared.bases.iter().map(|&base| all[base].name.as_str()).collect();
        children.entry(declared.owner).or_default().push(json!({
            "name": name(declared, sources.text(declared.span), &bases), "detail": bases.join(", "), "children": own,
            "kind": kinds(declared.role).0,
            "range": places::range(sources, declared.extent), "selectionRange": places::range(sources, declared.span),
        }));
    }
    children.remove(&None).unwrap_or_default().into_iter().rev().collect()
}

fn name(declared: &Declared, written: &str, bases: &[&str]) -> String {
    let keyword = if declared.role == Role::Defm { "defm" } else { "def" };
    match written.strip_prefix(keyword).map(str::trim) {
        _ if !declared.name.is_empty() => declared.name.clone(),
        Some("") | None => [&[keyword], &bases[..bases.len().min(1)]].concat().join(" : "),
        Some(computed) => computed.into(),
    }
}

/// The protocol's `SymbolKind` and `CompletionItemKind`.
pub fn kinds(role: Role) -> (u8, u8) {
    match role {
        Role::Class | Role::Type => (5, 7),
        Role::Multiclass => (11, 8),
        Role::Def | Role::Made => (14, 21),
        Role::Defm => (3, 9),
        Role::Variable | Role::Parameter => (13, 6),
        Role::Field => (8, 5),
    }
}
