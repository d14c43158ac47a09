//! Values and their types.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use arcstr::ArcStr;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::{Items, Span, limits};

/// An interned name.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Symbol(u32);

impl Symbol {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A map from names. Symbols are numbered densely, so it needs no hashing.
#[derive(Debug)]
pub(crate) struct BySymbol<T>(Vec<Option<T>>);

impl<T> Default for BySymbol<T> {
    fn default() -> Self {
        BySymbol(vec![])
    }
}

impl<T> BySymbol<T> {
    #[inline]
    pub fn get(&self, symbol: Symbol) -> Option<&T> {
        self.0.get(symbol.index())?.as_ref()
    }

    pub fn contains(&self, symbol: Symbol) -> bool {
        self.get(symbol).is_some()
    }

    /// Gives the value that it replaces.
    pub fn insert(&mut self, symbol: Symbol, value: T) -> Option<T> {
        if symbol.index() >= self.0.len() {
            self.0.resize_with(symbol.index() + 1, || None);
        }
        self.0[symbol.index()].replace(value)
    }

    pub fn remove(&mut self, symbol: Symbol) -> Option<T> {
        self.0.get_mut(symbol.index())?.take()
    }

    pub fn keys(&self) -> impl Iterator<Item = Symbol> {
        (0..).zip(&self.0).filter(|entry| entry.1.is_some()).map(|entry| Symbol(entry.0))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Names(IndexSet<ArcStr, FxBuildHasher>);

impl Names {
    pub fn intern(&mut self, text: &str) -> Symbol {
        self.find(text).unwrap_or_else(|| self.intern_new(text))
    }

    /// Quicker for a name that is most likely not there yet.
    pub fn intern_new(&mut self, text: &str) -> Symbol {
        Symbol(self.0.insert_full(text.into()).0 as u32)
    }

    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.0.get_index_of(text).map(|index| Symbol(index as u32))
    }

    pub fn text(&self, symbol: Symbol) -> &ArcStr {
        &self.0[symbol.index()]
    }

    /// In the order of their symbols.
    #[cfg(feature = "json")]
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|text| &**text)
    }
}

/// A record, numbered in order of creation.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct RecordId(pub(crate) usize);

/// Every variant holds one word at most, so that a value is passed in two registers.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Value {
    Unset,
    /// An `int` or a `bit`.
    Int(i64),
    /// The least significant bit comes first.
    Bits(Items<Bit>),
    String(ArcStr),
    List(Items<Value>),
    Dag(Arc<Dag>),
    Record(RecordId),
    Open(Arc<Open>),
}

/// What a `field` holds if it depends on a field that has no value: its expression.
#[derive(PartialEq, Eq, Hash, Debug)]
pub struct Open {
    pub text: String,
    /// Whether the expression is just that other field's name.
    pub is_name: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Bit {
    Known(bool),
    Unset,
    /// A bit of a field that has no value, which is how an encoding names its operands.
    Field(Symbol, u32),
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Dag {
    pub operator: DagItem,
    pub arguments: Vec<DagItem>,
}

/// The operator or an argument of a dag. The span plays no part in comparisons.
#[derive(Clone, Debug)]
pub struct DagItem {
    pub value: Value,
    /// The name, without its `$`.
    pub name: Option<ArcStr>,
    pub span: Span,
}

impl PartialEq for DagItem {
    fn eq(&self, other: &DagItem) -> bool {
        self.value == other.value && self.name == other.name
    }
}

impl Eq for DagItem {}

impl Hash for DagItem {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.value, &self.name).hash(state);
    }
}

impl Value {
    pub(crate) fn string(text: impl Into<ArcStr>) -> Value {
        Value::String(text.into())
    }

    /// Adds the steps that a walk through it takes. Parts may be shared many times, so this stops past the limit.
    #[inline]
    pub(crate) fn add_size(&self, steps: &mut usize) {
        match self {
            Value::String(text) => *steps += text.len() / 16,
            Value::List(items) if matches!(items.first(), None | Some(Value::Int(_) | Value::Record(_))) => {
                *steps += items.len()
            }
            Value::List(items) => Value::add_sizes(&mut items.iter(), steps),
            Value::Dag(dag) => Value::add_sizes(
                &mut std::iter::once(&dag.operator).chain(&dag.arguments).map(|item| &item.value),
                steps,
            ),
            _ => {}
        }
    }

    fn add_sizes(parts: &mut dyn Iterator<Item = &Value>, steps: &mut usize) {
        while let Some(part) = parts.next().filter(|_| *steps <= limits::STEPS) {
            *steps += 1;
            part.add_size(steps);
        }
    }

    /// The number that an integer or a string of known bits stands for.
    pub fn as_int(&self) -> Option<i64> {
        match self {
            Value::Int(number) => Some(*number),
            Value::Bits(bits) => bits.iter().enumerate().try_fold(0, |number, (index, bit)| match bit {
                Bit::Known(false) => Some(number),
                Bit::Known(true) if index < 64 => Some(number | 1 << index),
                _ => None,
            }),
            _ => None,
        }
    }
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) enum Type {
    Bit,
    Int,
    Bits(u32),
    String,
    Dag,
    List(Arc<Type>),
    Class(Symbol),
}
