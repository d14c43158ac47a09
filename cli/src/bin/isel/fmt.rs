//! `isel fmt`.

use std::path::{Path, PathBuf};

use isel_dsl::{Diagnostic, File, Sources, Span};

use crate::files;
use crate::report::Failure;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files to rewrite, folders whose .td files to rewrite, or - to filter standard input
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Write nothing, and fail if a file would change
    #[arg(long)]
    check: bool,
}

pub fn run(Arguments { paths, check }: &Arguments) -> Result<(), Failure> {
    let files = files::within(paths, &["td"])?;
    Failure::all(files.iter().filter_map(|path| format(path, *check).err()).collect())
}

fn format(path: &Path, only_checks: bool) -> Result<(), Failure> {
    let (name, bytes) = files::read_named(path)?;
    let old =
        String::from_utf8(bytes.to_vec()).map_err(|cause| format!("cannot read {name}: it is not UTF-8: {cause}"))?;
    let mut sources = Sources::default();
    let new = match isel_dsl::format(File { path: name.into(), text: old.clone(), is_builtin: false }, &mut sources) {
        Ok(new) => new,
        Err(mistakes) => return Err(Failure::Description(mistakes, sources)),
    };
    if only_checks && new != old {
        Err(Failure::Description(first_change(&sources.files[0].text, &new).into(), sources))
    } else if !only_checks && (new != old || files::is_standard_stream(path)) {
        files::write(path, new.as_bytes()).map_err(|cause| files::unwritable(path, cause))
    } else {
        Ok(())
    }
}

fn first_change(old: &str, new: &str) -> Diagnostic {
    let new = new.trim_start_matches('\u{feff}');
    let at = old.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count());
    let line = new[..at].rfind('\n').map_or(0, |end| end + 1);
    Diagnostic::new(Span { file: 0, start: at as u32, end: at as u32 }, "this file is not formatted")
        .help(format!("`isel fmt` makes this line `{}`", new[line..].lines().next().unwrap_or_default()))
}
