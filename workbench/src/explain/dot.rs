//! A function's graph for Graphviz, with a cluster around the nodes of each match.

use std::collections::BTreeSet;
use std::fmt::Write;

use isel_backend::ir::Value;
use isel_backend::nodes::Op;
use isel_backend::trace::Trace;
use rustc_hash::FxHashMap;

use super::Explanation;
use crate::table::printable;

/// Lines that stand to the left. Graphviz reads HTML's entities in any label.
fn label<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    let escaped = |line| printable(line).replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;") + r"\l";
    format!("label=\"{}\"", lines.into_iter().map(str::trim).map(escaped).collect::<String>())
}

impl Explanation<'_> {
    pub fn dot(&self, trace: &Trace) -> String {
        let graph = &trace.graph;
        let mut out = format!(
            "digraph {{\n  graph [{}, labelloc=t, fontname=monospace, fontsize=11];\n",
            label([&*format!("@{}", trace.name)])
        );
        out += "  node [shape=box, style=\"rounded,filled\", fillcolor=white, fontname=monospace, fontsize=11];\n";
        out += "  edge [color=\"#8c96a3\", arrowsize=0.7];\n";
        let mut emitted = vec![vec![]; trace.selections.len()];
        trace
            .instructions
            .iter()
            .for_each(|(index, _, text)| index.iter().for_each(|&index| emitted[index].extend(text.lines())));
        let defines = |index: &usize| {
            let selection = &trace.selections[*index];
            graph.nodes().get(selection.value.index()).is_some_and(|node| node.op == selection.node.op)
        };
        let roots: FxHashMap<Value, usize> =
            (0..emitted.len()).filter(defines).map(|index| (trace.selections[index].value, index)).collect();
        // Each edge is from a value to the name of its user, in whose match the value is not.
        let (mut edges, mut outside): (Vec<(Value, String)>, _) = (vec![], BTreeSet::new());
        for (index, selection) in trace.selections.iter().enumerate().rev() {
            let (covered, rule) = (self.covered(trace, selection), self.described.rule_of(selection));
            let rule = rule.map(|rule| self.described.mention(rule)).unwrap_or_default();
            let title = label([rule.as_str()].into_iter().chain(emitted[index].iter().copied()));
            let _ = writeln!(
                out,
                "  subgraph cluster_{index} {{\n    graph [{title}, style=filled, fillcolor=\"#e8f0fb\"];"
            );
            let inner =
                covered.iter().map(|&value| (format!("s{index}_{}", value.0), &graph[value], graph.operands(value)));
            for (name, node, operands) in
                [(format!("s{index}"), &selection.node, &selection.operands[..])].into_iter().chain(inner)
            {
                let constants = operands.iter().filter(|&&operand| graph[operand].op == Op::Const);
                let constants = constants.map(|&constant| super::obstacle::constant(&graph[constant]));
                let text =
                    [self.node(trace, node, operands)].into_iter().chain(constants).collect::<Vec<_>>().join(", ");
                let _ = writeln!(out, "    {name} [{}];", label([&*text, &self.line_name(self.line(node.place))]));
                for &operand in operands {
                    match covered.contains(&operand) {
                        true => _ = writeln!(out, "    s{index}_{} -> {name};", operand.0),
                        false => edges.push((operand, name.clone())),
                    }
                }
            }
            out += "  }\n";
            if graph.nodes().get(selection.value.index()).is_some_and(|node| node.op == Op::Phi) {
                let _ = writeln!(out, "  s{index} -> v{} [style=dashed];", selection.value.0);
                edges.push((selection.value, String::new()));
            }
        }
        while let Some((value, user)) = edges.pop() {
            let (node, operands) = (&graph[value], graph.operands(value));
            let name = roots.get(&value).map_or(format!("v{}", value.0), |index| format!("s{index}"));
            if node.is_floating() && operands.is_empty() {
                continue;
            } else if !roots.contains_key(&value) && outside.insert(value) {
                let _ = writeln!(out, "  {name} [{}];", label([&*self.node(trace, node, operands)]));
                edges.extend(operands.iter().map(|&operand| (operand, name.clone())));
            }
            out.extend((!user.is_empty()).then(|| format!("  {name} -> {user};\n")));
        }
        out + "}\n"
    }
}
