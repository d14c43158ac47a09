//! The template arguments of a class or a multiclass.

use std::cell::OnceCell;

use super::Evaluator;
use super::scope::{Entry, Lazy, Scope};
use crate::ast::{Declaration, Expr, Parent};
use crate::{Diagnostic, Result, Span, Value};

/// For each parameter, the value of its argument; `None` where it takes its default.
pub(super) type Values = smallvec::SmallVec<[Option<Value>; 6]>;

/// A use of a class or a multiclass, whose arguments fit its parameters.
#[derive(Clone, Copy)]
pub(super) struct Arguments<'a> {
    parameters: &'a [Declaration],
    call: &'a Parent,
}

impl<'a> Arguments<'a> {
    /// Each parameter, and the argument that it is given.
    pub fn iter(self) -> impl Iterator<Item = (&'a Declaration, Option<&'a Expr>)> {
        let given = &self.call.arguments;
        self.parameters.iter().enumerate().map(move |(index, parameter)| {
            let argument = match given.get(index) {
                Some(positional @ (None, _)) => Some(positional),
                _ => given.iter().find(|named| named.0.is_some_and(|name| name.symbol == parameter.name.symbol)),
            };
            (parameter, argument.map(|argument| &argument.1))
        })
    }
}

impl<'a> Evaluator<'a> {
    #[inline]
    pub(super) fn pair(
        &self,
        parameters: &'a [Declaration],
        declared: Span,
        call: &'a Parent,
    ) -> Result<Arguments<'a>> {
        let arguments = Arguments { parameters, call };
        if call.fits.get() != Some(declared) {
            self.check_fit(arguments, declared)?;
            call.fits.set(Some(declared));
        }
        Ok(arguments)
    }

    fn check_fit(&self, arguments @ Arguments { parameters, call }: Arguments, declared: Span) -> Result<()> {
        let mismatch = |span: Span, message: String| Diagnostic::new(span, message).label(declared, "declared here");
        let positional = call.arguments.iter().take_while(|argument| argument.0.is_none()).count();
        if let Some((_, extra)) = call.arguments[..positional].get(parameters.len()) {
            let (class, given) = (self.text(call.name.symbol), call.arguments.len());
            return Err(mismatch(extra.span, format!("`{class}` takes {} arguments, not {given}", parameters.len())));
        }
        let named = &call.arguments[positional..];
        for (position, (name, expr)) in named.iter().enumerate() {
            let name =
                name.ok_or_else(|| Diagnostic::new(expr.span, "this argument must come before the named ones"))?;
            let names = || parameters.iter().map(|parameter| parameter.name.symbol);
            let index = names().position(|known| known == name.symbol);
            let index = index.ok_or_else(|| self.unknown("parameter", name.symbol, name.span, names()))?;
            let mut earlier = named[..position].iter().filter_map(|earlier| earlier.0);
            if index < positional || earlier.any(|earlier| earlier.symbol == name.symbol) {
                return Err(Diagnostic::new(expr.span, format!("`{}` is given twice", self.text(name.symbol))));
            }
        }
        match arguments.iter().find(|(parameter, argument)| parameter.value.is_none() && argument.is_none()) {
            Some((missing, _)) => {
                let (class, name) = (self.text(call.name.symbol), self.text(missing.name.symbol));
                Err(mismatch(call.span, format!("`{class}` needs a value for `{name}`")))
            }
            None => Ok(()),
        }
    }

    /// Evaluates the arguments now.
    #[inline]
    pub(super) fn settle_arguments(
        &mut self,
        arguments: Arguments<'a>,
        caller: &Scope<'a>,
        values: &mut Values,
    ) -> Result<()> {
        for (parameter, argument) in arguments.iter() {
            values.push(match argument {
                Some(expr) => Some(self.typed(expr, caller, self.declared_type(parameter)?)?),
                None => None,
            });
        }
        Ok(())
    }

    /// Adds the parameters to `scope`. Arguments that have no value in `settled` are evaluated on first use.
    pub(super) fn enter(
        &mut self,
        arguments: Arguments<'a>,
        settled: &[Option<Value>],
        caller: &Scope<'a>,
        mut scope: Scope<'a>,
    ) -> Result<Scope<'a>> {
        for (index, (parameter, argument)) in arguments.iter().enumerate() {
            let (expr, written_in) = match (argument, &parameter.value) {
                (Some(expr), _) => (expr, caller.clone()),
                (None, Some(default)) => (default, scope.clone()),
                (None, None) => continue,
            };
            let value = settled.get(index).cloned().flatten().map_or_else(OnceCell::new, OnceCell::from);
            let is_pending = argument.is_some() && value.get().is_none();
            let lazy = Lazy { expr, scope: written_in, ty: Some(self.declared_type(parameter)?), value };
            scope = scope.then(Entry::Lazy(parameter.name.symbol, lazy));
            if is_pending {
                self.evaluate_later(scope.clone());
            }
        }
        Ok(scope)
    }
}
