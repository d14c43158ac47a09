//! Builds one record from its classes, `let`s and body.

use std::cell::OnceCell;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::arguments::{Arguments, Values};
use super::scope::{Entry, Lazy, Scope};
use super::{Class, Context, Evaluator, Lets};
use crate::ast::{Binding, Body, Check, Declaration, Expr, ExprKind, Item, Name, Parent};
use crate::records::{Field, Record, Trail};
use crate::value::Type;
use crate::{Bit, Diagnostic, Items, Open, RecordId, Result, Span, Symbol, Value, limits};

/// What is left to do for a record that is being built.
pub(super) struct Draft<'a> {
    record: RecordId,
    is_instance: bool,
    /// One for each of the record's fields.
    fields: Vec<(Pending<'a>, &'a Type)>,
    /// Scopes whose innermost name is an argument.
    arguments: Vec<Scope<'a>>,
    checks: Vec<(&'a Check, Scope<'a>)>,
}

enum Pending<'a> {
    /// The expression for the whole field, and then the `let`s for some of its bits.
    Written(Option<(&'a Expr, Scope<'a>)>, Lets<'a>),
    Evaluating,
    Done,
}

/// The record of a class with some arguments. The hash is kept, since it takes a walk through all of them.
pub(super) struct Instance {
    hash: u64,
    class: Symbol,
    arguments: Box<[Option<Value>]>,
    record: RecordId,
}

impl<'a> Evaluator<'a> {
    pub(super) fn record(&self, id: RecordId) -> &Record {
        &self.records.all[id.0]
    }

    pub(super) fn is_unfinished(&self, id: RecordId) -> bool {
        self.drafts.iter().any(|draft| draft.record == id)
    }

    /// The innermost record that is being built, and what is left to do for it.
    fn current(&mut self) -> (&mut Record, &mut Draft<'a>) {
        let draft = self.drafts.last_mut().expect("a record is being built");
        (&mut self.records.all[draft.record.0], draft)
    }

    pub(super) fn define(
        &mut self,
        name: Option<String>,
        span: Span,
        body: &'a Body,
        context: &Context<'a>,
    ) -> Result<RecordId> {
        let trail = std::iter::once(span).chain(context.defms().map(|defm| defm.span)).collect();
        let id = self.create(name, trail)?;
        self.build(id, false, |this| {
            this.apply_body(body, context.scope.with(Entry::Fields(id, None)), &context.lets)?;
            for defm in context.defms() {
                defm.classes.iter().try_for_each(|parent| this.inherit(parent, &defm.context.scope))?;
                defm.context.lets.iter().try_for_each(|(binding, scope)| this.assign(binding, scope))?;
            }
            Ok(())
        })
    }

    /// The record that `Class<arguments>` stands for.
    pub(super) fn instance(&mut self, parent: &'a Parent, caller: &Scope<'a>) -> Result<RecordId> {
        let class = self.class(parent.name)?;
        let (arguments, mut values) = (self.pair(class.parameters, class.span, parent)?, Values::new());
        self.settle_arguments(arguments, caller, &mut values)?;
        let hash = FxBuildHasher.hash_one((parent.name.symbol, &values));
        let is_same =
            |known: &Instance| known.hash == hash && known.class == parent.name.symbol && *known.arguments == *values;
        if let Some(known) = self.instances.find(hash, is_same) {
            return Ok(known.record);
        }
        let id = self.create(None, [parent.span].into())?;
        let instance = Instance { hash, class: parent.name.symbol, arguments: values[..].into(), record: id };
        self.instances.insert_unique(hash, instance, |known| known.hash);
        self.build(id, true, |this| this.apply_class(&class, parent, arguments, &values, caller))
    }

    fn create(&mut self, name: Option<String>, trail: Trail) -> Result<RecordId> {
        if self.records.all.len() >= limits::RECORDS {
            return Err(Diagnostic::new(trail[0], format!("there are more than {} records", limits::RECORDS)));
        }
        let is_anonymous = name.is_none();
        let name = name.unwrap_or_else(|| self.anonymous_name());
        let name = self.records.names.intern_new(&name);
        if let Some(&earlier) = self.records.by_name.get(name) {
            return Err(self.defined_twice(name, trail[0], self.record(earlier).trail[0]));
        }
        let id = RecordId(self.records.all.len());
        self.records.by_name.insert(name, id);
        self.records.all.push(Record { name, is_anonymous, trail, classes: Default::default(), fields: vec![] });
        Ok(id)
    }

