//! A target's reference, as a page that needs no server. The page is fixed; all that the description says is data,
//! which a script shows as text.

mod instructions;
mod matrix;

use isel_dsl::Span;
use serde_json::{Value, json};

use crate::Described;
use crate::described::members;

/// The name and the text of each file. The matrix starts at `chip`.
pub fn files(described: &Described, chip: Option<&str>) -> Result<[(&'static str, String); 4], String> {
    let target = &described.model.target;
    if let Some(chip) = chip.filter(|&wanted| described.chips().all(|own| own != wanted)) {
        let known = Vec::from_iter(described.chips()).join(", ");
        let known = if known.is_empty() { "none" } else { &known };
        return Err(format!("the description has no chip `{chip}`; it has {known}"));
    }
    let files = described
        .sources
        .files
        .iter()
        .zip(0..)
        .map(|(file, index)| json!({ "path": described.path(index), "text": file.text }));
    let features = target.features.iter().enumerate().map(|(index, feature)| {
        let def = described.records.find(&feature.name);
        let condition = def.and_then(|def| def.field("Condition")).map(|field| described.readable(field.0));
        let place = def.map(|def| place(described, def.span()));
        json!({ "name": described.feature_name(index), "text": feature.text, "condition": condition, "place": place })
    });
    let (chips, matrices) = matrix::all(described);
    let data = json!({
        "name": described.name(), "files": files.collect::<Value>(), "features": features.collect::<Value>(),
        "instructions": instructions::all(described), "modifiers": instructions::modifiers(described),
        "chips": chips, "chip": chip, "matrices": matrices,
    });
    Ok([
        ("index.html", include_str!("index.html").into()),
        ("reference.css", include_str!("reference.css").into()),
        ("reference.js", include_str!("reference.js").into()),
        ("target.js", format!("const target = {data};\n")),
    ])
}

/// The index of the file, and the line.
fn place(described: &Described, span: Span) -> Value {
    json!([span.file, described.sources.line(span)])
}

fn features(mask: u128) -> Value {
    members(mask).collect()
}
