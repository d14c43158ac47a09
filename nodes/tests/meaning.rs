//! The meaning of nodes, against Rust's own arithmetic.

use isel_nodes::{Concrete, Flags, Op, Type, breaks_promise, fold, is_poison, meaning};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn integers(a: i32, b in prop_oneof![any::<i32>(), -1..40]) {
        let (x, y) = (a as u32, b as u32);
        for (op, expected) in [
            (Op::Sub, Some(x.wrapping_sub(y))),
            (Op::SDiv, a.checked_div(b).map(i32::cast_unsigned)),
            (Op::URem, x.checked_rem(y)),
            (Op::Sra, a.checked_shr(y).map(i32::cast_unsigned)),
            (Op::MulHiS, Some(((i64::from(a) * i64::from(b)) >> 32) as u32)),
            (Op::SAddSat, Some(a.saturating_add(b) as u32)),
            (Op::USubSat, Some(x.saturating_sub(y))),
            (Op::SMin, Some(a.min(b) as u32)),
        ] {
            let operands = [(Type::I32, x.into()), (Type::I32, y.into())];
            prop_assert_eq!(fold(op, Type::I32, &operands), expected.map(u64::from), "{:?}", op);
        }
        for (op, expected) in [(Op::Ctlz, y.leading_zeros()), (Op::Cttz, y.trailing_zeros()), (Op::Bswap, y.swap_bytes())] {
            prop_assert_eq!(fold(op, Type::I32, &[(Type::I32, y.into())]), Some(expected.into()), "{:?}", op);
        }
    }

    #[test]
    fn poison(a: i8, b in prop_oneof![any::<i8>(), 1i8..8], x in -300f32..300.0) {
        let (p, q) = (a as u8, b as u8);
        let operands = [p, q].map(|number| Concrete::new(8, number.into()));
        for (flag, op, expected) in [
            (Flags::NSW, Op::Add, a.checked_add(b).is_none()),
            (Flags::NUW, Op::Sub, p < q),
            (Flags::NSW, Op::Mul, a.checked_mul(b).is_none()),
            (Flags::DISJOINT, Op::Or, a & b != 0),
            (Flags::EXACT, Op::UDiv, !p.is_multiple_of(q)),
        ] {
            let result = meaning(op, Type::I8, Type::I8, &operands).unwrap();
            let breaks = breaks_promise(flag, op, Type::I8, Type::I8, &operands, result).unwrap();
            prop_assert_eq!(breaks.value() == 1, expected, "{:?}", op);
        }
        for (op, range) in [(Op::FpToSi, -128.0..=127.0), (Op::FpToUi, 0.0..=255.0)] {
            let poison = is_poison(op, Type::I8, Type::F32, &[Concrete::new(32, x.to_bits().into())]).unwrap();
            prop_assert_eq!(poison.value() == 0, range.contains(&x.trunc()));
        }
    }

    #[test]
    fn floats(a: f32, b in prop::num::f32::NORMAL) {
        let operand = |value: f32| (Type::F32, u64::from(value.to_bits()));
        for (op, expected) in [(Op::FAdd, a + b), (Op::FDiv, a / b), (Op::FRem, a % b), (Op::CopySign, a.copysign(b))] {
            prop_assert_eq!(fold(op, Type::F32, &[operand(a), operand(b)]), Some(operand(expected).1), "{:?}", op);
        }
        prop_assert_eq!(fold(Op::Fraction, Type::F32, &[operand(b)]), Some(operand(b.fract().copysign(b)).1));
        let exponent = fold(Op::Exponent, Type::I32, &[operand(b)]).unwrap();
        let significand = f32::from_bits(fold(Op::Significand, Type::F32, &[operand(b)]).unwrap() as u32);
        prop_assert!((0.5..1.0).contains(&significand.abs()));
        prop_assert_eq!(f64::from(significand) * 2f64.powi(exponent as i32), b.into());
        let scaled = (f64::from(a) * 2f64.powi(exponent as i32)) as f32;
        prop_assert_eq!(fold(Op::Ldexp, Type::F32, &[operand(a), (Type::I32, exponent)]), Some(operand(scaled).1));
        prop_assert_eq!(fold(Op::Round, Type::F32, &[operand(a)]), Some(operand(a.round()).1));
        prop_assert_eq!(fold(Op::FpToSiSat, Type::I32, &[operand(a)]), Some((a as i32 as u32).into()));
    }
}

#[test]
fn a_float_saturates_to_one_signed_bit() {
    let convert = |x: f32| isel_nodes::fold(Op::FpToSiSat, Type::I1, &[(Type::F32, x.to_bits().into())]);
    assert_eq!([-7.0, -1.0, -0.5, 3.0, f32::NAN].map(convert), [1, 1, 0, 0, 0].map(Some));
}
