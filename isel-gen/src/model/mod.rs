//! A checked description.

mod expr;

use isel_dsl::{RecordId, Span, Value};
use isel_nodes::{Effect, Flags, Op, Replacing, Slot, Type};
use rustc_hash::FxHashMap;

pub use expr::{Attribute, Expr, Hook};

#[derive(Default)]
pub struct Target {
    pub classes: Vec<RegisterClass>,
    pub settings: Vec<String>,
    pub chips: Vec<Chip>,
    pub scopes: Vec<String>,
    pub features: Vec<Feature>,
    pub modifiers: Vec<Modifier>,
    pub modes: Vec<Mode>,
    pub choices: Vec<Choice>,
    pub instructions: Vec<Instruction>,
    /// Sorted by name.
    pub intrinsics: Vec<Intrinsic>,
    pub families: Vec<Family>,
    pub lookups: Vec<Lookup>,
    pub exports: Vec<(String, u32)>,
    pub gaps: Vec<Gap>,
    /// For each class of records above, where each record is in its list.
    pub indices: FxHashMap<(&'static str, RecordId), usize>,
}

impl Target {
    pub fn class_of(&self, ty: Type) -> Option<usize> {
        self.classes.iter().position(|class| class.types.contains(&ty))
    }

    pub(crate) fn result_count(&self, operator: Operator) -> usize {
        match operator {
            Operator::Intrinsic(index) => self.intrinsics[index].results.len(),
            Operator::Op(op) => op.info().signature.is_some_and(|own| own.result != Slot::Fixed(Type::VOID)).into(),
        }
    }

    /// The types that have registers.
    pub(crate) fn held_types(&self) -> impl Iterator<Item = Type> + Clone {
        self.classes.iter().flat_map(|class| &class.types).copied()
    }
}

pub struct RegisterClass {
    pub name: String,
    pub prefix: String,
    pub declaration: String,
    pub constraints: String,
    pub types: Vec<Type>,
    /// Whether a true `i1` has all the register's bits set, and not just the lowest.
    pub is_truth_a_mask: bool,
}

/// Operations that the target says it cannot do. An empty list stands for all.
pub struct Gap {
    pub ops: Vec<Op>,
    pub types: Vec<Type>,
    pub reason: String,
}

impl Gap {
    pub fn covers(&self, op: Op, types: &[Type]) -> bool {
        (self.ops.is_empty() || self.ops.contains(&op))
            && (self.types.is_empty() || types.iter().any(|ty| self.types.contains(ty)))
    }
}

pub struct Chip {
    pub name: String,
    pub settings: Vec<(String, i64)>,
}

pub struct Feature {
    pub name: String,
    /// An instance such as `Sm<80>` has only a made-up name.
    pub is_anonymous: bool,
    pub text: String,
    pub condition: Expr,
    /// Where it holds, a rule may treat every node as having these flags.
    pub grants: Flags,
}

/// Part of a spelling that depends on the node. The first case that holds gives the text.
pub struct Modifier {
    pub name: String,
    pub cases: Vec<(Option<Expr>, String)>,
}

impl Modifier {
    pub fn is_total(&self) -> bool {
        self.cases.iter().any(|case| case.0.is_none())
    }
}

pub struct Mode {
    pub name: String,
    pub operands: Vec<Operand>,
    pub template: String,
    pub patterns: Vec<(Value, Span)>,
}

/// Address modes of which the best is taken.
pub struct Choice {
    pub name: String,
    pub modes: Vec<usize>,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// A register that holds one of these types.
    Register(Vec<Type>),
    RegOrImm(Vec<Type>),
    /// Of any type if none is given, and with a guard on `$imm`.
    Imm(Option<Type>, Option<(Value, Span)>),
    Symbol,
    Label,
    Text,
    /// All the remaining operands or results.
    List(Box<Kind>),
    Mode(usize),
    Choice(usize),
}

#[derive(Clone)]
pub struct Operand {
    pub name: String,
    pub kind: Kind,
    pub span: Span,
    /// For an intrinsic's pointer, its address space.
    pub space: Option<u32>,
    /// For an intrinsic's vector that is a register for each lane, their number; else zero.
    pub lanes: u32,
    /// The condition of an `Imm`, in which the constant is the first operand.
    pub condition: Option<Expr>,
}

/// Its machine operands are the outs, the ins and then the modifiers.
pub struct Instruction {
    pub record: RecordId,
    pub name: String,
    pub span: Span,
    pub outs: Vec<Operand>,
    pub ins: Vec<Operand>,
    pub modifiers: Vec<usize>,
    pub template: String,
    pub features: u128,
    pub encoding: Option<Encoding>,
}

pub struct Encoding {
    pub bytes: usize,
    pub fixed: u128,
    /// The bits that come from `fields`.
    pub variable: u128,
    pub fields: Vec<Placed>,
    pub decoder: String,
    /// The instruction that it is a `FormOf`.
    pub original: Option<RecordId>,
}

/// Where an encoding holds one number.
#[derive(PartialEq)]
pub struct Placed {
    pub name: String,
    /// Its position among the encoder's operands; `None` if a later pass supplies it.
    pub operand: Option<usize>,
    pub is_signed: bool,
    pub runs: Vec<Run>,
}

impl Placed {
    /// The bits of the number that are encoded.
    pub fn held(&self) -> u64 {
        self.runs.iter().fold(0, |all, run| all | (u64::MAX >> (u64::BITS - run.length)) << run.from)
    }
}

/// Adjacent bits of a number that are adjacent in the encoding too.
#[derive(PartialEq)]
pub struct Run {
    pub from: u32,
    pub to: u32,
    pub length: u32,
}

/// One field of every instruction.
pub struct Lookup {
    pub field: String,
    pub ty: String,
    /// If the type is a class, its records.
    pub variants: Vec<String>,
    pub cells: Vec<Option<Cell>>,
}

impl Lookup {
    /// The type of a lookup of an operand. No class can have this name.
    pub const POSITION: &str = "$";
}

pub enum Cell {
    Bit(bool),
    Int(i64),
    Text(String),
    Variant(String),
}

pub struct Intrinsic {
    pub record: RecordId,
    pub record_name: String,
    pub name: String,
    pub span: Span,
    pub results: Vec<Type>,
    pub operands: Vec<Type>,
    pub constants: u64,
    pub effect: Effect,
    /// The instruction that it is, where a table can say so.
    pub direct: Option<usize>,
    /// What must hold of the constants of that instruction.
    pub guards: Vec<Expr>,
}

pub struct Family {
    pub name: String,
    pub members: Vec<(Vec<FamilyKey>, usize)>,
    /// If the key is a record: its class, and all the records of that.
    pub class: Option<(String, Vec<String>)>,
}

#[derive(PartialEq)]
pub enum FamilyKey {
    Type(Type),
    Mode(usize),
    Record(String),
}

/// The way from the root of a match to one of its values, by operand positions.
pub type Path = Vec<usize>;

/// What a decision tree branches on.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Key {
    Op(Path),
    Intrinsic(Path),
    Type(Path),
}

