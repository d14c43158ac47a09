//! The nodes that use memory or call.

use isel_ir::Value;
use isel_nodes::{Flags, Op, Type};

use super::memory::{Bit, bits_of};
use super::scalar::{Operation, Scalar};
use super::wide::Wide;
use super::{Context, Evaluator, Frame, Lanes, Stop};

impl Evaluator<'_> {
    pub(super) fn node(&mut self, frame: &Frame, value: Value) -> Result<Lanes, Stop> {
        let (graph, node, operands) = (frame.graph, frame.graph[value], self.operands(frame, value)?);
        let type_of = |index| graph[graph.operand(value, index)].ty;
        let known = |index: usize| operands[index][0].known();
        match node.op {
            Op::Alloca => {
                let address = self.memory.allocate(self.size(type_of(0)) * known(1)?, Bit::Unknown);
                return Ok(self.pointer(node.ty, address));
            }
            Op::StackSave => return Ok(self.pointer(node.ty, 0)),
            Op::Load => return Ok(self.load(known(0)?, node.ty)),
            Op::Store => self.memory.store(self.types, known(0)?, type_of(1), &operands[1]),
            op if op.is_access() => {
                let (ty, old) = (type_of(1), self.load(known(0)?, type_of(1)));
                let update = |at: usize| {
                    self.update(op, ty.element(), old[at], operands[1][at], operands.last().map(|new| new[at]))
                };
                let new = (0..old.len()).map(update).collect::<Result<Lanes, Stop>>()?;
                self.memory.store(self.types, known(0)?, ty, &new);
                if op == Op::CmpXchg {
                    let test = Operation { op: Op::SetEq, flags: Flags::empty(), ty: Type::I1, source: ty };
                    return Ok(vec![old[0], test.apply(&[old[0], operands[1][0]], self.context)?]);
                }
                return Ok(old);
            }
            Op::Memcpy | Op::Memmove => {
                if node.op == Op::Memcpy && (1..known(2)?).contains(&known(0)?.abs_diff(known(1)?)) {
                    return Err(Stop::Undefined);
                }
                let bits = self.memory.read(known(1)?, known(2)?, &mut self.random);
                self.memory.write(known(0)?, &bits);
            }
            Op::Memset => self.memory.write(known(0)?, &bits_of(operands[1][0]).collect::<Vec<_>>().repeat(known(2)?)),
            Op::MaskedLoad | Op::ExpandLoad => {
                let (mut lanes, ty) = (operands[2].clone(), node.ty.element());
                for (at, address) in self.masked(&operands[0], &operands[1], ty, node.op == Op::ExpandLoad)? {
                    lanes[at] = self.load(address, ty)[0];
                }
                return Ok(lanes);
            }
            Op::MaskedStore | Op::CompressStore => {
                let ty = type_of(0).element();
                for (at, address) in self.masked(&operands[1], &operands[2], ty, node.op == Op::CompressStore)? {
                    self.memory.store(self.types, address, ty, &operands[0][at..=at]);
                }
            }
            Op::Call => {
                let callee = known(0)?;
                let function = self.addresses.iter().position(|&address| address == callee).ok_or(Stop::Undefined)?;
                let fixed = 1 + self.module.function(function).ok_or(Stop::Undefined)?.parameters.len();
                let rest = self.memory.allocate(64 * (operands.len() - fixed), Bit::Unknown);
                for (at, lanes) in operands.iter().enumerate().skip(fixed) {
                    self.memory.store(self.types, rest + 64 * (at - fixed), type_of(at), lanes);
                }
                return self.call(function, operands[1..fixed].to_vec(), rest);
            }
            Op::VaStart => self.memory.store(self.types, known(0)?, Type::PTR, &self.pointer(Type::PTR, frame.rest)),
            Op::VaArg => {
                let next = self.load(known(0)?, Type::PTR)[0].known()?;
                self.memory.store(self.types, known(0)?, Type::PTR, &self.pointer(Type::PTR, next + 64));
                return Ok(self.load(next, node.ty));
            }
            Op::UnknownIntrinsic => match graph.bytes(graph.operand(value, 0)) {
                b"llvm.nvvm.read.ptx.sreg.tid.x" | b"llvm.r600.read.tidig.x" => {
                    return Ok(vec![Scalar::exact(Wide::new(32, self.thread))]);
                }
                name => return Err(format!("`{}` is not known", name.escape_ascii()).into()),
            },
            Op::Trap | Op::DebugTrap => return Err(Stop::Undefined),
            Op::Fence | Op::StackRestore => {}
            _ => return self.pure(frame, value, &operands),
        }
        Ok(vec![])
    }

    /// The lanes that are on, each with its address.
    fn masked(&self, addresses: &Lanes, mask: &Lanes, ty: Type, packs: bool) -> Result<Vec<(usize, usize)>, Stop> {
        let mut places = vec![];
        for (at, is_on) in mask.iter().enumerate() {
            if is_on.known()? != 0 {
                let offset = self.size(ty) * if packs { places.len() } else { at };
                places.push((
                    at,
                    if addresses.len() > 1 { addresses[at].known()? } else { addresses[0].known()? + offset },
                ));
            }
        }
        Ok(places)
    }

    /// What an atomic operation leaves in memory.
    fn update(&self, op: Op, ty: Type, old: Scalar, given: Scalar, last: Option<Scalar>) -> Result<Scalar, Stop> {
        use Op::*;
        // PTX's `atom.add.f32` always flushes.
        let context = Context { flushes: self.context.flushes || ty == Type::F32, ..self.context };
        let of = |op: Op, operands: &[Scalar]| {
            let result = if op.is_compare() { Type::I1 } else { ty };
            Operation { op, flags: Flags::empty(), ty: result, source: ty }.apply(operands, context)
        };
        let both = |op| of(op, &[old, given]);
        let [zero, one] = [0u8, 1].map(|number| Scalar::exact(Wide::new(ty.bits(), number)));
        match op {
            CmpXchg => of(Select, &[both(SetEq)?, last.unwrap_or(old), old]),
            AtomicXchg => Ok(given),
            AtomicNand => of(Xor, &[both(And)?, of(Sub, &[zero, one])?]),
            AtomicInc => of(Select, &[both(SetUge)?, zero, of(Add, &[old, one])?]),
            // Zero wraps to the largest number, so it gives the operand too.
            AtomicDec => of(UMin, &[of(Sub, &[old, one])?, given]),
            AtomicSubCond => of(Select, &[both(SetUge)?, both(Sub)?, old]),
            AtomicSubSat => both(USubSat),
            AtomicFMin => both(MinNum),
            AtomicFMax => both(MaxNum),
            _ => both(
                *Op::ALL.iter().find(|plain| op.name().strip_prefix("atomic_") == Some(plain.name())).unwrap_or(&op),
            ),
        }
    }
}
