//! rustc checks the operands of generated builders.

#[test]
fn operand_kinds_are_types() {
    let cases = trybuild::TestCases::new();
    cases.pass("tests/run/*.rs");
    cases.compile_fail("tests/ui/*.rs");
}