impl Key {
    pub fn path(&self) -> &Path {
        let (Key::Op(path) | Key::Intrinsic(path) | Key::Type(path)) = self;
        path
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Case {
    Op(Op),
    Intrinsic(usize),
    Type(Type),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Stage {
    Select,
    /// Finds the best mode of one [`Choice`].
    Address(usize),
    Rewrite,
    Expand,
    Promote,
    Split,
    ExpandAny,
}

impl Stage {
    /// Whether its rules give instructions or their operands, and not nodes.
    pub fn selects(self) -> bool {
        matches!(self, Stage::Select | Stage::Address(_))
    }
}

impl From<Replacing> for Stage {
    fn from(rules: Replacing) -> Stage {
        match rules {
            Replacing::Rewrite => Stage::Rewrite,
            Replacing::Expand => Stage::Expand,
            Replacing::Promote => Stage::Promote,
            Replacing::Split => Stage::Split,
            Replacing::ExpandAny => Stage::ExpandAny,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Derivation {
    Half,
    Double,
    Lane,
    AsInt,
    Wider,
}

/// How generated code finds a type.
#[derive(Clone, Debug)]
pub enum TypeExpr {
    Concrete(Type),
    Of(Path),
    Derived(Derivation, Box<TypeExpr>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Operator {
    Op(Op),
    Intrinsic(usize),
}

/// What a rule does once it has matched. `T` is how a type is given.
#[derive(Debug)]
pub enum Action<T> {
    Matched(Path),
    /// A value that an earlier action has named, by the name's number.
    Named(usize),
    Name(usize, Box<Action<T>>),
    Int(T, Expr),
    Float(T, f64),
    /// The width of the second type, or of its fraction, as an integer of the first.
    Width(T, T, bool),
    Node(Operator, T, Vec<Action<T>>),
    Sequence(Vec<Action<T>>),
    /// The carried names with their first values, the next values, and whether to go round again.
    Loop(Vec<(usize, Action<T>)>, Vec<Action<T>>, Box<Action<T>>),
    Refuse(String),
    Instruction(usize, Vec<Action<T>>),
    Mode(usize, Vec<Action<T>>),
}

/// How far a rule's floats may be from those of its pattern.
#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    pub ulps: u64,
    pub ignores_denormals: bool,
}

/// What an instruction or an intrinsic computes, as nodes over its operands.
pub struct Meaning {
    pub operands: Vec<Type>,
    pub result: Type,
    pub action: Action<TypeExpr>,
    /// Whether it comes from `Means`, and not from the instruction's own pattern.
    pub is_stated: bool,
}

pub type Meanings = FxHashMap<RecordId, Meaning>;

/// One way to match one record's pattern.
pub struct Rule {
    pub record: RecordId,
    pub stage: Stage,
    pub name: String,
    pub span: Span,
    pub trail: Vec<Span>,
    /// A type that each matched value can have, and whether it must.
    pub example: Vec<(Path, Type, bool)>,
    /// What the pattern calls its values.
    pub names: Vec<(Path, String)>,
    pub tolerance: Tolerance,
    /// Parents come before their operands.
    pub tests: Vec<(Key, Vec<Case>)>,
    pub guards: Vec<Expr>,
    pub action: Action<TypeExpr>,
    pub root: Option<Operator>,
    /// Whether it looks at nothing but one node and its constants, and so makes that node legal.
    pub is_shallow: bool,
    /// The least is tried first.
    pub rank: [i64; 5],
}

impl Rule {
    /// The features that its guards ask about.
    pub fn tested_features(&self, target: &Target) -> u128 {
        self.guards.iter().fold(0, |all, guard| all | guard.features(target))
    }
}
