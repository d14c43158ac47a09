//! `isel verify`. The tests that need z3 do nothing where it is not installed.

use std::process::Command;

const MACHINE: &str = r#"include "prelude.td"
def Word : RegisterClass<"r", [i32, f32, i1]>;
def SHIFT : Inst<(outs i32:$d), (ins i32:$a, i32:$n), "shift $d, $a, $n">, Means<(srl $a, (and $n, 31))>;
def LOAD : Inst<(outs i32:$d), (ins i32:$a), "load $d, $a">;
def : Pat<(srl i32:$a, $n), (SHIFT $a, $n)>;
def : Pat<(i32 (load i32:$a)), (LOAD $a)>;
def : Expand<(fsetoge f32:$a, $b), (or (fsetolt $b, $a), (fsetoeq $a, $b))>;
def : Expand<(i32 (fptoui_sat f32:$x)), (select (fsetoge $x, (fp "4294967296")), -1, (select (fsetogt $x, (fp "0")), (fptoui $x), 0))>;
def : Expand<(abs i32:$x), (select (seteq (mul $x, 3), 0x1234567), 0, (smax $x, (neg $x)))>;
"#;

/// The exit status, the listing and the messages.
fn verify(arguments: &[&str]) -> (Option<i32>, String, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("test.td"), MACHINE).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_isel"));
    let output =
        command.args(["verify", "test.td", "--timeout=100"]).args(arguments).current_dir(&folder).output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn each_rule_is_listed_and_one_that_is_wrong_for_a_single_input_is_refuted() {
    if Command::new("z3").arg("--version").output().is_err() {
        return eprintln!("skipped: z3 is not installed");
    }
    let (status, listing, messages) = verify(&["--only", "test.td"]);
    let expected = "\
proved            test.td:5              (srl i32, i32)
outside the model test.td:6              (load i32); memory or control flow
proved            test.td:7              (i1 (fsetoge f32, f32))
proved            test.td:8              (i32 (fptoui_sat f32))
refuted           test.td:9              (abs i32)

3 proved, 1 refuted, 0 timed out, 1 outside the model, 0 unused
";
    assert_eq!((status, &*listing), (Some(1), expected), "{messages}");
    assert!(
        messages.contains("for $x = 0xab0bc1cd the pattern gives 0x54f43e33, but the result gives 0"),
        "{messages}"
    );
    assert_eq!(verify(&["--only", "test.td:5"]).0, Some(0));
}

#[test]
fn a_missing_solver_or_rule_is_an_error() {
    let (status, _, messages) = verify(&["--only", "test.td:5", "--solver", "./absent"]);
    assert!(status == Some(1) && messages.starts_with("error: cannot run `./absent`"), "{messages}");
    let (status, _, messages) = verify(&["--only", "prelude/widths.td", "--only", "test.td:2"]);
    assert_eq!((status, &*messages), (Some(1), "error: there is no rule at test.td:2\n"));
}
