//! Evaluates the syntax tree to records.
//!
//! A record is built by walking its classes and bodies, which only notes the expression that each field has.
//! The expressions are evaluated when the record is complete, each on first use. That gives TableGen's late
//! binding without ever forming a partly resolved value.

mod convert;
mod expression;
mod operators;
mod record;
mod scope;
mod statement;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ast::{Binding, Body, Declaration, Parent, Statement};
use crate::value::Type;
use crate::{Diagnostic, Diagnostics, RecordId, Records, Result, Span, Symbol, Value, limits};
use record::Draft;
use scope::Scope;

pub(crate) fn evaluate(statements: &[Statement], mut records: Records) -> std::result::Result<Records, Diagnostics> {
    let name_symbol = records.names.intern("NAME");
    let builtin_types =
        [("bit", Type::Bit), ("int", Type::Int), ("string", Type::String), ("code", Type::String), ("dag", Type::Dag)];
    let types = builtin_types.into_iter().map(|(name, ty)| (records.names.intern(name), ty)).collect();
    let mut evaluator = Evaluator {
        records,
        name_symbol,
        types,
        classes: Default::default(),
        multiclasses: Default::default(),
        globals: Default::default(),
        instances: Default::default(),
        drafts: Default::default(),
        open_sets: vec![],
        anonymous_count: 0,
        depth: 0,
        errors: Diagnostics::default(),
    };
    evaluator.block(statements, &mut Context::default());
    if evaluator.errors.is_empty() { Ok(evaluator.records) } else { Err(evaluator.errors) }
}

struct Evaluator<'a> {
    records: Records,
    name_symbol: Symbol,
    /// The built-in types and those of `deftype`.
    types: FxHashMap<Symbol, Type>,
    classes: FxHashMap<Symbol, Rc<Class<'a>>>,
    multiclasses: FxHashMap<Symbol, Rc<Multiclass<'a>>>,
    globals: FxHashMap<Symbol, Value>,
    /// `Class<arguments>` gives the same record each time.
    instances: FxHashMap<(Symbol, Vec<Option<Value>>), RecordId>,
    /// The records that are being built, innermost last.
    drafts: Vec<Draft<'a>>,
    /// The members so far of each enclosing `defset`.
    open_sets: Vec<Vec<Value>>,
    anonymous_count: usize,
    depth: usize,
    errors: Diagnostics,
}

/// A list of `let` bindings, each with the scope that it was written in.
type Lets<'a> = Vec<(&'a Binding, Scope<'a>)>;

struct Class<'a> {
    span: Span,
    parameters: &'a [Declaration],
    body: &'a Body,
    context: Context<'a>,
    /// Its own fields and those that it inherits.
    fields: FxHashSet<Symbol>,
}

struct Multiclass<'a> {
    span: Span,
    parameters: &'a [Declaration],
    parents: &'a [Parent],
    statements: &'a [Statement],
    context: Context<'a>,
}

/// What surrounds a statement.
#[derive(Clone, Default)]
struct Context<'a> {
    scope: Scope<'a>,
    lets: Lets<'a>,
    defm: Option<Rc<Defm<'a>>>,
    /// Whether a `defvar` here is local instead of global.
    is_nested: bool,
}

/// A `defm` that is being expanded. Its classes and `let`s apply to each record after the record's own body.
struct Defm<'a> {
    span: Span,
    name: Value,
    is_anonymous: bool,
    classes: &'a [Parent],
    context: Context<'a>,
}

impl Evaluator<'_> {
    fn text(&self, symbol: Symbol) -> &str {
        self.records.text(symbol)
    }

    fn unknown(&self, what: &str, name: Symbol, span: Span, known: impl Iterator<Item = Symbol>) -> Diagnostic {
        let name = self.text(name);
        Diagnostic::new(span, format!("unknown {what} `{name}`")).suggest(name, known.map(|known| self.text(known)))
    }

    /// Runs a step that a description can make recursive.
    fn nested<T>(&mut self, span: Span, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= limits::RECURSION {
            return Err(Diagnostic::new(span, format!("evaluation recurses more than {} deep", limits::RECURSION)));
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }
}
