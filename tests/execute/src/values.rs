//! Numbers that are likely to show a fault.

use bnum::cast::As;
use bnum::n;
use bnum::types::U512;
use fastrand::Rng;
use isel_nodes::{Type, float_bits};

const ONE: U512 = n!(1);

/// The bits of an integer or a float.
pub fn draw(ty: Type, random: &mut Rng) -> U512 {
    let width = ty.bits();
    let noise = (0..8).fold(U512::MIN, |all, word| all | random.u64(..).as_::<U512>() << (64 * word));
    let (bit, step) = (random.u32(..width), random.u8(..3).as_::<U512>());
    let near = |number: U512| number.wrapping_add(step).wrapping_sub(ONE);
    let bits = match random.u8(..12) {
        0 | 1 => noise,
        _ if ty.is_float() => draw_float(ty, random).as_(),
        2 => noise >> (511 - bit),
        3 => !(noise >> (511 - bit)),
        4 | 5 => near(U512::MIN),
        6 => near(ONE << (width - 1)),
        7 => near(ONE << bit),
        8 => near(ONE << (bit & !7)),
        // Half way between two floats, or next to that.
        9 => near((noise >> (511 - random.choice([8, 11, 24, 53]).unwrap_or(0)) | ONE) << bit),
        10 => near(U512::MAX << bit),
        _ => random.u32(..=width.max(9)).as_(),
    };
    bits & U512::MAX >> (512 - width)
}

fn draw_float(ty: Type, random: &mut Rng) -> u128 {
    let (sign, least_normal) = (1 << (ty.bits() - 1), 1 << ty.fraction_bits());
    let of = |value: f64| float_bits(ty, value);
    let magnitude = match random.u8(..12) {
        0 => 0,
        1 => of(random.choice([f64::INFINITY, f64::NAN]).unwrap_or(0.0)),
        2 => random.choice([1, least_normal - 1, least_normal, sign - least_normal - 1]).unwrap_or(0),
        3 => of(random.choice([0.5, 1.0, 2.0]).unwrap_or(0.0)),
        4 | 5 => of(f64::from(random.u8(..40)) / 2.0),
        6 => of(2f64.powi(random.i32(-2..=66))) + random.u128(..3) - 1,
        7 => of(random.f64() * 2f64.powi(random.i32(0..=66))),
        // Half way between two floats of a narrower type, or next to that.
        8 => {
            let lost = ty.fraction_bits().saturating_sub(random.choice([7, 10, 23]).unwrap_or(0) + 1);
            ((of(0.5 + random.f64()) >> lost | 1) << lost) + random.u128(..3) - 1
        }
        _ => of(random.f64() * 2f64.powi(random.i32(-3..8))),
    };
    magnitude | if random.u8(..3) == 0 { sign } else { 0 }
}
