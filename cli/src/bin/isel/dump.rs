//! `isel dump`.

use std::path::PathBuf;

use isel_dsl::Sources;

use crate::description::{Description, show_dumps};
use crate::files;

/// Evaluate a .td file and write its records
#[derive(clap::Args)]
pub struct Arguments {
    /// Write the format of `llvm-tblgen --dump-json`
    #[arg(long, required = true)]
    json: bool,
    #[command(flatten)]
    description: Description,
    /// Where to write; `-` is standard output
    #[arg(short, value_name = "OUT", default_value = "-")]
    output: PathBuf,
}

pub fn run(Arguments { description, output, .. }: &Arguments) -> Result<(), String> {
    let mut sources = Sources::default();
    let records = isel_dsl::load(&description.file, &description.options(), &mut sources);
    show_dumps(&sources.dumps, &sources);
    // The process is about to end, and freeing the records one by one would take a good part of its time.
    let records = std::mem::ManuallyDrop::new(records.map_err(|mistakes| mistakes.render(&sources))?);
    files::stream(output, |out| records.write_json(&sources, out))
        .map_err(|cause| format!("error: cannot write {}: {cause}", output.display()))
}
