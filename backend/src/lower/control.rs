//! Edges and phis of the input.

use isel_ir::{Result, Value};
use isel_nodes::Op;

use super::Lowering;
use crate::Matching;
use crate::lowered::END;

/// A switch with more cases than this is searched by halves.
const MAX_LINEAR_CASES: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct BlockState {
    pub is_live: bool,
    /// Heads the list of the values that this block gives to phis.
    pub last_outgoing: u32,
}

/// One operand of a phi. Those of one phi are adjacent, and the phi's entry in the table of values is the first's
/// index until its block is entered.
#[derive(Clone, Copy)]
pub(super) struct Incoming {
    phi: Value,
    phi_block: u32,
    source: Value,
    previous_outgoing: u32,
    /// The lowered block that the edge leaves and the lowered value, once the edge is known to be live.
    given: Option<(u32, Value)>,
    /// The phi's register, once its block has been entered.
    register: Value,
}

impl Lowering<'_, '_> {
    pub fn index_phis(&mut self) {
        let (body, scratch) = (self.body, &mut *self.scratch);
        for &block in body.cfg.order() {
            for phi in body.phis(block as usize) {
                scratch.values[phi.index()] = Value(scratch.incoming.len() as u32);
                for &[source, label] in body.graph.operands(phi).as_chunks().0 {
                    let head = &mut scratch.blocks[body.graph[label].data as usize].last_outgoing;
                    let is_repeat = scratch.incoming.get(*head as usize).is_some_and(|last| last.phi == phi);
                    if !is_repeat {
                        let previous_outgoing = std::mem::replace(head, scratch.incoming.len() as u32);
                        let (phi_block, given, register) = (block, None, Value::NONE);
                        scratch.incoming.push(Incoming { phi, phi_block, source, previous_outgoing, given, register });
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
        let (builder, value) = (&mut *self.builder, &mut self.scratch.values[phi.index()]);
        let rest = &mut self.scratch.incoming[value.index()..];
        let count = rest.iter().take_while(|incoming| incoming.phi == phi).count();
        let mut given = rest[..count].iter().filter_map(|incoming| incoming.given).map(|(_, value)| value);
        if let Some(first) = given.next().filter(|&first| !is_loop_header && given.all(|other| other == first)) {
            *value = first;
            return Ok(());
        }
        builder.place = self.source[phi].place;
        let register = builder.new_phi(builder.numeric(self.source[phi].ty))?;
        for incoming in &mut rest[..count] {
            incoming.register = register;
            if let Some((block, source)) = incoming.given {
                builder.set_phi(block as usize, register, source);
            }
        }
        *value = if is_loop_header { builder.read_loop_phi(register)? } else { register };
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
            let Incoming { phi_block, source, previous_outgoing, register, .. } = self.scratch.incoming[index as usize];
            if is_taken(phi_block) {
                let (value, from) = (self.value(source)?, self.builder.current_block());
                self.scratch.incoming[index as usize].given = Some((from as u32, value));
                if register != Value::NONE {
                    self.builder.set_phi(from, register, value);
                }
            }
            index = previous_outgoing;
        }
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
                let cases =
                    cases.iter().map(|&[case, to]| Ok((self.value(case)?, label(to)))).collect::<Result<Vec<_>>>()?;
                self.leave(block, None)?;
                self.builder.conditionally(|builder| search(builder, subject, &cases, label(default), is_narrow))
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

fn search(
    builder: &mut crate::Builder,
    subject: Value,
    cases: &[(Value, u32)],
    default: u32,
    is_sorted: bool,
) -> Result<()> {
    if is_sorted && cases.len() > MAX_LINEAR_CASES {
        let ((low, high), upper) = (cases.split_at(cases.len() / 2), builder.new_label());
        let is_high = builder.binary(Op::SetUge, subject, high[0].0)?;
        builder.branch_out(is_high, upper);
        search(builder, subject, low, default, true)?;
        builder.start_block(upper, false);
        return search(builder, subject, high, default, true);
    }
    for &(case, label) in cases {
        let is_equal = builder.binary(Op::SetEq, subject, case)?;
        builder.branch_out(is_equal, label);
    }
    builder.jump(default);
    Ok(())
}
