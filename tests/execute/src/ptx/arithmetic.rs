//! What the instructions compute, as the PTX ISA says. Approximate ones are as exact as the host's.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round};

use super::syntax::{Instruction, Kind, Type};
use crate::require;

/// One lane of the instruction `name`, which for an atomic is its operation.
pub fn lane(name: &str, instruction: &Instruction, operands: [u128; 4], carry: &mut bool) -> Result<u128, String> {
    match (instruction.ty.kind, instruction.ty.width) {
        (Kind::BrainFloat, _) => float::<BFloat>(name, instruction, operands),
        (Kind::Float, 16) => float::<Half>(name, instruction, operands),
        (Kind::Float, 32) => float::<Single>(name, instruction, operands),
        (Kind::Float, _) => float::<Double>(name, instruction, operands),
        _ => integer(name, instruction, operands, carry),
    }
}

fn holds(instruction: &Instruction, order: Option<Ordering>) -> Result<u128, String> {
    let relation = instruction.which("eq ne lt le gt ge lo ls hi hs equ neu ltu leu gtu geu num nan").unwrap_or("");
    let Some(order) = order else { return Ok((relation.ends_with('u') || relation == "nan").into()) };
    require!(instruction.ty.kind != Kind::Bits || ["eq", "ne"].contains(&relation), "bits have no order");
    Ok(u128::from(match relation.trim_end_matches('u') {
        "eq" => order.is_eq(),
        "ne" => order.is_ne(),
        "lt" | "lo" => order.is_lt(),
        "le" | "ls" => order.is_le(),
        "gt" | "hi" => order.is_gt(),
        "ge" | "hs" => order.is_ge(),
        other => other == "num",
    }))
}

fn integer(name: &str, instruction: &Instruction, operands: [u128; 4], carry: &mut bool) -> Result<u128, String> {
    let (ty, [a, b, c, d]) = (instruction.ty, operands);
    let (x, y, width) = (ty.extend(a), ty.extend(b), ty.width);
    require!(width != 8, "there is no arithmetic on bytes");
    let carried = u128::from(*carry && matches!(name, "addc" | "subc" | "madc"));
    let ones = |count: u128| (1 << count.min(100)) - 1;
    let result = match name {
        "add" | "addc" => a + b + carried,
        "sub" | "subc" => a.wrapping_sub(b + carried),
        "mul" | "mad" | "madc" => {
            let product = x.wrapping_mul(y) as u128;
            let part = match instruction.which("lo hi wide").ok_or("a product needs `.lo`, `.hi` or `.wide`")? {
                "lo" => product & ty.mask(),
                "hi" => product >> width & ty.mask(),
                _ => product,
            };
            part.wrapping_add(c + carried)
        }
        "div" => x.checked_div(y).unwrap_or(-1) as u128,
        "rem" => x.checked_rem(y).unwrap_or(-1) as u128,
        "min" => x.min(y) as u128,
        "max" => x.max(y) as u128,
        "neg" => a.wrapping_neg(),
        "abs" => x.unsigned_abs(),
        "and" => a & b,
        "or" => a | b,
        "xor" => a ^ b,
        "not" => !a,
        "shl" => a << b.min(64),
        "shr" => (x >> b.min(64)) as u128,
        "popc" => a.count_ones().into(),
        "clz" => (a.leading_zeros() - (128 - width)).into(),
        "brev" => a.reverse_bits() >> (128 - width),
        "shf" => {
            let count = if instruction.has("wrap") { c & 31 } else { c.min(32) };
            if instruction.has("l") { (b << 32 | a) << count >> 32 } else { (b << 32 | a) >> count }
        }
        "prmt" => (0..4).fold(0, |bytes, at| {
            let (choice, byte) = (c >> (4 * at), ((b << 32 | a) >> (8 * (c >> (4 * at) & 7))) as u8);
            bytes | u128::from(if choice & 8 == 0 { byte } else { (byte as i8 >> 7) as u8 }) << (8 * at)
        }),
        "bfe" if c & 255 == 0 => 0,
        "bfe" => Type { width: (c as u32 & 255).min(64), ..ty }.extend((x >> (b & 255).min(64)) as u128) as u128,
        "bfi" => {
            let (start, field) = ((c & 255).min(64), ones(d & 255));
            b & !(field << start) | (a & field) << start
        }
        "lop3" => (0..32).map(|at| (d >> ((a >> at & 1) << 2 | (b >> at & 1) << 1 | c >> at & 1) & 1) << at).sum(),
        "setp" => holds(instruction, Some(x.cmp(&y)))?,
        "exch" => b,
        "cas" => {
            if a == b {
                c
            } else {
                a
            }
        }
        "inc" => {
            if a >= b {
                0
            } else {
                a + 1
            }
        }
        "dec" => {
            if a == 0 || a > b {
                b
            } else {
                a - 1
            }
        }
        _ => return Err("it takes no integers".into()),
    };
    if instruction.has("cc") {
        *carry = result >> width != 0;
    }
    Ok(result)
}

