//! Expressions other than the `!` operators.

use std::sync::Arc;

use super::convert::bits_of;
use super::scope::Scope;
use super::{Evaluator, Few};
use crate::ast::{self, Expr, ExprKind, Home, Range};
use crate::value::Type;
use crate::{Bit, Dag, DagItem, Diagnostic, Items, Result, Span, Value, limits};

/// Refuses a list or a string that is about to outgrow `limit`.
pub(super) fn check_size(size: u64, limit: usize, span: Span) -> Result<()> {
    if size > limit as u64 {
        return Err(Diagnostic::new(span, format!("this has {size} elements; the limit is {limit}")));
    }
    Ok(())
}

impl<'a> Evaluator<'a> {
    pub(super) fn typed(&mut self, expr: &'a Expr, scope: &Scope<'a>, ty: &Type) -> Result<Value> {
        let value = self.value(expr, scope)?;
        // A list that is only passed on has had its items checked.
        let is_checked = matches!(value, Value::List(_)) && scope.declared_type(expr) == Some(ty);
        if is_checked || self.has_type(&value, ty) { Ok(value) } else { self.convert(value, ty, expr.span) }
    }

    pub(super) fn int(&mut self, expr: &'a Expr, scope: &Scope<'a>) -> Result<i64> {
        match self.value(expr, scope)? {
            Value::Int(number) => Ok(number),
            other => self.number(&other, expr.span),
        }
    }

    /// Half of all expressions are literals and names that have their values, which take no call.
    #[inline]
    pub(super) fn value(&mut self, expr: &'a Expr, scope: &Scope<'a>) -> Result<Value> {
        match &expr.kind {
            ExprKind::Literal(value) => Ok(value.clone()),
            ExprKind::Name(symbol) if let Some(known) = scope.known(*symbol, expr) => Ok(known.clone()),
            _ => self.computed(expr, scope),
        }
    }

    #[inline(never)]
    fn computed(&mut self, expr: &'a Expr, scope: &Scope<'a>) -> Result<Value> {
        match &expr.kind {
            ExprKind::Name(symbol) if expr.home.get() == Home::Global => {
                self.global(*symbol, expr.span, std::iter::empty())
            }
            ExprKind::Name(symbol) => self.nested(expr.span, |this| this.look_up(*symbol, expr, scope)),
            ExprKind::Member(base, name)
                if let ExprKind::Name(symbol) = base.kind
                    && let Some(&Value::Record(id)) = scope.known(symbol, base) =>
            {
                self.nested(expr.span, |this| this.field(id, *name, expr))
            }
            ExprKind::Member(..) => self.nested(expr.span, |this| this.compound(expr, scope)),
            _ => {
                let value = self.nested(expr.span, |this| this.compound(expr, scope))?;
                // What is newly made costs by its size.
                value.add_size(&mut self.steps);
                self.spend(expr.span).map(|()| value)
            }
        }
    }

    fn compound(&mut self, expr: &'a Expr, scope: &Scope<'a>) -> Result<Value> {
        let span = expr.span;
        Ok(match &expr.kind {
            ExprKind::Literal(value) => value.clone(),
            ExprKind::Name(symbol) => self.look_up(*symbol, expr, scope)?,
            ExprKind::List(items, ty) => {
                let list = Value::List(Items::new(self.values(items, scope)?.drain(..)));
                match ty {
                    Some(ty) => self.convert(list, &Type::List(Arc::new(self.resolve_type(ty)?)), span)?,
                    None => list,
                }
            }
            ExprKind::Bits(items) => self.bits(items, scope)?,
            ExprKind::Dag(items) => self.dag(items, scope, span)?,
            ExprKind::Instance(parent) => Value::Record(self.instance(parent, scope)?),
            ExprKind::Member(base, name) => match self.value(base, scope)? {
                Value::Record(id) => self.field(id, *name, expr)?,
                other => return Err(self.expected("a record", &other, base.span)),
            },
            ExprKind::Slice(base, ranges, is_list) => {
                let items = self.list(base, scope)?;
                match &ranges[..] {
                    [Range { first, last: None }]
                        if !is_list && let index @ (Value::Int(_) | Value::Bits(_)) = self.value(first, scope)? =>
                    {
                        items[self.index(&index, items.len(), first.span)?].clone()
                    }
                    _ => Value::List(Items::new(
                        self.indices(ranges, scope, items.len())?.iter().map(|&at| items[at].clone()),
                    )),
                }
            }
            ExprKind::BitSlice(base, ranges) => {
                let bits = match self.value(base, scope)? {
                    Value::Bits(bits) => bits,
                    other => bits_of(self.number(&other, base.span)?, 64),
                };
                Value::Bits(Items::new(self.indices(ranges, scope, bits.len())?.iter().rev().map(|&at| bits[at])))
            }
            ExprKind::Paste(parts) => {
                let first = self.value(&parts[0], scope)?;
                self.paste(first, parts, scope, span)?
            }
            ExprKind::Operator(operator, ty, operands) => {
                let ty = ty.as_ref().map(|ty| self.resolve_type(ty)).transpose()?;
                self.operator(operator.0, ty, operands, scope, span)?
            }
        })
    }

