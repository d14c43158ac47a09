//! The description alone decides what is selected.

use isel_backend::ir::ErrorKind;
use isel_tests::{compile, toy, toy_with_mad, toy_without_abs};

// The product is the second operand, so the pattern matches only by commutation.
const MULTIPLY_ADD: &str = "define i32 @f(i32 %a, i32 %b) { %p = mul i32 %a, %b  %s = add i32 %a, %p  ret i32 %s }";
const ABSOLUTE: &str = "define i32 @f(i32 %a) { %r = call i32 @llvm.abs.i32(i32 %a, i1 false)  ret i32 %r }";

#[test]
fn adding_a_pattern_changes_the_instruction() {
    assert_eq!(compile(&toy::DESCRIPTION, MULTIPLY_ADD).unwrap()[2..4], ["mul r3, r1, r2", "add r4, r1, r3"]);
    assert_eq!(compile(&toy_with_mad::DESCRIPTION, MULTIPLY_ADD).unwrap()[2..4], ["mad r3, r1, r2, r1", "out r3"]);
}

#[test]
fn removing_a_pattern_expands_the_operation() {
    assert_eq!(compile(&toy::DESCRIPTION, ABSOLUTE).unwrap()[1..3], ["abs r2, r1", "out r2"]);
    assert_eq!(compile(&toy_without_abs::DESCRIPTION, ABSOLUTE).unwrap()[1..3], ["sub r2, 0, r1", "max r3, r1, r2"]);
}

#[test]
fn a_declared_gap_is_refused_with_its_reason() {
    let error = compile(&toy::DESCRIPTION, "define i32 @f(i32 %a) { %r = xor i32 %a, 5  ret i32 %r }").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert_eq!(error.to_string(), "`xor` of `i32` is not supported: the toy does very little");
}

#[test]
fn rust_in_a_description_tests_and_transforms_a_constant() {
    let add = |number: u32| format!("define i32 @f(i32 %a) {{ %r = add i32 %a, {number}  ret i32 %r }}");
    assert_eq!(compile(&toy_with_mad::DESCRIPTION, &add(21)).unwrap()[1], "add3 r2, r1, 7");
    assert_eq!(compile(&toy_with_mad::DESCRIPTION, &add(22)).unwrap()[1], "add r2, r1, 22");
}
