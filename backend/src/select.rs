//! Selection. It runs backwards, so a node that its users have folded, or that nothing uses, costs nothing.

mod coalesce;
mod marks;
mod moves;
mod traced;

use isel_ir::{Error, ErrorKind, Graph, Node, Result, Value};
use isel_nodes::{Flags, Op, Type};

use self::coalesce::{Notes, Write};
pub(crate) use self::marks::Marks;
use crate::trace::Trace;
use crate::{
    Code, Description, Features, Instruction, Kind, Lowered, MachineBlock, Matching, Operand, Query, Symbol, Target,
};

pub(crate) fn function(
    target: &dyn Target,
    features: Features,
    lowered: &Lowered,
    marks: &mut Marks,
    code: &mut Code,
    mut trace: Option<&mut Trace>,
) -> Result<()> {
    code.clear();
    marks.count_uses(lowered);
    trace.iter_mut().for_each(|trace| trace.uses.clone_from(&marks.uses));
    let (description, graph, registers) = (target.description(), &lowered.graph, lowered.graph.next().0);
    let mut selector = Selector {
        description,
        features,
        graph,
        merged: &lowered.merged,
        marks,
        code,
        result: Value::NONE,
        registers,
        loop_start: 0,
        has_virtual_registers: target.has_virtual_registers(),
        notes: (lowered.has_ties && target.has_virtual_registers()).then(Notes::default),
        failure: None,
        matcher: if trace.is_some() { traced::select } else { description.select },
        rule: 0,
        trace,
    };
    let (mut end, mut next) = (registers, None);
    let mut hoisted: Vec<(u32, Value)> = lowered.hoisted.iter().map(|(&value, &block)| (block, value)).collect();
    let mut moved_away: Vec<Value> = lowered.hoisted.keys().copied().collect();
    hoisted.sort_unstable();
    moved_away.sort_unstable();
    for (block, index) in lowered.blocks.iter().zip(0..lowered.blocks.len() as u32).rev() {
        let first = selector.code.instructions.len();
        selector.loop_start = block.loop_start;
        selector.leave(lowered, block, end, next);
        while let Some((_, value)) = hoisted.pop_if(|last| last.0 == index) {
            selector.if_needed(value);
        }
        for value in (block.start..end - 1).rev().map(Value) {
            if moved_away.pop_if(|last| *last == value).is_none() {
                selector.if_needed(value);
            }
        }
        let instructions = first..selector.code.instructions.len();
        selector.code.blocks.push(MachineBlock { label: Some(block.label), instructions });
        (end, next) = (block.start, Some((block.label, end)));
    }
    let Selector { registers, failure, notes, .. } = selector;
    if let Some(node) = failure {
        let message = format!("no pattern selects `{}` of `{}`", node.op.name(), node.ty);
        return Err(Error::new(ErrorKind::Internal, Some(node.place), message));
    }
    let total = code.instructions.len();
    code.instructions.reverse();
    code.blocks.reverse();
    for block in &mut code.blocks {
        block.instructions = total - block.instructions.end..total - block.instructions.start;
    }
    notes.inspect(|notes| coalesce::run(code, notes, description.templates));
    code.blocks.iter_mut().for_each(|block| block.label = block.label.filter(|&label| marks.is_target[label as usize]));
    marks.uses.clear();
    marks.uses.resize(registers as usize, 0);
    code.renumber(description.register_classes.len(), &mut marks.uses);
    Ok(())
}

/// The state that generated selection rules work on.
pub struct Selector<'a> {
    description: &'static Description,
    features: Features,
    graph: &'a Graph,
    merged: &'a [(Value, Vec<Value>)],
    marks: &'a mut Marks,
    pub code: &'a mut Code,
    /// The register that the node being selected defines. Those of nodes have the nodes' numbers.
    result: Value,
    registers: u32,
    loop_start: u32,
    has_virtual_registers: bool,
    notes: Option<Notes>,
    failure: Option<Node>,
    matcher: fn(&mut Selector, &Node, &[Value]) -> bool,
    /// The rule that is being applied, for a trace.
    pub rule: u32,
    trace: Option<&'a mut Trace>,
}

impl Matching for Selector<'_> {
    #[inline]
    fn graph(&self) -> &Graph {
        self.graph
    }

    #[inline]
    fn features(&self) -> Features {
        self.features
    }
}

impl<'a> Selector<'a> {
    /// A value's node and operands.
    pub fn parts(&self, value: Value) -> (&'a Node, &'a [Value]) {
        (&self.graph[value], self.graph.operands(value))
    }

