//! `isel targets`.

use crate::report::Failure;
use crate::{builtin, files};

pub fn run(chip: Option<&str>) -> Result<(), Failure> {
    let mut parts = vec![];
    for target in builtin::all() {
        let chip = chip.filter(|name| !["nvptx", "nvptx64", "r600"].contains(name) || !target.triple.starts_with(name));
        let tables = isel_workbench::chips_and_features(target.described()?, chip);
        parts.extend(tables.map(|tables| format!("{}\n\n{tables}", target.triple)));
    }
    if parts.is_empty() {
        return Err(format!("no target has the chip `{}`; `isel targets` lists them", chip.unwrap_or_default()).into());
    }
    files::print(parts.join("\n").as_bytes())
}
