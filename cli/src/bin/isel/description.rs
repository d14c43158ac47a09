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
        Options { include_folders, defines, builtins: isel_gen::prelude(), ..Options::default() }
    }
}

impl Description {
    /// Also shows what its `dump` statements say.
    pub fn load(&self, format: Format) -> Result<(Records, Sources), Failure> {
        let mut sources = Sources::default();
        let records = isel_gen::load(&self.file, &Options { leaks: true, ..self.preprocessor.options() }, &mut sources);
        report::dumps(&sources, format);
        match records {
            Ok(records) => Ok((records, sources)),
            Err(mistakes) => Err((mistakes, sources).into()),
        }
    }

    pub fn with_records<T>(
        &self,
        format: Format,
        then: impl FnOnce(&Records, &Sources) -> Result<T, Diagnostics>,
    ) -> Result<T, Failure> {
        let (records, sources) = self.load(format)?;
        // The process is about to end, and freeing the records one by one would take a good part of its time.
        then(&ManuallyDrop::new(records), &sources).map_err(|mistakes| (mistakes, sources).into())
    }
}
