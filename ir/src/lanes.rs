//! The intrinsics that only rearrange the lanes of vectors.

use isel_nodes::{Op, Type};

use crate::{Graph, Node, Types, Value};

/// Each lane becomes a node, so a short line of input must not ask for very many.
const MAX_LANES: u32 = 4096;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Arrangement {
    /// 0, 1, 2 and so on.
    Steps,
    Reverse,
    Extract,
    Insert,
    Splice,
    Interleave,
    Deinterleave,
}

impl Arrangement {
    /// The parts of the result `node`, or `None` if the arguments do not fit. The verifier checks the lanes' types.
    pub fn parts(self, node: Node, arguments: &[Value], graph: &mut Graph, types: &Types) -> Option<Vec<Value>> {
        let (length, place) = (node.ty.lanes(), node.place);
        let lengths: Vec<u32> = arguments.iter().map(|&argument| graph[argument].ty.lanes()).collect();
        let position = arguments.last().and_then(|&last| Some(graph[last].ty.signed(graph.constant(last)?)));
        let start = position.and_then(|position| u32::try_from(position).ok()).filter(|&start| start <= MAX_LANES);
        if length > MAX_LANES || lengths.iter().any(|&length| length > MAX_LANES) {
            return None;
        }
        let lane = |graph: &mut Graph, (argument, index): (usize, u32)| {
            let (vector, index) = (arguments[argument], graph.push_leaf(Op::Const, Type::I32, index.into(), place));
            graph.push(Node::new(Op::ExtractElement, graph[vector].ty.element(), place), &[vector, index])
        };
        let source: &dyn Fn(u32) -> (usize, u32) = match (self, &lengths[..]) {
            (Self::Steps, []) if node.ty.element().is_int() && node.ty.element().bits() <= 64 => {
                let element = node.ty.element();
                let step = |index| graph.push_leaf(Op::Const, element, u64::from(index) & element.mask(), place);
                return Some((0..length).map(step).collect());
            }
            (Self::Deinterleave, &[whole]) if node.ty.is_composite() => {
                let count =
                    u32::try_from(types.length(node.ty)).ok().filter(|&count| count > 0 && whole % count == 0)?;
                let part = |first: u32| {
                    let lanes: Vec<Value> =
                        (first..whole).step_by(count as usize).map(|index| lane(graph, (0, index))).collect();
                    graph.push(Node::new(Op::Parts, graph[arguments[0]].ty.vector(whole / count), place), &lanes)
                };
                return (whole > 0).then(|| (0..count).map(part).collect());
            }
            (Self::Reverse, &[whole]) if whole == length => &|index| (0, length - 1 - index),
            (Self::Extract, &[whole, 0]) if start? + length <= whole => &|index| (0, start.unwrap_or(0) + index),
            (Self::Insert, &[whole, part, 0]) if whole == length && start? + part <= whole => {
                &move |index| match index.wrapping_sub(start.unwrap_or(0)) {
                    inner if inner < part => (1, inner),
                    _ => (0, index),
                }
            }
            (Self::Splice, &[left, right, 0])
                if [left, right] == [length; 2] && (-i64::from(length)..length.into()).contains(&position?) =>
            {
                &|index| {
                    let from = position.unwrap_or(0).rem_euclid(length.into()) as u32 + index;
                    ((from / length) as usize, from % length)
                }
            }
            (Self::Interleave, [_, ..])
                if lengths.iter().all(|&each| each as usize * lengths.len() == length as usize) =>
            {
                &|index| (index as usize % arguments.len(), index / arguments.len() as u32)
            }
            _ => return None,
        };
        node.ty.is_vector().then(|| (0..length).map(|index| lane(graph, source(index))).collect())
    }
}
