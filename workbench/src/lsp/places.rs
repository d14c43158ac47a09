//! The protocol's names for files, and its positions, whose columns count UTF-16 units.

use std::path::{Path, PathBuf};

use isel_dsl::{Sources, Span};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// A buffer that is no file has its whole URI for a path.
pub fn path(uri: &str) -> PathBuf {
    let start = if cfg!(windows) { "file:///" } else { "file://" };
    canonical(Path::new(&*percent_decode_str(uri.strip_prefix(start).unwrap_or(uri)).decode_utf8_lossy()))
}

pub fn uri(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if cfg!(windows) { text.replace(r"\\?\", "/").replace('\\', "/") } else { text.into_owned() };
    format!("file://{}", utf8_percent_encode(&text, ESCAPED))
}

/// A position past the end of its line, or of the text, stands for that end.
pub fn offset(text: &str, position: &Value) -> u32 {
    let [line, column] = ["line", "character"].map(|key| position[key].as_u64().unwrap_or(0) as usize);
    let (mut at, mut units) = (text.split_inclusive('\n').take(line).map(str::len).sum::<usize>(), 0);
    for letter in text[at..].chars().take_while(|letter| !matches!(letter, '\r' | '\n')) {
        units += letter.len_utf16();
        if units > column {
            break;
        }
        at += letter.len_utf8();
    }
    at as u32
}

pub fn position(text: &str, line: usize, at: usize) -> Value {
    let before = text[..at].rsplit('\n').next().unwrap_or_default();
    json!({ "line": line, "character": before.encode_utf16().count() })
}

pub fn range(sources: &Sources, span: Span) -> Value {
    let at = |start: u32| position(&sources.file(span).text, sources.line(Span { start, ..span }) - 1, start as usize);
    json!({ "start": at(span.start), "end": at(span.end) })
}
