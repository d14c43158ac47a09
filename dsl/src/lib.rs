//! TableGen's record language: preprocessing, parsing and evaluation, with a source span on everything.
//!
//! This crate knows nothing about instructions. [`load`] turns a file into [`Records`].

mod ast;
mod diagnostic;
mod eval;
mod format;
mod index;
mod items;
#[cfg(feature = "json")]
mod json;
mod parse;
mod preprocess;
mod readable;
mod records;
mod source;
mod value;

use std::path::{Path, PathBuf};

pub use diagnostic::{Diagnostic, Diagnostics};
pub use format::format;
pub use index::{Declared, Index, Role};
pub use items::Items;
pub use records::{Def, Records};
pub use source::{File, Sources, Span};
use value::Names;
pub use value::{Bit, Dag, DagItem, Open, RecordId, Symbol, Value};

type Result<T> = std::result::Result<T, Diagnostic>;

/// Input beyond these is refused, so that a runaway description stops quickly.
mod limits {
    pub const NESTING: usize = 256;
    pub const INCLUDE_DEPTH: usize = 64;
    pub const FILES: usize = 10_000;
    pub const BITS: u32 = 65_536;
    pub const RECURSION: usize = 2_000;
    pub const STEPS: usize = 1 << 26;
    pub const LIST: usize = 1 << 20;
    pub const STRING: usize = 1 << 26;
    pub const RECORDS: usize = 1 << 20;
    /// Enough for the deepest recursion in a debug build. Untouched pages cost nothing.
    pub const STACK_BYTES: usize = 256 << 20;
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Where `include` looks after the including file's own folder.
    pub include_folders: Vec<PathBuf>,
    /// Macros that are defined from the start.
    pub defines: Vec<String>,
    /// Names and texts of files that `include` finds without the disk.
    pub builtins: Vec<(String, String)>,
    /// Texts that stand in for those on the disk, as an editor's unsaved ones do. The paths are canonical.
    pub unsaved: Vec<(PathBuf, String)>,
    /// Whether to leave the working memory unfreed, which saves time in a process that is about to end.
    pub leaks: bool,
}

impl Options {
    /// The file at `path`, as `include` would read it.
    pub fn read(&self, path: &Path) -> std::io::Result<File> {
        let canonical = self.unsaved.first().map(|_| path.canonicalize().unwrap_or_else(|_| path.to_owned()));
        let unsaved = self.unsaved.iter().find(|unsaved| Some(&unsaved.0) == canonical.as_ref());
        let text = unsaved.map_or_else(|| std::fs::read_to_string(path), |unsaved| Ok(unsaved.1.clone()))?;
        Ok(File { path: path.to_owned(), text, is_builtin: false })
    }
}

/// Evaluates the file at `path`. Every file that is read is added to `sources`, even on failure.
pub fn load(path: &Path, options: &Options, sources: &mut Sources) -> std::result::Result<Records, Diagnostics> {
    let file = options.read(path);
    let file = file.map_err(|cause| Diagnostic::without_place(format!("cannot read {}: {cause}", path.display())));
    load_file(file?, options, sources)
}

/// Like [`load`], for a file that is already in memory.
pub fn load_file(file: File, options: &Options, sources: &mut Sources) -> std::result::Result<Records, Diagnostics> {
    let (records, mistakes) = load_partly(file, options, sources, None);
    if mistakes.is_empty() { Ok(records) } else { Err(mistakes) }
}

/// The records that can be made in spite of the mistakes, for an editor. Syntax errors hide those of other kinds.
pub fn load_partly(
    file: File,
    options: &Options,
    sources: &mut Sources,
    index: Option<&mut Index>,
) -> (Records, Diagnostics) {
    let loaded = on_large_stack(|| {
        let (mut records, mut in_syntax) = (Records::default(), Diagnostics::default());
        preprocess::check_defines(options)?;
        let unit = preprocess::Preprocessor::new(options, sources).unit(file)?;
        grow_heap(sources.files.iter().map(|file| file.text.len()).sum());
        let statements = parse::parse(&unit, &mut records.names, &mut in_syntax);
        let (records, mistakes) = eval::evaluate(&statements, records, sources, options.leaks);
        index.into_iter().for_each(|index| *index = Index::new(&unit, &statements, &records));
        if options.leaks {
            std::mem::forget((unit, statements));
        }
        Ok((records, if in_syntax.is_empty() { mistakes } else { in_syntax }.sorted(sources)))
    });
    loaded.unwrap_or_else(|mistakes| (Records::default(), mistakes))
}

/// The names of the `!` operators.
pub fn operators<'a>() -> impl Iterator<Item = &'a str> {
    ast::OPERATORS.iter().map(|operator| operator.0)
}

/// The file and all that it includes, without parsing any.
pub fn included(file: File, options: &Options) -> Vec<File> {
    let mut sources = Sources::default();
    let _ = preprocess::Preprocessor::new(options, &mut sources).unit(file);
    sources.files
}

fn on_large_stack<T: Send>(
    work: impl FnOnce() -> std::result::Result<T, Diagnostics> + Send,
) -> std::result::Result<T, Diagnostics> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(limits::STACK_BYTES).spawn_scoped(scope, work);
        let thread = thread.map_err(|cause| Diagnostic::without_place(format!("cannot start a thread: {cause}")))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// glibc grows a thread's heap by one system call for each page, a twentieth of the whole time. It never takes that
/// back, so asking for the likely total in large pieces, which are not touched, saves nearly all of those calls.
fn grow_heap(source_bytes: usize) {
    const PIECE: usize = 120 << 10;
    let pieces = (source_bytes.saturating_mul(24) / PIECE).min(500);
    std::hint::black_box((0..pieces).map(|_| Vec::<u8>::with_capacity(PIECE)).collect::<Vec<_>>());
}