    #[inline]
    pub(super) fn values(&mut self, exprs: &'a [Expr], scope: &Scope<'a>) -> Result<Few<Value>> {
        let mut values = Few::with_capacity(exprs.len());
        for expr in exprs {
            values.push(self.value(expr, scope)?);
        }
        Ok(values)
    }

    pub(super) fn list(&mut self, expr: &'a Expr, scope: &Scope<'a>) -> Result<Items<Value>> {
        match self.value(expr, scope)? {
            Value::List(items) => Ok(items),
            other => Err(self.expected("a list", &other, expr.span)),
        }
    }

    /// Evaluates part of a name, in which a word that is not local stands for itself.
    pub(super) fn name_part(&mut self, expr: &'a Expr, scope: &Scope<'a>) -> Result<Value> {
        match &expr.kind {
            ExprKind::Name(symbol) => self
                .local_value(*symbol, expr, scope)
                .unwrap_or_else(|| Ok(Value::String(self.records.names.text(*symbol).clone()))),
            ExprKind::Paste(parts) => {
                let first = self.name_part(&parts[0], scope)?;
                self.paste(first, parts, scope, expr.span)
            }
            _ => self.value(expr, scope),
        }
    }

    fn paste(&mut self, first: Value, parts: &'a [Expr], scope: &Scope<'a>, span: Span) -> Result<Value> {
        if let Value::List(items) = first {
            let mut items = items.to_vec();
            for part in &parts[1..] {
                items.extend_from_slice(&self.list(part, scope)?);
                check_size(items.len() as u64, limits::LIST, span)?;
            }
            return Ok(Value::List(Items::new(items)));
        }
        let mut text = String::with_capacity(64);
        text += &self.spell(&first, parts[0].span)?;
        for part in &parts[1..] {
            let value = self.name_part(part, scope)?;
            text += &self.spell(&value, part.span)?;
            check_size(text.len() as u64, limits::STRING, span)?;
        }
        Ok(Value::string(text))
    }

    fn bits(&mut self, items: &'a [Expr], scope: &Scope<'a>) -> Result<Value> {
        let mut bits = vec![];
        for item in items.iter().rev() {
            match self.value(item, scope)? {
                Value::Bits(more) => bits.extend_from_slice(&more),
                Value::Unset => bits.push(Bit::Unset),
                Value::Int(bit @ (0 | 1)) => bits.push(Bit::Known(bit == 1)),
                other => return Err(self.expected("a bit", &other, item.span)),
            }
        }
        Ok(Value::Bits(Items::new(bits)))
    }

    fn dag(&mut self, items: &'a [ast::DagItem], scope: &Scope<'a>, span: Span) -> Result<Value> {
        let mut item = |item: &'a ast::DagItem| {
            let value = item.value.as_ref().map_or(Ok(Value::Unset), |expr| self.value(expr, scope))?;
            // Code keeps its place when a template argument passes it on.
            let code = item.value.as_ref().filter(|_| matches!(value, Value::String(_)));
            Ok(DagItem {
                name: item.name.clone(),
                span: code.map_or(item.span, |code| self.origin(code, scope)),
                value,
            })
        };
        // The operator stands for the whole dag in messages.
        let operator = DagItem { span, ..item(&items[0])? };
        let arguments = items[1..].iter().map(item).collect::<Result<_>>()?;
        Ok(Value::Dag(Arc::new(Dag { operator, arguments })))
    }

    /// The values of ranges such as `0...3, 7`. A list stands for its items.
    pub(super) fn ranges(&mut self, ranges: &'a [Range], scope: &Scope<'a>) -> Result<Vec<Value>> {
        let mut values = vec![];
        for Range { first, last } in ranges {
            match (self.value(first, scope)?, last) {
                (Value::List(items), None) => values.extend_from_slice(&items),
                (value, _) => {
                    let from = self.number(&value, first.span)?;
                    let to = last.as_ref().map_or(Ok(from), |last| self.int(last, scope))?;
                    if last.is_some() && from.min(to) < 0 {
                        return Err(Diagnostic::new(first.span, "a range cannot be negative"));
                    }
                    let length = from.abs_diff(to);
                    check_size(length.saturating_add(1), limits::LIST, first.span)?;
                    values.extend(
                        (0..=length as i64).map(|step| Value::Int(if from < to { from + step } else { from - step })),
                    );
                }
            }
        }
        Ok(values)
    }

    /// Ranges as positions in something of `length` elements.
    pub(super) fn indices(&mut self, ranges: &'a [Range], scope: &Scope<'a>, length: usize) -> Result<Vec<usize>> {
        self.ranges(ranges, scope)?.iter().map(|value| self.index(value, length, ranges[0].first.span)).collect()
    }

    fn index(&mut self, value: &Value, length: usize, span: Span) -> Result<usize> {
        let number = self.number(value, span)?;
        usize::try_from(number).ok().filter(|&index| index < length).ok_or_else(|| {
            self.stray_indices += 1;
            Diagnostic::new(span, format!("index {number} is outside the {length} elements"))
        })
    }
}
