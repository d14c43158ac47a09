//! Errors with their line of input.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::{Error, ErrorKind};

/// How much of a long line is shown on each side of the place.
const CONTEXT_BYTES: usize = 100;

/// Shows an error as a compiler does: its cause, `name:line:column`, and the line of `input` that it is about.
pub fn report(error: &Error, name: &str, input: &[u8]) -> String {
    let message = match error.kind() {
        ErrorKind::Internal => format!("internal fault: {error}"),
        _ => error.to_string(),
    };
    let group = Group::with_title(Level::ERROR.primary_title(&message));
    let Some(offset) = error.offset() else { return Renderer::plain().render(&[group]) };
    let (before, after) = input.split_at(offset.min(input.len()));
    let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
    let is_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
    let left = String::from_utf8_lossy(before.rsplit(is_break).next().unwrap_or_default());
    let right = String::from_utf8_lossy(after.split(is_break).next().unwrap_or_default());
    let left = left.trim_start_matches('\u{feff}');
    let origin = Origin::path(name).line(line).char_column(1 + left.chars().count());
    let left = &left[left.floor_char_boundary(left.len().saturating_sub(CONTEXT_BYTES))..];
    let text = format!("{left}{}", &right[..right.floor_char_boundary(CONTEXT_BYTES)]);
    let marked = left.len()..text.ceil_char_boundary(left.len() + 1);
    let snippet = Snippet::source(&text).line_start(line).annotation(AnnotationKind::Primary.span(marked));
    Renderer::plain().render(&[group.element(origin).element(snippet)])
}
