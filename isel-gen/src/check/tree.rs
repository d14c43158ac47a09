//! Patterns as trees, with fragments expanded and associative nodes nested.

use std::cell::Cell;

use isel_dsl::{Dag, DagItem, Def, Diagnostic, Records, Span, Value};
use isel_nodes::{Class, Op, Type};

use crate::model::{Derivation, Kind, Operator, Target};
use crate::read::{Fields, as_def, expected, takes, value_type};
use crate::{MAX_PARTS, Result};

#[derive(Clone, Debug)]
pub(super) struct Tree {
    pub form: Form,
    pub name: Option<String>,
    pub types: Vec<(TypeName, Span)>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(super) enum Form {
    /// Just a name.
    Any,
    Leaf(Kind),
    Int(i64),
    Float(f64),
    /// The width of a type, or of its fraction.
    Width(TypeName, bool),
    /// A number that is computed from the match, in the language of guards.
    Constant(DagItem),
    Node(Operator, Vec<Tree>),
    /// The part of a source pattern that an address mode covers.
    Address(Box<Tree>),
    Sequence(Vec<Tree>),
    Loop(Vec<Tree>, Vec<Tree>, Box<Tree>),
    Refuse(String),
    Instruction(usize, Vec<Tree>),
    Mode(usize, Vec<Tree>),
}

#[derive(Clone, Debug)]
pub(super) enum TypeName {
    Concrete(Type),
    /// One of the root's two type variables; `true` for `U`.
    Root(bool),
    Derived(Derivation, Box<TypeName>),
    OfClass(Class),
}

impl Tree {
    pub fn new(form: Form, span: Span) -> Tree {
        Tree { form, name: None, types: vec![], span }
    }

    pub fn variable(name: &str, span: Span) -> Tree {
        Tree { name: Some(name.into()), ..Tree::new(Form::Any, span) }
    }

    /// The part that gives the value: the last step of a sequence, or else the whole.
    pub fn last_step(&self) -> &Tree {
        if let Form::Sequence(steps) = &self.form { steps.last().map_or(self, Tree::last_step) } else { self }
    }

    fn size(&self) -> usize {
        let all = |trees: &[Tree]| trees.iter().map(Tree::size).sum::<usize>();
        1 + match &self.form {
            Form::Node(_, parts) | Form::Sequence(parts) | Form::Instruction(_, parts) | Form::Mode(_, parts) => {
                all(parts)
            }
            Form::Loop(first, next, again) => all(first) + all(next) + again.size(),
            _ => 0,
        }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self.form, Form::Int(_) | Form::Float(_) | Form::Leaf(Kind::Imm(..)))
    }

    /// Visits every part of a source pattern, operands first.
    pub fn visit(&mut self, visitor: &mut impl FnMut(&mut Tree)) {
        match &mut self.form {
            Form::Node(_, operands) => operands.iter_mut().for_each(|operand| operand.visit(visitor)),
            Form::Address(inner) => inner.visit(visitor),
            _ => {}
        }
        visitor(self);
    }
}

struct TreeReader<'a> {
    records: &'a Records,
    target: &'a Target,
    is_result: bool,
    /// The place of the whole.
    span: Span,
    /// How many parts it has so far, with fragments expanded.
    size: Cell<usize>,
    /// Tells the names of one use of a fragment from those of another.
    fragments: Cell<usize>,
}

/// What the names mean inside a fragment.
#[derive(Default)]
struct Scope {
    parameters: Vec<(String, Tree)>,
    suffix: String,
    depth: usize,
}

const MAX_FRAGMENT_DEPTH: usize = 32;

pub(super) fn read(records: &Records, target: &Target, (value, span): (&Value, Span), is_result: bool) -> Result<Tree> {
    let reader = TreeReader { records, target, is_result, span, size: Cell::new(0), fragments: Cell::new(0) };
    reader.item(&DagItem { value: value.clone(), name: None, span }, &Scope::default())
}

