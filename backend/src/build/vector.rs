//! Vectors, lane by lane or in the chunks that registers hold.

use isel_ir::{Node, Result, Value};
use isel_nodes::{Op, Shape, Type};

use super::{Builder, Values, gather};
use crate::Matching;

impl Builder<'_> {
    /// The lanes of a vector that was made from them.
    #[inline]
    fn given_lanes(&self, vector: Value) -> Option<&[Value]> {
        let node = self.node(vector);
        let parts = self.graph().operands_of(node);
        (matches!(node.op, Op::Parts | Op::BuildVector) && parts.len() == node.ty.lanes() as usize).then_some(parts)
    }

    #[inline]
    pub(crate) fn lane(&mut self, vector: Value, index: u32) -> Result<Value> {
        match self.given_lanes(vector) {
            Some(lanes) => Ok(lanes[index as usize]),
            None => self.packed_lane(vector, index),
        }
    }

    fn packed_lane(&mut self, vector: Value, index: u32) -> Result<Value> {
        let ty = self.ty(vector);
        match self.shape(ty) {
            Shape::Chunks(chunk, _) => {
                self.lane(self.operand(vector, (index / chunk.lanes()) as usize), index % chunk.lanes())
            }
            _ if self.is_undefined(vector) => self.undefined(ty.element()),
            _ => self.build(Node::new(Op::ExtractLane, ty.element(), self.place).with_data(index.into()), &[vector]),
        }
    }

    pub(crate) fn lanes(&mut self, vector: Value) -> Result<Values> {
        match self.given_lanes(vector) {
            Some(lanes) => Ok(Values::from_slice(lanes)),
            None => gather((0..self.ty(vector).lanes()).map(|index| self.packed_lane(vector, index))),
        }
    }

    pub(crate) fn vector(&mut self, ty: Type, lanes: &[Value]) -> Result<Value> {
        match self.shape(ty) {
            Shape::Chunks(chunk, _) if chunk.is_vector() => {
                let chunks = lanes.chunks(chunk.lanes() as usize).map(|lanes| self.vector(chunk, lanes));
                let chunks = gather(chunks)?;
                self.parts(ty, &chunks)
            }
            Shape::Chunks(..) => self.parts(ty, lanes),
            _ => self.source_of_lanes(ty, lanes).map_or_else(|| self.op(Op::BuildVector, ty, lanes), Ok),
        }
    }

    /// The vector from which exactly these lanes were taken, in order.
    fn source_of_lanes(&self, ty: Type, lanes: &[Value]) -> Option<Value> {
        let source = |(&lane, index): (&Value, u64)| {
            let node = self.node(lane);
            (node.op == Op::ExtractLane && node.data == index).then(|| self.operand(lane, 0))
        };
        let first = source((lanes.first()?, 0)).filter(|&first| self.ty(first) == ty)?;
        lanes.iter().zip(0..).all(|lane| source(lane) == Some(first)).then_some(first)
    }

    /// Builds or takes apart a vector in a register by way of its bits.
    pub(super) fn through_bits(&mut self, node: &Node, operands: &[Value]) -> Result<Value> {
        let bits = operands.iter().map(|&operand| self.bitcast(operand, self.ty(operand).as_int()));
        let (bits, width) = (gather(bits)?, node.ty.bits());
        let result = match node.op {
            Op::BuildVector => self.join(&bits, node.ty.as_int())?,
            _ => self.field(bits[0], node.data as u32 * width, width)?,
        };
        self.bitcast(result, node.ty)
    }

    /// Applies a node to each chunk, if all its vectors are cut alike, and else to each lane.
    pub(super) fn lane_by_lane(&mut self, node: &Node, operands: &[Value]) -> Result<Value> {
        let mut parts = Values::from_slice(operands);
        if let Shape::Chunks(chunk, count) = self.shape(node.ty)
            && chunk.is_vector()
            && operands
                .iter()
                .all(|&operand| matches!(self.shape(self.ty(operand)), Shape::Chunks(_, other) if other == count))
        {
            let chunks = (0..count as usize).map(|index| {
                parts.iter_mut().zip(operands).for_each(|(part, &operand)| *part = self.operand(operand, index));
                self.like(node, node.op, chunk, &parts)
            });
            let chunks = gather(chunks)?;
            return self.parts(node.ty, &chunks);
        }
        let mut scalar = *node;
        scalar.ty = node.ty.element();
        let lanes = (0..node.ty.lanes()).map(|index| {
            for (part, &operand) in parts.iter_mut().zip(operands) {
                *part = if self.ty(operand).is_vector() { self.lane(operand, index)? } else { operand };
            }
            self.reserve(0).and_then(|()| self.build(scalar, &parts))
        });
        let lanes = gather(lanes)?;
        self.vector(node.ty, &lanes)
    }

    /// Whether `index`, of any width, is `lane`.
    fn is_lane(&mut self, index: Value, lane: usize) -> Result<Value> {
        let index = self.resize(Op::ZExt, index, Type::I32)?;
        self.with(Op::SetEq, index, lane as i64)
    }

    pub(crate) fn extract_element(&mut self, vector: Value, index: Value) -> Result<Value> {
        let ty = self.ty(vector);
        if let Some(index) = self.known(index) {
            return if index < ty.lanes().into() {
                self.lane(vector, index as u32)
            } else {
                self.undefined(ty.element())
            };
        }
        let lanes = self.lanes(vector)?;
        lanes.iter().enumerate().skip(1).try_fold(lanes[0], |found, (position, &lane)| {
            let is_wanted = self.is_lane(index, position)?;
            self.op(Op::Select, ty.element(), &[is_wanted, lane, found])
        })
    }

    pub(crate) fn insert_element(&mut self, vector: Value, new: Value, index: Value) -> Result<Value> {
        let (ty, mut lanes) = (self.ty(vector), self.lanes(vector)?);
        if let Some(index) = self.known(index) {
            lanes.iter_mut().skip(index as usize).take(1).for_each(|lane| *lane = new);
        } else {
            for (position, lane) in lanes.iter_mut().enumerate() {
                let is_wanted = self.is_lane(index, position)?;
                *lane = self.op(Op::Select, ty.element(), &[is_wanted, new, *lane])?;
            }
        }
        self.vector(ty, &lanes)
    }

    pub(crate) fn shuffle(&mut self, ty: Type, sources: [Value; 2], mask: Value) -> Result<Value> {
        let length = self.ty(sources[0]).lanes();
        let lanes = self.lanes(mask)?.into_iter().map(|index| match self.known(index) {
            Some(lane) if !self.is_undefined(index) => {
                self.lane(sources[lane as usize / length as usize], lane as u32 % length)
            }
            _ => self.undefined(ty.element()),
        });
        let lanes = gather(lanes)?;
        self.vector(ty, &lanes)
    }
}