    #[inline(always)]
    fn if_needed(&mut self, value: Value) {
        let node = &self.graph[value];
        if !self.marks.needed[value.index()] && !node.flags.contains(Flags::PINNED) {
            return;
        }
        let operands = self.graph.operands_of(node);
        self.code.place = node.place;
        match node.op {
            Op::Phi => {}
            Op::Result => self.marks.needed[operands[0].index()] = true,
            Op::InlineAsm => self.group(|selector| selector.assembly(value, operands)),
            _ => self.group(|selector| selector.select(value, node, operands)),
        }
    }

    /// Lets `emit` add instructions in their own order to code that is being written backwards.
    #[inline]
    fn group(&mut self, emit: impl FnOnce(&mut Self)) {
        let first = self.code.instructions.len();
        emit(self);
        if self.code.instructions.len() > first + 1 {
            self.code.instructions[first..].reverse();
        }
    }

    #[inline]
    fn select(&mut self, result: Value, node: &Node, operands: &[Value]) {
        let outer = std::mem::replace(&mut self.result, result);
        if !(self.matcher)(self, node, operands) && !self.direct(node, operands) {
            self.failure = Some(*node);
        }
        self.result = outer;
        if self.notes.is_some() && node.op == Op::Copy {
            self.note_write(Write::Copy);
        }
    }

    fn note_write(&mut self, write: Write) {
        if let (Some(notes), Some(last)) = (&mut self.notes, self.code.instructions.last()) {
            notes.writes.insert(last.start, write);
        }
    }

    fn direct(&mut self, node: &Node, operands: &[Value]) -> bool {
        let description = self.description;
        let direct = description.direct.get(node.data as usize).filter(|_| node.op == Op::Intrinsic);
        let Some(Some(direct)) = direct else { return false };
        let base = self.marks.operands.len();
        match description.intrinsics[node.data as usize].results {
            &[vector] if (description.class_of)(vector).is_none() && vector.is_vector() => {
                let lanes = self.result_list();
                self.marks.operands.push(lanes);
            }
            results => (0..results.len()).for_each(|index| self.marks.operands.push(self.nth_result(index))),
        }
        self.push_operands(operands, |index| direct.operands[index]);
        let query = Query { graph: self.graph, features: self.features };
        self.marks.operands.extend(direct.modifiers.iter().filter_map(|modifier| modifier(&query, node)));
        self.code.push(description.direct_opcodes[node.data as usize], &self.marks.operands[base..]);
        self.marks.operands.truncate(base);
        true
    }

    fn push_operands(&mut self, values: &[Value], kind: impl Fn(usize) -> Kind) {
        for (index, &value) in values.iter().enumerate() {
            let operand = self.take(kind(index), value);
            self.marks.operands.push(operand);
        }
    }

    fn copy(&mut self, result: Value, source: Value) {
        self.select(result, &Node::new(Op::Copy, self.ty(source), self.node(source).place), &[source]);
    }

    /// The operands are the template, a byte for each input that is an immediate, and the inputs.
    /// A `Result` that has a second operand starts with that value.
    fn assembly(&mut self, value: Value, operands: &[Value]) {
        let graph = self.graph;
        for result in results(graph, value) {
            if let &[_, tied] = graph.operands(result) {
                self.copy(result, tied);
            }
            self.marks.operands.push(self.register_of(result, graph[result].ty));
        }
        let is_immediate = graph.bytes(operands[1]);
        self.push_operands(
            &operands[2..],
            |index| if is_immediate[index] != 0 { Kind::Immediate } else { Kind::Register },
        );
        self.push_operands(&operands[..1], |_| Kind::Text);
        self.code.push(Instruction::VERBATIM, &self.marks.operands);
        self.note_write(Write::Results(results(graph, value).count()));
        self.marks.operands.clear();
    }

    #[inline]
    fn register_of(&self, value: Value, ty: Type) -> Operand {
        Operand::Register { class: (self.description.class_of)(ty).unwrap_or(0), number: value.0 }
    }

    /// The value whose register also holds `value`, with its node.
    #[inline(always)]
    fn unaliased(&self, value: Value) -> (Value, &'a Node) {
        let node = &self.graph[value];
        if matches!(node.op, Op::Bitcast | Op::Freeze | Op::KnownSpace) {
            self.behind_aliases(value)
        } else {
            (value, node)
        }
    }

