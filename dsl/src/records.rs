//! The result of evaluation.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use crate::value::Type;
use crate::{Bit, DagItem, Names, RecordId, Span, Symbol, Value};

#[derive(Debug)]
pub(crate) struct Record {
    pub name: Symbol,
    pub is_anonymous: bool,
    /// The `def` or the instance, and then each `defm` that led to it.
    pub trail: Vec<Span>,
    pub classes: Vec<Symbol>,
    pub fields: Vec<Field>,
}

#[derive(Debug)]
pub(crate) struct Field {
    pub name: Symbol,
    pub ty: Type,
    pub value: Value,
    /// Where the value was written, following template arguments back to their callers.
    pub span: Span,
}

/// Every record of a description, in order of definition.
#[derive(Debug, Default)]
pub struct Records {
    pub(crate) names: Names,
    pub(crate) all: Vec<Record>,
    pub(crate) by_name: FxHashMap<Symbol, RecordId>,
    /// What the `dump` statements said.
    pub dumps: Vec<(Span, String)>,
}

impl Records {
    pub fn get(&self, id: RecordId) -> Def<'_> {
        Def { records: self, id }
    }

    pub fn find(&self, name: &str) -> Option<Def<'_>> {
        self.by_name.get(&self.names.find(name)?).map(|&id| self.get(id))
    }

    pub fn iter(&self) -> impl Iterator<Item = Def<'_>> {
        (0..self.all.len() as u32).map(|index| self.get(RecordId(index)))
    }

    /// The records that derive from `class`.
    pub fn of_class<'a>(&'a self, class: &str) -> impl Iterator<Item = Def<'a>> + use<'a> {
        let class = self.names.find(class);
        self.iter().filter(move |def| class.is_some_and(|class| def.record().classes.contains(&class)))
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        self.names.text(symbol)
    }

    /// A value as a description would write it.
    pub fn show(&self, value: &Value) -> String {
        let join = |parts: Vec<String>| parts.join(", ");
        match value {
            Value::Unset => "?".into(),
            Value::Int(number) => number.to_string(),
            Value::Bits(bits) => format!("{{ {} }}", join(bits.iter().rev().map(|&bit| self.show_bit(bit)).collect())),
            Value::String(text) => format!("\"{text}\""),
            Value::List(items) => format!("[{}]", join(items.iter().map(|item| self.show(item)).collect())),
            Value::Record(id) => self.get(*id).name().into(),
            Value::Dag(dag) => {
                let arguments = join(dag.arguments.iter().map(|item| self.show_item(item)).collect());
                format!("({}{}{arguments})", self.show_item(&dag.operator), if arguments.is_empty() { "" } else { " " })
            }
        }
    }

    fn show_bit(&self, bit: Bit) -> String {
        match bit {
            Bit::Known(set) => u8::from(set).to_string(),
            Bit::Unset => "?".into(),
            Bit::Field(name, index) => format!("{}{{{index}}}", self.text(name)),
        }
    }

    fn show_item(&self, item: &DagItem) -> String {
        let mut text = self.show(&item.value);
        if let Some(name) = &item.name {
            let _ = write!(text, ":${name}");
        }
        text
    }

    pub(crate) fn show_type(&self, ty: &Type) -> String {
        match ty {
            Type::Bit => "bit".into(),
            Type::Int => "int".into(),
            Type::Bits(width) => format!("bits<{width}>"),
            Type::String => "string".into(),
            Type::Dag => "dag".into(),
            Type::List(element) => format!("list<{}>", self.show_type(element)),
            Type::Class(name) => self.text(*name).into(),
        }
    }
}

/// One record, with access to those that it refers to.
#[derive(Clone, Copy)]
pub struct Def<'a> {
    pub records: &'a Records,
    pub id: RecordId,
}

impl<'a> Def<'a> {
    fn record(self) -> &'a Record {
        &self.records.all[self.id.0 as usize]
    }

    pub fn name(self) -> &'a str {
        self.records.text(self.record().name)
    }

    pub fn is_anonymous(self) -> bool {
        self.record().is_anonymous
    }

    pub fn span(self) -> Span {
        self.record().trail[0]
    }

    /// The record's own place, and then that of each `defm` that led to it.
    pub fn trail(self) -> &'a [Span] {
        &self.record().trail
    }

    pub fn is(self, class: &str) -> bool {
        self.records.names.find(class).is_some_and(|class| self.record().classes.contains(&class))
    }

    pub fn field_names(self) -> impl Iterator<Item = &'a str> {
        self.record().fields.iter().map(|field| self.records.text(field.name))
    }

    /// A field's type, as a description would write it.
    pub fn field_type(self, name: &str) -> Option<String> {
        let name = self.records.names.find(name)?;
        self.record().fields.iter().find(|field| field.name == name).map(|field| self.records.show_type(&field.ty))
    }

    /// A field's value, and where it was written.
    pub fn field(self, name: &str) -> Option<(&'a Value, Span)> {
        let name = self.records.names.find(name)?;
        self.record().fields.iter().find(|field| field.name == name).map(|field| (&field.value, field.span))
    }
}
