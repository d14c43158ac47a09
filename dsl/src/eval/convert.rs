//! Types, and conversions between values.

use std::sync::Arc;

use arcstr::ArcStr;

use super::Evaluator;
use crate::ast::{Declaration, TypeName};
use crate::value::Type;
use crate::{Bit, Diagnostic, Items, Result, Span, Value};

pub(super) fn bits_of(number: i64, width: u32) -> Items<Bit> {
    Items::new((0..width).map(|index| Bit::Known(index < 64 && number >> index & 1 != 0)))
}

impl Evaluator<'_> {
    pub(super) fn resolve_type(&self, name: &TypeName) -> Result<Type> {
        Ok(match name {
            TypeName::Bits(width) => Type::Bits(*width),
            TypeName::List(element) => Type::List(Arc::new(self.resolve_type(element)?)),
            TypeName::Named(name) => match self.types.get(&name.symbol) {
                Some(ty) => ty.clone(),
                None if self.classes.contains(name.symbol) => Type::Class(name.symbol),
                None => {
                    let known = self.types.keys().copied().chain(self.classes.keys());
                    return Err(self.unknown("type", name.symbol, name.span, known));
                }
            },
        })
    }

    #[inline]
    pub(super) fn declared_type<'d>(&self, declaration: &'d Declaration) -> Result<&'d Type> {
        match declaration.resolved.get() {
            Some(ty) => Ok(ty),
            None => self.resolve_type(&declaration.ty).map(|ty| declaration.resolved.get_or_init(|| ty)),
        }
    }

    pub(super) fn expected(&self, wanted: &str, found: &Value, span: Span) -> Diagnostic {
        let mut shown = self.records.show(found);
        if shown.len() > 60 {
            shown.replace_range(shown.floor_char_boundary(57).., "...");
        }
        Diagnostic::new(span, format!("expected {wanted}, found `{shown}`"))
    }

    /// Whether `value` is of type `ty` as it stands.
    pub(super) fn has_type(&self, value: &Value, ty: &Type) -> bool {
        match (value, ty) {
            (Value::Unset, _) => !matches!(ty, Type::Bits(_)),
            (Value::Int(_), Type::Int) | (Value::Int(0 | 1), Type::Bit) => true,
            (Value::String(_), Type::String) | (Value::Dag(_), Type::Dag) => true,
            (Value::Bits(bits), Type::Bits(width)) => bits.len() == *width as usize,
            (Value::List(items), Type::List(element)) => items.iter().all(|item| self.has_type(item, element)),
            (Value::Record(id), Type::Class(class)) => self.record(*id).classes.contains(class),
            _ => false,
        }
    }

    pub(super) fn convert(&self, value: Value, ty: &Type, span: Span) -> Result<Value> {
        if self.has_type(&value, ty) {
            return Ok(value);
        }
        let converted = match (&value, ty) {
            (Value::Unset, Type::Bits(width)) => Some(Value::Bits(Items::new((0..*width).map(|_| Bit::Unset)))),
            (&Value::Int(number), &Type::Bits(width)) => {
                if width < 64 && number >> width != 0 && (width == 0 || number >> (width - 1) != -1) {
                    let range = format!("{} to {}", -(1i64 << width >> 1), (1u64 << width) - 1);
                    return Err(Diagnostic::new(
                        span,
                        format!("{number} does not fit in {width} bits, which hold {range}"),
                    ));
                }
                Some(Value::Bits(bits_of(number, width)))
            }
            (Value::Bits(bits), Type::Bit) if bits.len() == 1 => Some(value.as_int().map_or(value.clone(), Value::Int)),
            (Value::Bits(_), Type::Int) => value.as_int().map(Value::Int),
            (Value::List(items), Type::List(element)) => Some(Value::List(Items::new(
                items.iter().map(|item| self.convert(item.clone(), element, span)).collect::<Result<Vec<_>>>()?,
            ))),
            _ => None,
        };
        converted.ok_or_else(|| self.expected(&format!("`{}`", self.records.show_type(ty)), &value, span))
    }

    /// A value as text, for pasting and for `!cast<string>`.
    pub(super) fn spell(&self, value: &Value, span: Span) -> Result<ArcStr> {
        match value {
            Value::String(text) => Ok(text.clone()),
            Value::Record(id) => Ok(self.records.names.text(self.record(*id).name).clone()),
            _ => Ok(self.number(value, span)?.to_string().into()),
        }
    }

    pub(super) fn number(&self, value: &Value, span: Span) -> Result<i64> {
        value.as_int().ok_or_else(|| self.expected("a number", value, span))
    }
}
