//! Reads a file and those that it includes, and blanks comments, directives and text that is switched off.
//!
//! Blanking keeps every offset, so spans in the result are spans in the original.

use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::source::File;
use crate::{Diagnostic, Options, Result, Sources, Span, limits};

/// A file with more unfinished strings than this is not worth reading on.
const MISTAKES: usize = 20;

/// One file, ready for the grammar.
pub(crate) struct Unit {
    pub file: u32,
    pub text: String,
    /// Where each `include` starts, and the file that it names.
    pub includes: Vec<(usize, Unit)>,
    /// Those that spoil only the statement that they are in.
    pub mistakes: Vec<Diagnostic>,
}

pub(crate) struct Preprocessor<'a> {
    options: &'a Options,
    sources: &'a mut Sources,
    macros: FxHashSet<String>,
    depth: usize,
    pub reach: Reach,
}

/// How much text is read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    Includes,
    OneFile,
    /// One file, with both branches of each condition.
    EveryBranch,
}

struct Condition {
    span: Span,
    holds: bool,
    has_else: bool,
}

impl<'a> Preprocessor<'a> {
    pub fn new(options: &'a Options, sources: &'a mut Sources) -> Self {
        let macros = options.defines.iter().cloned().collect();
        Preprocessor { options, sources, macros, depth: 0, reach: Reach::Includes }
    }

    pub fn unit(&mut self, file: File) -> Result<Unit> {
        self.unit_at(file, None)
    }

