//! Checks the names and types of a statement before it runs, so that a mistake in a class, a multiclass or a branch
//! is found even if nothing instantiates it. What cannot be known yet is left to evaluation.

mod expression;
mod operators;
mod ty;

use std::rc::Rc;

use super::scope::Scope;
use super::{Class, Evaluator};
use crate::ast::{Binding, Body, Check, Declaration, Expr, ExprKind, Home, Item, Name, Parent, Statement};
use crate::{Diagnostic, Result, Span, Symbol};
use ty::Ty;

enum Local<'a> {
    /// A `defvar`, and whether its value waits for an instantiation.
    Variable(Name, Ty, bool),
    Parameter(Symbol, Ty),
    Field(Name, Ty),
    /// All the fields of a parent.
    Inherited(Rc<Class<'a>>),
}

pub(super) struct Typer<'e, 'a> {
    evaluator: &'e Evaluator<'a>,
    /// The variables of the `let` blocks around the statement, which already have values.
    outer: &'e Scope<'a>,
    locals: Vec<Local<'a>>,
    /// Where the innermost block starts in `locals`.
    frame: usize,
    /// How often a value was read that waits for an instantiation.
    open_reads: usize,
    local_reads: usize,
    /// Each `Class<arguments>` that reads no local name.
    pub constants: Vec<&'a Parent>,
}

impl<'e, 'a> Typer<'e, 'a> {
    pub fn new(evaluator: &'e Evaluator<'a>, outer: &'e Scope<'a>) -> Self {
        Typer { evaluator, outer, locals: vec![], frame: 0, open_reads: 0, local_reads: 0, constants: vec![] }
    }

