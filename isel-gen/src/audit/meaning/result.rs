//! The right side of a rule as a formula. Lowered code has no poison: a node with no result gives any bits.

use isel_nodes::{Derived, Effect, Flags, IntOp, Op, Term as _, Type, float_bits};
use rustc_hash::FxHashMap;

use super::Outside;
use super::claims::{Fault, Translator};
use super::formula::Bits;
use super::value::Value;
use crate::audit::term::Term;
use crate::model::{Action, Kind, Meaning, Operand, Operator, Placed, TypeExpr};

/// A meaning may use intrinsics that have meanings, to this depth.
const MAX_DEPTH: usize = 16;

/// A rule's result, or the meaning of one instruction or intrinsic.
pub(super) struct Frame<'a, 'f> {
    /// Where the types come from.
    root: &'a Term,
    /// `None` in the rule itself, which reads what it has matched.
    operands: Option<&'a [Value<'f>]>,
    names: FxHashMap<usize, Value<'f>>,
}

impl<'a> Frame<'a, '_> {
    pub fn of_rule(root: &'a Term) -> Self {
        Frame { root, operands: None, names: FxHashMap::default() }
    }
}

impl<'f> Translator<'_, 'f> {
    pub(super) fn opaque(&mut self, ty: Type, why: Outside) -> Value<'f> {
        self.outside = Some(self.outside.map_or(why, |other| other.min(why)));
        Value { ty, bits: self.formula.unknown(ty) }
    }

    fn or_anything(&mut self, value: Value<'f>, is_undefined: Bits<'f>) -> Value<'f> {
        if is_undefined.is(0) {
            return value;
        }
        self.is_undefined = self.is_undefined.or(is_undefined);
        let junk = self.formula.unknown(value.ty);
        self.junk.push(junk.id);
        Value { bits: is_undefined.choose(junk, value.bits), ..value }
    }

    /// The value with anything in its new bits.
    fn widened(&self, value: Value<'f>, ty: Type) -> Value<'f> {
        let junk = self.formula.unknown(ty).with(IntOp::Shl, value.ty.bits().into());
        Value { ty, bits: value.bits.resize(ty.bits(), false).or(junk) }
    }

    /// What an instruction that reads `ty` finds in the register that holds `value`.
    pub(super) fn reread(&mut self, value: Value<'f>, ty: Type) -> Value<'f> {
        let is_mask = self.target.class_of(Type::I1).is_some_and(|class| self.target.classes[class].is_truth_a_mask);
        let cut = Value { ty, bits: value.bits.resize(ty.bits().max(1), is_mask) };
        match (value.ty, ty) {
            (Type::I1, _) => cut,
            (_, Type::I1) => {
                let is_truth = cut.bits.resize(value.bits.width(), is_mask).int(IntOp::Equal, value.bits);
                self.or_anything(cut, is_truth.not())
            }
            _ if ty.bits() > value.ty.bits() => self.widened(value, ty),
            _ => cut,
        }
    }

    fn ty(&self, expression: &TypeExpr, frame: &Frame) -> Option<Type> {
        self.world.ty(expression, frame.root)
    }

    fn all(&mut self, actions: &[Action<TypeExpr>], frame: &mut Frame<'_, 'f>) -> Option<Vec<Value<'f>>> {
        actions.iter().map(|action| self.act(action, frame)).collect()
    }

    /// `None` if a type that it needs does not exist, as the half of an `i1`.
    pub(super) fn act(&mut self, action: &Action<TypeExpr>, frame: &mut Frame<'_, 'f>) -> Option<Value<'f>> {
        let splat =
            |ty: Type, lane: Bits<'f>| Value::from_lanes(ty, std::iter::repeat_n(lane, ty.lanes().max(1) as usize));
        match action {
            Action::Matched(path) => match frame.operands {
                Some(operands) => operands.get(*path.first()?).copied(),
                None => {
                    let matched = self.pattern(path);
                    Some(self.or_anything(matched.value, matched.is_poison))
                }
            },
            Action::Named(name) => frame.names.get(name).copied(),
            Action::Name(name, inner) => self.act(inner, frame).inspect(|&value| _ = frame.names.insert(*name, value)),
            Action::Int(ty, number) => {
                let ty = self.ty(ty, frame)?;
                splat(ty, self.number(number, None).resize(ty.element().bits(), true))
            }
            Action::Float(ty, number) => {
                let ty = self.ty(ty, frame)?;
                splat(ty, self.formula.constant(ty.element().bits(), float_bits(ty.element(), *number)))
            }
            Action::Width(ty, of, is_fraction) => {
                let (ty, of) = (self.ty(ty, frame)?, self.ty(of, frame)?.element());
                let width = if *is_fraction { of.fraction_bits() } else { of.bits() };
                splat(ty, self.formula.constant(ty.element().bits(), width.into()))
            }
            Action::Node(operator, ty, operands) => {
                let (ty, operands) = (self.ty(ty, frame)?, self.all(operands, frame)?);
                match *operator {
                    Operator::Op(op) => self.built(op, ty, &operands, frame.operands.is_none()),
                    Operator::Intrinsic(index) => Some(self.intrinsic(index, ty, &operands)),
                }
            }
            Action::Sequence(steps) => self.all(steps, frame)?.pop(),
            Action::Loop(carried, next, again) => self.unroll(carried, next, again, frame),
            Action::Refuse(_) => Some(self.opaque(frame.root.ty, Outside::Refusal)),
            Action::Instruction(index, operands) => self.instruction(*index, operands, frame),
            Action::Mode(index, operands) => {
                self.operands(operands, &self.target.modes[*index].operands, &[], &mut 0, frame)?;
                Some(self.opaque(Type::VOID, Outside::Effects))
            }
        }
    }

    /// A node as the generated code builds it.
    fn built(&mut self, op: Op, ty: Type, operands: &[Value<'f>], is_in_rule: bool) -> Option<Value<'f>> {
        let source = operands.first().map_or(ty, |first| first.ty);
        let op = match op {
            Op::Trunc | Op::AnyExt if ty.bits() > source.bits() && !ty.is_vector() => {
                return Some(self.widened(operands[0], ty));
            }
            Op::ZExt | Op::SExt | Op::AnyExt if ty.bits() <= source.bits() => Op::Trunc,
            Op::Bitcast if ty.bits() != source.bits() => return None,
            Op::ExtractLane if !is_in_rule || self.root.op() != op => return Some(operands[0].lane(0)),
            Op::ExtractLane => return Some(self.lane_of(operands[0], &[])),
            _ => op,
        };
        let root = self.root.op();
        let keeps_flags = is_in_rule && (root == op || root == Op::FMulAdd);
        let mut flags = if keeps_flags { self.flags_at(&[]) } else { vec![] };
        flags.retain(|flag| Flags::FAST.contains(flag.0));
        let mut node = self.node(op, ty, operands, &flags);
        if op == Op::FMulAdd {
            let product = self.node(Op::FMul, ty, &operands[..2], &[]).value;
            let unfused = self.node(Op::FAdd, ty, &[product, operands[2]], &[]).value;
            node.value.bits = self.formula.unknown(Type::I1).choose(node.value.bits, unfused.bits);
        }
        Some(self.or_anything(node.value, node.is_poison))
    }

    /// Follows one round more than the root's widest type has bits, and notes whether that is enough.
    fn unroll(
        &mut self,
        carried: &[(usize, Action<TypeExpr>)],
        next: &[Action<TypeExpr>],
        again: &Action<TypeExpr>,
        frame: &mut Frame<'_, 'f>,
    ) -> Option<Value<'f>> {
        let mut values = carried.iter().map(|(_, first)| self.act(first, frame)).collect::<Option<Vec<_>>>()?;
        let rounds = 1 + frame.root.operands.iter().map(|operand| operand.ty.bits()).max().unwrap_or(0);
        let (mut is_running, mut last) = (self.formula.truth(true), FxHashMap::<usize, Value>::default());
        for _ in 0..rounds {
            frame.names.extend(carried.iter().map(|(name, _)| *name).zip(values));
            values = self.all(next, frame)?;
            let goes_on = self.act(again, frame)?.bits;
            for (&name, &value) in &frame.names {
                let kept = last.entry(name).or_insert(value);
                kept.bits = is_running.choose(value.bits, kept.bits);
            }
            is_running = is_running.and(goes_on);
        }
        frame.names = last;
        self.is_unfinished = self.is_unfinished.or(is_running);
        Some(Value { ty: Type::I1, bits: self.formula.truth(false) })
    }

    pub(super) fn intrinsic(&mut self, index: usize, ty: Type, operands: &[Value<'f>]) -> Value<'f> {
        let intrinsic = &self.target.intrinsics[index];
        let meaning = self.meanings.get(&intrinsic.record).and_then(|meaning| self.mean(meaning, operands));
        let why = if intrinsic.effect == Effect::Pure { Outside::Opaque } else { Outside::Effects };
        meaning.unwrap_or_else(|| self.opaque(ty, why))
    }

    fn mean(&mut self, meaning: &Meaning, operands: &[Value<'f>]) -> Option<Value<'f>> {
        if self.depth == MAX_DEPTH {
            return None;
        }
        let root = Term {
            operands: meaning.operands.iter().copied().map(Term::opaque).collect(),
            ..Term::opaque(meaning.result)
        };
        let operands: Vec<Value> =
            operands.iter().zip(&meaning.operands).map(|(&value, &ty)| self.reread(value, ty)).collect();
        self.depth += 1;
        let value = self.act(&meaning.action, &mut Frame { operands: Some(&operands), ..Frame::of_rule(&root) });
        self.depth -= 1;
        value
    }

    fn instruction(
        &mut self,
        index: usize,
        actions: &[Action<TypeExpr>],
        frame: &mut Frame<'_, 'f>,
    ) -> Option<Value<'f>> {
        let instruction = &self.target.instructions[index];
        let fields = instruction.encoding.as_ref().map_or(&[][..], |encoding| &encoding.fields);
        let operands = self.operands(actions, &instruction.ins, fields, &mut instruction.outs.len(), frame)?;
        let meaning = self.meanings.get(&instruction.record).and_then(|meaning| self.mean(meaning, &operands));
        let out = instruction.outs.first().and_then(|out| out.kind.types()?.first().copied());
        Some(meaning.unwrap_or_else(|| self.opaque(out.unwrap_or(Type::VOID), Outside::Opaque)))
    }

    /// `position` counts the numbers that the encoder takes.
    fn operands(
        &mut self,
        actions: &[Action<TypeExpr>],
        declared: &[Operand],
        fields: &[Placed],
        position: &mut usize,
        frame: &mut Frame<'_, 'f>,
    ) -> Option<Vec<Value<'f>>> {
        let operand = |(action, operand): (&Action<TypeExpr>, &Operand)| {
            if let Action::Mode(mode, parts) = action {
                self.operands(parts, &self.target.modes[*mode].operands, fields, position, frame)?;
                return Some(self.opaque(Type::VOID, Outside::Effects));
            }
            let (value, field) =
                (self.act(action, frame)?, fields.iter().find(|field| field.operand == Some(*position)));
            *position += 1;
            if matches!(operand.kind, Kind::Imm(..)) {
                self.fit(value, operand, field);
            }
            Some(value)
        };
        actions.iter().zip(declared).map(operand).collect()
    }

    /// Claims that a constant meets its operand's condition, and loses no bit in the encoding.
    fn fit(&mut self, value: Value<'f>, operand: &Operand, field: Option<&Placed>) {
        if let Some(condition) = &operand.condition {
            let holds = self.holds(condition, Some(value));
            self.claim(holds, value, Fault::Condition(operand.clone()));
        }
        if let Some(field) = field {
            let (held, number) = (field.held(), value.bits.resize(64, field.is_signed));
            let spare = u128::from(if field.is_signed { held.leading_zeros() } else { 0 });
            let kept = number.with(IntOp::And, held.into()).with(IntOp::Shl, spare).with(IntOp::Sra, spare);
            self.claim(kept.int(IntOp::Equal, number), value, Fault::Encoding(operand.clone(), held, field.is_signed));
        }
    }
}
