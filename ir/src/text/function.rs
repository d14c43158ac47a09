//! The structure of a function body: its blocks, and the definitions and uses of names.

use std::ops::{Deref, DerefMut};

use isel_nodes::{Op, Type};

use super::locals::{Local, Locals};
use super::{Globals, Lexer, Parser};
use crate::link::Namespace;
use crate::module::BodySource;
use crate::reader::Lines;
use crate::{Block, Body, CallSite, Error, Module, Node, Parameter, Result, Types, Value};

/// The data word of a label or a forward reference that has no definition yet.
const PENDING: u64 = u64::MAX;

/// What is reused from one body to the next.
#[derive(Default)]
pub(crate) struct Buffers<'a> {
    locals: Locals<'a>,
    stack: Vec<Value>,
}

pub(crate) fn read_body<'a>(
    module: &Module<'a>,
    (text, layout): (&'a [u8], &'a [u8]),
    source: BodySource,
    types: &mut Types,
    body: &mut Body,
    lines: &mut Lines,
    Buffers { locals, stack }: &mut Buffers<'a>,
) -> Result<()> {
    let (input, Body { graph, blocks, sites: calls, arguments, .. }) = (&module.inputs[source.input], body);
    locals.reset((source.end - source.start) as usize);
    let parser = Parser {
        lexer: Lexer::new(text, input.base, source.start),
        types,
        graph,
        globals: Globals::Known(module, &input.names),
        stack: std::mem::take(stack),
        depth: 0,
        metadata_uses: vec![],
        namespace: Namespace { input: source.input },
        layout,
    };
    let mut reader = FunctionParser {
        parser,
        module,
        locals,
        calls,
        arguments,
        lines,
        statement: 0,
        pending: 0,
        has_forwards: false,
    };
    let code = reader.lexer.at(source.detail + 1);
    reader.arguments()?;
    reader.lexer = code;
    reader.blocks(blocks)?;
    *stack = reader.parser.stack;
    Ok(())
}

pub(super) struct FunctionParser<'a, 'p> {
    pub parser: Parser<'a, 'p>,
    pub module: &'p Module<'a>,
    locals: &'p mut Locals<'a>,
    pub calls: &'p mut Vec<CallSite>,
    pub arguments: &'p mut Vec<Parameter>,
    pub lines: &'p mut Lines,
    /// The place of the instruction that is being read.
    pub statement: u32,
    /// How many names are used and not yet defined.
    pending: usize,
    has_forwards: bool,
}

impl<'a, 'p> Deref for FunctionParser<'a, 'p> {
    type Target = Parser<'a, 'p>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.parser
    }
}

impl DerefMut for FunctionParser<'_, '_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.parser
    }
}

impl<'a> Lexer<'a> {
    #[inline]
    pub(super) fn local(&mut self) -> Result<Local<'a>> {
        match self.digits_from(1) {
            Some((number, length)) => {
                self.advance(1 + length);
                Ok(Local::Number(number))
            }
            None => self.raw_name().map(Local::Name),
        }
    }

    /// Reads `name:`, if that is next.
    pub(super) fn label(&mut self) -> Option<Local<'a>> {
        let (local, length) = match (self.digits_from(0), self.peek()) {
            (Some((number, length)), _) => (Local::Number(number), length),
            (_, b'"') => self.quoted_from(0).ok().map(|name| (Local::Name(name), name.len() + 2))?,
            _ => Some(self.word()).map(|word| (Local::Name(word), word.len()))?,
        };
        (length > 0 && self.ahead(length) == b':').then(|| {
            self.advance(length + 1);
            local
        })
    }
}

