//! What a name stands for: a record's resolved fields, what a `defm` expands to, or a declaration as it is written.

use isel_dsl::{Declared, Def, Role, Span};
use serde_json::{Value, json};

use super::places;
use super::workspace::{Analysis, View};
use crate::table::shortened;

const LINES: usize = 40;
const WIDTH: usize = 400;

pub fn at(View { analysis, file }: &View, at: u32) -> Option<Value> {
    let (span, ids) = analysis.index.at(*file, at)?;
    let declared = &analysis.index.declared[*ids.first()?];
    let made: Vec<Def> = match declared.role {
        Role::Def | Role::Made if span != declared.span => analysis.records.find(&declared.name).into_iter().collect(),
        Role::Def | Role::Made | Role::Defm => {
            analysis.records.iter().filter(|&def| is_made_at(analysis, def, span)).collect()
        }
        _ => vec![],
    };
    let mut lines = match made[..] {
        [] => written(analysis, declared),
        [only] => fields(only),
        _ => [format!("// Expands to {} records.", made.len())].into_iter().chain(made.iter().map(summary)).collect(),
    };
    if lines.len() > LINES {
        let more = format!("// … and {} more", lines.len() - LINES + 1);
        lines.splice(LINES - 1.., [more]);
    }
    let lines = comment_above(analysis, declared.span).into_iter().chain(lines);
    let code = lines.map(|line| shortened(&line, WIDTH)).collect::<Vec<_>>().join("\n");
    // Nothing in the description can end this fence.
    let fence = "`".repeat(3 + code.split(|letter| letter != '`').map(str::len).max().unwrap_or(0));
    let contents = json!({ "kind": "markdown", "value": format!("{fence}tablegen\n{code}\n{fence}") });
    Some(json!({ "contents": contents, "range": places::range(&analysis.sources, span) }))
}

/// An instance such as `Imm<i32>` is a record too, but not one that a `defm` is said to make.
fn is_made_at(analysis: &Analysis, def: Def, name: Span) -> bool {
    let holds = |head: &Span| head.file == name.file && head.start <= name.start && name.end <= head.end;
    def.trail().iter().any(holds)
        && analysis.sources.text(def.span()).split([' ', '\t', '\r', '\n']).next() == Some("def")
}

fn fields(def: Def) -> Vec<String> {
    let classes: Vec<&str> = def.classes().collect();
    let head = format!("def {}{}{} {{", def.name(), if classes.is_empty() { "" } else { " : " }, classes.join(", "));
    let field =
        |name| Some(format!("  {} {name} = {};", def.field_type(name)?, def.records.readable(def.field(name)?.0)));
    [head].into_iter().chain(def.field_names().filter_map(field)).chain(["}".into()]).collect()
}

fn summary(def: &Def) -> String {
    let telling = ["Asm", "Source", "Name"]
        .into_iter()
        .chain(def.field_names())
        .find_map(|name| Some((name, def.field(name)?.0)));
    let telling = telling.map(|(name, value)| format!(" {{ {name} = {} }}", def.records.readable(value)));
    format!("def {}{}", def.name(), telling.unwrap_or_default())
}

/// The whole lines that it takes, without the first one's indentation, and the brace that closes it.
fn written(analysis: &Analysis, declared: &Declared) -> Vec<String> {
    let (text, range) = (&analysis.sources.file(declared.span).text, declared.extent.range());
    let start = text[..range.start].rfind('\n').map_or(0, |end| end + 1);
    let count = text[start..range.end].lines().count();
    let indent = &text[start..text.len() - text[start..].trim_start().len()];
    let lines = text[start..].lines().map(|line| line.strip_prefix(indent).unwrap_or(line)).enumerate();
    let is_own = |(index, line): &(usize, &str)| {
        *index < count || declared.owner.is_none() && declared.scope.is_none() && line.trim() == "}"
    };
    lines.take_while(is_own).map(|line| line.1.into()).collect()
}

fn comment_above(analysis: &Analysis, span: Span) -> Vec<String> {
    let before = analysis.sources.file(span).text[..span.start as usize].rsplit('\n').skip(1).map(str::trim);
    let mut lines: Vec<String> =
        before.take_while(|line| line.starts_with("//")).take(LINES).map(String::from).collect();
    lines.reverse();
    lines
}
