//! The record of a call.

use std::borrow::Cow;

use isel_nodes::{Flags, Op, Type};

use super::codes::constant::{ASSEMBLY, UNTYPED_ASSEMBLY};
use super::function::FunctionReader;
use super::instruction::{Fields, flags};
use super::text;
use crate::assemble::{Assembler, Callee};
use crate::{Body, CallSite, Composite, Node, Parameter, Result, Value};

const HAS_TYPE: u64 = 1 << 15;
const HAS_FLAGS: u64 = 1 << 17;

impl<'x> FunctionReader<'x> {
    pub fn call(&mut self, fields: &mut Fields) -> Result<Option<Value>> {
        let (tables, place) = (self.tables, self.place);
        let (list, convention) = (self.field(fields)?, self.field(fields)?);
        let flag_bits = if convention & HAS_FLAGS != 0 { self.field(fields)? } else { 0 };
        let signature = if convention & HAS_TYPE != 0 { self.field(fields)? } else { u64::MAX };
        let Some(&Composite::Function { result, variadic, .. }) =
            self.types.composite(tables.types.get(signature, place)?)
        else {
            return Err(self.malformed("a call's type is not that of a function"));
        };
        let mut node = Node::new(Op::Call, result, place).with_flags(flags(Op::Call, flag_bits));
        let callee = self.callee(fields, &mut node)?;
        let groups = tables.group_keys(list);
        let is_noinline = matches!(callee, Callee::Value(_)) && self.module.stated(&[], groups, "noinline").is_some();
        node.flags.set(Flags::PINNED, is_noinline);
        callee.push_operands(&mut self.buffers.stack);
        let (first, parameters) = (self.body.arguments.len(), &tables.types.inner(signature)[1..]);
        let mut types = parameters.iter();
        loop {
            let value = match types.next().map(|&id| tables.types.get(id, place)).transpose()? {
                Some(Type::METADATA) => {
                    self.field(fields).map(|_| self.body.graph.push_leaf(Op::Zero, Type::METADATA, 0, place))?
                }
                Some(ty) => self.value_of_type(fields, ty)?,
                None if variadic && !fields.0.is_empty() => self.typed_value(fields)?,
                None => break,
            };
            self.buffers.stack.push(value);
            self.body.arguments.push(Parameter { ty: self.body.graph[value].ty, ..Parameter::default() });
        }
        let (Body { graph, sites, arguments, .. }, mut result) =
            (&mut *self.body, Parameter { ty: result, ..Parameter::default() });
        tables.decorate(list, signature, &mut result, &mut arguments[first..], place)?;
        let site = CallSite { result, arguments: first..arguments.len(), fixed: variadic.then_some(parameters.len()) };
        Assembler { module: self.module, types: self.types, graph, stack: &mut self.buffers.stack, sites, arguments }
            .call(callee, node, site)
    }

    fn callee(&mut self, fields: &mut Fields, node: &mut Node) -> Result<Callee<'x>> {
        let (module, id) = (self.module, self.relative(self.field(&mut Fields(fields.0))?));
        let materialiser = self.materialiser();
        if let Some((index, builtin)) =
            materialiser.global(id).and_then(|index| Some((index, module.function(index)?.builtin?)))
        {
            fields.optional();
            return Ok(Callee::Builtin(builtin, Cow::Borrowed(&module.globals[index].name)));
        }
        // After any type, inline assembly has flags and two counted strings.
        let Some((record, rest)) = materialiser
            .record(id)
            .filter(|(record, _)| record.code == ASSEMBLY || UNTYPED_ASSEMBLY.contains(&record.code))
        else {
            return self.typed_value(fields).map(Callee::Value);
        };
        let mut rest = Fields(rest.get(usize::from(record.code == ASSEMBLY)..).unwrap_or_default());
        node.op = Op::InlineAsm;
        node.flags.set(Flags::VOLATILE, rest.optional() & 1 != 0);
        let mut string = || {
            let length = rest.optional() as usize;
            rest.0.split_off(..length).map(text).ok_or_else(|| self.malformed("inline assembly is cut short"))
        };
        let strings = [string()?, string()?];
        fields.optional();
        Ok(Callee::Assembly(strings.map(|bytes| self.body.graph.push_bytes(Type::METADATA, self.place, &bytes))))
    }
}
