//! Guards that keep one constant to some ranges. They change their answers at only a few numbers, so trying those
//! tells exactly how two of them relate.

use isel_nodes::{Op, Type};

use crate::model::{Expr, Path, Rule, Target};

/// The constant that `sum` reads, and the number that it adds.
fn offset(sum: &Expr) -> Option<(&Path, i64)> {
    match sum {
        Expr::Immediate(path) | Expr::Signed(path) => Some((path, 0)),
        Expr::Op(op @ (Op::Add | Op::Sub), operands) if let [inner, Expr::Int(number)] = &operands[..] => {
            let (path, known) = offset(inner)?;
            Some((path, if *op == Op::Add { known.wrapping_add(*number) } else { known.wrapping_sub(*number) }))
        }
        _ => None,
    }
}

/// The constant that `guard` is about, and the numbers at which its answer can change; `None` for any other guard.
fn bounds(guard: &Expr) -> Option<(&Path, Vec<i64>)> {
    let ((path, added), limit) = match guard {
        Expr::IsInt(path, number) => ((path, 0), *number),
        Expr::Not(inner) => return bounds(inner),
        Expr::Op(Op::And | Op::Or, parts) => {
            let merge = |(path, mut all): (_, Vec<i64>), part| {
                all.extend(bounds(part).filter(|own| own.0 == path)?.1);
                Some((path, all))
            };
            return parts[1..].iter().try_fold(bounds(&parts[0])?, merge);
        }
        Expr::Op(op, operands) if op.is_compare() => match &operands[..] {
            [sum, Expr::Int(limit)] | [Expr::Int(limit), sum] => (offset(sum)?, *limit),
            _ => return None,
        },
        _ => return None,
    };
    // The sum meets the limit, passes it, or wraps.
    Some((path, [limit, limit.wrapping_add(1), 0, i64::MIN].map(|sum| sum.wrapping_sub(added)).into()))
}

/// Whether each constant that `rule` matches is sure to meet `guard`.
pub(super) fn implies(target: &Target, rule: &Rule, guard: &Expr) -> bool {
    let Some((path, mut numbers)) = bounds(guard) else { return false };
    let mut own = vec![];
    for other in &rule.guards {
        if let Some((_, more)) = bounds(other).filter(|other| other.0 == path) {
            numbers.extend(more);
            own.push(other);
        }
    }
    let forced = rule.example.iter().find(|example| example.0 == *path && example.2).map(|example| vec![example.1]);
    forced.unwrap_or_else(|| [1, 8, 16, 32, 64].map(Type::int).into()).into_iter().all(|ty| {
        let is_implied = |number: i64| {
            let bits = number as u64 & ty.mask();
            let leaf = |leaf: &Expr| match leaf {
                Expr::Signed(_) => Some(ty.signed(bits) as u64),
                Expr::IsInt(_, other) => Some((bits == *other as u64 & ty.mask()).into()),
                _ => Some(bits),
            };
            let holds = |guard: &Expr| guard.evaluate(target, &leaf) != Some(0);
            holds(guard) || !own.iter().all(|other| holds(other))
        };
        numbers.iter().copied().chain([0, (ty.mask() / 2 + 1) as i64]).all(is_implied)
    })
}
