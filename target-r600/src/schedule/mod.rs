//! Orders each block into clauses and groups, from the top, and gives each variable a channel on the way.
//!
//! It looks only at a window of the oldest instructions that are left. That keeps its time linear, and the number of
//! live values near what the input's order needs.

mod dependencies;
mod group;
mod ports;
mod pressure;

use crate::Chip;
use crate::description::{Role, Unit};
use crate::program::{Instruction, Kind, NONE, Placement, Program};
use crate::registers::{Liveness, PrivateArea};
use dependencies::Dependencies;
use group::{Context, Group};
use pressure::Pressure;

const MAX_CLAUSE_SLOTS: u32 = 128;
/// Five instructions and four literals.
const MAX_GROUP_SLOTS: u32 = 7;
const MAX_FETCHES: usize = 16;
/// Each holds up to two registers in channel x.
const MAX_WAITING_WRITES: usize = 4;

/// How far the scheduler may stray from the input's order.
#[derive(Clone, Copy)]
pub struct Freedom {
    pub window: u32,
    /// With more values than this live in a channel, only the oldest instructions may add to them.
    pub registers: u32,
}

struct Scheduler<'a> {
    is_cayman: bool,
    freedom: Freedom,
    dependencies: Dependencies,
    pressure: Pressure<'a>,
    instructions: Vec<Instruction>,
    out: Vec<Instruction>,
    /// The instructions in the window that wait for nothing.
    ready: Vec<u32>,
    /// The first instruction past the window.
    horizon: u32,
    step: u32,
    /// The size of the open ALU clause; zero if there is none.
    clause_slots: u32,
    /// The variable that each slot of the last group wrote, within the clause.
    previous: [u32; 5],
    /// The instruction that must be in the next group, because the last one had its opener.
    follower: Option<u32>,
}

pub fn schedule(
    program: &mut Program,
    order: &[usize],
    liveness: &Liveness,
    channels: &mut [u8],
    private: &PrivateArea,
    (chip, freedom): (Chip, Freedom),
) {
    let mut scheduler = Scheduler {
        is_cayman: chip.is_cayman(),
        freedom,
        dependencies: Dependencies::new(program.variables),
        pressure: Pressure::new(channels, private),
        instructions: vec![],
        out: vec![],
        ready: vec![],
        horizon: 0,
        step: 0,
        clause_slots: 0,
        previous: [NONE; 5],
        follower: None,
    };
    for &index in order {
        let instructions = &mut program.blocks[index].instructions;
        scheduler.pressure.start_block(instructions, &liveness.live_in[index], &liveness.live_out[index]);
        scheduler.instructions = std::mem::take(instructions);
        *instructions = scheduler.block();
    }
}

