//! The arguments that name a target description, and its loading.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use isel_dsl::{Diagnostics, Options, Records, Sources};

use crate::report::{self, Failure, Format};

#[derive(clap::Args)]
pub struct Description {
    /// The .td file
    pub file: PathBuf,
    #[command(flatten)]
    pub preprocessor: Preprocessor,
}

#[derive(clap::Args)]
pub struct Preprocessor {
    /// Look for included files in this folder too
    #[arg(short = 'I', value_name = "DIR")]
    include_folders: Vec<PathBuf>,
    /// Define a macro of the preprocessor
    #[arg(short = 'D', value_name = "NAME")]
    defines: Vec<String>,
}

impl Preprocessor {
    /// The prelude is among the files that can be included.
    pub fn options(&self) -> Options {
        let (include_folders, defines) = (self.include_folders.clone(), self.defines.clone());
        Options { include_folders, defines, builtins: isel_gen::prelude(), unsaved: vec![] }
    }
}

impl Description {
    /// Loads the description, shows what its `dump` statements say, and hands it to `then`.
    pub fn with_records<T>(
        &self,
        format: Format,
        then: impl FnOnce(&Records, &Sources) -> Result<T, Diagnostics>,
    ) -> Result<T, Failure> {
        let mut sources = Sources::default();
        // The process is about to end, and freeing the records one by one would take a good part of its time.
        let records = isel_dsl::load(&self.file, &self.preprocessor.options(), &mut sources).map(ManuallyDrop::new);
        report::dumps(&sources, format);
        records.and_then(|records| then(&records, &sources)).map_err(|mistakes| Failure::Description(mistakes, sources))
    }
}
