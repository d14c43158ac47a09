//! Walks a function of the input in reverse post-order, and hands each instruction to the [`Builder`].
//!
//! A block that no live edge reaches is never looked at, so code behind a known condition may use what the chip lacks.

mod assembly;
mod control;
mod index;
mod instruction;
mod load;
mod math;
mod pointer;
mod usage;

use isel_ir::{Body, Graph, Module, Passing, Result, Value};
use isel_nodes::Op;

use crate::Builder;
use crate::build::{Values, gather};
use crate::lowered::END;
use control::{BlockState, Incoming};
pub use math::MathLibrary;
use pointer::Memory;
pub use usage::Usage;

/// Buffers that are reused from one function to the next.
#[derive(Default)]
pub(crate) struct Scratch {
    /// The lowered value of each node of the input.
    values: Vec<Value>,
    /// For each node of a kernel.
    memories: Vec<Memory>,
    /// For each node, once a load has asked.
    uses: Vec<load::Uses>,
    blocks: Vec<BlockState>,
    incoming: Vec<Incoming>,
}

struct Lowering<'a, 'b> {
    builder: &'b mut Builder<'a>,
    module: &'b Module<'b>,
    global: usize,
    body: &'b Body,
    source: &'b Graph,
    scratch: &'b mut Scratch,
    /// The address of the variable arguments.
    variadic: Value,
    /// Whether the input has had a loop so far, so that this block may run more than once.
    may_repeat: bool,
    /// The first of `Scratch::incoming` whose phi has not been lowered.
    next_incoming: usize,
}

pub(crate) fn function(
    builder: &mut Builder,
    module: &Module,
    index: usize,
    body: &Body,
    scratch: &mut Scratch,
) -> Result<()> {
    let Some(function) = module.function(index) else { return Ok(()) };
    scratch.values.clear();
    scratch.values.resize(body.graph.nodes().len(), Value::NONE);
    scratch.blocks.clear();
    scratch.blocks.resize(body.blocks.len(), BlockState { is_live: false, last_outgoing: END });
    scratch.blocks[0].is_live = true;
    scratch.incoming.clear();
    scratch.uses.clear();
    let target = builder.target;
    builder.start_block(0, false);
    let has_copies = function.parameters.iter().any(|parameter| parameter.passing.contains(Passing::BY_VALUE));
    let usages = if has_copies {
        usage::of_arguments(body, function.parameters.len(), target.parameter_space())
    } else {
        vec![]
    };
    scratch.memories.clear();
    scratch.memories.resize(if target.is_kernel(index) { scratch.values.len() } else { 0 }, Memory::Unknown);
    let arguments = body.blocks[0].values().filter(|&value| body.graph[value].op == Op::Argument);
    for ((position, parameter), value) in function.parameters.iter().enumerate().zip(arguments) {
        let usage = usages.get(position).copied().unwrap_or(Usage::Any);
        scratch.values[value.index()] = target.argument(builder, index, position, usage)?;
        if let Some(memory) = scratch.memories.get_mut(value.index()) {
            *memory = match parameter.passing {
                passing if passing.contains(Passing::BY_VALUE) && usage != Usage::Any => Memory::Parameter,
                passing if passing.contains(Passing::NO_ALIAS | Passing::READ_ONLY) => Memory::Invariant,
                _ => Memory::Unknown,
            };
        }
    }
    let variadic = if function.variadic {
        target.argument(builder, index, function.parameters.len(), Usage::Any)?
    } else {
        Value::NONE
    };
    let mut lowering = Lowering {
        builder,
        module,
        global: index,
        body,
        source: &body.graph,
        scratch,
        variadic,
        may_repeat: false,
        next_incoming: 0,
    };
    lowering.index_phis();
    body.cfg.order().iter().try_for_each(|&block| lowering.block(block as usize))
}

impl Lowering<'_, '_> {
    fn block(&mut self, index: usize) -> Result<()> {
        if index != 0 && !self.enter(index)? {
            return Ok(());
        }
        let block = self.body.blocks[index];
        for value in block.values() {
            let node = &self.source[value];
            if node.is_floating() || matches!(node.op, Op::Phi | Op::Argument) {
                continue;
            }
            self.builder.place = node.place;
            if node.op.is_terminator() {
                self.terminator(index, value)?;
            } else {
                self.scratch.values[value.index()] = self.instruction(value)?;
            }
        }
        Ok(())
    }

    /// The lowered form of an operand. A constant is lowered anew at each use.
    #[inline]
    fn value(&mut self, source: Value) -> Result<Value> {
        if self.source[source].is_floating() {
            self.instruction(source)
        } else {
            Ok(self.scratch.values[source.index()])
        }
    }

    fn values(&mut self, sources: &[Value]) -> Result<Values> {
        gather(sources.iter().map(|&source| self.value(source)))
    }
}
