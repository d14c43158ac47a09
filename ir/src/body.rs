//! The code of one function.

use std::ops::Range;

use isel_nodes::Op;

use crate::{Cfg, Graph, Parameter, Prototype, Value};

/// A run of nodes that ends in a terminator. Floating nodes among them belong to no block.
#[derive(Clone, Copy, Debug, Default)]
pub struct Block {
    pub start: u32,
    pub end: u32,
}

impl Block {
    pub fn values(self) -> impl DoubleEndedIterator<Item = Value> {
        (self.start..self.end).map(Value)
    }

    pub fn terminator(self) -> Value {
        Value(self.end - 1)
    }
}

/// What a `Call` node's data word indexes.
#[derive(Clone, Debug)]
pub struct CallSite {
    pub(crate) result: Parameter,
    pub(crate) arguments: Range<usize>,
    /// For a variadic callee, the number of fixed arguments.
    pub(crate) fixed: Option<usize>,
}

/// A verified function body. Its first block is the entry, which starts with the arguments.
///
/// An `Alloca` with the `INVARIANT` flag takes its room once for each call of the function. A `Call` with the
/// `PINNED` flag is not to be inlined.
#[derive(Debug, Default)]
pub struct Body {
    pub graph: Graph,
    pub blocks: Vec<Block>,
    pub cfg: Cfg,
    pub(crate) sites: Vec<CallSite>,
    pub(crate) arguments: Vec<Parameter>,
}

impl Body {
    pub fn clear(&mut self) {
        self.graph.clear();
        self.blocks.clear();
        self.sites.clear();
        self.arguments.clear();
    }

    /// Works out the edges and dominators, once all blocks are there.
    pub fn finish(&mut self) {
        self.cfg.compute(&self.graph, &self.blocks);
    }

    /// Gives the data word for a `Call` node.
    pub fn add_call(&mut self, prototype: Prototype, rest: &[Parameter]) -> u64 {
        let (first, fixed) = (self.arguments.len(), prototype.variadic.then_some(prototype.parameters.len()));
        self.arguments.extend(prototype.parameters.iter().chain(rest));
        self.sites.push(CallSite { result: prototype.result, arguments: first..self.arguments.len(), fixed });
        self.sites.len() as u64 - 1
    }

    /// The `Call` nodes, in order.
    pub fn calls(&self) -> impl Iterator<Item = Value> {
        let nodes = self.graph.nodes().iter().zip(0..).filter(|(node, _)| node.op == Op::Call);
        nodes.map(|(_, index)| Value(index)).take(self.sites.len())
    }

    /// How a `Call` node sees its callee, and the variable arguments that follow the fixed ones.
    pub fn call(&self, call: Value) -> (Prototype<'_>, &[Parameter]) {
        let site = &self.sites[self.graph[call].data as usize];
        let arguments = &self.arguments[site.arguments.clone()];
        let (parameters, rest) = arguments.split_at(site.fixed.unwrap_or(arguments.len()));
        (Prototype { result: site.result, parameters, variadic: site.fixed.is_some() }, rest)
    }

    /// The phis at the start of a block.
    pub fn phis(&self, block: usize) -> impl Iterator<Item = Value> {
        let placed = self.blocks[block].values().filter(|&value| !self.graph[value].is_floating());
        placed.take_while(|&value| self.graph[value].op == Op::Phi)
    }
}