impl TreeReader<'_> {
    fn grow(&self, parts: usize) -> Result<()> {
        self.size.update(|size| size + parts);
        if self.size.get() > MAX_PARTS {
            return Err(Diagnostic::new(
                self.span,
                format!("with its fragments, this has more than {MAX_PARTS} parts"),
            ));
        }
        Ok(())
    }

    fn items(&self, items: &[DagItem], scope: &Scope) -> Result<Vec<Tree>> {
        items.iter().map(|item| self.item(item, scope)).collect()
    }

    fn item(&self, item: &DagItem, scope: &Scope) -> Result<Tree> {
        let span = item.span;
        if let Some((_, argument)) = scope.parameters.iter().find(|(name, _)| Some(&**name) == item.name.as_deref()) {
            return self.grow(argument.size()).map(|()| argument.clone());
        }
        self.grow(1)?;
        let tree = match &item.value {
            Value::Unset if item.name.is_some() => Tree::new(Form::Any, span),
            Value::Dag(dag) => self.dag(dag, scope)?,
            value if let Some(number) = value.as_int() => Tree::new(Form::Int(number), span),
            value => {
                let def =
                    as_def(self.records, value).ok_or_else(|| expected(self.records, "a pattern", value, span))?;
                match self.type_name(def)? {
                    Some(ty) if item.name.is_some() => Tree { types: vec![(ty, span)], ..Tree::new(Form::Any, span) },
                    _ if def.is("Operand") => Tree::new(Form::Leaf(self.target.kind(def, span)?), span),
                    _ => self.apply(def, &[], span, scope)?,
                }
            }
        };
        named(tree, item, scope)
    }

    fn type_name(&self, def: Def) -> Result<Option<TypeName>> {
        let derived = |derivation| {
            let inner =
                self.type_name(def.record("Of")?)?.ok_or_else(|| Diagnostic::new(def.span(), "expected a type"))?;
            Ok(Some(TypeName::Derived(derivation, Box::new(inner))))
        };
        match def.name() {
            "T" | "U" => Ok(Some(TypeName::Root(def.name() == "U"))),
            "any_int" => Ok(Some(TypeName::OfClass(Class::Int))),
            "any_float" => Ok(Some(TypeName::OfClass(Class::Float))),
            _ if def.is("ValueType") => value_type(def).map(|ty| Some(TypeName::Concrete(ty))),
            _ if def.is("HalfOf") => derived(Derivation::Half),
            _ if def.is("DoubleOf") => derived(Derivation::Double),
            _ if def.is("BitsOf") => derived(Derivation::AsInt),
            _ if def.is("WiderThan") => derived(Derivation::Wider),
            _ => Ok(None),
        }
    }

    fn dag(&self, dag: &Dag, scope: &Scope) -> Result<Tree> {
        let DagItem { value, span, .. } = &dag.operator;
        let def =
            as_def(self.records, value).ok_or_else(|| expected(self.records, "a node or a type", value, *span))?;
        named(self.apply(def, &dag.arguments, *span, scope)?, &dag.operator, scope)
    }

    fn apply(&self, def: Def, arguments: &[DagItem], span: Span, scope: &Scope) -> Result<Tree> {
        let (name, target) = (def.name(), self.target);
        let operands = || self.items(arguments, scope);
        let counted = |wanted: usize, declared: Span| {
            if arguments.len() == wanted {
                return operands();
            }
            let message = format!("`{name}` {}", takes(wanted, arguments.len()));
            Err(Diagnostic::new(span, message).label(declared, "declared here"))
        };
        let form = match (name, arguments) {
            (_, [inner]) if let Some(ty) = self.type_name(def)? => {
                let mut tree = self.item(inner, scope)?;
                tree.types.push((ty, span));
                return Ok(tree);
            }
            ("value", [inner]) => return self.item(inner, scope),
            ("fp", [DagItem { value: Value::String(text), .. }]) => {
                Form::Float(text.parse().map_err(|_| Diagnostic::new(span, format!("`{text}` is not a number")))?)
            }
            ("width" | "fraction_bits", [] | [_]) => {
                let given =
                    arguments.first().and_then(|item| as_def(self.records, &item.value)).map(|def| self.type_name(def));
                let ty = if arguments.is_empty() { Some(TypeName::Root(false)) } else { given.transpose()?.flatten() };
                Form::Width(ty.ok_or_else(|| Diagnostic::new(span, format!("`{name}` takes a type")))?, name != "width")
            }
            ("constant", [expression]) => Form::Constant(expression.clone()),
            ("seq", [_, ..]) => Form::Sequence(operands()?),
            ("refuse", [DagItem { value: Value::String(reason), .. }]) => Form::Refuse(reason.to_string()),
            ("loop", [DagItem { value: Value::Dag(first), .. }, DagItem { value: Value::Dag(next), .. }, again]) => {
                Form::Loop(
                    self.items(&first.arguments, scope)?,
                    self.items(&next.arguments, scope)?,
                    Box::new(self.item(again, scope)?),
                )
            }
            _ if def.is("TypeName") || matches!(name, "value" | "constant") => {
                return Err(Diagnostic::new(span, format!("`{name}` {}", takes(1, arguments.len()))));
            }
            _ if def.is("Fragment") => {
                return self.fragment(def, counted(def.dag("Ins")?.arguments.len(), def.span())?, span, scope);
            }
            _ if let Some(index) = target.index("Inst", def).filter(|_| self.is_result) => {
                Form::Instruction(index, counted(target.instructions[index].ins.len(), def.span())?)
            }
            _ if let Some(index) = target.index("Intrinsic", def) => {
                Form::Node(Operator::Intrinsic(index), counted(target.intrinsics[index].operands.len(), def.span())?)
            }
            _ if let Some(index) = target.index("AddressMode", def) => {
                Form::Mode(index, counted(target.modes[index].operands.len(), def.span())?)
            }
            _ => {
                let op = Op::ALL.iter().find_map(|&op| Some((op, op.info().signature.filter(|_| op.name() == name)?)));
                let (op, signature) =
                    op.ok_or_else(|| Diagnostic::new(span, format!("`{name}` cannot be used like this in a pattern")))?;
                let (wanted, node) = (signature.operands.len(), |operands| Form::Node(Operator::Op(op), operands));
                if op.is_associative() && arguments.len() > wanted {
                    let nested = operands()?.into_iter().reduce(|left, right| Tree::new(node(vec![left, right]), span));
                    return nested.ok_or_else(|| Diagnostic::new(span, "expected operands"));
                }
                node(if signature.variadic && arguments.len() > wanted {
                    operands()
                } else {
                    counted(wanted, def.span())
                }?)
            }
        };
        Ok(Tree::new(form, span))
    }

    fn fragment(&self, def: Def, arguments: Vec<Tree>, span: Span, outer: &Scope) -> Result<Tree> {
        if outer.depth == MAX_FRAGMENT_DEPTH {
            return Err(Diagnostic::new(span, format!("`{}` is defined in terms of itself", def.name())));
        }
        let suffix = format!(".{}", self.fragments.replace(self.fragments.get() + 1));
        let (mut scope, mut steps) = (Scope { parameters: vec![], suffix, depth: outer.depth + 1 }, vec![]);
        for (parameter, mut argument) in def.dag("Ins")?.arguments.iter().zip(arguments) {
            let name =
                parameter.name.clone().ok_or_else(|| Diagnostic::new(parameter.span, "a parameter needs a name"))?;
            // A result computes each argument once, however often the body uses it.
            if self.is_result
                && matches!(argument.form, Form::Node(..) | Form::Sequence(_) | Form::Instruction(..) | Form::Loop(..))
            {
                let variable = Tree::variable(
                    argument.name.get_or_insert_with(|| format!("{name}{}", scope.suffix)),
                    argument.span,
                );
                steps.push(std::mem::replace(&mut argument, variable));
            }
            scope.parameters.push((name.to_string(), argument));
        }
        let body = self.dag(def.dag("Body")?, &scope)?;
        Ok(if steps.is_empty() {
            body
        } else {
            Tree::new(Form::Sequence(steps.into_iter().chain([body]).collect()), span)
        })
    }
}

/// Gives the tree the name that `item` has, if any.
fn named(tree: Tree, item: &DagItem, scope: &Scope) -> Result<Tree> {
    match (&item.name, &tree.name) {
        (Some(_), Some(_)) => Err(Diagnostic::new(item.span, "this value already has a name")),
        (Some(name), None) => Ok(Tree { name: Some(format!("{name}{}", scope.suffix)), ..tree }),
        _ => Ok(tree),
    }
}
