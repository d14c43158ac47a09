//! The syntax of each instruction but `call`. Types are only noted here; the verifier checks them.

use isel_nodes::{Access, Flags, Op, Order, Type};

use super::function::FunctionParser;
use crate::assemble::{constant_compare, result_type};
use crate::{Composite, Error, Metadata, Node, Result, Value};

#[inline]
pub(super) fn integer_op(word: &[u8]) -> Option<Op> {
    Some(match word {
        b"add" => Op::Add,
        b"sub" => Op::Sub,
        b"mul" => Op::Mul,
        b"and" => Op::And,
        b"or" => Op::Or,
        b"xor" => Op::Xor,
        b"shl" => Op::Shl,
        b"lshr" => Op::Srl,
        b"ashr" => Op::Sra,
        b"udiv" => Op::UDiv,
        b"sdiv" => Op::SDiv,
        b"urem" => Op::URem,
        b"srem" => Op::SRem,
        _ => return None,
    })
}

#[inline]
pub(super) fn cast_op(word: &[u8]) -> Option<Op> {
    Some(match word {
        b"trunc" => Op::Trunc,
        b"zext" => Op::ZExt,
        b"sext" => Op::SExt,
        b"fptrunc" => Op::FpTrunc,
        b"fpext" => Op::FpExt,
        b"fptoui" => Op::FpToUi,
        b"fptosi" => Op::FpToSi,
        b"uitofp" => Op::UiToFp,
        b"sitofp" => Op::SiToFp,
        b"ptrtoint" | b"ptrtoaddr" => Op::PtrToInt,
        b"inttoptr" => Op::IntToPtr,
        b"bitcast" => Op::Bitcast,
        b"addrspacecast" => Op::AddrSpaceCast,
        _ => return None,
    })
}

fn update_op(word: &[u8]) -> Option<Op> {
    let name = match word {
        b"min" => b"smin",
        b"max" => b"smax",
        _ => word,
    };
    Op::ALL
        .iter()
        .copied()
        .find(|op| op.is_atomic_update() && op.name().as_bytes().strip_prefix(b"atomic_") == Some(name))
}

impl FunctionParser<'_, '_> {
    /// Gives the instruction's node; `None` for one that means nothing to the code.
    #[inline]
    pub fn instruction(&mut self, place: u32) -> Result<Option<Value>> {
        let start = self.lexer;
        let word = self.take_word();
        let node = |op: Op| Node::new(op, Type::VOID, place);
        let value = match word {
            b"call" => self.call(place)?,
            b"tail" | b"musttail" | b"notail" => {
                self.expect_word("call")?;
                self.call(place)?
            }
            _ => Some(match word {
                b"fadd" => self.binary(node(Op::FAdd))?,
                b"fsub" => self.binary(node(Op::FSub))?,
                b"fmul" => self.binary(node(Op::FMul))?,
                b"fdiv" => self.binary(node(Op::FDiv))?,
                b"frem" => self.binary(node(Op::FRem))?,
                b"icmp" | b"fcmp" => self.compare(word == b"fcmp", place)?,
                b"fneg" => self.plain(node(Op::FNeg), 1)?,
                b"freeze" => self.plain(node(Op::Freeze), 1)?,
                b"select" => self.plain(node(Op::Select), 3)?,
                b"extractelement" => self.plain(node(Op::ExtractElement), 2)?,
                b"insertelement" => self.plain(node(Op::InsertElement), 3)?,
                b"shufflevector" => self.plain(node(Op::Shuffle), 3)?,
                b"extractvalue" => self.member(node(Op::ExtractValue))?,
                b"insertvalue" => self.member(node(Op::InsertValue))?,
                b"getelementptr" => self.element_pointer(node(Op::Gep))?,
                b"phi" => self.phi(node(Op::Phi))?,
                b"alloca" => self.alloca(node(Op::Alloca))?,
                b"load" => self.access(node(Op::Load))?,
                b"store" => self.access(node(Op::Store))?,
                b"cmpxchg" => self.access(node(Op::CmpXchg))?,
                b"atomicrmw" => self.access(node(Op::AtomicXchg))?,
                b"fence" => self.access(node(Op::Fence))?,
                b"va_arg" => self.convert(node(Op::VaArg))?,
                b"br" => self.branch(place)?,
                b"switch" => self.switch(node(Op::Switch))?,
                b"ret" => match self.ty()? {
                    Type::VOID => self.finish(node(Op::Ret), &[])?,
                    ty => {
                        let result = self.value(ty)?;
                        self.finish(node(Op::Ret), &[result])?
                    }
                },
                b"unreachable" => self.finish(node(Op::Unreachable), &[])?,
                _ if let Some(op) = integer_op(word) => self.binary(node(op))?,
                _ if let Some(op) = cast_op(word) => self.convert(node(op))?,
                b"invoke" | b"resume" | b"landingpad" | b"catchswitch" | b"catchret" | b"catchpad" | b"cleanupret"
                | b"cleanuppad" | b"indirectbr" | b"callbr" => {
                    return Err(Error::unsupported(
                        start.place(),
                        format!("`{}` is not supported", word.escape_ascii()),
                    ));
                }
                _ => return Err(start.expected("an instruction")),
            }),
        };
        Ok(value)
    }

