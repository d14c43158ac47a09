//! Syntax errors: what to say about one, and how to go on after it. Brackets cannot be trusted in a statement that is
//! half typed, so its extent is taken from indentation.

use std::borrow::Cow;
use std::ops::Range;

use pest::error::{Error, ErrorVariant, InputLocation};

use super::{Rule, is_keyword};
use crate::preprocess::Unit;
use crate::{Diagnostic, Diagnostics, Span};

/// A file's text, with the faulty statements blanked.
pub(super) struct Repair<'a> {
    file: u32,
    text: Cow<'a, str>,
    /// How many blocks the blanked statements have opened, whose ends are then no mistakes.
    open_blocks: usize,
}

impl<'a> Repair<'a> {
    pub fn new(unit: &'a Unit) -> Self {
        Repair { file: unit.file, text: Cow::Borrowed(&unit.text), open_blocks: 0 }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Reports `error`, and tells whether the text is worth another try.
    pub fn recover(&mut self, error: &Error<Rule>, errors: &mut Diagnostics) -> bool {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        let (rest, is_unbalanced) = (&self.text[at..], self.text.matches('}').count() > self.text.matches('{').count());
        if self.open_blocks > 0 && is_unbalanced && rest.starts_with('}') {
            self.open_blocks -= 1;
            self.text.to_mut().replace_range(at..=at, " ");
            return true;
        }
        let (diagnostic, within) = syntax_error(self.file, &self.text, at, error);
        errors.push(diagnostic);
        self.drop_statement(within)
    }

    /// Tells whether there was anything to drop.
    pub fn drop_statement(&mut self, within: usize) -> bool {
        let range = statement_around(&self.text, within);
        let (before, dropped) = (self.text[..range.start].trim_end(), &self.text[range.clone()]);
        self.open_blocks += dropped.matches('{').count().saturating_sub(dropped.matches('}').count());
        let needs_block = matches!(before.rsplit(|next| !is_word(next)).next(), Some("in" | "then" | "else"));
        let head = if needs_block && range.len() >= 2 { "{}" } else { "" };
        let blanks = dropped.bytes().skip(head.len()).map(|byte| if byte == b'\n' { '\n' } else { ' ' });
        let new: String = head.chars().chain(blanks).collect();
        let has_changed = new != dropped;
        self.text.to_mut().replace_range(range, &new);
        has_changed
    }
}

fn is_word(character: char) -> bool {
    character == '_' || character.is_alphanumeric()
}

/// The lines of the innermost statement, or item of a body, that holds the byte at `within`.
fn statement_around(text: &str, within: usize) -> Range<usize> {
    // For each line that is not blank: where its code starts, how deep that is, and whether a statement starts there.
    let (mut lines, mut start, mut follows_statement) = (vec![], 0, true);
    for line in text.split_inclusive('\n') {
        let (code, indent) = (line.trim(), line.len() - line.trim_start().len());
        if !code.is_empty() {
            let word = code.split(|next| !is_word(next)).next().unwrap_or_default();
            let opens = !code.starts_with('}') && (follows_statement || is_keyword(word));
            lines.push((start + indent, indent, opens && !matches!(word, "in" | "then" | "else")));
            follows_statement = code.ends_with([';', '{', '}']) && !code.ends_with("[{");
        }
        start += line.len();
    }
    let (earlier, later) = lines.split_at(lines.partition_point(|line| line.0 <= within));
    let mut depth = usize::MAX;
    let first = earlier.iter().rev().find(|&&(_, indent, opens)| {
        depth = depth.min(indent);
        opens && indent == depth
    });
    let start = first.map_or(0, |line| line.0);
    let next = later.iter().find(|&&(at, indent, opens)| {
        let is_closed = || text[start..at].matches('{').count() <= text[start..at].matches('}').count();
        indent <= depth && (opens || text[at..].starts_with('}') && (indent < depth || is_closed()))
    });
    start..next.map_or(text.len(), |line| line.0)
}

/// Also gives a place within the statement that is at fault.
fn syntax_error(file: u32, text: &str, at: usize, error: &Error<Rule>) -> (Diagnostic, usize) {
    let rules = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => &positives[..],
        ErrorVariant::CustomError { .. } => &[],
    };
    let mut wanted: Vec<&str> = rules.iter().filter_map(|&rule| describe(rule)).collect();
    wanted.sort_unstable_by_key(|text| (!text.starts_with('`'), *text));
    wanted.dedup();
    let rest = &text[at..];
    let found = &rest[..rest.ceil_char_boundary(rest.find(|next| !is_word(next)).unwrap_or(rest.len()).max(1))];
    let shown = match found {
        "" => "the end of the file".into(),
        "\"" => "a string".into(),
        _ => format!("`{}`", found.escape_debug()),
    };
    let message = match wanted.join(" or ") {
        wanted if wanted.is_empty() => format!("did not expect {shown}"),
        wanted => format!("expected {wanted}, found {shown}"),
    };
    if text.matches('{').count() > text.matches('}').count()
        && let Some((open, end)) = unclosed_block(text).filter(|&(_, end)| end <= at)
    {
        let error = Diagnostic::new(Span::new(file, end..end), "expected `}`");
        return (error.label(Span::new(file, open..open + 1), "to close this"), open);
    }
    // What is missing at the end of a line is shown there, not before the next line's first word.
    let previous = text[..at].trim_end().len();
    let lacks_punctuation = wanted.first().is_some_and(|text| text.starts_with('`'));
    let range = if lacks_punctuation || found.is_empty() { previous..previous } else { at..at + found.len() };
    let within = if range.is_empty() { previous.saturating_sub(1) } else { at };
    (Diagnostic::new(Span::new(file, range), message), within)
}

