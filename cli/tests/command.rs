//! The command line: flags, streams, exit statuses and files.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

const GOOD: &str = "define i32 @f(i32 %a) {\n  %r = add i32 %a, 1\n  ret i32 %r\n}\n";
const BAD: &str = "define i32 @f(i32 %a) {\n  ret i32 %b\n}\n";

/// Runs `isel compile` in `folder`, with `input` both as `in.ll` and on standard input.
fn compile(folder: &Path, input: &str, arguments: &str) -> Output {
    fs::write(folder.join("in.ll"), input).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_isel"));
    command.current_dir(folder).stdin(fs::File::open(folder.join("in.ll")).unwrap());
    command.arg("compile").args(arguments.split_whitespace()).output().unwrap()
}

#[test]
fn all_spellings_give_the_same_code() {
    let folder = tempfile::tempdir().unwrap();
    let expected = compile(folder.path(), GOOD, "-mtriple=nvptx64-nvidia-cuda -mcpu=sm_80 -mattr=+ptx78 in.ll").stdout;
    assert!(String::from_utf8_lossy(&expected).contains(".version 7.8\n.target sm_80\n"));
    for arguments in [
        "--mcpu sm_80 --mattr=+ptx78 -O3",
        "-mcpu sm_80 -mattr +ptx78 -O1 - -o -",
        "-mcpu=sm_70 -mcpu=sm_80 -mattr=+ptx78 --O2",
    ] {
        assert_eq!(compile(folder.path(), GOOD, arguments).stdout, expected, "{arguments}");
    }
    assert!(compile(folder.path(), GOOD, "-mcpu=sm_80 -mattr=+ptx78 in.ll -o out.ptx").status.success());
    assert_eq!(fs::read(folder.path().join("out.ptx")).unwrap(), expected);
}

#[test]
fn windows_text_gives_the_same_code() {
    let folder = tempfile::tempdir().unwrap();
    let saved = format!("\u{feff}; café\r\n{}", GOOD.trim_end().replace('\n', "\r\n").replace("  ", "\t"));
    assert_eq!(compile(folder.path(), &saved, "in.ll").stdout, compile(folder.path(), GOOD, "in.ll").stdout);
}

#[test]
fn a_large_file_gives_the_same_code() {
    let folder = tempfile::tempdir().unwrap();
    let large = format!("{}{GOOD}", "; a comment\n".repeat(200_000));
    assert_eq!(compile(folder.path(), &large, "in.ll").stdout, compile(folder.path(), GOOD, "in.ll").stdout);
}

#[test]
fn bad_input_leaves_the_output_alone() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.ptx"), "old").unwrap();
    for name in ["old.ptx", "new.ptx"] {
        let output = compile(folder.path(), BAD, &format!("in.ll -o {name}"));
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(
            message.contains("in.ll:2:11") && message.contains("ret i32 %b") && message.contains("not defined"),
            "{message}"
        );
    }
    assert_eq!(fs::read_to_string(folder.path().join("old.ptx")).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_wrong_flag_is_status_one() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, message) in [
        ("-mcup=sm_80", "--mcpu"),
        ("-mcpu=sm80", "the nearest are sm_80"),
        ("-mcpu=sm_90 -mattr=+ptx70", "sm_90 needs PTX 7.8"),
        ("-mtriple=nvptx-nvidia-cuda", "use `nvptx64`"),
        ("-mcpu=cypress", "`cypress` is an R600 chip"),
        ("-mtriple=r600-- -mcpu=sm_80", "`sm_80` is an NVIDIA chip"),
        ("-O4", "4"),
        ("missing.ll", "cannot read missing.ll"),
        ("-o no/such/folder.ptx", "cannot write"),
    ] {
        let output = compile(folder.path(), GOOD, arguments);
        assert_eq!(output.status.code(), Some(1), "{arguments}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(message), "{arguments}: {output:?}");
    }
}

#[test]
fn every_kind_of_error_can_be_json() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, message, line) in
        [("in.ll", "not defined", Some(2)), ("no.ll", "cannot read", None), ("-O9", "9", None)]
    {
        let output = compile(folder.path(), BAD, &format!("--message-format json {arguments}"));
        let object: serde_json::Value = serde_json::from_slice(&output.stderr).unwrap();
        assert!(object["message"].as_str().unwrap().contains(message), "{object}");
        assert_eq!(object["places"][0]["line"].as_u64(), line);
    }
}

#[test]
fn a_pipe_gets_colour_only_if_that_is_forced() {
    for is_forced in [false, true] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_isel"));
        command.args(["check", "missing.td"]).env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        let output = command.envs(is_forced.then_some(("CLICOLOR_FORCE", "1"))).output().unwrap();
        assert_eq!(output.stderr.contains(&0x1b), is_forced);
    }
}

#[test]
fn completions_know_the_options_of_each_command() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Command::new(env!("CARGO_BIN_EXE_isel")).args(["completions", shell]).output().unwrap().stdout;
        assert!(String::from_utf8(script).unwrap().contains("nvptx-short-ptr"), "{shell}");
    }
}
