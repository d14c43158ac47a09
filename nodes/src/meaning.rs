//! What each pure scalar node computes, written once over any representation of bits.

use crate::{Op, Type};

/// The bit-vector primitives, as SMT-LIB has them. Comparisons give one bit.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum IntOp {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    And,
    Or,
    Xor,
    Shl,
    Srl,
    Sra,
    Equal,
    UnsignedLess,
    SignedLess,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Rounding {
    NearestEven,
    NearestAway,
    Down,
    Up,
    TowardZero,
}

/// The IEEE 754 primitives, rounding to nearest.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
    /// The remainder of truncating division, as C's `fmod`.
    Rem,
    Fma,
    Sqrt,
    ToIntegral(Rounding),
    Equal,
    Less,
    Convert(Type),
    /// Truncates and saturates; NaN gives zero.
    ToInt {
        signed: bool,
        width: u32,
    },
    FromInt {
        signed: bool,
    },
}

/// A string of bits, known or symbolic.
pub trait Term: Copy {
    fn width(self) -> u32;
    /// A constant in the same domain as `self`.
    fn constant(self, width: u32, value: u128) -> Self;
    fn int(self, op: IntOp, other: Self) -> Self;
    /// Truncates or extends.
    fn resize(self, width: u32, signed: bool) -> Self;
    /// Chooses by the one bit of `self`.
    fn choose(self, if_set: Self, if_clear: Self) -> Self;
    /// Reads and gives floats of type `ty` as their bits.
    fn float(op: FloatOp, ty: Type, operands: &[Self]) -> Self;
}

/// Shorthand built on the primitives.
pub trait Derived: Term {
    fn literal(self, value: u128) -> Self {
        self.constant(self.width(), value)
    }
    fn with(self, op: IntOp, value: u128) -> Self {
        self.int(op, self.literal(value))
    }
    fn not(self) -> Self {
        self.with(IntOp::Xor, u128::MAX)
    }
    fn and(self, other: Self) -> Self {
        self.int(IntOp::And, other)
    }
    fn or(self, other: Self) -> Self {
        self.int(IntOp::Or, other)
    }
    fn sign_mask(self) -> u128 {
        1 << (self.width() - 1)
    }
    fn is_negative(self) -> Self {
        self.with(IntOp::SignedLess, 0)
    }
    fn bit(self, index: u32) -> Self {
        self.with(IntOp::Srl, index.into()).resize(1, false)
    }
    fn less(self, other: Self, signed: bool) -> Self {
        self.int(if signed { IntOp::SignedLess } else { IntOp::UnsignedLess }, other)
    }
    fn is_nan(self, ty: Type) -> Self {
        Self::float(FloatOp::Equal, ty, &[self, self]).not()
    }
    /// A float without its sign.
    fn magnitude(self) -> Self {
        self.with(IntOp::And, self.sign_mask() - 1)
    }
    fn is_finite(self, ty: Type) -> Self {
        self.magnitude().with(IntOp::UnsignedLess, self.sign_mask() - (1 << ty.fraction_bits()))
    }
    fn is_infinite(self, ty: Type) -> Self {
        self.magnitude().with(IntOp::Equal, self.sign_mask() - (1 << ty.fraction_bits()))
    }
    /// The result of `op` with no wrapping, at twice the width.
    fn exact(self, op: IntOp, other: Self, signed: bool) -> Self {
        self.resize(2 * self.width(), signed).int(op, other.resize(2 * self.width(), signed))
    }
    fn overflows(self, op: IntOp, other: Self, signed: bool) -> Self {
        let exact = self.exact(op, other, signed);
        exact.resize(self.width(), false).resize(exact.width(), signed).int(IntOp::Equal, exact).not()
    }
    fn saturating(self, op: IntOp, other: Self, signed: bool) -> Self {
        let limit = match (signed, op) {
            (true, _) => self.is_negative().choose(self.literal(self.sign_mask()), self.literal(self.sign_mask() - 1)),
            (false, IntOp::Sub) => self.literal(0),
            (false, _) => self.literal(u128::MAX),
        };
        self.overflows(op, other, signed).choose(limit, self.int(op, other))
    }
    /// Reverses the order of the groups of `size` bits.
    fn reversed(self, size: u32) -> Self {
        (0..self.width() / size).fold(self.literal(0), |sum, group| {
            let bits = self.with(IntOp::Srl, (group * size).into()).with(IntOp::And, (1 << size) - 1);
            sum.with(IntOp::Shl, size.into()).or(bits)
        })
    }
    fn leading_zeros(self) -> Self {
        let width = self.width();
        let count = |count, bit| self.bit(bit).choose(self.literal((width - 1 - bit).into()), count);
        (0..width).fold(self.literal(width.into()), count)
    }
}