    /// Reads the metadata that ends an instruction, and gives the flags that it implies.
    #[inline]
    pub fn attachments(&mut self) -> Result<Flags> {
        let mut flags = Flags::empty();
        while self.eat(b',') {
            if self.peek() != b'!' {
                return Err(self.expected("metadata"));
            }
            match self.attachment()? {
                (b"invariant.load", _) => flags |= Flags::INVARIANT,
                (b"dbg", Metadata::Reference(key)) => {
                    self.lines.extend(self.module.debug.location(key).map(|position| (self.statement, position)))
                }
                _ => {}
            }
        }
        Ok(flags)
    }

    #[inline]
    fn finish(&mut self, mut node: Node, operands: &[Value]) -> Result<Value> {
        let implied = self.attachments()?;
        node.flags |= if node.op == Op::Load { implied } else { Flags::empty() };
        Ok(self.graph.push(node, operands))
    }

    #[inline]
    fn finish_stacked(&mut self, node: Node) -> Result<Value> {
        self.attachments()?;
        Ok(self.pop_into(node, 0))
    }

    /// Takes a comma, unless metadata follows it.
    #[inline]
    fn more(&mut self) -> bool {
        let mut after = self.lexer;
        let found = after.eat(b',') && after.peek() != b'!';
        if found {
            self.lexer = after;
        }
        found
    }

    #[inline]
    fn operand_pair(&mut self) -> Result<(Type, [Value; 2])> {
        let ty = self.ty()?;
        let left = self.value(ty)?;
        self.expect(b',')?;
        Ok((ty, [left, self.value(ty)?]))
    }

    fn binary(&mut self, mut node: Node) -> Result<Value> {
        node.flags = self.flags();
        let operands;
        (node.ty, operands) = self.operand_pair()?;
        if node.flags.intersects(if node.ty.element().is_float() { !Flags::FAST } else { Flags::FAST }) {
            return Err(Error::invalid(node.place, format!("`{}` cannot have these flags", node.op.name())));
        }
        self.finish(node, &operands)
    }

    fn compare(&mut self, is_float: bool, place: u32) -> Result<Value> {
        let (flags, op) = (self.flags(), self.predicate(is_float)?);
        let (ty, operands) = self.operand_pair()?;
        if op.is_compare() {
            return self.finish(Node::new(op, Type::I1.vector(ty.lanes()), place).with_flags(flags), &operands);
        }
        let (node, halves) = constant_compare(op == Op::Const, operands, place, self.graph);
        self.finish(node, &halves)
    }

    /// An instruction whose operands are `count` typed values.
    fn plain(&mut self, mut node: Node, count: usize) -> Result<Value> {
        node.flags = self.flags();
        let mut operands = [self.typed_value()?; 3];
        for operand in &mut operands[1..count] {
            *operand = self.next_value()?;
        }
        node.ty = result_type(node.op, &operands[..count], self.graph, self.types);
        self.finish(node, &operands[..count])
    }

    fn convert(&mut self, mut node: Node) -> Result<Value> {
        node.flags = self.flags();
        let source = self.typed_value()?;
        if node.op == Op::VaArg { self.expect(b',') } else { self.expect_word("to") }?;
        node.ty = self.ty()?;
        self.finish(node, &[source])
    }

    fn member(&mut self, mut node: Node) -> Result<Value> {
        let aggregate = self.typed_value()?;
        self.stack.push(aggregate);
        if node.op == Op::InsertValue {
            let field = self.next_value()?;
            self.stack.push(field);
        }
        while self.more() {
            let (place, index) = (self.place(), self.number()?);
            let index = self.leaf(Op::Const, Type::I64, index, place);
            self.stack.push(index);
        }
        node.ty = result_type(node.op, &self.stack, self.graph, self.types);
        self.finish_stacked(node)
    }

    fn element_pointer(&mut self, mut node: Node) -> Result<Value> {
        node.flags = self.flags();
        let (indexed, base) = (self.type_operand()?, self.next_value()?);
        self.stack.extend([indexed, base]);
        while self.more() {
            let index = self.typed_value()?;
            self.stack.push(index);
        }
        node.ty = result_type(node.op, &self.stack, self.graph, self.types);
        self.finish_stacked(node)
    }

