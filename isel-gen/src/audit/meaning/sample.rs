//! Tries a rule's claims on edge values, and then on seeded random ones.

use fastrand::Rng;
use isel_nodes::{Concrete, Type, float_bits};

use super::claims::Claims;
use super::formula::{Id, Step};

/// How many of an instance's samples are made of edge values alone.
const EDGE_SAMPLES: usize = 49;
/// How often the unknowns of the guards are changed in search of each sample.
const TRIES: usize = 12;

pub(super) struct Sampler<'a> {
    claims: &'a Claims,
    unknowns: Vec<(Id, Type)>,
    /// The steps that depend on the unknowns, those of the guards first.
    computed: Vec<Id>,
    guard_steps: usize,
    values: Vec<Concrete>,
    /// The numbers in the rule.
    landmarks: Vec<u128>,
    random: Rng,
    /// Whether no sample has depended on junk, or had more rounds of a loop than the claims follow.
    pub is_conclusive: bool,
}

fn edges(ty: Type) -> [u128; 7] {
    let sign = 1 << (ty.bits().max(1) - 1);
    match ty.is_float() {
        true => [0.0, 1.0, -0.0, -1.5, f64::INFINITY, f64::NAN, f64::NEG_INFINITY].map(|number| float_bits(ty, number)),
        false => [0, 1, sign, u128::MAX, sign - 1, 2, ty.bits().into()],
    }
}

impl<'a> Sampler<'a> {
    /// `None` if a step is too wide for [`Concrete`].
    pub fn new(claims: &'a Claims) -> Option<Self> {
        let (mut unknowns, mut computed, mut values, mut landmarks) = (vec![], vec![], vec![], vec![]);
        for (id, &(step, width)) in claims.steps.iter().enumerate() {
            values.push(Concrete::new(Some(width).filter(|&width| width <= u128::BITS)?, 0));
            match step {
                Step::Constant(bits) => {
                    values[id] = Concrete::new(width, bits);
                    landmarks.extend((bits > 1).then_some(bits));
                }
                Step::Unknown(_, ty) => unknowns.push((id, ty)),
                _ => computed.push(id),
            }
        }
        let guard_steps = computed.partition_point(|&id| id < claims.guard_steps);
        Some(Sampler {
            claims,
            unknowns,
            computed,
            guard_steps,
            values,
            landmarks,
            random: Rng::with_seed(1),
            is_conclusive: true,
        })
    }

    /// How many steps one sample takes, counting a float's as several.
    pub fn cost(&self) -> usize {
        self.computed.iter().map(|&id| if matches!(self.claims.steps[id].0, Step::Float(..)) { 8 } else { 1 }).sum()
    }

    /// How many bits the unknowns have together, leaving out the junk.
    pub fn unknown_bits(&self) -> u32 {
        let inputs = self.unknowns.iter().filter(|(id, _)| !self.claims.junk.contains(id));
        inputs.map(|&(id, _)| self.claims.steps[id].1).sum()
    }

    pub fn value(&self, id: Id) -> u128 {
        self.values[id].value()
    }

    fn set(&mut self, id: Id, bits: u128) {
        self.values[id] = Concrete::new(self.claims.steps[id].1, bits);
    }

    fn run(&mut self, range: std::ops::Range<usize>) {
        for &id in &self.computed[range] {
            let (step, width) = self.claims.steps[id];
            self.values[id] = step.run(width, |operand| self.values[operand]);
        }
    }

    fn failed_guards(&mut self) -> usize {
        self.run(0..self.guard_steps);
        self.claims.guards.iter().filter(|&&guard| self.value(guard) == 0).count()
    }

    /// Runs the steps after the guards.
    fn breaks_a_claim(&mut self) -> bool {
        self.run(self.guard_steps..self.computed.len());
        self.is_conclusive &= self.value(self.claims.is_unfinished) == 0 && self.value(self.claims.uses_junk) == 0;
        self.claims.claims.iter().any(|claim| self.value(claim.holds) == 0)
    }

    /// Gives each unknown the next digit of `number` as its choice, and tells whether that breaks a claim.
    fn tries(&mut self, mut number: u128, choose: impl Fn(Id, Type, &mut u128) -> u128) -> bool {
        for index in 0..self.unknowns.len() {
            let (id, ty) = self.unknowns[index];
            self.set(id, choose(id, ty, &mut number));
        }
        self.failed_guards() == 0 && self.breaks_a_claim()
    }

    /// Tries every input with no junk, and stops at one that breaks a claim.
    pub fn exhaust(&mut self) -> bool {
        let junk = &self.claims.junk;
        let take = |id, ty: Type, number: &mut u128| match junk.contains(&id) {
            true => 0,
            false => std::mem::replace(number, *number >> ty.bits().max(1)),
        };
        (0..1 << self.unknown_bits()).any(|number| self.tries(number, take))
    }

    /// Tries about `count` inputs, and stops at a simple one that breaks a claim.
    pub fn search(&mut self, count: usize) -> bool {
        self.finds(count) && self.simplify()
    }

