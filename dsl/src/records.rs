//! The result of evaluation.

use std::fmt::Write;

use smallvec::SmallVec;

use crate::value::{BySymbol, Type};
use crate::{Bit, DagItem, Names, RecordId, Span, Symbol, Value};

pub(crate) type Trail = SmallVec<[Span; 1]>;

#[derive(Debug)]
pub(crate) struct Record {
    pub name: Symbol,
    pub is_anonymous: bool,
    /// The `def` or the instance, and then each `defm` that led to it.
    pub trail: Trail,
    pub classes: SmallVec<[Symbol; 4]>,
    pub fields: Vec<Field>,
}

#[derive(Debug)]
pub(crate) struct Field {
    pub name: Symbol,
    /// Most of a description's memory is fields, so those of one declaration share its type.
    pub type_index: u32,
    pub value: Value,
    /// Whether it was declared with `field`, and so may depend on fields that have no value.
    pub is_marked: bool,
    /// Where the value was written, following template arguments back to their callers.
    pub span: Span,
}

/// Every record of a description, in order of definition.
#[derive(Debug, Default)]
pub struct Records {
    pub(crate) names: Names,
    pub(crate) all: Vec<Record>,
    pub(crate) by_name: BySymbol<RecordId>,
    pub(crate) classes: Vec<Symbol>,
    pub(crate) field_types: Vec<Type>,
}

impl Records {
    pub fn get(&self, id: RecordId) -> Def<'_> {
        Def { records: self, id }
    }

    pub fn find(&self, name: &str) -> Option<Def<'_>> {
        self.by_name.get(self.names.find(name)?).map(|&id| self.get(id))
    }

    pub fn iter(&self) -> impl Iterator<Item = Def<'_>> {
        (0..self.all.len()).map(|index| self.get(RecordId(index)))
    }

    /// The records that derive from `class`.
    pub fn of_class<'a>(&'a self, class: &str) -> impl Iterator<Item = Def<'a>> + use<'a> {
        let class = self.names.find(class);
        self.iter().filter(move |def| class.is_some_and(|class| def.record().classes.contains(&class)))
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        self.names.text(symbol)
    }

    pub(crate) fn type_of(&self, field: &Field) -> &Type {
        &self.field_types[field.type_index as usize]
    }

    /// A value as a description would write it.
    pub fn show(&self, value: &Value) -> String {
        let mut text = String::new();
        self.append(value, &mut text);
        text
    }

    pub(crate) fn append(&self, value: &Value, text: &mut String) {
        match value {
            Value::Unset => text.push('?'),
            Value::Int(number) => _ = write!(text, "{number}"),
            Value::Bits(bits) => separated(bits.iter().rev(), ["{ ", " }"], text, |bit, text| match *bit {
                Bit::Known(set) => text.push(if set { '1' } else { '0' }),
                Bit::Unset => text.push('?'),
                Bit::Field(name, index) => _ = write!(text, "{}{{{index}}}", self.text(name)),
            }),
            Value::String(string) => text.extend(["\"", string, "\""]),
            Value::List(items) => separated(items.iter(), ["[", "]"], text, |item, text| self.append(item, text)),
            Value::Record(id) => text.push_str(self.get(*id).name()),
            Value::Open(open) => text.push_str(&open.text),
            Value::Dag(dag) => {
                text.push('(');
                self.append_item(&dag.operator, text);
                let brackets = [if dag.arguments.is_empty() { "" } else { " " }, ")"];
                separated(dag.arguments.iter(), brackets, text, |item, text| self.append_item(item, text));
            }
        }
    }

    /// A record with its classes and its fields, as `!repr` gives it.
    pub(crate) fn show_record(&self, id: RecordId) -> String {
        let record = &self.all[id.0];
        let mut text = format!("{} {{", self.text(record.name));
        for (index, &class) in record.classes.iter().enumerate() {
            text.extend([if index == 0 { "\t// " } else { " " }, self.text(class)]);
        }
        for is_marked in [true, false] {
            for field in record.fields.iter().filter(|field| field.is_marked == is_marked) {
                let (mark, ty) = (if is_marked { "field " } else { "" }, self.show_type(self.type_of(field)));
                let _ = write!(text, "\n  {mark}{ty} {} = {};", self.text(field.name), self.show(&field.value));
            }
        }
        text + "\n}\n"
    }

    fn append_item(&self, item: &DagItem, text: &mut String) {
        self.append(&item.value, text);
        text.extend(item.name.iter().flat_map(|name| [":$", name]));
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

fn separated<T>(
    items: impl Iterator<Item = T>,
    [open, close]: [&str; 2],
    text: &mut String,
    append: impl Fn(T, &mut String),
) {
    text.push_str(open);
    for (index, item) in items.enumerate() {
        text.push_str(if index == 0 { "" } else { ", " });
        append(item, text);
    }
    text.push_str(close);
}

/// One record, with access to those that it refers to.
#[derive(Clone, Copy)]
pub struct Def<'a> {
    pub records: &'a Records,
    pub id: RecordId,
}

impl<'a> Def<'a> {
    fn record(self) -> &'a Record {
        &self.records.all[self.id.0]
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
        self.record()
            .fields
            .iter()
            .find(|field| field.name == name)
            .map(|field| self.records.show_type(self.records.type_of(field)))
    }

    /// A field's value, and where it was written.
    pub fn field(self, name: &str) -> Option<(&'a Value, Span)> {
        let name = self.records.names.find(name)?;
        self.record().fields.iter().find(|field| field.name == name).map(|field| (&field.value, field.span))
    }
}
