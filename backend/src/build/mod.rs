//! The one constructor of lowered nodes. It folds, rewrites, legalises and numbers each node as it is made.
//!
//! A value whose type has no register class is a `Parts` node, which is never selected: see [`shape`].

mod atomic;
mod bulk;
mod bytes;
mod cast;
mod control;
mod divide;
mod hoist;
mod legalise;
mod memory;
mod numbering;
mod range;
mod shape;
mod vector;

use isel_ir::{Body, Cfg, Error, ErrorKind, Graph, Node, Result, Types, Value};
use isel_nodes::{Effect, Flags, MAX_RULE_DEPTH, Op, Type, fold, take_step};

use crate::trace::Trace;
use crate::{Description, Features, Lowered, Matching, Query, StackSlot, Symbol, Target};
pub(crate) use bulk::Source;
pub use control::Loop;
pub use memory::Location;
pub(crate) use numbering::Numbering;
pub(crate) use shape::Shapes;

/// A few values, such as the lanes of a vector.
pub(crate) type Values = smallvec::SmallVec<[Value; 16]>;

/// A function may grow to this many nodes, and `GROWTH` more for each node of its own.
const BASE_NODES: usize = 1 << 22;
const GROWTH: usize = 100;

pub struct Builder<'a> {
    pub types: &'a Types,
    /// The place in the input that new nodes and errors get.
    pub place: u32,
    pub(crate) target: &'a dyn Target,
    pub(crate) description: &'static Description,
    pub(crate) lowered: Lowered,
    /// The block of the input that is being lowered.
    pub(crate) scope: usize,
    features: Features,
    cfg: &'a Cfg,
    numbering: &'a mut Numbering,
    /// Whether new nodes run on only some paths through the block of the input, so that others must not reuse them.
    is_conditional: bool,
    depth: u32,
    shapes: &'a Shapes,
    budget: usize,
    pub(crate) trace: Option<&'a mut Trace>,
}

impl Matching for Builder<'_> {
    #[inline]
    fn graph(&self) -> &Graph {
        &self.lowered.graph
    }

    #[inline]
    fn features(&self) -> Features {
        self.features
    }
}

