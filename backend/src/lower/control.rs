//! Edges and phis of the input.

use isel_ir::{Result, Value};
use isel_nodes::{Op, Type};

use super::Lowering;
use super::pointer::Origin;
use crate::lowered::END;
use crate::{Builder, Matching};

/// A switch with more cases than this is searched by halves.
const MAX_LINEAR_CASES: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct BlockState {
    pub is_live: bool,
    /// Heads the list of the values that this block gives to phis.
    pub last_outgoing: u32,
}

/// One operand of a phi. They are listed in the order in which the phis are lowered.
#[derive(Clone, Copy)]
pub(super) struct Incoming {
    phi: Value,
    phi_block: u32,
    source: Value,
    previous_outgoing: u32,
    /// The lowered block that the edge leaves and the lowered value, once the edge is known to be live.
    given: Option<(u32, Value)>,
    /// The phi's register, once its block has been entered, and the address space that it holds a pointer in.
    register: Value,
    space: u32,
}

impl Lowering<'_, '_> {
    pub fn index_phis(&mut self) {
        let (body, scratch) = (self.body, &mut *self.scratch);
        for &block in body.cfg.order() {
            for phi in body.phis(block as usize) {
                for &[source, label] in body.graph.operands(phi).as_chunks().0 {
                    let head = &mut scratch.blocks[body.graph[label].data as usize].last_outgoing;
                    let is_repeat = scratch.incoming.get(*head as usize).is_some_and(|last| last.phi == phi);
                    if !is_repeat {
                        let previous_outgoing = std::mem::replace(head, scratch.incoming.len() as u32);
                        let (phi_block, given, register) = (block, None, Value::NONE);
                        scratch.incoming.push(Incoming {
                            phi,
                            phi_block,
                            source,
                            previous_outgoing,
                            given,
                            register,
                            space: 0,
                        });
                    }
                }
            }
        }
    }

    /// Starts a block and defines its phis, unless it is dead.
    pub fn enter(&mut self, block: usize) -> Result<bool> {
        let (body, cfg) = (self.body, &self.body.cfg);
        let is_later = |from: &usize| cfg.is_reachable(*from) && cfg.rank(*from) >= cfg.rank(block);
        let later = || cfg.predecessors(block).iter().map(|&from| from as usize).filter(is_later);
        // A loop with several entries may be entered from a block that is still to come.
        if later().any(|from| !cfg.dominates(block, from))
            && self.scratch.blocks[cfg.immediate_dominator(block)].is_live
        {
            self.scratch.blocks[block].is_live = true;
        } else if !self.scratch.blocks[block].is_live {
            return Ok(false);
        }
        let is_loop_header = later().next().is_some();
        self.may_repeat |= is_loop_header;
        self.builder.scope = block;
        self.builder.start_block(block as u32, is_loop_header);
        body.phis(block).try_for_each(|phi| self.phi(phi, is_loop_header)).map(|()| true)
    }

    fn phi(&mut self, phi: Value, is_loop_header: bool) -> Result<()> {
        let incoming = &self.scratch.incoming;
        let first =
            (self.next_incoming..incoming.len()).find(|&index| incoming[index].phi == phi).unwrap_or(incoming.len());
        self.next_incoming = first + incoming[first..].iter().take_while(|incoming| incoming.phi == phi).count();
        let mut given =
            incoming[first..self.next_incoming].iter().filter_map(|incoming| incoming.given).map(|(_, value)| value);
        let only = given.next().filter(|&first| !is_loop_header && given.all(|other| other == first));
        self.builder.place = self.source[phi].place;
        let Origin { space, memory } =
            if self.source[phi].ty.is_pointer() { self.origin(phi)? } else { Origin::default() };
        self.set_memory(phi, memory);
        // A block that has been left cannot convert its address any more.
        let is_at_hand =
            |(_, value)| self.builder.is_undefined(value) || self.builder.specific_address(value, 0).1 == space;
        let mut given = self.scratch.incoming[first..self.next_incoming].iter().filter_map(|incoming| incoming.given);
        let space = if space != 0 && given.all(is_at_hand) { space } else { 0 };
        if let Some(only) = only {
            self.scratch.values[phi.index()] = only;
            return Ok(());
        }
        let register = self.builder.new_phi(self.builder.numeric(if space == 0 {
            self.source[phi].ty
        } else {
            Type::pointer(space)
        }))?;
        for index in first..self.next_incoming {
            let incoming = &mut self.scratch.incoming[index];
            (incoming.register, incoming.space) = (register, space);
            if let Some((block, source)) = incoming.given {
                let source = self.in_space(source, space)?;
                self.builder.set_phi(block as usize, register, source);
            }
        }
        let value = if is_loop_header { self.builder.read_loop_phi(register)? } else { register };
        self.scratch.values[phi.index()] = self.builder.cast_address(value, space, 0)?;
        Ok(())
    }