    fn phi(&mut self, mut node: Node) -> Result<Value> {
        (node.flags, node.ty) = (self.flags(), self.ty()?);
        while self.peek() == b'[' {
            self.advance(1);
            let value = self.value(node.ty)?;
            self.expect(b',')?;
            let label = self.value(Type::LABEL)?;
            self.expect(b']')?;
            self.stack.extend([value, label]);
            if !self.more() {
                break;
            }
        }
        self.finish_stacked(node)
    }

    fn branch(&mut self, place: u32) -> Result<Value> {
        let first = self.typed_value()?;
        if self.graph[first].ty == Type::LABEL {
            return self.finish(Node::new(Op::Br, Type::VOID, place), &[first]);
        }
        let operands = [first, self.next_value()?, self.next_value()?];
        self.finish(Node::new(Op::BrCond, Type::VOID, place), &operands)
    }

    fn switch(&mut self, node: Node) -> Result<Value> {
        let head = [self.typed_value()?, self.next_value()?];
        self.stack.extend(head);
        self.expect(b'[')?;
        while !self.eat(b']') {
            let case = [self.typed_constant()?, self.next_value()?];
            self.stack.extend(case);
        }
        self.finish_stacked(node)
    }

    fn alloca(&mut self, mut node: Node) -> Result<Value> {
        let allocated = self.type_operand()?;
        let (mut count, mut space) = (None, 0);
        while self.more() {
            if self.eat_word("align") {
                node.data = self.alignment()?;
            } else if let Some(given) = self.address_space()? {
                space = given;
            } else if count.is_some() {
                return Err(self.expected("`align` or `addrspace`"));
            } else {
                count = Some(self.typed_value()?);
            }
        }
        node.ty = Type::pointer(space);
        let count = count.unwrap_or_else(|| self.leaf(Op::Const, Type::I32, 1, node.place));
        self.finish(node, &[allocated, count])
    }

    /// A load, a store, a fence or an atomic operation.
    fn access(&mut self, mut node: Node) -> Result<Value> {
        let is_atomic = !matches!(node.op, Op::Load | Op::Store) || self.eat_word("atomic");
        self.eat_word("weak");
        node.flags = self.flags();
        let mut operands = [Value::NONE; 3];
        let count = match node.op {
            Op::Fence => 0,
            Op::Load => {
                (node.ty, operands[0]) = (self.ty()?, self.next_value()?);
                1
            }
            Op::Store => {
                (operands[1], operands[0]) = (self.typed_value()?, self.next_value()?);
                2
            }
            Op::CmpXchg => {
                operands = [self.typed_value()?, self.next_value()?, self.next_value()?];
                let fields = Box::new([self.graph[operands[1]].ty, Type::I1]);
                node.ty = self.types.intern(Composite::Struct { fields, packed: false }, node.place)?;
                3
            }
            _ => {
                node.op = update_op(self.word()).ok_or_else(|| self.expected("an atomic operation"))?;
                self.take_word();
                (operands[0], operands[1]) = (self.typed_value()?, self.next_value()?);
                node.ty = self.graph[operands[1]].ty;
                2
            }
        };
        let mut access = Access::new(if count == 0 { 0 } else { self.graph[operands[0]].ty.space() }, 0);
        if is_atomic {
            (access.scope, access.order) = (self.scope()?, self.order()?);
            if node.op == Op::CmpXchg {
                if matches!(self.word(), b"release" | b"acq_rel") {
                    return Err(self.expected("an ordering that does not release"));
                }
                access.order = access.order.join(self.order()?);
            }
        }
        if self.more() {
            self.expect_word("align")?;
            access.align = self.alignment()?;
        } else if is_atomic && matches!(node.op, Op::Load | Op::Store) {
            return Err(self.expected("`, align`, which an atomic load or store needs"));
        }
        self.finish(node.with_data(access.pack()), &operands[..count])
    }

    fn scope(&mut self) -> Result<u8> {
        if !self.eat_word("syncscope") {
            return Ok(Access::SYSTEM);
        }
        self.expect(b'(')?;
        let (place, name) = (self.place(), self.string()?);
        self.expect(b')')?;
        self.module.environment.scope(&name, place)
    }

    fn order(&mut self) -> Result<Order> {
        let order = match self.word() {
            b"unordered" | b"monotonic" => Order::Monotonic,
            b"acquire" => Order::Acquire,
            b"release" => Order::Release,
            b"acq_rel" => Order::AcqRel,
            b"seq_cst" => Order::SeqCst,
            _ => return Err(self.expected("an ordering")),
        };
        self.take_word();
        Ok(order)
    }
}
