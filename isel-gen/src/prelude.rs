//! The files that every description can include.

use isel_nodes::{Flags, Op, Order, Type};

const WRITTEN: [(&str, &str); 6] = [
    ("prelude.td", include_str!("../prelude/prelude.td")),
    ("prelude/classes.td", include_str!("../prelude/classes.td")),
    ("prelude/rewrites.td", include_str!("../prelude/rewrites.td")),
    ("prelude/widths.td", include_str!("../prelude/widths.td")),
    ("prelude/integers.td", include_str!("../prelude/integers.td")),
    ("prelude/floats.td", include_str!("../prelude/floats.td")),
];

pub(crate) fn files() -> impl Iterator<Item = (String, String)> {
    let written = WRITTEN.into_iter().map(|(name, text)| (name.into(), text.into()));
    written.chain([("prelude/nodes.td".into(), nodes())])
}

/// The records for what `isel-nodes` states.
fn nodes() -> String {
    let types = Type::NAMED.iter().map(|ty| format!("def {ty:?} : ValueType<{}, {}>;", ty.bits(), ty.lanes()));
    let ops = Op::ALL.iter().filter(|op| op.info().signature.is_some()).map(|op| format!("def {} : Node;", op.name()));
    let flags = Flags::all().iter().filter(|flag| flag.bits() < Flags::FLOATING.bits());
    let flags = flags.map(|flag| format!("def {} : Flag;", flag.spelling()));
    let orders = Order::ALL.iter().map(|&order| format!("defvar {order:?} = {};", order as u8));
    types.chain(ops).chain(flags).chain(orders).map(|line| line + "\n").collect()
}
