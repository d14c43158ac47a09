//! The structure of a function block: its values, its basic blocks and its debug locations.

use isel_nodes::{Flags, Op, Type};
use rustc_hash::FxHashMap;

use super::codes::instruction::*;
use super::constant::{Constants, Materialiser};
use super::stream::{Entry, Stream};
use super::{Tables, block};
use crate::reader::Lines;
use crate::{Block, Body, Error, Module, Node, Position, Result, Role, Types, Value};

/// The fixed number of the `!invariant.load` kind.
const INVARIANT_LOAD: u64 = 6;

/// What is reused from one body to the next.
#[derive(Default)]
pub(crate) struct Buffers {
    /// The function's own values by id: arguments, constants (`NONE` until used) and instructions.
    values: Vec<Value>,
    constants: Constants,
    /// Every instruction, for attachments to refer to.
    instructions: Vec<Value>,
    labels: Vec<Value>,
    forwards: FxHashMap<usize, Value>,
    pub(super) stack: Vec<Value>,
}

pub(super) struct FunctionReader<'x> {
    pub tables: &'x Tables<'x>,
    pub module: &'x Module<'x>,
    pub types: &'x mut Types,
    pub body: &'x mut Body,
    pub buffers: &'x mut Buffers,
    /// The id of the first argument, and that of the first constant.
    first_value: usize,
    first_constant: usize,
    pub place: u32,
}

impl Tables<'_> {
    pub(crate) fn read_body(
        &self,
        module: &Module,
        index: usize,
        types: &mut Types,
        body: &mut Body,
        lines: &mut Lines,
        buffers: &mut Buffers,
    ) -> Result<()> {
        let Some((function, source)) = module.function(index).and_then(|function| Some((function, function.body?)))
        else {
            return Ok(());
        };
        let (mut stream, mut scope, mut fields) =
            (self.stream.at(source.start), self.info.scope(block::FUNCTION, source.detail), vec![]);
        let Buffers { values, constants, instructions, labels, forwards, stack } = &mut *buffers;
        [&mut *values, instructions, labels, stack].into_iter().for_each(Vec::clear);
        constants.clear();
        forwards.clear();
        for (parameter, position) in function.parameters.iter().zip(0..) {
            values.push(body.graph.push(Node::new(Op::Argument, parameter.ty, source.start).with_data(position), &[]));
        }
        let first_value = self.global_count + self.constants.len();
        let first_constant = first_value + values.len();
        let mut reader = FunctionReader {
            tables: self,
            module,
            types,
            body,
            buffers,
            first_value,
            first_constant,
            place: source.start,
        };
        let (mut position, has_lines, mut has_forwards) =
            (None, module.inputs[source.input].role == Role::Program, false);
        loop {
            let place = stream.place();
            match (stream.next(&mut scope, &mut fields)?, &fields[..]) {
                (Entry::End, _) => break,
                (Entry::Block(id), _) => reader.block(id, &mut stream)?,
                (Entry::Record(BLOCK_COUNT), &[count])
                    if count <= u64::from(source.end - source.start) * 8 && reader.buffers.labels.is_empty() =>
                {
                    let graph = &mut reader.body.graph;
                    reader
                        .buffers
                        .labels
                        .extend((0..count).map(|block| graph.push_leaf(Op::Label, Type::LABEL, block, place)));
                }
                (Entry::Record(code @ (SAME_LOCATION | LOCATION)), _) => {
                    if let (LOCATION, &[line, column, scope, inlined_at, ..]) = (code, &fields[..]) {
                        let key = |field: u64| field.checked_sub(1).map(|id| self.metadata_key(index, id));
                        position = key(scope).map(|scope| Position {
                            line: line as u32,
                            column: column as u32,
                            scope,
                            inlined_at: key(inlined_at),
                        });
                    }
                    lines.extend(position.filter(|_| has_lines).map(|position| (reader.place, position)));
                }
                (Entry::Record(OPERAND_BUNDLE | BLOCK_ADDRESS_USERS | FIRST_DEBUG_RECORD..=LAST_DEBUG_RECORD), _) => {}
                (Entry::Record(code), _) => {
                    reader.place = place;
                    let value = reader.instruction(code, &fields)?;
                    has_forwards |= !reader.buffers.forwards.is_empty();
                    reader.define(value)?;
                }
            }
        }
        let ends_well = reader.body.blocks.last().is_some_and(|last| last.end == reader.body.graph.next().0);
        if !ends_well || reader.body.blocks.len() != reader.buffers.labels.len() || !reader.buffers.forwards.is_empty()
        {
            return Err(reader.malformed("a block or a value is not defined"));
        } else if has_forwards {
            reader.body.graph.resolve_forwards();
        }
        Ok(())
    }
}

