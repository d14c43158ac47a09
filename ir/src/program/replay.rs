//! Reads a built program as any other input is read. Each of its nodes has one place.

use std::borrow::Cow;

use isel_nodes::{Op, Type};

use super::{Code, Item, Program};
use crate::assemble::{Assembler, Callee};
use crate::link::{Format, Input, canonical};
use crate::module::BodySource;
use crate::{
    Attributes, Block, Body, CallSite, Composite, Error, Function, Global, GlobalKind, Module, Node, Parameter,
    Passing, Result, Types, Value, Variable, builtins,
};

fn plain(ty: Type) -> Parameter {
    Parameter { ty, ..Parameter::default() }
}

impl Item {
    fn size(&self) -> usize {
        1 + if let Item::Function(code) = self { code.graph.nodes().len() } else { 0 }
    }
}

impl Code {
    fn parameters(&self, types: &mut Types, place: u32) -> Result<Vec<Parameter>> {
        let mut parameters: Vec<Parameter> = self.parameters.iter().copied().map(plain).collect();
        for &(index, length, align) in &self.by_value {
            let fault = || Error::invalid(place, format!("`@{}` cannot take this structure by value", self.name));
            let is_possible = self.is_kernel && align.is_power_of_two() && align <= 1 << 32;
            let parameter = parameters.get_mut(index).filter(|_| is_possible).ok_or_else(fault)?;
            let pointee = types.intern(Composite::Array { element: Type::I8, length }, place)?;
            *parameter = Parameter { passing: Passing::BY_VALUE, pointee, align, ..*parameter };
        }
        Ok(parameters)
    }
}

impl Program {
    pub(crate) fn size(&self) -> usize {
        self.items.iter().map(Item::size).sum()
    }

    pub(crate) fn skim<'a>(&'a self, module: &mut Module<'a>, input: &mut Input<'a>) -> Result<()> {
        input.format = Format::Built(self);
        let mut place = input.base;
        for (item, index) in self.items.iter().zip(0..) {
            let (start, end) = (place, place + item.size() as u32);
            let (name, space, kind) = match *item {
                Item::Variable { ref name, space, align, size, ref contents } => {
                    if !align.is_power_of_two() || align > 1 << 32 || space > Type::MAX_ADDRESS_SPACE {
                        return Err(Error::invalid(
                            place,
                            format!("`@{name}` has an impossible alignment or address space"),
                        ));
                    }
                    let ty = module.types.intern(Composite::Array { element: Type::I8, length: size }, place)?;
                    let initializer = Some(match contents {
                        Some(bytes) => module.constants.push_bytes(ty, place, bytes),
                        None => module.constants.push_zero(ty, true, place),
                    });
                    (name, space, GlobalKind::Variable(Variable { ty, initializer, is_constant: false, align }))
                }
                Item::Function(ref code) => {
                    if code.result.is_composite() || code.parameters.iter().any(|ty| !is_valid(*ty)) {
                        return Err(Error::invalid(place, format!("`@{}` cannot have these types", code.name)));
                    }
                    let own = code
                        .attributes
                        .iter()
                        .map(|(key, value)| (key.as_bytes().into(), value.as_bytes().into()))
                        .collect();
                    let body = BodySource {
                        input: module.inputs.len(),
                        start,
                        end,
                        detail: index,
                        weight: (end - start).saturating_mul(20),
                    };
                    let function = Function {
                        result: plain(code.result),
                        parameters: code.parameters(&mut module.types, place)?,
                        variadic: false,
                        is_kernel: code.is_kernel,
                        attributes: Attributes { own, groups: vec![] },
                        body: (!code.blocks.is_empty()).then_some(body),
                        builtin: None,
                    };
                    (&code.name, 0, GlobalKind::Function(function))
                }
            };
            if input.names.insert(name.as_bytes().into(), module.globals.len() as u32).is_some() {
                return Err(Error::invalid(place, format!("`@{name}` is defined twice")));
            }
            module.globals.push(Global { space, ..Global::new(name.as_bytes().into(), place, kind) });
            place = end;
        }
        Ok(())
    }

    pub(crate) fn read_body(
        &self,
        module: &Module,
        source: BodySource,
        types: &mut Types,
        body: &mut Body,
    ) -> Result<()> {
        let Item::Function(code) = &self.items[source.detail as usize] else { return Ok(()) };
        let values = vec![Value::NONE; code.graph.nodes().len()];
        let mut replay = Replay { program: self, code, module, source, types, body, values };
        for block in &code.blocks {
            let terminators = block.iter().filter(|&&value| code.graph[value].op.is_terminator());
            if block.last().is_none() || !terminators.eq(block.last()) {
                return Err(Error::invalid(source.start, "each block must end with its only jump, branch or return"));
            }
            let start = replay.body.blocks.last().map_or(0, |last| last.end);
            block.iter().try_for_each(|&value| replay.instruction(value))?;
            replay.body.blocks.push(Block { start, end: replay.body.graph.next().0 });
        }
        body.graph.resolve_forwards();
        Ok(())
    }
}

