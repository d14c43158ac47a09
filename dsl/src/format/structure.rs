//! Where lines must start, and the groups within them that can be broken.

use std::ops::Range;

use super::INDENT;
use super::tokens::{Token, Tree};
use crate::parse::Rule;

/// A statement up to its block, an item of a body, or a closing brace. It ends where the next one starts.
pub(super) struct Line {
    pub start: usize,
    pub indent: usize,
    pub groups: Vec<Group>,
    /// Whether it is alone in its body, which may then stay on the record's line.
    pub is_only_item: bool,
}

/// A head, such as `Inst<`, and items that fill lines, each line starting under the first item.
pub(super) struct Group {
    pub tokens: Range<usize>,
    pub kind: Kind,
    /// The first token of each item.
    pub items: Vec<usize>,
    pub inner: Vec<Group>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Brackets,
    /// The head is a record's name, and the first item starts with the colon.
    Parents,
    /// The head ends with `=`.
    Assignment,
    /// Strings that are joined. There is no head.
    Paste,
}

pub(super) fn lines(file: &Tree, tokens: &[Token]) -> Vec<Line> {
    let mut walker = Walker { tokens, lines: vec![] };
    for part in &file.parts {
        walker.start(part, 0);
        walker.walk(part, 0);
    }
    walker.lines
}

struct Walker<'a> {
    tokens: &'a [Token<'a>],
    lines: Vec<Line>,
}

impl<'a> Walker<'a> {
    fn start(&mut self, tree: &Tree, indent: usize) {
        self.lines.push(Line { start: tree.tokens.start, indent, groups: vec![], is_only_item: false });
    }

    fn word(&self, tree: &Tree) -> &'a str {
        if tree.rule.is_none() { self.tokens[tree.tokens.start].word } else { "" }
    }

    fn walk(&mut self, tree: &Tree, indent: usize) {
        let Some(rule) = tree.rule else { return };
        if matches!(rule, Rule::block | Rule::body) {
            return self.block(tree, indent);
        }
        for part in &tree.parts {
            match (self.word(part), part.tokens.start) {
                ("else", at) if !self.tokens[at - 1].is_block("}") => self.start(part, indent),
                ("in", end) if rule == Rule::let_in && tree.parts.len() > 4 => {
                    self.group(tree.tokens.start..end, Kind::Brackets, self.after(tree, &["let", ","]));
                }
                _ => self.walk(part, indent),
            }
        }
        self.own_group(tree, rule);
    }

    fn block(&mut self, tree: &Tree, indent: usize) {
        let (first, last) = (&self.tokens[tree.tokens.start], &self.tokens[tree.tokens.end - 1]);
        match (first.word, &tree.parts[..]) {
            (";", _) => {}
            ("{", [_, _]) if !last.must_start_line() => {}
            ("{", [_, items @ .., close]) => {
                let (lines, is_body) = (self.lines.len(), tree.rule == Some(Rule::body));
                for (index, item) in items.iter().enumerate() {
                    if index == 0 || !is_body || self.tokens[item.tokens.start - 1].word == ";" {
                        self.start(item, indent + INDENT);
                    }
                    self.walk(item, indent + INDENT);
                }
                if let [only] = &mut self.lines[lines..] {
                    only.is_only_item = is_body;
                }
                self.start(close, indent);
            }
            ("if", [only]) if self.tokens[tree.tokens.start - 1].word == "else" => self.walk(only, indent),
            (_, parts) => {
                self.start(tree, indent + INDENT);
                parts.iter().for_each(|part| self.walk(part, indent + INDENT));
            }
        }
    }

    fn own_group(&mut self, tree: &Tree, rule: Rule) {
        let Range { start, end } = tree.tokens;
        let line = self.lines.last().map_or(0, |line| line.start);
        let (start, kind, items) = match rule {
            Rule::parameters => (line, Kind::Brackets, self.after(tree, &["<", ","])),
            Rule::parents if start < end => (line, Kind::Parents, [vec![start], self.after(tree, &[","])].concat()),
            Rule::applied => (start - 1, Kind::Brackets, self.after(tree, &["<", ","])),
            Rule::parent => (start, Kind::Brackets, self.after(tree, &["<", ","])),
            Rule::list | Rule::bits | Rule::operator | Rule::cond | Rule::assert => {
                (start, Kind::Brackets, self.after(tree, &["[", "{", "(", "assert", ","]))
            }
            Rule::ranges => (start, Kind::Brackets, [vec![start], self.after(tree, &[","])].concat()),
            Rule::dag => {
                let items = tree.parts.iter().filter(|part| part.rule.is_some()).skip(1);
                (start, Kind::Brackets, items.map(|item| item.tokens.start).collect())
            }
            Rule::binding if line + 1 == start && self.tokens[end].word != "," => {
                (line, Kind::Assignment, self.after(tree, &["="]))
            }
            Rule::binding | Rule::declaration | Rule::defvar => (start, Kind::Assignment, self.after(tree, &["="])),
            Rule::value if tree.parts.len() > 1 => {
                let is_string = |part: &Tree| self.word(part).starts_with('"');
                let pairs = tree.parts.windows(2);
                let pairs = pairs.filter(|pair| self.word(&pair[0]) == "#" || pair.iter().all(is_string));
                let later: Vec<usize> = pairs.map(|pair| pair[1].tokens.start).collect();
                (start, Kind::Paste, if later.is_empty() { later } else { [vec![start], later].concat() })
            }
            _ => return,
        };
        self.group(start..end, kind, items);
    }

    /// The parts that follow any of these words, other than closing brackets.
    fn after(&self, tree: &Tree, words: &[&str]) -> Vec<usize> {
        let is_item = |pair: &&[Tree]| words.contains(&self.word(&pair[0])) && pair[1].rule.is_some();
        tree.parts.windows(2).filter(is_item).map(|pair| pair[1].tokens.start).collect()
    }

    fn group(&mut self, tokens: Range<usize>, kind: Kind, items: Vec<usize>) {
        let Some(line) = self.lines.last_mut().filter(|_| !items.is_empty()) else { return };
        let inner = line.groups.split_off(line.groups.partition_point(|group| group.tokens.start < tokens.start));
        line.groups.push(Group { tokens, kind, items, inner });
    }
}
