//! What kept a rule from each node that has its root's operation.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use isel_backend::ir::Value;
use isel_backend::nodes::Op;
use isel_backend::trace::Trace;
use isel_dsl::Span;
use isel_gen::model::{Case, Expr, Key, Stage};
use rustc_hash::{FxHashMap, FxHashSet};

use super::obstacle::Site;
use super::{Explanation, Line};
use crate::described::{intrinsic_name, verb, with_suggestion};
use crate::table::aligned;

/// Why a rule comes before another, for each part of the rank.
const RANKS: [&str; 5] =
    ["covers more nodes", "has a lower `Cost`", "has a higher `Priority`", "is the target's own", "has a guard"];

/// What became of a node.
#[derive(Clone, Copy)]
enum Fate {
    /// By a rule, with its row unless it is an intrinsic's own instruction.
    Taken(usize, Option<u32>),
    /// Into the match of this selection.
    Folded(usize),
    NoRule,
    NotSelected,
}

/// One way for a rule to match.
struct Variant {
    rule: usize,
    row: Option<usize>,
    tests: Vec<(Key, Vec<Case>)>,
    guards: Vec<Expr>,
}

impl Explanation<'_> {
    /// The rules that go by a name, such as `ADD_i32` or `llvm.nvvm.barrier0`, or are made at `FILE:LINE`.
    pub fn rules_called(&self, name: &str) -> Result<Vec<usize>, String> {
        let described = self.described;
        let is_there = |&span: &Span| Path::new(&described.place(span)).ends_with(name);
        let is_within = |&span: &Span| Path::new(name).ends_with(described.place(span));
        let all = || 0..described.rules.len();
        let is_named = |&rule: &usize| {
            let def = described.def(rule);
            def.name() == name || intrinsic_name(def).is_some_and(|own| own == name)
        };
        let by_name = all().filter(is_named).collect();
        let is_exactly = |&rule: &usize| described.def(rule).trail().iter().any(is_within);
        let by_end = |&rule: &usize| described.def(rule).trail().iter().any(is_there);
        let lists: [Vec<usize>; 3] = [by_name, all().filter(is_exactly).collect(), all().filter(by_end).collect()];
        lists.into_iter().find(|rules| !rules.is_empty()).ok_or_else(|| {
            let message = format!(
                "{} has no rule `{name}`; give a name, or the FILE:LINE at which a `def` starts",
                described.name()
            );
            let labels: Vec<String> = all().filter_map(|rule| described.label(rule)).collect();
            with_suggestion(message, name, labels.iter().map(String::as_str))
        })
    }

    /// `None` if no node has the operation that any of the rules starts with.
    pub fn why_not(&self, trace: &Trace, rules: &[usize]) -> Option<String> {
        let variants: Vec<Variant> = rules.iter().flat_map(|&rule| self.variants(rule)).collect();
        let is_address = self.has_addresses(rules);
        let mut answers: BTreeMap<Line, Vec<String>> = BTreeMap::new();
        for (site, place, fate) in if is_address { self.addresses(trace) } else { self.nodes(trace) } {
            let Some(answer) = self.answer(&site, fate, &variants, is_address) else { continue };
            let answer = format!("    {}: {answer}", self.node(trace, site.node, site.operands));
            let known = answers.entry(self.line(place)).or_default();
            known.extend((!known.contains(&answer)).then_some(answer));
        }
        let mut lines = vec![format!("@{}", trace.name)];
        answers.into_iter().for_each(|(line, own)| lines.extend([self.heading(line)].into_iter().chain(own)));
        (lines.len() > 1).then(|| aligned(&lines.into_iter().map(|line| vec![line]).collect::<Vec<_>>()))
    }

    /// What to say if [`Explanation::why_not`] has no answer for any function.
    pub fn nothing_to_match(&self, rules: &[usize]) -> String {
        let described = self.described;
        let name = match rules {
            [only] => described.mention(*only),
            _ => format!("the rules at {}", described.place(described.def(rules[0]).span())),
        };
        let root = |variant: Variant| {
            let is_root = |test: &&(Key, Vec<Case>)| test.0.path().is_empty() && !matches!(test.0, Key::Type(_));
            variant.tests.iter().rfind(is_root).map(|test| self.case(test.1[0]))
        };
        let roots: BTreeSet<String> = rules.iter().flat_map(|&rule| self.variants(rule)).filter_map(root).collect();
        if self.has_addresses(rules) {
            format!("No access takes its address by a `BestOf`, so {name} had nothing to match.\n")
        } else {
            format!("No node is {}, so {name} had nothing to match.\n", Vec::from_iter(roots).join(" or "))
        }
    }

    fn has_addresses(&self, rules: &[usize]) -> bool {
        rules.iter().any(|&rule| matches!(self.described.rules[rule].stage, Stage::Address(_)))
    }

    fn variants(&self, rule: usize) -> Vec<Variant> {
        let (model, written) = (&self.described.model, &self.described.rules[rule]);
        let rows = written.rows.iter().map(|&row| Variant {
            rule,
            row: Some(row),
            tests: model.rules[row].tests.clone(),
            guards: model.rules[row].guards.clone(),
        });
        let direct = written.intrinsic.map(|index| {
            let intrinsic = &model.target.intrinsics[index];
            let features = intrinsic.direct.map(|direct| Expr::Features(model.target.instructions[direct].features));
            let tests = vec![
                (Key::Op(vec![]), vec![Case::Op(Op::Intrinsic)]),
                (Key::Intrinsic(vec![]), vec![Case::Intrinsic(index)]),
            ];
            Variant { rule, row: None, tests, guards: features.into_iter().chain(intrinsic.guards.clone()).collect() }
        });
        rows.chain(direct).collect()
    }

    fn site<'s>(&'s self, trace: &'s Trace, value: Value, loop_start: Option<u32>) -> Site<'s> {
        let (node, operands) = (&trace.graph[value], trace.graph.operands(value));
        Site { explanation: self, trace, node, operands, root: Some(value), loop_start }
    }

    fn taken(&self, row: u32) -> Fate {
        Fate::Taken(self.described.rule_at(row), Some(row))
    }

    fn addresses<'s>(&'s self, trace: &'s Trace) -> Vec<(Site<'s>, u32, Fate)> {
        let all = trace.selections.iter().flat_map(|own| own.addresses.iter().map(move |&address| (own, address)));
        all.map(|(own, (row, value))| (self.site(trace, value, Some(own.loop_start)), own.place, self.taken(row)))
            .collect()
    }

    fn nodes<'s>(&'s self, trace: &'s Trace) -> Vec<(Site<'s>, u32, Fate)> {
        let site =
            |node, operands, loop_start| Site { explanation: self, trace, node, operands, root: None, loop_start };
        let mut sites = vec![];
        for step in &trace.replacements {
            sites.push((
                site(&step.node, &step.operands, None),
                step.node.place,
                step.rule.map_or(Fate::NoRule, |row| self.taken(row)),
            ));
        }
        let mut folded = FxHashMap::default();
        for (index, own) in trace.selections.iter().enumerate() {
            let fate = self.described.rule_of(own).map_or(Fate::NoRule, |rule| Fate::Taken(rule, own.rule));
            sites.push((site(&own.node, &own.operands, Some(own.loop_start)), own.place, fate));
            folded.extend(self.covered(trace, own).into_iter().map(|value| (value, index)));
        }
        let selected: FxHashSet<Value> = trace.selections.iter().map(|own| own.value).collect();
        for value in (0..trace.graph.next().0)
            .map(Value)
            .filter(|value| !selected.contains(value) && !trace.graph[*value].is_floating())
        {
            let fate = folded.get(&value).map_or(Fate::NotSelected, |&index| Fate::Folded(index));
            sites.push((self.site(trace, value, None), trace.graph[value].place, fate));
        }
        sites
    }

    /// `None` if the node does not have the operation of any variant's root.
    fn answer(&self, site: &Site, fate: Fate, variants: &[Variant], is_address: bool) -> Option<String> {
        let described = self.described;
        let is_of_root =
            |test: &&(Key, Vec<Case>)| matches!(&test.0, Key::Op(path) | Key::Intrinsic(path) if path.is_empty());
        let has_root =
            |variant: &&Variant| is_address || variant.tests.iter().filter(is_of_root).all(|test| site.passes(test));
        let tried =
            variants.iter().filter(has_root).map(|variant| (variant, site.obstacle(&variant.tests, &variant.guards)));
        let is_chosen = |variant: &Variant| matches!(fate, Fate::Taken(rule, _) if rule == variant.rule);
        let (variant, obstacle) = tried.rev().max_by_key(|(variant, obstacle)| {
            (obstacle.as_ref().map_or(usize::MAX, |own| own.0), is_chosen(variant))
        })?;
        let stage = described.rules[variant.rule].stage;
        let why = match (obstacle, fate) {
            (Some((_, obstacle)), _) => obstacle,
            _ if is_chosen(variant) => "the rule was applied".into(),
            (_, Fate::Taken(other, row)) => self.lost_to(site, variant, other, row),
            (_, Fate::Folded(index)) => {
                let selection = &site.trace.selections[index];
                let rule = described.rule_of(selection).map(|rule| described.mention(rule)).unwrap_or_default();
                format!(
                    "it matches, but the node is part of {}, which {rule} covers",
                    self.line_name(self.line(selection.place))
                )
            }
            _ if has_false_rust(site, variant) => RUST.into(),
            (_, Fate::NoRule) if stage == Stage::Select => {
                "it matches, but no pattern covers the node alone, so it never reached selection".into()
            }
            (_, Fate::NoRule) => "it matches, but the back end goes by the shape of the node's types first".into(),
            (_, Fate::NotSelected) if !site.trace.is_complete => {
                "it matches, but the compile stopped before the node was selected".into()
            }
            (_, Fate::NotSelected) => "it matches, but nothing needs the node's result".into(),
        };
        let is_one_of_many = variants.iter().any(|other| other.rule != variant.rule);
        Some(
            described
                .label(variant.rule)
                .filter(|_| is_one_of_many)
                .map_or(why.clone(), |label| format!("{label}: {why}")),
        )
    }

    fn lost_to(&self, site: &Site, variant: &Variant, other: usize, row: Option<u32>) -> String {
        let (described, winner) = (self.described, self.described.mention(other));
        let (own, theirs) = (described.rules[variant.rule].stage, described.rules[other].stage);
        let rank = |row: usize| described.model.rules[row].rank;
        match (variant.row, row.map(|row| row as usize)) {
            (Some(mine), Some(row)) if own == theirs && row < mine => {
                let part = (0..RANKS.len()).find(|&part| rank(row)[part] != rank(mine)[part]);
                format!("it matches, but {winner} {}", part.map_or("comes first", |part| RANKS[part]))
            }
            _ if own == theirs && has_false_rust(site, variant) => RUST.into(),
            _ if own == theirs => format!("it matches, but {winner} is a pattern, and those come before intrinsics"),
            _ if own == Stage::Rewrite && has_false_rust(site, variant) => RUST.into(),
            _ if own == Stage::Rewrite => {
                format!("it matches, but the back end made this node itself, and {winner} took it")
            }
            _ if theirs == Stage::Select => format!("it matches, but the node is legal as it is: {winner} selects it"),
            _ if own == Stage::Select && theirs != Stage::Rewrite => {
                format!("it matches, but no pattern covers the node alone, so {winner} replaced it before selection")
            }
            _ => format!("it matches, but the step that comes first is to {} the node, by {winner}", verb(theirs)),
        }
    }
}

