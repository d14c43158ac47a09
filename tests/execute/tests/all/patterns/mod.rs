//! A test for each selection pattern, made from the checked description. It shows a wrong mnemonic or encoding.

mod sample;

use std::collections::BTreeSet;
use std::path::Path;

use fastrand::Rng;
use isel::r600::Format;
use isel_backend::trace::Tracer;
use isel_execute::generate::{attributes, convention, programs};
use isel_execute::{Machine, Outcome, evaluate};
use isel_gen::model::{Action, Key, Rule, Stage, TypeExpr};
use isel_gen::{Model, Options, Sources};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::explained;
use sample::{Sample, is_writable};

/// How many choices are drawn for one pattern, and how many of them are compiled.
const DRAWS: usize = 3000;
const COMPILES: usize = 12;
/// How many launches test one pattern.
const LAUNCHES: u64 = 8;

/// The code, the features, and the rules that made it.
fn traced(ir: &str, machine: &Machine) -> Option<(Vec<u8>, u128, BTreeSet<usize>)> {
    let (mut machine, tracer) = (machine.clone(), Tracer::default());
    machine.options.execution.tracer = Some(tracer.clone());
    let code = machine.compile(ir, Format::Object).ok()?;
    tracer.with(|traces| {
        let selections = traces.functions.values().flat_map(|trace| &trace.selections);
        let replacements = traces.functions.values().flat_map(|trace| &trace.replacements);
        let rules = selections.map(|selection| selection.rule).chain(replacements.map(|replacement| replacement.rule));
        let rules = rules.flatten().map(|rule| rule as usize).collect();
        Some((code, traces.functions.values().next()?.features, rules))
    })
}

/// Runs a kernel that the rule applies to, if one is found. Panics if its code is wrong.
fn test(model: &Model, index: usize, machines: &[(Machine, u128)]) -> bool {
    let (rule, random) = (&model.rules[index], &mut Rng::with_seed(1));
    let draws = machines.iter().cycle().take(DRAWS);
    let samples =
        draws.filter_map(|machine| Some((&machine.0, Sample::draw(&model.target, rule, machine, random)?.kernel())));
    samples.take(COMPILES).any(|(machine, ir)| {
        let Some((code, ..)) = traced(&ir, machine).filter(|traced| traced.2.contains(&index)) else { return false };
        let compared = |seed| {
            let Some(expected) = evaluate(&ir, machine, seed).unwrap() else { return 0 };
            let outcome = machine.run(&code, &expected.launch).and_then(|buffer| expected.compare(&buffer));
            outcome.unwrap_or_else(|cause| {
                panic!("{}: {}", rule.name, explained(&ir, machine, seed).err().unwrap_or(cause))
            })
        };
        (0..LAUNCHES).map(compared).sum::<usize>() > 0
    })
}

fn add_instructions(action: &Action<TypeExpr>, found: &mut BTreeSet<usize>) {
    match action {
        Action::Instruction(instruction, operands) => {
            found.insert(*instruction);
            operands.iter().for_each(|operand| add_instructions(operand, found));
        }
        Action::Sequence(steps) => steps.iter().for_each(|step| add_instructions(step, found)),
        Action::Name(_, inner) => add_instructions(inner, found),
        _ => {}
    }
}

fn instructions<'a>(rules: impl Iterator<Item = &'a Rule>) -> BTreeSet<usize> {
    let mut found = BTreeSet::new();
    rules.for_each(|rule| add_instructions(&rule.action, &mut found));
    found
}

