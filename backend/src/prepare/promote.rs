//! Turns the segments of stack slots into SSA values, with phis at the iterated dominance frontier of their stores.

use isel_ir::{Body, Node, Types, Value};
use isel_nodes::{Access, Flags, Op, Type};

use super::copier::{Copier, Output};
use super::slots::{Place, Segment, Slots};

struct Promoter<'a> {
    old: &'a Body,
    slots: &'a Slots,
    types: &'a Types,
    copier: Copier<'a>,
    out: Output<'a>,
    /// The value of each segment here; `Value::NONE` where it has never been written.
    current: Vec<Value>,
    /// What to restore on leaving a subtree of dominators.
    undo: Vec<(usize, Value)>,
}

/// A phi for a segment, and the value that each predecessor gives it.
struct Phi {
    segment: usize,
    value: Value,
    incoming: Vec<(usize, Value)>,
}

pub(super) fn run(old: &Body, slots: &Slots, types: &Types, new: &mut Body) {
    let mut out = Output::new(new);
    let (copier, current) = (Copier::new(old, &mut out), vec![Value::NONE; slots.segments.len()]);
    let mut promoter = Promoter { old, slots, types, copier, out, current, undo: vec![] };
    let mut phis = promoter.place_phis();
    let mut dominators: Vec<(usize, usize)> = vec![];
    for block in old.cfg.dominator_order() {
        while let Some((_, mark)) = dominators.pop_if(|open| !old.cfg.dominates(open.0, block)) {
            promoter.undo.drain(mark..).rev().for_each(|(segment, value)| promoter.current[segment] = value);
        }
        dominators.push((block, promoter.undo.len()));
        promoter.block(block, &mut phis);
    }
    let Promoter { mut copier, mut out, .. } = promoter;
    for Phi { value, incoming, .. } in phis.into_iter().flatten() {
        let (ty, mut operands) = (out.ty(value), vec![]);
        for (block, given) in incoming {
            operands.extend([if given == Value::NONE { out.undefined(ty) } else { given }, copier.exit(block)]);
        }
        out.body.graph.set_operands(value, &operands);
    }
    copier.finish(&mut out);
    new.finish();
}

