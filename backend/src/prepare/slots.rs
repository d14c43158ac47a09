//! Finds the stack slots that can live in registers, and cuts each into the segments that are accessed.

use isel_ir::{Body, Graph, Types, Value};
use isel_nodes::{Flags, Op, Order, Type};

/// A slot that is copied or filled as a whole, or accessed as an aggregate, is promoted only up to this size.
const MAX_BULK_BYTES: u64 = 512;
/// Bytes that only copies touch are held in integers of at most this size.
const WORD_BYTES: u64 = 8;

/// A constant offset into a slot.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub slot: u32,
    pub offset: u64,
}

/// Some bytes of a slot that become one variable.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub slot: u32,
    pub start: u64,
    pub end: u64,
    pub ty: Type,
}

/// Where values point. Few do, so each value has only an index, which is zero for none.
pub(super) struct Places {
    indices: Vec<u32>,
    places: Vec<Option<Place>>,
}

impl Places {
    #[inline]
    pub fn of(&self, value: Value) -> Option<Place> {
        self.places[self.indices[value.index()] as usize]
    }

    fn set(&mut self, value: Value, place: Place) {
        self.indices[value.index()] = self.places.len() as u32;
        self.places.push(Some(place));
    }
}

pub(super) struct Slots {
    /// The values that point into promoted slots.
    pub places: Places,
    /// In order of slot and offset.
    pub segments: Vec<Segment>,
}

impl Slots {
    /// The indices of the segments that overlap `bytes` bytes at `place`.
    pub fn overlapping(&self, place: Place, bytes: u64) -> std::ops::Range<usize> {
        let first = self.segments.partition_point(|segment| (segment.slot, segment.end) <= (place.slot, place.offset));
        let is_inside = |segment: &&Segment| segment.slot == place.slot && segment.start < place.offset + bytes;
        first..first + self.segments[first..].iter().take_while(is_inside).count()
    }
}

struct Finder<'a> {
    graph: &'a Graph,
    types: &'a Types,
    places: Places,
    /// The size of each slot; `None` once it must stay in memory.
    sizes: Vec<Option<u64>>,
    /// What each access touches. Copies and fills have no type.
    accesses: Vec<Segment>,
    /// Copies from one slot to another, with their lengths.
    copies: Vec<(Place, Place, u64)>,
}

pub(super) fn find(body: &Body, types: &Types) -> Option<Slots> {
    let graph = &body.graph;
    graph.nodes().iter().find(|node| node.op == Op::Alloca)?;
    let places = Places { indices: vec![0; graph.nodes().len()], places: vec![None] };
    let mut finder = Finder { graph, types, places, sizes: vec![], accesses: vec![], copies: vec![] };
    let values = || body.cfg.order().iter().flat_map(|&block| body.blocks[block as usize].values());
    // A phi may name an address that is defined later.
    let is_phi = |value: &Value| graph[*value].op == Op::Phi;
    values().filter(|value| !is_phi(value)).chain(values().filter(is_phi)).for_each(|value| finder.visit(value));
    finder.sizes.iter().find(|size| size.is_some())?;
    let segments = finder.segments();
    let Finder { mut places, sizes, .. } = finder;
    places.places.iter_mut().for_each(|place| *place = place.filter(|place| sizes[place.slot as usize].is_some()));
    Some(Slots { places, segments })
}