fn flushed<F: Float>(x: F, flushes: bool) -> F {
    if flushes && x.is_denormal() { F::ZERO.copy_sign(x) } else { x }
}

/// The bits of a result. The hardware keeps no payload.
fn finished<F: Float>(x: F, flushes: bool) -> u128 {
    if x.is_nan() { (1 << (F::BITS - 1)) - 1 } else { flushed(x, flushes).to_bits() }
}

fn changed<F: FloatConvert<G>, G: Float>(x: F) -> G {
    x.convert(&mut false).value
}

fn float<F>(name: &str, instruction: &Instruction, operands: [u128; 4]) -> Result<u128, String>
where
    F: FloatConvert<Double>,
    Double: FloatConvert<F>,
{
    let flushes = instruction.has("ftz") || instruction.name != name && F::BITS == 32;
    require!(!flushes || F::BITS != 64, "a double has no `.ftz`");
    let is_rounded = instruction.which("rn approx full").is_some();
    require!(is_rounded || !matches!(name, "fma" | "div" | "rcp" | "sqrt"), "it needs a rounding");
    let [a, b, c, _] = operands.map(|bits| flushed(F::from_bits(bits), flushes));
    let on_host = |function: fn(f64) -> f64| {
        let result = function(f64::from_bits(changed::<F, Double>(a).to_bits() as u64));
        changed::<Double, F>(Double::from_bits(result.to_bits().into()))
    };
    let result = match name {
        "add" => (a + b).value,
        "sub" => (a - b).value,
        "mul" => (a * b).value,
        "div" => (a / b).value,
        "fma" => a.mul_add(b, c).value,
        "neg" => return Ok((-a).to_bits()),
        "abs" => return Ok(a.abs().to_bits()),
        "copysign" => return Ok(b.copy_sign(a).to_bits()),
        "min" | "max" if (a.is_nan() || b.is_nan()) && instruction.has("NaN") => F::NAN,
        "min" | "max" if a.is_nan() || b.is_nan() => {
            if a.is_nan() {
                b
            } else {
                a
            }
        }
        "min" | "max" => {
            if (a < b || a == b && a.is_negative()) == (name == "min") {
                a
            } else {
                b
            }
        }
        "setp" => return holds(instruction, a.partial_cmp(&b)),
        "rcp" => on_host(f64::recip),
        "sqrt" => on_host(f64::sqrt),
        "rsqrt" => on_host(|x| x.sqrt().recip()),
        "sin" => on_host(f64::sin),
        "cos" => on_host(f64::cos),
        "tanh" => on_host(f64::tanh),
        "ex2" => on_host(f64::exp2),
        "lg2" => on_host(f64::log2),
        _ => return Err("it takes no floats".into()),
    };
    // An approximation is off by one in the last place, so that it cannot stand in for the exact instruction.
    Ok(finished(result, flushes) ^ u128::from(instruction.which("approx full").is_some() && result.is_normal()))
}

/// One lane of `cvt`.
pub fn convert(instruction: &Instruction, bits: u128) -> Result<u128, String> {
    let (to, from, flushes) = (instruction.ty, instruction.source, instruction.has("ftz"));
    let mut x: Quad = match (from.kind, from.width) {
        (Kind::BrainFloat, _) => changed(BFloat::from_bits(bits)),
        (Kind::Float, 16) => changed(Half::from_bits(bits)),
        (Kind::Float, 32) => changed(flushed(Single::from_bits(bits), flushes)),
        (Kind::Float, _) => changed(Double::from_bits(bits)),
        _ if to.is_float() => Quad::from_i128(from.extend(bits)).value,
        _ => return Ok(from.extend(bits) as u128),
    };
    let is_exact = from.is_float() && (to.width > from.width || to == from);
    require!(instruction.has("rn") == (to.is_float() && !is_exact), "`.rn` is for the conversions that round a float");
    let rounding = match instruction.which("rni rzi rmi rpi") {
        Some("rni") => Some(Round::NearestTiesToEven),
        Some("rzi") => Some(Round::TowardZero),
        Some("rmi") => Some(Round::TowardNegative),
        Some(_) => Some(Round::TowardPositive),
        None => None,
    };
    require!(rounding.is_some() || to.is_float(), "it needs a rounding to an integer");
    x = rounding.map_or(x, |rounding| x.round_to_integral(rounding).value);
    Ok(match (to.kind, to.width) {
        (Kind::BrainFloat, _) => finished::<BFloat>(changed(x), false),
        (Kind::Float, 16) => finished::<Half>(changed(x), false),
        (Kind::Float, 32) => finished::<Single>(changed(x), flushes),
        (Kind::Float, _) => finished::<Double>(changed(x), false),
        (_, width) if x.is_nan() => u128::from(width == 64 || from.width == 64) << (width - 1),
        (Kind::Signed, width) => x.to_i128(width as usize).value as u128,
        (_, width) => x.to_u128(width as usize).value,
    })
}
