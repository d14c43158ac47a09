//! The meaning of nodes on known bits.

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round};

use crate::{FloatOp, IntOp, Op, Rounding, Term, Type, is_defined, meaning};

/// Up to 128 known bits.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Concrete {
    width: u32,
    value: u128,
}

impl Concrete {
    pub fn new(width: u32, value: u128) -> Concrete {
        Concrete { width, value: value & u128::MAX.unbounded_shr(128 - width) }
    }

    pub fn value(self) -> u128 {
        self.value
    }

    fn signed(self) -> i128 {
        (self.value << (128 - self.width)) as i128 >> (128 - self.width)
    }

    fn truth(holds: bool) -> Concrete {
        Concrete::new(1, holds.into())
    }
}

/// Evaluates `$body` with `$F` as the software float of type `$ty`.
macro_rules! with_float {
    ($ty:expr, $F:ident => $body:expr) => {
        with_float!($ty, $F => $body; F16 Half, BF16 BFloat, F32 Single, F64 Double)
    };
    ($ty:expr, $F:ident => $body:expr; $($name:ident $format:ident),*) => {
        match $ty {
            $(Type::$name => { type $F = $format; $body })*
            _ => { type $F = Quad; $body }
        }
    };
}

impl Term for Concrete {
    fn width(self) -> u32 {
        self.width
    }

    fn constant(self, width: u32, value: u128) -> Concrete {
        Concrete::new(width, value)
    }

    fn int(self, op: IntOp, other: Concrete) -> Concrete {
        let (a, b) = (self.value, other.value);
        let count = b.min(128) as u32;
        let value = match op {
            IntOp::Add => a.wrapping_add(b),
            IntOp::Sub => a.wrapping_sub(b),
            IntOp::Mul => a.wrapping_mul(b),
            IntOp::UDiv => a.checked_div(b).unwrap_or(u128::MAX),
            IntOp::SDiv => self.signed().checked_div(other.signed()).unwrap_or(-1) as u128,
            IntOp::URem => a.checked_rem(b).unwrap_or(a),
            IntOp::SRem => self.signed().checked_rem(other.signed()).unwrap_or(self.signed()) as u128,
            IntOp::And => a & b,
            IntOp::Or => a | b,
            IntOp::Xor => a ^ b,
            IntOp::Shl => a.unbounded_shl(count),
            IntOp::Srl => a.unbounded_shr(count),
            IntOp::Sra => self.signed().unbounded_shr(count) as u128,
            IntOp::Equal => return Concrete::truth(a == b),
            IntOp::UnsignedLess => return Concrete::truth(a < b),
            IntOp::SignedLess => return Concrete::truth(self.signed() < other.signed()),
        };
        Concrete::new(self.width, value)
    }

    fn resize(self, width: u32, signed: bool) -> Concrete {
        Concrete::new(width, if signed { self.signed() as u128 } else { self.value })
    }

    fn choose(self, if_set: Concrete, if_clear: Concrete) -> Concrete {
        if self.value == 0 { if_clear } else { if_set }
    }

    fn float(op: FloatOp, ty: Type, operands: &[Concrete]) -> Concrete {
        with_float!(ty, F => apply::<F>(op, ty, operands))
    }
}

