//! The programs in `programs/`, most of which the compiler once got wrong. Each `; RUN:` line names a machine.

use isel_execute::{Machine, Outcome};

use crate::explained;

/// Each program, once for each of its machines.
pub fn programs() -> Vec<(String, Machine)> {
    let mut programs = vec![];
    for file in std::fs::read_dir("programs").unwrap() {
        let (path, count) = (file.unwrap().path(), programs.len());
        let ir = std::fs::read_to_string(&path).unwrap();
        let machines = ir.lines().filter_map(|line| line.strip_prefix("; RUN: "));
        programs.extend(machines.map(|machine| (ir.clone(), machine.parse().unwrap())));
        assert!(programs.len() > count, "{} names no machine", path.display());
    }
    programs
}

#[test]
fn each_agrees_with_its_code() {
    for (ir, machine) in programs() {
        for seed in 0..4 {
            let outcome = explained(&ir, &machine, seed).unwrap_or_else(|cause| panic!("{cause}"));
            assert!(matches!(outcome, Outcome::Agrees(1..)), "{outcome:?}\n{ir}");
        }
    }
}
