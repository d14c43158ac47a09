//! Computations on unknown bits, as a list of primitive steps. It can be run on samples, or handed to a solver.

use std::cell::RefCell;

use indexmap::IndexSet;
use isel_nodes::{Concrete, FloatOp, IntOp, Term, Type};
use rustc_hash::FxBuildHasher;

/// The position of a step. Its operands come before it.
pub(super) type Id = usize;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Constant(u128),
    /// Its own position, and the type whose edge cases are worth trying.
    Unknown(Id, Type),
    Int(IntOp, Id, Id),
    /// Whether an extension is signed.
    Resize(Id, bool),
    Choose([Id; 3]),
    /// The last operand repeats to fill the places.
    Float(FloatOp, Type, [Id; 3]),
}

impl Step {
    pub fn run(self, width: u32, value: impl Fn(Id) -> Concrete) -> Concrete {
        match self {
            Step::Constant(bits) => Concrete::new(width, bits),
            Step::Unknown(id, _) => value(id),
            Step::Int(op, a, b) => value(a).int(op, value(b)),
            Step::Resize(a, signed) => value(a).resize(width, signed),
            Step::Choose([condition, a, b]) => value(condition).choose(value(a), value(b)),
            Step::Float(op, ty, operands) => Concrete::float(op, ty, &operands.map(value)),
        }
    }
}

/// Each step with its width. Equal steps are one, so two sides that compute alike are equal without a solver.
#[derive(Default)]
pub(super) struct Formula(RefCell<IndexSet<(Step, u32), FxBuildHasher>>);

#[derive(Clone, Copy)]
pub(super) struct Bits<'a> {
    formula: &'a Formula,
    pub id: Id,
    width: u32,
}

impl Formula {
    fn add(&self, step: Step, width: u32) -> Bits<'_> {
        Bits { formula: self, id: self.0.borrow_mut().insert_full((step, width)).0, width }
    }

    pub fn constant(&self, width: u32, value: u128) -> Bits<'_> {
        self.add(Step::Constant(Concrete::new(width.min(u128::BITS), value).value()), width)
    }

    pub fn truth(&self, holds: bool) -> Bits<'_> {
        self.constant(1, holds.into())
    }

    pub fn unknown(&self, ty: Type) -> Bits<'_> {
        self.add(Step::Unknown(self.length(), ty), ty.bits().max(1))
    }

    pub fn length(&self) -> usize {
        self.0.borrow().len()
    }

    pub fn steps(&self) -> Vec<(Step, u32)> {
        self.0.borrow().iter().copied().collect()
    }
}

impl<'a> Bits<'a> {
    pub fn known(self) -> Option<Concrete> {
        match self.formula.0.borrow()[self.id] {
            (Step::Constant(bits), ..=u128::BITS) => Some(Concrete::new(self.width, bits)),
            _ => None,
        }
    }

    pub fn is(self, value: u128) -> bool {
        self.known().is_some_and(|known| known == Concrete::new(self.width, value))
    }

    /// Adds a step on `operands`, or its result if they are all known.
    fn step(step: Step, width: u32, operands: &[Bits<'a>]) -> Bits<'a> {
        let formula = operands[0].formula;
        if width > u128::BITS || !operands.iter().all(|operand| operand.known().is_some()) {
            return formula.add(step, width);
        }
        let value = |id| operands.iter().find(|operand| operand.id == id).and_then(|operand| operand.known());
        formula.constant(width, step.run(width, |id| value(id).expect("each operand is known")).value())
    }
}

impl Term for Bits<'_> {
    fn width(self) -> u32 {
        self.width
    }

    fn constant(self, width: u32, value: u128) -> Self {
        self.formula.constant(width, value)
    }

    fn int(self, op: IntOp, other: Self) -> Self {
        use IntOp::*;
        let commutes = matches!(op, Add | Mul | And | Or | Xor | Equal);
        let order = |bits: Self| (bits.known().is_some(), bits.id);
        let (a, b) = if commutes && order(self) > order(other) { (other, self) } else { (self, other) };
        match op {
            Add | Sub | Or | Xor | Shl | Srl | Sra if b.is(0) => a,
            And | Mul if b.is(0) => b,
            And if b.is(u128::MAX) => a,
            Or if b.is(u128::MAX) => b,
            Equal if a.id == b.id => self.formula.truth(true),
            Equal | UnsignedLess | SignedLess => Bits::step(Step::Int(op, a.id, b.id), 1, &[a, b]),
            _ => Bits::step(Step::Int(op, a.id, b.id), a.width, &[a, b]),
        }
    }

    fn resize(self, width: u32, signed: bool) -> Self {
        let step = Step::Resize(self.id, signed && width > self.width);
        if width == self.width { self } else { Bits::step(step, width, &[self]) }
    }

    fn choose(self, if_set: Self, if_clear: Self) -> Self {
        match self.known() {
            Some(known) if known.value() == 0 => if_clear,
            None if if_set.id != if_clear.id => {
                self.formula.add(Step::Choose([self.id, if_set.id, if_clear.id]), if_set.width)
            }
            _ => if_set,
        }
    }

    fn float(op: FloatOp, ty: Type, operands: &[Self]) -> Self {
        let mut ids = [0, 1, 2].map(|index: usize| operands[index.min(operands.len() - 1)].id);
        if matches!(op, FloatOp::Add | FloatOp::Mul | FloatOp::Equal | FloatOp::Fma) && ids[0] > ids[1] {
            ids = [ids[1], ids[0], ids[if operands.len() == 3 { 2 } else { 0 }]];
        }
        let width = match op {
            FloatOp::Equal | FloatOp::Less => 1,
            FloatOp::Convert(to) => to.bits(),
            FloatOp::ToInt { width, .. } => width,
            _ => ty.bits(),
        };
        Bits::step(Step::Float(op, ty, ids), width, operands)
    }
}
