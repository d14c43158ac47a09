//! Guards and computed immediates.

use isel_dsl::Span;
use isel_nodes::{Access, Class, Flags, Op, Type, fold};

use super::{Path, Target};

/// Numbers have 64 bits.
#[derive(Clone, PartialEq, Debug)]
pub enum Expr {
    Int(i64),
    Setting(String),
    Features(u128),
    /// In the condition of a feature, an earlier one.
    EarlierFeature(usize),
    Flag(Flags, Path),
    Attribute(Attribute, Path),
    Immediate(Path),
    Signed(Path),
    Width(Path),
    Not(Box<Expr>),
    Op(Op, Vec<Expr>),
    OneUse(Path),
    CanFold(Path),
    IsInt(Path, i64),
    IsFloat(Path, f64),
    IsClass(Path, Class),
    SameValue(Path, Path),
    SameType(Path, Path),
    Arity(Path, usize),
    HasCase(usize),
    Hook(Hook, Vec<Expr>),
}

/// A field of a node's access, or its lane.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Attribute {
    Space,
    Order,
    Scope,
    Align,
    Bytes,
    Count,
    Lane,
}

impl Attribute {
    pub(crate) fn from_name(name: &str) -> Option<Attribute> {
        use Attribute::*;
        [Space, Order, Scope, Align, Bytes, Count, Lane].into_iter().find(|attribute| attribute.name() == name)
    }

    /// In descriptions, and as a field of [`Access`].
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Its value in a node with this data word.
    pub fn of(self, data: u64) -> u64 {
        let access = Access::unpack(data);
        match self {
            Attribute::Space => access.space.into(),
            Attribute::Order => access.order as u64,
            Attribute::Scope => access.scope.into(),
            Attribute::Align => access.align,
            Attribute::Bytes => access.bytes.into(),
            Attribute::Count => access.count.into(),
            Attribute::Lane => data,
        }
    }
}

/// Rust that gives a `bool` or a `u64`.
#[derive(Clone, PartialEq, Debug)]
pub struct Hook {
    pub code: String,
    pub span: Span,
    /// What it calls its arguments.
    pub names: Vec<String>,
    pub is_test: bool,
}

impl Expr {
    /// Its operands; for a modifier, the conditions of the cases.
    fn parts<'a>(&'a self, target: &'a Target) -> impl Iterator<Item = &'a Expr> {
        let cases = if let Expr::HasCase(modifier) = self { &target.modifiers[*modifier].cases[..] } else { &[] };
        self.operands().iter().chain(cases.iter().flat_map(|case| &case.0))
    }

    fn operands(&self) -> &[Expr] {
        match self {
            Expr::Not(inner) => std::slice::from_ref(inner),
            Expr::Op(_, operands) | Expr::Hook(_, operands) => operands,
            _ => &[],
        }
    }

    /// Whether `test` holds of this or of an operand, at any depth.
    pub(crate) fn any(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self) || self.operands().iter().any(|operand| operand.any(test))
    }

    /// Whether the answer can change between the building of a node and its selection.
    pub fn depends_on_uses(&self) -> bool {
        self.any(&|part| matches!(part, Expr::OneUse(_) | Expr::CanFold(_)))
    }

    /// Whether it reads the value of the constant at `path`.
    pub(crate) fn reads(&self, path: &[usize]) -> bool {
        self.any(&|part| matches!(part, Expr::Immediate(at) | Expr::Signed(at) if at == path))
    }

    /// Adds the numbers at which its answer is likely to change: those that it holds, their neighbours and negations.
    pub(crate) fn add_landmarks(&self, target: &Target, numbers: &mut Vec<u64>) {
        if let Expr::Int(number) = self {
            let near = [-1, 0, 1].map(|step| number.wrapping_add(step) as u64);
            for number in near.into_iter().chain(near.map(u64::wrapping_neg)) {
                numbers.extend((!numbers.contains(&number)).then_some(number));
            }
        }
        self.parts(target).for_each(|part| part.add_landmarks(target, numbers));
    }

    /// The features that it asks about.
    pub fn features(&self, target: &Target) -> u128 {
        let own = if let Expr::Features(mask) = self { *mask } else { 0 };
        self.parts(target).fold(own, |all, part| all | part.features(target))
    }

    /// The flags that it asks about.
    pub(crate) fn flags(&self, target: &Target) -> Flags {
        let own = if let Expr::Flag(flag, _) = self { *flag } else { Flags::empty() };
        self.parts(target).fold(own, |all, part| all | part.flags(target))
    }

    /// The flags that might make it false by being set.
    pub(crate) fn unwanted_flags(&self, target: &Target) -> Flags {
        match self {
            Expr::Flag(..) => Flags::empty(),
            Expr::Op(Op::And | Op::Or, _) | Expr::HasCase(_) => {
                self.parts(target).map(|part| part.unwanted_flags(target)).collect()
            }
            _ => self.flags(target),
        }
    }

    /// Its number, given those of the parts that ask about a node or a chip; `None` if that is not enough to tell.
    pub fn evaluate(&self, target: &Target, leaf: &impl Fn(&Expr) -> Option<u64>) -> Option<u64> {
        let numbers = || self.parts(target).map(|part| part.evaluate(target, leaf)).collect::<Vec<_>>();
        Some(match self {
            Expr::Int(number) => *number as u64,
            Expr::Not(inner) => (inner.evaluate(target, leaf)? == 0).into(),
            Expr::Op(op, _) => {
                let numbers = numbers();
                if *op == Op::And && numbers.contains(&Some(0)) {
                    return Some(0);
                }
                let numbers: Vec<_> =
                    numbers.into_iter().map(|number| Some((Type::I64, number?))).collect::<Option<_>>()?;
                let apply = |operands: &[_]| fold(*op, Type::I64, operands).unwrap_or(0);
                match &numbers[..] {
                    [first, rest @ ..] if op.is_associative() => {
                        rest.iter().fold(first.1, |left, &right| apply(&[(Type::I64, left), right]))
                    }
                    all => apply(all),
                }
            }
            Expr::HasCase(modifier) => match numbers() {
                _ if target.modifiers[*modifier].is_total() => 1,
                answers if answers.iter().flatten().any(|&answer| answer != 0) => 1,
                answers => (!answers.contains(&None)).then_some(0)?,
            },
            Expr::Hook(..) => return None,
            _ => leaf(self)?,
        })
    }
}
