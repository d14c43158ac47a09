//! That each rule keeps the meaning of what it matches, and gives its instructions only constants that they take.
//!
//! Both sides become one formula for each choice of types. Every build samples it, and `isel verify` solves it.

mod claims;
mod formula;
mod instances;
#[cfg(feature = "verify")]
pub mod proof;
mod result;
mod sample;
#[cfg(feature = "verify")]
mod solver;
mod source;
mod value;

use isel_dsl::Diagnostic;

use super::Audit;
use super::term::{Term, World};
use crate::Model;
use crate::model::{Action, Instruction, Rule, Stage};
use claims::Claims;
use sample::Sampler;

/// The steps that a build spends on one rule, and the least and the most samples for one choice of its types.
const STEPS: usize = 40_000;
const SAMPLES: (usize, usize) = (24, 256);

/// Why the value of a rule cannot be checked. Of several reasons, the first is given.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Outside {
    Rust,
    Refusal,
    /// Memory, addresses or control flow.
    Effects,
    /// A node with no exact result, or a rule that applies only where the flags allow any near one.
    Approximate,
    /// An intrinsic or an instruction with no stated meaning.
    Opaque,
}

impl Audit<'_> {
    pub(super) fn meanings(&self, model: &Model, errors: &mut Vec<Diagnostic>) {
        for rule in model.rules.iter().filter(|rule| self.makes_claims(model, rule)) {
            let instances = self.instances(rule);
            let mistake = instances.iter().find_map(|term| {
                let claims = Claims::new(self.target, &model.meanings, rule, term).ok()?;
                let mut sampler = Sampler::new(&claims).filter(|_| !claims.claims.is_empty())?;
                let count = (STEPS / instances.len() / sampler.cost().max(1)).clamp(SAMPLES.0, SAMPLES.1);
                sampler.search(count).then(|| self.mistake(rule, term, &claims, &|id| sampler.value(id)))?
            });
            errors.extend(mistake);
        }
    }

    fn mistake(&self, rule: &Rule, term: &Term, claims: &Claims, value: &dyn Fn(usize) -> u128) -> Option<Diagnostic> {
        claims.mistake(rule, World::new(self.target, 0).show(term), value)
    }

    /// Whether it is the pattern of an instruction or of an address mode.
    fn is_defining(&self, rule: &Rule) -> bool {
        matches!(rule.stage, Stage::Address(_)) || self.own_instruction(rule).is_some()
    }

    fn own_instruction(&self, rule: &Rule) -> Option<&Instruction> {
        let Action::Instruction(index, _) = rule.action else { return None };
        Some(&self.target.instructions[index]).filter(|instruction| instruction.record == rule.record)
    }

    /// A defining pattern is an axiom, unless the instruction states its meaning. It has matched its constants by their
    /// own conditions, so only an encoding can be too small for them.
    fn makes_claims(&self, model: &Model, rule: &Rule) -> bool {
        !self.is_defining(rule)
            || model.meanings.get(&rule.record).is_some_and(|meaning| meaning.is_stated)
            || self.own_instruction(rule).is_some_and(|instruction| instruction.encoding.is_some())
    }
}
