//! The types of expressions other than the `!` operators.

use super::{Local, Ty, Typer};
use crate::ast::{Expr, ExprKind, Home, Name, Range};
use crate::value::Type;
use crate::{Result, Span, Symbol, Value};

impl<'a> Typer<'_, 'a> {
    pub(super) fn expect(&mut self, expr: &'a Expr, wanted: &Ty) -> Result<Ty> {
        if let (ExprKind::Literal(number @ Value::Int(_)), Ty::Bits(width)) = (&expr.kind, wanted) {
            self.evaluator.convert(number.clone(), &Type::Bits(*width), expr.span)?;
        }
        // Each item is checked by itself, so that the error is at the wrong one.
        if let (ExprKind::List(items, None), Ty::List(item)) = (&expr.kind, wanted) {
            items.iter().try_for_each(|each| self.expect(each, item).map(drop))?;
            return Ok(wanted.clone());
        }
        let ty = self.ty(expr)?;
        if self.converts(&ty, wanted) { Ok(ty) } else { Err(self.mismatch(&self.show(wanted), &ty, expr.span)) }
    }

    /// The type of the items of a list.
    pub(super) fn item(&mut self, expr: &'a Expr) -> Result<Ty> {
        match self.ty(expr)? {
            Ty::List(item) => Ok(Ty::clone(&item)),
            Ty::Any => Ok(Ty::Any),
            other => Err(self.mismatch("a list", &other, expr.span)),
        }
    }

    /// The type of a value that is one of these.
    pub(super) fn either(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> Result<Ty> {
        exprs.into_iter().try_fold(Ty::Any, |all, expr| {
            let next = self.ty(expr)?;
            self.common(&all, &next, expr.span)
        })
    }

    pub(super) fn ty(&mut self, expr: &'a Expr) -> Result<Ty> {
        let reads = self.open_reads;
        let ty = match &expr.kind {
            ExprKind::Literal(value) => return Ok(self.of_value(value)),
            ExprKind::Name(symbol) => return self.look_up(*symbol, expr),
            ExprKind::Instance(parent) => {
                let (reads, class) = (self.local_reads, self.class(parent)?);
                self.constants.extend((self.local_reads == reads).then_some(&**parent));
                return Ok(Ty::Record(class.lineage.clone()));
            }
            ExprKind::List(items, None) => return Ok(self.either(items)?.list()),
            ExprKind::List(items, Some(ty)) => {
                let ty = self.of_type(&self.evaluator.resolve_type(ty)?);
                items.iter().try_for_each(|item| self.expect(item, &ty).map(drop))?;
                ty.list()
            }
            ExprKind::Bits(items) => self.bits(items)?,
            ExprKind::Dag(items) => {
                items.iter().flat_map(|item| &item.value).try_for_each(|value| self.ty(value).map(drop))?;
                Ty::Dag
            }
            ExprKind::Member(base, name) => self.member(base, *name)?,
            ExprKind::Slice(base, ranges, is_list) => {
                let item = self.item(base)?;
                match &ranges[..] {
                    [Range { first, last: None }] if !is_list => match self.ty(first)? {
                        Ty::Any => Ty::Any,
                        Ty::List(_) => item.list(),
                        _ => item,
                    },
                    _ => self.ranges(ranges).map(|_| item.list())?,
                }
            }
            ExprKind::BitSlice(base, ranges) => {
                let ty = self.ty(base)?;
                self.sliced_bits(&ty, ranges, base.span)?
            }
            ExprKind::Paste(parts) => match self.ty(&parts[0])? {
                list @ Ty::List(_) => parts[1..].iter().try_fold(list, |all, part| {
                    let next = self.ty(part)?;
                    self.common(&all, &next, part.span)
                })?,
                first => {
                    parts[1..].iter().try_for_each(|part| self.name_part(part).map(drop))?;
                    if matches!(first, Ty::Any) { first } else { Ty::String }
                }
            },
            ExprKind::Operator(operator, ty, operands) => {
                let ty = ty.as_ref().map(|ty| self.evaluator.resolve_type(ty)).transpose()?;
                self.operator(operator.0, ty.map(|ty| self.of_type(&ty)), operands)?
            }
        };
        Ok(if self.open_reads == reads { ty.loosened() } else { ty })
    }

    fn look_up(&mut self, symbol: Symbol, expr: &Expr) -> Result<Ty> {
        let local = self.local(symbol);
        expr.home.set(local.as_ref().map_or(Home::Global, |local| local.2));
        if let Some((ty, is_open, _)) = local {
            self.local_reads += 1;
            self.open_reads += usize::from(is_open);
            return Ok(ty);
        }
        let locals = self.locals.iter().flat_map(Local::names).chain(self.outer.variables().map(|local| local.0));
        self.evaluator.global(symbol, expr.span, locals).map(|value| self.of_value(&value))
    }

    fn member(&mut self, base: &'a Expr, Name { symbol, span }: Name) -> Result<Ty> {
        let evaluator = self.evaluator;
        match self.ty(base)? {
            Ty::Any => Ok(Ty::Any),
            Ty::Def(id) => Ok(self.of_type(evaluator.field_type(id, symbol, span)?)),
            Ty::Record(classes) => {
                let fields =
                    || classes.iter().filter_map(|class| evaluator.classes.get(*class)).map(|class| &class.fields);
                let ty = fields().find_map(|fields| fields.get(&symbol)).map(|ty| self.of_type(ty));
                ty.ok_or_else(|| {
                    evaluator.unknown("field", symbol, span, fields().flat_map(|fields| fields.keys().copied()))
                })
            }
            other => Err(self.mismatch("a record", &other, base.span)),
        }
    }

    fn bits(&mut self, items: &'a [Expr]) -> Result<Ty> {
        let mut total = Some(0u32);
        for item in items {
            let width = match self.ty(item)? {
                Ty::Bits(width) => Some(width),
                Ty::Bit => Some(1),
                Ty::Int | Ty::Any => matches!(item.kind, ExprKind::Literal(_)).then_some(1),
                other => return Err(self.mismatch("a bit", &other, item.span)),
            };
            total = total.zip(width).map(|(total, width)| total.saturating_add(width));
        }
        Ok(total.map_or(Ty::Any, Ty::Bits))
    }

    pub(super) fn sliced_bits(&mut self, ty: &Ty, ranges: &'a [Range], span: Span) -> Result<Ty> {
        if !self.converts(ty, &Ty::Int) {
            return Err(self.mismatch("bits", ty, span));
        }
        self.ranges(ranges)?;
        let literal = |expr: &Expr| if let ExprKind::Literal(value) = &expr.kind { value.as_int() } else { None };
        let length = |range: &Range| {
            let (first, last) = (literal(&range.first)?, literal(range.last.as_ref().unwrap_or(&range.first))?);
            u32::try_from(first.abs_diff(last)).ok()?.checked_add(1)
        };
        Ok(ranges.iter().try_fold(0u32, |total, range| total.checked_add(length(range)?)).map_or(Ty::Any, Ty::Bits))
    }

    /// The type of the values that ranges, or a list in their place, run through.
    pub(super) fn ranges(&mut self, ranges: &'a [Range]) -> Result<Ty> {
        let mut item = Ty::Int;
        for Range { first, last } in ranges {
            for end in [first].into_iter().chain(last) {
                match self.ty(end)? {
                    Ty::List(inner) if last.is_none() => item = Ty::clone(&inner),
                    Ty::Any if last.is_none() => item = Ty::Any,
                    Ty::Any | Ty::Int | Ty::Bit => {}
                    Ty::Bits(_) if !matches!(end.kind, ExprKind::Literal(_)) => {}
                    other => return Err(self.mismatch("an `int`, a range or a list", &other, end.span)),
                }
            }
        }
        Ok(item)
    }
}
