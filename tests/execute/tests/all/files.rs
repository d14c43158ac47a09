//! The programs in `programs/`, most of which the compiler once got wrong. Each `; RUN:` line names a machine.

use isel_execute::Machine;

use crate::assert_agrees;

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
        (0..4).for_each(|seed| assert_agrees(&ir, &machine, seed));
    }
}
