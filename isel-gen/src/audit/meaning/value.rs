//! Values in a formula, and what nodes make of them.

use isel_nodes::{Derived, Flags, IntOp, Op, Term as _, Type, breaks_promise, is_poison, meaning};

use super::formula::Bits;

#[derive(Clone, Copy)]
pub(super) struct Value<'f> {
    pub ty: Type,
    pub bits: Bits<'f>,
}

/// The result of a node, and one bit that is set where it has none.
#[derive(Clone, Copy)]
pub(super) struct Outcome<'f> {
    pub value: Value<'f>,
    pub is_poison: Bits<'f>,
}

impl<'f> Value<'f> {
    /// A scalar stands for itself in each lane.
    pub fn lane(self, index: u32) -> Value<'f> {
        let ty = self.ty.element();
        let first = if self.ty.is_vector() { index * ty.bits() } else { 0 };
        Value { ty, bits: self.bits.with(IntOp::Srl, first.into()).resize(ty.bits().max(1), false) }
    }

    pub fn lanes(self) -> impl Iterator<Item = Value<'f>> {
        (0..self.ty.lanes().max(1)).map(move |index| self.lane(index))
    }

    pub fn from_lanes(ty: Type, lanes: impl Iterator<Item = Bits<'f>>) -> Option<Value<'f>> {
        let placed = lanes
            .zip(0..)
            .map(|(lane, index)| lane.resize(ty.bits(), false).with(IntOp::Shl, (index * ty.element().bits()).into()));
        Some(Value { ty, bits: placed.reduce(Derived::or)? })
    }

    /// Whether a float is not zero, and too small to be normal or only just normal.
    pub fn is_tiny(self) -> Bits<'f> {
        self.bits.magnitude().with(IntOp::Sub, 1).with(IntOp::UnsignedLess, 1 << self.ty.fraction_bits())
    }

    /// Whether two floats are numbers with at most `ulps` steps between them.
    pub fn is_near(self, other: Value<'f>, ulps: u64) -> Bits<'f> {
        let rank = |bits: Bits<'f>| {
            let size = bits.magnitude().resize(bits.width() + 2, false);
            bits.is_negative().choose(size.literal(0).int(IntOp::Sub, size), size)
        };
        let (ulps, distance) = (u128::from(ulps), rank(self.bits).int(IntOp::Sub, rank(other.bits)));
        let is_close = distance.with(IntOp::Add, ulps).with(IntOp::UnsignedLess, 2 * ulps + 1);
        is_close.and(self.bits.is_nan(self.ty).or(other.bits.is_nan(self.ty)).not())
    }
}

/// `flags` tells for each of the node's promises whether it makes it. `None` for a node with no exact meaning.
pub(super) fn apply<'f>(op: Op, ty: Type, operands: &[Value<'f>], flags: &[(Flags, Bits<'f>)]) -> Option<Outcome<'f>> {
    let first = operands.first()?;
    let never = first.bits.constant(1, 0);
    let whole = |value| Some(Outcome { value, is_poison: never });
    match op {
        Op::Bitcast | Op::Copy => return whole(Value { ty, bits: first.bits }),
        Op::BuildVector => return whole(Value::from_lanes(ty, operands.iter().map(|lane| lane.bits))?),
        _ => {}
    }
    let (source, mut poison, mut lanes) = (first.ty.element(), never, vec![]);
    for index in 0..ty.lanes().max(1) {
        let bits: Vec<Bits> = operands.iter().map(|operand| operand.lane(index).bits).collect();
        let result = meaning(op, ty.element(), source, &bits)?;
        let is_broken = |&(flag, is_set): &(Flags, Bits<'f>)| {
            breaks_promise(flag, op, ty.element(), source, &bits, result).map(|breaks| breaks.and(is_set))
        };
        let causes = is_poison(op, ty.element(), source, &bits).into_iter().chain(flags.iter().filter_map(is_broken));
        poison = causes.fold(poison, Derived::or);
        lanes.push(result);
    }
    Some(Outcome { value: Value::from_lanes(ty, lanes.into_iter())?, is_poison: poison })
}
