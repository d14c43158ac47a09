//! Division by a constant, as a multiplication by its reciprocal (Granlund and Montgomery, 1994).

use isel_ir::{Node, Result, Value};
use isel_nodes::{Flags, Op};

use super::Builder;
use crate::Matching;

impl Builder<'_> {
    /// Builds a division or a remainder, if its divisor is a constant other than zero.
    #[inline]
    pub(super) fn by_constant(&mut self, node: &Node, operands: &[Value]) -> Option<Result<Value>> {
        let (Op::UDiv | Op::SDiv | Op::URem | Op::SRem, &[dividend, divisor]) = (node.op, operands) else {
            return None;
        };
        let number = self.graph().constant(divisor).filter(|&number| number != 0 && node.ty.bits() > 1)?;
        let quotient = match node.op {
            Op::UDiv | Op::URem => self.unsigned_quotient(dividend, number),
            _ => self.signed_quotient(dividend, node.ty.signed(number), node.flags.contains(Flags::EXACT)),
        };
        if matches!(node.op, Op::UDiv | Op::SDiv) {
            return Some(quotient);
        }
        let product = quotient.and_then(|quotient| self.with(Op::Mul, quotient, number.wrapping_neg() as i64));
        Some(product.and_then(|product| self.binary(Op::Add, product, dividend)))
    }

    fn unsigned_quotient(&mut self, mut x: Value, divisor: u64) -> Result<Value> {
        let (bits, floor_log) = (self.ty(x).bits(), divisor.ilog2());
        if divisor.is_power_of_two() {
            return self.with(Op::Srl, x, floor_log.into());
        }
        // An even divisor can be halved first, which leaves room for a multiplier that fits.
        for spare in [0, divisor.trailing_zeros()] {
            if let Some((multiplier, shift)) = reciprocal(divisor >> spare, bits, bits - spare, floor_log - spare) {
                x = self.with(Op::Srl, x, spare.into())?;
                return self
                    .with(Op::MulHiU, x, multiplier as i64)
                    .and_then(|high| self.with(Op::Srl, high, shift.into()));
            }
        }
        // The multiplier has one bit too many, so its top bit is added by hand, without overflow.
        let low_bits = (((2u128 << floor_log) - u128::from(divisor)) << bits) / u128::from(divisor) + 1;
        let high = self.with(Op::MulHiU, x, low_bits as i64)?;
        let half_gap = self.binary(Op::Sub, x, high).and_then(|gap| self.with(Op::Srl, gap, 1))?;
        self.binary(Op::Add, half_gap, high).and_then(|sum| self.with(Op::Srl, sum, floor_log.into()))
    }

    fn signed_quotient(&mut self, x: Value, divisor: i64, is_exact: bool) -> Result<Value> {
        let (ty, size) = (self.ty(x), divisor.unsigned_abs());
        let (bits, floor_log) = (ty.bits(), size.ilog2());
        let quotient = if size == 1 || size.is_power_of_two() && is_exact {
            self.with(Op::Sra, x, floor_log.into())?
        } else if size.is_power_of_two() {
            let bias = self
                .with(Op::Sra, x, (bits - 1).into())
                .and_then(|sign| self.with(Op::Srl, sign, (bits - floor_log).into()))?;
            self.binary(Op::Add, x, bias).and_then(|sum| self.with(Op::Sra, sum, floor_log.into()))?
        } else {
            let too_large = (((1u128 << (bits + floor_log)) / u128::from(size) + 1) as u64, floor_log);
            let (multiplier, shift) = reciprocal(size, bits, bits - 1, floor_log - 1).unwrap_or(too_large);
            let mut high = self.with(Op::MulHiS, x, multiplier as i64)?;
            if ty.signed(multiplier) < 0 {
                high = self.binary(Op::Add, high, x)?;
            }
            let (floor, is_negative) =
                (self.with(Op::Sra, high, shift.into())?, self.with(Op::Srl, high, (bits - 1).into())?);
            self.binary(Op::Add, floor, is_negative)?
        };
        if divisor > 0 { Ok(quotient) } else { self.int(ty, 0).and_then(|zero| self.binary(Op::Sub, zero, quotient)) }
    }
}

/// The multiplier and the least shift, up to `most`, that divide every number of `precision` bits in a word of `bits`.
fn reciprocal(divisor: u64, bits: u32, precision: u32, most: u32) -> Option<(u64, u32)> {
    (0..=most).find_map(|shift| {
        let (scale, divisor) = (1u128 << (bits + shift), u128::from(divisor));
        let multiplier = scale.div_ceil(divisor);
        (multiplier * divisor - scale <= scale >> precision).then_some((multiplier as u64, shift))
    })
}