impl<'a> Builder<'a> {
    pub(crate) fn new(
        target: &'a dyn Target,
        features: Features,
        types: &'a Types,
        body: &'a Body,
        mut lowered: Lowered,
        (numbering, shapes): &'a mut (Numbering, Shapes),
    ) -> Builder<'a> {
        lowered.reset(body.blocks.len());
        numbering.reset(body.graph.nodes().len());
        let (description, budget) = (target.description(), BASE_NODES + GROWTH * body.graph.nodes().len());
        let (place, scope, is_conditional, depth) = Default::default();
        Builder {
            types,
            place,
            target,
            description,
            lowered,
            scope,
            features,
            cfg: &body.cfg,
            numbering,
            is_conditional,
            depth,
            shapes,
            budget,
            trace: None,
        }
    }

    pub(crate) fn finish(self) -> Lowered {
        self.lowered
    }

    /// Notes, if a trace is being made, that a node is replaced.
    #[inline]
    pub fn note(&mut self, rule: Option<u32>, node: &Node, operands: &[Value]) {
        if let Some(trace) = &mut self.trace {
            trace.replace(rule, node, operands, self.depth);
        }
    }

    /// Builds what computes `node`. Nodes with no result give a value that must not be used.
    pub fn build(&mut self, node: Node, operands: &[Value]) -> Result<Value> {
        let mut swapped = [Value::NONE; 3];
        let operands = match operands {
            [first, rest @ ..] if self.node(*first).op == Op::Const => {
                if let Some(bits) = self.folded(&node, operands) {
                    return Ok(self.leaf(Op::Const, node.ty, bits));
                } else if node.op.info().commutative && self.node(rest[0]).op != Op::Const {
                    swapped[..operands.len()].copy_from_slice(operands);
                    swapped.swap(0, 1);
                    &swapped[..operands.len()]
                } else {
                    operands
                }
            }
            _ => operands,
        };
        if self.depth >= MAX_RULE_DEPTH {
            let message = format!("the rules for `{}` of `{}` do not end", node.op.name(), node.ty);
            return Err(Error::new(ErrorKind::Internal, Some(self.place), message));
        }
        self.depth += 1;
        let result = take_step(legalise::Pending { builder: self, node: &node, operands });
        self.depth -= 1;
        result
    }

    #[inline]
    pub fn op(&mut self, op: Op, ty: Type, operands: &[Value]) -> Result<Value> {
        self.build(Node::new(op, ty, self.place), operands)
    }

    /// Builds a node of the same operation as `model`, with its flags and data.
    pub fn like(&mut self, model: &Node, op: Op, ty: Type, operands: &[Value]) -> Result<Value> {
        let kept = model.flags & (Flags::FAST | Flags::VOLATILE | Flags::INVARIANT);
        self.build(Node::new(op, ty, self.place).with_flags(kept).with_data(model.data), operands)
    }

    /// A node of two operands whose result has the type of the first, or is a compare.
    pub fn binary(&mut self, op: Op, left: Value, right: Value) -> Result<Value> {
        let ty = self.ty(left);
        self.op(op, if op.is_compare() { Type::I1.vector(ty.lanes()) } else { ty }, &[left, right])
    }

    /// Like [`Builder::binary`], with a number on the right.
    pub fn with(&mut self, op: Op, left: Value, number: i64) -> Result<Value> {
        let ty = if matches!(op, Op::Shl | Op::Srl | Op::Sra) {
            Type::I32.vector(self.ty(left).lanes())
        } else {
            self.ty(left)
        };
        let right = self.int(ty, number)?;
        self.binary(op, left, right)
    }

    /// Builds one of the target's intrinsics or nodes, by its index in the description.
    pub fn intrinsic(&mut self, index: usize, ty: Type, operands: &[Value]) -> Result<Value> {
        self.build(Node::new(Op::Intrinsic, ty, self.place).with_data(index as u64), operands)
    }

    pub fn symbol(&mut self, symbol: Symbol, space: u32) -> Value {
        self.leaf(Op::Symbol, self.types.data_layout.address(space), symbol.pack())
    }

    /// Text that an instruction prints as it stands.
    pub fn text(&mut self, text: &[u8]) -> Value {
        self.lowered.graph.push_bytes(Type::METADATA, self.place, text)
    }

    /// Reserves room on the stack, and gives its address in the stack's space.
    pub fn stack_slot(&mut self, size: u64, align: u64) -> Value {
        if let Some(address) = self.target.place_stack_slot(size, align) {
            let ty = self.types.data_layout.address(self.target.stack_space());
            return self.leaf(Op::Const, ty, address & ty.mask());
        }
        self.lowered.stack.push(StackSlot { size, align });
        self.symbol(Symbol::Stack(self.lowered.stack.len() as u32 - 1), self.target.stack_space())
    }

    /// The error for something that the target cannot do.
    pub fn refuse<T>(&self, reason: impl Into<String>) -> Result<T> {
        Err(Error::unsupported(self.place, reason))
    }

    #[inline]
    pub(crate) fn is_legal(&self, node: &Node, operands: &[Value]) -> bool {
        self.is_legal_with(self.features, node, operands)
    }

    #[inline]
    fn is_legal_with(&self, features: Features, node: &Node, operands: &[Value]) -> bool {
        if node.op == Op::Intrinsic
            && let Some(direct) = &self.description.direct[node.data as usize]
            && features & direct.features == direct.features
        {
            let is_held = |&operand: &Value| self.node(operand).op != Op::Parts || self.ty(operand).is_vector();
            return (node.ty == Type::VOID || self.has_register(node.ty))
                && operands.iter().all(is_held)
                && (direct.guard)(&Query { graph: self.graph(), features }, node, operands);
        }
        (self.description.is_legal)(&Query { graph: self.graph(), features }, node, operands)
    }

    fn folded(&self, node: &Node, operands: &[Value]) -> Option<u64> {
        let mut constants = [(Type::VOID, 0); 3];
        let constants = constants.get_mut(..operands.len())?;
        for (constant, &operand) in constants.iter_mut().zip(operands) {
            *constant = (self.ty(operand), self.graph().constant(operand)?);
        }
        let bits = fold(node.op, node.ty, constants).filter(|_| self.has_register(node.ty))?;
        // The chip decides the payload of a NaN, and whether a denormal is flushed.
        let is_plain = |(ty, bits): (Type, u64)| {
            let (magnitude, least_normal) = (bits & ty.mask() >> 1, 1u64.unbounded_shl(ty.fraction_bits()));
            !ty.is_float()
                || magnitude == 0
                || (least_normal..=(ty.mask() >> 1) + 1 - least_normal).contains(&magnitude)
        };
        let only_moves_bits = matches!(node.op, Op::Bitcast | Op::Select);
        (only_moves_bits || is_plain((node.ty, bits)) && constants.iter().copied().all(is_plain)).then_some(bits)
    }

    #[inline]
    pub(crate) fn effect(&self, node: &Node) -> Effect {
        match node.op {
            Op::Intrinsic => self.description.intrinsics[node.data as usize].effect,
            Op::Load if node.flags.contains(Flags::VOLATILE) || node.access().order != Default::default() => {
                Effect::Writes
            }
            op => op.info().effect,
        }
    }

    /// Adds a node as it is, or finds an equal one that dominates this place.
    #[inline]
    fn add(&mut self, node: Node, operands: &[Value]) -> Value {
        if self.effect(&node) == Effect::Pure { self.numbered(node, operands) } else { self.push(node, operands) }
    }

    /// Adds a node that is never merged with another.
    #[inline]
    pub(crate) fn push(&mut self, mut node: Node, operands: &[Value]) -> Value {
        if matches!(self.effect(&node), Effect::Writes | Effect::Convergent) {
            node.flags |= Flags::PINNED;
        }
        self.lowered.graph.push(node, operands)
    }

    pub(crate) fn leaf(&mut self, op: Op, ty: Type, data: u64) -> Value {
        self.numbered(Node::new(op, ty, self.place).with_flags(Flags::FLOATING).with_data(data), &[])
    }

    /// Refuses to go on if `more` nodes or operands would make the function too large.
    pub(crate) fn reserve(&self, more: u64) -> Result<()> {
        if more.saturating_add(self.graph().size() as u64) > self.budget as u64 {
            return Err(Error::limit(self.place, format!("this function expands to more than {} nodes", self.budget)));
        }
        Ok(())
    }
}

#[inline]
pub(crate) fn gather(values: impl Iterator<Item = Result<Value>>) -> Result<Values> {
    let mut all = Values::new();
    for value in values {
        all.push(value?);
    }
    Ok(all)
}