impl FunctionReader<'_> {
    #[cold]
    pub fn malformed(&self, what: &str) -> Error {
        Error::invalid(self.place, format!("this bitcode is damaged: {what}"))
    }

    fn block(&mut self, id: u64, stream: &mut Stream) -> Result<()> {
        let Buffers { values, constants, instructions, .. } = &mut *self.buffers;
        match id {
            block::CONSTANTS if instructions.is_empty() => {
                constants.read(stream, &self.tables.info)?;
                values.resize(self.first_constant - self.first_value + constants.len(), Value::NONE);
                Ok(())
            }
            block::ATTACHMENTS => stream.records(id, &self.tables.info, |_, _, fields| {
                if let [instruction, pairs @ ..] = fields
                    && pairs.len().is_multiple_of(2)
                    && pairs.iter().step_by(2).any(|&kind| kind == INVARIANT_LOAD)
                    && let Some(&load) = instructions.get(*instruction as usize).filter(|&&value| value != Value::NONE)
                    && self.body.graph[load].op == Op::Load
                {
                    self.body.graph[load].flags |= Flags::INVARIANT;
                }
                Ok(())
            }),
            _ => stream.skip().map(drop),
        }
    }

    #[inline]
    fn define(&mut self, value: Option<Value>) -> Result<()> {
        self.buffers.instructions.push(value.unwrap_or(Value::NONE));
        let Some(value) = value else { return Ok(()) };
        let Node { op, ty, .. } = self.body.graph[value];
        if op.is_terminator() {
            let start = self.body.blocks.last().map_or(0, |last| last.end);
            self.body.blocks.push(Block { start, end: value.0 + 1 });
        } else if ty != Type::VOID {
            let id = self.next_id();
            if !self.buffers.forwards.is_empty()
                && let Some(forward) = self.buffers.forwards.remove(&id)
            {
                if self.body.graph[forward].ty != ty {
                    return Err(self.malformed("a value is used with another type"));
                }
                self.body.graph[forward].data = value.0.into();
            }
            self.buffers.values.push(value);
        }
        Ok(())
    }

    #[inline]
    pub fn next_id(&self) -> usize {
        self.first_value + self.buffers.values.len()
    }

    /// The id that a field gives by counting back from the next value.
    #[inline]
    pub fn relative(&self, field: u64) -> usize {
        (self.next_id() as u32).wrapping_sub(field as u32) as usize
    }

    pub fn materialiser(&self) -> Materialiser<'_> {
        let local = Some((&self.buffers.constants, self.first_constant));
        Materialiser { tables: self.tables, globals: &self.module.globals, types: self.types, local, place: self.place }
    }

    /// The value with an id. One that is not defined yet needs its type.
    #[inline]
    pub fn value(&mut self, id: usize, ty: Option<Type>) -> Result<Value> {
        let value = match self.buffers.values.get(id.wrapping_sub(self.first_value)) {
            Some(&value) if value != Value::NONE => value,
            _ => self.new_value(id, ty)?,
        };
        if ty.is_none_or(|ty| ty == self.body.graph[value].ty) {
            Ok(value)
        } else {
            Err(self.malformed("a value is used with another type"))
        }
    }

    fn new_value(&mut self, id: usize, ty: Option<Type>) -> Result<Value> {
        if id >= self.next_id() {
            let (ty, graph) = (ty.ok_or_else(|| self.malformed("a value has no type"))?, &mut self.body.graph);
            return Ok(*self
                .buffers
                .forwards
                .entry(id)
                .or_insert_with(|| graph.push_leaf(Op::Forward, ty, 0, self.place)));
        }
        let local = Some((&self.buffers.constants, self.first_constant));
        let materialiser = Materialiser {
            tables: self.tables,
            globals: &self.module.globals,
            types: self.types,
            local,
            place: self.place,
        };
        let value = materialiser.value(id as u64, &mut self.body.graph)?;
        // Only a leaf is shared, so that every expression is a tree, as it is in text.
        if let Some(slot) = self
            .buffers
            .values
            .get_mut(id.wrapping_sub(self.first_value))
            .filter(|_| self.body.graph[value].op == Op::Const)
        {
            *slot = value;
        }
        Ok(value)
    }

    pub fn label(&self, field: u64) -> Result<Value> {
        self.buffers.labels.get(field as usize).copied().ok_or_else(|| self.malformed("a block is not defined"))
    }
}
