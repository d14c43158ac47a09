//! `isel explain`.

use std::path::PathBuf;

use isel_workbench::{Explanation, with_suggestion};

use crate::flags::Flags;
use crate::report::Failure;
use crate::{builtin, files};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files of LLVM text or bitcode, which are linked into one module; or - for standard input
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    /// Explain only this function
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Say what stopped a rule, given by its name or as FILE.td:LINE
    #[arg(long, value_name = "RULE")]
    why_not: Option<String>,
    /// Write each function's graph for Graphviz, with a cluster for each match
    #[arg(long, conflicts_with = "why_not")]
    dot: bool,
    #[command(flatten)]
    flags: Flags,
}

/// A compile that fails is explained as far as it got.
pub fn run(Arguments { inputs, function, why_not, dot, flags }: &Arguments) -> Result<(), Failure> {
    let (traces, error) = flags.trace(inputs)?;
    let (function, targets) = (function.as_deref().map(|name| name.trim_start_matches('@')), builtin::all());
    let mut wanted: Vec<_> =
        traces.functions.values().filter(|trace| function.is_none_or(|name| name == trace.name)).collect();
    wanted.sort_by_key(|trace| trace.place);
    if let Some(target) = targets.iter().find(|target| wanted.iter().any(|trace| target.has_made(trace))) {
        let explanation = Explanation::new(target.described()?, &traces);
        let rules = why_not.as_ref().map(|name| explanation.rules_called(name)).transpose()?;
        let parts = wanted.iter().filter_map(|trace| match &rules {
            Some(rules) => explanation.why_not(trace, rules),
            None if *dot => Some(explanation.dot(trace)),
            None => Some(explanation.listing(trace)),
        });
        let text = parts.collect::<Vec<_>>().join("\n");
        let text = rules.filter(|_| text.is_empty()).map_or(text, |rules| explanation.nothing_to_match(&rules));
        files::print(text.as_bytes())?;
    } else if let (Some(name), None) = (function, &error) {
        let known = || traces.functions.values().map(|trace| trace.name.as_str());
        let listed: String = known().take(20).map(|name| format!(" @{}", name.escape_debug())).collect();
        let message =
            format!("no function `@{name}` was compiled; one that is always inlined is not\nthese were:{listed}");
        return Err(with_suggestion(message, name, known()).into());
    } else if error.is_none() {
        return Err(String::from("no function was compiled").into());
    }
    error.map_or(Ok(()), |error| Err(error.into()))
}
