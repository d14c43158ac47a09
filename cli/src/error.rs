//! Errors, with their place in the input.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::ErrorKind;

/// Why compilation failed. It displays as a compiler's message does, with the line of input that it is about.
/// With `{:#}` it has a terminal's colours.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    place: Option<Place>,
    /// The line of text before the place, and from it on.
    line: (String, String),
}

/// Where an [`Error`] is.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Place {
    /// The name that the input was given.
    pub input: String,
    /// The line and the column, counted from 1, in an input of text.
    pub line_and_column: Option<(usize, usize)>,
    /// The function, in bitcode or a built program.
    pub function: Option<String>,
}

impl Error {
    pub(crate) fn new(cause: &isel_ir::Error, place: Option<Place>) -> Error {
        Error(Box::new(Details { kind: cause.kind(), message: cause.to_string(), place, line: Default::default() }))
    }

    /// An error at the end of `before`, in a text that goes on with `after`.
    pub(crate) fn in_text(cause: &isel_ir::Error, input: &str, (before, after): (&[u8], &[u8])) -> Error {
        let is_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let left = String::from_utf8_lossy(before.rsplit(is_break).next().unwrap_or_default()).replace('\u{feff}', "");
        let right = String::from_utf8_lossy(after.split(is_break).next().unwrap_or_default()).into_owned();
        let pairs = before.windows(2).filter(|pair| pair == b"\r\n").count();
        let line_and_column =
            Some((1 + before.iter().filter(|byte| is_break(byte)).count() - pairs, 1 + left.chars().count()));
        let mut error = Error::new(cause, Some(Place { input: input.into(), line_and_column, function: None }));
        error.0.line = (left, right);
        error
    }

    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause. Any lines after the first are notes, such as the position in the program's own source.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where it is; none for a wrong option.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Details { kind, message, place, line: (left, right) } = &*self.0;
        let mut lines = message.lines();
        let title = format!(
            "{}{}",
            if *kind == ErrorKind::Internal { "internal fault: " } else { "" },
            lines.next().unwrap_or_default()
        );
        let (mut group, text) = (Group::with_title(Level::ERROR.primary_title(title)), format!("{left}{right}"));
        match place {
            Some(Place { input, line_and_column: Some((line, _)), .. }) => {
                let marked = AnnotationKind::Primary.span(left.len()..text.ceil_char_boundary(left.len() + 1));
                group = group.element(Snippet::source(&text).path(input).line_start(*line).annotation(marked));
            }
            Some(Place { input, function: Some(function), .. }) => {
                group = group.element(Level::NOTE.message(format!("in `@{function}` of {input}")))
            }
            Some(Place { input, .. }) => group = group.element(Level::NOTE.message(format!("in {input}"))),
            None => {}
        }
        let renderer = if f.alternate() { Renderer::styled() } else { Renderer::plain() };
        f.write_str(&renderer.render(&[group.elements(lines.map(|note| Level::NOTE.message(note)))]))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}\n{self}", self.0.kind)
    }
}

impl std::error::Error for Error {}
