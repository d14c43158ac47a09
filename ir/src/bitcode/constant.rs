//! Constants: kept as records, and turned into floating nodes on demand.

use isel_nodes::{Flags, Op, Type};

use super::codes::constant::*;
use super::instruction::{binary_op, cast_op, compare_op};
use super::stream::Stream;
use super::{Tables, block, signed, text};
use crate::link::canonical;
use crate::{Composite, Error, Global, Graph, MAX_NESTING, Module, Node, Result, Types, Value};

/// One constant may expand to this many nodes. Records can share parts, so a small file can ask for more.
const MAX_NODES: usize = 1 << 24;

#[derive(Clone, Copy, Debug)]
pub(super) struct Record {
    pub code: u64,
    ty: u64,
    start: usize,
    end: usize,
}

#[derive(Debug, Default)]
pub(super) struct Constants {
    records: Vec<Record>,
    fields: Vec<u64>,
}

impl Constants {
    pub fn clear(&mut self) {
        self.records.clear();
        self.fields.clear();
    }

    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn get(&self, index: usize) -> Option<(Record, &[u64])> {
        self.records.get(index).map(|record| (*record, &self.fields[record.start..record.end]))
    }

    pub fn read(&mut self, stream: &mut Stream, info: &super::BlockInfo) -> Result<()> {
        let mut ty = u64::MAX;
        stream.records(block::CONSTANTS, info, |_, code, fields| {
            if let (SET_TYPE, &[id]) = (code, fields) {
                ty = id;
            } else {
                let start = self.fields.len();
                self.fields.extend_from_slice(fields);
                self.records.push(Record { code, ty, start, end: self.fields.len() });
            }
            Ok(())
        })
    }
}

/// Makes nodes for the values that are not instructions or arguments.
pub(super) struct Materialiser<'x> {
    pub tables: &'x Tables<'x>,
    pub globals: &'x [Global<'x>],
    pub types: &'x Types,
    /// A function's own constants, and the id of the first.
    pub local: Option<(&'x Constants, usize)>,
    pub place: u32,
}

impl Tables<'_> {
    /// Adds a constant to those of the module.
    pub(super) fn module_constant(&self, id: u64, module: &mut Module, place: u32) -> Result<Value> {
        Materialiser { tables: self, globals: &module.globals, types: &module.types, local: None, place }
            .value(id, &mut module.constants)
    }
}

impl<'x> Materialiser<'x> {
    /// The global that a value id names.
    pub fn global(&self, id: usize) -> Option<usize> {
        (id < self.tables.global_count).then(|| canonical(self.globals, self.tables.first_global + id))
    }

    pub fn record(&self, id: usize) -> Option<(Record, &'x [u64])> {
        let local = || self.local.and_then(|(constants, first)| constants.get(id.checked_sub(first)?));
        self.tables.constants.get(id.checked_sub(self.tables.global_count)?).or_else(local)
    }

    fn malformed(&self) -> Error {
        Error::invalid(self.place, "this bitcode is damaged: a constant does not fit its type or is not defined")
    }

    pub fn value(&self, id: u64, graph: &mut Graph) -> Result<Value> {
        self.nested(id, graph, 0, graph.nodes().len() + MAX_NODES)
    }

