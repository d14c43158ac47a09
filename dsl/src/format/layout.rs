//! Chooses where to break lines. Each group either keeps its first item beside its head or hangs it below, whichever
//! passes the margin least and then takes fewer lines.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::structure::{Group, Kind, Line};
use super::tokens::Token;
use super::{INDENT, WIDTH};

/// How far a hanging item stands to the right of the start of its head.
const HANG: usize = 2 * INDENT;
const LINE_COST: usize = 100;
/// What a break costs more for each group around it.
const DEPTH_COST: usize = 5;

/// For each token that starts a line, its column.
pub(super) fn indents(lines: &[Line], tokens: &[Token]) -> Vec<Option<usize>> {
    let mut planner = Planner::new(lines, tokens);
    let (mut indents, mut column, mut index) = (vec![None; tokens.len()], 0, 0);
    while let Some(line) = lines.get(index) {
        let end = lines.get(index + 1).map_or(tokens.len(), |next| next.start);
        if line.is_only_item && planner.fits(column + 1, line.start..end + 1) && !planner.is_tall(line.start..end) {
            index += 2;
            continue;
        }
        let mut layout = Layout::at(line.indent);
        layout.break_before(line.start, line.indent);
        planner.run(&mut layout, &line.groups, line.start..end, line.indent + HANG);
        layout.breaks.iter().for_each(|&(token, indent)| indents[token] = Some(indent));
        (column, index) = (layout.column, index + 1);
    }
    indents
}

#[derive(Clone, Default)]
struct Layout {
    column: usize,
    /// The token that goes at `column` with no space before it, if one has been given its place already.
    placed: Option<usize>,
    overflow: usize,
    cost: usize,
    breaks: Vec<(usize, usize)>,
}

impl Layout {
    fn at(column: usize) -> Layout {
        Layout { column, ..Layout::default() }
    }

    fn break_before(&mut self, token: usize, column: usize) {
        (self.column, self.placed) = (column, Some(token));
        self.cost += LINE_COST;
        self.breaks.push((token, column));
    }
}

struct Planner<'a> {
    tokens: &'a [Token<'a>],
    /// Where each token would start, and how many must start a line before it, if all stood on one line.
    offsets: Vec<(usize, usize)>,
    /// For each token, the first from it on that can start a line.
    next_break: Vec<usize>,
    known: FxHashMap<(*const Group, usize), Rc<Layout>>,
}

fn first_width(text: &str) -> usize {
    text.chars().take_while(|&letter| letter != '\n' && letter != '\r').count()
}

