//! `isel dump`.

use std::path::PathBuf;

use crate::description::Description;
use crate::files;
use crate::report::{Failure, Format};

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

pub fn run(Arguments { description, output, .. }: &Arguments, format: Format) -> Result<(), Failure> {
    let write = |records: &_, sources: &_| {
        Ok(files::stream(output, |out| isel_dsl::Records::write_json(records, sources, out)))
    };
    description.with_records(format, write)?.map_err(|cause| files::unwritable(output, cause))
}
