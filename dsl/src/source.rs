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
    /// One for each file.
    layouts: Vec<Layout>,
}

#[derive(Debug)]
struct Layout {
    line_ends: Vec<u32>,
    /// The `include` that names the file.
    site: Option<Span>,
}

impl Sources {
    pub(crate) fn add(&mut self, file: File, site: Option<Span>) -> u32 {
        self.layouts.push(Layout { line_ends: vec![], site });
        self.files.push(file);
        self.files.len() as u32 - 1
    }

    pub(crate) fn set_text(&mut self, file: u32, text: String) {
        self.layouts[file as usize].line_ends =
            memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32).collect();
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
        1 + self.layouts[span.file as usize].line_ends.partition_point(|&end| end < span.start)
    }

    /// Orders places as if each included file stood at its `include`.
    pub(crate) fn position(&self, span: Span) -> Vec<u32> {
        let places = std::iter::successors(Some(span), |inner| self.layouts[inner.file as usize].site);
        let mut offsets: Vec<u32> = places.map(|place| place.start).collect();
        offsets.reverse();
        offsets
    }

    /// The file's name, without its folder, and the line: `arithmetic.td:12`.
    pub fn place(&self, span: Span) -> String {
        let name = self.file(span).path.file_name().unwrap_or_default();
        format!("{}:{}", name.to_string_lossy(), self.line(span))
    }
}
