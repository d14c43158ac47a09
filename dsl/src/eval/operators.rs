//! The `!` operators.

use std::cmp::Ordering;
use std::sync::Arc;

use arcstr::ArcStr;

use super::expression::check_size;
use super::scope::{Entry, Scope};
use super::{Evaluator, Few};
use crate::ast::Expr;
use crate::value::Type;
use crate::{Dag, DagItem, Diagnostic, Items, RecordId, Result, Span, Symbol, Value, limits};

/// An operator whose operands have been evaluated.
struct Call<'e, 'a> {
    evaluator: &'e Evaluator<'a>,
    name: &'static str,
    ty: Option<Type>,
    values: &'e [Value],
    operands: &'a [Expr],
    span: Span,
}

fn truth(holds: bool) -> Value {
    Value::Int(holds.into())
}

fn list(items: Vec<Value>) -> Value {
    Value::List(Items::new(items))
}

/// TableGen's order of names, in which the longer of two runs of digits is the greater.
fn numeric_order(a: &str, b: &str) -> Ordering {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let same = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let digits = |text: &[u8]| text[same..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let in_numbers = a[..same].last().is_some_and(u8::is_ascii_digit) || digits(a) > 0 && digits(b) > 0;
    if in_numbers { digits(a).cmp(&digits(b)).then(a.cmp(b)) } else { a.cmp(b) }
}

pub(super) fn variable(expr: &Expr) -> Result<Symbol> {
    expr.as_name().map(|name| name.symbol).ok_or_else(|| Diagnostic::new(expr.span, "expected the name of a variable"))
}

impl<'a> Evaluator<'a> {
    pub(super) fn operator(
        &mut self,
        name: &'static str,
        ty: Option<Type>,
        operands: &'a [Expr],
        scope: &Scope<'a>,
        span: Span,
    ) -> Result<Value> {
        match (name, operands) {
            ("if", [condition, then, otherwise]) => {
                let holds = self.int(condition, scope)? != 0;
                self.value(if holds { then } else { otherwise }, scope)
            }
            ("cond", _) => {
                for case in operands.chunks(2) {
                    if self.int(&case[0], scope)? != 0 {
                        return self.value(&case[1], scope);
                    }
                }
                Err(Diagnostic::new(span, "no condition of this `!cond` holds"))
            }
            // These stop at the first operand that decides, so that it can guard the others.
            ("and" | "or", [first, rest @ ..]) => {
                let is_and = name == "and";
                let all = rest.iter().try_fold(self.int(first, scope)?, |left, right| match (is_and, left) {
                    (true, 0) | (false, -1) => Ok(left),
                    (true, _) => self.int(right, scope).map(|right| left & right),
                    (false, _) => self.int(right, scope).map(|right| left | right),
                });
                all.map(Value::Int)
            }
            ("foreach", [item, over, body]) => {
                let sequence = self.value(over, scope)?;
                self.map(variable(item)?, &sequence, over.span, body, scope)
            }
            ("filter", [item, over, test]) => {
                let (item, mut kept) = (variable(item)?, vec![]);
                let mut inner = scope.with(Entry::Value(item, Value::Unset));
                for value in self.list(over, scope)?.iter() {
                    inner.rebind(item, value.clone());
                    if self.int(test, &inner)? != 0 {
                        kept.push(value.clone());
                    }
                }
                Ok(list(kept))
            }
            ("foldl", [start, over, total, item, step]) => {
                let (total, item) = (variable(total)?, variable(item)?);
                self.list(over, scope)?.iter().try_fold(self.value(start, scope)?, |sum, value| {
                    self.value(step, &scope.with(Entry::Value(total, sum)).with(Entry::Value(item, value.clone())))
                })
            }
            // Most have one or two operands, which need no list.
            (_, [only]) => {
                let values = [self.value(only, scope)?];
                self.call(name, ty, &values, operands, span)
            }
            (_, [left, right]) => {
                let values = [self.value(left, scope)?, self.value(right, scope)?];
                self.call(name, ty, &values, operands, span)
            }
            _ => {
                let values = self.values(operands, scope)?;
                self.call(name, ty, &values, operands, span)
            }
        }
    }

    /// Pays beforehand for work that the size of the result does not show.
    fn call(
        &mut self,
        name: &'static str,
        ty: Option<Type>,
        values: &[Value],
        operands: &'a [Expr],
        span: Span,
    ) -> Result<Value> {
        let size = |value: &Value| {
            let mut size = 1;
            value.add_size(&mut size);
            size
        };
        self.steps += match (name, values) {
            ("instances", _) => self.records.iter().map(|def| 1 + def.name().len() / 4).sum(),
            ("listremove" | "match", [all, wanted]) => (size(all).saturating_mul(size(wanted)) / 8).min(limits::STEPS),
            (_, [text @ Value::String(_), ..]) => size(text) - 1,
            _ => 0,
        };
        self.spend(span)?;
        Call { evaluator: self, name, ty, values, operands, span }.apply()
    }

    fn map(&mut self, item: Symbol, sequence: &Value, span: Span, body: &'a Expr, scope: &Scope<'a>) -> Result<Value> {
        let mut inner = scope.with(Entry::Value(item, Value::Unset));
        let mut apply = |this: &mut Self, value: &Value| {
            inner.rebind(item, value.clone());
            this.value(body, &inner)
        };
        match sequence {
            Value::List(items) if items.is_empty() => Ok(sequence.clone()),
            Value::List(items) => {
                let mut mapped = Few::with_capacity(items.len());
                items.iter().try_for_each(|value| apply(self, value).map(|value| mapped.push(value)))?;
                Ok(Value::List(Items::new(mapped.drain(..))))
            }
            Value::Dag(dag) => {
                let mut dag = Dag::clone(dag);
                for part in std::iter::once(&mut dag.operator).chain(&mut dag.arguments) {
                    part.value = match &part.value {
                        Value::Dag(_) => self.map(item, &part.value, span, body, scope)?,
                        leaf => apply(self, leaf)?,
                    };
                }
                Ok(Value::Dag(Arc::new(dag)))
            }
            other => Err(self.expected("a list or a dag", other, span)),
        }
    }
}

impl Call<'_, '_> {
    fn wrong(&self, index: usize, wanted: &str) -> Diagnostic {
        self.evaluator.expected(wanted, &self.values[index], self.operands[index].span)
    }

    fn error(&self, message: &str) -> Diagnostic {
        Diagnostic::new(self.span, format!("`!{}` {message}", self.name))
    }

    fn int(&self, index: usize) -> Result<i64> {
        self.values[index].as_int().ok_or_else(|| self.wrong(index, "a number"))
    }

    fn optional_int(&self, index: usize, default: i64) -> Result<i64> {
        if index < self.values.len() { self.int(index) } else { Ok(default) }
    }

    fn string(&self, index: usize) -> Result<&str> {
        if let Value::String(text) = &self.values[index] { Ok(text) } else { Err(self.wrong(index, "a string")) }
    }

    fn list(&self, index: usize) -> Result<&[Value]> {
        if let Value::List(items) = &self.values[index] { Ok(items) } else { Err(self.wrong(index, "a list")) }
    }

    fn dag(&self, index: usize) -> Result<&Dag> {
        if let Value::Dag(dag) = &self.values[index] { Ok(dag) } else { Err(self.wrong(index, "a dag")) }
    }

    fn ty(&self) -> Result<&Type> {
        self.ty.as_ref().ok_or_else(|| self.error("needs a type in angle brackets"))
    }

    fn size(&self) -> Result<usize> {
        match &self.values[0] {
            Value::String(text) => Ok(text.len()),
            Value::List(items) => Ok(items.len()),
            Value::Dag(dag) => Ok(dag.arguments.len()),
            _ => Err(self.wrong(0, "a string, a list or a dag")),
        }
    }

    fn apply(&self) -> Result<Value> {
        match self.name {
            "add" | "sub" | "mul" | "div" | "xor" | "shl" | "sra" | "srl" | "not" | "logtwo" => {
                self.arithmetic().map(Value::Int)
            }
            "eq" | "ne" | "lt" | "le" | "gt" | "ge" => self.compare().map(truth),
            "strconcat" | "interleave" | "substr" | "tolower" | "toupper" | "repr" => self.text().map(Value::string),
            "listconcat" | "listflatten" | "listremove" | "listsplat" | "tail" | "range" => self.items().map(list),
            "con" | "dag" | "setdagarg" | "setdagname" | "setdagop" | "setdagopname" => {
                self.edit_dag().map(|dag| Value::Dag(Arc::new(dag)))
            }
            "cast" | "isa" | "exists" | "instances" => self.by_type(),
            _ => self.inspect(),
        }
    }

    fn arithmetic(&self) -> Result<i64> {
        let first = self.int(0)?;
        match self.name {
            "not" => return Ok((first == 0).into()),
            "logtwo" => return first.checked_ilog2().map(i64::from).ok_or_else(|| self.wrong(0, "a positive number")),
            _ => {}
        }
        (1..self.values.len()).try_fold(first, |left, index| {
            let right = self.int(index)?;
            Ok(match self.name {
                "add" => left.wrapping_add(right),
                "sub" => left.wrapping_sub(right),
                "mul" => left.wrapping_mul(right),
                "div" => left.checked_div(right).ok_or_else(|| self.error("divides by zero or overflows"))?,
                "xor" => left ^ right,
                _ if !(0..64).contains(&right) => return Err(self.wrong(index, "a shift from 0 to 63")),
                "shl" => left << right,
                "sra" => left >> right,
                _ => (left as u64 >> right) as i64,
            })
        })
    }

    fn compare(&self) -> Result<bool> {
        let order = match (&self.values[0], &self.values[1]) {
            (Value::String(left), _) => (**left).cmp(self.string(1)?),
            (Value::Record(left), Value::Record(right)) if matches!(self.name, "eq" | "ne") => left.cmp(right),
            _ => self.int(0)?.cmp(&self.int(1)?),
        };
        Ok(match order {
            Ordering::Less => matches!(self.name, "ne" | "lt" | "le"),
            Ordering::Equal => matches!(self.name, "eq" | "le" | "ge"),
            Ordering::Greater => matches!(self.name, "ne" | "gt" | "ge"),
        })
    }

    /// The string in the first operand, from the position in operand `index`.
    fn suffix(&self, index: usize) -> Result<(usize, &str)> {
        let (text, start) = (self.string(0)?, self.optional_int(index, 0)? as usize);
        Ok((
            start,
            text.get(start..).ok_or_else(|| self.wrong(index, &format!("a position from 0 to {}", text.len())))?,
        ))
    }

    fn text(&self) -> Result<String> {
        let text = match self.name {
            "strconcat" => (0..self.values.len()).map(|index| self.string(index)).collect::<Result<_>>()?,
            "interleave" => {
                let parts = self.list(0)?.iter().map(|item| self.evaluator.spell(item, self.operands[0].span));
                parts.collect::<Result<Vec<_>>>()?.join(self.string(1)?)
            }
            "substr" => {
                let length = usize::try_from(self.optional_int(2, i64::MAX)?).map_err(|_| self.wrong(2, "a length"))?;
                let rest = self.suffix(1)?.1;
                rest[..rest.floor_char_boundary(length)].into()
            }
            "tolower" => self.string(0)?.to_ascii_lowercase(),
            "toupper" => self.string(0)?.to_ascii_uppercase(),
            _ if let Value::Record(id) = self.values[0] => self.evaluator.records.show_record(id),
            _ => self.evaluator.records.show(&self.values[0]),
        };
        check_size(text.len() as u64, limits::STRING, self.span).map(|()| text)
    }

    fn items(&self) -> Result<Vec<Value>> {
        let items = match self.name {
            "listconcat" => (0..self.values.len()).map(|index| self.list(index)).collect::<Result<Few<_>>>()?.concat(),
            "listflatten" => {
                let mut flat = vec![];
                for item in self.list(0)? {
                    flat.extend_from_slice(if let Value::List(inner) = item {
                        inner
                    } else {
                        std::slice::from_ref(item)
                    });
                    check_size(flat.len() as u64, limits::LIST, self.span)?;
                }
                flat
            }
            "listremove" => {
                let unwanted = self.list(1)?;
                self.list(0)?.iter().filter(|item| !unwanted.contains(item)).cloned().collect()
            }
            "listsplat" => {
                let count = u64::try_from(self.int(1)?).map_err(|_| self.wrong(1, "a count"))?;
                check_size(count, limits::LIST, self.span)?;
                vec![self.values[0].clone(); count as usize]
            }
            "tail" => self.list(0)?.get(1..).ok_or_else(|| self.wrong(0, "a list with an item"))?.to_vec(),
            _ => self.range()?,
        };
        check_size(items.len() as u64, limits::LIST, self.span).map(|()| items)
    }

    fn range(&self) -> Result<Vec<Value>> {
        let (start, end) = match self.values {
            [Value::List(items)] => (0, items.len() as i64),
            [_] => (0, self.int(0)?),
            _ => (self.int(0)?, self.int(1)?),
        };
        let step = self.optional_int(2, 1)?;
        if step == 0 {
            return Err(self.wrong(2, "a step other than zero"));
        }
        let count = if (start < end) == (step > 0) { start.abs_diff(end).div_ceil(step.unsigned_abs()) } else { 0 };
        check_size(count, limits::LIST, self.span)?;
        Ok((0..count as i64).map(|index| Value::Int(start.wrapping_add(index.wrapping_mul(step)))).collect())
    }

    /// The argument of the dag in the first operand that the second gives by position or by name.
    fn argument_index(&self) -> Result<usize> {
        let arguments = &self.dag(0)?.arguments;
        let index = match &self.values[1] {
            Value::String(name) => arguments.iter().position(|item| item.name.as_ref() == Some(name)),
            _ => usize::try_from(self.int(1)?).ok().filter(|&index| index < arguments.len()),
        };
        index.ok_or_else(|| self.wrong(1, "the position or name of an argument"))
    }

    fn dag_name(&self, value: &Value) -> Result<Option<ArcStr>> {
        match value {
            Value::String(name) => Ok(Some(name.clone())),
            Value::Unset => Ok(None),
            _ => Err(self.evaluator.expected("a name", value, self.span)),
        }
    }

    fn edit_dag(&self) -> Result<Dag> {
        if self.name == "dag" {
            return self.build_dag();
        }
        let mut dag = self.dag(0)?.clone();
        match self.name {
            "setdagarg" => dag.arguments[self.argument_index()?].value = self.values[2].clone(),
            "setdagname" => dag.arguments[self.argument_index()?].name = self.dag_name(&self.values[2])?,
            "setdagop" => dag.operator.value = self.values[1].clone(),
            "setdagopname" => dag.operator.name = self.dag_name(&self.values[1])?,
            _ => {
                for index in 1..self.values.len() {
                    let Dag { operator, arguments } = self.dag(index)?;
                    if dag.operator.value == Value::Unset {
                        dag.operator.value = operator.value.clone();
                    } else if operator.value != Value::Unset && operator.value != dag.operator.value {
                        return Err(self.wrong(index, "a dag with the same operator"));
                    }
                    dag.operator.name = dag.operator.name.or(operator.name.clone());
                    dag.arguments.extend_from_slice(arguments);
                    check_size(dag.arguments.len() as u64, limits::LIST, self.span)?;
                }
            }
        }
        Ok(dag)
    }

    fn build_dag(&self) -> Result<Dag> {
        let optional = |index| if self.values[index] == Value::Unset { Ok(None) } else { self.list(index).map(Some) };
        let (values, names) = (optional(1)?, optional(2)?);
        let length = values.or(names).ok_or_else(|| self.error("needs values or names"))?.len();
        if names.is_some_and(|names| names.len() != length) {
            return Err(self.error("needs as many names as values"));
        }
        let at = |list: Option<&[Value]>, index: usize| list.map_or(Value::Unset, |list| list[index].clone());
        let item =
            |index| Ok(DagItem { value: at(values, index), name: self.dag_name(&at(names, index))?, span: self.span });
        let operator = DagItem { value: self.values[0].clone(), name: None, span: self.span };
        Ok(Dag { operator, arguments: (0..length).map(item).collect::<Result<_>>()? })
    }

    fn by_type(&self) -> Result<Value> {
        let (evaluator, ty) = (self.evaluator, self.ty()?);
        let records = &evaluator.records;
        let named = |name: &str| records.find(name).map(|def| Value::Record(def.id));
        match (self.name, self.values.first(), ty) {
            ("cast", Some(Value::Unset), _) => Ok(Value::Unset),
            ("cast", Some(value), Type::String) => evaluator.spell(value, self.span).map(Value::String),
            ("cast", Some(Value::String(name)), Type::Class(_)) => {
                let missing = || {
                    let error = Diagnostic::new(self.span, format!("there is no record named `{name}`"));
                    error.suggest(name, records.iter().map(|def| def.name()))
                };
                evaluator.convert(named(name).ok_or_else(missing)?, ty, self.span)
            }
            ("cast", Some(value), _) => evaluator.convert(value.clone(), ty, self.span),
            ("isa", Some(value), _) => Ok(truth(*value != Value::Unset && evaluator.has_type(value, ty))),
            ("exists", ..) => Ok(truth(named(self.string(0)?).is_some_and(|record| evaluator.has_type(&record, ty)))),
            _ => {
                let pattern = if self.values.is_empty() { None } else { Some(self.regex(0)?) };
                let wanted = |id: &RecordId| {
                    evaluator.has_type(&Value::Record(*id), ty)
                        && !evaluator.is_unfinished(*id)
                        && pattern.as_ref().is_none_or(|pattern| pattern.is_match(records.get(*id).name()))
                };
                let mut ids: Vec<RecordId> = records.iter().map(|def| def.id).filter(wanted).collect();
                ids.sort_by(|&a, &b| numeric_order(records.get(a).name(), records.get(b).name()));
                Ok(Value::List(Items::new(ids.into_iter().map(Value::Record))))
            }
        }
    }

    fn regex(&self, index: usize) -> Result<regex_lite::Regex> {
        regex_lite::Regex::new(self.string(index)?).map_err(|_| self.wrong(index, "a regular expression"))
    }

    fn inspect(&self) -> Result<Value> {
        let name_of = |item: &DagItem| item.name.clone().map_or(Value::Unset, Value::String);
        Ok(match self.name {
            "size" => Value::Int(self.size()? as i64),
            "empty" => truth(self.size()? == 0),
            "initialized" => truth(self.values[0] != Value::Unset),
            "head" => self.list(0)?.first().ok_or_else(|| self.wrong(0, "a list with an item"))?.clone(),
            "match" => truth(self.regex(1)?.is_match(self.string(0)?)),
            "find" => {
                let (start, rest) = self.suffix(2)?;
                Value::Int(rest.find(self.string(1)?).map_or(-1, |at| (start + at) as i64))
            }
            "subst" => match self.values {
                [Value::String(old), Value::String(new), Value::String(text)] if !old.is_empty() => {
                    check_size((text.matches(&**old).count() * new.len()) as u64, limits::STRING, self.span)?;
                    Value::string(text.replace(&**old, new))
                }
                values => values[if values[0] == values[2] { 1 } else { 2 }].clone(),
            },
            "getdagop" => {
                let operator = self.dag(0)?.operator.value.clone();
                self.ty.as_ref().map_or(Ok(operator.clone()), |ty| self.evaluator.convert(operator, ty, self.span))?
            }
            "getdagopname" => name_of(&self.dag(0)?.operator),
            "getdagname" => name_of(&self.dag(0)?.arguments[self.argument_index()?]),
            _ => {
                let value = self.dag(0)?.arguments[self.argument_index()?].value.clone();
                self.evaluator.convert(value, self.ty()?, self.span).unwrap_or(Value::Unset)
            }
        })
    }
}
