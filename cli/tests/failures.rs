//! Output that cannot be written gives one line of error, and leaves no partial file.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::{Command, Stdio};

const ISEL: &str = env!("CARGO_BIN_EXE_isel");

#[track_caller]
fn fails_with(command: &mut Command, cause: &str) {
    let folder = tempfile::tempdir().unwrap();
    let stores: String = (0..9000).map(|index| format!("store volatile i32 {index}, ptr %p\n")).collect();
    fs::write(folder.path().join("in.ll"), format!("define void @f(ptr %p) {{ {stores} ret void }}")).unwrap();
    let mut child = command.current_dir(&folder).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), message.lines().count()), (Some(1), 1), "{message}");
    assert!(message.starts_with("error: cannot write") && message.contains(cause), "{message}");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_closed_pipe() {
    fails_with(Command::new(ISEL).args(["compile", "in.ll"]), "Broken pipe");
}

#[test]
fn a_full_device() {
    fails_with(Command::new(ISEL).args(["compile", "in.ll", "-o", "/dev/full"]), "No space");
}

#[test]
fn a_file_that_cannot_grow() {
    let script = r#"ulimit -f 100; trap '' XFSZ; exec "$0" compile in.ll -o 'my kernel.ptx'"#;
    fails_with(Command::new("sh").args(["-c", script, ISEL]), "too large");
}

#[test]
fn an_output_that_is_the_input() {
    fails_with(Command::new(ISEL).args(["compile", "in.ll", "-o", "./in.ll"]), "also an input");
}
