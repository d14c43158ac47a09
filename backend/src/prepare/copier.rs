//! Copies a body into a new one, which is how passes insert and remove nodes.
//!
//! Blocks must be visited with each after its dominators. Then only a phi can name a value that has no copy yet.

use isel_ir::{Block, Body, Node, Value};
use isel_nodes::{Flags, Op, Type};

pub(super) struct Copier<'a> {
    old: &'a Body,
    /// The new value of each old one.
    pub values: Vec<Value>,
    /// For each old block, the label of the new block where it starts, and of that where it ends.
    entries: Vec<Value>,
    exits: Vec<Value>,
    phis: Vec<Value>,
    operands: Vec<Value>,
}

/// The body that is being written.
pub(super) struct Output<'a> {
    pub body: &'a mut Body,
    /// The label of the open block.
    pub label: Value,
    pub place: u32,
}

impl<'a> Output<'a> {
    pub fn new(body: &'a mut Body) -> Output<'a> {
        body.clear();
        Output { body, label: Value::NONE, place: 0 }
    }

    pub fn ty(&self, value: Value) -> Type {
        self.body.graph[value].ty
    }

    pub fn push(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.body.graph.push(Node::new(op, ty, self.place), operands)
    }

    pub fn leaf(&mut self, op: Op, ty: Type, data: u64) -> Value {
        self.body.graph.push(Node::new(op, ty, self.place).with_flags(Flags::FLOATING).with_data(data), &[])
    }

    pub fn undefined(&mut self, ty: Type) -> Value {
        let value = self.leaf(Op::Zero, ty, 0);
        self.body.graph[value].flags |= Flags::UNDEFINED;
        value
    }

    pub fn new_label(&mut self) -> Value {
        self.leaf(Op::Label, Type::LABEL, 0)
    }

    pub fn start_block(&mut self, label: Value) {
        let start = self.body.blocks.last().map_or(0, |last| last.end);
        self.body.graph[label].data = self.body.blocks.len() as u64;
        self.body.blocks.push(Block { start, end: start });
        self.label = label;
    }

    /// Ends the open block with the node that was added last.
    pub fn end_block(&mut self) {
        let end = self.body.graph.next().0;
        self.body.blocks.last_mut().into_iter().for_each(|open| open.end = end);
    }
}

impl<'a> Copier<'a> {
    pub fn new(old: &'a Body, out: &mut Output) -> Copier<'a> {
        let (values, exits) = (vec![Value::NONE; old.graph.nodes().len()], vec![Value::NONE; old.blocks.len()]);
        let entries = old.blocks.iter().map(|_| out.new_label()).collect();
        Copier { old, values, entries, exits, phis: vec![], operands: vec![] }
    }

    pub fn entry(&self, block: usize) -> Value {
        self.entries[block]
    }

    pub fn exit(&self, block: usize) -> Value {
        self.exits[block]
    }

    /// The nodes of an old block, without the floating ones.
    pub fn nodes(&self, block: usize) -> impl Iterator<Item = Value> + use<'a> {
        let old = self.old;
        old.blocks[block].values().filter(move |&value| !old.graph[value].is_floating())
    }

    pub fn value(&mut self, old: Value, out: &mut Output) -> Value {
        match self.old.graph[old] {
            Node { op: Op::Label, data, .. } => self.entries[data as usize],
            _ if self.values[old.index()] != Value::NONE => self.values[old.index()],
            _ => self.copy(old, out),
        }
    }

    pub fn copy(&mut self, old: Value, out: &mut Output) -> Value {
        let (graph, base) = (&self.old.graph, self.operands.len());
        let mut node = graph[old];
        let new = match node.op {
            Op::Bytes => out.body.graph.push_bytes(node.ty, node.place, graph.bytes(old)),
            Op::Phi => {
                self.phis.push(old);
                out.body.graph.push(node, &[])
            }
            _ => {
                if node.op == Op::Call {
                    let (prototype, rest) = self.old.call(old);
                    node.data = out.body.add_call(prototype, rest);
                }
                for &operand in graph.operands(old) {
                    let new = self.value(operand, out);
                    self.operands.push(new);
                }
                out.body.graph.push(node, &self.operands[base..])
            }
        };
        self.operands.truncate(base);
        self.values[old.index()] = new;
        new
    }

    /// Notes that the old `block` ends in the open one, whose terminator has been added.
    pub fn end_block(&mut self, block: usize, out: &mut Output) {
        self.exits[block] = out.label;
        out.end_block();
    }

    /// Gives the phis their operands.
    pub fn finish(&mut self, out: &mut Output) {
        let graph = &self.old.graph;
        for phi in std::mem::take(&mut self.phis) {
            let mut operands = vec![];
            for &[value, label] in graph.operands(phi).as_chunks().0 {
                let exit = self.exits[graph[label].data as usize];
                if exit != Value::NONE {
                    operands.extend([self.value(value, out), exit]);
                }
            }
            out.body.graph.set_operands(self.values[phi.index()], &operands);
        }
    }
}
