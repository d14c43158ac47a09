//! Input and output. A file is replaced only by a whole new one.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::report::Failure;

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
pub fn read_named(path: &Path) -> Result<(String, Vec<u8>), Failure> {
    let name = if is_standard_stream(path) { "<stdin>".into() } else { path.to_string_lossy().into_owned() };
    let bytes = read(path).map_err(|cause| format!("cannot read {name}: {cause}"))?;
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

pub fn unwritable(path: &Path, cause: io::Error) -> Failure {
    format!("cannot write {}: {cause}", path.display()).into()
}

pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    stream(path, |out| out.write_all(bytes))
}

/// Like [`write`], for output that `fill` makes piece by piece.
pub fn stream(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    if is_standard_stream(path) {
        let mut out = io::stdout().lock();
        return fill(&mut out).and_then(|()| out.flush());
    }
    let existing = fs::metadata(path).ok();
    // These name a file that somebody else has open, and may have written to.
    if ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|name| path.starts_with(name)) {
        return if path == Path::new("/dev/stdout") {
            stream(Path::new("-"), fill)
        } else {
            fill(&mut fs::File::options().append(true).open(path)?)
        };
    }
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) || path.is_symlink() && existing.is_none() {
        return fill(&mut fs::File::create(path)?);
    }
    // A link stays a link, and what it names is replaced.
    let path = if path.is_symlink() { path.canonicalize()? } else { path.to_owned() };
    let create = |name: &Path| fs::File::create_new(name);
    let mut file = tempfile::Builder::new().make_in(path.parent().unwrap_or(Path::new("")), create)?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    fill(&mut file)?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Writes a report to standard output. A reader such as `head` may stop early.
pub fn print(text: &[u8]) -> Result<(), Failure> {
    match write(Path::new("-"), text) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(unwritable(Path::new("the output"), cause)),
        _ => Ok(()),
    }
}
