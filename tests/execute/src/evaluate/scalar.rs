//! One lane of a pure node: its stated meaning, and how much of that a target must keep.

use bnum::cast::As;
use isel_nodes::{Flags, FloatOp, Op, Term, Type, breaks_promise, float_bits, is_poison, meaning};

use super::wide::Wide;
use super::{Context, Stop};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Certainty {
    Exact,
    /// A NaN, whose sign and payload are open.
    Nan,
    /// The result of an approximation.
    Near,
    /// Poison, or any value that the target may choose.
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Scalar {
    pub bits: Wide,
    pub certainty: Certainty,
}

impl Scalar {
    pub fn exact(bits: Wide) -> Scalar {
        Scalar { bits, certainty: Certainty::Exact }
    }

    pub fn unknown(self) -> Scalar {
        Scalar { certainty: Certainty::Unknown, ..self }
    }

    /// The low bits, for a use that is undefined without them.
    pub fn known(self) -> Result<usize, Stop> {
        if self.certainty == Certainty::Exact { Ok(self.bits.low() as usize) } else { Err(Stop::Undefined) }
    }
}

/// The value of a float.
pub fn real(ty: Type, bits: Wide) -> f64 {
    f64::from_bits(Wide::float(FloatOp::Convert(Type::F64), ty, &[bits]).low() as u64)
}

/// A node without its operands. The types are those of a lane, with integers for pointers.
#[derive(Clone, Copy)]
pub struct Operation {
    pub op: Op,
    pub flags: Flags,
    pub ty: Type,
    pub source: Type,
}

impl Operation {
    pub fn apply(self, operands: &[Scalar], context: Context) -> Result<Scalar, Stop> {
        use Op::*;
        let Operation { op, ty, source, .. } = self;
        let bits: Vec<Wide> = operands.iter().map(|operand| operand.bits).collect();
        let is_exact = |index: usize| operands[index].certainty == Certainty::Exact;
        let unknown = Scalar::exact(Wide::new(ty.bits(), 0u8)).unknown();
        let divides = matches!(op, UDiv | URem | SDiv | SRem);
        if divides && !(is_exact(1) && (is_exact(0) || bits[1].signed().as_::<i128>() != -1)) {
            return Err(Stop::Undefined);
        } else if !self.is_defined(&bits) {
            return if divides { Err(Stop::Undefined) } else { Ok(unknown) };
        } else if op == Select {
            return Ok(if is_exact(0) { operands[2 - bits[0].low() as usize] } else { unknown });
        } else if operands.iter().any(|operand| matches!(operand.certainty, Certainty::Near | Certainty::Unknown))
            || matches!(op, CopySign | IsFpClass) && !is_exact(usize::from(op == CopySign))
        {
            return Ok(unknown);
        }
        let floats = operands.len().min(if matches!(op, Ldexp | Powi | IsFpClass) { 1 } else { 3 });
        let reals: Vec<f64> = bits[..floats].iter().filter(|_| source.is_float()).map(|&x| real(source, x)).collect();
        let exact = meaning(op, ty, source, &bits).filter(|_| !self.is_approximate(context));
        let Some(result) = exact.or_else(|| self.approximation(&bits, &reals)) else { return Ok(unknown) };
        let value = if ty.is_float() { real(ty, result) } else { 1.0 };
        let is_tiny = |ty: Type, x: f64| ty != Type::F64 && x != 0.0 && x.abs() <= f32::MIN_POSITIVE.into();
        let may_flush = context.flushes && (is_tiny(ty, value) || reals.iter().any(|&x| is_tiny(source, x)));
        // A flushing target may also take the least `half`s for zero, where it computes with them.
        let is_tiny_half = |ty: Type, x: f64| ty == Type::F16 && x != 0.0 && x.abs() < 2f64.powi(-14);
        let may_flush_half = context.flushes
            && !context.is_r600
            && (is_tiny_half(ty, value) || reals.iter().any(|&x| is_tiny_half(source, x)));
        let keeps_payload = matches!(op, FNeg | FAbs | CopySign) && is_exact(0);
        let certainty = if may_flush || may_flush_half || self.is_open(&bits, &reals, result, value) {
            Certainty::Unknown
        } else if value.is_nan() && !keeps_payload {
            Certainty::Nan
        } else if exact.is_none() {
            Certainty::Near
        } else {
            Certainty::Exact
        };
        Ok(Scalar { bits: result, certainty })
    }

    fn is_defined(self, bits: &[Wide]) -> bool {
        match self.op {
            // The stated test builds the sign bit in a `u128`.
            Op::SDiv | Op::SRem if self.ty.bits() > 128 => {
                let is_least = bits[0].value.trailing_zeros() + 1 == self.ty.bits();
                !(bits[1].value.is_zero() || is_least && (-bits[1].signed()).is_one())
            }
            op => !holds(is_poison(op, self.ty, self.source, bits)),
        }
    }

    fn is_approximate(self, context: Context) -> bool {
        matches!(self.op, Op::FDiv | Op::Sqrt) && (context.is_r600 || self.flags.intersects(Flags::AFN | Flags::ARCP))
    }

    /// A function's value, away from the ends of the range and from where its error is only absolute.
    fn approximation(self, bits: &[Wide], reals: &[f64]) -> Option<Wide> {
        let (x, y) = (*reals.first()?, *reals.last()?);
        let (result, is_tame) = match self.op {
            Op::FDiv => (x / y, true),
            Op::Sqrt => (x.sqrt(), true),
            Op::Sin => (x.sin(), x.abs() < 4.0 && x.sin().abs() > 0.3),
            Op::Cos => (x.cos(), x.abs() < 4.0 && x.cos().abs() > 0.3),
            Op::Tanh => (x.tanh(), true),
            Op::Exp2 => (x.exp2(), true),
            Op::Exp => (x.exp(), x.abs() < 8.0),
            Op::Exp10 => (10f64.powf(x), x.abs() < 4.0),
            Op::Log2 => (x.log2(), true),
            Op::Log => (x.ln(), true),
            Op::Log10 => (x.log10(), true),
            Op::Pow => (x.powf(y), y.abs() < 4.0 && (0.1..10.0).contains(&x.abs())),
            Op::Powi => {
                let power = bits[1].signed().as_::<i32>();
                (x.powi(power), power.unsigned_abs() < 9)
            }
            _ => return None,
        };
        let is_moderate = |x: &f64| (1e-18..1e18).contains(&x.abs());
        (is_tame && reals.iter().chain([&result]).all(is_moderate))
            .then(|| Wide::new(self.ty.bits(), float_bits(self.ty, result)))
    }

    /// Whether a promise is broken, or LLVM leaves the result open.
    fn is_open(self, bits: &[Wide], reals: &[f64], result: Wide, value: f64) -> bool {
        let is_broken = |flag| holds(breaks_promise(flag, self.op, self.ty, self.source, bits, result));
        let is_signalling = |at: usize| reals[at].is_nan() && !bits[at].value.bit(self.ty.fraction_bits() - 1);
        self.flags.iter().any(is_broken)
            || self.flags.contains(Flags::NSZ) && (value == 0.0 || reals.contains(&0.0))
            || match self.op {
                Op::FMulAdd => {
                    let product = Wide::float(FloatOp::Mul, self.ty, bits);
                    let is_tiny = real(self.ty, product).abs() < 1e-4 && reals[0] * reals[1] != 0.0;
                    is_tiny || Wide::float(FloatOp::Add, self.ty, &[product, bits[2]]) != result
                }
                Op::MinNum | Op::MaxNum => is_signalling(0) || is_signalling(1),
                _ => false,
            }
    }
}

fn holds(test: Option<Wide>) -> bool {
    test.is_some_and(|bit| bit.low() != 0)
}
