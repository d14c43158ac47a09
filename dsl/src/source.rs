//! The text of a description, and places in it.

use std::ops::Range;
use std::path::PathBuf;

/// A range of bytes in one of the [`Sources`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug, Default)]
pub struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub(crate) fn new(file: u32, range: Range<usize>) -> Span {
        Span { file, start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub(crate) fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }
}

#[derive(Debug)]
pub struct File {
    pub path: PathBuf,
    pub text: String,
    /// Whether the text came from [`Options::builtins`](crate::Options::builtins) instead of the disk.
    pub is_builtin: bool,
}

/// Every file that was read, in order.
#[derive(Debug, Default)]
pub struct Sources {
    pub files: Vec<File>,
    /// What the `dump` statements said, even if a mistake followed.
    pub dumps: Vec<(Span, String)>,
    /// For each file, where its lines end.
    line_ends: Vec<Vec<u32>>,
}

impl Sources {
    pub(crate) fn add(&mut self, file: File) -> u32 {
        self.line_ends.push(vec![]);
        self.files.push(file);
        self.files.len() as u32 - 1
    }

    pub(crate) fn set_text(&mut self, file: u32, text: String) {
        self.line_ends[file as usize] = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32).collect();
        self.files[file as usize].text = text;
    }

    pub fn text(&self, span: Span) -> &str {
        &self.file(span).text[span.range()]
    }

    pub fn file(&self, span: Span) -> &File {
        &self.files[span.file as usize]
    }

    /// The line on which `span` starts, counted from 1.
    pub fn line(&self, span: Span) -> usize {
        1 + self.line_ends[span.file as usize].partition_point(|&end| end < span.start)
    }

    /// The file's name, without its folder, and the line: `arithmetic.td:12`.
    pub fn place(&self, span: Span) -> String {
        let name = self.file(span).path.file_name().unwrap_or_default();
        format!("{}:{}", name.to_string_lossy(), self.line(span))
    }
}
