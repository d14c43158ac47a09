//! The syntax tree, with includes already in place.

use std::cell::{Cell, OnceCell};

use arcstr::ArcStr;

use crate::value::Type;
use crate::{Span, Symbol, Value};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Name {
    pub symbol: Symbol,
    pub span: Span,
}

pub(crate) enum Statement {
    Include(Vec<Statement>),
    Class(Name, Vec<Declaration>, Body),
    Multiclass(Name, Vec<Declaration>, Vec<Parent>, Vec<Statement>),
    Def(Span, Option<Expr>, Body),
    Defm(Span, Option<Expr>, Vec<Parent>),
    Defvar(Name, Expr),
    Defset(TypeName, Name, Vec<Statement>),
    Deftype(Name, TypeName),
    Let(Vec<Binding>, Vec<Statement>),
    Foreach(Name, Vec<Range>, Vec<Statement>),
    If(Expr, Vec<Statement>, Vec<Statement>),
    Check(Check),
}

pub(crate) enum Check {
    Assert(Expr, Expr),
    Dump(Expr),
}

/// What a class or a def says about its record.
pub(crate) struct Body {
    pub parents: Vec<Parent>,
    pub items: Vec<Item>,
}

pub(crate) enum Item {
    Field(Declaration),
    Let(Binding),
    Defvar(Name, Expr),
    Check(Check),
}

pub(crate) struct Declaration {
    /// Whether it starts with `field`.
    pub is_marked: bool,
    pub ty: TypeName,
    pub resolved: OnceCell<Type>,
    /// For a field, where the records keep its type.
    pub type_index: OnceCell<u32>,
    pub name: Name,
    pub value: Option<Expr>,
}

pub(crate) struct Binding {
    pub name: Name,
    /// The bits that are set; none for the whole field.
    pub bits: Vec<Range>,
    pub value: Expr,
}

/// A class or multiclass with its arguments.
pub(crate) struct Parent {
    pub name: Name,
    pub arguments: Vec<(Option<Name>, Expr)>,
    pub span: Span,
    /// The declaration whose parameters the arguments are known to fit.
    pub fits: Cell<Option<Span>>,
}

impl Parent {
    pub fn new(name: Name, arguments: Vec<(Option<Name>, Expr)>, span: Span) -> Parent {
        Parent { name, arguments, span, fits: Cell::new(None) }
    }
}

pub(crate) enum TypeName {
    Bits(u32),
    List(Box<TypeName>),
    Named(Name),
}

pub(crate) struct Range {
    pub first: Expr,
    pub last: Option<Expr>,
}

pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    /// For a name, where the check of types found it.
    pub home: Cell<Home>,
    /// For a field, its position in the record that it was last read from, which it mostly has in the next one too.
    pub position: Cell<u16>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Home {
    Scope,
    Field,
    Global,
}

/// What is large and rare is boxed, which keeps every expression small.
pub(crate) enum ExprKind {
    Literal(Value),
    Name(Symbol),
    List(Vec<Expr>, Option<Box<TypeName>>),
    Bits(Vec<Expr>),
    /// The operator and then the arguments.
    Dag(Vec<DagItem>),
    Instance(Box<Parent>),
    Member(Box<Expr>, Name),
    /// The flag tells a list of one index, `[0,]`, from the index alone.
    Slice(Box<Expr>, Vec<Range>, bool),
    BitSlice(Box<Expr>, Vec<Range>),
    Paste(Vec<Expr>),
    Operator(&'static Operator, Option<Box<TypeName>>, Vec<Expr>),
}

pub(crate) struct DagItem {
    pub value: Option<Expr>,
    pub name: Option<ArcStr>,
    pub span: Span,
}

/// A `!` operator, and the least and the most operands that it takes.
pub(crate) struct Operator(pub &'static str, pub usize, pub usize);

const MANY: usize = usize::MAX;

#[rustfmt::skip]
pub(crate) static OPERATORS: &[Operator] = &[
    Operator("add", 2, MANY), Operator("and", 2, MANY), Operator("cast", 1, 1), Operator("con", 2, MANY),
    Operator("cond", 2, MANY), Operator("dag", 3, 3), Operator("div", 2, 2), Operator("empty", 1, 1),
    Operator("eq", 2, 2), Operator("exists", 1, 1), Operator("filter", 3, 3), Operator("find", 2, 3),
    Operator("foldl", 5, 5), Operator("foreach", 3, 3), Operator("ge", 2, 2), Operator("getdagarg", 2, 2),
    Operator("getdagname", 2, 2), Operator("getdagop", 1, 1), Operator("getdagopname", 1, 1), Operator("gt", 2, 2),
    Operator("head", 1, 1), Operator("if", 3, 3), Operator("initialized", 1, 1), Operator("instances", 0, 1),
    Operator("interleave", 2, 2), Operator("isa", 1, 1), Operator("le", 2, 2), Operator("listconcat", 2, MANY),
    Operator("listflatten", 1, 1), Operator("listremove", 2, 2), Operator("listsplat", 2, 2),
    Operator("logtwo", 1, 1), Operator("lt", 2, 2), Operator("match", 2, 2), Operator("mul", 2, MANY),
    Operator("ne", 2, 2), Operator("not", 1, 1), Operator("or", 2, MANY), Operator("range", 1, 3),
    Operator("repr", 1, 1), Operator("setdagarg", 3, 3), Operator("setdagname", 3, 3), Operator("setdagop", 2, 2),
    Operator("setdagopname", 2, 2), Operator("shl", 2, 2), Operator("size", 1, 1), Operator("sra", 2, 2),
    Operator("srl", 2, 2), Operator("strconcat", 2, MANY), Operator("sub", 2, 2), Operator("subst", 3, 3),
    Operator("substr", 2, 3), Operator("tail", 1, 1), Operator("tolower", 1, 1), Operator("toupper", 1, 1),
    Operator("xor", 2, MANY),
];

impl Expr {
    pub fn new(kind: ExprKind, span: Span) -> Expr {
        Expr { kind, span, home: Cell::new(Home::Scope), position: Cell::new(0) }
    }

    pub fn as_name(&self) -> Option<Name> {
        if let ExprKind::Name(symbol) = self.kind { Some(Name { symbol, span: self.span }) } else { None }
    }

    /// Whether `test` holds for any name that the expression reads.
    pub fn mentions(&self, test: &impl Fn(Symbol) -> bool) -> bool {
        match &self.kind {
            ExprKind::Literal(_) => false,
            ExprKind::Name(symbol) => test(*symbol),
            ExprKind::List(parts, _)
            | ExprKind::Bits(parts)
            | ExprKind::Paste(parts)
            | ExprKind::Operator(_, _, parts) => parts.iter().any(|part| part.mentions(test)),
            ExprKind::Dag(items) => items.iter().filter_map(|item| item.value.as_ref()).any(|part| part.mentions(test)),
            ExprKind::Instance(parent) => parent.arguments.iter().any(|argument| argument.1.mentions(test)),
            ExprKind::Member(base, _) | ExprKind::Slice(base, ..) | ExprKind::BitSlice(base, _) => base.mentions(test),
        }
    }
}
