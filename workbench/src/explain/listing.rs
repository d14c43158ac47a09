//! Each line of a function, with the rules that were applied to it and the instructions that came of them.

use std::collections::BTreeMap;

use isel_backend::nodes::Op;
use isel_backend::trace::Trace;

use super::{Explanation, Line};
use crate::described::verb;
use crate::table::aligned;

type Rows = BTreeMap<Line, Vec<Vec<String>>>;

impl Explanation<'_> {
    pub fn listing(&self, trace: &Trace) -> String {
        let mut rows = Rows::new();
        self.add_replacements(trace, &mut rows);
        self.add_selections(trace, &mut rows);
        let ((input, first), mut table) = (self.line(trace.place), vec![vec![format!("@{}", trace.name)]]);
        let is_past_end =
            |text: &str| ["}", "define", "declare", "attributes", "@", "!"].iter().any(|start| text.starts_with(start));
        let body = self.inputs[input].lines.iter().enumerate().skip(first);
        for (line, (_, text)) in body.take_while(|line| line.0 == first || !is_past_end(&line.1.1)) {
            let own = rows.remove(&(input, line)).unwrap_or_default();
            if !own.is_empty() || !matches!(text.as_bytes(), [] | [b';', ..]) {
                table.extend([vec![self.heading((input, line))]].into_iter().chain(own));
            }
        }
        // What is left was inlined, or is from bitcode.
        for (line, own) in rows {
            table.extend([vec![self.heading(line)]].into_iter().chain(own));
        }
        aligned(&table)
    }

    fn row(&self, depth: usize, node: &str, rule: usize) -> Vec<String> {
        let (described, indent) = (self.described, "  ".repeat(depth));
        let label = described.label(rule).filter(|label| !node.starts_with(label.as_str())).unwrap_or_default();
        vec![
            format!("    {indent}{} {node}", verb(described.rules[rule].stage)),
            label,
            described.origin(rule),
            String::new(),
        ]
    }

    fn add_replacements(&self, trace: &Trace, rows: &mut Rows) {
        for (index, step) in trace.replacements.iter().enumerate() {
            let (node, depth) = (self.node(trace, &step.node, &step.operands), step.depth.saturating_sub(1) as usize);
            let leads_on = trace.replacements.get(index + 1).map_or(!trace.is_complete, |next| next.depth > step.depth);
            let row = match (step.rule, step.node.op) {
                (Some(row), _) => self.row(depth, &node, self.described.rule_at(row)),
                // These only take values apart and put them together.
                (None, Op::Lo | Op::Hi | Op::Pair | Op::Trunc | Op::AnyExt | Op::Bitcast) if !leads_on => continue,
                (None, _) => vec![
                    format!("    {}legalise {node}", "  ".repeat(depth)),
                    String::new(),
                    "(the back end)".into(),
                    String::new(),
                ],
            };
            rows.entry(self.line(step.node.place)).or_default().push(row);
        }
    }

    fn add_selections(&self, trace: &Trace, rows: &mut Rows) {
        let mut is_shown = vec![false; trace.selections.len()];
        let emitted = trace.instructions.iter().map(|(selection, place, text)| (*selection, *place, text.as_str()));
        // A selection may emit nothing, and all come in reverse.
        let all =
            trace.selections.iter().enumerate().rev().map(|(index, selection)| (Some(index), selection.place, ""));
        for (index, place, text) in emitted.chain(all) {
            let (line, mut texts) = (self.line(place), text.lines().map(|line| String::from(line.trim())));
            let mut own = vec![];
            if let Some(index) = index.filter(|&index| !std::mem::replace(&mut is_shown[index], true)) {
                let selection = &trace.selections[index];
                let node = self.node(trace, &selection.node, &selection.operands);
                own.extend(self.described.rule_of(selection).map(|rule| self.row(0, &node, rule)));
                own.iter_mut().for_each(|row| row[3] = texts.next().unwrap_or_default());
                own.extend(
                    selection.addresses.iter().map(|address| self.row(1, "", self.described.rule_at(address.0))),
                );
                for value in self.covered(trace, selection) {
                    let (node, operands) = (&trace.graph[value], trace.graph.operands(value));
                    let note = format!("    {} is part of {}", self.node(trace, node, operands), self.line_name(line));
                    let other = rows.entry(self.line(node.place)).or_default();
                    other.extend(
                        (self.line(node.place) != line && other.last().is_none_or(|last| last[0] != note))
                            .then_some(vec![note]),
                    );
                }
            }
            own.splice(
                own.len().min(1)..own.len().min(1),
                texts.map(|text| vec![String::new(), String::new(), String::new(), text]),
            );
            rows.entry(line).or_default().extend(own);
        }
    }
}
