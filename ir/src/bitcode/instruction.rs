//! The record of each instruction but `call`. Types are only noted here; the verifier checks them.

use isel_nodes::{Access, Flags, Op, Order, Type};

use super::codes::instruction::*;
use super::function::FunctionReader;
use super::{alignment, signed};
use crate::assemble::{constant_compare, result_type};
use crate::{Composite, Error, Node, Result, Value};

pub(super) fn binary_op(code: u64, ty: Type) -> Option<Op> {
    use Op::*;
    if ty.element().is_float() {
        return [Some(FAdd), Some(FSub), Some(FMul), None, Some(FDiv), None, Some(FRem)]
            .get(code as usize)
            .copied()
            .flatten();
    }
    [Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, Srl, Sra, And, Or, Xor].get(code as usize).copied()
}

pub(super) fn cast_op(code: u64) -> Option<Op> {
    use Op::*;
    [
        Trunc,
        ZExt,
        SExt,
        FpToUi,
        FpToSi,
        UiToFp,
        SiToFp,
        FpTrunc,
        FpExt,
        PtrToInt,
        IntToPtr,
        Bitcast,
        AddrSpaceCast,
        PtrToInt,
    ]
    .get(code as usize)
    .copied()
}

pub(super) fn compare_op(predicate: u64) -> Option<Op> {
    use Op::*;
    let floats = [
        FSetOeq, FSetOgt, FSetOge, FSetOlt, FSetOle, FSetOne, FSetOrd, FSetUno, FSetUeq, FSetUgt, FSetUge, FSetUlt,
        FSetUle, FSetUne,
    ];
    let integers = [SetEq, SetNe, SetUgt, SetUge, SetUlt, SetUle, SetSgt, SetSge, SetSlt, SetSle];
    floats.get((predicate as usize).wrapping_sub(1)).or(integers.get((predicate as usize).wrapping_sub(32))).copied()
}

fn update_op(code: u64) -> Option<Op> {
    use Op::*;
    let first = [
        AtomicXchg, AtomicAdd, AtomicSub, AtomicAnd, AtomicNand, AtomicOr, AtomicXor, AtomicSMax, AtomicSMin,
        AtomicUMax, AtomicUMin,
    ];
    let second = [
        AtomicFAdd,
        AtomicFSub,
        AtomicFMax,
        AtomicFMin,
        AtomicInc,
        AtomicDec,
        AtomicSubCond,
        AtomicSubSat,
        AtomicFMaximum,
        AtomicFMinimum,
    ];
    first.iter().chain(&second).nth(code as usize).copied()
}

/// The flags that a node's optional last field gives.
#[inline]
pub(super) fn flags(op: Op, field: u64) -> Flags {
    let meanings: &[Flags] = match op {
        _ if field == 0 => &[],
        Op::Add | Op::Sub | Op::Mul | Op::Shl | Op::Trunc => &[Flags::NUW, Flags::NSW],
        Op::UDiv | Op::SDiv | Op::Srl | Op::Sra => &[Flags::EXACT],
        Op::Or => &[Flags::DISJOINT],
        Op::ZExt | Op::UiToFp => &[Flags::NNEG],
        Op::Gep => &[Flags::INBOUNDS, Flags::empty(), Flags::NUW],
        _ if (Op::SetEq..=Op::SetSge).contains(&op) => &[],
        _ => &[
            Flags::FAST,
            Flags::NNAN,
            Flags::NINF,
            Flags::NSZ,
            Flags::ARCP,
            Flags::CONTRACT,
            Flags::AFN,
            Flags::REASSOC,
        ],
    };
    meanings
        .iter()
        .enumerate()
        .filter(|(bit, _)| field >> bit & 1 != 0)
        .fold(Flags::empty(), |all, (_, &flag)| all | flag)
}

/// The fields of a record that have not been read.
pub(super) struct Fields<'f>(pub &'f [u64]);