    fn unit_at(&mut self, mut file: File, site: Option<Span>) -> Result<Unit> {
        if let Some(text) = file.text.strip_prefix('\u{feff}') {
            file.text = text.to_owned();
        }
        // A carriage return on its own ends a line too.
        if file.text.contains('\r') {
            file.text = file.text.split("\r\n").map(|part| part.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n");
        }
        // The file takes its number before those that it includes, but the scan borrows its text until then.
        let (text, path) = (std::mem::take(&mut file.text), file.path.clone());
        let id = self.sources.add(file, site);
        let mut scanner = Scanner { file: id, text: &text, at: 0, output: text.clone().into_bytes() };
        let mut unit = Unit { file: id, text: String::new(), includes: vec![], mistakes: vec![] };
        let scanned = self.scan(&mut scanner, &path, &mut unit).map(|()| scanner.output);
        self.sources.set_text(id, text);
        Ok(Unit { text: String::from_utf8(scanned?).expect("whole characters are blanked"), ..unit })
    }

    fn scan(&mut self, scanner: &mut Scanner, path: &Path, unit: &mut Unit) -> Result<()> {
        let mut conditions = Vec::<Condition>::new();
        let (mut starts_line, mut nesting) = (true, 0usize);
        loop {
            starts_line |= scanner.skip_space()?;
            if unit.mistakes.len() > MISTAKES {
                return Err(unit.mistakes.swap_remove(0));
            }
            let start = scanner.at;
            let Some(&byte) = scanner.text.as_bytes().get(start) else { break };
            if std::mem::take(&mut starts_line) && self.directive(scanner, &mut conditions)? {
                scanner.blank(start..scanner.at);
            } else if self.reach != Reach::EveryBranch && conditions.iter().any(|condition| !condition.holds) {
                scanner.skip_line();
            } else if byte == b'"' {
                unit.mistakes.extend(scanner.string().err());
            } else if byte == b'[' && scanner.rest().starts_with("[{") {
                let length = scanner.rest().find("}]");
                unit.mistakes.extend(length.is_none().then(|| scanner.error(2, "this code has no `}]`")));
                scanner.at += length.unwrap_or(0) + 2;
            } else if byte == b'$' || byte == b'_' || byte.is_ascii_alphanumeric() {
                if scanner.word() == "include" {
                    self.include(scanner, start, path, unit)?;
                }
            } else {
                nesting =
                    (nesting + usize::from(b"([{<".contains(&byte))).saturating_sub(b")]}>".contains(&byte).into());
                if nesting > limits::NESTING {
                    return Err(scanner.error(1, format!("brackets nest more than {} deep", limits::NESTING)));
                }
                scanner.at = scanner.text.ceil_char_boundary(start + 1);
            }
        }
        match conditions.pop() {
            Some(open) => Err(Diagnostic::new(open.span, "this condition has no `#endif`")),
            None => Ok(()),
        }
    }

    /// Obeys the directive at the scanner's place, if there is one.
    fn directive(&mut self, scanner: &mut Scanner, conditions: &mut Vec<Condition>) -> Result<bool> {
        let start = scanner.at;
        let directive = if scanner.rest().starts_with('#') { scanner.word() } else { "" };
        let span = Span::new(scanner.file, start..scanner.at);
        let stray = || Diagnostic::new(span, format!("this `{directive}` belongs to no `#ifdef` or `#ifndef`"));
        match directive {
            "#ifdef" | "#ifndef" => {
                let holds = self.macros.contains(scanner.macro_name()?) == (directive == "#ifdef");
                conditions.push(Condition { span, holds, has_else: false });
            }
            "#define" => {
                let name = scanner.macro_name()?;
                if conditions.iter().all(|condition| condition.holds) {
                    self.macros.insert(name.to_owned());
                }
            }
            "#else" => {
                let open = conditions.last_mut().filter(|open| !open.has_else).ok_or_else(stray)?;
                (open.holds, open.has_else) = (!open.holds, true);
            }
            "#endif" => _ = conditions.pop().ok_or_else(stray)?,
            _ => {
                scanner.at = start;
                return Ok(false);
            }
        }
        let end = scanner.at;
        if !scanner.skip_space()? && !scanner.rest().is_empty() {
            return Err(scanner.error(1, format!("only a comment may follow `{directive}` on its line")));
        }
        scanner.at = end;
        Ok(true)
    }

    /// Reads the file that the `include` at `start` names.
    fn include(&mut self, scanner: &mut Scanner, start: usize, from: &Path, unit: &mut Unit) -> Result<()> {
        let word = Span::new(scanner.file, start..scanner.at);
        scanner.skip_space()?;
        if !scanner.rest().starts_with('"') {
            unit.mistakes.push(Diagnostic::new(word, "expected a file name in quotes"));
            return Ok(());
        }
        let Ok(name) = scanner.string().map_err(|mistake| unit.mistakes.push(mistake)) else { return Ok(()) };
        let span = Span::new(scanner.file, start..scanner.at);
        if self.reach != Reach::Includes {
            return Ok(());
        } else if self.depth >= limits::INCLUDE_DEPTH || self.sources.files.len() >= limits::FILES {
            let error = Diagnostic::new(span, format!("`{name}` is included too deeply or too often"));
            return Err(error.help("a file that includes itself needs an `#ifndef` guard"));
        }
        match self.find(name, from) {
            Ok(file) => {
                self.depth += 1;
                unit.includes.push((start, self.unit_at(file, Some(span))?));
                self.depth -= 1;
            }
            Err(cause) => unit.mistakes.push(Diagnostic::new(span, format!("cannot read `{name}`: {cause}"))),
        }
        Ok(())
    }

    fn find(&self, name: &str, from: &Path) -> std::io::Result<File> {
        if let Some((_, text)) = self.options.builtins.iter().find(|builtin| builtin.0 == name) {
            return Ok(File { path: name.into(), text: text.clone(), is_builtin: true });
        }
        let folders = from.parent().into_iter().chain(self.options.include_folders.iter().map(PathBuf::as_path));
        let exists = |path: &PathBuf| path.is_file() || self.options.unsaved.iter().any(|unsaved| unsaved.0 == *path);
        let path = folders.map(|folder| folder.join(name)).find(exists);
        self.options.read(&path.unwrap_or_else(|| name.into()))
    }
}

pub(crate) fn check_defines(options: &Options) -> Result<()> {
    let is_name = |name: &str| {
        name.starts_with(|first: char| !first.is_ascii_digit())
            && name.bytes().all(|byte| byte == b'_' || byte.is_ascii_alphanumeric())
    };
    match options.defines.iter().find(|name| !is_name(name)) {
        Some(name) => Err(Diagnostic::without_place(format!("`{name}` is not a name that a macro can have"))),
        None => Ok(()),
    }
}

struct Scanner<'a> {
    file: u32,
    text: &'a str,
    at: usize,
    output: Vec<u8>,
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn error(&self, length: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Span::new(self.file, self.at..self.text.ceil_char_boundary(self.at + length)), message)
    }

    fn blank(&mut self, range: Range<usize>) {
        self.output[range].fill(b' ');
    }

    fn skip_line(&mut self) {
        let end = memchr::memchr(b'\n', self.rest().as_bytes()).map_or(self.text.len(), |length| self.at + length);
        self.blank(self.at..end);
        self.at = end;
    }

    /// Skips white space and comments, and tells whether a line ended among them.
    fn skip_space(&mut self) -> Result<bool> {
        let mut ended_line = false;
        loop {
            match &self.text.as_bytes()[self.at..] {
                [b'/', b'/', ..] => self.skip_line(),
                [b'/', b'*', ..] => self.block_comment()?,
                [byte, ..] if byte.is_ascii_whitespace() => {
                    ended_line |= *byte == b'\n';
                    self.at += 1;
                }
                _ => return Ok(ended_line),
            }
        }
    }

    fn block_comment(&mut self) -> Result<()> {
        let (mut end, mut depth) = (self.at + 2, 1);
        while depth > 0 {
            match &self.text.as_bytes()[end..] {
                [b'/', b'*', ..] => (end, depth) = (end + 2, depth + 1),
                [b'*', b'/', ..] => (end, depth) = (end + 2, depth - 1),
                [] => return Err(self.error(2, "this comment has no `*/`")),
                _ => end += 1,
            }
        }
        self.blank(self.at..end);
        self.at = end;
        Ok(())
    }

    /// Takes one ASCII character and the letters, digits and underscores after it.
    fn word(&mut self) -> &'a str {
        let rest = self.rest();
        let length = 1 + rest.bytes().skip(1).take_while(|&byte| byte == b'_' || byte.is_ascii_alphanumeric()).count();
        self.at += length;
        &rest[..length]
    }

    fn macro_name(&mut self) -> Result<&'a str> {
        self.at = self.text.len() - self.rest().trim_start_matches([' ', '\t']).len();
        if !self.rest().starts_with(|first: char| first == '_' || first.is_ascii_alphabetic()) {
            return Err(self.error(0, "expected the name of a macro"));
        }
        Ok(self.word())
    }

    fn string(&mut self) -> Result<&'a str> {
        let rest = &self.rest()[1..];
        let mut bytes = rest.bytes().enumerate().take_while(|&(_, byte)| byte != b'\n');
        while let Some((index, byte)) = bytes.next() {
            if byte == b'"' {
                self.at += index + 2;
                return Ok(&rest[..index]);
            } else if byte == b'\\' {
                bytes.next();
            }
        }
        let error = self.error(1, "this string does not end on its line");
        self.at += 1 + rest.find('\n').unwrap_or(rest.len());
        Err(error)
    }
}
