//! `isel doc`.

use std::path::PathBuf;

use isel_workbench::Described;

use crate::description::Description;
use crate::files;
use crate::report::{Failure, Format};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    description: Description,
    /// The folder to write to; open its index.html
    #[arg(short, value_name = "DIR")]
    output: PathBuf,
    /// The chip that the page starts with [default: the last]
    #[arg(long, value_name = "CHIP")]
    mcpu: Option<String>,
}

pub fn run(Arguments { description, output, mcpu }: &Arguments, format: Format) -> Result<(), Failure> {
    let (records, sources) = description.load(format)?;
    let pages = isel_workbench::doc::files(&Described::new(records, sources)?, mcpu.as_deref())?;
    // Somebody's own page is not ours to replace.
    let is_reference = output.join("reference.js").exists() && output.join("target.js").exists();
    if let Some((name, _)) = pages.iter().find(|page| !is_reference && output.join(page.0).exists()) {
        return Err(files::unwritable(&output.join(name), "it exists, and is not from `isel doc`"));
    }
    std::fs::create_dir_all(output).map_err(|cause| files::unwritable(output, cause))?;
    pages.iter().try_for_each(|(name, text)| {
        files::write(&output.join(name), text.as_bytes()).map_err(|cause| files::unwritable(&output.join(name), cause))
    })
}
