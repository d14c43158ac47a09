//! Input and output. A file is replaced only by a whole new one.

use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    if !is_standard_stream(path) {
        return fs::read(path);
    }
    let mut bytes = vec![];
    io::stdin().read_to_end(&mut bytes).map(|_| bytes)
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