impl Finder<'_> {
    fn visit(&mut self, value: Value) {
        let (graph, types) = (self.graph, self.types);
        let (node, operands) = (&graph[value], graph.operands(value));
        if node.op == Op::Alloca
            && node.flags.contains(Flags::INVARIANT)
            && let Some(count) = graph.constant(operands[1])
        {
            self.places.set(value, Place { slot: self.sizes.len() as u32, offset: 0 });
            self.sizes.push(types.layout(graph[operands[0]].ty).size.checked_mul(count));
        }
        for (position, &operand) in operands.iter().enumerate() {
            let Some(place) = self.places.of(operand) else { continue };
            if self.follow(value, position, place).is_none() {
                self.sizes[place.slot as usize] = None;
            }
        }
    }

    /// Notes how `user` uses `place`, or gives `None` if that keeps the slot in memory.
    fn follow(&mut self, user: Value, position: usize, place: Place) -> Option<()> {
        let graph = self.graph;
        let (node, operands) = (&graph[user], graph.operands(user));
        match (node.op, position) {
            _ if node.flags.contains(Flags::VOLATILE) => return None,
            (Op::Bitcast | Op::AddrSpaceCast | Op::Copy, 0) if node.ty.is_pointer() => self.places.set(user, place),
            (Op::Gep, 1) if node.ty.is_pointer() => {
                let indices =
                    operands[2..].iter().map(|&index| Some(graph[index].ty.signed(graph.constant(index)?) as u64));
                let offset = self.types.indexed_offset(graph[operands[0]].ty, indices)?;
                self.places.set(user, Place { offset: place.offset.wrapping_add(offset), ..place });
            }
            (Op::Load | Op::Store, 0) if node.access().order == Order::NotAtomic => {
                self.typed_access(place, operands.get(1).map_or(node.ty, |&value| graph[value].ty))?;
            }
            (Op::Memcpy | Op::Memmove, 0 | 1) | (Op::Memset, 0) => {
                let bytes = graph.constant(operands[2]).filter(|&bytes| bytes <= MAX_BULK_BYTES)?;
                self.access(place, bytes, Type::VOID)?;
                self.copies.extend(self.places.of(operands[0]).filter(|_| position == 1).map(|to| (to, place, bytes)));
            }
            _ => return None,
        }
        Some(())
    }

    fn typed_access(&mut self, place: Place, ty: Type) -> Option<()> {
        let types = self.types;
        if types.layout(ty).size > MAX_BULK_BYTES || types.length(ty) > MAX_BULK_BYTES {
            None
        } else if ty.is_primitive() {
            self.access(place, types.stored_bytes(ty), ty)
        } else if types.layout(ty).size == 0 {
            (types.length(ty) == 0).then_some(())
        } else {
            types.members(ty).try_for_each(|(member, offset)| {
                self.typed_access(Place { offset: place.offset.checked_add(offset)?, ..place }, member)
            })
        }
    }

    fn access(&mut self, place: Place, bytes: u64, ty: Type) -> Option<()> {
        let end = place.offset.checked_add(bytes).filter(|&end| Some(end) <= self.sizes[place.slot as usize])?;
        // A type with padding bits could not hold what other accesses put in those bytes.
        let is_padded = !self.types.data_layout.numeric(ty).bits().is_multiple_of(8);
        let ty = if is_padded { Type::int(8 * bytes as u32) } else { ty };
        self.accesses.push(Segment { slot: place.slot, start: place.offset, end, ty });
        Some(())
    }

    fn segments(&mut self) -> Vec<Segment> {
        let sizes = &self.sizes;
        self.accesses.retain(|access| sizes[access.slot as usize].is_some() && access.start < access.end);
        self.copies.retain(|(to, from, _)| sizes[to.slot as usize].is_some() && sizes[from.slot as usize].is_some());
        self.share_types_across_copies();
        let mut cuts: Vec<(u32, u64)> = vec![];
        for access in &self.accesses {
            cuts.extend([(access.slot, access.start), (access.slot, access.end)]);
        }
        cuts.sort_unstable();
        cuts.dedup();
        let (mut segments, mut accesses, mut covered) = (vec![], self.accesses.iter().peekable(), (0, 0));
        for pair in cuts.windows(2) {
            let [(slot, mut start), (next_slot, end)] = [pair[0], pair[1]];
            let mut ty = None;
            while let Some(access) = accesses.next_if(|access| (access.slot, access.start) <= (slot, start)) {
                covered = covered.max((access.slot, access.end));
                // A pointer's type wins, so that later passes can follow the address.
                if access.end == end && access.ty != Type::VOID && (ty.is_none() || access.ty.is_pointer()) {
                    ty = Some(access.ty);
                }
            }
            while next_slot == slot && start < end && covered >= (slot, end) {
                let end = if ty.is_some() { end } else { end.min((start + 1).next_multiple_of(WORD_BYTES)) };
                segments.push(Segment { slot, start, end, ty: ty.unwrap_or(Type::int(8 * (end - start) as u32)) });
                start = end;
            }
        }
        segments
    }

    /// Gives each side of a copy the fields of the other, so that values move whole. Leaves the accesses sorted.
    fn share_types_across_copies(&mut self) {
        const ROUNDS: usize = 3;
        for round in 0..=if self.copies.is_empty() { 0 } else { ROUNDS } {
            let key = |access: &Segment| (access.slot, access.start, access.end, access.ty);
            let known = if round == 0 { 0 } else { self.accesses.len() };
            for (to, from, bytes) in self.copies.iter().flat_map(|&(a, b, bytes)| [(a, b, bytes), (b, a, bytes)]) {
                let first = self.accesses[..known]
                    .partition_point(|access| (access.slot, access.start) < (from.slot, from.offset));
                for index in first..known {
                    let Segment { slot, start, end, ty } = self.accesses[index];
                    if slot != from.slot || start >= from.offset + bytes {
                        break;
                    } else if ty != Type::VOID && end <= from.offset + bytes {
                        let moved = |offset: u64| offset - from.offset + to.offset;
                        self.accesses.push(Segment { slot: to.slot, start: moved(start), end: moved(end), ty });
                    }
                }
            }
            self.accesses.sort_unstable_by_key(key);
            self.accesses.dedup_by_key(|access| key(access));
        }
    }
}