    /// Makes each unknown 0 or 1 where that still breaks a claim, as it does now.
    fn simplify(&mut self) -> bool {
        let mut is_broken = true;
        for (id, ty) in self.unknowns.clone() {
            let ([zero, one, ..], found) = (edges(ty), self.value(id));
            is_broken = [zero, one, found].into_iter().any(|bits| {
                self.set(id, bits);
                self.failed_guards() == 0 && self.breaks_a_claim()
            });
        }
        is_broken
    }

    fn finds(&mut self, count: usize) -> bool {
        if self.unknown_bits() <= count.ilog2() && self.claims.junk.is_empty() {
            return self.exhaust();
        }
        let edge = |_, ty: Type, number: &mut u128| {
            let (lane, digit) = (ty.element(), std::mem::replace(number, *number / 7) % 7);
            (0..ty.lanes().max(1)).fold(0, |all, index| {
                all | Concrete::new(lane.bits().max(1), edges(lane)[digit as usize]).value() << (index * lane.bits())
            })
        };
        let combinations = 7usize.saturating_pow(self.unknowns.len() as u32);
        for index in 0..combinations.min(EDGE_SAMPLES).min(count / 2) {
            let number = if combinations <= EDGE_SAMPLES.min(count / 2) { index as u128 } else { self.random.u128(..) };
            if self.tries(number, edge) {
                return true;
            }
        }
        let guarded = self.unknowns.partition_point(|&(id, _)| id < self.claims.guard_steps);
        (0..count).any(|_| {
            (guarded..self.unknowns.len()).for_each(|index| self.draw(index));
            self.meet_guards(guarded) && self.breaks_a_claim()
        })
    }

    /// Changes some of the first `count` unknowns, and keeps each change that fails no more guards.
    fn meet_guards(&mut self, count: usize) -> bool {
        let mut failed = self.failed_guards();
        for _ in 0..if count == 0 { 0 } else { TRIES } {
            let before: Vec<Concrete> = self.unknowns[..count].iter().map(|&(id, _)| self.values[id]).collect();
            // Two constants may have to change together.
            for _ in 0..self.random.usize(1..=2) {
                let index = self.random.usize(..count);
                self.draw(index);
            }
            match self.failed_guards() {
                0 => return true,
                now if now <= failed => failed = now,
                _ => self.unknowns.iter().zip(before).for_each(|(&(id, _), value)| self.values[id] = value),
            }
        }
        self.failed_guards() == 0
    }

    fn draw(&mut self, index: usize) {
        let (id, ty) = self.unknowns[index];
        let lane = ty.element();
        let bits = (0..ty.lanes().max(1)).fold(0, |all, index| {
            let bits = if lane.is_float() { self.float(lane) } else { self.int(lane) };
            all | Concrete::new(lane.bits().max(1), bits).value() << (index * lane.bits())
        });
        self.set(id, bits);
    }

    /// The value of some unknown, so that two are often equal, opposite or next to each other.
    fn other(&mut self) -> u128 {
        self.values[self.unknowns[self.random.usize(..self.unknowns.len())].0].value()
    }

    fn int(&mut self, ty: Type) -> u128 {
        let width = ty.bits().max(1);
        let (any, position) = (self.random.u128(..), self.random.u32(..width));
        let base = match self.random.u8(..8) {
            0 => edges(ty)[self.random.usize(..7)],
            1 => 1 << position,
            2 => return self.random.u128(..=u128::from(2 * width)),
            3 if !self.landmarks.is_empty() => self.landmarks[self.random.usize(..self.landmarks.len())],
            4 => self.other(),
            5 => any >> (127 - position),
            6 => any << position,
            _ => return any,
        };
        match self.random.u8(..8) {
            0 | 1 => base.wrapping_sub(1),
            2 => base.wrapping_add(1),
            3 => base.wrapping_neg(),
            4 => !base,
            _ => base,
        }
    }

    fn float(&mut self, ty: Type) -> u128 {
        let fraction_bits = ty.fraction_bits();
        let top = (1u128 << (ty.bits() - 1 - fraction_bits)) - 1;
        let exponent = match self.random.u8(..8) {
            0 => [0, 0, 1, top - 1, top][self.random.usize(..5)],
            1 | 2 => self.random.u128(..=top),
            // Near the ends of the integer types.
            3 => top / 2 + [7, 8, 15, 16, 31, 32, 63, 64][self.random.usize(..8)] - self.random.u128(..2),
            4 => {
                return self.other().wrapping_add(self.random.u128(..3)).wrapping_sub(1)
                    ^ self.random.u128(..2) << (ty.bits() - 1);
            }
            5 => top / 2 + self.random.u128(..=u128::from(fraction_bits)),
            _ => top / 2 + self.random.u128(..6) - 2,
        };
        let (any, position) = (self.random.u128(..), self.random.u32(..=fraction_bits));
        let fraction = match self.random.u8(..6) {
            0 => 0,
            1 => u128::MAX << (position % 2),
            // Halfway cases and their neighbours.
            2 => any << position,
            3 => ((any | 1) << position).wrapping_add(self.random.u128(..3)).wrapping_sub(1),
            _ => any,
        };
        self.random.u128(..2) << (ty.bits() - 1)
            | exponent.min(top) << fraction_bits
            | fraction & ((1 << fraction_bits) - 1)
    }
}
