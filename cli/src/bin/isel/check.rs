//! `isel check`.

use isel_dsl::Sources;

use crate::description::{Description, show_dumps};

/// Check a target description as its build script would, and write nothing
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    description: Description,
}

pub fn run(Arguments { description }: &Arguments) -> Result<(), String> {
    let mut sources = Sources::default();
    let result = isel_gen::check(&description.file, &description.options(), &mut sources);
    show_dumps(&sources.dumps, &sources);
    result.map_err(|mistakes| mistakes.to_string())
}
