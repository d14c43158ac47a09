//! Random programs give the same results as their code.

use std::cell::RefCell;
use std::collections::BTreeMap;

use isel_execute::generate::programs;
use isel_execute::{Machine, Outcome, check};
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestError, TestRunner};

use crate::{explained, setting};

#[derive(Default, Debug)]
struct Tally {
    agreed: u32,
    bytes: usize,
    undefined: u32,
    refused: BTreeMap<String, u32>,
}

fn run(machines: &[Machine], quick: u32) {
    let cases = setting("ISEL_PROGRAMS").map_or(quick, |count| count as u32);
    let rng_seed = RngSeed::Fixed(setting("ISEL_SEED").unwrap_or(1));
    let config = Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 2000,
        max_shrink_time: 30_000,
        ..Config::default()
    };
    let machine = |seed: u64| &machines[seed as usize % machines.len()];
    let tally = RefCell::new(Tally::default());
    let result = TestRunner::new(config).run(&programs(), |program| {
        let machine = machine(program.seed);
        let outcome = check(&program.text(machine), machine, program.seed).map_err(TestCaseError::fail)?;
        let tally = &mut *tally.borrow_mut();
        match outcome {
            Outcome::Agrees(bytes) => (tally.agreed, tally.bytes) = (tally.agreed + 1, tally.bytes + bytes),
            Outcome::Undefined => tally.undefined += 1,
            // A large program may not fit an R600's registers. All else is written to be supported.
            Outcome::Refused(reason) if reason.contains("124 registers") || reason.contains("private memory takes") => {
                *tally.refused.entry(machine.name.clone()).or_default() += 1;
            }
            Outcome::Refused(reason) => return Err(TestCaseError::fail(reason)),
        }
        Ok(())
    });
    let tally = tally.into_inner();
    println!("{tally:?}");
    if let Err(TestError::Fail(reason, program)) = &result {
        let (machine, ir) = (machine(program.seed), program.text(machine(program.seed)));
        let shown = std::panic::catch_unwind(|| explained(&ir, machine, program.seed).err());
        panic!("{}", shown.ok().flatten().unwrap_or(format!("{reason}\n\n; RUN: {}\n{ir}", machine.name)));
    }
    assert!(result.is_ok() && tally.agreed >= cases * 2 / 3, "too few programs were compared");
}

#[test]
fn nvptx() {
    run(&Machine::all_nvptx(), 800);
}

#[test]
fn r600() {
    run(&Machine::all_r600(), 400);
}