const RUST: &str = "all else matches, so a guard that is written in Rust is false";

fn has_false_rust(site: &Site, variant: &Variant) -> bool {
    variant.guards.iter().any(|guard| !guard.depends_on_uses() && site.number(guard).is_none())
}

#[cfg(test)]
mod tests {
    use isel_backend::Execution;
    use isel_backend::ir::Module;
    use isel_backend::trace::Tracer;

    use super::*;
    use crate::Described;

    const INPUT: &str = "define void @f(ptr %p, ptr addrspace(3) %s, i32 %i, i128 %w, <4 x i8> %v, half %h, float %x) {
        entry:
          %product = mul i32 %i, %i
          br label %loop
        loop:
          %n = phi i32 [0, %entry], [%next, %loop]
          %next = add i32 %product, %n
          %wide = sext i32 %n to i64
          %q = getelementptr float, ptr %p, i64 %wide
          %r = getelementptr i8, ptr %q, i64 8
          %y = load volatile float, ptr %r
          %m = fmul contract float %x, %y
          %a = fadd contract float %m, -1.0
          %d = fdiv afn float 1.0, %a
          %e = getelementptr i8, ptr addrspace(3) %s, i64 4
          %old = atomicrmw fadd ptr addrspace(3) %e, float %d acquire
          %more = icmp ult i32 %next, 100
          br i1 %more, label %loop, label %done
        done:
          %quotient = sdiv i128 %w, 7
          %remainder = srem i128 %quotient, %w
          store i128 %remainder, ptr %p
          %lanes = lshr <4 x i8> %v, splat (i8 3)
          store <4 x i8> %lanes, ptr addrspace(3) %s
          %f = frem half %h, 0xH4200
          store atomic half %f, ptr %p release, align 2
          ret void
        }";

    /// The conditions as they are explained here must be those of the generated matchers.
    #[test]
    fn the_rule_that_was_applied_is_the_first_with_no_obstacle() {
        let (tracer, mut options) = (Tracer::default(), isel_target_nvptx::Options::default());
        let execution = Execution { tracer: Some(tracer.clone()), ..Execution::default() };
        options.chip = Some("sm_80".into());
        let mut module = Module::read(INPUT.as_bytes()).unwrap();
        isel_target_nvptx::compile(&mut module, &options, execution, &mut vec![]).unwrap();
        let described = Described::embedded(isel_target_nvptx::description::SOURCES).unwrap();
        let (traces, rules) = (tracer.with(std::mem::take), &described.model.rules);
        let (explanation, trace) = (Explanation::new(&described, &traces), &traces.functions[&0]);
        let mut checked = 0;
        for (site, _, fate) in explanation.nodes(trace).into_iter().chain(explanation.addresses(trace)) {
            let Fate::Taken(_, Some(row)) = fate else { continue };
            let matches = |rule: &isel_gen::model::Rule| {
                rule.stage == rules[row as usize].stage && site.obstacle(&rule.tests, &rule.guards).is_none()
            };
            assert_eq!(rules.iter().position(matches), Some(row as usize), "{:?}", site.node);
            checked += 1;
        }
        assert!(checked > 200, "{checked}");
    }
}
