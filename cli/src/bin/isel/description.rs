//! The arguments that name a target description, for `check` and `dump`.

use std::io::Write;
use std::path::PathBuf;

use isel_dsl::{Options, Sources, Span};

#[derive(clap::Args)]
pub struct Description {
    /// The .td file
    pub file: PathBuf,
    /// Look for included files in this folder too
    #[arg(short = 'I', value_name = "DIR")]
    include_folders: Vec<PathBuf>,
    /// Define a macro of the preprocessor
    #[arg(short = 'D', value_name = "NAME")]
    defines: Vec<String>,
}

impl Description {
    /// The prelude is among the files that can be included.
    pub fn options(&self) -> Options {
        let (include_folders, defines) = (self.include_folders.clone(), self.defines.clone());
        Options { include_folders, defines, builtins: isel_gen::prelude(), unsaved: vec![] }
    }
}

/// Shows what the `dump` statements said.
pub fn show_dumps(dumps: &[(Span, String)], sources: &Sources) {
    for (span, text) in dumps {
        // A note that cannot be shown is no reason to fail.
        let _ = writeln!(std::io::stderr(), "{}: note: {text}", sources.place(*span));
    }
}