    fn framed<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::replace(&mut self.frame, self.locals.len());
        let result = step(self);
        self.locals.truncate(std::mem::replace(&mut self.frame, outer));
        result
    }

    fn block(&mut self, statements: &'a [Statement]) -> Result<()> {
        self.framed(|this| statements.iter().try_for_each(|statement| this.inner(statement)))
    }

    fn inner(&mut self, statement: &'a Statement) -> Result<()> {
        if let Statement::Class(name, ..) | Statement::Multiclass(name, ..) = statement {
            return Err(Diagnostic::new(name.span, "this cannot be defined in a `foreach`, an `if` or a multiclass"));
        }
        self.statement(statement)
    }

    pub fn statement(&mut self, statement: &'a Statement) -> Result<()> {
        match statement {
            Statement::Include(statements) | Statement::Defset(_, _, statements) => {
                statements.iter().try_for_each(|statement| self.inner(statement))
            }
            Statement::Class(_, parameters, body) => self.framed(|this| {
                this.parameters(parameters)?;
                this.body(body, None)
            }),
            Statement::Multiclass(_, parameters, parents, statements) => self.framed(|this| {
                this.parameters(parameters)?;
                parents.iter().try_for_each(|parent| this.multiclass(parent))?;
                this.block(statements)
            }),
            Statement::Def(_, name, body) => {
                name.iter().try_for_each(|name| self.name_part(name).map(drop))?;
                let own = name.as_ref().and_then(Expr::as_name).filter(|name| self.local(name.symbol).is_none());
                self.framed(|this| this.body(body, own))
            }
            Statement::Defm(_, name, parents) => {
                name.iter().try_for_each(|name| self.name_part(name).map(drop))?;
                let (multiclasses, classes) = self.evaluator.split_parents(parents);
                multiclasses.iter().try_for_each(|parent| self.multiclass(parent))?;
                classes.iter().try_for_each(|parent| self.class(parent).map(drop))
            }
            Statement::Defvar(name, expr) => self.defvar(*name, expr),
            Statement::Deftype(..) => Ok(()),
            Statement::Let(bindings, statements) => self.bindings(bindings).and_then(|()| self.block(statements)),
            Statement::Foreach(name, ranges, statements) => {
                let item = self.ranges(ranges)?;
                self.with(&[(name.symbol, item)], |this| this.block(statements))
            }
            Statement::If(condition, then, otherwise) => {
                self.expect(condition, &Ty::Int)?;
                self.block(then).and_then(|()| self.block(otherwise))
            }
            Statement::Check(check) => self.check(check),
        }
    }

    pub fn bindings(&mut self, bindings: &'a [Binding]) -> Result<()> {
        bindings.iter().try_for_each(|binding| self.ty(&binding.value).map(drop))
    }

    fn with<T>(&mut self, names: &[(Symbol, Ty)], step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.framed(|this| {
            this.locals.extend(names.iter().map(|(name, ty)| Local::Parameter(*name, ty.clone())));
            step(this)
        })
    }

    fn check(&mut self, check: &'a Check) -> Result<()> {
        let (Check::Assert(_, message) | Check::Dump(message)) = check;
        if let Check::Assert(condition, _) = check {
            self.expect(condition, &Ty::Int)?;
        }
        self.ty(message).map(drop)
    }

    fn declared(&self, declaration: &Declaration) -> Result<Ty> {
        Ok(self.of_type(self.evaluator.declared_type(declaration)?))
    }

    fn parameters(&mut self, parameters: &'a [Declaration]) -> Result<()> {
        self.locals.push(Local::Parameter(self.evaluator.name_symbol, Ty::String));
        for (index, parameter) in parameters.iter().enumerate() {
            let (Name { symbol, span }, ty) = (parameter.name, self.declared(parameter)?);
            if let Some(earlier) = parameters[..index].iter().find(|earlier| earlier.name.symbol == symbol) {
                return Err(self.evaluator.defined_twice(symbol, span, earlier.name.span));
            }
            parameter.value.iter().try_for_each(|default| self.expect(default, &ty).map(drop))?;
            self.locals.push(Local::Parameter(symbol, ty));
        }
        Ok(())
    }

    fn arguments(&mut self, parameters: &'a [Declaration], declared: Span, call: &'a Parent) -> Result<()> {
        for (parameter, argument) in self.evaluator.pair(parameters, declared, call)?.iter() {
            let ty = self.declared(parameter)?;
            argument.into_iter().try_for_each(|argument| self.expect(argument, &ty).map(drop))?;
        }
        Ok(())
    }

    fn class(&mut self, parent: &'a Parent) -> Result<Rc<Class<'a>>> {
        let class = self.evaluator.class(parent.name)?;
        self.arguments(class.parameters, class.span, parent).map(|()| class)
    }

    fn multiclass(&mut self, parent: &'a Parent) -> Result<()> {
        let multiclass = self.evaluator.multiclass(parent.name)?;
        self.arguments(multiclass.parameters, multiclass.span, parent)
    }

    /// A def can name itself, and then has the classes that it has inherited so far.
    fn body(&mut self, body: &'a Body, own: Option<Name>) -> Result<()> {
        let (slot, mut classes) = (self.locals.len(), vec![]);
        self.locals.extend(own.map(|own| Local::Parameter(own.symbol, Ty::Record([].into()))));
        for parent in &body.parents {
            let class = self.class(parent)?;
            if let Some(own) = own {
                classes.extend_from_slice(&class.lineage);
                self.locals[slot] = Local::Parameter(own.symbol, Ty::Record(classes[..].into()));
            }
            self.locals.push(Local::Inherited(class));
        }
        for item in &body.items {
            match item {
                Item::Field(field) => {
                    self.check_free(field.name, false)?;
                    let known = self.locals.iter().find_map(|local| self.as_field(local, field.name.symbol));
                    let ty = self.declared(field).map(|declared| known.unwrap_or(declared))?;
                    self.locals.push(Local::Field(field.name, ty.clone()));
                    field.value.iter().try_for_each(|value| self.expect(value, &ty).map(drop))?;
                }
                Item::Let(binding) => self.assignment(binding)?,
                Item::Defvar(name, expr) => self.defvar(*name, expr)?,
                Item::Check(check) => self.check(check)?,
            }
        }
        Ok(())
    }

    fn assignment(&mut self, binding: &'a Binding) -> Result<()> {
        let Name { symbol, span } = binding.name;
        let Some(ty) = self.locals.iter().find_map(|local| self.as_field(local, symbol)) else {
            let fields = self.locals.iter().filter(|local| matches!(local, Local::Field(..) | Local::Inherited(_)));
            return Err(self.evaluator.unknown("field", symbol, span, fields.flat_map(Local::names)));
        };
        let ty = if binding.bits.is_empty() { ty } else { self.sliced_bits(&ty, &binding.bits, span)? };
        self.expect(&binding.value, &ty).map(drop)
    }

    fn as_field(&self, local: &Local, symbol: Symbol) -> Option<Ty> {
        match local {
            Local::Field(name, ty) if name.symbol == symbol => Some(ty.clone()),
            Local::Inherited(class) => class.fields.get(&symbol).map(|ty| self.of_type(ty)),
            _ => None,
        }
    }

    /// Refuses a second variable of this name in the block, and for a variable also a field of the record.
    fn check_free(&self, name: Name, is_variable: bool) -> Result<()> {
        let clash = self.locals[self.frame..].iter().find_map(|local| match local {
            Local::Variable(other, ..) if other.symbol == name.symbol => Some(other.span),
            Local::Field(other, _) if is_variable && other.symbol == name.symbol => Some(other.span),
            Local::Inherited(class) if is_variable && class.fields.contains_key(&name.symbol) => Some(class.span),
            _ => None,
        });
        clash.map_or(Ok(()), |earlier| Err(self.evaluator.defined_twice(name.symbol, name.span, earlier)))
    }

    fn defvar(&mut self, name: Name, expr: &'a Expr) -> Result<()> {
        self.check_free(name, true)?;
        let reads = self.open_reads;
        let ty = self.ty(expr)?;
        self.locals.push(Local::Variable(name, ty, self.open_reads > reads));
        Ok(())
    }

    /// The type of a local name, whether its value waits for an instantiation, and where it is.
    fn local(&self, symbol: Symbol) -> Option<(Ty, bool, Home)> {
        let inner = self.locals.iter().rev().find_map(|local| match local {
            Local::Variable(name, ty, is_open) if name.symbol == symbol => Some((ty.clone(), *is_open, Home::Scope)),
            Local::Parameter(name, ty) if *name == symbol => Some((ty.clone(), true, Home::Scope)),
            _ => self.as_field(local, symbol).map(|ty| (ty, true, Home::Field)),
        });
        inner.or_else(|| self.outer.variable(symbol).map(|value| (self.of_value(value), false, Home::Scope)))
    }

    /// Part of a name, in which a word that is not local stands for itself.
    fn name_part(&mut self, expr: &'a Expr) -> Result<Ty> {
        match &expr.kind {
            ExprKind::Name(symbol) if self.local(*symbol).is_none() => Ok(Ty::String),
            ExprKind::Paste(parts) => {
                parts.iter().try_for_each(|part| self.name_part(part).map(drop)).map(|()| Ty::String)
            }
            _ => self.ty(expr),
        }
    }
}

impl Local<'_> {
    fn names(&self) -> Vec<Symbol> {
        match self {
            Local::Variable(name, ..) | Local::Field(name, _) => vec![name.symbol],
            Local::Parameter(name, _) => vec![*name],
            Local::Inherited(class) => class.fields.keys().copied().collect(),
        }
    }
}
