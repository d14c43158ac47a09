//! Integers of widths that have no register. With constant operands, every piece of the legalised code folds, so
//! the stored bytes show whether the prelude's rules keep each node's meaning.

use isel_backend::nodes::{Concrete, Op, Type, is_defined, meaning};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const INSTRUCTIONS: [(&str, Op); 15] = [
    ("add", Op::Add),
    ("sub", Op::Sub),
    ("mul", Op::Mul),
    ("and", Op::And),
    ("xor", Op::Xor),
    ("shl", Op::Shl),
    ("lshr", Op::Srl),
    ("ashr", Op::Sra),
    ("icmp eq", Op::SetEq),
    ("icmp ult", Op::SetUlt),
    ("icmp uge", Op::SetUge),
    ("icmp slt", Op::SetSlt),
    ("icmp sle", Op::SetSle),
    ("icmp sgt", Op::SetSgt),
    ("or", Op::Or),
];

const INTRINSICS: [(&str, Op, usize); 11] = [
    ("smin", Op::SMin, 2),
    ("umax", Op::UMax, 2),
    ("abs", Op::Abs, 1),
    ("ctpop", Op::Ctpop, 1),
    ("ctlz", Op::Ctlz, 1),
    ("cttz", Op::Cttz, 1),
    ("bitreverse", Op::BitReverse, 1),
    ("uadd.sat", Op::UAddSat, 2),
    ("sadd.sat", Op::SAddSat, 2),
    ("usub.sat", Op::USubSat, 2),
    ("ssub.sat", Op::SSubSat, 2),
];

/// The value that the compiler works out for `%r = {instruction}`, or `None` if code is left to run.
fn folded(instruction: &str, ty: Type) -> Option<u128> {
    let extend = if ty == Type::I128 { "bitcast" } else { "zext" };
    let ir = format!("define i128 @f() {{ %r = {instruction}  %wide = {extend} {ty} %r to i128  ret i128 %wide }}");
    let ptx = String::from_utf8(isel::compile(ir.as_bytes(), &isel::Options::default()).unwrap()).unwrap();
    let (low, high) = ptx.split_once("], {")?.1.split_once('}')?.0.split_once(", ")?;
    Some(u128::from(low.parse::<i64>().ok()? as u64) | (high.parse::<i64>().ok()? as u128) << 64)
}

fn operand() -> impl Strategy<Value = u128> {
    let near_power_of_two = (0..128u32, -2..=2i128).prop_map(|(bit, step)| (1u128 << bit).wrapping_add_signed(step));
    prop_oneof![any::<u128>(), 0..130u128, near_power_of_two]
}

fn check(text: &str, op: Op, bits: u32, operands: &[Concrete]) {
    let ty = if op.is_compare() { Type::I1 } else { Type::int(bits) };
    if is_defined(op, operands).is_none_or(|defined| defined.value() != 0) {
        let expected = meaning(op, ty, Type::int(bits), operands).map(Concrete::value);
        assert_eq!(folded(text, ty), expected, "{text}");
    }
}

proptest! {
    #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn instructions((name, op) in prop::sample::select(&INSTRUCTIONS), bits in 1..=128u32, a in operand(), b in operand()) {
        let operands = [a, b].map(|value| Concrete::new(bits, value));
        check(&format!("{name} i{bits} {}, {}", operands[0].value(), operands[1].value()), op, bits, &operands);
    }

    // The meaning of saturation works at twice the width, so it stops at 64 bits.
    #[test]
    fn intrinsics((name, op, count) in prop::sample::select(&INTRINSICS), bits in 2..=128u32, a in operand(), b in operand()) {
        let bits = if name.ends_with("sat") { bits.div_ceil(2).max(2) } else { bits };
        let operands = &[a, b].map(|value| Concrete::new(bits, value))[..count];
        let arguments: Vec<String> = operands.iter().map(|operand| format!("i{bits} {}", operand.value())).collect();
        check(&format!("call i{bits} @llvm.{name}.i{bits}({})", arguments.join(", ")), op, bits, operands);
    }
}
