//! From the grammar's pairs to the syntax tree.

mod repair;

use std::borrow::Cow;

use pest::Parser as _;
use pest::iterators::Pairs;

use crate::ast::*;
use crate::preprocess::Unit;
use crate::{Bit, Diagnostic, Diagnostics, Items, Names, Result, Span, Value, limits};
use repair::Repair;

#[derive(pest_derive::Parser)]
#[grammar = "grammar.pest"]
pub(crate) struct Grammar;

type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// A statement with a mistake is reported and left out, and the file is read again without it.
pub(crate) fn parse(unit: &Unit, names: &mut Names, errors: &mut Diagnostics) -> Vec<Statement> {
    let mut repair = Repair::new(unit);
    for mistake in &unit.mistakes {
        errors.push(mistake.clone());
        repair.drop_statement(mistake.span().unwrap_or_default().start as usize);
    }
    loop {
        let error = match Grammar::parse(Rule::file, repair.text()) {
            Ok(pairs) => return Parser { unit, names, errors }.statements(pairs),
            Err(error) => error,
        };
        if errors.is_full() || !repair.recover(&error, errors) {
            return vec![];
        }
    }
}

/// The children of a pair, in the order that the grammar guarantees.
struct Children<'a>(Pairs<'a, Rule>);

impl<'a> Children<'a> {
    fn take(&mut self) -> Pair<'a> {
        self.0.next().expect("the grammar has this child")
    }

    fn optional(&mut self, rule: Rule) -> Option<Pair<'a>> {
        self.0.peek().filter(|pair| pair.as_rule() == rule).map(|_| self.take())
    }
}

fn children(pair: Pair) -> Children {
    Children(pair.into_inner())
}

struct Parser<'a> {
    unit: &'a Unit,
    names: &'a mut Names,
    errors: &'a mut Diagnostics,
}

