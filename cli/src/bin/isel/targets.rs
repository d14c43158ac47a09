//! `isel targets`.

use isel_workbench::{chips_and_features, with_suggestion};

use crate::report::Failure;
use crate::{builtin, files};

/// `wanted` is a chip, or a target by its triple, its architecture or the name of its description.
pub fn run(wanted: Option<&str>) -> Result<(), Failure> {
    let (mut parts, mut known) = (vec![], vec![]);
    for target in builtin::all() {
        let described = target.described()?;
        let names =
            [target.triple, target.triple.split('-').next().unwrap_or_default(), &described.name()].map(String::from);
        let chip = described.chips().find(|&chip| Some(chip) == wanted);
        if chip.is_some() || wanted.is_none_or(|wanted| names.iter().any(|name| name == wanted)) {
            parts.push(format!("{}\n\n{}", target.triple, chips_and_features(described, chip)));
        }
        known.extend(names.into_iter().chain(described.chips().map(String::from)));
    }
    if let Some(wanted) = wanted.filter(|_| parts.is_empty()) {
        let message = format!("there is no target or chip `{wanted}`; `isel targets` lists them");
        return Err(with_suggestion(message, wanted, known.iter().map(String::as_str)).into());
    }
    files::print(parts.join("\n").as_bytes())
}