impl<'a> Planner<'a> {
    fn new(lines: &[Line], tokens: &'a [Token]) -> Planner<'a> {
        let mut offsets = vec![(0, 0)];
        for (index, token) in tokens.iter().enumerate() {
            let width = usize::from(token.has_space_before) + first_width(token.text);
            offsets.push((offsets[index].0 + width, offsets[index].1 + usize::from(token.must_start_line())));
        }
        let mut can_break: Vec<bool> = tokens.iter().map(Token::must_start_line).collect();
        let mut groups: Vec<&Group> = lines.iter().flat_map(|line| &line.groups).collect();
        lines.iter().for_each(|line| can_break[line.start] = true);
        while let Some(group) = groups.pop() {
            group.items[usize::from(group.kind != Kind::Parents)..].iter().for_each(|&item| can_break[item] = true);
            groups.extend(&group.inner);
        }
        let mut next_break = vec![tokens.len(); tokens.len() + 1];
        for index in (0..tokens.len()).rev() {
            next_break[index] = if can_break[index] { index } else { next_break[index + 1] };
        }
        Planner { tokens, offsets, next_break, known: FxHashMap::default() }
    }

    /// Whether the tokens, and what cannot be parted from them, fit on a line from `column` on.
    fn fits(&self, column: usize, Range { start, end }: Range<usize>) -> bool {
        let (first, last) = (self.offsets[start], self.offsets[self.next_break[end]]);
        first.1 == last.1 && column + last.0 - first.0 - usize::from(self.tokens[start].has_space_before) <= WIDTH
    }

    fn is_tall(&self, tokens: Range<usize>) -> bool {
        self.tokens[tokens].iter().any(|token| token.text.contains('\n'))
    }

    /// Moves to where a token starts. If a comment forces a new line, that starts at `margin`.
    fn approach(&self, layout: &mut Layout, index: usize, margin: usize) {
        if layout.placed != Some(index) && self.tokens[index].must_start_line() {
            layout.break_before(index, margin);
        } else if layout.placed.replace(index) != Some(index) {
            layout.column += usize::from(self.tokens[index].has_space_before);
        }
    }

    /// Places tokens one after another, and the groups among them in their best ways.
    fn run(&mut self, layout: &mut Layout, groups: &[Group], tokens: Range<usize>, margin: usize) {
        let mut groups = groups[groups.partition_point(|group| group.tokens.start < tokens.start)..].iter().peekable();
        let mut index = tokens.start;
        while index < tokens.end {
            self.approach(layout, index, margin);
            if let Some(group) = groups.next_if(|group| group.tokens.start == index) {
                let inner = self.best(group, layout.column);
                (layout.column, index) = (inner.column, group.tokens.end);
                layout.overflow += inner.overflow;
                layout.cost += inner.cost + DEPTH_COST * inner.breaks.len();
                layout.breaks.extend(&inner.breaks);
                continue;
            }
            let (text, start) = (self.tokens[index].text, layout.column);
            layout.column += first_width(text);
            layout.overflow += layout.column.saturating_sub(WIDTH.max(start));
            layout.column = text.rsplit_once('\n').map_or(layout.column, |(_, last)| last.chars().count());
            index += 1;
        }
    }

    fn best(&mut self, group: &Group, column: usize) -> Rc<Layout> {
        if let Some(known) = self.known.get(&(group as *const Group, column)) {
            return known.clone();
        }
        let (first, mut head) = (group.items[0], Layout { placed: Some(group.tokens.start), ..Layout::at(column) });
        self.run(&mut head, &group.inner, group.tokens.start..first, column + HANG);
        let must_hang = first > group.tokens.start && self.tokens[first].must_start_line()
            || group.kind == Kind::Parents && !head.breaks.is_empty();
        let is_worth_hanging = head.column > column + 2 * HANG && column < WIDTH;
        let beside = (!must_hang).then(|| self.fill(group, head.clone()));
        let hanging = beside.as_ref().is_none_or(|beside| is_worth_hanging && self.rank(group, beside) != (0, 0));
        let hanging = hanging.then(|| {
            head.cost += match group.kind {
                Kind::Parents => 0,
                Kind::Assignment => LINE_COST / 2,
                Kind::Brackets | Kind::Paste => 3 * LINE_COST / 2,
            };
            let is_bracket = group.kind == Kind::Brackets && first == group.tokens.start + 1;
            head.break_before(first, if is_bracket { head.column.min(column + HANG) } else { column + HANG });
            self.fill(group, head)
        });
        let best = beside.into_iter().chain(hanging).min_by_key(|layout| self.rank(group, layout));
        self.known.entry((group, column)).or_insert(Rc::new(best.unwrap_or_default())).clone()
    }

    fn rank(&self, group: &Group, layout: &Layout) -> (usize, usize) {
        let tail = self.offsets[self.next_break[group.tokens.end]].0 - self.offsets[group.tokens.end].0;
        (layout.overflow + (layout.column + tail).saturating_sub(WIDTH.max(layout.column)), layout.cost)
    }

    /// An item that takes several lines shares none of them with another.
    fn fill(&mut self, group: &Group, mut layout: Layout) -> Layout {
        self.approach(&mut layout, group.items[0], 0);
        let is_argument = matches!(self.tokens[group.tokens.start.saturating_sub(1)].word, "," | "<" | "(" | "[");
        let is_stepped = group.kind == Kind::Parents || group.kind == Kind::Paste && is_argument;
        let (margin, mut was_broken) = (layout.column + if is_stepped { INDENT } else { 0 }, false);
        for (index, &start) in group.items.iter().enumerate() {
            let item = start..group.items.get(index + 1).copied().unwrap_or(group.tokens.end);
            if index > 0 && (was_broken || !self.fits(layout.column + 1, item.clone())) {
                layout.break_before(start, margin);
            }
            let breaks = layout.breaks.len();
            self.run(&mut layout, &group.inner, item, margin);
            was_broken = layout.breaks.len() > breaks;
        }
        layout
    }
}