/// Whether a type that the caller made up is one that the input could have.
fn is_valid(ty: Type) -> bool {
    ty.is_primitive() && (ty.element().is_pointer() || (1..=Type::MAX_INT_BITS).contains(&ty.element().bits()))
}

struct Replay<'x> {
    program: &'x Program,
    code: &'x Code,
    module: &'x Module<'x>,
    source: BodySource,
    types: &'x mut Types,
    body: &'x mut Body,
    values: Vec<Value>,
}

impl Replay<'_> {
    /// A node of the program, with its place and the module's type.
    fn node(&mut self, value: Value) -> Result<Node> {
        let foreign =
            || Error::invalid(self.source.start, "an operand, a block or a type does not belong to this function");
        let mut node = *self.code.graph.nodes().get(value.index()).ok_or_else(foreign)?;
        node.place = self.source.start + 1 + value.0;
        if let Some(index) = node.ty.composite_index() {
            let fields = self
                .code
                .tuples
                .get(index)
                .filter(|fields| fields.iter().all(|&ty| is_valid(ty)))
                .ok_or_else(foreign)?;
            node.ty = self.types.intern(Composite::Struct { fields: fields[..].into(), packed: false }, node.place)?;
        }
        let fits = match node.op {
            Op::Label => node.data < self.code.blocks.len() as u64,
            Op::Symbol => node.data < self.program.items.len() as u64,
            Op::Const => is_valid(node.ty) && !node.ty.is_vector() && (node.ty.is_pointer() || node.ty.bits() <= 64),
            _ => !node.ty.is_primitive() || is_valid(node.ty),
        };
        if fits { Ok(node) } else { Err(foreign()) }
    }

    fn operand(&mut self, value: Value) -> Result<Value> {
        let mut node = self.node(value)?;
        if self.values[value.index()] == Value::NONE {
            if node.op == Op::Symbol {
                node.data = canonical(
                    &self.module.globals,
                    self.module.inputs[self.source.input].first_global + node.data as usize,
                ) as u64;
            }
            let graph = &mut self.body.graph;
            self.values[value.index()] = if node.op == Op::Bytes {
                graph.push_bytes(node.ty, node.place, self.code.graph.bytes(value))
            } else if node.is_floating() {
                graph.push(node, &[])
            } else {
                graph.push_leaf(Op::Forward, node.ty, 0, node.place)
            };
        }
        Ok(self.values[value.index()])
    }

    fn instruction(&mut self, value: Value) -> Result<()> {
        let (graph, node) = (&self.code.graph, self.node(value)?);
        let incoming = self.code.incoming.get(&value);
        if incoming.is_some() && node.op != Op::Phi {
            return Err(Error::invalid(node.place, "only a phi has incoming values"));
        }
        let given = incoming.map_or(graph.operands(value), Vec::as_slice);
        let name = given.first().filter(|_| node.op == Op::Call).filter(|&&callee| graph[callee].op == Op::Bytes);
        let operands = given.iter().skip(name.is_some().into()).map(|&operand| self.operand(operand));
        let mut operands = operands.collect::<Result<Vec<_>>>()?;
        let Body { graph: new, sites, arguments, .. } = &mut *self.body;
        if node.op == Op::Phi && operands.iter().step_by(2).any(|&given| new[given].ty != node.ty) {
            return Err(Error::invalid(node.place, "a value of this phi has another type"));
        }
        let result = if node.op == Op::Call {
            let callee = match name.map(|&name| graph.bytes(name)) {
                Some(name) => {
                    Callee::Builtin(builtins::recognise(name, self.module.environment.intrinsics), Cow::Borrowed(name))
                }
                None => Callee::Value(operands[0]),
            };
            let first = arguments.len();
            arguments.extend(operands.iter().skip(name.is_none().into()).map(|&argument| plain(new[argument].ty)));
            let site = CallSite { result: plain(node.ty), arguments: first..arguments.len(), fixed: None };
            Assembler { module: self.module, types: self.types, graph: new, stack: &mut operands, sites, arguments }
                .call(callee, node, site)?
        } else {
            Some(new.push(node, &operands))
        };
        let result = result.unwrap_or_else(|| self.body.graph.push_leaf(Op::Zero, Type::VOID, 0, node.place));
        let forward = std::mem::replace(&mut self.values[value.index()], result);
        if forward != Value::NONE {
            self.body.graph[forward].data = result.0.into();
        }
        Ok(())
    }
}
