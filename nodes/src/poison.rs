//! When a node has no result: by its operands alone, or because it breaks the promise of a flag.

use crate::{Derived, Flags, FloatOp, IntOp, Op, Rounding, Term, Type, is_defined};

/// One bit: whether the scalar node has no result, whatever its flags. `None` stands for never.
pub fn is_poison<T: Term>(op: Op, ty: Type, source: Type, operands: &[T]) -> Option<T> {
    let &a = operands.first()?;
    match op {
        Op::FpToSi | Op::FpToUi => {
            let whole = T::float(FloatOp::ToIntegral(Rounding::TowardZero), source, &[a]);
            let less = |x, y| T::float(FloatOp::Less, source, &[x, y]);
            let half =
                T::float(FloatOp::FromInt { signed: false }, source, &[a.constant(ty.bits(), 1 << (ty.bits() - 1))]);
            let (least, limit) = match op {
                Op::FpToSi => (half.with(IntOp::Xor, half.sign_mask()), half),
                _ => (a.literal(0), T::float(FloatOp::Add, source, &[half, half])),
            };
            Some(a.is_finite(source).and(less(whole, limit)).not().or(less(whole, least)))
        }
        Op::Exponent => Some(a.is_finite(source).not()),
        _ => is_defined(op, operands).map(Derived::not),
    }
}

/// One bit: whether the scalar node, which gives `result`, breaks the promise of `flag`. `None` stands for never.
pub fn breaks_promise<T: Term>(flag: Flags, op: Op, ty: Type, source: Type, operands: &[T], result: T) -> Option<T> {
    let (&a, &b) = (operands.first()?, operands.last()?);
    let (signed, differs) = (flag == Flags::NSW, |x: T, y: T| x.int(IntOp::Equal, y).not());
    let count = || b.resize(a.width(), false);
    Some(match (flag, op) {
        (Flags::NUW | Flags::NSW, Op::Add) => a.overflows(IntOp::Add, b, signed),
        (Flags::NUW | Flags::NSW, Op::Sub) => a.overflows(IntOp::Sub, b, signed),
        (Flags::NUW | Flags::NSW, Op::Mul) => a.overflows(IntOp::Mul, b, signed),
        (Flags::NUW | Flags::NSW, Op::Shl) => {
            differs(result.int(if signed { IntOp::Sra } else { IntOp::Srl }, count()), a)
        }
        (Flags::NUW | Flags::NSW, Op::Trunc) => differs(result.resize(a.width(), signed), a),
        (Flags::EXACT, Op::UDiv | Op::SDiv) => differs(result.int(IntOp::Mul, b), a),
        (Flags::EXACT, Op::Srl | Op::Sra) => differs(result.int(IntOp::Shl, count()), a),
        (Flags::DISJOINT, Op::Or) => differs(a.and(b), a.literal(0)),
        (Flags::NNEG, Op::ZExt | Op::UiToFp) => a.is_negative(),
        (Flags::NNAN | Flags::NINF, _) => {
            // An exponent or a mask of classes is no float, and only what a `select` gives counts.
            let floats = match op {
                Op::Ldexp | Op::Powi | Op::IsFpClass => &operands[..1],
                _ if source.is_float() => operands,
                _ => &[],
            };
            let values = floats.iter().map(|&x| (x, source)).chain(ty.is_float().then_some((result, ty)));
            let is_bad = |(x, ty): (T, Type)| if flag == Flags::NNAN { x.is_nan(ty) } else { x.is_infinite(ty) };
            values.map(is_bad).reduce(Derived::or)?
        }
        _ => return None,
    })
}
