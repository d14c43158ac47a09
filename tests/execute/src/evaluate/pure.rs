//! Constants, and the nodes that only compute.

use std::ops::Range;

use bnum::cast::As;
use bnum::types::U512;
use isel_ir::{Graph, Value};
use isel_nodes::{Flags, IntOp, Op, Term, Type};

use super::memory::{bits_of, pieces, scalar_of};
use super::scalar::{Certainty, Operation, Scalar};
use super::wide::Wide;
use super::{Evaluator, Frame, Lanes, Stop};
use crate::require;

impl Evaluator<'_> {
    fn zero(&self, ty: Type) -> Lanes {
        let lanes = |(piece, _): (Type, usize)| {
            vec![Scalar::exact(Wide::new(piece.element().bits(), 0u8)); piece.lanes().max(1) as usize]
        };
        pieces(self.types, ty).into_iter().flat_map(lanes).collect()
    }

    /// The lanes of an aggregate that `indices` pick.
    fn field(&self, graph: &Graph, mut ty: Type, indices: &[Value]) -> Range<usize> {
        let mut start = 0;
        for &index in indices {
            let before = self.types.members(ty).take(graph[index].data as usize);
            start += before.map(|(member, _)| self.zero(member).len()).sum::<usize>();
            ty = self.types.member(ty, graph[index].data).unwrap_or(ty);
        }
        start..start + self.zero(ty).len()
    }

    fn element_address(&self, mut ty: Type, mut address: Scalar, indices: impl Iterator<Item = Scalar>) -> Scalar {
        for (depth, index) in indices.enumerate() {
            let number = index.bits.signed().as_::<u64>();
            let offset = if depth == 0 {
                self.types.layout(ty).size.wrapping_mul(number)
            } else {
                self.types.offset(ty, number)
            };
            ty = self.types.member(ty, number).filter(|_| depth > 0).unwrap_or(ty);
            address.bits = address.bits.int(IntOp::Add, Wide::new(address.bits.width(), offset));
            address = if index.certainty == Certainty::Exact { address } else { address.unknown() };
        }
        address
    }

    pub(super) fn pure(&self, frame: &Frame, value: Value, operands: &[Lanes]) -> Result<Lanes, Stop> {
        let (graph, node) = (frame.graph, frame.graph[value]);
        let (inputs, numeric) = (graph.operands(value), |ty: Type| self.types.data_layout.numeric(ty).element());
        if matches!(node.ty, Type::LABEL | Type::METADATA) {
            return Ok(vec![]);
        }
        let (ty, count) = (numeric(node.ty), node.ty.lanes().max(1) as usize);
        let source = inputs.first().map_or(ty, |&first| numeric(graph[first].ty));
        let unknown = || self.zero(node.ty).into_iter().map(Scalar::unknown).collect::<Lanes>();
        // A scalar operand serves every lane.
        let lane = |at: usize| operands.iter().map(move |lanes| lanes[at % lanes.len()]);
        let index = |scalar: Scalar, length: usize| scalar.known().ok().filter(|_| scalar.bits.value < length.as_());
        Ok(match node.op {
            _ if node.flags.contains(Flags::UNDEFINED) => unknown(),
            Op::Zero => self.zero(node.ty),
            Op::Const => vec![Scalar::exact(Wide::new(ty.bits(), node.data))],
            Op::Bytes if ty.is_composite() => {
                graph.bytes(value).iter().map(|&byte| Scalar::exact(Wide::new(8, byte))).collect()
            }
            Op::Bytes => {
                vec![Scalar::exact(Wide::new(ty.bits(), U512::from_le_slice(graph.bytes(value)).unwrap_or_default()))]
            }
            Op::Symbol => self.pointer(node.ty, self.addresses[node.data as usize]),
            Op::Parts | Op::Freeze | Op::Copy => operands.concat(),
            Op::Splat => operands[0].repeat(count),
            Op::Bitcast if source == ty => operands.concat(),
            Op::Bitcast => {
                let bits: Vec<_> = operands[0].iter().copied().flat_map(bits_of).collect();
                bits.chunks(ty.bits() as usize).map(scalar_of).collect()
            }
            Op::PtrToInt | Op::IntToPtr | Op::AddrSpaceCast => {
                operands[0].iter().map(|&lane| Scalar { bits: lane.bits.resize(ty.bits(), false), ..lane }).collect()
            }
            Op::Select if operands[0].len() == 1 => {
                operands[0][0].known().map_or_else(|_| unknown(), |holds| operands[2 - holds].clone())
            }
            Op::ExtractElement => {
                index(operands[1][0], operands[0].len()).map_or_else(unknown, |at| vec![operands[0][at]])
            }
            Op::InsertElement => index(operands[2][0], count)
                .map_or_else(unknown, |at| [&operands[0][..at], &operands[1], &operands[0][at + 1..]].concat()),
            Op::Shuffle => {
                let both = operands[..2].concat();
                operands[2].iter().map(|at| at.known().map_or(both[0].unknown(), |at| both[at])).collect()
            }
            Op::ExtractValue => operands[0][self.field(graph, graph[inputs[0]].ty, &inputs[1..])].to_vec(),
            Op::InsertValue => {
                let field = self.field(graph, node.ty, &inputs[2..]);
                [&operands[0][..field.start], &operands[1], &operands[0][field.end..]].concat()
            }
            Op::Gep => {
                let part = |at: usize| operands[2..].iter().map(move |lanes| lanes[at % lanes.len()]);
                let base = |at: usize| operands[1][at % operands[1].len()];
                (0..count).map(|at| self.element_address(graph[inputs[0]].ty, base(at), part(at))).collect()
            }
            Op::Reduce => {
                let (all, op) = (operands.concat(), Op::ALL[node.data as usize]);
                let operation = Operation { op, flags: node.flags, ty, source };
                vec![all[1..].iter().try_fold(all[0], |sum, &next| operation.apply(&[sum, next], self.context))?]
            }
            op => {
                require!(op.info().signature.is_some(), "`{}` is not known", op.name());
                let operation = Operation { op, flags: node.flags, ty, source };
                let apply = |at| {
                    let result = operation.apply(&lane(at).collect::<Vec<_>>(), self.context)?;
                    Ok(if self.fusing_matters(frame, value, at, result)? { result.unknown() } else { result })
                };
                (0..count).map(apply).collect::<Result<_, Stop>>()?
            }
        })
    }

    /// Whether the node may be fused with a product, and one lane would then differ from `result`.
    fn fusing_matters(&self, frame: &Frame, value: Value, lane: usize, result: Scalar) -> Result<bool, Stop> {
        let (graph, node) = (frame.graph, frame.graph[value]);
        if !matches!(node.op, Op::FAdd | Op::FSub) || !node.flags.contains(Flags::CONTRACT) {
            return Ok(false);
        }
        let ty = node.ty.element();
        let apply = |op, operands: &[Scalar]| {
            Operation { op, flags: Flags::empty(), ty, source: ty }.apply(operands, self.context)
        };
        for side in 0..2 {
            let product = graph.operand(value, side);
            if graph[product].op == Op::FMul && graph[product].flags.contains(Flags::CONTRACT) {
                let (factors, addend) =
                    (self.operands(frame, product)?, self.operand(frame, graph.operand(value, 1 - side))?);
                let mut terms = [factors[0][lane], factors[1][lane], addend[lane]];
                if node.op == Op::FSub {
                    terms[2 - 2 * side] = apply(Op::FNeg, &[terms[2 - 2 * side]])?;
                }
                if apply(Op::Fma, &terms)? != result {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