impl<'a> FunctionParser<'a, '_> {
    fn arguments(&mut self) -> Result<()> {
        let mut names = vec![];
        self.parameters(|parser, parameter| {
            let place = parser.place();
            let name = if parser.peek() == b'%' { Some(parser.local()?) } else { None };
            let node = Node::new(Op::Argument, parameter.ty, place).with_data(names.len() as u64);
            names.push((name, parser.graph.push(node, &[]), place));
            Ok(())
        })?;
        names.into_iter().try_for_each(|(name, value, place)| self.define(name, value, place))
    }

    fn blocks(&mut self, blocks: &mut Vec<Block>) -> Result<()> {
        let first = self.lexer;
        loop {
            let (start, place, name) = (blocks.last().map_or(0, |last| last.end), self.place(), self.label());
            self.define_label(name, blocks.len(), place)?;
            while !self.statement()? {}
            blocks.push(Block { start, end: self.graph.next().0 });
            while self.eat_word("uselistorder") {
                self.use_list_order()?;
            }
            if self.peek() == b'}' {
                break;
            }
        }
        if self.pending > 0 {
            let is_pending = |node: &&Node| matches!(node.op, Op::Forward | Op::Label) && node.data == PENDING;
            let place = self.graph.nodes().iter().find(is_pending).map_or(0, |node| node.place);
            let name = first.at(place).raw_name()?;
            return Err(Error::invalid(place, format!("`%{}` is not defined", String::from_utf8_lossy(name))));
        } else if self.has_forwards {
            self.graph.resolve_forwards();
        }
        Ok(())
    }

    /// Reads one instruction with its name, and tells whether it ends the block.
    #[inline]
    fn statement(&mut self) -> Result<bool> {
        while self.eat(b'#') {
            self.take_word();
            self.skip_bracketed(b'(', b')')?;
        }
        let place = self.place();
        let mut name = None;
        self.statement = place;
        if self.peek() == b'%' {
            name = Some(self.local()?);
            self.expect(b'=')?;
        }
        let value = self.instruction(place)?;
        let (ty, op) = value.map_or((Type::VOID, Op::Nop), |value| (self.graph[value].ty, self.graph[value].op));
        match value {
            Some(value) if ty != Type::VOID => self.define(name, value, place)?,
            _ if name.is_some() => return Err(Error::invalid(place, "this instruction has no result to name")),
            _ => {}
        }
        Ok(op.is_terminator())
    }

    /// Gives `name`, or the next number, to `value`, and gives back what had that name.
    #[inline]
    fn bind(&mut self, name: Option<Local<'a>>, value: Value, place: u32) -> Result<Value> {
        let name = name.unwrap_or(Local::Number(self.locals.next));
        if let Local::Number(number) = name {
            if number < self.locals.next {
                return Err(Error::invalid(place, format!("this number must be {} or greater", self.locals.next)));
            }
            self.locals.next = number + 1;
        }
        let earlier = std::mem::replace(self.locals.slot(name), value);
        if earlier != Value::NONE {
            let Node { op, ty, data, place: used, .. } = self.graph[earlier];
            if !matches!(op, Op::Forward | Op::Label) || data != PENDING {
                return Err(Error::invalid(place, "this name is already defined"));
            } else if ty != self.graph[value].ty {
                return Err(self.mismatch(used, self.graph[value].ty, ty));
            }
            self.pending -= 1;
        }
        Ok(earlier)
    }

    #[inline]
    fn define(&mut self, name: Option<Local<'a>>, value: Value, place: u32) -> Result<()> {
        let forward = self.bind(name, value, place)?;
        if forward != Value::NONE {
            self.graph[forward].data = value.0.into();
            self.has_forwards = true;
        }
        Ok(())
    }

    fn define_label(&mut self, name: Option<Local<'a>>, block: usize, place: u32) -> Result<()> {
        let label = self.leaf(Op::Label, Type::LABEL, block as u64, place);
        let earlier = self.bind(name, label, place)?;
        if earlier != Value::NONE {
            self.graph[earlier].data = block as u64;
        }
        Ok(())
    }

    #[inline]
    pub fn value(&mut self, ty: Type) -> Result<Value> {
        if self.peek() != b'%' {
            return self.constant(ty);
        }
        let (place, name) = (self.place(), self.local()?);
        self.use_local(name, ty, place)
    }

    #[inline]
    pub fn use_local(&mut self, name: Local<'a>, ty: Type, place: u32) -> Result<Value> {
        let slot = self.locals.slot(name);
        if *slot == Value::NONE {
            *slot = self.parser.leaf(if ty == Type::LABEL { Op::Label } else { Op::Forward }, ty, PENDING, place);
            self.pending += 1;
        }
        let (value, found) = (*slot, self.parser.graph[*slot].ty);
        if found == ty { Ok(value) } else { Err(self.mismatch(place, found, ty)) }
    }

    #[inline]
    pub fn typed_value(&mut self) -> Result<Value> {
        let ty = self.ty()?;
        self.value(ty)
    }

    /// Reads a comma and a typed value.
    #[inline]
    pub fn next_value(&mut self) -> Result<Value> {
        self.expect(b',')?;
        self.typed_value()
    }
}
