//! Errors with their line of input.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::{Error, ErrorKind};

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
    let text = format!("{left}{right}");
    let marked = AnnotationKind::Primary.span(left.len()..text.ceil_char_boundary(left.len() + 1));
    Renderer::plain().render(&[group.element(Snippet::source(&text).path(name).line_start(line).annotation(marked))])
}
