//! Tests that execute the compiler's output. They are one binary, which links once.

mod branches;
mod effects;
mod exponents;
mod files;
mod gpu;
mod integers;
mod patterns;
mod random;

use isel_execute::{Machine, Outcome, check};

/// A number from the environment.
fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

/// Like `check`, with the program and its code in the message.
fn explained(ir: &str, machine: &Machine, seed: u64) -> Result<Outcome, String> {
    check(ir, machine, seed)
        .map_err(|cause| format!("{cause}\n\n; RUN: {}\n{ir}\n{}", machine.name, machine.listing(ir)))
}

/// Requires that a program writes something, and that its code writes the same.
fn assert_agrees(ir: &str, machine: &Machine, seed: u64) {
    let outcome = explained(ir, machine, seed).unwrap_or_else(|cause| panic!("{cause}"));
    assert!(matches!(outcome, Outcome::Agrees(1..)), "{outcome:?}\n{ir}");
}