    fn nested(&self, id: u64, graph: &mut Graph, depth: usize, limit: usize) -> Result<Value> {
        let place = self.place;
        if let Some(index) = self.global(id as usize) {
            return Ok(graph.push_leaf(Op::Symbol, Type::pointer(self.globals[index].space), index as u64, place));
        } else if depth > MAX_NESTING || graph.nodes().len() > limit {
            return Err(Error::limit(
                place,
                format!("a constant nests more than {MAX_NESTING} deep, or has more than {MAX_NODES} parts"),
            ));
        }
        let (record, fields) = self.record(id as usize).ok_or_else(|| self.malformed())?;
        let ty = if record.ty == u64::MAX { Type::I32 } else { self.tables.types.get(record.ty, place)? };
        let is_small = |ty: Type| (ty.is_int() || ty.is_float()) && ty.bits() <= 64;
        let (op, ids) = match (record.code, fields) {
            (NULL | UNDEF | POISON, _) => return Ok(graph.push_zero(ty, record.code != NULL, place)),
            (INTEGER, &[number]) if is_small(ty) => {
                return Ok(graph.push_leaf(Op::Const, ty, signed(number) & ty.mask(), place));
            }
            (FLOAT, &[bits]) if is_small(ty) => return Ok(graph.push_leaf(Op::Const, ty, bits & ty.mask(), place)),
            (INTEGER | WIDE_INTEGER | FLOAT, _) if ty.is_primitive() && !ty.element().is_pointer() => {
                let words = fields.iter().map(|&word| if record.code == FLOAT { word } else { signed(word) });
                let mut bytes: Vec<u8> = words.flat_map(u64::to_le_bytes).collect();
                bytes.resize(ty.element().bits().div_ceil(8) as usize, 0);
                let lane = graph.push_number(ty.element(), &bytes, place);
                return Ok(if ty.is_vector() {
                    graph.push(Node::new(Op::Splat, ty, place).with_flags(Flags::FLOATING), &[lane])
                } else {
                    lane
                });
            }
            (STRING | C_STRING, _) => {
                let mut bytes = text(fields);
                bytes.extend((record.code == C_STRING).then_some(0));
                let fits = self.types.composite(ty)
                    == Some(&Composite::Array { element: Type::I8, length: bytes.len() as u64 });
                return if fits { Ok(graph.push_bytes(ty, place, &bytes)) } else { Err(self.malformed()) };
            }
            (DATA, _) => {
                let element =
                    self.types.member(ty, 0).filter(|&element| is_small(element)).ok_or_else(|| self.malformed())?;
                let parts: Vec<Value> = fields
                    .iter()
                    .map(|&bits| graph.push_leaf(Op::Const, element, bits & element.mask(), place))
                    .collect();
                return Ok(graph.push(Node::new(Op::Parts, ty, place).with_flags(Flags::FLOATING), &parts));
            }
            (AGGREGATE, _) => (Op::Parts, fields.to_vec()),
            (BINARY, &[code, a, b, ..]) => (binary_op(code, ty).ok_or_else(|| self.malformed())?, vec![a, b]),
            (CAST, &[code, _, source]) => (cast_op(code).ok_or_else(|| self.malformed())?, vec![source]),
            (OLD_GEP | INBOUNDS_GEP | GEP_WITH_INDEX | GEP_WITH_RANGE | GEP, [indexed, rest @ ..]) => {
                let is_inbounds = record.code == INBOUNDS_GEP
                    || record.code != OLD_GEP && rest.first().is_some_and(|flags| flags & 1 != 0);
                // The flags, and for one code a range, come before the pairs of a type and a value.
                let skipped = match record.code {
                    OLD_GEP | INBOUNDS_GEP => 0,
                    GEP_WITH_RANGE => 4,
                    _ => 1,
                };
                let mut operands = vec![graph.push_leaf(Op::Zero, self.tables.types.get(*indexed, place)?, 0, place)];
                for &[_, id] in rest
                    .get(skipped..)
                    .filter(|pairs| pairs.len().is_multiple_of(2))
                    .ok_or_else(|| self.malformed())?
                    .as_chunks()
                    .0
                {
                    operands.push(self.nested(id, graph, depth + 1, limit)?);
                }
                let flags = Flags::FLOATING | if is_inbounds { Flags::INBOUNDS } else { Flags::empty() };
                return Ok(graph.push(Node::new(Op::Gep, ty, place).with_flags(flags), &operands));
            }
            (SELECT, [_, _, _]) => (Op::Select, fields.to_vec()),
            (EXTRACT_ELEMENT, &[_, vector, _, index]) => (Op::ExtractElement, vec![vector, index]),
            (INSERT_ELEMENT, &[vector, lane, _, index]) => (Op::InsertElement, vec![vector, lane, index]),
            (SHUFFLE, &[a, b, mask]) | (RESIZING_SHUFFLE, &[_, a, b, mask]) => (Op::Shuffle, vec![a, b, mask]),
            (COMPARE, &[_, a, b, predicate]) => (compare_op(predicate).ok_or_else(|| self.malformed())?, vec![a, b]),
            (UNARY, &[0, source]) => (Op::FNeg, vec![source]),
            (code, _) => {
                return Err(Error::unsupported(
                    place,
                    format!("constants of kind {code}, such as `blockaddress`, are not supported"),
                ));
            }
        };
        let operands =
            ids.into_iter().map(|id| self.nested(id, graph, depth + 1, limit)).collect::<Result<Vec<_>>>()?;
        Ok(graph.push(Node::new(op, ty, place).with_flags(Flags::FLOATING), &operands))
    }
}
