//! `isel verify`.

use std::fmt::Write;
use std::io::{IsTerminal, Write as _};
use std::path::{Path, PathBuf};

use isel_dsl::{Diagnostics, Sources, Span};
use isel_gen::model::Rule;
use isel_gen::{Finding, Model, Outside, Solver, Verdict};

use crate::description::Description;
use crate::files;
use crate::report::{Failure, Format};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    description: Description,
    /// Prove only the rules of this file or line, as in `float.td` or `float.td:12`
    #[arg(long, value_name = "PLACE")]
    only: Vec<String>,
    /// How long the solver may take for one rule at one choice of types
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// The z3 to run
    #[arg(long, value_name = "PROGRAM", default_value = "z3")]
    solver: PathBuf,
}

const BAR_WIDTH: usize = 40;
const VERDICTS: [&str; 5] = ["proved", "refuted", "timed out", "outside the model", "unused"];

pub fn run(Arguments { description, only, timeout, solver }: &Arguments, format: Format) -> Result<(), Failure> {
    description.with_records(format, |records, sources| {
        let (model, solver) = (Model::read(records, sources)?, Solver { program: solver.clone(), seconds: *timeout });
        let is_at = |rule: &Rule, only: &str| {
            let ends = |&span: &Span| {
                let file = sources.file(span).path.display();
                [format!("{file}"), format!("{file}:{}", sources.line(span))]
                    .iter()
                    .any(|own| Path::new(own).ends_with(only))
            };
            rule.trail.iter().any(ends)
        };
        if let Some(place) = only.iter().find(|only| !model.rules.iter().any(|rule| is_at(rule, only))) {
            return Ok(Err(format!("there is no rule at {place}").into()));
        }
        let is_wanted = |rule: &Rule| only.is_empty() || only.iter().any(|only| is_at(rule, only));
        let findings = model.verify(sources, &solver, &is_wanted, &|done, all| {
            let filled = BAR_WIDTH * done / all;
            redraw(&format!("[{}{}] {done}/{all} rules", "#".repeat(filled), " ".repeat(BAR_WIDTH - filled)));
        });
        redraw("");
        let findings = match findings {
            Ok(findings) => findings,
            Err(cause) => return Ok(Err(format!("cannot run `{}`: {cause}", solver.program.display()).into())),
        };
        let (printed, mut mistakes) = (files::print(listing(&findings, sources).as_bytes()), vec![]);
        for finding in findings {
            if let Verdict::Refuted(mistake) = finding.verdict {
                mistakes.push(mistake);
            }
        }
        if mistakes.is_empty() { Ok(printed) } else { Err(Diagnostics::in_source_order(mistakes, sources)) }
    })?
}

/// Replaces the terminal's last line. A crate for progress bars would load libm, which slows the start of every command.
fn redraw(line: &str) {
    if std::io::stderr().is_terminal() {
        let _ = std::io::stderr().write_all(format!("\r\x1b[K{line}").as_bytes());
    }
}

fn listing(findings: &[Finding], sources: &Sources) -> String {
    let (mut text, mut counts) = (String::new(), [0; VERDICTS.len()]);
    for Finding { rule, pattern, verdict } in findings {
        let (index, detail) = match verdict {
            Verdict::Proved => (0, pattern.clone()),
            Verdict::Refuted(_) => (1, pattern.clone()),
            Verdict::TimedOut => (2, pattern.clone()),
            Verdict::Outside(why) => (3, format!("{pattern}; {}", reason(*why))),
            Verdict::Unused => (4, pattern.clone()),
        };
        counts[index] += 1;
        let _ = writeln!(text, "{:<17} {:<22} {detail}", VERDICTS[index], sources.place(rule.span));
    }
    let totals: Vec<String> =
        counts.iter().zip(VERDICTS).map(|(count, verdict)| format!("{count} {verdict}")).collect();
    format!("{text}\n{}\n", totals.join(", "))
}

fn reason(why: Outside) -> &'static str {
    match why {
        Outside::Effects => "memory or control flow",
        Outside::Opaque => "no stated meaning",
        Outside::Approximate => "approximate",
        Outside::Rust => "a Rust hook",
        Outside::Refusal => "a refusal",
    }
}