    /// Makes the edges from `block` live, or just that to `only`, and gives their values to phis.
    fn leave(&mut self, block: usize, only: Option<u32>) -> Result<()> {
        let is_taken = |to: u32| only.is_none_or(|only| only == to);
        for &to in self.body.cfg.successors(block).iter().filter(|&&to| is_taken(to)) {
            self.scratch.blocks[to as usize].is_live = true;
        }
        let mut index = self.scratch.blocks[block].last_outgoing;
        while index != END {
            let Incoming { phi_block, source, previous_outgoing, register, space, .. } =
                self.scratch.incoming[index as usize];
            if is_taken(phi_block) {
                let (value, from) = (self.value(source)?, self.builder.current_block());
                self.scratch.incoming[index as usize].given = Some((from as u32, value));
                if register != Value::NONE {
                    let value = self.in_space(value, space)?;
                    self.builder.set_phi(from, register, value);
                }
            }
            index = previous_outgoing;
        }
        self.builder.lowered.exits[block] = Some(self.builder.current_block() as u32);
        Ok(())
    }

    fn jump(&mut self, block: usize, to: u32) -> Result<()> {
        self.leave(block, Some(to)).map(|()| self.builder.jump(to))
    }

    pub fn terminator(&mut self, block: usize, value: Value) -> Result<()> {
        let source = self.source;
        let label = |label: Value| source[label].data as u32;
        match (source[value].op, source.operands(value)) {
            (Op::Br, &[to]) => self.jump(block, label(to)),
            (Op::BrCond, &[condition, then, otherwise]) => {
                let condition = self.value(condition)?;
                match self.builder.known(condition) {
                    Some(holds) => self.jump(block, label(if holds != 0 { then } else { otherwise })),
                    None => {
                        self.leave(block, None).map(|()| self.builder.branch(condition, label(then), label(otherwise)))
                    }
                }
            }
            (Op::Switch, &[subject, default, ref cases @ ..]) => {
                let (subject, cases) = (self.value(subject)?, cases.as_chunks().0);
                let is_narrow = self.builder.ty(subject).bits() <= 64;
                if let Some(known) = self.builder.known(subject).filter(|_| is_narrow) {
                    let case = cases.iter().find(|&&[case, _]| source[case].data == known);
                    return self.jump(block, label(case.map_or(default, |case| case[1])));
                }
                let mut cases = cases.to_vec();
                cases.retain(|&[_, to]| label(to) != label(default));
                cases.sort_by_key(|&[case, _]| source[case].data);
                let cases = cases
                    .iter()
                    .map(|&[case, to]| Ok((self.value(case)?, source[case].data, label(to))))
                    .collect::<Result<Vec<_>>>()?;
                self.leave(block, None)?;
                let (search, bounds) = (
                    Search { subject, default: label(default) },
                    is_narrow.then(|| (0, self.builder.ty(subject).mask())),
                );
                self.builder.conditionally(|builder| search.among(builder, &cases, bounds))
            }
            (op, operands) => {
                if let &[result] = operands {
                    let (result, target) = (self.value(result)?, self.builder.target);
                    target.give_result(self.builder, self.global, result)?;
                }
                self.builder.end_block(op, &[]);
                Ok(())
            }
        }
    }
}

/// Finds the case of a switch.
struct Search {
    subject: Value,
    default: u32,
}

/// A case's constant, its number if it has at most 64 bits, and its label.
type Case = (Value, u64, u32);

impl Search {
    /// `bounds` are the least and the greatest number that the subject can be here. A wide one has none.
    fn among(&self, builder: &mut Builder, cases: &[Case], bounds: Option<(u64, u64)>) -> Result<()> {
        if let Some((least, greatest)) = bounds.filter(|_| cases.len() > MAX_LINEAR_CASES) {
            let ((low, high), upper) = (cases.split_at(cases.len() / 2), builder.new_label());
            let is_high = builder.binary(Op::SetUge, self.subject, high[0].0)?;
            builder.branch_out(is_high, upper);
            self.among(builder, low, Some((least, high[0].1 - 1)))?;
            builder.start_block(upper, false);
            return self.among(builder, high, Some((high[0].1, greatest)));
        }
        // Where the cases fill the bounds, the last needs no test.
        let is_full =
            bounds.is_some_and(|(least, greatest)| Some(greatest - least) == (cases.len() as u64).checked_sub(1));
        let (tested, last) = cases.split_at(cases.len() - usize::from(is_full));
        for &(case, _, label) in tested {
            let is_equal = builder.binary(Op::SetEq, self.subject, case)?;
            builder.branch_out(is_equal, label);
        }
        builder.jump(last.first().map_or(self.default, |case| case.2));
        Ok(())
    }
}