impl<T: Term> Derived for T {}

/// The bits of `op` applied to `operands`, the first of type `source`, as a result of type `ty`.
///
/// Gives `None` for a node that has an effect, is not scalar or is only approximate.
pub fn meaning<T: Term>(op: Op, ty: Type, source: Type, operands: &[T]) -> Option<T> {
    use IntOp::*;
    let (&a, &last) = (operands.first()?, operands.last()?);
    let b = operands.get(1).copied().unwrap_or(a);
    let width = a.width();
    let count = || b.resize(width, false);
    let three_way = |signed| {
        let flag = |set: T| set.resize(ty.bits(), false);
        flag(b.less(a, signed)).int(Sub, flag(a.less(b, signed)))
    };
    let pair = |low: T, high: T| high.resize(2 * width, false).with(Shl, width.into()).or(low.resize(2 * width, false));
    let high = |wide: T| wide.with(Srl, (wide.width() / 2).into()).resize(wide.width() / 2, false);
    let turn = || last.with(URem, width.into());
    let rest = || a.literal(width.into()).int(Sub, turn());
    Some(match op {
        Op::Add => a.int(Add, b),
        Op::Sub => a.int(Sub, b),
        Op::Mul => a.int(Mul, b),
        Op::MulHiU | Op::MulHiS => high(a.exact(Mul, b, op == Op::MulHiS)),
        Op::UDiv => a.int(UDiv, b),
        Op::SDiv => a.int(SDiv, b),
        Op::URem => a.int(URem, b),
        Op::SRem => a.int(SRem, b),
        Op::And => a.and(b),
        Op::Or => a.or(b),
        Op::Xor => a.int(Xor, b),
        Op::Shl => a.int(Shl, count()),
        Op::Srl => a.int(Srl, count()),
        Op::Sra => a.int(Sra, count()),
        Op::Fshl => a.int(Shl, turn()).or(b.int(Srl, rest())),
        Op::Fshr => a.int(Shl, rest()).or(b.int(Srl, turn())),
        Op::SMin | Op::UMin => a.less(b, op == Op::SMin).choose(a, b),
        Op::SMax | Op::UMax => a.less(b, op == Op::SMax).choose(b, a),
        Op::Abs => a.is_negative().choose(a.literal(0).int(Sub, a), a),
        Op::Ctpop => (0..width).fold(a.literal(0), |sum, bit| sum.int(Add, a.bit(bit).resize(width, false))),
        Op::Ctlz => a.leading_zeros(),
        Op::Cttz => a.reversed(1).leading_zeros(),
        Op::BitReverse => a.reversed(1),
        Op::Bswap => a.reversed(8),
        Op::UAddSat | Op::SAddSat => a.saturating(Add, b, op == Op::SAddSat),
        Op::USubSat | Op::SSubSat => a.saturating(Sub, b, op == Op::SSubSat),
        Op::UShlSat | Op::SShlSat => a.saturating(Shl, count(), op == Op::SShlSat),
        Op::UAddO | Op::SAddO => a.overflows(Add, b, op == Op::SAddO),
        Op::USubO | Op::SSubO => a.overflows(Sub, b, op == Op::SSubO),
        Op::UMulO | Op::SMulO => a.overflows(Mul, b, op == Op::SMulO),
        Op::UCmp | Op::SCmp => three_way(op == Op::SCmp),
        Op::SetEq => a.int(Equal, b),
        Op::SetNe => a.int(Equal, b).not(),
        Op::SetUlt | Op::SetSlt => a.less(b, op == Op::SetSlt),
        Op::SetUgt | Op::SetSgt => b.less(a, op == Op::SetSgt),
        Op::SetUle | Op::SetSle => b.less(a, op == Op::SetSle).not(),
        Op::SetUge | Op::SetSge => a.less(b, op == Op::SetSge).not(),
        Op::Trunc | Op::ZExt | Op::AnyExt | Op::Lo => a.resize(ty.bits(), false),
        Op::SExt => a.resize(ty.bits(), true),
        Op::Hi => high(a),
        Op::Pair => pair(a, b),
        Op::Bitcast | Op::Copy => a,
        Op::Select => a.choose(b, last),
        Op::SiToFp | Op::UiToFp => T::float(FloatOp::FromInt { signed: op == Op::SiToFp }, ty, operands),
        _ if source.is_float() => return float_meaning(op, ty, source, operands),
        _ => return None,
    })
}

