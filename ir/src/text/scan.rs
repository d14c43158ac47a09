//! The ends of space, comments and brackets.

/// What follows the space and the comments that `text` starts with.
#[inline(never)]
pub(super) fn after_space(mut text: &[u8]) -> &[u8] {
    loop {
        text = match text {
            // The comment after a label is far to the right.
            [b' ', ..] if let Some(chunk) = text.first_chunk() => {
                &text[(u128::from_le_bytes(*chunk) ^ u128::from_le_bytes([b' '; 16])).trailing_zeros() as usize / 8..]
            }
            [b' ' | b'\n' | b'\t' | b'\r', rest @ ..] => rest,
            [b';' | b'/', ..] if let Some(end) = comment_end(text, 0) => &text[end..],
            _ => return text,
        };
    }
}

fn comment_end(text: &[u8], at: usize) -> Option<usize> {
    match &text[at..] {
        [b';', rest @ ..] => Some(at + 1 + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())),
        [b'/', b'*', rest @ ..] => memchr::memmem::find(rest, b"*/").map(|length| at + length + 4),
        _ => None,
    }
}

/// The end of the brackets that `text` starts with. Those in strings and comments do not count.
pub(super) fn brackets_end(text: &[u8], open: u8, close: u8) -> Option<usize> {
    let (mut at, mut depth, mut mark) = (0, 0usize, 0);
    loop {
        if mark < at {
            mark = at + memchr::memchr3(open, close, b'"', &text[at..])?;
        }
        // Most comments hide nothing that matters, so they are looked for only on the line of something that does.
        let found = memchr::memchr(b'/', &text[at..mark]).map_or(mark, |distance| at + distance);
        let before = &text[at..found];
        let comment = memchr::memrchr3(b';', b'\n', b'\r', before).filter(|&last| before[last] == b';');
        at = match text[found] {
            _ if let Some(start) = comment => comment_end(text, at + start)?,
            b'/' => comment_end(text, found).unwrap_or(found + 1),
            b'"' => found + memchr::memchr(b'"', &text[found + 1..])? + 2,
            byte => {
                depth = if byte == open { depth + 1 } else { depth - 1 };
                if depth == 0 {
                    return Some(found + 1);
                }
                found + 1
            }
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_in_strings_and_comments_do_not_count() {
        for inside in
            ["", "{}", "\"}\"", "; }\n", "; \"\r", "/* }\n } */", "; /*\n", "\";\" {}", "/* ; */ {}", "a/b ;;}\n"]
        {
            let text = format!("{{ {inside} }}");
            assert_eq!(brackets_end(format!("{text} }} */").as_bytes(), b'{', b'}'), Some(text.len()), "{text}");
        }
        for open in ["{", "{ ; }", "{ \"}", "{ { }", "{ /* } */"] {
            assert_eq!(brackets_end(open.as_bytes(), b'{', b'}'), None, "{open}");
        }
    }
}