impl Promoter<'_> {
    /// The segments that a node reads, and those that it writes.
    fn touched(&self, value: Value) -> [std::ops::Range<usize>; 2] {
        let graph = &self.old.graph;
        let (node, operands) = (&graph[value], graph.operands(value));
        let at = |pointer: Value, bytes: u64| {
            self.slots.places.of(pointer).map_or(0..0, |place| self.slots.overlapping(place, bytes))
        };
        let size = |ty: Type| if ty.is_primitive() { self.types.stored_bytes(ty) } else { self.types.layout(ty).size };
        match node.op {
            Op::Load => [at(operands[0], size(node.ty)), 0..0],
            Op::Store => [0..0, at(operands[0], size(graph[operands[1]].ty))],
            Op::Memcpy | Op::Memmove | Op::Memset => {
                [operands[1], operands[0]].map(|pointer| at(pointer, graph[operands[2]].data))
            }
            _ => [0..0, 0..0],
        }
    }

    /// The phis of each block. A segment that no block reads before writing it needs none.
    fn place_phis(&self) -> Vec<Vec<Phi>> {
        let (cfg, count) = (&self.old.cfg, self.slots.segments.len());
        let (mut writers, mut is_needed) = (vec![vec![]; count], vec![false; count]);
        for block in cfg.order().iter().map(|&block| block as usize) {
            for value in self.copier.nodes(block) {
                let [read, written] = self.touched(value);
                read.for_each(|segment| is_needed[segment] |= writers[segment].last() != Some(&block));
                written.for_each(|segment| writers[segment].push(block));
            }
        }
        let (frontiers, mut phis) = (cfg.frontiers(), Vec::from_iter(self.old.blocks.iter().map(|_| vec![])));
        for (segment, mut work) in writers.into_iter().enumerate().filter(|(segment, _)| is_needed[*segment]) {
            work.dedup();
            while let Some(block) = work.pop() {
                for join in frontiers[block].iter().map(|&join| join as usize) {
                    let list: &mut Vec<Phi> = &mut phis[join];
                    if list.last().is_none_or(|last| last.segment != segment) {
                        list.push(Phi { segment, value: Value::NONE, incoming: vec![] });
                        work.push(join);
                    }
                }
            }
        }
        phis
    }

    fn block(&mut self, block: usize, phis: &mut [Vec<Phi>]) {
        let old = self.old;
        self.out.start_block(self.copier.entry(block));
        self.out.place = old.graph[old.blocks[block].terminator()].place;
        for phi in &mut phis[block] {
            phi.value = self.out.push(Op::Phi, self.slots.segments[phi.segment].ty, &[]);
            self.set(phi.segment, phi.value);
        }
        for value in self.copier.nodes(block).filter(|&value| self.slots.places.of(value).is_none()) {
            let (node, operands) = (&old.graph[value], old.graph.operands(value));
            let place = |index: usize| operands.get(index).and_then(|&pointer| self.slots.places.of(pointer));
            self.out.place = node.place;
            match (node.op, place(0), place(1)) {
                (Op::Load, Some(from), _) => self.copier.values[value.index()] = self.read(from, node.ty),
                (Op::Store, Some(to), _) => {
                    let stored = self.copier.value(operands[1], &mut self.out);
                    self.write(to, stored);
                }
                (Op::Memcpy | Op::Memmove | Op::Memset, to, from) if to.or(from).is_some() => {
                    self.transfer(node, operands, to, from)
                }
                _ => _ = self.copier.copy(value, &mut self.out),
            }
        }
        self.copier.end_block(block, &mut self.out);
        for &successor in old.cfg.successors(block) {
            phis[successor as usize].iter_mut().for_each(|phi| phi.incoming.push((block, self.current[phi.segment])));
        }
    }

    fn set(&mut self, segment: usize, value: Value) {
        self.undo.push((segment, std::mem::replace(&mut self.current[segment], value)));
    }

    /// A copy or a fill, one segment at a time. Everything is read first, as the two sides may overlap.
    fn transfer(&mut self, node: &Node, operands: &[Value], to: Option<Place>, from: Option<Place>) {
        let Some(guide) = to.or(from) else { return };
        let mut moved = vec![];
        for index in self.slots.overlapping(guide, self.old.graph[operands[2]].data) {
            let Segment { start, end, ty, .. } = self.slots.segments[index];
            let offset = start - guide.offset;
            let value = match from {
                Some(_) if to.is_none() && self.current[index] == Value::NONE => continue,
                Some(from) => self.read(Place { offset: from.offset + offset, ..from }, ty),
                None if node.op == Op::Memset => {
                    let byte = self.copier.value(operands[1], &mut self.out);
                    self.filled(byte, end - start, ty)
                }
                None => self.access(Op::Load, ty, operands[1], Access::new(0, node.data >> 32).at(offset), offset, &[]),
            };
            moved.push((offset, value));
        }
        for (offset, value) in moved {
            match to {
                Some(to) => self.write(Place { offset: to.offset + offset, ..to }, value),
                None => {
                    _ = self.access(
                        Op::Store,
                        Type::VOID,
                        operands[0],
                        Access::new(0, node.data & 0xffff_ffff).at(offset),
                        offset,
                        &[value],
                    )
                }
            }
        }
    }

    fn filled(&mut self, byte: Value, bytes: u64, ty: Type) -> Value {
        if self.out.body.graph.constant(byte) == Some(0) {
            return self.out.leaf(Op::Zero, ty, 0);
        }
        let repeated = self.out.push(Op::Splat, Type::I8.vector(bytes as u32), &[byte]);
        self.convert(repeated, ty)
    }

    /// An access to memory, `offset` bytes past the old value `pointer`.
    fn access(&mut self, op: Op, ty: Type, pointer: Value, access: Access, offset: u64, values: &[Value]) -> Value {
        let out = &mut self.out;
        let (base, place) = (self.copier.value(pointer, out), out.place);
        let operands = [out.leaf(Op::Zero, Type::I8, 0), base, out.leaf(Op::Const, Type::I64, offset)];
        let address =
            out.body.graph.push(Node::new(Op::Gep, out.ty(base), place).with_flags(Flags::INBOUNDS), &operands);
        let access = Access { space: out.ty(base).space() as u16, ..access };
        out.body.graph.push(Node::new(op, ty, place).with_data(access.pack()), &[&[address], values].concat())
    }

    /// The same bits in another type, cut or extended with zeros if the widths differ.
    fn convert(&mut self, mut value: Value, ty: Type) -> Value {
        let (from, layout) = (self.out.ty(value), self.types.data_layout);
        if from == ty {
            return value;
        }
        let (source, result) = (layout.numeric(from), layout.numeric(ty));
        let resize = if source.bits() < result.bits() { Op::ZExt } else { Op::Trunc };
        let middle = if source.bits() == result.bits() { [source; 2] } else { [source.as_int(), result.as_int()] };
        for (op, next) in [
            (Op::PtrToInt, source),
            (Op::Bitcast, middle[0]),
            (resize, middle[1]),
            (Op::Bitcast, result),
            (Op::IntToPtr, ty),
        ] {
            if self.out.ty(value) != next {
                value = self.out.push(op, next, &[value]);
            }
        }
        value
    }

    fn shifted(&mut self, op: Op, value: Value, bytes: u64) -> Value {
        let ty = self.out.ty(value);
        let count = self.out.leaf(Op::Const, ty, 8 * bytes);
        if bytes == 0 { value } else { self.out.push(op, ty, &[value, count]) }
    }

    /// The types and offsets of the members or lanes in which a value is moved, unless it moves whole.
    fn pieces(&self, place: Place, ty: Type) -> Option<Vec<(Type, u64)>> {
        if ty.is_composite() {
            return Some(self.types.members(ty).collect());
        }
        let (lane, lane_bits) = (ty.element(), self.types.data_layout.numeric(ty.element()).bits());
        let is_cut = ty.is_vector()
            && lane_bits.is_multiple_of(8)
            && self.slots.overlapping(place, self.types.stored_bytes(ty)).len() > 1;
        is_cut.then(|| (0..ty.lanes()).map(|index| (lane, u64::from(index * lane_bits / 8))).collect())
    }

    fn read(&mut self, place: Place, ty: Type) -> Value {
        if let Some(pieces) = self.pieces(place, ty) {
            let parts: Vec<Value> = pieces
                .into_iter()
                .map(|(part, offset)| self.read(Place { offset: place.offset + offset, ..place }, part))
                .collect();
            return self.out.push(Op::Parts, ty, &parts);
        }
        let bytes = self.types.stored_bytes(ty);
        let (whole, mut sum) = (Type::int(8 * bytes as u32), None);
        for index in self.slots.overlapping(place, bytes) {
            let (Segment { start, end, .. }, value) = (self.slots.segments[index], self.current[index]);
            if value == Value::NONE {
                continue;
            } else if (start, end) == (place.offset, place.offset + bytes) {
                return self.convert(value, ty);
            }
            let bits = self.convert(value, Type::int(8 * (end - start) as u32));
            let low = self.shifted(Op::Srl, bits, place.offset.saturating_sub(start));
            let part = self.convert(low, whole);
            let part = self.shifted(Op::Shl, part, start.saturating_sub(place.offset));
            sum = Some(sum.map_or(part, |sum| self.out.push(Op::Or, whole, &[sum, part])));
        }
        match sum {
            Some(sum) => self.convert(sum, ty),
            None => self.out.undefined(ty),
        }
    }

    /// Every write but a lane's covers whole segments, as its ends are among the slot's cuts.
    fn write(&mut self, place: Place, value: Value) {
        let ty = self.out.ty(value);
        let covers = |this: &Self, (part, offset): &(Type, u64)| {
            let start = place.offset + offset;
            let mut segments = this.slots.overlapping(Place { offset: start, ..place }, this.types.stored_bytes(*part));
            segments.next().is_some_and(|first| this.slots.segments[first].start == start)
        };
        if let Some(pieces) =
            self.pieces(place, ty).filter(|pieces| ty.is_composite() || pieces.iter().all(|piece| covers(self, piece)))
        {
            for ((part, offset), index) in pieces.into_iter().zip(0..) {
                let index = self.out.leaf(Op::Const, Type::I64, index);
                let part = self.out.push(
                    if ty.is_vector() { Op::ExtractElement } else { Op::ExtractValue },
                    part,
                    &[value, index],
                );
                self.write(Place { offset: place.offset + offset, ..place }, part);
            }
            return;
        }
        let bytes = self.types.stored_bytes(ty);
        for index in self.slots.overlapping(place, bytes) {
            let Segment { start, end, ty: held, .. } = self.slots.segments[index];
            let part = if end - start == bytes {
                value
            } else {
                let bits = self.convert(value, Type::int(8 * bytes as u32));
                self.shifted(Op::Srl, bits, start - place.offset)
            };
            let part = self.convert(part, held);
            self.set(index, part);
        }
    }
}
