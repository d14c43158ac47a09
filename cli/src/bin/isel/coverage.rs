//! `isel coverage`.

use std::path::{Path, PathBuf};

use clap::Parser;
use isel_workbench::Coverage;

use crate::flags::Flags;
use crate::report::{self, Failure, Format};
use crate::{arguments, builtin, files};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files of LLVM text or bitcode, or folders of them. Each file is compiled on its own
    #[arg(required_unless_present = "runs")]
    inputs: Vec<PathBuf>,
    /// Also compile as each line of this file says: its inputs, and options of its own
    #[arg(long, value_name = "FILE")]
    runs: Option<PathBuf>,
    /// Name every unused rule, and not just the first few of each line
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Parser)]
#[command(name = "", no_binary_name = true, args_override_self = true)]
struct Run {
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(Arguments { inputs, runs, all, flags }: &Arguments, format: Format) -> Result<(), Failure> {
    let (inputs, runs) =
        (files::within(inputs, &["ll", "bc"])?, runs.as_deref().map(read_runs).transpose()?.unwrap_or_default());
    let alone = inputs.iter().map(|input| (flags, std::slice::from_ref(input)));
    let (targets, mut coverages, mut refused) = (builtin::all(), [None, None], 0);
    for (flags, inputs) in alone.chain(runs.iter().map(|run| (&run.flags, &run.inputs[..]))) {
        // What an input used before it was refused counts, since a refusal may be a rule too.
        let (traces, error) = flags.trace(inputs)?;
        if let Some(error) = error {
            let cause = error.message().lines().next().unwrap_or_default();
            report::note(&format!("{} is refused: {cause}", inputs[0].display()), format);
            refused += 1;
        }
        for (target, coverage) in targets.iter().zip(&mut coverages) {
            for trace in traces.functions.values().filter(|trace| target.has_made(trace)) {
                let described = target.described()?;
                coverage.get_or_insert_with(|| Coverage::new(described)).add(trace);
            }
        }
    }
    let reports: Vec<String> = coverages.iter().flatten().map(|coverage| coverage.report(*all)).collect();
    match inputs.len() + runs.len() {
        0 => Err(String::from("there is no .ll or .bc file to compile").into()),
        all if reports.is_empty() => {
            Err(format!("no function was compiled; {refused} of {all} inputs were refused").into())
        }
        _ => files::print(reports.join("\n").as_bytes()),
    }
}

fn read_runs(path: &Path) -> Result<Vec<Run>, Failure> {
    let (name, bytes) = files::read_named(path)?;
    let text = String::from_utf8_lossy(&bytes);
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).zip(1..);
    let lines = lines.filter(|line| !line.0.is_empty() && !line.0.starts_with('#'));
    let run = |(line, number): (&str, usize)| {
        let words = shlex::split(line).ok_or(format!("{name}:{number}: a quote is not closed"))?;
        Run::try_parse_from(arguments::normalise(words.into_iter().map(Into::into))).map_err(|error| {
            let cause = error.to_string();
            format!("{name}:{number}: {}", cause.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default())
        })
    };
    Ok(lines.map(run).collect::<Result<_, String>>()?)
}
