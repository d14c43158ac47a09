//! The `isel` command.

mod arguments;
mod builtin;
mod check;
mod compile;
mod coverage;
mod description;
mod doc;
mod dump;
mod explain;
mod files;
mod flags;
mod fmt;
mod report;
mod targets;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use report::{Failure, Format};

/// Compiles LLVM IR to NVIDIA PTX or AMD R600 code, without LLVM.
#[derive(Parser)]
#[command(name = "isel", version, after_help = EXAMPLE)]
struct Command {
    #[command(subcommand)]
    action: Action,
    /// How errors are written to standard error
    #[arg(long, global = true, value_name = "FORMAT", default_value = "human", display_order = 100)]
    message_format: Format,
}

const EXAMPLE: &str = "Example:\n  isel compile -mcpu=sm_80 kernel.ll -o kernel.ptx";

// The options of a command are set up only if it is the one that runs.
#[derive(Subcommand)]
#[command(defer = true)]
enum Action {
    /// Compile LLVM IR to assembly
    ///
    /// Options are spelt as llc spells them, with one dash or two.
    #[command(args_override_self = true, after_help = EXAMPLE)]
    Compile(compile::Arguments),
    /// Show the rules that each instruction of the input went through, or why a rule did not apply
    #[command(args_override_self = true)]
    Explain(explain::Arguments),
    /// List the rules that a set of inputs never uses
    #[command(args_override_self = true)]
    Coverage(coverage::Arguments),
    /// List the chips and the features of each target
    Targets {
        /// Show only this target, or this chip and the features that it has
        chip: Option<String>,
    },
    /// Check a target description as its build script would, and write nothing
    Check(description::Description),
    /// Prove with z3 that a description's rules keep the meaning of what they match
    Verify(verify::Arguments),
    /// Evaluate a .td file and write its records
    Dump(dump::Arguments),
    /// Rewrite .td files in the standard style
    Fmt(fmt::Arguments),
    /// Write a target's reference as web pages
    Doc(doc::Arguments),
    /// Run the language server for .td files on standard input and output
    Lsp {
        #[command(flatten)]
        preprocessor: description::Preprocessor,
        /// Some editors pass this to every server
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Write the script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

fn run(action: &Action, format: Format) -> Result<(), Failure> {
    match action {
        Action::Compile(arguments) => compile::run(arguments),
        Action::Explain(arguments) => explain::run(arguments),
        Action::Coverage(arguments) => coverage::run(arguments, format),
        Action::Targets { chip } => targets::run(chip.as_deref()),
        Action::Check(description) => check::run(description, format),
        Action::Verify(arguments) => verify::run(arguments, format),
        Action::Dump(arguments) => dump::run(arguments, format),
        Action::Fmt(arguments) => fmt::run(arguments),
        Action::Doc(arguments) => doc::run(arguments, format),
        Action::Lsp { preprocessor, .. } => {
            isel_workbench::lsp::serve(preprocessor.options()).map_err(|cause| cause.to_string().into())
        }
        Action::Completions { shell } => {
            let mut script = vec![];
            clap_complete::generate(*shell, &mut Command::command(), "isel", &mut script);
            files::print(&script)
        }
    }
}

fn main() -> ExitCode {
    let words = arguments::normalise(std::env::args_os());
    let (result, format) = match Command::try_parse_from(&words) {
        Ok(Command { action, message_format }) => (run(&action, message_format), message_format),
        Err(error) if error.use_stderr() => {
            let wants_json = words.iter().any(|word| word == "--message-format=json")
                || words.windows(2).any(|pair| pair == ["--message-format", "json"]);
            (Err(Failure::Usage(error)), if wants_json { Format::Json } else { Format::Human })
        }
        Err(help) => (files::printed(help.print()), Format::Human),
    };
    result.map_err(|failure| failure.show(format)).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
