//! `isel dump` and `isel check`.

use std::fs;
use std::process::Command;

/// The exit status, the output and the messages, for a description in `test.td`.
fn isel(arguments: &[&str], text: &str) -> (Option<i32>, String, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("test.td"), text).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_isel"));
    let output = command.args(arguments).arg("test.td").current_dir(&folder).output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn dump_writes_the_records_as_json() {
    let text = "class C;\n#ifdef ON\ndef X : C { bits<1> b; field bits<2> e = {1, b}; dag d = (X \"\\\"\":$a); }\n#endif\ndump \"hi\";";
    let expected = concat!(
        r#"{"!instanceof":{"C":["X"]},"!tablegen_json_version":1,"X":{"!anonymous":false,"!fields":["e"],"#,
        r#""!locs":["test.td:3"],"!name":"X","!superclasses":["C"],"b":[null],"#,
        r#""e":[{"index":0,"kind":"varbit","printable":"b{0}","var":"b"},1],"d":{"args":[["\"","a"]],"kind":"dag","#,
        r#""operator":{"def":"X","kind":"def","printable":"X"},"printable":"(X \"\"\":$a)"}}}"#,
        "\n"
    );
    assert_eq!(isel(&["dump", "--json", "-DON"], text), (Some(0), expected.into(), "test.td:5: note: hi\n".into()));
}

#[test]
fn check_is_silent_or_fails_with_the_mistakes() {
    let (status, _, messages) = isel(&["check"], "include \"prelude.td\"\ndef Word : RegisterClass<\"r\", [i32]>;");
    assert!(status == Some(1) && messages.contains("no pattern and no expansion for `add`"), "{messages}");
    let sound = "include \"prelude.td\"\ndef Word : RegisterClass<\"r\", [i32]>;\ndef : Lacks<[], [], \"all\">;";
    assert_eq!(isel(&["check"], sound), (Some(0), String::new(), String::new()));
}
