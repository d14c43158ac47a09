//! What names stand for.

use std::cell::OnceCell;
use std::rc::Rc;

use super::Evaluator;
use crate::ast::{Expr, ExprKind, Home};
use crate::value::Type;
use crate::{RecordId, Result, Span, Symbol, Value};

/// The local names, innermost first.
#[derive(Clone, Default)]
pub(super) struct Scope<'a>(Option<Rc<(Entry<'a>, Scope<'a>)>>);

pub(super) enum Entry<'a> {
    Value(Symbol, Value),
    /// A value made from a multiclass's `NAME`. A def that is named with one gets no prefix.
    FromName(Symbol, Value),
    Lazy(Symbol, Lazy<'a>),
    /// The record whose fields are in scope, and in a class the symbol `NAME`, which stands for the record's name.
    Fields(RecordId, Option<Symbol>),
}

/// A template argument or a variable of a body, which may depend on fields that are not final yet.
pub(super) struct Lazy<'a> {
    pub expr: &'a Expr,
    pub scope: Scope<'a>,
    pub ty: Option<&'a Type>,
    pub value: OnceCell<Value>,
}

impl Entry<'_> {
    pub fn is_pending(&self) -> bool {
        matches!(self, Entry::Lazy(_, lazy) if lazy.value.get().is_none())
    }
}

impl<'a> Scope<'a> {
    pub fn with(&self, entry: Entry<'a>) -> Scope<'a> {
        self.clone().then(entry)
    }

    pub fn then(self, entry: Entry<'a>) -> Scope<'a> {
        Scope(Some(Rc::new((entry, self))))
    }

    /// Gives the innermost name another value. That takes no new memory unless a record has kept the scope.
    pub fn rebind(&mut self, name: Symbol, value: Value) {
        let Some(link) = &mut self.0 else { return };
        match Rc::get_mut(link) {
            Some(link) => link.0 = Entry::Value(name, value),
            None => *self = link.1.with(Entry::Value(name, value)),
        }
    }

    /// The value of a name, if that takes no evaluation.
    #[inline]
    pub fn known(&self, symbol: Symbol, expr: &Expr) -> Option<&Value> {
        match self.find(symbol, Some(expr.home.get()).filter(|&home| home == Home::Scope)?)? {
            Entry::Value(_, value) | Entry::FromName(_, value) => Some(value),
            Entry::Lazy(_, lazy) => lazy.value.get(),
            Entry::Fields(..) => None,
        }
    }

    /// The type of a name that is a template argument.
    #[inline]
    pub fn declared_type(&self, expr: &Expr) -> Option<&'a Type> {
        let ExprKind::Name(symbol) = expr.kind else { return None };
        if let Entry::Lazy(_, lazy) = self.find(symbol, expr.home.get())? { lazy.ty } else { None }
    }

    pub fn innermost(&self) -> Option<&Entry<'a>> {
        self.entries().next()
    }

    fn find(&self, symbol: Symbol, home: Home) -> Option<&Entry<'a>> {
        match home {
            Home::Global => None,
            Home::Field => self.entries().find(|entry| matches!(entry, Entry::Fields(..))),
            Home::Scope => self.entries().find(|entry| {
                matches!(entry, Entry::Value(name, _) | Entry::FromName(name, _) | Entry::Lazy(name, _) | Entry::Fields(_, Some(name)) if *name == symbol)
            }),
        }
    }

    fn entries(&self) -> impl Iterator<Item = &Entry<'a>> {
        std::iter::successors(self.0.as_deref(), |link| link.1.0.as_deref()).map(|link| &link.0)
    }

    /// The names that already have their values.
    pub fn variables(&self) -> impl Iterator<Item = (Symbol, &Value)> {
        self.entries()
            .filter_map(|entry| if let Entry::Value(name, value) = entry { Some((*name, value)) } else { None })
    }

    pub fn variable(&self, symbol: Symbol) -> Option<&Value> {
        self.variables().find(|variable| variable.0 == symbol).map(|variable| variable.1)
    }

    pub fn depends_on_name(&self, expr: &Expr) -> bool {
        expr.mentions(&|symbol| {
            self.entries().any(|entry| matches!(entry, Entry::FromName(name, _) if *name == symbol))
        })
    }
}

impl<'a> Evaluator<'a> {
    #[inline]
    pub(super) fn local_value(&mut self, symbol: Symbol, expr: &Expr, scope: &Scope<'a>) -> Option<Result<Value>> {
        Some(match scope.find(symbol, expr.home.get())? {
            Entry::Value(_, value) | Entry::FromName(_, value) => Ok(value.clone()),
            Entry::Lazy(_, lazy) => self.force(lazy),
            Entry::Fields(record, _) if expr.home.get() == Home::Field => self.own_field(*record, symbol, expr),
            Entry::Fields(record, _) => self.spell(&Value::Record(*record), expr.span).map(Value::String),
        })
    }

    #[inline]
    pub(super) fn look_up(&mut self, symbol: Symbol, expr: &Expr, scope: &Scope<'a>) -> Result<Value> {
        self.local_value(symbol, expr, scope).unwrap_or_else(|| self.global(symbol, expr.span, std::iter::empty()))
    }

    /// A def or a global variable. `locals` are the other names that may have been meant.
    pub(super) fn global(&self, symbol: Symbol, span: Span, locals: impl Iterator<Item = Symbol>) -> Result<Value> {
        let global = self.records.by_name.get(symbol).map(|&id| Value::Record(id));
        let global = global.or_else(|| self.globals.get(&symbol).cloned());
        global.filter(|_| !self.faults.contains_key(&symbol)).ok_or_else(|| {
            let globals = self.records.by_name.keys().chain(self.globals.keys().copied());
            self.unknown("name", symbol, span, locals.chain(globals))
        })
    }

    pub(super) fn force(&mut self, lazy: &Lazy<'a>) -> Result<Value> {
        if let Some(value) = lazy.value.get() {
            return Ok(value.clone());
        }
        let value = match lazy.ty {
            Some(ty) => self.typed(lazy.expr, &lazy.scope, ty)?,
            None => self.value(lazy.expr, &lazy.scope)?,
        };
        Ok(lazy.value.get_or_init(|| value).clone())
    }

    /// Where the value of `expr` was written: a template argument is followed back to its caller.
    pub(super) fn origin(&self, expr: &Expr, scope: &Scope<'a>) -> Span {
        if let ExprKind::Name(symbol) = expr.kind
            && let Some(Entry::Lazy(_, lazy)) = scope.find(symbol, expr.home.get())
        {
            return self.origin(lazy.expr, &lazy.scope);
        }
        expr.span
    }
}