/// A block that is left open swallows the rest of the file, so only indentation tells where it was meant to end.
/// Gives the first `{` whose indented lines are not followed by a `}`, and the end of those lines.
fn unclosed_block(text: &str) -> Option<(usize, usize)> {
    let (mut open, mut start, mut previous_end) = (Vec::<(usize, usize)>::new(), 0, 0);
    for line in text.split_inclusive('\n') {
        let (code, indent) = (line.trim(), line.len() - line.trim_start().len());
        if !code.is_empty() {
            match open.last() {
                Some(&(_, outer)) if code.starts_with('}') && indent >= outer => _ = open.pop(),
                Some(&(brace, outer)) if indent <= outer => return Some((brace, previous_end)),
                _ => {}
            }
            previous_end = start + indent + code.len();
            // The head of a statement may take several lines, so the block is as deep as the line that follows it.
            let next = text[start + line.len()..].lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
            let inner = next.len() - next.trim_start().len();
            open.extend(code.ends_with('{').then_some((previous_end - 1, indent.min(inner.saturating_sub(2)))));
        }
        start += line.len();
    }
    open.pop().map(|(brace, _)| (brace, previous_end))
}

fn describe(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::semicolon => "`;`",
        Rule::body => "`;` or `{`",
        Rule::comma | Rule::no_comma => "`,`",
        Rule::equals => "`=`",
        Rule::close_angle => "`>`",
        Rule::close_brace => "`}`",
        Rule::close_bracket => "`]`",
        Rule::close_paren => "`)`",
        Rule::in_word => "`in`",
        Rule::then_word => "`then`",
        Rule::statement | Rule::block | Rule::keyword | Rule::EOI => "a statement",
        Rule::name | Rule::parent | Rule::binding => "a name",
        Rule::type_name | Rule::declaration => "a type",
        Rule::value | Rule::dag_item | Rule::range | Rule::ranges => "a value",
        Rule::variable => "a `$` name",
        Rule::integer => "a number",
        _ => return None,
    })
}
