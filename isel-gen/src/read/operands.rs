//! Operand lists and the kinds of operands.

use std::ops::RangeInclusive;

use isel_dsl::{Def, Diagnostic, Span};
use isel_nodes::Type;

use super::{Fields, Guard, as_def, expected};
use crate::Result;
use crate::model::{Kind, Operand, Target};

pub(crate) fn value_type(def: Def) -> Result<Type> {
    // Comparing the widths first saves spelling each type.
    let bits = def.int("Bits").ok();
    let ty = Type::NAMED.iter().find(|ty| Some(ty.bits().into()) == bits && format!("{ty:?}") == def.name());
    ty.copied().ok_or_else(|| Diagnostic::new(def.span(), format!("`{}` is not one of the value types", def.name())))
}

impl Kind {
    /// The kind of a list's items, or else the kind itself.
    pub fn element(&self) -> &Kind {
        if let Kind::List(element) = self { element } else { self }
    }

    /// The types that it admits, if it restricts them.
    pub fn types(&self) -> Option<Vec<Type>> {
        match self.element() {
            Kind::Register(types) | Kind::RegOrImm(types) => Some(types.clone()),
            Kind::Imm(ty, _) => ty.map(|ty| vec![ty]),
            Kind::Label => Some(vec![Type::LABEL]),
            Kind::Text => Some(vec![Type::METADATA]),
            _ => None,
        }
    }
}

impl Operand {
    /// Its type in the signature of an intrinsic.
    pub fn declared_type(&self) -> Result<Type> {
        match (self.space, self.kind.types().as_deref(), &self.kind) {
            (Some(space), ..) => Ok(Type::pointer(space)),
            (_, Some(&[ty]), _) if self.lanes > 0 => Ok(ty.vector(self.lanes)),
            (_, Some(&[ty]), _) => Ok(ty),
            (.., Kind::Symbol) => Ok(Type::PTR),
            _ => Err(Diagnostic::new(self.span, "an operand of an intrinsic has exactly one type")),
        }
    }
}

impl Target {
    pub(crate) fn operands(&self, def: Def, field: &str) -> Result<Vec<Operand>> {
        let mut operands: Vec<Operand> = vec![];
        let dag = def.dag(field)?;
        if field == "Ins" && as_def(def.records, &dag.operator.value).is_some_and(|keyword| keyword.name() == "outs") {
            return Err(Diagnostic::new(dag.operator.span, "these are the `ins`, which come after the `outs`"));
        }
        for item in &dag.arguments {
            let kind = as_def(def.records, &item.value);
            let kind = kind.ok_or_else(|| expected(def.records, "the kind of an operand", &item.value, item.span))?;
            let name = item.name.as_deref().unwrap_or_default().to_owned();
            if !name.is_empty() && operands.iter().any(|other| other.name == name) {
                return Err(Diagnostic::new(item.span, format!("`${name}` is declared twice")));
            } else if operands.last().is_some_and(|last| matches!(last.kind, Kind::List(_))) {
                return Err(Diagnostic::new(item.span, "nothing can follow a `List`"));
            }
            let within = |field: &str, range: RangeInclusive<u32>| {
                let number = kind.int(field)?;
                let message = || format!("{number} is not among {} to {}", range.start(), range.end());
                u32::try_from(number)
                    .ok()
                    .filter(|number| range.contains(number))
                    .ok_or_else(|| Diagnostic::new(item.span, message()))
            };
            let space = kind.is("Pointer").then(|| within("Space", 0..=Type::MAX_ADDRESS_SPACE)).transpose()?;
            let lanes = if kind.is("Lanes") { within("Count", 1..=Type::MAX_LANES)? } else { 0 };
            let kind = self.kind(kind, item.span)?;
            let condition = match &kind {
                Kind::Imm(_, Some((guard, span))) => {
                    Some(Guard::on_constant(def.records, self, vec![0]).read(guard, *span)?)
                }
                _ => None,
            };
            operands.push(Operand { name, kind, span: item.span, space, lanes, condition });
        }
        Ok(operands)
    }

    pub(crate) fn kind(&self, def: Def, span: Span) -> Result<Kind> {
        let inner = || self.kind(def.record("Of")?, span);
        Ok(match def.name() {
            "symbol" => Kind::Symbol,
            "label" => Kind::Label,
            "text" => Kind::Text,
            _ if def.is("ValueType") => Kind::Register(vec![value_type(def)?]),
            _ if def.is("RegisterClass") || def.is("Reg") => {
                Kind::Register(def.records("Types")?.into_iter().map(value_type).collect::<Result<_>>()?)
            }
            _ if def.is("Imm") => {
                let ty = def.optional("Type").map(|_| def.record("Type").and_then(value_type)).transpose()?;
                Kind::Imm(ty, def.optional("Condition").map(|(guard, span)| (guard.clone(), span)))
            }
            _ if def.is("RegOrImm") => match inner()? {
                Kind::Register(types) => Kind::RegOrImm(types),
                _ => return Err(Diagnostic::new(span, "`RegOrImm` takes a type or a register class")),
            },
            _ if def.is("List") => match inner()? {
                element @ (Kind::Register(_) | Kind::RegOrImm(_)) => Kind::List(Box::new(element)),
                _ => return Err(Diagnostic::new(span, "a `List` holds registers or `RegOrImm`s")),
            },
            _ if def.is("Pointer") || def.is("Lanes") => inner()?,
            _ if let Some(mode) = self.index("AddressMode", def) => Kind::Mode(mode),
            _ if let Some(choice) = self.index("BestOf", def) => Kind::Choice(choice),
            name => return Err(Diagnostic::new(span, format!("`{name}` is not a kind of operand"))),
        })
    }

    /// A type that `kind` wants in a register, and that no class holds.
    pub(super) fn homeless(&self, kind: &Kind) -> Option<Type> {
        let (Kind::Register(types) | Kind::RegOrImm(types)) = kind.element() else { return None };
        types.iter().copied().find(|&ty| self.class_of(ty).is_none())
    }

    /// The one class of the registers that `kind` admits.
    pub(crate) fn class_of_kind(&self, kind: &Kind) -> Option<usize> {
        let types = kind.types()?;
        self.class_of(*types.first()?).filter(|&class| types.iter().all(|&ty| self.class_of(ty) == Some(class)))
    }
}
