//! The names that can stand at the cursor. The editor narrows them down by what has been typed.

use std::collections::BTreeMap;

use isel_dsl::{Declared, Role};
use serde_json::{Value, json};

use super::navigate::kinds;
use super::workspace::View;

const KEYWORDS: &str = "assert bit bits class code dag def defm defset deftype defvar dump else false field foreach if in \
                        include int let list multiclass string then true";
const WORD: u8 = 1;
const FUNCTION: u8 = 3;
const KEYWORD: u8 = 14;

fn is_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_letter).len()..]
}

pub fn at(view: &View, at: u32) -> Value {
    let (index, typed) = (&view.analysis.index, &view.text()[..at as usize]);
    let before = typed.trim_end_matches(is_letter);
    let is_in_scope = |declared: &Declared| match declared.scope {
        Some(scope) => scope.file == view.file && (scope.start..=scope.end).contains(&at),
        None => declared.owner.is_none() && declared.role != Role::Defm,
    };
    let visible = || (0..index.declared.len()).filter(|&id| is_in_scope(&index.declared[id]));
    let is_begun = |declared: &Declared| declared.span.file == view.file && declared.span.start <= at;
    let record = index.declared.iter().rposition(|own| matches!(own.role, Role::Class | Role::Def) && is_begun(own));
    let own_fields = index.fields(record.as_slice());
    let all_fields =
        || (0..index.declared.len()).filter(|&id| index.declared[id].role == Role::Field).collect::<Vec<_>>();
    // The statement that is being typed is not in the index, so its own names are found as words.
    let paragraph = &before[before.rfind("\n\n").or(before.rfind("\n\r\n")).unwrap_or(0)..];
    let mut items: BTreeMap<&str, (u8, String)> = BTreeMap::new();
    let ids = if before.ends_with('!') {
        items.extend(isel_dsl::operators().map(|name| (name, (FUNCTION, String::new()))));
        vec![]
    } else if before.ends_with('$') {
        let names = paragraph
            .split('$')
            .skip(1)
            .filter_map(|rest| rest.trim_start_matches('{').split(|next| !is_letter(next)).next());
        items.extend(names.map(|name| (name, (WORD, String::new()))));
        vec![]
    } else if let Some(base) = before.strip_suffix('.') {
        let base = visible().chain(own_fields).rfind(|&id| index.declared[id].name == last_word(base));
        Some(index.fields(base.as_slice())).filter(|fields| !fields.is_empty()).unwrap_or_else(all_fields)
    } else if last_word(before.trim_end()) == "let" {
        all_fields()
    } else {
        items.extend(paragraph.split(|next| !is_letter(next)).map(|word| (word, (WORD, String::new()))));
        items.extend(KEYWORDS.split(' ').map(|word| (word, (KEYWORD, String::new()))));
        let made = view.analysis.records.iter().filter(|def| !def.has_no_name());
        items.extend(
            made.map(|def| (def.name(), (kinds(Role::Made).1, def.classes().last().unwrap_or_default().into()))),
        );
        own_fields.into_iter().chain(visible()).collect()
    };
    for declared in ids.into_iter().map(|id| &index.declared[id]) {
        let line = view.analysis.sources.place(declared.span);
        items.insert(&declared.name, (kinds(declared.role).1, line));
    }
    let items = items.into_iter().filter(|item| item.0.starts_with(|first: char| !first.is_ascii_digit()));
    items.map(|(label, (kind, detail))| json!({ "label": label, "kind": kind, "detail": detail })).collect()
}
