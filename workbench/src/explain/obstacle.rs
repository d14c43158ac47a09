//! Goes through a rule's conditions on a node that was really built, and puts the first that fails into words.

use isel_backend::ir::{Node, Value};
use isel_backend::nodes::Op;
use isel_backend::trace::Trace;
use isel_backend::{Matching, Query};
use isel_gen::model::{Case, Expr, Key};

use super::{Explanation, follow};
use crate::described::members;

/// A node that a rule might match.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub explanation: &'a Explanation<'a>,
    pub trace: &'a Trace,
    pub node: &'a Node,
    pub operands: &'a [Value],
    /// Only the matcher of an address asks about the root as a value.
    pub root: Option<Value>,
    /// Known only in selection.
    pub loop_start: Option<u32>,
}

pub(super) fn constant(node: &Node) -> String {
    if node.ty.is_int() && node.ty.bits() > 1 {
        node.ty.signed(node.data).to_string()
    } else {
        format!("{:#x}", node.data)
    }
}

fn subject(path: &[usize]) -> String {
    let steps: Vec<String> = path.iter().rev().map(|index| format!("operand {index}")).collect();
    if steps.is_empty() { "the node".into() } else { steps.join(" of ") }
}

impl Site<'_> {
    fn value(&self, path: &[usize]) -> Option<Value> {
        if path.is_empty() { self.root } else { follow(self.trace, self.operands, path) }
    }

    fn at(&self, path: &[usize]) -> Option<&Node> {
        if path.is_empty() { Some(self.node) } else { self.value(path).map(|value| &self.trace.graph[value]) }
    }

    pub fn passes(&self, (key, cases): &(Key, Vec<Case>)) -> bool {
        self.at(key.path()).is_some_and(|node| {
            cases.contains(&match key {
                Key::Op(_) => Case::Op(node.op),
                Key::Intrinsic(_) => Case::Intrinsic(node.data as usize),
                Key::Type(_) => Case::Type(node.ty),
            })
        })
    }

    /// What fails first, and how many conditions hold, which tells the nearest of several rules.
    pub fn obstacle(&self, tests: &[(Key, Vec<Case>)], guards: &[Expr]) -> Option<(usize, String)> {
        let Some(test) = tests.iter().find(|test| !self.passes(test)) else {
            let failed = guards.iter().position(|guard| self.number(guard) == Some(0))?;
            return Some((usize::MAX / 2 + failed, self.failed_guard(&guards[failed])));
        };
        let path = test.0.path();
        let wanted = test.1.iter().map(|&case| self.explanation.case(case));
        let found = match (&test.0, self.at(path)) {
            (Key::Type(_), Some(node)) => format!("has the type `{:?}`", node.ty),
            (_, Some(node)) => format!("is `{}`", self.explanation.operation(node)),
            (_, None) => "is missing".into(),
        };
        let held = tests.iter().filter(|test| self.passes(test)).count();
        Some((held, format!("{} {found}, not {}", subject(path), wanted.collect::<Vec<_>>().join(" or "))))
    }

    /// `None` for Rust, which only the compiler can run, and for what is not known until selection.
    pub fn number(&self, guard: &Expr) -> Option<u64> {
        guard.evaluate(&self.explanation.described.model.target, &|leaf| self.leaf(leaf))
    }

    fn leaf(&self, guard: &Expr) -> Option<u64> {
        let cx = Query { graph: &self.trace.graph, features: self.trace.features };
        Some(match guard {
            Expr::Features(mask) => cx.has(*mask).into(),
            Expr::Flag(flag, path) => self.at(path)?.flags.contains(*flag).into(),
            Expr::Attribute(attribute, path) => attribute.of(self.at(path)?.data),
            Expr::Immediate(path) => self.at(path)?.data,
            Expr::Signed(path) => cx.signed(self.value(path)?),
            Expr::Width(path) => self.at(path)?.ty.bits().into(),
            Expr::OneUse(path) => (self.loop_start.and(self.trace.uses.get(self.value(path)?.index()))? == &1).into(),
            Expr::CanFold(path) => (self.value(path)?.0 >= self.loop_start?).into(),
            Expr::IsInt(path, number) => cx.is_int(self.value(path)?, *number).into(),
            Expr::IsFloat(path, number) => cx.is_float(self.value(path)?, *number).into(),
            Expr::IsClass(path, class) => class.contains(self.at(path)?.ty).into(),
            Expr::SameValue(a, b) => (self.value(a)? == self.value(b)?).into(),
            Expr::SameType(a, b) => (self.at(a)?.ty == self.at(b)?.ty).into(),
            Expr::Arity(_, count) => (self.operands.len() == *count).into(),
            _ => return None,
        })
    }

    fn failed_guard(&self, guard: &Expr) -> String {
        let target = &self.explanation.described.model.target;
        let found = |path| self.at(path).map(constant).unwrap_or_default();
        match guard {
            Expr::Op(Op::And, parts) if let Some(part) = parts.iter().find(|part| self.number(part) == Some(0)) => {
                self.failed_guard(part)
            }
            Expr::Features(mask) => {
                let missing = members(mask & !self.trace.features).map(|index| {
                    let (name, text) = (self.explanation.described.feature_name(index), &target.features[index].text);
                    if name == text { text.clone() } else { format!("the feature {name} ({text})") }
                });
                format!("it needs {}", missing.collect::<Vec<_>>().join(" and "))
            }
            Expr::Flag(flag, path) => format!("{} lacks the flag `{}`", subject(path), flag.spelling()),
            Expr::OneUse(path) => format!("{} has other uses", subject(path)),
            Expr::CanFold(path) => format!("{} is computed before the loop, and stays there", subject(path)),
            Expr::IsInt(path, number) => format!("{} is {}, not {number}", subject(path), found(path)),
            Expr::IsFloat(path, number) => format!("{} is {}, not {number:?}", subject(path), found(path)),
            Expr::IsClass(path, class) => format!("{} is no {}", subject(path), format!("{class:?}").to_lowercase()),
            Expr::SameValue(a, b) => format!("{} is not the same value as {}", subject(a), subject(b)),
            Expr::SameType(a, b) => format!("{} and {} differ in type", subject(a), subject(b)),
            Expr::Arity(_, count) => format!("the node has {} operands, not {count}", self.operands.len()),
            Expr::HasCase(modifier) => format!("no case of the modifier {} holds", target.modifiers[*modifier].name),
            _ => format!("this guard is false: {}", self.spelt(guard)),
        }
    }

    /// A guard with the value of each leaf.
    fn spelt(&self, guard: &Expr) -> String {
        let of = |name: &str, path: &[usize]| {
            if path.is_empty() { name.into() } else { format!("{name}[{}]", subject(path)) }
        };
        let all = |parts: &[Expr]| parts.iter().map(|part| self.spelt(part)).collect::<Vec<_>>().join(", ");
        let leaf = match guard {
            Expr::Int(number) => return number.to_string(),
            Expr::Not(inner) => return format!("(not {})", self.spelt(inner)),
            Expr::Op(op, parts) => return format!("({} {})", op.name(), all(parts)),
            Expr::Hook(_, parts) => return format!("(Rust {})", all(parts)),
            Expr::Features(mask) => {
                members(*mask).map(|index| self.explanation.described.feature_name(index)).collect::<Vec<_>>().join("+")
            }
            Expr::Flag(flag, path) => of(&flag.spelling(), path),
            Expr::Attribute(attribute, path) => of(&attribute.name(), path),
            Expr::Immediate(path) | Expr::Signed(path) => of("imm", path),
            Expr::Width(path) => of("width", path),
            Expr::OneUse(path) => of("one_use", path),
            _ => "test".into(),
        };
        self.number(guard).map_or(leaf.clone(), |number| format!("{leaf}={}", number.cast_signed()))
    }
}
