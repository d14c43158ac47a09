//! The mistakes of `isel check`, each in the file that has it.

use std::collections::BTreeMap;

use isel_dsl::{Diagnostic, Span};
use serde_json::{Value, json};

use super::places;
use super::workspace::{Analysis, Workspace};

const ERROR: u8 = 1;
const INFORMATION: u8 = 3;

/// What to publish for each open file, each that has mistakes, and each in `published`, which had some.
pub fn all(workspace: &mut Workspace, published: &mut Vec<String>) -> Vec<Value> {
    let mut files: BTreeMap<String, Vec<Value>> = published.drain(..).map(|uri| (uri, vec![])).collect();
    for analysis in workspace.checked() {
        let notes = analysis.sources.dumps.iter().map(|(span, text)| (*span, item(analysis, *span, INFORMATION, text)));
        for (span, item) in analysis.mistakes.iter().map(|mistake| error(analysis, mistake)).chain(notes) {
            let items = files.entry(analysis.uris[span.file as usize].clone()).or_default();
            items.extend((!items.contains(&item)).then_some(item));
        }
    }
    workspace.open_uris().for_each(|uri| _ = files.entry(uri.into()).or_default());
    published.extend(files.iter().filter(|file| !file.1.is_empty()).map(|file| file.0.clone()));
    files.into_iter().map(|(uri, items)| json!({ "uri": uri, "diagnostics": items })).collect()
}

fn item(analysis: &Analysis, span: Span, severity: u8, message: &str) -> Value {
    json!({ "range": places::range(&analysis.sources, span), "severity": severity, "source": "isel", "message": message })
}

/// It goes to its first place outside the prelude. One with no place goes to the start of the main file.
fn error(analysis: &Analysis, mistake: &Diagnostic) -> (Span, Value) {
    let labels = mistake.labels().iter().map(|(span, label)| (*span, label.as_str()));
    let mut places: Vec<(Span, &str)> =
        labels.chain(mistake.trail().iter().map(|&span| (span, "instantiated here"))).collect();
    let own = places.iter().position(|place| !analysis.sources.file(place.0).is_builtin).unwrap_or(0);
    let (span, label) = if places.is_empty() { Default::default() } else { places.remove(own) };
    let lines = [mistake.message(), label].into_iter().chain(mistake.advice().iter().map(String::as_str));
    let mut item = item(analysis, span, ERROR, &lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n"));
    let related = |&(span, label): &(Span, &str)| json!({ "location": analysis.location(span), "message": if label.is_empty() { "here" } else { label } });
    item["relatedInformation"] = places.iter().map(related).collect();
    (span, item)
}
