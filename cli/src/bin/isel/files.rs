//! Input and output. A file is replaced only by a whole new one.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use tempfile::NamedTempFile;

use crate::report::Failure;

/// An input of this size is mapped into memory.
const LARGE_BYTES: usize = 2 << 20;

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    if !is_standard_stream(path) {
        return fs::read(path);
    }
    let mut bytes = vec![];
    io::stdin().read_to_end(&mut bytes).map(|_| bytes)
}

/// How messages name an input, and its bytes.
pub fn read_named(path: &Path) -> Result<(String, Contents), Failure> {
    let name = if is_standard_stream(path) { "<stdin>".into() } else { path.to_string_lossy().into_owned() };
    let bytes = Contents::read(path).map_err(|cause| format!("cannot read {name}: {cause}"))?;
    Ok((name, bytes))
}

/// The paths, with each folder replaced by the files in it, at any depth, that have one of these extensions.
pub fn within(paths: &[PathBuf], extensions: &[&str]) -> Result<Vec<PathBuf>, Failure> {
    let mut files = vec![];
    // Hidden folders, and those that Cargo marks as its own, hold nobody's source.
    let is_source = |entry: &walkdir::DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.depth() == 0 || !is_hidden && !entry.path().join("CACHEDIR.TAG").exists()
    };
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        for entry in walkdir::WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_source) {
            let file = entry.map_err(|cause| format!("cannot read {}: {cause}", path.display()))?.into_path();
            let is_wanted = file.extension().is_some_and(|own| extensions.iter().any(|&wanted| own == wanted));
            files.extend((is_wanted && file.is_file()).then_some(file));
        }
    }
    Ok(files)
}

pub fn unwritable(path: &Path, cause: impl Display) -> Failure {
    format!("cannot write {}: {cause}", path.display()).into()
}

/// The bytes of an input that may be large.
pub enum Contents {
    Small(Vec<u8>),
    /// New pages for a copy would take a twentieth of the compile, and in a virtual machine at times a quarter.
    Large(Mmap),
}

impl Contents {
    pub fn read(path: &Path) -> io::Result<Contents> {
        let length = if is_standard_stream(path) { 0 } else { fs::metadata(path)?.len() };
        match i32::try_from(length).map(|length| length as usize) {
            Err(_) => Err(io::Error::other("it is larger than 2 GiB")),
            Ok(..LARGE_BYTES) => read(path).map(Contents::Small),
            // SAFETY: an input must not change while it is compiled, as the manual says. We never write one in place.
            #[allow(unsafe_code)]
            Ok(_) => unsafe { Mmap::map(&File::open(path)?) }.map(Contents::Large),
        }
    }
}

impl Deref for Contents {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Contents::Small(bytes) => bytes,
            Contents::Large(memory) => memory,
        }
    }
}

/// A temporary file that takes a path's place once it is whole, and is otherwise removed.
pub struct Replacement {
    pub file: NamedTempFile,
    path: PathBuf,
}

impl Replacement {
    /// None for a device, a pipe or another thing that must be written directly.
    pub fn of(path: &Path) -> io::Result<Option<Replacement>> {
        let existing = fs::metadata(path).ok();
        let is_special = existing.as_ref().map_or_else(|| path.is_symlink(), |existing| !existing.is_file());
        if is_special || is_standard_stream(path) || is_open_elsewhere(path) {
            return Ok(None);
        }
        // A link stays a link, and what it names is replaced.
        let path = if path.is_symlink() { path.canonicalize()? } else { path.to_owned() };
        let create = |name: &Path| File::create_new(name);
        let file = tempfile::Builder::new().make_in(path.parent().unwrap_or(Path::new("")), create)?;
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions())?;
        }
        Ok(Some(Replacement { file, path }))
    }

    pub fn finish(self) -> io::Result<()> {
        self.file.persist(self.path).map(drop).map_err(|failure| failure.error)
    }
}

/// Whether this names a file that somebody else has open, and may have written to.
fn is_open_elsewhere(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|name| path.starts_with(name))
}

pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    stream(path, |out| out.write_all(bytes))
}

/// Like [`write`], for output that `fill` makes piece by piece.
pub fn stream(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    if let Some(mut replacement) = Replacement::of(path)? {
        fill(&mut replacement.file).and_then(|()| replacement.finish())
    } else if is_standard_stream(path) || path == Path::new("/dev/stdout") {
        let mut out = io::stdout().lock();
        fill(&mut out).and_then(|()| out.flush())
    } else if is_open_elsewhere(path) {
        fill(&mut File::options().append(true).open(path)?)
    } else {
        fill(&mut File::create(path)?)
    }
}

/// Writes a report to standard output.
pub fn print(text: &[u8]) -> Result<(), Failure> {
    printed(write(Path::new("-"), text))
}

/// A reader such as `head` may stop early.
pub fn printed(result: io::Result<()>) -> Result<(), Failure> {
    match result {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(unwritable(Path::new("the output"), cause)),
        _ => Ok(()),
    }
}
