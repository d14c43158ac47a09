//! `ldexp`, `frexp`, `modf` and `powi` of constants. The expansions fold, so the stored bits show what they compute.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// The numbers that `call`, of type `ty`, returns.
fn folded(ty: &str, call: &str) -> Vec<f64> {
    let ir = format!("define {ty} @f() {{ %r = call {ty} @llvm.{call}  ret {ty} %r }}");
    let ptx = String::from_utf8(isel::compile(ir.as_bytes(), &isel::Options::default()).unwrap()).unwrap();
    let stored = ptx
        .lines()
        .filter(|line| line.contains("st.param"))
        .flat_map(|line| line.split_once("], ").unwrap().1.trim_matches(['{', '}', ';']).split(", "));
    let number = |text: &str| match text.strip_prefix("0d") {
        Some(bits) => f64::from_bits(u64::from_str_radix(bits, 16).unwrap()),
        None => text.parse().unwrap_or_else(|_| panic!("{call} does not fold:\n{ptx}")),
    };
    stored.map(number).collect()
}

fn literal(number: f64) -> String {
    format!("double 0x{:016X}", number.to_bits())
}

fn two_to(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn ldexp_crosses_the_whole_range(significand in 1.0..2.0f64, from in -1022..=1023, to in -1022..=1023) {
        let call = format!("ldexp.f64.i32({}, i32 {})", literal(significand * two_to(from)), to - from);
        prop_assert_eq!(folded("double", &call), [significand * two_to(to)]);
    }

    #[test]
    fn frexp_splits_a_number(significand in -0.999..=-0.5f64, exponent in -1021..=1023) {
        let call = format!("frexp.f64.i32({})", literal(significand * two_to(exponent)));
        prop_assert_eq!(folded("{double, i32}", &call), [significand, exponent.into()]);
    }

    #[test]
    fn modf_splits_a_number(number in -1e6..1e6f64) {
        prop_assert_eq!(folded("{double, double}", &format!("modf.f64({})", literal(number))), [number.fract(), number.trunc()]);
    }

    #[test]
    fn powi_multiplies(power in -30..=30i32) {
        let whole = 3u64.pow(power.unsigned_abs()) as f64;
        let call = format!("powi.f64.i32(double 3.0, i32 {power})");
        prop_assert_eq!(folded("double", &call), [if power < 0 { 1.0 / whole } else { whole }]);
    }
}

#[test]
fn the_ends_of_the_range() {
    assert_eq!(folded("double", "ldexp.f64.i32(double 1.0, i32 2147483647)"), [f64::INFINITY]);
    assert_eq!(folded("double", "ldexp.f64.i64(double 1.0, i64 4294967296)"), [f64::INFINITY]);
    assert_eq!(folded("{double, i32}", "frexp.f64.i32(double 0.0)"), [0.0, 0.0]);
}
