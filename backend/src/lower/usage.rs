//! What a function does with the memory that its pointer arguments refer to.

use isel_ir::{Body, Value};
use isel_nodes::Op;

/// From the most restricted to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Usage {
    /// It is only read, at constant offsets from the argument.
    ReadsFields,
    Reads,
    /// It is written, or its address goes where it cannot be followed.
    Any,
}

/// The usage of each of the first `count` arguments.
pub(super) fn of_arguments(body: &Body, count: usize, parameter_space: Option<u32>) -> Vec<Usage> {
    let (graph, mut usages) = (&body.graph, vec![Usage::ReadsFields; count]);
    // The argument from which each pointer is derived.
    let mut roots: Vec<Option<u32>> =
        graph.nodes().iter().map(|node| (node.op == Op::Argument).then_some(node.data as u32)).collect();
    let values = || body.cfg.order().iter().flat_map(|&block| body.blocks[block as usize].values());
    // A phi may name a pointer that is defined later.
    let phis = values().filter(|&value| graph[value].op == Op::Phi);
    for value in values().chain(phis) {
        let (node, operands) = (&graph[value], graph.operands(value));
        for (position, operand) in operands.iter().enumerate() {
            let Some(root) = roots[operand.index()] else { continue };
            let is_constant = |index: &Value| graph.constant(*index).is_some();
            let usage = match (node.op, position) {
                (Op::AddrSpaceCast, _) if ![Some(0), parameter_space].contains(&Some(node.ty.space())) => Usage::Any,
                (Op::Gep, 1) | (Op::Bitcast | Op::AddrSpaceCast, 0) if node.ty.is_pointer() => {
                    roots[value.index()] = Some(root);
                    if operands.iter().skip(2).all(is_constant) { Usage::ReadsFields } else { Usage::Reads }
                }
                (Op::Load, 0) => Usage::ReadsFields,
                (Op::Memcpy, 1) => Usage::Reads,
                _ => Usage::Any,
            };
            usages[root as usize] = usages[root as usize].max(usage);
        }
    }
    usages
}
