//! The meaning of nodes, against Rust's own arithmetic.

use isel_nodes::{Op, Type, fold};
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
    fn floats(a: f32, b in prop::num::f32::NORMAL) {
        let operand = |value: f32| (Type::F32, u64::from(value.to_bits()));
        for (op, expected) in [(Op::FAdd, a + b), (Op::FDiv, a / b), (Op::FRem, a % b), (Op::CopySign, a.copysign(b))] {
            prop_assert_eq!(fold(op, Type::F32, &[operand(a), operand(b)]), Some(operand(expected).1), "{:?}", op);
        }
        prop_assert_eq!(fold(Op::Round, Type::F32, &[operand(a)]), Some(operand(a.round()).1));
        prop_assert_eq!(fold(Op::FpToSiSat, Type::I32, &[operand(a)]), Some((a as i32 as u32).into()));
    }
}

#[test]
fn a_float_saturates_to_one_signed_bit() {
    let convert = |x: f32| isel_nodes::fold(Op::FpToSiSat, Type::I1, &[(Type::F32, x.to_bits().into())]);
    assert_eq!([-7.0, -1.0, -0.5, 3.0, f32::NAN].map(convert), [1, 1, 0, 0, 0].map(Some));
}
