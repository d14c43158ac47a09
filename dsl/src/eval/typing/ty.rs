//! What is known of a value before it is evaluated.

use std::rc::Rc;

use super::Typer;
use crate::value::Type;
use crate::{Diagnostic, RecordId, Result, Span, Symbol, Value};

#[derive(Clone)]
pub(super) enum Ty {
    /// `?`, or a value whose type only evaluation can tell.
    Any,
    Bit,
    Int,
    Bits(u32),
    String,
    Dag,
    List(Rc<Ty>),
    /// Some record with all of these classes, each after its parents.
    Record(Rc<[Symbol]>),
    Def(RecordId),
}

impl Ty {
    pub fn list(self) -> Ty {
        Ty::List(Rc::new(self))
    }

    /// Forgets the classes, because the record itself will be known and may have more.
    pub fn loosened(self) -> Ty {
        match self {
            Ty::Record(_) => Ty::Any,
            Ty::List(item) => Ty::clone(&item).loosened().list(),
            other => other,
        }
    }
}

impl Typer<'_, '_> {
    pub(super) fn of_type(&self, ty: &Type) -> Ty {
        match ty {
            Type::Bit => Ty::Bit,
            Type::Int => Ty::Int,
            Type::Bits(width) => Ty::Bits(*width),
            Type::String => Ty::String,
            Type::Dag => Ty::Dag,
            Type::List(item) => self.of_type(item).list(),
            Type::Class(name) => {
                self.evaluator.classes.get(*name).map_or(Ty::Any, |class| Ty::Record(class.lineage.clone()))
            }
        }
    }

    pub(super) fn of_value(&self, value: &Value) -> Ty {
        match value {
            Value::Unset | Value::Open(_) => Ty::Any,
            Value::Int(_) => Ty::Int,
            Value::Bits(bits) => Ty::Bits(bits.len() as u32),
            Value::String(_) => Ty::String,
            Value::Dag(_) => Ty::Dag,
            Value::Record(id) => Ty::Def(*id),
            Value::List(items) => items
                .iter()
                .try_fold(Ty::Any, |all, item| self.join(&all, &self.of_value(item)))
                .unwrap_or(Ty::Any)
                .list(),
        }
    }

    pub(super) fn classes_of<'t>(&'t self, ty: &'t Ty) -> Option<&'t [Symbol]> {
        match ty {
            Ty::Record(classes) => Some(classes),
            Ty::Def(id) => Some(&self.evaluator.record(*id).classes),
            _ => None,
        }
    }

    pub(super) fn converts(&self, from: &Ty, to: &Ty) -> bool {
        match (from, to) {
            (Ty::Any, _) | (_, Ty::Any) | (Ty::String, Ty::String) | (Ty::Dag, Ty::Dag) => true,
            (Ty::Bits(from), Ty::Bits(to)) => from == to,
            (Ty::Bit, Ty::Bits(width)) | (Ty::Bits(width), Ty::Bit) => *width == 1,
            (Ty::Bit | Ty::Int | Ty::Bits(_), Ty::Bit | Ty::Int | Ty::Bits(_)) => true,
            (Ty::List(from), Ty::List(to)) => self.converts(from, to),
            _ => match (self.classes_of(from), self.classes_of(to)) {
                (Some(has), Some(wanted)) => wanted.iter().all(|class| has.contains(class)),
                _ => false,
            },
        }
    }

    /// The type that covers both, if there is one.
    pub(super) fn join(&self, a: &Ty, b: &Ty) -> Option<Ty> {
        Some(match (a, b) {
            (Ty::Any, other) | (other, Ty::Any) => other.clone(),
            (Ty::Bits(left), Ty::Bits(right)) if left == right => a.clone(),
            (Ty::Bit, Ty::Bit) | (Ty::String, Ty::String) | (Ty::Dag, Ty::Dag) => a.clone(),
            (Ty::Bit | Ty::Int | Ty::Bits(_), Ty::Bit | Ty::Int | Ty::Bits(_)) => Ty::Int,
            (Ty::List(a), Ty::List(b)) => self.join(a, b)?.list(),
            _ => {
                let (left, right) = (self.classes_of(a)?, self.classes_of(b)?);
                Ty::Record(left.iter().copied().filter(|class| right.contains(class)).collect())
            }
        })
    }

    /// Like [`Typer::join`], for values that must have such a type.
    pub(super) fn common(&self, all: &Ty, next: &Ty, span: Span) -> Result<Ty> {
        self.join(all, next).ok_or_else(|| self.mismatch(&self.show(all), next, span))
    }

    pub(super) fn mismatch(&self, wanted: &str, found: &Ty, span: Span) -> Diagnostic {
        Diagnostic::new(span, format!("expected {wanted}, found {}", self.show(found)))
    }

    pub(super) fn show(&self, ty: &Ty) -> String {
        format!("`{}`", self.spell(ty))
    }

    fn spell(&self, ty: &Ty) -> String {
        match ty {
            Ty::Any => "?".into(),
            Ty::Bit => "bit".into(),
            Ty::Int => "int".into(),
            Ty::Bits(width) => format!("bits<{width}>"),
            Ty::String => "string".into(),
            Ty::Dag => "dag".into(),
            Ty::List(item) => format!("list<{}>", self.spell(item)),
            Ty::Record(classes) => classes.last().map_or("{}", |&class| self.evaluator.text(class)).into(),
            Ty::Def(id) => self.evaluator.records.get(*id).name().into(),
        }
    }
}
