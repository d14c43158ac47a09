//! Known bits, enough of them for the product of two `i256`s.

use bnum::cast::{As, CastFrom};
use bnum::types::{I512, U512};
use isel_nodes::{Concrete, FloatOp, IntOp, Term, Type};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Wide {
    width: u32,
    pub value: U512,
}

impl Wide {
    pub fn new<T>(width: u32, value: T) -> Wide
    where
        U512: CastFrom<T>,
    {
        Wide { width, value: U512::cast_from(value) & U512::MAX >> (512 - width) }
    }

    pub fn low(self) -> u128 {
        self.value.as_()
    }

    pub fn signed(self) -> I512 {
        (self.value << (512 - self.width)).cast_signed() >> (512 - self.width)
    }
}

impl Term for Wide {
    fn width(self) -> u32 {
        self.width
    }

    fn constant(self, width: u32, value: u128) -> Wide {
        // The meanings write "all bits" as the largest `u128`.
        Wide::new(width, if value == u128::MAX { U512::MAX } else { value.as_() })
    }

    fn int(self, op: IntOp, other: Wide) -> Wide {
        let (a, b) = (self.value, other.value);
        let count = || b.min(511u32.as_()).as_::<u32>();
        let value = match op {
            IntOp::Add => a.wrapping_add(b),
            IntOp::Sub => a.wrapping_sub(b),
            IntOp::Mul => a.wrapping_mul(b),
            IntOp::UDiv => a.checked_div(b).unwrap_or_default(),
            IntOp::URem => a.checked_rem(b).unwrap_or_default(),
            IntOp::SDiv => self.signed().checked_div(other.signed()).unwrap_or_default().cast_unsigned(),
            IntOp::SRem => self.signed().checked_rem(other.signed()).unwrap_or_default().cast_unsigned(),
            IntOp::And => a & b,
            IntOp::Or => a | b,
            IntOp::Xor => a ^ b,
            IntOp::Shl => a << count(),
            IntOp::Srl => a >> count(),
            IntOp::Sra => (self.signed() >> count()).cast_unsigned(),
            IntOp::Equal => return Wide::new(1, a == b),
            IntOp::UnsignedLess => return Wide::new(1, a < b),
            IntOp::SignedLess => return Wide::new(1, self.signed() < other.signed()),
        };
        Wide::new(self.width, value)
    }

    fn resize(self, width: u32, signed: bool) -> Wide {
        Wide::new(width, if signed { self.signed().cast_unsigned() } else { self.value })
    }

    fn choose(self, if_set: Wide, if_clear: Wide) -> Wide {
        if self.value.is_zero() { if_clear } else { if_set }
    }

    fn float(op: FloatOp, ty: Type, operands: &[Wide]) -> Wide {
        let operands: Vec<_> = operands.iter().map(|operand| Concrete::new(operand.width, operand.low())).collect();
        let result = Concrete::float(op, ty, &operands);
        Wide::new(result.width(), result.value())
    }
}
