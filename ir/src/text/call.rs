//! Calls. Those of intrinsics and of inline assembly become nodes of their own.

use isel_nodes::{Flags, Op, Type};

use super::function::FunctionParser;
use crate::builtins::{self, Builtin};
use crate::{CallSite, Composite, Error, Node, Parameter, Result, Text, Value};

enum Callee<'a> {
    Value(Value),
    Builtin(Builtin, Text<'a>),
    Assembly([Value; 2]),
}

/// Whether `word` is an attribute that a call may have. Any other word starts the next instruction.
fn is_call_attribute(word: &[u8]) -> bool {
    word.starts_with(b"no") && word != b"notail"
        || matches!(
            word,
            b"alwaysinline"
                | b"builtin"
                | b"cold"
                | b"hot"
                | b"convergent"
                | b"inlinehint"
                | b"memory"
                | b"minsize"
                | b"mustprogress"
                | b"optsize"
                | b"readnone"
                | b"readonly"
                | b"writeonly"
                | b"argmemonly"
                | b"strictfp"
                | b"inaccessiblememonly"
                | b"inaccessiblemem_or_argmemonly"
                | b"speculatable"
                | b"willreturn"
                | b"allocsize"
                | b"allockind"
                | b"returns_twice"
                | b"uwtable"
                | b""
        )
}

