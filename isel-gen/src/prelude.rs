//! The files that every description can include.

use isel_dsl::{Diagnostics, Sources};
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

/// If the first mistake is a class of the prelude, and that is not included, the others only follow from it.
pub(crate) fn if_forgotten(mistakes: Diagnostics, sources: &Sources) -> Diagnostics {
    let is_class = |name: &str| {
        let lines = WRITTEN.iter().flat_map(|file| file.1.lines());
        lines.filter_map(|line| line.strip_prefix("class ")?.split(['<', ';', ' ']).next()).any(|class| class == name)
    };
    let first = mistakes.iter().next().filter(|first| first.message().starts_with("unknown")).cloned();
    let first = first.filter(|first| first.span().is_some_and(|span| is_class(sources.text(span))));
    match first.filter(|_| !sources.files.iter().any(|file| file.is_builtin)) {
        Some(first) => first.help("a description starts with `include \"prelude.td\"`").into(),
        None => mistakes,
    }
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