    #[inline(never)]
    fn behind_aliases(&self, mut value: Value) -> (Value, &'a Node) {
        let class = |value| (self.description.class_of)(self.ty(value));
        loop {
            value = match self.node(value).op {
                Op::Bitcast | Op::Freeze if class(value) == class(self.operand(value, 0)) => self.operand(value, 0),
                Op::KnownSpace => self.operand(value, 1),
                _ => return (value, &self.graph[value]),
            };
        }
    }

    /// Makes an operand of a matched value.
    #[inline]
    pub fn take(&mut self, kind: Kind, value: Value) -> Operand {
        match kind {
            Kind::Register => self.register(value, false),
            Kind::RegisterOrImmediate => self.register(value, true),
            _ => self.take_other(kind, value),
        }
    }

    fn take_other(&mut self, kind: Kind, value: Value) -> Operand {
        let node = &self.graph[value];
        match kind {
            Kind::Immediate if node.op == Op::Const => Operand::Immediate { ty: node.ty, bits: node.data },
            Kind::Label => {
                self.marks.is_target[node.data as usize] = true;
                Operand::Label(node.data as u32)
            }
            Kind::Text => self.code.add_text(self.graph.bytes(value)),
            Kind::Address(best_mode) => best_mode(self, value),
            _ => Operand::Symbol(Symbol::unpack(node.data)),
        }
    }

    fn register(&mut self, value: Value, may_be_immediate: bool) -> Operand {
        match self.unaliased(value) {
            (_, &Node { op: Op::Const, ty, data, .. }) if may_be_immediate => Operand::Immediate { ty, bits: data },
            (source, node) if node.op == Op::Parts || node.is_floating() => self.materialise(source),
            (source, node) => {
                self.marks.needed[source.index()] = true;
                self.register_of(source, node.ty)
            }
        }
    }

    /// The registers of a value that no instruction of its own defines.
    #[inline(never)]
    fn materialise(&mut self, value: Value) -> Operand {
        let (node, operands) = self.parts(value);
        if node.op == Op::Parts {
            return self.take_list(Kind::Register, operands);
        }
        let temporary = self.new_register();
        match operands {
            [] => self.copy(temporary, value),
            _ => self.select(temporary, node, operands),
        }
        self.register_of(temporary, node.ty)
    }

    pub fn take_list(&mut self, kind: Kind, values: &[Value]) -> Operand {
        let base = self.marks.operands.len();
        self.push_operands(values, |_| kind);
        let list = self.code.list(&self.marks.operands[base..]);
        self.marks.operands.truncate(base);
        list
    }

    fn new_register(&mut self) -> Value {
        self.registers += 1;
        Value(self.registers - 1)
    }

    pub fn temporary(&mut self, class: u8) -> Operand {
        Operand::Register { class, number: self.new_register().0 }
    }

    /// The register for the only result of the node that is being selected.
    #[inline]
    pub fn result(&self, class: u8) -> Operand {
        Operand::Register { class, number: self.result.0 }
    }

    /// The register for one of its results.
    pub fn nth_result(&self, index: usize) -> Operand {
        let value = results(self.graph, self.result).nth(index).unwrap_or(self.result);
        self.register_of(value, self.ty(value))
    }

    pub fn result_list(&mut self) -> Operand {
        let register = |value| self.register_of(value, self.ty(value));
        let registers: smallvec::SmallVec<[Operand; 8]> =
            match self.merged.binary_search_by_key(&self.result, |merged| merged.0) {
                Ok(index) => self.merged[index].1.iter().copied().map(register).collect(),
                Err(_) => results(self.graph, self.result).map(register).collect(),
            };
        if registers.is_empty() { self.nth_result(0) } else { self.code.list(&registers) }
    }

    /// Selects a node whose result is just one of its operands.
    pub fn forward(&mut self, source: Value) {
        self.copy(self.result, source);
    }

    #[inline]
    pub fn has_one_use(&self, value: Value) -> bool {
        self.marks.uses[value.index()] == 1
    }

    /// Whether computing `value` again here would not move it into a loop.
    #[inline]
    pub fn can_fold(&self, value: Value) -> bool {
        value.0 >= self.loop_start
    }
}

/// The `Result` nodes that follow a node with several results.
fn results(graph: &Graph, value: Value) -> impl Iterator<Item = Value> {
    (value.0 + 1..graph.next().0)
        .map(Value)
        .take_while(move |&next| graph[next].op == Op::Result && graph.operand(next, 0) == value)
}