fn apply<F: Float>(op: FloatOp, ty: Type, operands: &[Concrete]) -> Concrete {
    let operand = |index: usize| F::from_bits(operands[index].value);
    let result = match op {
        FloatOp::Add => operand(0) + operand(1),
        FloatOp::Sub => operand(0) - operand(1),
        FloatOp::Mul => operand(0) * operand(1),
        FloatOp::Div => operand(0) / operand(1),
        FloatOp::Rem => operand(0).c_fmod(operand(1)),
        FloatOp::Fma => operand(0).mul_add(operand(1), operand(2)),
        FloatOp::ToIntegral(rounding) => operand(0).round_to_integral(match rounding {
            Rounding::NearestEven => Round::NearestTiesToEven,
            Rounding::NearestAway => Round::NearestTiesToAway,
            Rounding::Down => Round::TowardNegative,
            Rounding::Up => Round::TowardPositive,
            Rounding::TowardZero => Round::TowardZero,
        }),
        FloatOp::FromInt { signed: true } => F::from_i128(operands[0].signed()),
        FloatOp::FromInt { signed: false } => F::from_u128(operands[0].value),
        // A double has more than twice the precision of the narrower types, so rounding twice is harmless.
        FloatOp::Sqrt => {
            let root = f64::from_bits(convert(ty, Type::F64, operands[0].value).0 as u64).sqrt();
            return Concrete::new(ty.bits(), float_bits(ty, root));
        }
        FloatOp::Equal => return Concrete::truth(operand(0) == operand(1)),
        FloatOp::Less => return Concrete::truth(operand(0) < operand(1)),
        FloatOp::Convert(to) => return Concrete::new(to.bits(), convert(ty, to, operands[0].value).0),
        // `to_i128` needs a bit besides the sign.
        FloatOp::ToInt { signed: true, width: 1 } => return Concrete::truth(operand(0) <= F::from_i128(-1).value),
        FloatOp::ToInt { signed, width } => {
            let (x, size) = (operand(0), width as usize);
            return Concrete::new(width, if signed { x.to_i128(size).value as u128 } else { x.to_u128(size).value });
        }
    };
    Concrete::new(ty.bits(), result.value.to_bits())
}

/// The bits of a float in another format, and whether anything was lost.
fn convert(from: Type, to: Type, bits: u128) -> (u128, bool) {
    let mut lost = false;
    let bits = with_float!(from, F => with_float!(to, G => {
        FloatConvert::<G>::convert(F::from_bits(bits), &mut lost).value.to_bits()
    }));
    (bits, lost)
}

/// The bits of the float of type `ty` that is nearest to `value`. A NaN keeps the top of its payload.
pub fn float_bits(ty: Type, value: f64) -> u128 {
    let bits = u128::from(value.to_bits());
    match ty {
        Type::F64 => bits,
        _ if value.is_nan() && ty.bits() < 64 => {
            let fraction = (bits & ((1 << 52) - 1)) >> (52 - ty.fraction_bits());
            let exponent = (1 << (ty.bits() - 1)) - (1 << ty.fraction_bits());
            bits >> 63 << (ty.bits() - 1) | exponent | fraction.max(1)
        }
        Type::F32 => (value as f32).to_bits().into(),
        _ => convert(Type::F64, ty, bits).0,
    }
}

/// The bits of the float of type `ty` that is nearest to a decimal or hexadecimal literal.
pub fn parse_float(ty: Type, text: &str) -> Option<u128> {
    with_float!(ty, F => F::from_str_r(text, Round::NearestTiesToEven).ok().map(|parsed| parsed.value.to_bits()))
}

/// Whether a float of type `ty` holds `value` without rounding.
pub fn is_exact_float(ty: Type, value: f64) -> bool {
    match ty {
        _ if value.is_nan() => value.to_bits().trailing_zeros() + ty.fraction_bits() >= 52,
        Type::F64 => true,
        Type::F32 => f64::from(value as f32) == value,
        _ => !convert(Type::F64, ty, value.to_bits().into()).1,
    }
}

/// The result of a scalar node on constants of at most 64 bits, each with its type; `None` where it has none.
pub fn fold(op: Op, ty: Type, operands: &[(Type, u64)]) -> Option<u64> {
    let mut terms = [Concrete::truth(false); 3];
    let terms = terms.get_mut(..operands.len())?;
    let is_small = |ty: Type| (ty.is_int() || ty.is_float()) && ty.bits() <= 64;
    for (term, &(ty, bits)) in terms.iter_mut().zip(operands) {
        *term = is_small(ty).then(|| Concrete::new(ty.bits(), bits.into()))?;
    }
    if !is_small(ty) || is_defined(op, terms).is_some_and(|defined| defined.value == 0) {
        return None;
    }
    meaning(op, ty, operands.first()?.0, terms).map(|result| result.value as u64)
}
