//! The grammar's pairs as a tree that has every token, and the comments and spaces between the tokens.

use pest::iterators::Pairs;

use crate::parse::Rule;

pub(super) struct Token<'a> {
    pub word: &'a str,
    /// The word, after any `/* */` comments that precede it on its line.
    pub text: &'a str,
    /// The rule that the word is a direct part of.
    pub within: Rule,
    /// The comment that ends the line of the token before this one.
    pub trailing: &'a str,
    /// The whole lines between the two: comments, directives and blank ones.
    pub above: Vec<&'a str>,
    pub has_space_before: bool,
}

impl Token<'_> {
    pub fn must_start_line(&self) -> bool {
        !self.trailing.is_empty() || self.above.iter().any(|line| !line.trim().is_empty())
    }

    /// Whether it is this brace of a block or a body, and not of bits or ranges.
    pub fn is_block(&self, brace: &str) -> bool {
        self.word == brace && matches!(self.within, Rule::block | Rule::body)
    }
}

/// A token, or a rule with its parts.
pub(super) struct Tree {
    pub rule: Option<Rule>,
    pub tokens: std::ops::Range<usize>,
    pub parts: Vec<Tree>,
}

/// `blanked` is what was parsed: `source` with spaces for its comments and directives. The last token is empty.
pub(super) fn read<'a>(pairs: Pairs<Rule>, blanked: &str, source: &'a str) -> (Tree, Vec<Token<'a>>) {
    let mut reader = Reader { blanked, source, at: 0, tokens: vec![] };
    let mut tree = reader.tree(Rule::EOI, pairs, source.len());
    tree.parts.push(reader.token(source.len(), source.len(), Rule::EOI));
    (tree, reader.tokens)
}

struct Reader<'a, 'b> {
    blanked: &'b str,
    source: &'a str,
    /// The end of the last token.
    at: usize,
    tokens: Vec<Token<'a>>,
}

impl Reader<'_, '_> {
    fn tree(&mut self, rule: Rule, pairs: Pairs<Rule>, end: usize) -> Tree {
        let (first, mut parts) = (self.tokens.len(), vec![]);
        for pair in pairs {
            let span = pair.as_span();
            self.literals(span.start(), rule, &mut parts);
            match pair.as_rule() {
                Rule::string | Rule::code | Rule::atom | Rule::variable => {
                    parts.push(self.token(span.start(), span.end(), rule));
                }
                Rule::paste | Rule::comma | Rule::EOI => {}
                inner => parts.push(self.tree(inner, pair.into_inner(), span.end())),
            }
        }
        self.literals(end, rule, &mut parts);
        Tree { rule: Some(rule), tokens: first..self.tokens.len(), parts }
    }

    /// The grammar makes no pairs for keywords and punctuation.
    fn literals(&mut self, end: usize, within: Rule, parts: &mut Vec<Tree>) {
        while let Some(skipped) = self.blanked[self.at..end].find(|next| next > ' ') {
            let rest = &self.blanked[self.at + skipped..end];
            let word = rest.find(|next: char| !next.is_ascii_alphanumeric() && !"_!".contains(next));
            let length = if rest.starts_with("...") { 3 } else { word.unwrap_or(rest.len()).max(1) };
            parts.push(self.token(self.at + skipped, self.at + skipped + length, within));
        }
    }

    fn token(&mut self, start: usize, end: usize, within: Rule) -> Tree {
        let (mut above, mut line) = (vec![], self.at);
        // A line end inside a comment is blanked with it.
        for length in self.blanked[self.at..start].split_inclusive('\n').map(str::len) {
            if self.blanked[..line + length].ends_with('\n') || start == end {
                above.push(self.source[line..line + length].trim_end_matches(['\r', '\n']));
                line += length;
            }
        }
        let trailing = if above.is_empty() || self.tokens.is_empty() { "" } else { above.remove(0).trim() };
        let (word, text) = (&self.source[start..end], self.source[line..end].trim_start());
        let mut token = Token { word, text, within, trailing, above, has_space_before: false };
        token.has_space_before = self.tokens.last().is_some_and(|previous| has_space(previous, &token));
        self.tokens.push(token);
        self.at = end;
        Tree { rule: None, tokens: self.tokens.len() - 1..self.tokens.len(), parts: vec![] }
    }
}

fn has_space(previous: &Token, next: &Token) -> bool {
    let holds_next = match (previous.word, previous.within) {
        // `[{` would start code, `#else` a directive, and `-0x1` the number `-0`.
        ("[", _) => next.word != "{",
        ("#", Rule::name_value) => !matches!(next.within, Rule::parents | Rule::body) && !previous.must_start_line(),
        ("-", _) => !next.word.starts_with('0') || next.word == "0",
        ("{", _) => !previous.is_block("{") || next.is_block("}"),
        ("(" | "<" | "." | "...", _) | (":", Rule::dag_item) => true,
        _ => false,
    };
    let holds_previous = match (next.word, next.within) {
        _ if next.text != next.word => false,
        ("}", _) => !next.is_block("}"),
        (")" | "]" | "<" | ">" | "," | ";" | "." | "..." | "-", _) => true,
        ("(", Rule::operator | Rule::cond) | ("[", Rule::slice) | ("{", Rule::bit_slice | Rule::binding) => true,
        ("#", Rule::name_value) | (":", Rule::dag_item | Rule::cond) => true,
        _ => false,
    };
    !holds_next && !holds_previous
}
