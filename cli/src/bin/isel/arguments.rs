//! llc's way of writing options.

use std::ffi::OsString;

/// Gives a second dash to each long option that has only one, so that `-mcpu=sm_80` is `--mcpu=sm_80`.
pub fn normalise(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let (mut is_value, mut are_all_values) = (false, false);
    let normalised = arguments.map(|argument| {
        let text = argument.to_str().unwrap_or_default();
        let is_option = !std::mem::replace(&mut is_value, matches!(text, "-o" | "--o")) && !are_all_values;
        are_all_values |= text == "--";
        match text.as_bytes() {
            _ if !is_option => argument,
            [b'-', b'-', b'o'] | [b'-', b'-', b'o', b'=', ..] | [b'-', b'-', b'O', ..] => text[1..].into(),
            [b'-', b'a'..=b'z', b'a'..=b'z', ..] => format!("-{text}").into(),
            _ => argument,
        }
    });
    normalised.collect()
}
