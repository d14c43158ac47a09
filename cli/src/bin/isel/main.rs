//! The `isel` command.

mod arguments;
mod check;
mod compile;
mod description;
mod dump;
mod files;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Compiles LLVM IR to NVIDIA PTX, without LLVM.
#[derive(Parser)]
#[command(name = "isel", version, after_help = "Example:\n  isel compile -mcpu=sm_80 kernel.ll -o kernel.ptx")]
struct Command {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    Compile(compile::Arguments),
    Check(check::Arguments),
    Dump(dump::Arguments),
}

fn main() -> ExitCode {
    let result = match Command::try_parse_from(arguments::normalise(std::env::args_os())) {
        Ok(Command { action: Action::Compile(arguments) }) => compile::run(&arguments),
        Ok(Command { action: Action::Check(arguments) }) => check::run(&arguments),
        Ok(Command { action: Action::Dump(arguments) }) => dump::run(&arguments),
        Err(error) if error.use_stderr() => Err(error.to_string()),
        Err(help) => help.print().map_err(|cause| format!("error: cannot write the help: {cause}")),
    };
    let Err(message) = result else { return ExitCode::SUCCESS };
    // If even this fails, the exit status is all that is left to say.
    let _ = writeln!(std::io::stderr(), "{}", message.trim_end());
    ExitCode::FAILURE
}
