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

/// A verified function body. Its first nodes are the arguments, and its first block is the entry.
#[derive(Debug, Default)]
pub struct Body {
    pub graph: Graph,
    pub blocks: Vec<Block>,
    pub cfg: Cfg,
    pub(crate) calls: Vec<CallSite>,
    pub(crate) arguments: Vec<Parameter>,
}

impl Body {
    /// How a `Call` node sees its callee, and the variable arguments that follow the fixed ones.
    pub fn call(&self, call: Value) -> (Prototype<'_>, &[Parameter]) {
        let site = &self.calls[self.graph[call].data as usize];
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
