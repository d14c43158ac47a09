//! `isel verify`: proves each rule for every input.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use isel_dsl::{Diagnostic, Sources};

use super::Outside;
use super::claims::Claims;
use super::sample::Sampler;
use super::solver::{Answer, solve};
use crate::Model;
use crate::audit::Audit;
use crate::audit::term::{Term, World};
use crate::model::Rule;

/// Samples find most mistakes sooner than the solver, and also where it would give up.
const SAMPLE_STEPS: usize = 4_000_000;
const MAX_SAMPLES: usize = 20_000;
/// An instance with few enough inputs is proved by trying them all.
const EXHAUSTIVE_STEPS: u128 = 1 << 26;

pub struct Solver {
    /// The z3 to run.
    pub program: PathBuf,
    /// How long it may take for one rule at one choice of types.
    pub seconds: u32,
}

pub enum Verdict {
    /// At each choice of types that the target can give it.
    Proved,
    Refuted(Diagnostic),
    /// At the types of the finding's pattern. Samples show no mistake.
    TimedOut,
    Outside(Outside),
    /// On this target, other rules always come first.
    Unused,
}

/// What is known of one record's rule.
pub struct Finding<'a> {
    pub rule: &'a Rule,
    pub pattern: String,
    pub verdict: Verdict,
}

impl Model {
    /// Proves the rules that are `wanted`, on all cores, and tells `progress` how many of how many are done.
    ///
    /// The findings are in the order of the description. An instruction's own pattern has one only if it is refuted.
    /// The error is that of a solver that does not run.
    pub fn verify(
        &self,
        sources: &Sources,
        solver: &Solver,
        wanted: &dyn Fn(&Rule) -> bool,
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> io::Result<Vec<Finding<'_>>> {
        let audit = Audit::new(sources, &self.target, &self.rules);
        // A commutative pattern is several rules.
        let mut records: BTreeMap<_, Vec<&Rule>> = BTreeMap::new();
        for rule in self.rules.iter().filter(|rule| audit.makes_claims(self, rule) && wanted(rule)) {
            records.entry(rule.record).or_default().push(rule);
        }
        let (records, taken, done): (Vec<_>, _, _) =
            (records.into_values().collect(), AtomicUsize::new(0), AtomicUsize::new(0));
        let work = || {
            let jobs = std::iter::from_fn(|| records.get(taken.fetch_add(1, Ordering::Relaxed)));
            let findings = jobs.map(|rules| audit.prove(self, solver, rules));
            let findings = findings.inspect(|_| progress(1 + done.fetch_add(1, Ordering::Relaxed), records.len()));
            findings.collect::<io::Result<Vec<_>>>()
        };
        let lists = std::thread::scope(|scope| {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            let threads: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
            let lists = threads
                .into_iter()
                .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            lists.collect::<io::Result<Vec<_>>>()
        })?;
        let mut findings: Vec<Finding> = lists.into_iter().flatten().collect();
        findings.retain(|finding| matches!(finding.verdict, Verdict::Refuted(_)) || !audit.is_defining(finding.rule));
        findings.sort_by_key(|finding| finding.rule.record);
        Ok(findings)
    }
}

impl Audit<'_> {
    fn prove<'r>(&self, model: &Model, solver: &Solver, rules: &[&'r Rule]) -> io::Result<Finding<'r>> {
        let show = |term: &Term| World::new(self.target, 0).show(term);
        let (mut first, mut undecided, mut outside) = (None, None, None);
        for (&rule, term) in
            rules.iter().flat_map(|rule| self.instances(rule).into_iter().map(move |term| (rule, term)))
        {
            let claims = match Claims::new(self.target, &model.meanings, rule, &term) {
                Ok(claims) => claims,
                Err(why) => {
                    outside = outside.or(why);
                    continue;
                }
            };
            first.get_or_insert_with(|| show(&term));
            outside = outside.or(claims.outside);
            match decide(Some(solver).filter(|_| undecided.is_none()), &claims)? {
                Answer::Holds => {}
                Answer::Broken(values) if let Some(mistake) = self.mistake(rule, &term, &claims, &|id| values[id]) => {
                    return Ok(Finding { rule, pattern: show(&term), verdict: Verdict::Refuted(mistake) });
                }
                // An input that breaks no claim is one for which a loop has more rounds than were followed.
                Answer::Broken(_) | Answer::Unknown => _ = undecided.get_or_insert_with(|| show(&term)),
            }
        }
        let verdict = match outside {
            Some(why) => Verdict::Outside(why),
            None if first.is_none() => Verdict::Unused,
            None if undecided.is_none() => Verdict::Proved,
            None => Verdict::TimedOut,
        };
        let pattern =
            undecided.or(first).or_else(|| Term::witness(&rules[..1], &[]).as_ref().map(show)).unwrap_or_default();
        Ok(Finding { rule: rules[0], pattern, verdict })
    }
}

/// Once a rule has timed out, there is no solver for the rest of its types.
fn decide(solver: Option<&Solver>, claims: &Claims) -> io::Result<Answer> {
    if claims.claims.is_empty() {
        return Ok(Answer::Holds);
    }
    if let Some(mut sampler) = Sampler::new(claims) {
        let cost = sampler.cost().max(1);
        let is_small =
            1u128.checked_shl(sampler.unknown_bits()).is_some_and(|inputs| inputs <= EXHAUSTIVE_STEPS / cost as u128);
        if sampler.search((SAMPLE_STEPS / cost).clamp(1, MAX_SAMPLES)) || is_small && sampler.exhaust() {
            return Ok(Answer::Broken((0..claims.steps.len()).map(|id| sampler.value(id)).collect()));
        } else if is_small && sampler.is_conclusive {
            return Ok(Answer::Holds);
        }
    }
    solver.map_or(Ok(Answer::Unknown), |solver| solve(solver, claims))
}