fn float_meaning<T: Term>(op: Op, ty: Type, source: Type, operands: &[T]) -> Option<T> {
    let (&a, &b) = (operands.first()?, operands.last()?);
    let apply = |op| T::float(op, source, operands);
    let less = |x, y| T::float(FloatOp::Less, source, &[x, y]);
    let equal = || apply(FloatOp::Equal);
    let unordered = || a.is_nan(source).or(b.is_nan(source));
    let with_sign = |x: T, sign: T| x.magnitude().or(sign.with(IntOp::And, sign.sign_mask()));
    let a_is_least = || less(a, b).or(equal().and(a.is_negative()));
    let number = |ordered| a.is_nan(source).choose(b, b.is_nan(source).choose(a, ordered));
    let propagating = |ordered| unordered().choose(apply(FloatOp::Add), ordered);
    Some(match op {
        Op::FAdd => apply(FloatOp::Add),
        Op::FSub => apply(FloatOp::Sub),
        Op::FMul => apply(FloatOp::Mul),
        Op::FDiv => apply(FloatOp::Div),
        Op::FRem => apply(FloatOp::Rem),
        Op::Fma | Op::FMulAdd => apply(FloatOp::Fma),
        Op::Sqrt => apply(FloatOp::Sqrt),
        Op::FNeg => a.with(IntOp::Xor, a.sign_mask()),
        Op::FAbs => a.magnitude(),
        Op::CopySign => with_sign(a, b),
        Op::Floor => apply(FloatOp::ToIntegral(Rounding::Down)),
        Op::Ceil => apply(FloatOp::ToIntegral(Rounding::Up)),
        Op::FTrunc => apply(FloatOp::ToIntegral(Rounding::TowardZero)),
        Op::Rint => apply(FloatOp::ToIntegral(Rounding::NearestEven)),
        Op::Round => apply(FloatOp::ToIntegral(Rounding::NearestAway)),
        Op::MinNum => number(a_is_least().choose(a, b)),
        Op::MaxNum => number(a_is_least().choose(b, a)),
        Op::Minimum => propagating(a_is_least().choose(a, b)),
        Op::Maximum => propagating(a_is_least().choose(b, a)),
        Op::FSetOeq => equal(),
        Op::FSetUne => equal().not(),
        Op::FSetOne => less(a, b).or(less(b, a)),
        Op::FSetUeq => equal().or(unordered()),
        Op::FSetOlt => less(a, b),
        Op::FSetUge => less(a, b).not(),
        Op::FSetOgt => less(b, a),
        Op::FSetUle => less(b, a).not(),
        Op::FSetOle => less(a, b).or(equal()),
        Op::FSetUgt => less(b, a).or(unordered()),
        Op::FSetOge => less(b, a).or(equal()),
        Op::FSetUlt => less(a, b).or(unordered()),
        Op::FSetUno => unordered(),
        Op::FSetOrd => unordered().not(),
        Op::FpExt | Op::FpTrunc => apply(FloatOp::Convert(ty)),
        Op::FpToSi | Op::FpToSiSat => apply(FloatOp::ToInt { signed: true, width: ty.bits() }),
        Op::FpToUi | Op::FpToUiSat => apply(FloatOp::ToInt { signed: false, width: ty.bits() }),
        Op::Canonicalize => a.is_nan(source).choose(T::float(FloatOp::Add, source, &[a, a]), a),
        Op::Fraction => {
            let rest = T::float(FloatOp::Sub, source, &[a, apply(FloatOp::ToIntegral(Rounding::TowardZero))]);
            with_sign(a.is_infinite(source).choose(a.literal(0), rest), a)
        }
        Op::Ldexp | Op::Significand | Op::Exponent if source != Type::F128 => by_exponent(op, ty, source, a, b),
        Op::IsFpClass => b.int(IntOp::Srl, class_index(a, source)).bit(0),
        _ => return None,
    })
}