impl<'a> FunctionParser<'a, '_> {
    pub fn call(&mut self, place: u32) -> Result<Option<Value>> {
        let mut node = Node::new(Op::Call, Type::VOID, place).with_flags(self.flags());
        let mut result = Parameter::default();
        if !matches!(self.word(), b"float" | b"double" | b"i32" | b"void") {
            self.convention()?;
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
        match callee {
            Callee::Value(value) => self.stack.push(value),
            Callee::Assembly(strings) => self.stack.extend(strings),
            Callee::Builtin(..) => {}
        }
        let first = self.arguments.len();
        self.call_arguments()?;
        self.call_attributes()?;
        let fixed = self.fixed_arguments(stated, first, place)?;
        let value = match callee {
            Callee::Value(_) => {
                let site = CallSite { result, arguments: first..self.arguments.len(), fixed };
                self.calls.push(site);
                return Ok(Some(self.parser.pop_into(node.with_data(self.calls.len() as u64 - 1), 0)));
            }
            Callee::Assembly(_) => Some(self.pop_into(node, 0)),
            Callee::Builtin(builtin, name) => self.builtin(builtin, &name, node, first)?,
        };
        self.arguments.truncate(first);
        self.stack.clear();
        Ok(value)
    }

    fn callee(&mut self, node: &mut Node) -> Result<Callee<'a>> {
        let place = self.place();
        if self.peek() == b'@' {
            let (name, module) = (self.global_name()?, self.module);
            if name.starts_with(b"llvm.") {
                let declared = module.names.get(&name).and_then(|&index| module.function(index as usize)?.builtin);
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

    fn call_attributes(&mut self) -> Result<()> {
        // Most calls have no attribute, or one group; neither needs a list.
        while self.peek() == b'#'
            && let Some((_, length)) = self.digits_from(1)
        {
            self.advance(1 + length);
        }
        self.function_attributes(|parser| !is_call_attribute(parser.word()) || { parser.lexer }.label().is_some())?;
        if self.peek() == b'[' {
            self.skip_bracketed(b'[', b']')?;
        }
        self.attachments().map(drop)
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

    /// Makes the nodes for an intrinsic, whose arguments are on the stack.
    fn builtin(&mut self, builtin: Builtin, name: &[u8], mut node: Node, first: usize) -> Result<Option<Value>> {
        let (ty, place) = (node.ty, node.place);
        let misused = || Error::invalid(place, format!("these are not the types of `{}`", name.escape_ascii()));
        let single = if let [only] = self.stack[..] { Some(only) } else { None };
        match builtin {
            Builtin::Node(op, count) => {
                node.op = op;
                self.memory_details(&mut node, first);
                if self
                    .stack
                    .get(count..)
                    .is_none_or(|hints| hints.iter().any(|&hint| self.graph.constant(hint).is_none()))
                {
                    return Err(misused());
                }
                self.stack.truncate(count);
            }
            Builtin::WithOverflow(op, test) => {
                let operand = self.types.member(ty, 0).filter(|ty| ty.is_primitive()).ok_or_else(misused)?;
                let second = self.types.member(ty, 1).ok_or_else(misused)?;
                let parser = &mut self.parser;
                let result = parser.graph.push(Node::new(op, operand, place), &parser.stack);
                let overflow = parser.pop_into(Node::new(test, second, place), 0);
                parser.stack.extend([result, overflow]);
                node.op = Op::Parts;
            }
            Builtin::Rounded(rounding) => {
                let real = single.ok_or_else(misused)?;
                let rounded = Node::new(rounding, self.graph[real].ty, place);
                (self.stack[0], node.op) = (self.graph.push(rounded, &[real]), Op::FpToSi);
            }
            Builtin::PointerMask => {
                let [pointer, mask] = self.stack[..] else { return Err(misused()) };
                let number = self.graph[mask].ty;
                self.stack[0] = self.graph.push(Node::new(Op::PtrToInt, number, place), &[pointer]);
                let masked = self.pop_into(Node::new(Op::And, number, place), 0);
                self.stack.push(masked);
                node.op = Op::IntToPtr;
            }
            Builtin::Reduce(op) => (node.op, node.data) = (Op::Reduce, op as u64),
            Builtin::Identity => {
                self.stack.truncate(1);
                node.op = Op::Copy;
            }
            Builtin::Constant(set) if ty == Type::I1 || ty.is_pointer() => {
                return Ok(Some(self.leaf(Op::Const, ty, set.into(), place)));
            }
            Builtin::Ignored if ty == Type::VOID => return Ok(None),
            Builtin::Constant(_) | Builtin::Ignored => return Err(misused()),
            Builtin::FromHalf | Builtin::ToHalf => {
                let inner;
                (inner, node.op) = match builtin {
                    Builtin::FromHalf => (Op::Bitcast, Op::FpExt),
                    _ => (Op::FpTrunc, Op::Bitcast),
                };
                self.stack[0] = self.graph.push(Node::new(inner, Type::F16, place), &[single.ok_or_else(misused)?]);
            }
            Builtin::Target(index) => {
                (node.op, node.data) = (Op::Intrinsic, self.overload(index, ty, first).ok_or_else(misused)? as u64);
            }
            Builtin::Unknown => {
                let name = self.graph.push_bytes(Type::METADATA, place, name);
                self.stack.insert(0, name);
                node.op = Op::UnknownIntrinsic;
            }
        }
        Ok(Some(self.pop_into(node, 0)))
    }

    /// Of the target's intrinsics with the name of the one at `index`, that which has the call's types.
    fn overload(&self, index: usize, result: Type, first: usize) -> Option<usize> {
        let intrinsics = self.module.environment.intrinsics;
        let results = match self.types.composite(result) {
            Some(Composite::Struct { fields, .. }) => fields,
            _ if result == Type::VOID => &[][..],
            _ => std::slice::from_ref(&result),
        };
        let operands = || self.arguments[first..].iter().map(|argument| &argument.ty);
        let mut candidates =
            (index..intrinsics.len()).take_while(|&at| at == index || intrinsics[at].name == intrinsics[index].name);
        candidates.find(|&at| intrinsics[at].results == results && operands().eq(intrinsics[at].operands))
    }

    /// Moves the alignments and the volatility of a memory intrinsic from its arguments into its node.
    fn memory_details(&mut self, node: &mut Node, first: usize) {
        let align =
            |index: usize| self.arguments.get(first + index).map_or(1, |argument| argument.align.clamp(1, 1 << 31));
        let constant = |index: usize| self.stack.get(index).and_then(|&value| self.graph.constant(value));
        match node.op {
            Op::Memcpy | Op::Memmove | Op::Memset => {
                node.data = align(0) | align(1) << 32;
                node.flags.set(Flags::VOLATILE, constant(self.stack.len().max(4) - 1) != Some(0));
            }
            Op::MaskedLoad | Op::MaskedStore => {
                let address = usize::from(node.op == Op::MaskedStore);
                node.data = align(address);
                // Before LLVM 22 the alignment was an argument.
                if self.stack.len() == 4 {
                    node.data = constant(address + 1).filter(|align| align.is_power_of_two()).unwrap_or(1);
                    self.stack.remove(address + 1);
                }
            }
            _ => {}
        }
    }
}
