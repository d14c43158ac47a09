//! Records in the format of `llvm-tblgen --dump-json`.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use crate::records::Record;
use crate::value::Type;
use crate::{Bit, DagItem, Records, Sources, Span, Symbol, Value};

/// The output is handed on in pieces of about this size.
const PIECE: usize = 1 << 16;

impl Records {
    /// Writes every record, in order of definition.
    pub fn write_json(&self, sources: &Sources, out: &mut dyn Write) -> io::Result<()> {
        let (names, places) = (Quoted::new(self), FxHashMap::default());
        let mut json =
            Json { records: self, names, places, out: Vec::with_capacity(2 * PIECE), printable: String::new() };
        // Side by side, the names are compared in a fraction of the time.
        let names = || self.all.iter().map(|record| self.text(record.name));
        let joined: String = names().collect();
        let names = names()
            .scan(&*joined, |rest, name| Some(std::mem::replace(rest, &rest[name.len()..])[..name.len()].as_ref()));
        let mut sorted: Vec<(&str, &Record)> = names.zip(&self.all).collect();
        // The names of related records are mostly in order already.
        sorted.sort_by_key(|entry| entry.0);
        let mut instances: FxHashMap<Symbol, Vec<Symbol>> = FxHashMap::default();
        for (_, record) in &sorted {
            record.classes.iter().for_each(|&class| instances.entry(class).or_default().push(record.name));
        }
        let mut classes = self.classes.clone();
        classes.sort_unstable_by_key(|&class| self.text(class));
        classes.dedup();
        json.raw(r#"{"!instanceof":{"#).each(classes, |json, class| {
            json.name(class).raw(":").names(instances.get(&class).into_iter().flatten().copied());
        });
        json.raw(r#"},"!tablegen_json_version":1"#);
        for record in &self.all {
            json.raw(",").record(record, sources);
            if json.out.len() >= PIECE {
                out.write_all(&json.out)?;
                json.out.clear();
            }
        }
        out.write_all(&json.raw("}\n").out)
    }
}

/// Each name as a JSON string, made once and kept close together.
struct Quoted {
    text: Vec<u8>,
    /// Where each starts, and where the last ends.
    starts: Vec<usize>,
}

impl Quoted {
    fn new(records: &Records) -> Quoted {
        let (mut text, mut starts) = (vec![], vec![0]);
        for name in records.names.iter() {
            quote(name, &mut text);
            starts.push(text.len());
        }
        Quoted { text, starts }
    }
}

fn quote(text: &str, out: &mut Vec<u8>) {
    serde_json::to_writer(out, text).expect("a string can be written to memory");
}

struct Json<'a> {
    records: &'a Records,
    names: Quoted,
    places: FxHashMap<Span, Vec<u8>>,
    out: Vec<u8>,
    printable: String,
}

