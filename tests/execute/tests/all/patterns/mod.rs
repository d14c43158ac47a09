//! A test for each rule, made from the checked description. It shows a wrong mnemonic or encoding.

mod sample;

use std::collections::BTreeSet;
use std::path::Path;

use fastrand::Rng;
use isel::r600::Format;
use isel_backend::trace::Tracer;
use isel_execute::generate::{Text, programs};
use isel_execute::{Machine, Outcome, evaluate};
use isel_gen::model::{Action, Key, Rule, Stage, TypeExpr};
use isel_gen::{Model, Options, Sources};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use rustc_hash::FxHashSet;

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

/// Runs a kernel that the rule applies to, if one is found, and gives all the rules that made its code.
fn test(model: &Model, index: usize, machines: &[(Machine, u128)]) -> Option<BTreeSet<usize>> {
    let (rule, random) = (&model.rules[index], &mut Rng::with_seed(1));
    let draws = machines.iter().cycle().take(DRAWS);
    let samples =
        draws.filter_map(|machine| Some((&machine.0, Sample::draw(&model.target, rule, machine, random)?.kernel())));
    samples.take(COMPILES).find_map(|(machine, ir)| {
        let (code, _, rules) = traced(&ir, machine).filter(|traced| traced.2.contains(&index))?;
        let compared = |seed| {
            let Some(expected) = evaluate(&ir, machine, seed).unwrap() else { return 0 };
            let outcome = machine.run(&code, &expected.launch).and_then(|buffer| expected.compare(&buffer));
            outcome.unwrap_or_else(|cause| panic!("{}", explained(&ir, machine, seed).err().unwrap_or(cause)))
        };
        ((0..LAUNCHES).map(compared).sum::<usize>() > 0).then_some(rules)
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
        let features = traced(&Text::default().into_kernel(&machine), &machine).unwrap().1;
        (machine, features)
    };
    let machines: Vec<_> = machines.into_iter().map(with_features).collect();
    let of = |rules: &BTreeSet<usize>| instructions(rules.iter().map(|&rule| &model.rules[rule]));
    let (mut passed, mut run) = (vec![], BTreeSet::new());
    for (index, rule) in model.rules.iter().enumerate().filter(|(_, rule)| is_writable(rule)) {
        if let Some(rules) = test(&model, index, &machines) {
            passed.push(rule);
            run.extend(of(&rules));
        }
    }

    // Branches, copies and casts of addresses have no test of their own, so they are looked for in whole programs.
    let is_generic = |rule: &&Rule| !rule.tests.iter().any(|test| matches!(test.0, Key::Intrinsic(_)));
    let generic = instructions(model.rules.iter().filter(is_generic));
    let name = |&instruction: &usize| model.target.instructions[instruction].name.as_str();
    let missing = |run: &BTreeSet<usize>| {
        generic.difference(run).map(name).filter(|name| !unreached.contains(name)).collect::<Vec<_>>()
    };
    let files = crate::files::programs().into_iter().filter(|file| file.1.is_r600() == machines[0].0.is_r600());
    let mut runner = TestRunner::deterministic();
    let random = machines
        .iter()
        .cycle()
        .take(DRAWS)
        .map(|(machine, _)| (programs().new_tree(&mut runner).unwrap().current().text(machine), machine.clone()));
    for (ir, machine) in files.chain(random) {
        if missing(&run).is_empty() {
            break;
        }
        let used = traced(&ir, &machine).map(|traced| of(&traced.2)).unwrap_or_default();
        let check = || explained(&ir, &machine, 0).unwrap_or_else(|cause| panic!("{cause}"));
        if !used.is_subset(&run) && matches!(check(), Outcome::Agrees(1..)) {
            run.extend(used);
        }
    }
    assert_eq!(missing(&run), [""; 0], "no test runs these instructions");

    let (all, alone) = (model.target.instructions.len(), instructions(passed.iter().copied()).len());
    println!(
        "{description}: of {all} instructions, {alone} have their own test and {} more are run",
        run.len() - alone
    );
    for (kind, selects) in [("selection patterns", true), ("rules that give nodes", false)] {
        let count = |rules: Vec<&Rule>| {
            let of_kind = rules.iter().filter(|rule| rule.root.is_some() && (rule.stage == Stage::Select) == selects);
            of_kind.map(|rule| rule.record).collect::<FxHashSet<_>>().len()
        };
        let (tested, all) = (count(passed.clone()), count(model.rules.iter().filter(is_generic).collect()));
        println!("{description}: {tested} of {all} {kind}, without intrinsics, have their own test");
    }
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