/// `unreached` are the instructions of generic nodes that no program can run and then be compared.
fn test_all(description: &str, machines: Vec<Machine>, unreached: &[&str]) {
    let (options, sources) = (Options { builtins: isel_gen::prelude(), ..Options::default() }, &mut Sources::default());
    let records =
        isel_dsl::load(Path::new(description), &options, sources).unwrap_or_else(|_| panic!("{description} loads"));
    let model = Model::read(&records, sources).unwrap_or_else(|_| panic!("{description} has no mistakes"));
    let with_features = |machine: Machine| {
        let empty = format!("define {} void @k() #0 {{ ret void }} {}", convention(&machine), attributes(&machine));
        let features = traced(&empty, &machine).unwrap().1;
        (machine, features)
    };
    let machines: Vec<_> = machines.into_iter().map(with_features).collect();
    let selecting = || model.rules.iter().enumerate().filter(|(_, rule)| rule.stage == Stage::Select);
    let passed: Vec<&Rule> = selecting()
        .filter(|&(index, rule)| is_writable(rule) && test(&model, index, &machines))
        .map(|found| found.1)
        .collect();
    let alone = instructions(passed.iter().copied());

    // Branches, copies and the target's own nodes are not in the input, so they are looked for in whole programs.
    let is_generic = |rule: &&Rule| !rule.tests.iter().any(|test| matches!(test.0, Key::Intrinsic(_)));
    let generic = instructions(selecting().map(|found| found.1).filter(is_generic));
    let name = |&instruction: &usize| model.target.instructions[instruction].name.as_str();
    let (mut runner, mut run) = (TestRunner::deterministic(), alone.clone());
    let missing = |run: &BTreeSet<usize>| {
        generic.difference(run).map(name).filter(|name| !unreached.contains(name)).collect::<Vec<_>>()
    };
    let files = crate::files::programs().into_iter().filter(|file| file.1.is_r600() == machines[0].0.is_r600());
    let random = machines
        .iter()
        .cycle()
        .take(DRAWS)
        .map(|(machine, _)| (programs().new_tree(&mut runner).unwrap().current().text(machine), machine.clone()));
    for (ir, machine) in files.chain(random) {
        let Some((_, _, rules)) = traced(&ir, &machine) else { continue };
        let used = instructions(rules.iter().map(|&rule| &model.rules[rule]));
        if !used.is_subset(&run)
            && matches!(explained(&ir, &machine, 0).unwrap_or_else(|cause| panic!("{cause}")), Outcome::Agrees(1..))
        {
            run.extend(used);
        }
        if missing(&run).is_empty() {
            break;
        }
    }
    assert_eq!(missing(&run), [""; 0], "no test runs these instructions");
    let records =
        |rules: &mut dyn Iterator<Item = &Rule>| rules.map(|rule| rule.record).collect::<FxHashSet<_>>().len();
    let (replacing, writable) = test_replacements(&model, &machines);
    println!(
        "{description}: {replacing} of {writable} rules that give nodes, and that input can spell, have their own test."
    );
    println!(
        "{description}: {} of {} patterns of generic nodes have their own test.\n\
         Of {} instructions, {} run in those tests and {} only in whole programs; {} of generic nodes and {} others are not traced.",
        records(&mut passed.iter().copied()),
        records(&mut selecting().map(|found| found.1).filter(is_generic)),
        model.target.instructions.len(),
        alone.len(),
        run.len() - alone.len(),
        generic.difference(&run).count(),
        model.target.instructions.len() - generic.union(&run).count(),
    );
}

/// The build checks rules that give nodes against their meaning. This also runs those on memory or approximations.
fn test_replacements(model: &Model, machines: &[(Machine, u128)]) -> (usize, usize) {
    let mut records = FxHashMap::default();
    let is_replacement = |rule: &Rule| !matches!(rule.stage, Stage::Select | Stage::Address(_));
    for (index, rule) in model.rules.iter().enumerate().filter(|(_, rule)| is_replacement(rule) && is_writable(rule)) {
        *records.entry(rule.record).or_default() |= test(model, index, machines);
    }
    (records.values().filter(|&&passed: &&bool| passed).count(), records.len())
}

#[test]
fn nvptx() {
    // Only inline assembly copies a register of 128 bits.
    test_all("../../target-nvptx/td/nvptx.td", Machine::all_nvptx(), &["TRAP", "BRKPT", "EXIT", "MOV_B128"]);
}

#[test]
fn r600() {
    test_all("../../target-r600/td/r600.td", Machine::all_r600(), &[]);
}