impl Json<'_> {
    #[inline]
    fn raw(&mut self, text: &str) -> &mut Self {
        self.out.extend_from_slice(text.as_bytes());
        self
    }

    fn string(&mut self, text: &str) -> &mut Self {
        quote(text, &mut self.out);
        self
    }

    fn number(&mut self, number: i64) -> &mut Self {
        self.raw(itoa::Buffer::new().format(number))
    }

    #[inline]
    fn name(&mut self, name: Symbol) -> &mut Self {
        let Quoted { text, starts } = &self.names;
        self.out.extend_from_slice(&text[starts[name.index()]..starts[name.index() + 1]]);
        self
    }

    fn place(&mut self, span: Span, sources: &Sources) {
        let place = self.places.entry(span).or_default();
        if place.is_empty() {
            quote(&sources.place(span), place);
        }
        self.out.extend_from_slice(place);
    }

    fn each<T>(&mut self, items: impl IntoIterator<Item = T>, write: impl Fn(&mut Self, T)) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.out.push(b',');
            }
            write(self, item);
        }
        self
    }

    fn names(&mut self, names: impl IntoIterator<Item = Symbol>) -> &mut Self {
        self.raw("[").each(names, |json, name| _ = json.name(name)).raw("]")
    }

    fn record(&mut self, record: &Record, sources: &Sources) {
        self.name(record.name).raw(r#":{"!anonymous":"#).raw(if record.is_anonymous { "true" } else { "false" });
        self.raw(r#","!fields":"#).names(record.fields.iter().filter(|field| field.is_marked).map(|field| field.name));
        self.raw(r#","!locs":["#).each(&record.trail, |json, &span| json.place(span, sources));
        self.raw(r#"],"!name":"#).name(record.name);
        self.raw(r#","!superclasses":["#).each(&record.classes, |json, &class| _ = json.name(class)).raw("]");
        for field in &record.fields {
            self.raw(",").name(field.name).raw(":");
            match (&field.value, self.records.type_of(field)) {
                (Value::Bits(bits), Type::Bit) => self.bit(bits[0], record),
                (Value::Bits(bits), _) => _ = self.raw("[").each(&**bits, |json, &bit| json.bit(bit, record)).raw("]"),
                (value, _) => self.value(value, record),
            }
        }
        self.raw("}");
    }

    fn bit(&mut self, bit: Bit, record: &Record) {
        match bit {
            Bit::Known(set) => self.raw(if set { "1" } else { "0" }),
            Bit::Unset => self.raw("null"),
            Bit::Field(name, _)
                if record
                    .fields
                    .iter()
                    .any(|field| field.name == name && *self.records.type_of(field) == Type::Bit) =>
            {
                self.raw(r#"{"kind":"var","printable":"#).name(name).raw(r#","var":"#).name(name).raw("}")
            }
            Bit::Field(name, index) => {
                let text = self.records.text(name);
                self.raw(r#"{"index":"#).number(index.into()).raw(r#","kind":"varbit","printable":""#).raw(text);
                self.raw("{").number(index.into()).raw(r#"}","var":"#).name(name).raw("}")
            }
        };
    }

    fn value(&mut self, value: &Value, record: &Record) {
        match value {
            Value::Unset => self.raw("null"),
            Value::Int(number) => self.number(*number),
            Value::String(text) => self.string(text),
            Value::Bits(bits) => self.raw("[").each(&**bits, |json, &bit| json.bit(bit, record)).raw("]"),
            Value::List(items) => self.raw("[").each(&**items, |json, item| json.value(item, record)).raw("]"),
            Value::Record(id) => {
                let name = self.records.all[id.0].name;
                self.raw(r#"{"def":"#).name(name).raw(r#","kind":"def","printable":"#).name(name).raw("}")
            }
            Value::Dag(dag) => {
                self.raw(r#"{"args":["#).each(&dag.arguments, |json, item| json.argument(item, record));
                self.raw(r#"],"kind":"dag","#);
                if let Some(name) = &dag.operator.name {
                    self.raw(r#""name":"#).string(name).raw(",");
                }
                self.raw(r#""operator":"#).value(&dag.operator.value, record);
                self.printable(value)
            }
            Value::Open(open) if open.is_name => {
                self.raw(r#"{"kind":"var","var":"#).string(&open.text).printable(value)
            }
            Value::Open(_) => self.raw(r#"{"kind":"complex""#).printable(value),
        };
    }

    /// Ends an object with the value as a description would write it.
    fn printable(&mut self, value: &Value) -> &mut Self {
        let mut text = std::mem::take(&mut self.printable);
        text.clear();
        self.records.append(value, &mut text);
        self.raw(r#","printable":"#).string(&text);
        self.printable = text;
        self.raw("}")
    }

    fn argument(&mut self, item: &DagItem, record: &Record) {
        self.raw("[").value(&item.value, record);
        match &item.name {
            Some(name) => self.raw(",").string(name).raw("]"),
            None => self.raw(",null]"),
        };
    }
}
