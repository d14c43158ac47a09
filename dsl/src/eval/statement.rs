//! Statements, and the expansion of multiclasses.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::arguments::Values;
use super::scope::{Entry, Scope};
use super::typing::Typer;
use super::{Class, Context, Defm, Evaluator, Multiclass};
use crate::ast::{Body, Check, Declaration, Expr, Item, Name, Parent, Statement};
use crate::value::Type;
use crate::{Diagnostic, Items, Result, Span, Symbol, Value, limits};

impl<'a> Context<'a> {
    fn inner(&self) -> Context<'a> {
        Context { is_nested: true, ..self.clone() }
    }

    /// The context of a body whose types have been checked.
    fn typed(&self) -> Context<'a> {
        Context { is_typed: true, ..self.inner() }
    }

    pub(super) fn defms(&self) -> impl Iterator<Item = &Defm<'a>> {
        std::iter::successors(self.defm.as_deref(), |defm| defm.context.defm.as_deref())
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn block(&mut self, statements: &'a [Statement], context: &mut Context<'a>) {
        for statement in statements {
            if self.is_stopped() {
                return;
            }
            if let Err(error) = self.statement(statement, context) {
                let error = error.within(&context.defms().map(|defm| defm.span).collect::<Vec<_>>());
                self.withdraw(statement, context, &error);
                self.errors.push(error);
            }
        }
    }

    fn is_stopped(&self) -> bool {
        self.errors.is_full() || self.steps > limits::STEPS
    }

    /// Notes that what a faulty statement defines is of no use, so that one mistake does not lead to others.
    fn withdraw(&mut self, statement: &Statement, context: &Context, error: &Diagnostic) {
        let name = match statement {
            Statement::Class(name, ..) => {
                self.classes.remove(name.symbol);
                Some(*name)
            }
            Statement::Multiclass(name, ..) => self.multiclasses.remove(&name.symbol).map(|_| *name),
            Statement::Defvar(name, _) => Some(*name),
            Statement::Def(_, Some(name), _) if !context.is_typed => name.as_name(),
            _ => None,
        };
        self.faults.extend(name.map(|name| (name.symbol, error.clone())));
    }

    fn statement(&mut self, statement: &'a Statement, context: &mut Context<'a>) -> Result<()> {
        // A class or a multiclass can name itself, so it is defined before it is checked.
        match statement {
            Statement::Class(name, parameters, body) => self.define_class(*name, parameters, body, context)?,
            Statement::Multiclass(name, parameters, parents, statements) => {
                let multiclass =
                    Multiclass { span: name.span, parameters, parents, statements, context: context.typed() };
                if let Some(earlier) = self.multiclasses.insert(name.symbol, Rc::new(multiclass)) {
                    return Err(self.defined_twice(name.symbol, name.span, earlier.span));
                }
            }
            _ => {}
        }
        match statement {
            _ if context.is_typed => {}
            // What these hold is checked as it comes, because it can use what it defines.
            Statement::Include(_) | Statement::Defset(..) => {}
            Statement::Let(bindings, _) => Typer::new(self, &context.scope).bindings(bindings)?,
            _ => {
                let mut typer = Typer::new(self, &context.scope);
                typer.statement(statement)?;
                // As in TableGen, these exist from here on, whether or not anything comes to use them.
                for parent in typer.constants {
                    self.instance(parent, &context.scope)?;
                }
            }
        }
        self.run(statement, context)
    }

    fn run(&mut self, statement: &'a Statement, context: &mut Context<'a>) -> Result<()> {
        match statement {
            Statement::Include(statements) => self.block(statements, context),
            Statement::Class(..) | Statement::Multiclass(..) => {}
            Statement::Def(span, name, body) => {
                let name = name.as_ref().map(|name| self.record_name(name, context)).transpose()?.flatten();
                let record = self.define(name, *span, body, context)?;
                self.open_sets.iter_mut().for_each(|set| set.push(Value::Record(record)));
            }
            Statement::Defm(span, name, parents) => self.defm(*span, name.as_ref(), parents, context)?,
            Statement::Defvar(name, expr) => {
                let value = self.value(expr, &context.scope)?;
                if !context.is_nested {
                    return self.define_global(*name, value);
                }
                let entry = if context.scope.depends_on_name(expr) { Entry::FromName } else { Entry::Value };
                context.scope = context.scope.with(entry(name.symbol, value));
            }
            Statement::Defset(ty, name, statements) => {
                let ty = self.resolve_type(ty)?;
                self.open_sets.push(vec![]);
                self.block(statements, context);
                let members = Value::List(Items::new(self.open_sets.pop().unwrap_or_default()));
                self.define_global(*name, self.convert(members, &ty, name.span)?)?;
            }
            Statement::Deftype(name, ty) => {
                let ty = self.resolve_type(ty)?;
                if let Type::Class(_) = ty {
                    return Err(Diagnostic::new(name.span, "a `deftype` cannot name a class"));
                } else if self.classes.contains(name.symbol) || self.types.insert(name.symbol, ty).is_some() {
                    return Err(Diagnostic::new(name.span, format!("`{}` is already a type", self.text(name.symbol))));
                }
            }
            Statement::Let(bindings, statements) => {
                let mut inner = context.inner();
                inner.lets.extend(bindings.iter().map(|binding| (binding, context.scope.clone())));
                self.block(statements, &mut inner);
            }
            Statement::Foreach(name, ranges, statements) => {
                let mut inner = context.typed();
                for item in self.ranges(ranges, &context.scope)? {
                    if self.is_stopped() {
                        break;
                    }
                    self.spend(name.span)?;
                    inner.scope = context.scope.with(Entry::Value(name.symbol, item));
                    self.block(statements, &mut inner);
                }
            }
            Statement::If(condition, then, otherwise) => {
                let holds = self.int(condition, &context.scope)? != 0;
                self.block(if holds { then } else { otherwise }, &mut context.typed());
            }
            Statement::Check(check) => self.check(check, &context.scope)?,
        }
        Ok(())
    }

    pub(super) fn check(&mut self, check: &'a Check, scope: &Scope<'a>) -> Result<()> {
        let (Check::Assert(_, message) | Check::Dump(message)) = check;
        if let Check::Assert(condition, _) = check
            && self.int(condition, scope)? != 0
        {
            return Ok(());
        }
        let text = match self.value(message, scope)? {
            Value::String(text) => text.to_string(),
            other => self.records.show(&other),
        };
        match check {
            Check::Assert(condition, _) => {
                return Err(Diagnostic::new(condition.span, format!("assertion failed: {text}")));
            }
            Check::Dump(_) => self.sources.dumps.push((message.span, text)),
        }
        Ok(())
    }

    pub(super) fn defined_twice(&self, name: Symbol, span: Span, earlier: Span) -> Diagnostic {
        Diagnostic::new(span, format!("`{}` is defined twice", self.text(name))).label(earlier, "first defined here")
    }

    fn define_global(&mut self, name: Name, value: Value) -> Result<()> {
        if self.records.by_name.contains(name.symbol) || self.globals.insert(name.symbol, value).is_some() {
            return Err(Diagnostic::new(name.span, format!("`{}` is already defined", self.text(name.symbol))));
        }
        Ok(())
    }

    fn define_class(
        &mut self,
        name: Name,
        parameters: &'a [Declaration],
        body: &'a Body,
        context: &Context<'a>,
    ) -> Result<()> {
        // A class with nothing in it declares one that is defined later.
        if let Some(earlier) = self.classes.get(name.symbol)
            && !(earlier.parameters.is_empty() && earlier.body.parents.is_empty() && earlier.body.items.is_empty())
        {
            return Err(self.defined_twice(name.symbol, name.span, earlier.span));
        }
        if self.types.contains_key(&name.symbol) {
            return Err(Diagnostic::new(name.span, format!("`{}` is already a type", self.text(name.symbol))));
        }
        let (mut fields, mut lineage) = (FxHashMap::default(), vec![]);
        for parent in &body.parents {
            let parent = self.class(parent.name)?;
            fields.extend(parent.fields.clone());
            lineage.extend_from_slice(&parent.lineage);
        }
        if lineage.contains(&name.symbol) {
            return Err(Diagnostic::new(name.span, format!("`{}` inherits from itself", self.text(name.symbol))));
        }
        lineage.push(name.symbol);
        let lineage: Rc<[Symbol]> = lineage.into();
        let class = |fields| {
            let lineage = lineage.clone();
            Rc::new(Class { span: name.span, parameters, body, context: context.inner(), fields, lineage })
        };
        // A field can be of the class's own type.
        self.classes.insert(name.symbol, class(FxHashMap::default()));
        for item in &body.items {
            if let Item::Field(field) = item {
                fields.entry(field.name.symbol).or_insert(self.resolve_type(&field.ty)?);
            }
        }
        self.records.classes.push(name.symbol);
        self.classes.insert(name.symbol, class(fields));
        Ok(())
    }

    pub(super) fn class(&self, name: Name) -> Result<Rc<Class<'a>>> {
        let class = self.classes.get(name.symbol).cloned();
        class.ok_or_else(|| self.unknown("class", name.symbol, name.span, self.classes.keys()))
    }

    /// The full name of a def or a defm; `None` where it is `?`.
    fn record_name(&mut self, expr: &'a Expr, context: &Context<'a>) -> Result<Option<String>> {
        let value = self.name_part(expr, &context.scope)?;
        if value == Value::Unset {
            return Ok(None);
        } else if context.defm.is_none() && !matches!(value, Value::String(_)) {
            return Err(self.expected("a string for a name", &value, expr.span));
        }
        let name = self.spell(&value, expr.span)?;
        Ok(Some(match &context.defm {
            Some(defm) if !context.scope.depends_on_name(expr) => {
                format!("{}{name}", self.spell(&defm.name, expr.span)?)
            }
            _ => name.to_string(),
        }))
    }

    pub(super) fn anonymous_name(&mut self) -> String {
        self.anonymous_count += 1;
        format!("anonymous_{}", self.anonymous_count - 1)
    }

    fn defm(&mut self, span: Span, name: Option<&'a Expr>, parents: &'a [Parent], context: &Context<'a>) -> Result<()> {
        let name = name.map(|name| self.record_name(name, context)).transpose()?.flatten();
        let outer = context.defm.as_ref().map_or(Ok("".into()), |outer| self.spell(&outer.name, span))?;
        let name = Value::string(name.unwrap_or_else(|| format!("{outer}{}", self.anonymous_name())));
        let (multiclasses, classes) = self.split_parents(parents);
        if multiclasses.is_empty() {
            return Err(Diagnostic::new(span, "a `defm` needs a multiclass"));
        }
        let defm = Rc::new(Defm { span, name, classes, context: context.clone() });
        multiclasses.iter().try_for_each(|parent| self.expand(parent, &context.scope, &defm))
    }

    /// The multiclasses of a `defm`, and the classes after them.
    pub(super) fn split_parents(&self, parents: &'a [Parent]) -> (&'a [Parent], &'a [Parent]) {
        let is_class = |parent: &Parent| self.classes.contains(parent.name.symbol);
        parents.split_at(parents.iter().skip(1).position(is_class).map_or(parents.len(), |index| index + 1))
    }

    pub(super) fn multiclass(&self, Name { symbol, span }: Name) -> Result<Rc<Multiclass<'a>>> {
        let multiclass = self.multiclasses.get(&symbol).cloned();
        multiclass.ok_or_else(|| self.unknown("multiclass", symbol, span, self.multiclasses.keys().copied()))
    }

    fn expand(&mut self, parent: &'a Parent, caller: &Scope<'a>, defm: &Rc<Defm<'a>>) -> Result<()> {
        let multiclass = self.multiclass(parent.name)?;
        let scope = multiclass.context.scope.with(Entry::FromName(self.name_symbol, defm.name.clone()));
        let (arguments, mut values) = (self.pair(multiclass.parameters, multiclass.span, parent)?, Values::new());
        self.settle_arguments(arguments, caller, &mut values)?;
        let scope = self.enter(arguments, &values, caller, scope)?;
        self.nested(parent.span, |this| {
            multiclass.parents.iter().try_for_each(|base| this.expand(base, &scope, defm))?;
            let mut context = Context { scope, defm: Some(defm.clone()), ..multiclass.context.clone() };
            this.block(multiclass.statements, &mut context);
            Ok(())
        })
    }
}
