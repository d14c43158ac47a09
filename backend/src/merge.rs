//! Merges adjacent loads, and adjacent stores, of one block into accesses of several values.
//!
//! Loads move up to the first of their group, and stores down to the last.

use isel_ir::{Node, Value};
use isel_nodes::{Access, Effect, Flags, Op, Order, Type};
use smallvec::{SmallVec, smallvec};

use crate::{Builder, Matching};

/// So many groups are open at once, each with so many accesses. This keeps the pass linear.
const MAX_GROUPS: usize = 8;
const MAX_MEMBERS: usize = 64;

#[derive(Clone, Copy)]
struct Touch {
    node: Value,
    base: Value,
    offset: i64,
    bytes: i64,
    space: u16,
}

struct Group {
    /// The operation, the type of the values and the flags that all members have.
    kind: (Op, Type, Flags),
    members: SmallVec<[Touch; 2]>,
    /// For loads, the stores that a new member would have to cross.
    stores: Vec<Touch>,
}

impl Builder<'_> {
    pub(crate) fn merge_accesses(&mut self) {
        let mut open: Vec<Group> = vec![];
        for value in (0..self.graph().next().0).map(Value) {
            let node = self.node(value);
            if matches!(node.op, Op::Load | Op::Store)
                && node.access().order == Order::NotAtomic
                && !node.flags.contains(Flags::VOLATILE)
            {
                self.visit(value, &mut open);
            } else if !open.is_empty() && self.is_barrier(node) {
                open.drain(..).for_each(|group| self.merge(group));
            }
        }
        self.lowered.merged.sort_unstable_by_key(|merged| merged.0);
    }

    fn is_barrier(&self, node: &Node) -> bool {
        !matches!(node.op, Op::Phi | Op::Result) && self.effect(node) != Effect::Pure
    }

    fn may_overlap(&self, a: &Touch, b: &Touch) -> bool {
        let is_object = |touch: &Touch| self.node(touch.base).op == Op::Symbol;
        if a.space != b.space {
            self.target.may_share(a.space.into(), b.space.into())
        } else if a.base == b.base || is_object(a) && is_object(b) && self.node(a.base).data == self.node(b.base).data {
            a.offset < b.offset + b.bytes && b.offset < a.offset + a.bytes
        } else {
            // Two globals can be one, as all arrays of dynamic shared memory are.
            let is_slot = |touch: &Touch| is_object(touch) && u32::from(touch.space) == self.target.stack_space();
            !(is_slot(a) && is_slot(b))
        }
    }

    fn visit(&mut self, value: Value, open: &mut Vec<Group>) {
        let (node, graph) = (self.node(value), self.graph());
        let (access, operands) = (node.access(), graph.operands(value));
        let small = |&(_, offset): &(Value, u64)| i32::try_from(offset as i64).is_ok();
        let (base, offset) = graph.sum_with_constant(operands[0]).filter(small).unwrap_or((operands[0], 0));
        let touch = Touch {
            node: value,
            base,
            offset: offset as i64,
            bytes: i64::from(access.bytes) * i64::from(access.count),
            space: access.space,
        };
        let kind = (node.op, operands.get(1).map_or(node.ty, |&stored| self.ty(stored)), node.flags - Flags::FOR_SEXT);
        let joins = |group: &Group| {
            let first = group.members[0];
            access.count == 1
                && group.kind == kind
                && (first.base, first.bytes, first.space) == (base, touch.bytes, touch.space)
        };
        let mut index = 0;
        while let Some(group) = open.get_mut(index) {
            let crossed = match (group.kind.0, kind.0) {
                (Op::Store, _) => &group.members[..],
                (_, Op::Load) if joins(group) => &group.stores[..],
                _ => &[],
            };
            let is_blocked =
                !kind.2.contains(Flags::INVARIANT) && crossed.iter().any(|other| self.may_overlap(other, &touch));
            if is_blocked || group.members.len().max(group.stores.len()) == MAX_MEMBERS {
                self.merge(open.remove(index));
                continue;
            }
            index += 1;
        }
        if kind.0 == Op::Store {
            // The earlier stores of its group may move down to here too.
            let group = open.iter().filter(|group| joins(group)).flat_map(|group| &group.members);
            let (start, end) = group.fold((touch.offset, touch.offset + touch.bytes), |(start, end), other| {
                (start.min(other.offset), end.max(other.offset + other.bytes))
            });
            let loads = open.iter_mut().filter(|group| group.kind.0 == Op::Load);
            loads.for_each(|group| group.stores.push(Touch { offset: start, bytes: end - start, ..touch }));
        }
        if let Some(group) = open.iter_mut().find(|group| joins(group)) {
            group.members.push(touch);
        } else if access.count == 1 {
            if open.len() == MAX_GROUPS {
                self.merge(open.remove(0));
            }
            open.push(Group { kind, members: smallvec![touch], stores: vec![] });
        }
    }

    fn merge(&mut self, mut group: Group) {
        group.members.sort_by_key(|touch| touch.offset);
        group.members.dedup_by_key(|touch| touch.offset);
        let mut rest = &group.members[..];
        while rest.len() > 1 {
            let length =
                [8, 4, 2].into_iter().find(|&length| rest.get(..length).is_some_and(|run| self.merge_run(run)));
            rest = &rest[length.unwrap_or(1)..];
        }
    }

    fn merge_run(&mut self, run: &[Touch]) -> bool {
        let (lowest, nodes) = (*self.node(run[0].node), run.iter().map(|touch| touch.node));
        let is_adjacent = run.windows(2).all(|pair| pair[0].offset + pair[0].bytes == pair[1].offset);
        if !is_adjacent || lowest.access().align < self.target.run_alignment(run[0].bytes as u64 * run.len() as u64) {
            return false;
        }
        let address = self.operand(run[0].node, 0);
        let stored = nodes.clone().filter_map(|node| self.graph().operands(node).get(1).copied());
        let operands: Vec<Value> = [address].into_iter().chain(stored).collect();
        let merged = lowest.with_data(Access { count: run.len() as u8, ..lowest.access() }.pack());
        let leader = if lowest.op == Op::Load { nodes.clone().min() } else { nodes.clone().max() };
        let Some(leader) = leader.filter(|_| self.is_legal(&merged, &operands)) else { return false };
        let graph = &mut self.lowered.graph;
        if address > leader {
            // Its base is known by then, so it can be computed where it is used.
            graph[address].flags |= Flags::FLOATING;
        }
        graph[leader].data = merged.data;
        graph[leader].flags.remove(Flags::FOR_SEXT);
        graph.set_operands(leader, &operands);
        for other in nodes.clone().filter(|&other| other != leader) {
            (graph[other].op, graph[other].flags) =
                (if lowest.op == Op::Load { Op::Result } else { Op::Nop }, Flags::empty());
            graph.set_operands(other, &[leader]);
        }
        if lowest.op == Op::Load {
            self.lowered.merged.push((leader, nodes.collect()));
        }
        true
    }
}
