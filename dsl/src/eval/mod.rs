//! Evaluates the syntax tree to records.
//!
//! A record is built by walking its classes and bodies, which only notes the expression that each field has.
//! The expressions are evaluated when the record is complete, each on first use. That gives TableGen's late
//! binding without ever forming a partly resolved value.

mod arguments;
mod convert;
mod expression;
mod operators;
mod record;
mod scope;
mod statement;
mod typing;

use std::rc::Rc;

use hashbrown::HashTable;
use rustc_hash::FxHashMap;

use crate::ast::{Binding, Body, Declaration, Parent, Statement};
use crate::value::{BySymbol, Type};
use crate::{Diagnostic, Diagnostics, RecordId, Records, Result, Sources, Span, Symbol, Value, limits};
use record::{Draft, Instance};
use scope::Scope;

/// If there are mistakes, the records are those that could be made.
pub(crate) fn evaluate(
    statements: &[Statement],
    mut records: Records,
    sources: &mut Sources,
    leaks: bool,
) -> (Records, Diagnostics) {
    let name_symbol = records.names.intern("NAME");
    let builtin_types =
        [("bit", Type::Bit), ("int", Type::Int), ("string", Type::String), ("code", Type::String), ("dag", Type::Dag)];
    let types = builtin_types.into_iter().map(|(name, ty)| (records.names.intern(name), ty)).collect();
    let mut evaluator = Evaluator {
        records,
        sources,
        unset_reads: 0,
        stray_indices: 0,
        faults: Default::default(),
        deferred: Default::default(),
        name_symbol,
        types,
        classes: Default::default(),
        multiclasses: Default::default(),
        globals: Default::default(),
        instances: Default::default(),
        drafts: vec![],
        spare_drafts: vec![],
        open_sets: vec![],
        anonymous_count: 0,
        depth: 0,
        steps: 0,
        errors: Diagnostics::default(),
    };
    evaluator.block(statements, &mut Context::default());
    if leaks {
        std::mem::forget((evaluator.instances, evaluator.classes));
    }
    (evaluator.records, evaluator.errors)
}

struct Evaluator<'a> {
    records: Records,
    sources: &'a mut Sources,
    /// How often a record has read a field of its own that has no value.
    unset_reads: usize,
    /// How often an index was outside its list.
    stray_indices: usize,
    /// The fields of instances that have such an index. As in TableGen, that is a mistake only once the field is read.
    deferred: FxHashMap<(RecordId, Symbol), Diagnostic>,
    /// Why names could not be defined. Each use gives the same mistake again, which is then reported once.
    faults: FxHashMap<Symbol, Diagnostic>,
    name_symbol: Symbol,
    /// The built-in types and those of `deftype`.
    types: FxHashMap<Symbol, Type>,
    classes: BySymbol<Rc<Class<'a>>>,
    multiclasses: FxHashMap<Symbol, Rc<Multiclass<'a>>>,
    globals: FxHashMap<Symbol, Value>,
    /// `Class<arguments>` gives the same record each time.
    instances: HashTable<Instance>,
    /// The records that are being built, innermost last.
    drafts: Vec<Draft<'a>>,
    /// Those of finished records, for their memory.
    spare_drafts: Vec<Draft<'a>>,
    /// The members so far of each enclosing `defset`.
    open_sets: Vec<Vec<Value>>,
    anonymous_count: usize,
    depth: usize,
    steps: usize,
    errors: Diagnostics,
}

/// A list that is mostly short.
type Few<T> = smallvec::SmallVec<[T; 4]>;

/// A list of `let` bindings, each with the scope that it was written in.
type Lets<'a> = Vec<(&'a Binding, Scope<'a>)>;

struct Class<'a> {
    span: Span,
    parameters: &'a [Declaration],
    body: &'a Body,
    context: Context<'a>,
    /// Its own fields and those that it inherits.
    fields: FxHashMap<Symbol, Type>,
    /// Its ancestors, and then itself.
    lineage: Rc<[Symbol]>,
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
    /// Whether the types were checked as part of an enclosing statement.
    is_typed: bool,
}

/// A `defm` that is being expanded. Its classes and `let`s apply to each record after the record's own body.
struct Defm<'a> {
    span: Span,
    name: Value,
    classes: &'a [Parent],
    context: Context<'a>,
}

impl Evaluator<'_> {
    fn text(&self, symbol: Symbol) -> &str {
        self.records.text(symbol)
    }

    fn unknown(&self, what: &str, name: Symbol, span: Span, known: impl Iterator<Item = Symbol>) -> Diagnostic {
        if let Some(fault) = self.faults.get(&name) {
            return fault.clone();
        }
        let name = self.text(name);
        Diagnostic::new(span, format!("unknown {what} `{name}`")).suggest(name, known.map(|known| self.text(known)))
    }

    #[inline]
    fn spend(&mut self, span: Span) -> Result<()> {
        self.steps += 1;
        if self.steps > limits::STEPS { Err(self.runaway(span)) } else { Ok(()) }
    }

    #[cold]
    fn runaway(&mut self, span: Span) -> Diagnostic {
        if self.steps > limits::STEPS {
            return Diagnostic::new(span, format!("evaluation takes more than {} steps", limits::STEPS));
        }
        // Going on would reach the limit again by every other way down.
        self.steps = limits::STEPS + 1;
        Diagnostic::new(span, format!("evaluation recurses more than {} deep", limits::RECURSION))
    }

    /// Runs a step that a description can make recursive.
    #[inline]
    fn nested<T>(&mut self, span: Span, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.spend(span)?;
        if self.depth >= limits::RECURSION {
            return Err(self.runaway(span));
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }
}
