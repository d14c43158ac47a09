//! Tokens, read straight from the bytes. The cursor always rests on the first byte of the next token.

use std::borrow::Cow;

use super::scan;
use crate::{Error, Result, Text};

/// The bytes that may be part of a keyword, a name or a number.
static IS_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'-');
        byte += 1;
    }
    table
};

/// The bytes that are space, or may start a comment.
static MAY_BE_SPACE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = matches!(byte, b' ' | b'\n' | b'\t' | b'\r' | b';' | b'/');
        byte += 1;
    }
    table
};

#[derive(Clone, Copy)]
pub(super) struct Lexer<'a> {
    rest: &'a [u8],
    /// The place at which the text ends.
    end: u32,
}

impl<'a> Lexer<'a> {
    /// Starts at `place` in a text whose first byte has the place `base`.
    pub fn new(text: &'a [u8], base: u32, place: u32) -> Lexer<'a> {
        Lexer { rest: scan::after_space(&text[(place - base) as usize..]), end: base + text.len() as u32 }
    }

    /// Goes on at `place`, which is further on.
    pub fn at(self, place: u32) -> Lexer<'a> {
        Lexer::new(self.rest, self.place(), place)
    }

    #[inline]
    pub fn place(&self) -> u32 {
        self.end - self.rest.len() as u32
    }

    /// The byte so far ahead; zero past the end.
    #[inline]
    pub fn ahead(&self, distance: usize) -> u8 {
        self.rest.get(distance).copied().unwrap_or(0)
    }

    #[inline]
    pub fn peek(&self) -> u8 {
        self.ahead(0)
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    #[inline]
    fn from(&self, distance: usize) -> &'a [u8] {
        self.rest.get(distance..).unwrap_or_default()
    }

    /// Moves past a token of `length` bytes and the space after it.
    #[inline(always)]
    pub fn advance(&mut self, length: usize) {
        let rest = self.from(length);
        self.rest = match *rest {
            [b' ', next, ..] if !MAY_BE_SPACE[next as usize] => &rest[1..],
            [next, _, ..] if !MAY_BE_SPACE[next as usize] => rest,
            _ => after_line_or_space(rest),
        };
    }

    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        if found {
            self.advance(1);
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected_byte(byte)) }
    }

    #[cold]
    fn expected_byte(&self, byte: u8) -> Error {
        self.expected(&format!("`{}`", char::from(byte)))
    }

    #[cold]
    pub fn expected(&self, wanted: &str) -> Error {
        let rest = self.rest();
        let token = &rest[..(1 + self.word_from(1).len()).min(rest.len()).min(40)];
        let found = if rest.is_empty() { "the end of the file".into() } else { format!("`{}`", token.escape_ascii()) };
        Error::invalid(self.place(), format!("expected {wanted}, found {}", found.replace("\\\"", "\"")))
    }

    #[inline]
    pub fn word_from(&self, distance: usize) -> &'a [u8] {
        let rest = self.from(distance);
        &rest[..rest.iter().position(|&byte| !IS_WORD[byte as usize]).unwrap_or(rest.len())]
    }

    /// The next word, which is not taken.
    #[inline]
    pub fn word(&self) -> &'a [u8] {
        self.word_from(0)
    }

    #[inline]
    pub fn take_word(&mut self) -> &'a [u8] {
        let word = self.word();
        self.advance(word.len());
        word
    }

    #[inline(always)]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.rest().starts_with(word.as_bytes()) && !IS_WORD[self.ahead(word.len()) as usize];
        if found {
            self.advance(word.len());
        }
        found
    }

    #[inline(always)]
    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected_word(word)) }
    }

    #[cold]
    fn expected_word(&self, word: &str) -> Error {
        self.expected(&format!("`{word}`"))
    }

    /// The value and the length of the digits so far ahead. There may be 19, so that the value fits.
    #[inline]
    pub fn digits_from(&self, distance: usize) -> Option<(u64, usize)> {
        let (rest, mut value, mut length) = (self.from(distance), 0u64, 0);
        while let Some(&byte) = rest.get(length) {
            match byte.wrapping_sub(b'0') {
                digit @ ..=9 => (value, length) = (value.wrapping_mul(10).wrapping_add(digit.into()), length + 1),
                _ if IS_WORD[byte as usize] => return None,
                _ => break,
            }
        }
        (1..=19).contains(&length).then_some((value, length))
    }

    #[inline]
    pub fn number(&mut self) -> Result<u64> {
        let (value, length) = self.digits_from(0).ok_or_else(|| self.expected("a number"))?;
        self.advance(length);
        Ok(value)
    }

    /// The bytes between quotes that start so far ahead, with their escapes.
    pub fn quoted_from(&self, distance: usize) -> Result<&'a [u8]> {
        if self.ahead(distance) != b'"' {
            return Err(self.expected("a string"));
        }
        let rest = self.from(distance + 1);
        let length =
            memchr::memchr(b'"', rest).ok_or_else(|| Error::invalid(self.place(), "this string does not end"))?;
        Ok(&rest[..length])
    }

    pub fn string(&mut self) -> Result<Text<'a>> {
        let raw = self.quoted_from(0)?;
        self.advance(raw.len() + 2);
        Ok(unescape(raw))
    }

    /// The name after a sigil such as `%`, with its escapes.
    #[inline]
    pub fn raw_name(&mut self) -> Result<&'a [u8]> {
        let is_quoted = self.ahead(1) == b'"';
        let name = if is_quoted { self.quoted_from(1)? } else { self.word_from(1) };
        if name.is_empty() {
            return Err(self.expected("a name"));
        }
        self.advance(name.len() + if is_quoted { 3 } else { 1 });
        Ok(name)
    }

    pub fn name(&mut self) -> Result<Text<'a>> {
        if self.ahead(1) == b'"' { self.raw_name().map(unescape) } else { self.raw_name().map(Cow::Borrowed) }
    }

    pub fn global_name(&mut self) -> Result<Text<'a>> {
        if let Some((number, length)) = self.digits_from(1) {
            self.advance(1 + length);
            return Ok(format!("__unnamed_{number}").into_bytes().into());
        }
        self.name()
    }

    /// Skips from an opening bracket to the one that closes it.
    pub fn skip_bracketed(&mut self, open: u8, close: u8) -> Result<()> {
        if self.peek() != open {
            return Err(self.expected_byte(open));
        }
        let never_closed = || Error::invalid(self.place(), format!("this `{}` is never closed", char::from(open)));
        let end = scan::brackets_end(self.rest, open, close).ok_or_else(never_closed)?;
        self.advance(end);
        Ok(())
    }
}

/// Most space that is more than one byte starts the next instruction's line.
#[inline(never)]
fn after_line_or_space(text: &[u8]) -> &[u8] {
    match *text {
        [b'\n', b' ', b' ', next, ..] if !MAY_BE_SPACE[next as usize] => &text[3..],
        _ => scan::after_space(text),
    }
}

fn unescape(raw: &[u8]) -> Text<'_> {
    if memchr::memchr(b'\\', raw).is_none() {
        return Cow::Borrowed(raw);
    }
    let hex = |digit: &u8| char::from(*digit).to_digit(16);
    let (mut bytes, mut rest) = (Vec::with_capacity(raw.len()), raw);
    loop {
        let (byte, length) = match rest {
            [] => return Cow::Owned(bytes),
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if let (Some(high), Some(low)) = (hex(high), hex(low)) => {
                ((high * 16 + low) as u8, 3)
            }
            [byte, ..] => (*byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}
