//! The left side of a rule as a formula: its inputs, its guards, and the results that it allows.

use isel_nodes::{Derived, Flags, FloatOp, IntOp, Op, Term as _, Type, float_bits};

use super::Outside;
use super::claims::Translator;
use super::formula::Bits;
use super::value::{Outcome, Value, apply};
use crate::audit::step::is_inexact;
use crate::audit::term::Term;
use crate::model::{Attribute, Expr, Operator, Path};

/// The flags that allow any result that is near enough. A rule is checked as if no node had them.
const APPROXIMATE: Flags = Flags::AFN.union(Flags::ARCP).union(Flags::REASSOC);

fn child(path: &[usize], index: usize) -> Path {
    [path, &[index]].concat()
}

impl<'f> Translator<'_, 'f> {
    fn part(&self, path: &[usize]) -> &Term {
        self.root.at(path).expect("a rule reads only what it matches")
    }

    /// The unknown of this name. Those with the same name are one.
    fn input(&mut self, name: String, ty: Type) -> Bits<'f> {
        if let Some(known) = self.inputs.iter().find(|input| input.0 == name) {
            return known.1.bits;
        }
        let bits = self.formula.unknown(ty);
        self.inputs.push((name, Value { ty, bits }));
        bits
    }

    fn name(&self, path: &[usize]) -> String {
        match self.rule.names.iter().find(|name| name.0 == path) {
            Some((_, name)) => format!("${name}"),
            None => format!("operand {}", path.iter().map(usize::to_string).collect::<Vec<_>>().join(".")),
        }
    }

    /// A flag or an attribute, under the name that a guard would give it.
    fn property(&mut self, name: &str, path: &[usize], ty: Type) -> Bits<'f> {
        self.input(if path.is_empty() { name.into() } else { format!("({name} {})", self.name(path)) }, ty)
    }

    pub(super) fn flag(&mut self, flag: Flags, path: &[usize]) -> Bits<'f> {
        if let Some(known) = self.flags.iter().find(|known| known.0 == flag && known.1 == path) {
            return known.2;
        }
        let is_set = self.property(&flag.spelling(), path, Type::I1);
        self.flags.push((flag, path.into(), is_set));
        is_set
    }

    /// Only the flags that a rule asks about, or passes on, can matter.
    pub(super) fn flags_at(&self, path: &[usize]) -> Vec<(Flags, Bits<'f>)> {
        self.flags.iter().filter(|known| known.1 == path).map(|known| (known.0, known.2)).collect()
    }

    /// Whether the node has `flag`, or a feature that the rule tests grants it to all.
    fn allows(&mut self, flag: Flags, path: &[usize]) -> Bits<'f> {
        let own = self.flags_at(path).into_iter().filter(|own| own.0 == flag).map(|own| own.1);
        let granted = self.features.iter().filter(|known| self.target.features[known.0].grants.contains(flag));
        own.chain(granted.map(|known| known.1)).fold(self.formula.truth(false), Derived::or)
    }

    fn feature(&mut self, index: usize) -> Bits<'f> {
        if let Some(known) = self.features.iter().find(|known| known.0 == index) {
            return known.1;
        }
        let feature = &self.target.features[index];
        let holds = match feature.grants.is_empty() {
            true => self.formula.unknown(Type::I1),
            false => self.input(feature.name.clone(), Type::I1),
        };
        self.features.push((index, holds));
        holds
    }

    fn attribute(&mut self, attribute: Attribute, path: &[usize]) -> Bits<'f> {
        let ty = Type::int(match attribute {
            Attribute::Lane => self.part(path).operands.first().map_or(1, |vector| vector.ty.lanes().max(2).ilog2()),
            Attribute::Order => 3,
            Attribute::Space => 16,
            Attribute::Align => 32,
            Attribute::Scope | Attribute::Bytes | Attribute::Count => 8,
        });
        self.property(&attribute.name(), path, ty)
    }

    pub(super) fn holds(&mut self, guard: &Expr, constant: Option<Value<'f>>) -> Bits<'f> {
        self.number(guard, constant).with(IntOp::Equal, 0).not()
    }

    /// The 64 bits of a guard. In the condition of an `Imm`, each path stands for `constant`.
    pub(super) fn number(&mut self, guard: &Expr, constant: Option<Value<'f>>) -> Bits<'f> {
        let value = |this: &mut Self, path| constant.unwrap_or_else(|| this.pattern(path).value).bits;
        let bits = match guard {
            Expr::Immediate(path) => value(self, path),
            Expr::Signed(path) => value(self, path).resize(64, true),
            Expr::Width(path) if constant.is_some() && !path.is_empty() => {
                self.formula.constant(64, value(self, path).width().into())
            }
            Expr::IsInt(path, number) => value(self, path).with(IntOp::Equal, *number as u128),
            Expr::IsFloat(path, number) => {
                value(self, path).with(IntOp::Equal, float_bits(self.part(path).ty, *number))
            }
            Expr::SameValue(a, b) => value(self, a).int(IntOp::Equal, value(self, b)),
            Expr::Flag(flag, _) if APPROXIMATE.contains(*flag) => {
                self.asks_for_approximation = true;
                self.formula.truth(false)
            }
            Expr::Flag(flag, path) => self.flag(*flag, path),
            Expr::Features(mask) => {
                let indices = (0..self.target.features.len()).filter(|index| mask >> index & 1 != 0);
                indices.fold(self.formula.truth(true), |all, index| all.and(self.feature(index)))
            }
            Expr::Attribute(attribute, path) => self.attribute(*attribute, path),
            Expr::Not(inner) => self.holds(inner, constant).not(),
            Expr::Op(op, operands) => {
                let numbers =
                    operands.iter().map(|operand| Value { ty: Type::I64, bits: self.number(operand, constant) });
                let numbers: Vec<Value> = numbers.collect();
                self.guard_node(*op, &numbers)
            }
            Expr::HasCase(_) => self.formula.truth(true),
            Expr::Hook(..) => {
                self.outside = Some(Outside::Rust);
                self.formula.truth(true)
            }
            _ => self.formula.constant(64, self.world.evaluate(guard, self.root).unwrap_or(0).into()),
        };
        bits.resize(64, false)
    }

    /// As the back end's `evaluate`, in which an undefined result is zero.
    fn guard_node(&self, op: Op, operands: &[Value<'f>]) -> Bits<'f> {
        let node = |operands: &[Value<'f>]| {
            let mut operands = operands.to_vec();
            if op == Op::Select {
                operands[0] = Value { ty: Type::I1, bits: operands[0].bits.with(IntOp::Equal, 0).not() };
            }
            let zero = self.formula.constant(64, 0);
            let outcome = apply(op, Type::I64, &operands, &[]);
            Value { ty: Type::I64, bits: outcome.map_or(zero, |node| node.is_poison.choose(zero, node.value.bits)) }
        };
        match operands {
            [first, rest @ ..] if op.is_associative() => rest.iter().fold(*first, |left, &right| node(&[left, right])),
            _ => node(operands),
        }
        .bits
    }

    /// The value that the pattern has at `path`. A node is poison if an operand that it uses is.
    pub(super) fn pattern(&mut self, path: &[usize]) -> Outcome<'f> {
        if let Some(&known) = self.matched.get(path) {
            return known;
        }
        let outcome = match self.part(path).operands.len() {
            0 => self.leaf(path),
            count => {
                let operands: Vec<Outcome> = (0..count).map(|index| self.pattern(&child(path, index))).collect();
                let node = self.matched_node(path, &operands.iter().map(|operand| operand.value).collect::<Vec<_>>());
                let inherited = match (self.part(path).op(), &operands[..]) {
                    (Op::Select, [c, a, b]) => c.is_poison.or(c.value.bits.choose(a.is_poison, b.is_poison)),
                    _ => operands.iter().fold(self.formula.truth(false), |any, operand| any.or(operand.is_poison)),
                };
                Outcome { is_poison: node.is_poison.or(inherited), ..node }
            }
        };
        self.matched.insert(path.into(), outcome);
        outcome
    }

    fn leaf(&mut self, path: &[usize]) -> Outcome<'f> {
        let (ty, rule) = (self.part(path).ty, self.rule);
        if self.part(path).operator.is_some_and(|operator| operator != Operator::Op(Op::Const)) {
            return self.matched_node(path, &[]);
        }
        // What a guard would only compare is put in its place.
        let settled = rule.guards.iter().find_map(|guard| match guard {
            Expr::IsInt(at, number) if at == path => Some(self.formula.constant(ty.bits(), *number as u128)),
            Expr::IsFloat(at, number) if at == path => Some(self.formula.constant(ty.bits(), float_bits(ty, *number))),
            Expr::SameValue(twin, at) if at == path && !at.starts_with(twin) => Some(self.pattern(twin).value.bits),
            _ => None,
        });
        let bits = settled.unwrap_or_else(|| self.input(self.name(path), ty));
        Outcome { value: Value { ty, bits }, is_poison: self.formula.truth(false) }
    }

    fn matched_node(&mut self, path: &[usize], operands: &[Value<'f>]) -> Outcome<'f> {
        let (&Term { operator, ty, .. }, never) = (self.part(path), self.formula.truth(false));
        match operator.unwrap_or(Operator::Op(Op::Nop)) {
            Operator::Op(Op::ExtractLane) => Outcome { value: self.lane_of(operands[0], path), is_poison: never },
            Operator::Op(op) => self.node(op, ty, operands, &self.flags_at(path)),
            Operator::Intrinsic(index) => {
                let outer = std::mem::replace(&mut self.is_undefined, never);
                let value = self.intrinsic(index, ty, operands);
                Outcome { value, is_poison: std::mem::replace(&mut self.is_undefined, outer) }
            }
        }
    }

    /// The lane that the node at `path` takes.
    pub(super) fn lane_of(&mut self, vector: Value<'f>, path: &[usize]) -> Value<'f> {
        let lane = self.attribute(Attribute::Lane, path);
        let choose = |other: Value<'f>, (value, index): (Value<'f>, u128)| Value {
            bits: lane.with(IntOp::Equal, index).choose(value.bits, other.bits),
            ..value
        };
        vector.lanes().zip(0..).fold(vector.lane(0), choose)
    }

    pub(super) fn node(
        &mut self,
        op: Op,
        ty: Type,
        operands: &[Value<'f>],
        flags: &[(Flags, Bits<'f>)],
    ) -> Outcome<'f> {
        apply(op, ty, operands, flags).unwrap_or_else(|| {
            let value = self.opaque(ty, if is_inexact(op) { Outside::Effects } else { Outside::Approximate });
            Outcome { value, is_poison: self.formula.truth(false) }
        })
    }

    /// How many low bits of the value at `path` are not left open by an `anyext`.
    fn settled_bits(&self, path: &[usize]) -> u32 {
        let own = self.part(path).ty.bits();
        if matches!(self.part(path).op(), Op::AnyExt | Op::Trunc) {
            own.min(self.settled_bits(&child(path, 0)))
        } else {
            own
        }
    }

    /// The other result that the root may have, and whether it may: a product and a sum can round once or twice.
    fn alternative(&mut self) -> Option<(Outcome<'f>, Bits<'f>)> {
        let (op, ty, flags) = (self.root.op(), self.root.ty, self.flags_at(&[]));
        let mut at = |path: &[usize]| self.pattern(path).value;
        let node = |op, operands: &[Value<'f>]| apply(op, ty, operands, &flags);
        if op == Op::FMulAdd {
            return Some((
                node(Op::FAdd, &[node(Op::FMul, &[at(&[0]), at(&[1])])?.value, at(&[2])])?,
                self.formula.truth(true),
            ));
        }
        let side = self.root.operands.iter().position(|operand| operand.op() == Op::FMul);
        let side = side.filter(|_| matches!(op, Op::FAdd | Op::FSub))?;
        let mut at = |path: &[usize]| self.pattern(path).value;
        let mut terms = [at(&[side, 0]), at(&[side, 1]), at(&[1 - side])];
        if op == Op::FSub {
            let negated = if side == 0 { 2 } else { 0 };
            terms[negated] = node(Op::FNeg, &[terms[negated]])?.value;
        }
        Some((node(Op::Fma, &terms)?, self.allows(Flags::CONTRACT, &[]).and(self.allows(Flags::CONTRACT, &[side]))))
    }

    /// One bit: whether the pattern allows `actual` where it gives `expected`, which has the same type.
    pub(super) fn accepts(&mut self, expected: Value<'f>, actual: Value<'f>) -> Bits<'f> {
        let moves_bits = |term: &Term| {
            term.operator.is_none()
                || !term.ty.element().is_float()
                || matches!(term.op(), Op::Const | Op::FNeg | Op::FAbs | Op::CopySign | Op::Select | Op::Bitcast)
                || matches!(term.op(), Op::Copy | Op::BuildVector | Op::ExtractLane)
        };
        let (keeps_nans, ignores_sign) = (self.root.all(&moves_bits), self.allows(Flags::NSZ, &[]));
        let alternative = self.alternative();
        let (ulps, settled) = (self.rule.tolerance.ulps, self.settled_bits(&[]));
        let agree = |expected: Value<'f>, actual: Value<'f>| {
            let (ty, a, b) = (expected.ty, expected.bits, actual.bits);
            let width = if settled < self.root.ty.bits() { settled } else { a.width() };
            let mut same = a.resize(width, false).int(IntOp::Equal, b.resize(width, false));
            if ty.is_float() && !same.is(1) {
                same = same.or(ignores_sign.and(Bits::float(FloatOp::Equal, ty, &[a, b])));
                same = if keeps_nans { same } else { same.or(a.is_nan(ty).and(b.is_nan(ty))) };
                same = if ulps == 0 { same } else { same.or(expected.is_near(actual, ulps)) };
            }
            same
        };
        let all =
            |expected: Value<'f>| expected.lanes().zip(actual.lanes()).map(|(a, b)| agree(a, b)).reduce(Derived::and);
        let other =
            alternative.and_then(|(other, is_allowed)| Some(all(other.value)?.or(other.is_poison).and(is_allowed)));
        all(expected).into_iter().chain(other).fold(self.formula.truth(false), Derived::or)
    }
}
