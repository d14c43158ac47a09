//! Division by a constant. The dividend is hidden from folding, so the test runs the emitted arithmetic itself.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// Runs straight-line PTX of one width on `argument`.
fn run(ptx: &str, bits: u32, argument: u64) -> u64 {
    let mask = u64::MAX >> (64 - bits);
    let signed = |value: u64| i128::from((value << (64 - bits)) as i64 >> (64 - bits));
    let mut registers = std::collections::HashMap::new();
    for (mnemonic, rest) in ptx.lines().filter_map(|line| line.trim().strip_suffix(';')?.split_once(' ')) {
        let operands: Vec<&str> = rest.split(", ").collect();
        let [a, b, c] = [1, 2, 3].map(|index| {
            let text = operands.get(index).copied().unwrap_or_default();
            registers.get(text).copied().unwrap_or(text.parse::<i64>().unwrap_or(0) as u64 & mask)
        });
        let result = match mnemonic.trim_end_matches(char::is_numeric) {
            ".reg" => continue,
            "ld.param.b" => argument,
            "st.param.b" => return a,
            "add.s" => a.wrapping_add(b),
            "sub.s" => a.wrapping_sub(b),
            "neg.s" => a.wrapping_neg(),
            "and.b" => a & b,
            "shl.b" => a << b,
            "shr.u" => a >> b,
            "shr.s" => (signed(a) >> b) as u64,
            "mad.lo.s" => a.wrapping_mul(b).wrapping_add(c),
            "mul.hi.u" => ((u128::from(a) * u128::from(b)) >> bits) as u64,
            "mul.hi.s" => ((signed(a) * signed(b)) >> bits) as u64,
            other => panic!("unexpected {other} in\n{ptx}"),
        };
        registers.insert(operands[0], result & mask);
    }
    panic!("no result in\n{ptx}")
}

fn number() -> impl Strategy<Value = u64> {
    let near_power_of_two = (0..64u32, -3..=3i64).prop_map(|(bit, step)| (1u64 << bit).wrapping_add_signed(step));
    prop_oneof![any::<u64>(), (-300..300i64).prop_map(i64::cast_unsigned), near_power_of_two]
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn matches_real_division(is_wide: bool, divisor in number(), dividends in prop::collection::vec(number(), 20)) {
        use isel_backend::nodes::{Op, Type, fold};
        let ty = if is_wide { Type::I64 } else { Type::I32 };
        let divisor = (divisor & ty.mask()).max(1);
        for op in [Op::UDiv, Op::SDiv, Op::URem, Op::SRem] {
            let ir = format!("define {ty} @f({ty} %x) {{ %r = {} {ty} %x, {divisor}  ret {ty} %r }}", op.name());
            let ptx = String::from_utf8(isel::compile(ir.as_bytes(), &isel::Options::default()).unwrap()).unwrap();
            let below_a_multiple = (ty.mask() - ty.mask() % divisor).wrapping_sub(1);
            for x in dividends.iter().chain([&below_a_multiple]).map(|x| x & ty.mask()) {
                if let Some(expected) = fold(op, ty, &[(ty, x), (ty, divisor)]) {
                    prop_assert_eq!(run(&ptx, ty.bits(), x), expected, "{} on {}", ir, x);
                }
            }
        }
    }
}
