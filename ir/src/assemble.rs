//! What the readers of all formats share in making nodes: calls, intrinsics and the types of results.

use isel_nodes::{Flags, Op, Type};

use crate::builtins::Builtin;
use crate::{CallSite, Composite, Error, Graph, Module, Node, Parameter, Result, Text, Types, Value};

pub(crate) enum Callee<'a> {
    Value(Value),
    Builtin(Builtin, Text<'a>),
    /// The text and the constraints.
    Assembly([Value; 2]),
}

impl Callee<'_> {
    /// Adds the operands that come before the arguments.
    pub fn push_operands(&self, stack: &mut Vec<Value>) {
        match self {
            Callee::Value(value) => stack.push(*value),
            Callee::Assembly(strings) => stack.extend(strings),
            Callee::Builtin(..) => {}
        }
    }
}

/// The type that an instruction has by its operands. The verifier finds out if they do not fit.
#[inline]
pub(crate) fn result_type(op: Op, operands: &[Value], graph: &Graph, types: &Types) -> Type {
    let of = |index: usize| operands.get(index).map_or(Type::VOID, |&operand| graph[operand].ty);
    match op {
        Op::Select => of(1),
        Op::ExtractElement => of(0).element(),
        Op::Shuffle if of(0).is_vector() => of(0).vector(of(2).lanes()),
        Op::ExtractValue => {
            operands[1..].iter().fold(of(0), |ty, &index| types.member(ty, graph[index].data).unwrap_or(ty))
        }
        Op::Gep if of(1).is_pointer() => {
            of(1).vector((2..operands.len()).map(|index| of(index).lanes()).max().unwrap_or(0))
        }
        Op::Gep => of(1),
        _ if op.is_compare() => Type::I1.vector(of(0).lanes()),
        _ => of(0),
    }
}

/// The node and operands for `fcmp true` or `fcmp false`, in terms of compares that check their operands.
pub(crate) fn constant_compare(holds: bool, operands: [Value; 2], place: u32, graph: &mut Graph) -> (Node, [Value; 2]) {
    let truth = Type::I1.vector(graph[operands[0]].ty.lanes());
    let halves = [Op::FSetOrd, Op::FSetUno].map(|op| graph.push(Node::new(op, truth, place), &operands));
    (Node::new(if holds { Op::Or } else { Op::And }, truth, place), halves)
}

pub(crate) struct Assembler<'x> {
    pub module: &'x Module<'x>,
    pub types: &'x Types,
    pub graph: &'x mut Graph,
    /// The callee's operands, and then the arguments.
    pub stack: &'x mut Vec<Value>,
    pub sites: &'x mut Vec<CallSite>,
    pub arguments: &'x mut Vec<Parameter>,
}

impl Assembler<'_> {
    /// Makes the nodes for a call, and empties the stack. Gives `None` for one that means nothing to the code.
    #[inline]
    pub fn call(&mut self, callee: Callee, node: Node, site: CallSite) -> Result<Option<Value>> {
        let first = site.arguments.start;
        let value = match callee {
            Callee::Value(_) => {
                self.sites.push(site);
                return Ok(Some(self.pop_into(node.with_data(self.sites.len() as u64 - 1), 0)));
            }
            Callee::Assembly(_) => Some(self.pop_into(node, 0)),
            Callee::Builtin(builtin, name) => self.builtin(builtin, &name, node, first)?,
        };
        self.arguments.truncate(first);
        self.stack.clear();
        Ok(value)
    }

    fn pop_into(&mut self, node: Node, base: usize) -> Value {
        let value = self.graph.push(node, &self.stack[base..]);
        self.stack.truncate(base);
        value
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
                let result = self.graph.push(Node::new(op, operand, place), self.stack);
                let overflow = self.pop_into(Node::new(test, second, place), 0);
                self.stack.extend([result, overflow]);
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
            Builtin::Lanes(arrangement) => {
                *self.stack = arrangement.parts(node, self.stack, self.graph, self.types).ok_or_else(misused)?;
                node.op = Op::Parts;
            }
            Builtin::UnknownSize => {
                let wants_least = self.stack.get(1).and_then(|&flag| self.graph.constant(flag));
                let wants_least = wants_least.filter(|_| ty.is_int() && ty.bits() <= 64).ok_or_else(misused)?;
                return Ok(Some(self.graph.push_leaf(
                    Op::Const,
                    ty,
                    if wants_least == 0 { ty.mask() } else { 0 },
                    place,
                )));
            }
            Builtin::Reduce(op) => (node.op, node.data) = (Op::Reduce, op as u64),
            Builtin::Identity => {
                self.stack.truncate(1);
                node.op = Op::Copy;
            }
            Builtin::Constant(set) if ty == Type::I1 || ty == Type::TOKEN || ty.is_pointer() => {
                return Ok(Some(self.graph.push_leaf(Op::Const, ty, set.into(), place)));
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
        intrinsics
            .overloads(index)
            .find(|&at| intrinsics[at].results == results && operands().eq(intrinsics[at].operands))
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
            Op::ExpandLoad => node.data = align(0),
            Op::CompressStore => node.data = align(1),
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
