//! Guards and computed immediates: nodes over what a match knows.

use isel_dsl::{DagItem, Def, Diagnostic, Records, Span, Value};
use isel_nodes::{Flags, Op};

use super::{as_def, expected, hook, parts, takes};
use crate::model::{Attribute, Expr, Path, Target};
use crate::{MAX_PARTS, Result};

/// A value that a pattern has named, and whether it is a constant.
pub(crate) type Named<'a> = (&'a str, Path, bool);

pub(crate) struct Guard<'a> {
    records: &'a Records,
    target: &'a Target,
    /// `None` where there is no node to ask about.
    names: Option<Vec<Named<'a>>>,
}

pub(crate) fn unbound<'a>(name: &str, span: Span, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
    Diagnostic::new(span, format!("`${name}` is not bound by the pattern")).suggest(name, known)
}

impl<'a> Guard<'a> {
    pub fn on_settings(records: &'a Records, target: &'a Target) -> Guard<'a> {
        Guard { records, target, names: None }
    }

    pub fn on_root(records: &'a Records, target: &'a Target) -> Guard<'a> {
        Guard::on_match(records, target, vec![])
    }

    pub fn on_match(records: &'a Records, target: &'a Target, names: Vec<Named<'a>>) -> Guard<'a> {
        Guard { records, target, names: Some(names) }
    }

    /// For the condition of an `Imm` that stands at `path`.
    pub fn on_constant(records: &'a Records, target: &'a Target, path: Path) -> Guard<'a> {
        Guard::on_match(records, target, vec![("imm", path, true)])
    }

    pub fn read(&self, value: &Value, span: Span) -> Result<Expr> {
        if parts(value).nth(MAX_PARTS).is_some() {
            return Err(Diagnostic::new(span, format!("this has more than {MAX_PARTS} parts")));
        }
        self.expression(value, span)
    }

    pub fn item(&self, item: &DagItem) -> Result<Expr> {
        if item.value == Value::Unset { self.operand(item) } else { self.read(&item.value, item.span) }
    }

    fn expression(&self, value: &Value, span: Span) -> Result<Expr> {
        let (operator, arguments, span) = match value {
            Value::Dag(dag) => (&dag.operator.value, &dag.arguments[..], dag.operator.span),
            _ => (value, &[][..], span),
        };
        match (operator.as_int(), as_def(self.records, operator)) {
            (Some(number), _) if arguments.is_empty() => Ok(Expr::Int(number)),
            (_, Some(def)) => self.apply(def, arguments, span),
            _ => Err(expected(self.records, "a condition or a number", value, span)),
        }
    }

    fn operand(&self, item: &DagItem) -> Result<Expr> {
        if item.value == Value::Unset {
            self.constant(item).map(Expr::Immediate)
        } else {
            self.expression(&item.value, item.span)
        }
    }

    fn named(&self, item: &DagItem) -> Result<(Path, bool)> {
        let name = item.name.as_deref().ok_or_else(|| expected(self.records, "a `$` name", &item.value, item.span))?;
        let names = || self.names.iter().flatten();
        let found = names().find(|known| known.0 == name).map(|known| (known.1.clone(), known.2));
        found.ok_or_else(|| unbound(name, item.span, names().map(|known| known.0)))
    }

    fn constant(&self, item: &DagItem) -> Result<Path> {
        match self.named(item)? {
            (path, true) => Ok(path),
            _ => Err(Diagnostic::new(item.span, "this is not known to be a constant").help("match it as `imm`")),
        }
    }

    fn apply(&self, def: Def, arguments: &[DagItem], span: Span) -> Result<Expr> {
        let name = def.name();
        let error = |message: &str| Diagnostic::new(span, format!("`{name}` {message}"));
        let subject = || match arguments {
            _ if self.names.is_none() => Err(error("cannot be part of a feature, which sees only settings")),
            [] => Ok(Path::new()),
            [item] => self.named(item).map(|(path, _)| path),
            _ => Err(error("takes one name, or none for the root")),
        };
        Ok(match (name, arguments) {
            ("not", [operand]) => Expr::Not(Box::new(self.operand(operand)?)),
            ("value", [operand]) => self.operand(operand)?,
            ("signed", [operand]) => Expr::Signed(self.constant(operand)?),
            ("rust_test" | "rust_value", [code, rest @ ..]) => {
                let hook = hook::read(code, rest, name == "rust_test")?;
                Expr::Hook(hook, rest.iter().map(|item| self.operand(item)).collect::<Result<_>>()?)
            }
            ("width", _) => Expr::Width(subject()?),
            ("one_use", [_]) if subject()?.is_empty() => return Err(error("asks about an operand, not the root")),
            ("one_use", [_]) => Expr::OneUse(subject()?),
            ("not" | "value" | "signed" | "one_use", _) => return Err(error(&takes(1, arguments.len()))),
            _ if let Some(scope) = self.target.index("Scope", def) => Expr::Int(scope as i64),
            _ if let Some(flag) = flag(def) => Expr::Flag(flag, subject()?),
            _ if let Some(attribute) = def.is("Attribute").then(|| Attribute::from_name(name)).flatten() => {
                Expr::Attribute(attribute, subject()?)
            }
            _ if def.is("Setting") && self.names.is_none() => Expr::Setting(name.into()),
            _ if def.is("Setting") => return Err(error("is a setting, which only a `Feature` can test")),
            _ if let Some(index) = self.target.index("Feature", def) => match &self.names {
                Some(_) => Expr::Features(1 << index),
                None => Expr::EarlierFeature(index),
            },
            _ if def.is("Feature") => return Err(error("cannot be part of its own condition")),
            _ => {
                let op = Op::ALL
                    .iter()
                    .copied()
                    .find(|op| op.name() == name && (*op == Op::Select || (Op::Add..=Op::SetSge).contains(op)));
                let Some((op, signature)) = op.and_then(|op| Some((op, op.info().signature?))) else {
                    return Err(error("cannot be part of a guard"));
                };
                let wanted = signature.operands.len();
                if arguments.len() != wanted && !(op.is_associative() && arguments.len() > wanted) {
                    return Err(error(&takes(wanted, arguments.len())));
                }
                Expr::Op(op, arguments.iter().map(|item| self.operand(item)).collect::<Result<_>>()?)
            }
        })
    }
}

pub(super) fn flag(def: Def) -> Option<Flags> {
    def.is("Flag").then(|| Flags::from_name(&def.name().to_uppercase())).flatten()
}
