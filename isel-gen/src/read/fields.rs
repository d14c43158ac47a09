//! The fields of a record, as the Rust types that they should have.

use isel_dsl::{Dag, Def, Diagnostic, Records, Span, Value};

use crate::Result;

pub(crate) fn expected(records: &Records, wanted: &str, found: &Value, span: Span) -> Diagnostic {
    Diagnostic::new(span, format!("expected {wanted}, found `{}`", records.show(found)))
}

/// Follows the name of something that is given the wrong number of operands.
pub(crate) fn takes(wanted: usize, given: usize) -> String {
    format!("takes {wanted} operand{}, not {given}", if wanted == 1 { "" } else { "s" })
}

pub(crate) fn as_def<'a>(records: &'a Records, value: &Value) -> Option<Def<'a>> {
    if let Value::Record(id) = value { Some(records.get(*id)) } else { None }
}

/// The operators, items and other single values within `value`, from left to right.
pub(crate) fn parts(value: &Value) -> impl Iterator<Item = &Value> {
    let mut pending = vec![value];
    std::iter::from_fn(move || {
        loop {
            match pending.pop()? {
                Value::List(items) => pending.extend(items.iter().rev()),
                Value::Dag(dag) => {
                    pending.extend(dag.arguments.iter().rev().chain([&dag.operator]).map(|item| &item.value))
                }
                single => return Some(single),
            }
        }
    })
}

pub(crate) trait Fields<'a>: Copy {
    /// A field that has a value.
    fn optional(self, name: &str) -> Option<(&'a Value, Span)>;

    fn typed<T>(self, name: &str, wanted: &str, convert: impl Fn(&'a Value) -> Option<T>) -> Result<(T, Span)>;

    fn records(self, name: &str) -> Result<Vec<Def<'a>>>;

    fn record(self, name: &str) -> Result<Def<'a>>;

    fn string_at(self, name: &str) -> Result<(&'a str, Span)> {
        self.typed(name, "a string", |value| if let Value::String(text) = value { Some(&**text) } else { None })
    }

    fn string(self, name: &str) -> Result<String> {
        self.string_at(name).map(|(text, _)| text.into())
    }

    fn int(self, name: &str) -> Result<i64> {
        self.typed(name, "a number", Value::as_int).map(|(number, _)| number)
    }

    fn list(self, name: &str) -> Result<(&'a [Value], Span)> {
        self.typed(name, "a list", |value| if let Value::List(items) = value { Some(&**items) } else { None })
    }

    fn strings(self, name: &str) -> Result<Vec<&'a str>> {
        let text = |item: &'a Value| if let Value::String(text) = item { Some(&**text) } else { None };
        let texts =
            |value: &'a Value| if let Value::List(items) = value { items.iter().map(text).collect() } else { None };
        self.typed(name, "a list of strings", texts).map(|(texts, _)| texts)
    }

    fn dag(self, name: &str) -> Result<&'a Dag> {
        self.typed(name, "a dag", |value| if let Value::Dag(dag) = value { Some(&**dag) } else { None })
            .map(|(dag, _)| dag)
    }
}

impl<'a> Fields<'a> for Def<'a> {
    fn optional(self, name: &str) -> Option<(&'a Value, Span)> {
        self.field(name).filter(|(value, _)| **value != Value::Unset)
    }

    fn typed<T>(self, name: &str, wanted: &str, convert: impl Fn(&'a Value) -> Option<T>) -> Result<(T, Span)> {
        let missing = || Diagnostic::new(self.span(), format!("`{name}` needs a value"));
        let (value, span) = self.optional(name).ok_or_else(missing)?;
        convert(value).map(|converted| (converted, span)).ok_or_else(|| expected(self.records, wanted, value, span))
    }

    fn records(self, name: &str) -> Result<Vec<Def<'a>>> {
        let Some((Value::List(items), span)) = self.optional(name) else { return Ok(vec![]) };
        items
            .iter()
            .map(|item| as_def(self.records, item).ok_or_else(|| expected(self.records, "a record", item, span)))
            .collect()
    }

    fn record(self, name: &str) -> Result<Def<'a>> {
        self.typed(name, "a record", |value| as_def(self.records, value)).map(|(def, _)| def)
    }
}
