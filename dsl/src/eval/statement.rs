//! Statements, and the expansion of multiclasses.

use std::rc::Rc;

use super::scope::{Entry, Scope};
use super::{Class, Context, Defm, Evaluator, Multiclass};
use crate::ast::{Body, Check, Declaration, Expr, Name, Parent, Statement};
use crate::{Diagnostic, Result, Span, Symbol, Value};

impl<'a> Context<'a> {
    fn inner(&self) -> Context<'a> {
        Context { is_nested: true, ..self.clone() }
    }

    pub(super) fn defms(&self) -> impl Iterator<Item = &Defm<'a>> {
        std::iter::successors(self.defm.as_deref(), |defm| defm.context.defm.as_deref())
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn block(&mut self, statements: &'a [Statement], context: &mut Context<'a>) {
        for statement in statements {
            if self.errors.is_full() {
                return;
            }
            if let Err(error) = self.statement(statement, context) {
                self.errors.push(error.within(&context.defms().map(|defm| defm.span).collect::<Vec<_>>()));
            }
        }
    }

    fn statement(&mut self, statement: &'a Statement, context: &mut Context<'a>) -> Result<()> {
        match statement {
            Statement::Include(statements) => self.block(statements, context),
            Statement::Class(name, parameters, body) => self.define_class(*name, parameters, body, context)?,
            Statement::Multiclass(name, parameters, parents, statements) => {
                let multiclass =
                    Multiclass { span: name.span, parameters, parents, statements, context: context.inner() };
                if let Some(earlier) = self.multiclasses.insert(name.symbol, Rc::new(multiclass)) {
                    return Err(self.defined_twice(name.symbol, name.span, earlier.span));
                }
            }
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
                let members = Value::List(self.open_sets.pop().unwrap_or_default().into());
                self.define_global(*name, self.convert(members, &ty, name.span)?)?;
            }
            Statement::Deftype(name, ty) => {
                let ty = self.resolve_type(ty)?;
                if self.classes.contains_key(&name.symbol) || self.types.insert(name.symbol, ty).is_some() {
                    return Err(Diagnostic::new(name.span, format!("`{}` is already a type", self.text(name.symbol))));
                }
            }
            Statement::Let(bindings, statements) => {
                let mut inner = context.inner();
                inner.lets.extend(bindings.iter().map(|binding| (binding, context.scope.clone())));
                self.block(statements, &mut inner);
            }
            Statement::Foreach(name, ranges, statements) => {
                let mut inner = context.inner();
                for item in self.ranges(ranges, &context.scope)? {
                    inner.scope = context.scope.with(Entry::Value(name.symbol, item));
                    self.block(statements, &mut inner);
                }
            }
            Statement::If(condition, then, otherwise) => {
                let holds = self.int(condition, &context.scope)? != 0;
                self.block(if holds { then } else { otherwise }, &mut context.inner());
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
            Check::Dump(_) => self.records.dumps.push((message.span, text)),
        }
        Ok(())
    }

    pub(super) fn defined_twice(&self, name: Symbol, span: Span, earlier: Span) -> Diagnostic {
        Diagnostic::new(span, format!("`{}` is defined twice", self.text(name))).label(earlier, "first defined here")
    }

    fn define_global(&mut self, name: Name, value: Value) -> Result<()> {
        if self.records.by_name.contains_key(&name.symbol) || self.globals.insert(name.symbol, value).is_some() {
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
        if let Some(earlier) = self.classes.get(&name.symbol)
            && !(earlier.parameters.is_empty() && earlier.body.parents.is_empty() && earlier.body.items.is_empty())
        {
            return Err(self.defined_twice(name.symbol, name.span, earlier.span));
        }
        let mut class =
            Class { span: name.span, parameters, body, context: context.inner(), fields: Default::default() };
        class.fields.extend(body.declared.keys());
        for parent in &body.parents {
            class.fields.extend(&self.class(parent.name)?.fields);
        }
        self.classes.insert(name.symbol, Rc::new(class));
        Ok(())
    }

    pub(super) fn class(&self, name: Name) -> Result<Rc<Class<'a>>> {
        let class = self.classes.get(&name.symbol).cloned();
        class.ok_or_else(|| self.unknown("class", name.symbol, name.span, self.classes.keys().copied()))
    }

    /// The full name of a def or a defm; `None` where it is `?`.
    fn record_name(&mut self, expr: &'a Expr, context: &Context<'a>) -> Result<Option<String>> {
        let value = self.name_part(expr, &context.scope)?;
        if value == Value::Unset {
            return Ok(None);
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
        let is_anonymous = name.is_none() || context.defm.as_ref().is_some_and(|outer| outer.is_anonymous);
        let name = Value::string(name.unwrap_or_else(|| self.anonymous_name()));
        let is_class = |parent: &Parent| self.classes.contains_key(&parent.name.symbol);
        let first_class = parents.iter().skip(1).position(is_class).map_or(parents.len(), |index| index + 1);
        let (multiclasses, classes) = parents.split_at(first_class);
        if multiclasses.is_empty() {
            return Err(Diagnostic::new(span, "a `defm` needs a multiclass"));
        }
        let defm = Rc::new(Defm { span, name, is_anonymous, classes, context: context.clone() });
        multiclasses.iter().try_for_each(|parent| self.expand(parent, &context.scope, &defm))
    }

    fn expand(&mut self, parent: &'a Parent, caller: &Scope<'a>, defm: &Rc<Defm<'a>>) -> Result<()> {
        let Name { symbol, span } = parent.name;
        let multiclass = self.multiclasses.get(&symbol).cloned();
        let multiclass =
            multiclass.ok_or_else(|| self.unknown("multiclass", symbol, span, self.multiclasses.keys().copied()))?;
        let scope = multiclass.context.scope.with(Entry::FromName(self.name_symbol, defm.name.clone()));
        let (scope, arguments) = self.bind(multiclass.parameters, multiclass.span, parent, caller, scope)?;
        arguments.iter().flatten().try_for_each(|argument| self.force(argument).map(drop))?;
        self.nested(parent.span, |this| {
            multiclass.parents.iter().try_for_each(|base| this.expand(base, &scope, defm))?;
            let mut context = Context { scope, defm: Some(defm.clone()), ..multiclass.context.clone() };
            this.block(multiclass.statements, &mut context);
            Ok(())
        })
    }
}
