//! How a function became its instructions.

mod dot;
mod listing;
mod obstacle;
mod why_not;

use std::collections::BTreeSet;

use isel_backend::ir::{Node, Value};
use isel_backend::nodes::{Op, Type};
use isel_backend::trace::{Selection, Trace, Traces};
use isel_gen::model::{Case, Key};

use crate::Described;

pub struct Explanation<'a> {
    described: &'a Described,
    inputs: Vec<Input<'a>>,
}

struct Input<'a> {
    start: usize,
    name: &'a str,
    /// The offset and the text of each line; none for bitcode.
    lines: Vec<(usize, String)>,
}

/// An input, and the index of a line in it or for bitcode an offset.
type Line = (usize, usize);

impl<'a> Explanation<'a> {
    pub fn new(described: &'a Described, traces: &'a Traces) -> Explanation<'a> {
        let input = |(start, name, text): &'a (usize, String, Option<Vec<u8>>)| {
            let lines =
                text.iter().flat_map(|text| text.split_inclusive(|&byte| byte == b'\n')).scan(0, |end, line| {
                    *end += line.len();
                    Some((
                        *end - line.len(),
                        String::from_utf8_lossy(line).trim_start_matches('\u{feff}').trim().into(),
                    ))
                });
            Input { start: *start, name: name.rsplit(['/', '\\']).next().unwrap_or(name), lines: lines.collect() }
        };
        let mut inputs: Vec<Input> = traces.inputs.iter().map(input).collect();
        inputs.extend(inputs.is_empty().then_some(Input { start: 0, name: "<input>", lines: vec![] }));
        Explanation { described, inputs }
    }

    fn line(&self, place: u32) -> Line {
        let index = self.inputs.partition_point(|input| input.start <= place as usize).saturating_sub(1);
        let (lines, offset) = (&self.inputs[index].lines, place as usize - self.inputs[index].start);
        (index, lines.partition_point(|line| line.0 <= offset).checked_sub(1).unwrap_or(offset))
    }

    fn line_name(&self, (input, line): Line) -> String {
        let Input { name, lines, .. } = &self.inputs[input];
        if lines.is_empty() { format!("{name}+{line}") } else { format!("{name}:{}", line + 1) }
    }

    fn heading(&self, line: Line) -> String {
        let text = self.inputs[line.0].lines.get(line.1).map_or("", |line| &line.1);
        format!("{}: {text}", self.line_name(line))
    }

    fn operation(&self, node: &Node) -> String {
        match self.described.model.target.intrinsics.get(node.data as usize).filter(|_| node.op == Op::Intrinsic) {
            Some(own) if own.name.is_empty() => own.record_name.clone(),
            Some(intrinsic) => format!("llvm.{}", intrinsic.name),
            None => node.op.name().into(),
        }
    }

    /// What a test asks for, in backquotes.
    fn case(&self, case: Case) -> String {
        match case {
            Case::Op(op) => format!("`{}`", op.name()),
            Case::Intrinsic(index) => {
                format!("`{}`", self.operation(&Node::new(Op::Intrinsic, Type::VOID, 0).with_data(index as u64)))
            }
            Case::Type(ty) => format!("`{ty:?}`"),
        }
    }

    /// The operation and the types that it is on.
    fn node(&self, trace: &Trace, node: &Node, operands: &[Value]) -> String {
        let operand = operands.iter().skip(node.op.is_access().into()).map(|&operand| trace.graph[operand].ty).next();
        let types =
            [operand.filter(|&ty| ty != node.ty && !matches!(node.op, Op::Intrinsic | Op::Select)), Some(node.ty)];
        let types: Vec<String> = types
            .into_iter()
            .flatten()
            .filter(|&ty| ty.is_primitive() || ty == Type::B128)
            .map(|ty| format!("{ty:?}"))
            .collect();
        format!("{} {}", self.operation(node), types.join(" to ")).trim_end().into()
    }

    /// The nodes besides its root that a selection covers, other than constants.
    fn covered(&self, trace: &Trace, selection: &Selection) -> BTreeSet<Value> {
        let paths = |row: u32| {
            let tests = self.described.model.rules[row as usize].tests.iter();
            tests.filter_map(|test| if let Key::Op(path) = &test.0 { Some(path) } else { None })
        };
        let own =
            selection.rule.into_iter().flat_map(paths).filter_map(|path| follow(trace, &selection.operands, path));
        let in_addresses = selection.addresses.iter().flat_map(|&(row, root)| {
            paths(row).filter_map(move |path| follow(trace, &[root], &[&[0], &path[..]].concat()))
        });
        own.chain(in_addresses).filter(|&value| !trace.graph.operands(value).is_empty()).collect()
    }
}

/// The value at the end of a path that starts at a node with these operands; none for the empty path.
fn follow(trace: &Trace, operands: &[Value], path: &[usize]) -> Option<Value> {
    let (first, rest) = path.split_first()?;
    rest.iter().try_fold(*operands.get(*first)?, |value, &index| trace.graph.operands(value).get(index).copied())
}