impl Fields<'_> {
    /// A field that may be left out at the end.
    #[inline]
    pub fn optional(&mut self) -> u64 {
        self.0.split_off_first().copied().unwrap_or(0)
    }
}

impl FunctionReader<'_> {
    #[inline]
    pub fn field(&self, fields: &mut Fields) -> Result<u64> {
        fields.0.split_off_first().copied().ok_or_else(|| self.malformed("an instruction is cut short"))
    }

    #[inline]
    pub fn ty(&self, fields: &mut Fields) -> Result<Type> {
        self.tables.types.get(self.field(fields)?, self.place)
    }

    /// A value that states its type if it is defined later.
    #[inline]
    pub fn typed_value(&mut self, fields: &mut Fields) -> Result<Value> {
        let id = self.relative(self.field(fields)?);
        let ty = if id >= self.next_id() { Some(self.ty(fields)?) } else { None };
        self.value(id, ty)
    }

    #[inline]
    pub fn value_of_type(&mut self, fields: &mut Fields, ty: Type) -> Result<Value> {
        self.value(self.relative(self.field(fields)?), Some(ty))
    }

    /// Two values of one type.
    #[inline]
    fn pair(&mut self, fields: &mut Fields) -> Result<[Value; 2]> {
        let first = self.typed_value(fields)?;
        Ok([first, self.value_of_type(fields, self.body.graph[first].ty)?])
    }

    fn known(&self, op: Option<Op>) -> Result<Op> {
        op.ok_or_else(|| self.malformed("an operation is unknown"))
    }

    /// Adds a node whose operands decide its type.
    #[inline]
    fn derived(&mut self, op: Op, flag_bits: u64, operands: &[Value]) -> Value {
        let ty = result_type(op, operands, &self.body.graph, self.types);
        self.stated(op, ty, flag_bits, operands)
    }

    #[inline]
    fn stated(&mut self, op: Op, ty: Type, flag_bits: u64, operands: &[Value]) -> Value {
        self.body.graph.push(Node::new(op, ty, self.place).with_flags(flags(op, flag_bits)), operands)
    }

    /// Gives the instruction's node; `None` for one that means nothing to the code.
    #[inline]
    pub fn instruction(&mut self, code: u64, fields: &[u64]) -> Result<Option<Value>> {
        let fields = &mut Fields(fields);
        Ok(Some(match code {
            BINARY => {
                let operands = self.pair(fields)?;
                let op = self.known(binary_op(self.field(fields)?, self.body.graph[operands[0]].ty))?;
                self.derived(op, fields.optional(), &operands)
            }
            CAST => {
                let (source, ty) = (self.typed_value(fields)?, self.ty(fields)?);
                self.stated(self.known(cast_op(self.field(fields)?))?, ty, fields.optional(), &[source])
            }
            EXTRACT_ELEMENT => {
                let operands = [self.typed_value(fields)?, self.typed_value(fields)?];
                self.derived(Op::ExtractElement, 0, &operands)
            }
            INSERT_ELEMENT => {
                let vector = self.typed_value(fields)?;
                let operands = [
                    vector,
                    self.value_of_type(fields, self.body.graph[vector].ty.element())?,
                    self.typed_value(fields)?,
                ];
                self.derived(Op::InsertElement, 0, &operands)
            }
            SHUFFLE => {
                let ([a, b], mask) = (self.pair(fields)?, self.typed_value(fields)?);
                self.derived(Op::Shuffle, 0, &[a, b, mask])
            }
            OLD_COMPARE | COMPARE => match (self.pair(fields)?, self.field(fields)?) {
                (operands, predicate @ (0 | 15)) => {
                    let (node, halves) = constant_compare(predicate != 0, operands, self.place, &mut self.body.graph);
                    self.body.graph.push(node, &halves)
                }
                (operands, predicate) => self.derived(self.known(compare_op(predicate))?, fields.optional(), &operands),
            },
            SELECT => {
                let ([then, otherwise], condition) = (self.pair(fields)?, self.typed_value(fields)?);
                self.derived(Op::Select, fields.optional(), &[condition, then, otherwise])
            }
            UNARY | FREEZE => {
                let (operand, _) = (self.typed_value(fields)?, fields.optional());
                self.derived(if code == UNARY { Op::FNeg } else { Op::Freeze }, fields.optional(), &[operand])
            }
            RETURN | BRANCH | SWITCH | UNREACHABLE | PHI | EXTRACT_VALUE | INSERT_VALUE | GEP => {
                self.with_list(code, fields)?
            }
            ALLOCA => self.alloca(fields)?,
            VA_ARG => {
                let (list, ty) = (self.ty(fields).and_then(|ty| self.value_of_type(fields, ty))?, self.ty(fields)?);
                self.stated(Op::VaArg, ty, 0, &[list])
            }
            LOAD | ATOMIC_LOAD | STORE | ATOMIC_STORE | FENCE | COMPARE_EXCHANGE | OLD_UPDATE | UPDATE => {
                self.access(code, fields)?
            }
            CALL => return self.call(fields),
            _ => {
                return Err(Error::unsupported(
                    self.place,
                    format!("instructions of kind {code}, such as those for exceptions, are not supported"),
                ));
            }
        }))
    }

    /// An instruction with any number of operands.
    fn with_list(&mut self, code: u64, fields: &mut Fields) -> Result<Value> {
        let mut operands = std::mem::take(&mut self.buffers.stack);
        let (mut ty, mut flag_bits, place) = (None, 0, self.place);
        let op = match code {
            RETURN => {
                operands.extend((!fields.0.is_empty()).then(|| self.typed_value(fields)).transpose()?);
                Op::Ret
            }
            BRANCH => {
                let first = self.label(self.field(fields)?)?;
                if !fields.0.is_empty() {
                    let second = self.label(self.field(fields)?)?;
                    operands.extend([self.value_of_type(fields, Type::I1)?, first, second]);
                } else {
                    operands.push(first);
                }
                if operands.len() == 1 { Op::Br } else { Op::BrCond }
            }
            SWITCH => {
                let subject = self.ty(fields)?;
                operands.extend([self.value_of_type(fields, subject)?, self.label(self.field(fields)?)?]);
                for &[case, label] in fields.0.as_chunks().0 {
                    operands.extend([self.value(case as usize, Some(subject))?, self.label(label)?]);
                }
                Op::Switch
            }
            UNREACHABLE => Op::Unreachable,
            PHI => {
                ty = Some(self.ty(fields)?);
                let (pairs, rest) = fields.0.as_chunks();
                for &[value, label] in pairs {
                    operands.extend([self.value(self.relative(signed(value)), ty)?, self.label(label)?]);
                }
                flag_bits = Fields(rest).optional();
                Op::Phi
            }
            EXTRACT_VALUE | INSERT_VALUE => {
                operands.push(self.typed_value(fields)?);
                if code == INSERT_VALUE {
                    operands.push(self.typed_value(fields)?);
                }
                operands.extend(
                    fields.0.iter().map(|&index| self.body.graph.push_leaf(Op::Const, Type::I64, index, place)),
                );
                if code == EXTRACT_VALUE { Op::ExtractValue } else { Op::InsertValue }
            }
            _ => {
                flag_bits = self.field(fields)?;
                let indexed = self.ty(fields)?;
                operands.push(self.body.graph.push_leaf(Op::Zero, indexed, 0, place));
                while !fields.0.is_empty() {
                    operands.push(self.typed_value(fields)?);
                }
                Op::Gep
            }
        };
        let value = match ty.or(op.is_terminator().then_some(Type::VOID)) {
            Some(ty) => self.stated(op, ty, flag_bits, &operands),
            None => self.derived(op, flag_bits, &operands),
        };
        operands.clear();
        self.buffers.stack = operands;
        Ok(value)
    }

    fn alloca(&mut self, fields: &mut Fields) -> Result<Value> {
        let (stated, count_type, count, bits) =
            (self.field(fields)?, self.ty(fields)?, self.field(fields)?, self.field(fields)?);
        let (types, place) = (&self.tables.types, self.place);
        let allocated = types.get(if bits & 64 != 0 { stated } else { types.pointee(stated) }, place)?;
        let space = fields.0.first().map_or(self.tables.stack_space, |&space| space as u32);
        let operands =
            [self.body.graph.push_leaf(Op::Zero, allocated, 0, place), self.value(count as usize, Some(count_type))?];
        let node =
            Node::new(Op::Alloca, Type::pointer(space), place).with_data(alignment(bits & 31 | bits >> 3 & 0xe0));
        Ok(self.body.graph.push(node, &operands))
    }

    fn order(&self, fields: &mut Fields) -> Result<Order> {
        let order = Order::ALL.get(self.field(fields)?.saturating_sub(1).max(1) as usize);
        order.copied().ok_or_else(|| self.malformed("an ordering is unknown"))
    }

    fn order_and_scope(&self, fields: &mut Fields, access: &mut Access) -> Result<()> {
        let (order, id) = (self.order(fields)?, self.field(fields)? as usize);
        let name = self.tables.scopes.get(id).map(Vec::as_slice).or([&b"singlethread"[..], b""].get(id).copied());
        (access.order, access.scope) = (
            order,
            self.module.environment.scope(name.ok_or_else(|| self.malformed("a scope is unknown"))?, self.place)?,
        );
        Ok(())
    }

    /// A load, a store, a fence or an atomic operation.
    fn access(&mut self, code: u64, fields: &mut Fields) -> Result<Value> {
        let (mut node, mut access) = (Node::new(Op::Fence, Type::VOID, self.place), Access::default());
        if code == FENCE {
            self.order_and_scope(fields, &mut access)?;
            return Ok(self.body.graph.push(node.with_data(access.pack()), &[]));
        }
        let mut operands = [self.typed_value(fields)?; 3];
        access.space = self.body.graph[operands[0]].ty.space() as u16;
        let count = match code {
            LOAD | ATOMIC_LOAD => {
                (node.op, node.ty, access.align) = (Op::Load, self.ty(fields)?, alignment(self.field(fields)?));
                1
            }
            STORE | ATOMIC_STORE => {
                (node.op, operands[1], access.align) =
                    (Op::Store, self.typed_value(fields)?, alignment(self.field(fields)?));
                2
            }
            COMPARE_EXCHANGE => {
                [operands[1], operands[2]] = self.pair(fields)?;
                let fields = Box::new([self.body.graph[operands[1]].ty, Type::I1]);
                (node.op, node.ty) =
                    (Op::CmpXchg, self.types.intern(Composite::Struct { fields, packed: false }, self.place)?);
                3
            }
            _ => {
                operands[1] = if code == UPDATE {
                    self.typed_value(fields)
                } else {
                    self.value(self.relative(self.field(fields)?), None)
                }?;
                (node.op, node.ty) = (self.known(update_op(self.field(fields)?))?, self.body.graph[operands[1]].ty);
                2
            }
        };
        node.flags.set(Flags::VOLATILE, self.field(fields)? != 0);
        if !matches!(code, LOAD | STORE) {
            self.order_and_scope(fields, &mut access)?;
        }
        if code == COMPARE_EXCHANGE {
            (access.order, _) = (access.order.join(self.order(fields)?), fields.optional());
        }
        if !matches!(node.op, Op::Load | Op::Store) {
            access.align = alignment(fields.optional());
        }
        Ok(self.body.graph.push(node.with_data(access.pack()), &operands[..count]))
    }
}
