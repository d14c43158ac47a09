//! Writes the tokens at their places, with the comments between them.

use super::INDENT;
use super::tokens::Token;

/// With `keeps_branches`, the lines around a directive may be code that was not parsed, and stay as they are.
pub(super) fn text(tokens: &[Token], indents: &[Option<usize>], line_end: &str, keeps_branches: bool) -> String {
    // Each line, and the comment at its end.
    let mut lines: Vec<(String, &str)> = vec![];
    for (index, (token, indent)) in tokens.iter().zip(indents).enumerate() {
        let Some(indent) = *indent else {
            let space = if token.has_space_before { " " } else { "" };
            lines.last_mut().into_iter().for_each(|line| line.0.extend([space, token.text]));
            continue;
        };
        lines.last_mut().into_iter().for_each(|line| line.1 = token.trailing);
        let above = if keeps_branches && token.above.iter().any(|line| line.contains('#')) {
            token.above.iter().map(|&line| line.into()).collect()
        } else {
            lines_above(tokens[..index].last(), token, indent)
        };
        lines.extend(above.into_iter().map(|line| (line, "")));
        lines.extend((!token.text.is_empty()).then(|| (" ".repeat(indent) + token.text, "")));
    }
    let (mut text, width) = (String::new(), |line: &str| line.chars().rev().take_while(|&last| last != '\n').count());
    for run in lines.chunk_by(|a, b| !a.1.is_empty() && !b.1.is_empty()) {
        let column = run.iter().map(|line| width(&line.0) + 1).max().unwrap_or(0);
        for (line, comment) in run {
            let gap = " ".repeat(if comment.is_empty() { 0 } else { column - width(line) });
            text.extend([line, &gap, *comment, line_end]);
        }
    }
    text
}

/// One blank line is kept where there were any, between statements and beside comments, but not at a block's ends.
fn lines_above(previous: Option<&Token>, token: &Token, indent: usize) -> Vec<String> {
    let follows_statement = previous.is_some_and(|previous| {
        previous.word == ";" || previous.is_block("}") || previous.within == crate::parse::Rule::include
    });
    let indent = if token.is_block("}") { indent + INDENT } else { indent };
    let mut lines: Vec<String> = vec![];
    for line in token.above.iter().map(|line| line.trim()) {
        if !line.is_empty() {
            lines.push(" ".repeat(if line.starts_with('#') { 0 } else { indent }) + line);
        } else if lines.last().map_or(follows_statement, |last| !last.is_empty()) {
            lines.push(String::new());
        }
    }
    lines.pop_if(|last| last.is_empty() && (token.is_block("}") || token.text.is_empty()));
    lines
}