impl Parser<'_> {
    fn span(&self, pair: &Pair) -> Span {
        let whole = pair.as_span();
        Span::new(self.unit.file, whole.start()..whole.start() + whole.as_str().trim_ascii_end().len())
    }

    fn name(&mut self, pair: Pair) -> Result<Name> {
        let (text, span) = (pair.as_str(), self.span(&pair));
        if is_keyword(text) || matches!(text, "true" | "false") {
            return Err(Diagnostic::new(span, format!("expected a name, found the keyword `{text}`")));
        }
        Ok(Name { symbol: self.names.intern(text), span })
    }

    fn each<'p, T>(
        &mut self,
        pairs: impl Iterator<Item = Pair<'p>>,
        read: impl Fn(&mut Self, Pair<'p>) -> Result<T>,
    ) -> Result<Vec<T>> {
        // Most lists are short, and would leave most of a vector's first allocation unused.
        let mut items = Vec::with_capacity(pairs.size_hint().0);
        for pair in pairs {
            items.push(read(self, pair)?);
        }
        Ok(items)
    }

    fn statements(&mut self, pairs: Pairs<Rule>) -> Vec<Statement> {
        let read = |pair| {
            let statement = self.statement(children(pair).take());
            self.errors.keep(statement)
        };
        pairs.filter(|pair| pair.as_rule() == Rule::statement).filter_map(read).collect()
    }

    fn block(&mut self, pair: Option<Pair>) -> Vec<Statement> {
        pair.map_or(vec![], |pair| self.statements(pair.into_inner()))
    }

    fn statement(&mut self, pair: Pair) -> Result<Statement> {
        let (rule, span) = (pair.as_rule(), self.span(&pair));
        let mut parts = children(pair);
        Ok(match rule {
            Rule::include => {
                let found = self.unit.includes.iter().find(|include| include.0 == span.start as usize);
                let (_, unit) = found.ok_or_else(|| Diagnostic::new(span, "this file was not read"))?;
                Statement::Include(parse(unit, self.names, self.errors))
            }
            Rule::def | Rule::defm => {
                let name = parts.optional(Rule::name_value).map(|pair| self.value(pair)).transpose()?;
                let head = name.as_ref().map_or(Span { end: span.start + 3, ..span }, |name| span.to(name.span));
                if rule == Rule::def {
                    Statement::Def(head, name, self.body(parts)?)
                } else {
                    Statement::Defm(head, name, self.parents(parts.take())?)
                }
            }
            Rule::class | Rule::multiclass => {
                let name = self.name(parts.take())?;
                let parameters = self.each(parts.take().into_inner(), Self::declaration)?;
                if rule == Rule::class {
                    Statement::Class(name, parameters, self.body(parts)?)
                } else {
                    Statement::Multiclass(name, parameters, self.parents(parts.take())?, self.block(parts.0.next()))
                }
            }
            Rule::defvar => Statement::Defvar(self.name(parts.take())?, self.value(parts.take())?),
            Rule::defset => {
                Statement::Defset(self.type_name(parts.take())?, self.name(parts.take())?, self.block(parts.0.next()))
            }
            Rule::deftype => Statement::Deftype(self.name(parts.take())?, self.type_name(parts.take())?),
            Rule::let_in => {
                let bindings = self.each(std::iter::from_fn(|| parts.optional(Rule::binding)), Self::binding)?;
                Statement::Let(bindings, self.block(parts.0.next()))
            }
            Rule::foreach => {
                let (name, over) = (self.name(parts.take())?, parts.take());
                let ranges = if over.as_rule() == Rule::range { vec![self.range(over)?] } else { self.ranges(over)? };
                Statement::Foreach(name, ranges, self.block(parts.0.next()))
            }
            Rule::if_then => {
                Statement::If(self.value(parts.take())?, self.block(parts.0.next()), self.block(parts.0.next()))
            }
            _ => Statement::Check(self.check(parts)?),
        })
    }

    fn check(&mut self, mut parts: Children) -> Result<Check> {
        let first = self.value(parts.take())?;
        Ok(match parts.0.next() {
            Some(message) => Check::Assert(first, self.value(message)?),
            None => Check::Dump(first),
        })
    }

    fn body(&mut self, mut parts: Children) -> Result<Body> {
        let (parents, items) = (self.parents(parts.take())?, parts.take().into_inner());
        let mut body = Body { parents, items: Vec::with_capacity(items.len()) };
        for pair in items {
            body.items.push(match pair.as_rule() {
                Rule::binding => Item::Let(self.binding(pair)?),
                Rule::declaration => Item::Field(self.declaration(pair)?),
                Rule::defvar => {
                    let mut parts = children(pair);
                    Item::Defvar(self.name(parts.take())?, self.value(parts.take())?)
                }
                _ => Item::Check(self.check(children(pair))?),
            });
        }
        Ok(body)
    }

    fn declaration(&mut self, pair: Pair) -> Result<Declaration> {
        let mut parts = children(pair);
        let is_marked = parts.optional(Rule::field_word).is_some();
        let (ty, name) = (self.type_name(parts.take())?, self.name(parts.take())?);
        Ok(Declaration {
            is_marked,
            ty,
            resolved: Default::default(),
            type_index: Default::default(),
            name,
            value: parts.0.next().map(|pair| self.value(pair)).transpose()?,
        })
    }

    fn binding(&mut self, pair: Pair) -> Result<Binding> {
        let mut parts = children(pair);
        let name = self.name(parts.take())?;
        let bits = parts.optional(Rule::ranges).map_or(Ok(vec![]), |pair| self.ranges(pair))?;
        Ok(Binding { name, bits, value: self.value(parts.take())? })
    }

    fn parents(&mut self, pair: Pair) -> Result<Vec<Parent>> {
        self.each(pair.into_inner(), |parser, pair| {
            let span = parser.span(&pair);
            let mut parts = children(pair);
            Ok(Parent::new(parser.name(parts.take())?, parser.arguments(parts.0)?, span))
        })
    }

    fn arguments(&mut self, pairs: Pairs<Rule>) -> Result<Vec<(Option<Name>, Expr)>> {
        let mut arguments: Vec<(Option<Name>, Expr)> = Vec::with_capacity(pairs.len());
        for pair in pairs {
            let Some(last) = arguments.last_mut().filter(|_| pair.as_rule() == Rule::named) else {
                arguments.push((None, self.value(pair)?));
                continue;
            };
            // What was read as a value is the name of this one.
            let symbol = match &last.1.kind {
                ExprKind::Name(symbol) => *symbol,
                ExprKind::Literal(Value::String(text)) => self.names.intern(text),
                _ => return Err(Diagnostic::new(last.1.span, "expected the name of a parameter")),
            };
            *last = (Some(Name { symbol, span: last.1.span }), self.value(children(pair).take())?);
        }
        Ok(arguments)
    }

    fn type_name(&mut self, pair: Pair) -> Result<TypeName> {
        let pair = children(pair).take();
        Ok(match pair.as_rule() {
            Rule::list_type => TypeName::List(Box::new(self.type_name(children(pair).take())?)),
            Rule::bits_type => {
                let error = Diagnostic::new(self.span(&pair), format!("a width is between 0 and {}", limits::BITS));
                let width =
                    integer(children(pair).take().as_str()).and_then(|width| u32::try_from(width.as_int()?).ok());
                TypeName::Bits(width.filter(|&width| width <= limits::BITS).ok_or(error)?)
            }
            _ => TypeName::Named(self.name(pair)?),
        })
    }

    fn ranges(&mut self, pair: Pair) -> Result<Vec<Range>> {
        self.each(pair.into_inner(), Self::range)
    }

    fn range(&mut self, pair: Pair) -> Result<Range> {
        let mut parts = children(pair);
        Ok(Range { first: self.value(parts.take())?, last: parts.0.next().map(|pair| self.value(pair)).transpose()? })
    }

    fn value(&mut self, pair: Pair) -> Result<Expr> {
        let whole = self.span(&pair);
        let (mut pasted, mut current) = (vec![], None::<Expr>);
        for pair in pair.into_inner() {
            let (rule, span) = (pair.as_rule(), self.span(&pair));
            let Some(base) = current.take() else {
                if rule != Rule::paste {
                    current = Some(Expr::new(self.simple(pair, span)?, span));
                }
                continue;
            };
            let span = base.span.to(span);
            let kind = match (rule, &base.kind) {
                (Rule::paste, _) => {
                    pasted.push(base);
                    continue;
                }
                (Rule::string, ExprKind::Literal(Value::String(head))) => {
                    ExprKind::Literal(Value::string(format!("{head}{}", self.unescape(&pair)?)))
                }
                (Rule::applied, &ExprKind::Name(symbol)) => {
                    let name = Name { symbol, span: base.span };
                    ExprKind::Instance(Box::new(Parent::new(name, self.arguments(pair.into_inner())?, span)))
                }
                (Rule::applied, _) => return Err(Diagnostic::new(base.span, "expected the name of a class")),
                (Rule::member, _) => ExprKind::Member(Box::new(base), self.name(children(pair).take())?),
                (Rule::bit_slice, _) => ExprKind::BitSlice(Box::new(base), self.ranges(children(pair).take())?),
                _ => {
                    let mut parts = children(pair);
                    ExprKind::Slice(Box::new(base), self.ranges(parts.take())?, parts.0.next().is_some())
                }
            };
            current = Some(Expr::new(kind, span));
        }
        Ok(match current {
            Some(only) if pasted.is_empty() => only,
            last => Expr::new(ExprKind::Paste(pasted.into_iter().chain(last).collect()), whole),
        })
    }

    fn simple(&mut self, pair: Pair, span: Span) -> Result<ExprKind> {
        let text = pair.as_str();
        Ok(match pair.as_rule() {
            Rule::string => ExprKind::Literal(Value::string(self.unescape(&pair)?)),
            Rule::code => ExprKind::Literal(Value::string(&text[2..text.len() - 2])),
            Rule::atom if matches!(text, "true" | "false") => ExprKind::Literal(Value::Int((text == "true").into())),
            Rule::unset => ExprKind::Literal(Value::Unset),
            Rule::atom if is_number(text) => ExprKind::Literal(
                integer(text).ok_or_else(|| Diagnostic::new(span, "this number does not fit in 64 bits"))?,
            ),
            Rule::bits => ExprKind::Bits(self.each(pair.into_inner(), Self::value)?),
            Rule::list => {
                let mut parts = pair.into_inner();
                let ty = if text.ends_with('>') { parts.next_back() } else { None };
                ExprKind::List(
                    self.each(parts, Self::value)?,
                    ty.map(|pair| self.type_name(pair).map(Box::new)).transpose()?,
                )
            }
            Rule::dag => ExprKind::Dag(self.each(pair.into_inner(), Self::dag_item)?),
            Rule::cond => self.operator("cond", span, children(pair))?,
            Rule::operator => {
                let mut parts = children(pair);
                self.operator(&parts.take().as_str()[1..], span, parts)?
            }
            _ => ExprKind::Name(self.name(pair)?.symbol),
        })
    }

    fn dag_item(&mut self, pair: Pair) -> Result<DagItem> {
        let span = self.span(&pair);
        let mut parts = children(pair);
        let value = parts.optional(Rule::value).map(|pair| self.value(pair)).transpose()?;
        Ok(DagItem { value, name: parts.0.next().map(|pair| pair.as_str()[1..].into()), span })
    }

    fn operator(&mut self, name: &str, span: Span, mut parts: Children) -> Result<ExprKind> {
        let operator = OPERATORS.iter().find(|operator| operator.0 == name).ok_or_else(|| {
            Diagnostic::new(span, format!("unknown operator `!{name}`"))
                .suggest(name, OPERATORS.iter().map(|known| known.0))
        })?;
        let ty = parts.optional(Rule::type_name);
        if let Some(code) = ty.as_ref().filter(|ty| ty.as_str().trim() == "code") {
            return Err(Diagnostic::new(self.span(code), "an operator takes `string`, not `code`"));
        }
        let ty = ty.map(|pair| self.type_name(pair).map(Box::new)).transpose()?;
        let operands = self.each(parts.0, Self::value)?;
        let &Operator(_, least, most) = operator;
        if !(least..=most).contains(&operands.len()) {
            let wanted = if operands.len() < least { format!("at least {least}") } else { format!("at most {most}") };
            return Err(Diagnostic::new(span, format!("`!{name}` takes {wanted} operands, not {}", operands.len())));
        }
        Ok(ExprKind::Operator(operator, ty, operands))
    }

    fn unescape<'p>(&self, pair: &Pair<'p>) -> Result<Cow<'p, str>> {
        let quoted = pair.as_str();
        if !quoted.contains('\\') {
            return Ok(quoted[1..quoted.len() - 1].into());
        }
        let mut characters = quoted[1..quoted.len() - 1].chars();
        let mut text = String::with_capacity(quoted.len());
        while let Some(character) = characters.next() {
            text.push(match (character, characters.clone().next()) {
                ('\\', Some(escaped @ ('\\' | '\'' | '"'))) => escaped,
                ('\\', Some('t')) => '\t',
                ('\\', Some('n')) => '\n',
                ('\\', _) => return Err(Diagnostic::new(self.span(pair), r#"the escapes are \\, \', \", \t and \n"#)),
                _ => character,
            });
            if character == '\\' {
                characters.next();
            }
        }
        Ok(text.into())
    }
}

fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "assert"
            | "class"
            | "def"
            | "defm"
            | "defset"
            | "deftype"
            | "defvar"
            | "dump"
            | "else"
            | "foreach"
            | "if"
            | "in"
            | "include"
            | "let"
            | "multiclass"
            | "then"
    )
}

/// A name can start with digits too.
fn is_number(atom: &str) -> bool {
    match atom.as_bytes() {
        [b'0', b'x', digits @ ..] if !digits.is_empty() => digits.iter().all(u8::is_ascii_hexdigit),
        [b'0', b'b', digits @ ..] if !digits.is_empty() => digits.iter().all(|digit| b"01".contains(digit)),
        [b'+' | b'-', ..] => true,
        digits => digits.iter().all(u8::is_ascii_digit),
    }
}

fn integer(text: &str) -> Option<Value> {
    if let Some(digits) = text.strip_prefix("0b") {
        return Some(Value::Bits(Items::new(digits.bytes().rev().map(|digit| Bit::Known(digit == b'1')))));
    }
    let number = match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok()? as i64,
        None => text.parse().or(text.parse::<u64>().map(u64::cast_signed)).ok()?,
    };
    Some(Value::Int(number))
}
