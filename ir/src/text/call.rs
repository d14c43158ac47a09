//! Calls. Those of intrinsics and of inline assembly become nodes of their own.

use isel_nodes::{Flags, Op, Type};

use super::Parser;
use super::function::FunctionParser;
use super::function_attributes::is_function_attribute;
use crate::assemble::{Assembler, Callee};
use crate::builtins;
use crate::{Attributes, CallSite, Composite, Error, Node, Parameter, Result, Value};

impl<'a> FunctionParser<'a, '_> {
    pub fn call(&mut self, place: u32) -> Result<Option<Value>> {
        let mut node = Node::new(Op::Call, Type::VOID, place).with_flags(self.flags());
        let mut result = Parameter::default();
        self.eat_word("noundef");
        if self.peek() != b'<' && !matches!(self.word(), b"float" | b"double" | b"i32" | b"void") {
            let at = self.place();
            self.convention()?.is_kernel(b"", at)?;
            self.parameter_attributes(&mut result)?;
            self.address_space()?;
        }
        let stated = self.ty()?;
        node.ty = match self.types.composite(stated) {
            Some(Composite::Function { result, .. }) => *result,
            _ => stated,
        };
        result.ty = node.ty;
        let callee = self.callee(&mut node)?;
        callee.push_operands(&mut self.stack);
        let first = self.arguments.len();
        self.call_arguments()?;
        let is_function = matches!(callee, Callee::Value(_));
        node.flags.set(Flags::PINNED, self.call_attributes(is_function)?);
        let fixed = self.fixed_arguments(stated, first, place)?;
        let (parser, sites, arguments) = (&mut self.parser, &mut *self.calls, &mut *self.arguments);
        let mut assembler = Assembler {
            module: self.module,
            types: parser.types,
            graph: parser.graph,
            stack: &mut parser.stack,
            sites,
            arguments,
        };
        assembler.call(callee, node, CallSite { result, arguments: first..assembler.arguments.len(), fixed })
    }

    fn callee(&mut self, node: &mut Node) -> Result<Callee<'a>> {
        let place = self.place();
        if self.peek() == b'@' {
            let (name, module) = (self.global_name()?, self.module);
            if name.starts_with(b"llvm.") {
                let declared = self.declared(&name).and_then(|index| module.function(index)?.builtin);
                let builtin = declared.unwrap_or_else(|| builtins::recognise(&name, module.environment.intrinsics));
                return Ok(Callee::Builtin(builtin, name));
            }
            let index = self.global_index(name, place)?;
            let ty = Type::pointer(module.globals[index as usize].space);
            return Ok(Callee::Value(self.leaf(Op::Symbol, ty, index.into(), place)));
        } else if !self.eat_word("asm") {
            return self.value(Type::PTR).map(Callee::Value);
        }
        node.op = Op::InlineAsm;
        node.flags.set(Flags::VOLATILE, self.eat_word("sideeffect"));
        while self.eat_word("alignstack") || self.eat_word("inteldialect") || self.eat_word("unwind") {}
        let text = self.string()?;
        self.expect(b',')?;
        let constraints = self.string()?;
        Ok(Callee::Assembly([text, constraints].map(|bytes| self.graph.push_bytes(Type::METADATA, place, &bytes))))
    }

    fn call_arguments(&mut self) -> Result<()> {
        self.expect(b'(')?;
        while self.peek() != b')' {
            let mut argument = Parameter { ty: self.ty()?, ..Parameter::default() };
            self.parameter_attributes(&mut argument)?;
            let value =
                if argument.ty == Type::METADATA { self.metadata_argument()? } else { self.value(argument.ty)? };
            self.stack.push(value);
            self.arguments.push(argument);
            if !self.eat(b',') {
                break;
            }
        }
        self.expect(b')')
    }

    fn metadata_argument(&mut self) -> Result<Value> {
        let place = self.place();
        if self.peek() == b'!' { self.metadata().map(drop) } else { self.typed_value().map(drop) }?;
        Ok(self.leaf(Op::Zero, Type::METADATA, 0, place))
    }

    /// Tells whether they forbid inlining, where that matters.
    fn call_attributes(&mut self, is_function: bool) -> Result<bool> {
        let mut is_noinline = false;
        // Most calls have no attribute, or one group; neither needs a list.
        while let Some(group) = self.group() {
            is_noinline |= is_function && self.module.stated(&[], [group], "noinline").is_some();
        }
        let ends = |parser: &Parser| {
            parser.peek() != b'"' && !is_function_attribute(parser.word()) || { parser.lexer }.label().is_some()
        };
        if self.peek() != b'%' && !ends(self) {
            let Attributes { own, groups } = self.function_attributes(ends)?;
            is_noinline |= is_function && self.module.stated(&own, groups, "noinline").is_some();
        }
        if self.peek() == b'[' {
            self.skip_bracketed(b'[', b']')?;
        }
        self.attachments().map(|_| is_noinline)
    }

    /// Checks the arguments against a function type that the call states, and counts the fixed ones if it is variadic.
    fn fixed_arguments(&self, stated: Type, first: usize, place: u32) -> Result<Option<usize>> {
        let Some(Composite::Function { parameters, variadic, .. }) = self.types.composite(stated) else {
            return Ok(None);
        };
        let given = self.arguments[first..].iter().map(|argument| argument.ty);
        if !given.take(if *variadic { parameters.len() } else { usize::MAX }).eq(parameters.iter().copied()) {
            return Err(Error::invalid(place, format!("the arguments do not fit `{}`", self.types.show(stated))));
        }
        Ok(variadic.then_some(parameters.len()))
    }
}