    fn build(
        &mut self,
        id: RecordId,
        is_instance: bool,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<RecordId> {
        let fresh = || Draft { record: id, is_instance, fields: vec![], arguments: vec![], checks: vec![] };
        self.drafts.push(Draft { record: id, is_instance, ..self.spare_drafts.pop().unwrap_or_else(fresh) });
        let result = write(self).and_then(|()| self.finish(id));
        if let Some(mut draft) = self.drafts.pop() {
            draft.fields.clear();
            draft.arguments.clear();
            draft.checks.clear();
            self.spare_drafts.push(draft);
        }
        result.map(|()| id).map_err(|error| error.within(&self.record(id).trail))
    }

    fn finish(&mut self, id: RecordId) -> Result<()> {
        for (check, scope) in std::mem::take(&mut self.current().1.checks) {
            self.check(check, &scope)?;
        }
        for index in 0..self.record(id).fields.len() {
            self.settle(id, index)?;
        }
        let arguments = std::mem::take(&mut self.current().1.arguments);
        for scope in &arguments {
            if let Some(Entry::Lazy(_, argument)) = scope.innermost().filter(|entry| entry.is_pending()) {
                self.force(argument)?;
            }
        }
        self.current().1.arguments = arguments;
        Ok(())
    }

    /// Has the innermost argument of `scope` evaluated before the record is complete, even if nothing reads it.
    pub(super) fn evaluate_later(&mut self, scope: Scope<'a>) {
        self.current().1.arguments.push(scope);
    }

    fn inherit(&mut self, parent: &'a Parent, caller: &Scope<'a>) -> Result<()> {
        let class = self.class(parent.name)?;
        let arguments = self.pair(class.parameters, class.span, parent)?;
        self.nested(parent.span, |this| this.apply_class(&class, parent, arguments, &[], caller))
    }

    fn apply_class(
        &mut self,
        class: &Class<'a>,
        parent: &Parent,
        arguments: Arguments<'a>,
        settled: &[Option<Value>],
        caller: &Scope<'a>,
    ) -> Result<()> {
        let (record, draft) = self.current();
        record.fields.reserve_exact(class.fields.len().saturating_sub(record.fields.len()));
        record.classes.reserve(class.lineage.len().saturating_sub(record.classes.len()));
        let id = draft.record;
        let scope = class.context.scope.with(Entry::Fields(id, Some(self.name_symbol)));
        let scope = self.enter(arguments, settled, caller, scope)?;
        self.apply_body(class.body, scope, &class.context.lets)?;
        if self.record(id).classes.contains(&parent.name.symbol) {
            return Err(Diagnostic::new(
                parent.span,
                format!("`{}` is inherited twice", self.text(parent.name.symbol)),
            ));
        }
        self.current().0.classes.push(parent.name.symbol);
        Ok(())
    }

    fn apply_body(&mut self, body: &'a Body, mut scope: Scope<'a>, lets: &Lets<'a>) -> Result<()> {
        body.parents.iter().try_for_each(|parent| self.inherit(parent, &scope))?;
        lets.iter().try_for_each(|(binding, scope)| self.assign(binding, scope))?;
        for item in &body.items {
            match item {
                Item::Field(field) => self.declare(field, &scope)?,
                Item::Let(binding) => self.assign(binding, &scope)?,
                Item::Defvar(name, expr) => {
                    let lazy = Lazy { expr, scope: scope.clone(), ty: None, value: OnceCell::new() };
                    scope = scope.then(Entry::Lazy(name.symbol, lazy));
                }
                Item::Check(check) => self.current().1.checks.push((check, scope.clone())),
            }
        }
        Ok(())
    }

    fn declare(&mut self, field: &'a Declaration, scope: &Scope<'a>) -> Result<()> {
        let Name { symbol: name, span } = field.name;
        let ty = self.declared_type(field)?;
        let type_index = *field.type_index.get_or_init(|| {
            self.records.field_types.push(ty.clone());
            self.records.field_types.len() as u32 - 1
        });
        let pending = Pending::Written(field.value.as_ref().map(|expr| (expr, scope.clone())), vec![]);
        let (record, draft) = self.current();
        if let Some(index) = record.fields.iter().position(|known| known.name == name) {
            draft.fields[index].0 = pending;
        } else {
            record.fields.push(Field { name, type_index, value: Value::Unset, is_marked: field.is_marked, span });
            draft.fields.push((pending, ty));
        }
        Ok(())
    }

    fn assign(&mut self, binding: &'a Binding, scope: &Scope<'a>) -> Result<()> {
        let id = self.current().1.record;
        let index = self.field_index(id, binding.name.symbol, binding.name.span)?;
        match &mut self.current().1.fields[index].0 {
            Pending::Written(_, parts) if !binding.bits.is_empty() => parts.push((binding, scope.clone())),
            pending => *pending = Pending::Written(Some((&binding.value, scope.clone())), vec![]),
        }
        Ok(())
    }

    #[inline]
    pub(super) fn field_index(&self, id: RecordId, name: Symbol, span: Span) -> Result<usize> {
        let names = || self.record(id).fields.iter().map(|field| field.name);
        names().position(|known| known == name).ok_or_else(|| self.unknown("field", name, span, names()))
    }

    pub(super) fn field_type(&self, id: RecordId, name: Symbol, span: Span) -> Result<&Type> {
        Ok(self.records.type_of(&self.record(id).fields[self.field_index(id, name, span)?]))
    }

    /// The value of a field, which `expr` reads.
    #[inline]
    pub(super) fn field(&mut self, id: RecordId, name: Name, expr: &Expr) -> Result<Value> {
        match self.record(id).fields.get(usize::from(expr.position.get())) {
            Some(field) if field.name == name.symbol && !matches!(field.value, Value::Unset | Value::Open(_)) => {
                Ok(field.value.clone())
            }
            _ => self.find_field(id, name, expr),
        }
    }

    fn find_field(&mut self, id: RecordId, Name { symbol: name, span }: Name, expr: &Expr) -> Result<Value> {
        let index = self.field_index(id, name, span)?;
        expr.position.set(index as u16);
        // Only a field that has no value yet can still be waiting for one.
        if matches!(self.record(id).fields[index].value, Value::Unset) {
            self.settle(id, index)?;
        }
        let value = self.record(id).fields[index].value.clone();
        if let Value::Open(_) = value
            && let Some(error) = self.deferred.get(&(id, name))
        {
            self.stray_indices += 1;
            return Err(error.clone());
        }
        Ok(value)
    }

    /// A field as its own record reads it: bits that have no value keep their name.
    pub(super) fn own_field(&mut self, id: RecordId, name: Symbol, expr: &Expr) -> Result<Value> {
        let span = expr.span;
        Ok(match self.field(id, Name { symbol: name, span }, expr)? {
            Value::Bits(bits) if bits.contains(&Bit::Unset) => {
                let named = |(&bit, index)| if bit == Bit::Unset { Bit::Field(name, index) } else { bit };
                Value::Bits(Items::new(bits.iter().zip(0..bits.len() as u32).map(named)))
            }
            Value::Unset if *self.field_type(id, name, span)? == Type::Bit => {
                Value::Bits(Items::new([Bit::Field(name, 0)]))
            }
            Value::Unset | Value::Open(_) => {
                self.unset_reads += 1;
                Value::Unset
            }
            value => value,
        })
    }

    /// Evaluates a field if that has not been done.
    fn settle(&mut self, id: RecordId, index: usize) -> Result<()> {
        let Some(draft) = self.drafts.iter().rposition(|draft| draft.record == id) else { return Ok(()) };
        let (ref mut pending, ty) = self.drafts[draft].fields[index];
        if matches!(pending, Pending::Done) {
            return Ok(());
        }
        let pending = std::mem::replace(pending, Pending::Evaluating);
        let Field { name, mut span, is_marked, .. } = self.record(id).fields[index];
        let Pending::Written(whole, parts) = pending else {
            return Err(Diagnostic::new(span, format!("`{}` depends on itself", self.text(name))));
        };
        let mut value = match whole {
            Some((expr, scope)) => {
                span = self.origin(expr, &scope);
                let (reads, strays) = (self.unset_reads, self.stray_indices);
                let open = |this: &Self| {
                    let is_name = matches!(expr.kind, ExprKind::Name(_));
                    Value::Open(Open { text: this.sources.text(expr.span).into(), is_name }.into())
                };
                match self.typed(expr, &scope, ty) {
                    Ok(Value::Unset) | Err(_) if is_marked && self.unset_reads > reads => open(self),
                    Err(error) if self.drafts[draft].is_instance && self.stray_indices > strays => {
                        self.deferred.insert((id, name), error);
                        open(self)
                    }
                    Ok(Value::Bits(_)) if *ty == Type::Bit => Value::Unset,
                    value => value?,
                }
            }
            None => self.convert(Value::Unset, ty, span)?,
        };
        let reads_itself = parts.iter().any(|(binding, _)| binding.value.mentions(&|symbol| symbol == name));
        for (binding, scope) in parts.iter().filter(|_| reads_itself) {
            value = self.set_bits(value, binding, None, scope)?;
        }
        for (binding, scope) in parts {
            // Some bits may follow from others of the same field, which must then have been set before.
            if reads_itself {
                self.records.all[id.0].fields[index].value = value.clone();
                self.drafts[draft].fields[index].0 = Pending::Done;
            }
            value = self.set_bits(value, binding, Some(&binding.value), &scope)?;
        }
        let field = &mut self.records.all[id.0].fields[index];
        (field.value, field.span) = (value, span);
        self.drafts[draft].fields[index].0 = Pending::Done;
        Ok(())
    }

    fn set_bits(
        &mut self,
        value: Value,
        binding: &'a Binding,
        new: Option<&'a Expr>,
        scope: &Scope<'a>,
    ) -> Result<Value> {
        let Value::Bits(bits) = value else {
            return Err(self.expected("a field of `bits`", &value, binding.name.span));
        };
        let mut bits = bits.to_vec();
        let positions = self.indices(&binding.bits, scope, bits.len())?;
        let (ty, span) = (Type::Bits(positions.len() as u32), binding.value.span);
        let new = new.map_or(Ok(Value::Unset), |new| self.value(new, scope))?;
        if let Value::Bits(new) = self.convert(new, &ty, span)? {
            positions.iter().rev().zip(&*new).for_each(|(&position, &bit)| bits[position] = bit);
        }
        Ok(Value::Bits(Items::new(bits)))
    }
}
