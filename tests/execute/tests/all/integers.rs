//! What depends on a width or a constant, of which random programs see too few.

use bnum::cast::As;
use bnum::types::U512;
use fastrand::Rng;
use isel_execute::generate::{Operand, Text};
use isel_execute::{Machine, draw};
use isel_nodes::{Op, Type};

use crate::assert_agrees;

/// Runs a kernel that stores the values that `body` makes of two inputs.
fn run(machine: &str, ty: Type, body: impl FnOnce(&mut Text, [Operand; 2]) -> Vec<Operand>) {
    let (machine, mut text): (Machine, _) = (machine.parse().unwrap(), Text::default());
    text.start_kernel(&machine);
    let own = Operand::new(Type::pointer(1), "%own");
    let inputs = [0, 32].map(|offset| {
        let address = text.offset(&own, offset);
        text.put(ty, format_args!("load {ty}, {address}"))
    });
    for (value, slot) in body(&mut text, inputs).into_iter().zip(2..) {
        let address = text.offset(&own, 32 * slot);
        text.line(format_args!("store {value}, {address}"));
    }
    assert_agrees(&text.into_kernel(&machine), &machine, ty.bits().into());
}

#[test]
fn every_operation_at_many_widths() {
    let random = &mut Rng::with_seed(1);
    for width in (1..=128).step_by(9).chain([2, 8, 16, 32, 33, 48, 63, 65, 128]) {
        for machine in ["sm_80", "cypress"] {
            let ty = Type::int(width);
            run(machine, ty, |text, [a, b]| {
                let count = text.node(Op::URem, "", ty, &[b.clone(), Operand::number(ty, width)]);
                let ops = Op::ALL[Op::Add as usize..=Op::SetSge as usize].iter().copied();
                let ops = ops.filter(|&op| !matches!(op, Op::UCmp | Op::SCmp) && (op != Op::Bswap || width % 16 == 0));
                let apply = |op: Op| {
                    let signature = op.info().signature.unwrap();
                    let second = match op {
                        Op::Shl | Op::Srl | Op::Sra | Op::UShlSat | Op::SShlSat => count.clone(),
                        Op::UDiv | Op::SDiv | Op::URem | Op::SRem => b.clone(),
                        _ if random.u8(..4) == 0 => Operand::number(ty, draw(ty, random)),
                        _ => b.clone(),
                    };
                    let result = if op.is_compare() || (Op::UAddO..=Op::SMulO).contains(&op) { Type::I1 } else { ty };
                    text.node(op, "", result, &[a.clone(), second, count.clone()][..signature.operands.len()])
                };
                // In one bit, every signed division is by zero or may overflow.
                ops.filter(|op| width > 1 || !matches!(op, Op::SDiv | Op::SRem)).map(apply).collect()
            });
        }
    }
}

#[test]
fn division_by_a_constant() {
    let random = &mut Rng::with_seed(1);
    for ty in [Type::I8, Type::I16, Type::int(24), Type::I32, Type::I64, Type::I32, Type::I64] {
        for round in 0..40u8 {
            let divisor = if round < 12 { (round + 2).as_() } else { draw(ty, random).max(1u8.as_()) };
            run(if round % 4 == 1 { "cypress" } else { "sm_80" }, ty, |text, [a, _]| {
                // An estimate of the quotient is furthest off just below a large multiple of the divisor.
                let (divisor, one) = (Operand::number(ty, divisor), Operand::number(ty, 1u8));
                let large = text.node(Op::Xor, "", ty, &[a.clone(), Operand::number(ty, U512::MAX)]);
                let rest = text.node(Op::URem, "", ty, &[large.clone(), divisor.clone()]);
                let multiple = text.node(Op::Sub, "", ty, &[large, rest]);
                let dividends = [a, text.node(Op::Sub, "", ty, &[multiple.clone(), one]), multiple];
                let ops = [Op::UDiv, Op::SDiv, Op::URem, Op::SRem].into_iter();
                let pairs = ops.flat_map(|op| dividends.iter().map(move |dividend| (op, dividend.clone())));
                pairs.map(|(op, dividend)| text.node(op, "", ty, &[dividend, divisor.clone()])).collect()
            });
        }
    }
}
