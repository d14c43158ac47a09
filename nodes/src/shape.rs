//! How a value of each type is held, given the types that have registers.

use crate::Type;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Shape {
    Register,
    /// One wider integer, whose upper bits are junk.
    Widened(Type),
    /// The low and the high half.
    Halves,
    /// The bits of a float, as one integer.
    Bits,
    /// So many lanes, or so many shorter vectors that have registers.
    Chunks(Type, u32),
    /// The fields or elements.
    Members,
}

impl Type {
    /// `held` are the types that have registers.
    pub fn shape(self, held: impl Iterator<Item = Type> + Clone) -> Shape {
        if held.clone().any(|other| other == self) {
            Shape::Register
        } else if self.is_vector() {
            let divides = |chunk: &Type| {
                chunk.is_vector() && chunk.element() == self.element() && self.lanes().is_multiple_of(chunk.lanes())
            };
            let chunk = held.filter(divides).max().unwrap_or(self.element());
            Shape::Chunks(chunk, self.lanes() / chunk.lanes().max(1))
        } else if self.is_int() {
            self.next_wider(held).map_or(Shape::Halves, Shape::Widened)
        } else if self.is_float() {
            Shape::Bits
        } else {
            Shape::Members
        }
    }

    /// The next wider scalar of the same kind among `held`; for an integer wider than those, the next power of two.
    pub fn next_wider(self, held: impl Iterator<Item = Type>) -> Option<Type> {
        let is_alike = |other: &Type| self.is_int() && other.is_int() || self.is_float() && other.is_float();
        let wider = held.filter(is_alike).filter(|other| other.bits() > self.bits());
        let is_odd = self.is_int() && !self.bits().is_power_of_two();
        wider.min_by_key(|other| other.bits()).or(is_odd.then(|| Type::int(self.bits().next_power_of_two())))
    }
}
