//! Where code goes while a module is still being compiled.

use std::fs::File;
use std::io::{self, Seek, Write};

use isel_ir::{Error, ErrorKind, Result};

/// Bytes are handed on once there are so many.
const PIECE_BYTES: usize = 128 << 10;

/// Takes code piece by piece, so that a large module's need not all be in memory.
pub trait Sink: Write + Send {
    /// Drops all that has been written. A target may start again, as when the code turns out to need a later PTX.
    fn restart(&mut self) -> io::Result<()>;
}

impl Sink for Vec<u8> {
    fn restart(&mut self) -> io::Result<()> {
        self.clear();
        Ok(())
    }
}

impl Sink for File {
    fn restart(&mut self) -> io::Result<()> {
        // Some file systems flush a file that has been truncated when it is closed, which is slow.
        if self.metadata()?.len() > 0 {
            self.set_len(0)?;
        }
        self.rewind()
    }
}

/// One attempt at filling a [`Sink`].
pub struct Stream<'s> {
    sink: &'s mut dyn Sink,
    /// What the sink has not yet been given.
    pub pending: Vec<u8>,
}

impl<'s> Stream<'s> {
    pub fn new(sink: &'s mut dyn Sink) -> Result<Stream<'s>> {
        sink.restart().map_err(unwritten).map(|()| Stream { sink, pending: vec![] })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        if self.pending.len() + bytes.len() > PIECE_BYTES {
            self.flush()?;
        }
        if bytes.len() > PIECE_BYTES {
            return self.sink.write_all(bytes).map_err(unwritten);
        }
        self.pending.extend_from_slice(bytes);
        Ok(())
    }

    pub fn flush(&mut self) -> Result<()> {
        self.sink.write_all(&self.pending).map_err(unwritten).map(|()| self.pending.clear())
    }
}

fn unwritten(cause: io::Error) -> Error {
    Error::new(ErrorKind::Output, None, cause.to_string())
}