/// Works in a type so wide that `x` is normal in it, and that scaling it is exact.
fn by_exponent<T: Term>(op: Op, ty: Type, source: Type, x: T, n: T) -> T {
    let wide = if source == Type::F64 { Type::F128 } else { Type::F64 };
    let (shift, exact) = (u128::from(wide.fraction_bits()), T::float(FloatOp::Convert(wide), source, &[x]));
    let bias: u128 = (exact.sign_mask() >> (shift + 1)) - 1;
    let narrowed = |value| T::float(FloatOp::Convert(source), wide, &[value]);
    let has_exponent = x.is_finite(source).and(x.magnitude().with(IntOp::Equal, 0).not());
    match op {
        Op::Ldexp => {
            let n = n.resize(n.width().max(wide.bits()), true);
            let (least, most) = (n.literal((bias / 2).wrapping_neg()), n.literal(bias / 2));
            let n = n.less(least, true).choose(least, most.less(n, true).choose(most, n));
            let scale = n.resize(wide.bits(), true).with(IntOp::Add, bias).with(IntOp::Shl, shift);
            narrowed(T::float(FloatOp::Mul, wide, &[exact, scale]))
        }
        Op::Significand => {
            let bare = exact.with(IntOp::And, exact.sign_mask() | ((1 << shift) - 1));
            has_exponent.choose(narrowed(bare.with(IntOp::Or, (bias - 1) << shift)), x)
        }
        _ => {
            let exponent = exact.magnitude().with(IntOp::Srl, shift).with(IntOp::Sub, bias - 1);
            has_exponent.choose(exponent, exact.literal(0)).resize(ty.bits(), true)
        }
    }
}

/// The position of a float's class in the mask of `is_fpclass`.
fn class_index<T: Term>(x: T, ty: Type) -> T {
    let least_normal = 1 << ty.fraction_bits();
    let infinity = x.sign_mask() - least_normal;
    let below = |limit| x.magnitude().with(IntOp::UnsignedLess, limit);
    let index = |value| x.constant(32, value);
    let signed = |positive| x.is_negative().choose(index(11 - positive), index(positive));
    let nan = below(infinity + least_normal / 2).choose(index(0), index(1));
    let classes = [(infinity + 1, 9), (infinity, 8), (least_normal, 7), (1, 6)];
    classes.into_iter().fold(nan, |above, (limit, class)| below(limit).choose(signed(class), above))
}

/// One bit: whether `op` has a defined result on these operands. `None` stands for always.
///
/// A conversion to an integer that cannot hold the value is left to [`is_poison`](crate::is_poison): [`meaning`]
/// saturates it.
pub fn is_defined<T: Term>(op: Op, operands: &[T]) -> Option<T> {
    let &[a, b] = operands else { return None };
    let nonzero = || b.with(IntOp::Equal, 0).not();
    match op {
        Op::UDiv | Op::URem => Some(nonzero()),
        Op::SDiv | Op::SRem => {
            Some(nonzero().and(a.with(IntOp::Equal, a.sign_mask()).and(b.with(IntOp::Equal, u128::MAX)).not()))
        }
        Op::Shl | Op::Srl | Op::Sra | Op::UShlSat | Op::SShlSat => Some(b.with(IntOp::UnsignedLess, a.width().into())),
        _ => None,
    }
}
