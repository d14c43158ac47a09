//! The ALU's operations by their numbers, which with their slots are those of Mesa's `r600_isa.c`.

use std::f64::consts::TAU;

use rustc_apfloat::ieee::{Half, Single};
use rustc_apfloat::{Float, FloatConvert};

/// Set in the number of an operation with three sources.
pub const OP3: u32 = 0x800;
pub const LDS: u32 = OP3 | 0x11;
pub const GROUP_BARRIER: u32 = 0x54;
pub const MOVA_INT: u32 = 0xcc;

/// Where in a group an operation can stand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slots {
    Any,
    Vector,
    Trans,
    /// On Cayman, in so many slots at once.
    Repeated(usize),
}

pub fn slots(opcode: u32, is_cayman: bool) -> Slots {
    match (opcode, is_cayman) {
        (0x81..=0x8e, true) => Slots::Repeated(3),
        (0x8f..=0x92, true) => Slots::Repeated(4),
        (_, true) | (0x50 | 0xa0..=0x7ff, _) => Slots::Vector,
        (0x81..=0x9c, _) => Slots::Trans,
        _ if (OP3..OP3 | 0x14).contains(&opcode) => Slots::Vector,
        _ => Slots::Any,
    }
}

pub fn sources(opcode: u32) -> usize {
    match opcode {
        0x1a | GROUP_BARRIER => 0,
        0x10..=0x14 | 0x19 | 0x33 | 0x50 | 0x51 | 0x81..=0x8e | 0x93..=0x9c | 0xa2..=0xad | MOVA_INT => 1,
        _ => 2 + usize::from(opcode & OP3 != 0),
    }
}

fn flushed(x: f32) -> f32 {
    if x.is_subnormal() { 0f32.copysign(x) } else { x }
}

/// For a `PRED_SET*`, whether its test holds.
pub fn test(opcode: u32, sources: [u32; 3]) -> Option<bool> {
    let compare = match opcode {
        0x1e | 0x1f => opcode + 0x20,
        0x20..=0x23 => opcode - 0x14,
        0x42..=0x45 => opcode - 8,
        _ => return None,
    };
    compute(compare, sources, false).map(|truth| truth != 0)
}

