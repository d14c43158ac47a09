//! A test of its own, so that no other one allocates while it measures.
#![cfg(target_os = "linux")]

use isel::{Compiler, Input};

#[test]
fn compiling_again_and_again_does_not_grow_memory() {
    let resident_pages =
        || std::fs::read_to_string("/proc/self/statm").unwrap().split(' ').nth(1).unwrap().parse::<u64>().unwrap();
    let (compiler, input) = (Compiler::default(), [Input::new("typed", include_bytes!("bitcode/typed.bc"))]);
    let after_rounds = |rounds| {
        (0..rounds).for_each(|_| drop(compiler.compile(&input).unwrap()));
        resident_pages()
    };
    let before = after_rounds(100);
    assert!(after_rounds(10_000) < before + 64);
}
