//! Values and records for people, to whom a name such as `anonymous_412` says nothing.

use crate::{DagItem, Def, Records, Value};

/// How many anonymous records deep a value is spelt out, and how many fields such a record may have.
const DEPTH: usize = 3;
const FIELDS: usize = 3;

impl Records {
    /// Like [`Records::show`], with an anonymous record as its class and the values of its fields.
    pub fn readable(&self, value: &Value) -> String {
        self.spelt(value, DEPTH)
    }

    fn spelt(&self, value: &Value, depth: usize) -> String {
        let all = |values: &mut dyn Iterator<Item = &Value>, depth| {
            values.map(|value| self.spelt(value, depth)).collect::<Vec<_>>().join(", ")
        };
        match value {
            Value::String(text) => format!("{text:?}"),
            Value::List(items) => format!("[{}]", all(&mut items.iter(), depth)),
            Value::Dag(dag) => {
                let item = |item: &DagItem| match (&item.value, &item.name) {
                    (Value::Unset, Some(name)) => format!("${name}"),
                    (value, Some(name)) => format!("{}:${name}", self.spelt(value, depth)),
                    (value, None) => self.spelt(value, depth),
                };
                let arguments: Vec<String> = dag.arguments.iter().map(item).collect();
                format!("({})", format!("{} {}", item(&dag.operator), arguments.join(", ")).trim_end())
            }
            Value::Record(id) if self.get(*id).has_no_name() => {
                let def = self.get(*id);
                let values: Vec<&Value> = def.field_names().filter_map(|name| Some(def.field(name)?.0)).collect();
                let shown = if depth == 0 { 0 } else { values.len() };
                let shown = if shown > FIELDS { 1 } else { shown };
                let rest = if shown == values.len() { "" } else { ["…", ", …"][shown] };
                let arguments = all(&mut values[..shown].iter().copied(), depth.saturating_sub(1));
                format!("{}<{arguments}{rest}>", def.classes().last().unwrap_or(def.name()))
            }
            _ => self.show(value),
        }
    }
}

impl<'a> Def<'a> {
    /// Whether it is anonymous, or is named after a `defm` that is.
    pub fn has_no_name(self) -> bool {
        self.is_anonymous() || self.name().starts_with("anonymous_")
    }

    /// The classes that it derives from, each after its own ancestors.
    pub fn classes(self) -> impl Iterator<Item = &'a str> {
        self.records.all[self.id.0].classes.iter().map(move |&class| self.records.text(class))
    }
}
