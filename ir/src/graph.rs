//! Nodes in flat arrays. Function bodies, a module's constants and lowered code all use this form.

use std::ops::{Index, IndexMut};

use isel_nodes::{Access, Flags, Op, Type};

/// The result of a node, and its index in the [`Graph`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug, Default)]
pub struct Value(pub u32);

impl Value {
    pub const NONE: Value = Value(u32::MAX);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub op: Op,
    pub flags: Flags,
    pub ty: Type,
    /// The offset in the input.
    pub place: u32,
    /// A constant's bits, a packed [`Access`] or an index, as the [`Op`] says.
    pub data: u64,
    first: u32,
    count: u32,
}

impl Node {
    #[inline]
    pub fn new(op: Op, ty: Type, place: u32) -> Node {
        Node { op, flags: Flags::empty(), ty, place, data: 0, first: 0, count: 0 }
    }

    #[inline]
    pub fn with_flags(self, flags: Flags) -> Node {
        Node { flags, ..self }
    }

    #[inline]
    pub fn with_data(self, data: u64) -> Node {
        Node { data, ..self }
    }

    #[inline]
    pub fn access(&self) -> Access {
        Access::unpack(self.data)
    }

    #[inline]
    pub fn is_floating(&self) -> bool {
        self.flags.contains(Flags::FLOATING)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    nodes: Vec<Node>,
    operands: Vec<Value>,
    bytes: Vec<u8>,
}

impl Graph {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.operands.clear();
        self.bytes.clear();
    }

    #[inline]
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// A measure of the memory in use, in nodes.
    #[inline]
    pub fn size(&self) -> usize {
        self.nodes.len() + self.operands.len() * size_of::<Value>() / size_of::<Node>()
    }

    /// The value that the next node will have.
    #[inline]
    pub fn next(&self) -> Value {
        Value(self.nodes.len() as u32)
    }

    #[inline(always)]
    pub fn push(&mut self, node: Node, operands: &[Value]) -> Value {
        let value = self.next();
        self.nodes.push(Node { first: self.operands.len() as u32, count: operands.len() as u32, ..node });
        // Most nodes have one or two operands, for which a call of `memcpy` is slower.
        for &operand in operands {
            self.operands.push(operand);
        }
        value
    }

    /// Adds a floating node with no operands.
    #[inline]
    pub fn push_leaf(&mut self, op: Op, ty: Type, data: u64, place: u32) -> Value {
        self.push(Node::new(op, ty, place).with_flags(Flags::FLOATING).with_data(data), &[])
    }

    /// Adds `zeroinitializer`, or `undef`.
    pub fn push_zero(&mut self, ty: Type, is_undefined: bool, place: u32) -> Value {
        let is_small = ty.is_pointer() || (ty.is_int() || ty.is_float()) && ty.bits() <= 64;
        let zero = self.push_leaf(if is_small { Op::Const } else { Op::Zero }, ty, 0, place);
        self[zero].flags.set(Flags::UNDEFINED, is_undefined);
        zero
    }

    /// Adds an integer or a float from at least as many little-endian bytes as it has.
    pub(crate) fn push_number(&mut self, ty: Type, bytes: &[u8], place: u32) -> Value {
        let mut bytes = bytes[..ty.bits().div_ceil(8) as usize].to_vec();
        if let Some(last) = bytes.last_mut() {
            *last &= 0xff >> (ty.bits().wrapping_neg() % 8);
        }
        if ty.bits() > 64 {
            return self.push_bytes(ty, place, &bytes);
        }
        self.push_leaf(Op::Const, ty, bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)), place)
    }

    /// Adds a floating `Bytes` node.
    pub fn push_bytes(&mut self, ty: Type, place: u32, bytes: &[u8]) -> Value {
        let data = (self.bytes.len() as u64) << 32 | bytes.len() as u64;
        self.bytes.extend_from_slice(bytes);
        self.push(Node::new(Op::Bytes, ty, place).with_flags(Flags::FLOATING).with_data(data), &[])
    }

    pub fn bytes(&self, value: Value) -> &[u8] {
        let data = self[value].data;
        &self.bytes[(data >> 32) as usize..][..data as u32 as usize]
    }

    #[inline]
    pub fn operands_of(&self, node: &Node) -> &[Value] {
        &self.operands[node.first as usize..][..node.count as usize]
    }

    #[inline]
    pub fn operands(&self, value: Value) -> &[Value] {
        self.operands_of(&self[value])
    }

    pub fn set_operands(&mut self, value: Value, operands: &[Value]) {
        (self[value].first, self[value].count) = (self.operands.len() as u32, operands.len() as u32);
        self.operands.extend_from_slice(operands);
    }

    #[inline]
    pub fn operand(&self, value: Value, index: usize) -> Value {
        self.operands(value)[index]
    }

    #[inline]
    pub fn constant(&self, value: Value) -> Option<u64> {
        let node = &self[value];
        (node.op == Op::Const).then_some(node.data)
    }

    /// The two sides of an addition of a constant, which has its sign extended.
    #[inline]
    pub fn sum_with_constant(&self, value: Value) -> Option<(Value, u64)> {
        let (Op::Add, &[variable, constant]) = (self[value].op, self.operands(value)) else { return None };
        Some((variable, self[value].ty.signed(self.constant(constant)?) as u64))
    }

    /// A constant, or that which every lane of a constant vector has.
    pub fn uniform_constant(&self, value: Value) -> Option<u64> {
        match (self[value].op, self.operands(value)) {
            (Op::Zero, _) => Some(0),
            (Op::Splat | Op::Parts, [first, rest @ ..]) => {
                self.constant(*first).filter(|&bits| rest.iter().all(|&lane| self.constant(lane) == Some(bits)))
            }
            _ => self.constant(value),
        }
    }

    /// Replaces each use of a `Forward` node by the value in its data word.
    pub(crate) fn resolve_forwards(&mut self) {
        for operand in &mut self.operands {
            let node = &self.nodes[operand.index()];
            if node.op == Op::Forward {
                *operand = Value(node.data as u32);
            }
        }
    }
}

impl Index<Value> for Graph {
    type Output = Node;

    #[inline]
    fn index(&self, value: Value) -> &Node {
        &self.nodes[value.index()]
    }
}

impl IndexMut<Value> for Graph {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Node {
        &mut self.nodes[value.index()]
    }
}