pub fn compute(opcode: u32, [a, b, c]: [u32; 3], is_cayman: bool) -> Option<u32> {
    let [x, y, z] = [a, b, c].map(|bits| flushed(f32::from_bits(bits)));
    let (i, j) = (a as i32, b as i32);
    let float = |result: f32| if result.is_nan() { 0xffc0_0000 } else { flushed(result).to_bits() };
    let on_host = |function: fn(f64) -> f64| float(function(x.into()) as f32);
    let truth = |holds: bool| u32::from(holds).wrapping_neg();
    let choose = |holds: bool| if holds { b } else { c };
    let extreme = |takes_least: bool| match y.is_nan() || !x.is_nan() && x.total_cmp(&y).is_lt() == takes_least {
        true => float(x),
        false => float(y),
    };
    // Before Cayman these conversions round, so they need a TRUNC in front.
    let whole = if is_cayman { x } else { x.round_ties_even() };
    let field = |extended: i64| (extended >> (b & 31)) << (32 - (c & 31)) << 32;
    Some(match opcode {
        0x00 => float(x + y),
        0x02 => float(x * y),
        0x05 => extreme(false),
        0x06 => extreme(true),
        0x0c => truth(x == y),
        0x0d => truth(x > y),
        0x0e => truth(x >= y),
        0x0f => truth(x != y),
        0x10 => float(x - x.floor()),
        0x11 => float(x.trunc()),
        0x12 => float(x.ceil()),
        0x13 => float(x.round_ties_even()),
        0x14 => float(x.floor()),
        0x15 => i.wrapping_shr(b) as u32,
        0x16 => a.wrapping_shr(b),
        0x17 => a.wrapping_shl(b),
        0x19 | MOVA_INT => a,
        0x1a | GROUP_BARRIER => 0,
        0x30 => a & b,
        0x31 => a | b,
        0x32 => a ^ b,
        0x33 => !a,
        0x34 => a.wrapping_add(b),
        0x35 => a.wrapping_sub(b),
        0x36 => i.max(j) as u32,
        0x37 => i.min(j) as u32,
        0x38 => a.max(b),
        0x39 => a.min(b),
        0x3a => truth(a == b),
        0x3b => truth(i > j),
        0x3c => truth(i >= j),
        0x3d => truth(a != b),
        0x3e => truth(a > b),
        0x3f => truth(a >= b),
        0x50 => whole as i32 as u32,
        0x51 => a.reverse_bits(),
        0x52 => a.overflowing_add(b).1.into(),
        0x53 => (a < b).into(),
        0x81 => on_host(f64::exp2),
        0x83 => on_host(f64::log2),
        0x86 => on_host(f64::recip),
        0x87 => on_host(|x| x.sqrt().recip().clamp(f32::MIN.into(), f32::MAX.into())),
        0x89 => on_host(|x| x.sqrt().recip()),
        0x8a => on_host(f64::sqrt),
        0x8d => on_host(|turns| (turns * TAU).sin()),
        0x8e => on_host(|turns| (turns * TAU).cos()),
        0x8f | 0x91 => a.wrapping_mul(b),
        0x90 => ((i64::from(i) * i64::from(j)) >> 32) as u32,
        0x92 => ((u64::from(a) * u64::from(b)) >> 32) as u32,
        0x94 if !is_cayman => ((1 << 32) / u64::from(a.max(1))).min(u32::MAX.into()) as u32,
        0x9a => whole as u32,
        0x9b => float(i as f32),
        0x9c => float(a as f32),
        0xa0 => ((1u32 << (a & 31)) - 1).wrapping_shl(b),
        0xa2 => FloatConvert::<Half>::convert(Single::from_bits(a.into()), &mut false).value.to_bits() as u32,
        0xa3 => {
            FloatConvert::<Single>::convert(Half::from_bits((a & 0xffff).into()), &mut false).value.to_bits() as u32
        }
        0xa4..=0xa7 => float(a.to_le_bytes()[opcode as usize - 0xa4].into()),
        0xaa => a.count_ones(),
        0xab => a.leading_zeros() | truth(a == 0),
        0xac => a.trailing_zeros() | truth(a == 0),
        0xb5 => (a & 0xff_ffff).wrapping_mul(b & 0xff_ffff),
        0x804 | 0x805 if c & 31 == 0 => 0,
        0x804 => (field(a.into()) as u64 >> (64 - (c & 31))) as u32,
        0x805 => (field(i.into()) >> (64 - (c & 31))) as u32,
        0x806 => a & b | !a & c,
        0x807 => float(x.mul_add(y, z)),
        0x80c => ((u64::from(a) << 32 | u64::from(b)) >> (c & 31)) as u32,
        0x810 => (a & 0xff_ffff).wrapping_mul(b & 0xff_ffff).wrapping_add(c),
        0x818 => float(flushed(x * y) + z),
        0x819 => choose(x == 0.0),
        0x81a => choose(x > 0.0),
        0x81b => choose(x >= 0.0),
        0x81c => choose(a == 0),
        0x81d => choose(i > 0),
        0x81e => choose(i >= 0),
        _ => return None,
    })
}

/// What an atomic operation leaves in memory, by its number among the LDS operations that return nothing.
pub fn update(operation: u32, old: u32, a: u32, b: u32) -> Option<u32> {
    Some(match operation {
        0 => old.wrapping_add(a),
        1 => old.wrapping_sub(a),
        2 => a.wrapping_sub(old),
        3 => {
            if old >= a {
                0
            } else {
                old + 1
            }
        }
        4 => {
            if old == 0 || old > a {
                a
            } else {
                old - 1
            }
        }
        5 => (old as i32).min(a as i32) as u32,
        6 => (old as i32).max(a as i32) as u32,
        7 => old.min(a),
        8 => old.max(a),
        9 => old & a,
        10 => old | a,
        11 => old ^ a,
        12 => old & !a | b,
        13 => a,
        16 => {
            if old == a {
                b
            } else {
                old
            }
        }
        _ => return None,
    })
}