impl Scheduler<'_> {
    fn block(&mut self) -> Vec<Instruction> {
        self.dependencies.build(&self.instructions);
        self.out.reserve(self.instructions.len());
        (self.horizon, self.clause_slots) = (0, 0);
        while self.out.len() < self.instructions.len() {
            self.widen_window();
            match self.next_unit() {
                Unit::Rat => self.writes(),
                Unit::Fetcher => {
                    self.writes();
                    self.memory_clause(Unit::Fetcher, MAX_FETCHES);
                }
                _ => self.group(),
            }
        }
        self.step += 1;
        std::mem::take(&mut self.out)
    }

    /// Each change of clause costs, so fetches wait for the addresses of others, and writes for each other.
    fn next_unit(&self) -> Unit {
        let unit = |index: u32| self.instructions[index as usize].unit();
        let (mut fetches, mut writes, mut has_alu, mut has_feeder) = (0, 0, false, false);
        for &index in &self.ready {
            match unit(index) {
                Unit::Fetcher => fetches += 1,
                Unit::Rat => writes += 1,
                _ => (has_alu, has_feeder) = (true, has_feeder || self.dependencies.nodes[index as usize].feeds_fetch),
            }
        }
        let mut coming = self.instructions[self.horizon as usize..].iter().take(MAX_FETCHES);
        let expects_more =
            has_feeder || (1..MAX_FETCHES / 2).contains(&fetches) && coming.any(|next| next.unit() == Unit::Fetcher);
        match self.ready.iter().min() {
            _ if self.follower.is_some() => Unit::AnySlot,
            Some(&oldest) if self.is_crowded() => unit(oldest),
            _ if fetches > 0 && !(has_alu && expects_more) => Unit::Fetcher,
            _ if writes >= MAX_WAITING_WRITES || !has_alu => Unit::Rat,
            _ => Unit::AnySlot,
        }
    }

    fn is_crowded(&self) -> bool {
        self.pressure.fullest() > self.freedom.registers
    }

    fn writes(&mut self) {
        while self.memory_clause(Unit::Rat, 1) {}
    }

    fn widen_window(&mut self) {
        let end = (self.out.len() as u32 + self.freedom.window).min(self.instructions.len() as u32);
        let nodes = &self.dependencies.nodes;
        let is_new = |&index: &u32| nodes[index as usize].waits == 0 && Some(index) != self.follower;
        self.ready.extend((self.horizon..end).filter(is_new));
        self.horizon = self.horizon.max(end);
    }

    fn release(&mut self, index: u32, loose: bool) {
        self.dependencies.release(index, loose, |next| {
            if next < self.horizon && Some(next) != self.follower {
                self.ready.push(next);
            }
        });
    }

    /// Adds a clause of the instructions for a unit that are ready, if there are any.
    fn memory_clause(&mut self, unit: Unit, limit: usize) -> bool {
        let mut members: Vec<u32> = self.ready.clone();
        members.retain(|&index| self.instructions[index as usize].unit() == unit);
        members.sort_unstable();
        members.truncate(limit);
        self.ready.retain(|index| !members.contains(index));
        for (position, &index) in members.iter().enumerate() {
            let mut instruction = self.instructions[index as usize];
            self.pressure.settle_sources(&instruction);
            self.pressure.read(&instruction);
            instruction.writes().for_each(|variable| self.pressure.write(variable, None));
            instruction.placement = Placement { step: self.step, starts_clause: position == 0, ..Placement::default() };
            self.out.push(instruction);
            (self.step, self.clause_slots) = (self.step + 1, 0);
            self.release(index, true);
            self.release(index, false);
        }
        self.widen_window();
        !members.is_empty()
    }

    /// An instruction that takes what it can from the group before.
    fn forwarded(&self, index: u32) -> Instruction {
        let mut instruction = self.instructions[index as usize];
        for source in instruction.sources.iter_mut().filter(|source| source.kind == Kind::Variable) {
            if let Some(slot) = self.previous.iter().position(|&variable| variable == source.value) {
                (source.kind, source.value) = (Kind::Previous, slot as u32);
            }
        }
        instruction
    }

    fn try_add(&mut self, group: &mut Group, index: u32) -> bool {
        let instruction = self.forwarded(index);
        self.pressure.settle_sources(&instruction);
        let context =
            Context { is_cayman: self.is_cayman, channels: self.pressure.channels, pressure: self.pressure.live };
        let fits = group.try_add(index, &instruction, &context);
        if fits {
            self.pressure.read(&self.instructions[index as usize]);
            self.release(index, true);
        }
        fits
    }

    fn group(&mut self) {
        let is_nearly_full = self.clause_slots + 2 * MAX_GROUP_SLOTS > MAX_CLAUSE_SLOTS;
        if is_nearly_full && self.follower.is_none() || self.clause_slots == 0 {
            (self.clause_slots, self.previous) = (0, [NONE; 5]);
        }
        let (mut group, may_open) = (Group::default(), !is_nearly_full || self.clause_slots == 0);
        if let Some(follower) = self.follower.take() {
            self.try_add(&mut group, follower);
        }
        let nodes = &self.dependencies.nodes;
        let is_crowded = self.is_crowded();
        let urgency = |index: u32| if is_crowded { 0 } else { nodes[index as usize].height };
        self.ready.sort_unstable_by_key(|&index| (std::cmp::Reverse(urgency(index)), index));
        let mut position = 0;
        while let Some(&index) = self.ready.get(position).filter(|_| !group.is_full(self.is_cayman)) {
            let instruction = &self.instructions[index as usize];
            let is_wanted = instruction.is_alu()
                && (may_open || !instruction.opens())
                && (!is_crowded || group.members.len() < 2 || !self.pressure.grows(instruction));
            if is_wanted && self.try_add(&mut group, index) {
                self.ready.remove(position);
            } else {
                position += 1;
            }
        }
        self.commit(group);
    }

    fn commit(&mut self, mut group: Group) {
        group.members.sort_unstable_by_key(|member| member.placement.slot);
        let (mut previous, mut has_barrier) = ([NONE; 5], false);
        for (position, member) in group.members.iter().enumerate() {
            let mut instruction = self.forwarded(member.index);
            let starts_clause = position == 0 && self.clause_slots == 0;
            instruction.placement = Placement { step: self.step, starts_clause, ..member.placement };
            for variable in instruction.writes() {
                self.pressure.write(variable, Some(member.placement.channel));
                previous[usize::from(member.placement.slot)] = variable as u32;
            }
            if instruction.opens() {
                self.follower = Some(member.index + 1);
            }
            has_barrier |= instruction.plays(Role::Synchronises);
            self.out.push(instruction);
        }
        group.members.iter().for_each(|member| self.release(member.index, false));
        self.clause_slots = if has_barrier { 0 } else { self.clause_slots + group.size() };
        (self.previous, self.step) = (previous, self.step + 1);
    }
}
