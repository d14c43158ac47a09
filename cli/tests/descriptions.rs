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

#[test]
fn fmt_checks_rewrites_and_leaves_a_faulty_file_alone() {
    let (status, _, messages) = isel(&["fmt", "--check"], "def A;\ndef  B ;\n");
    assert!(status == Some(1) && messages.contains("test.td:2:5") && messages.contains("`def B;`"), "{messages}");
    assert_eq!(isel(&["fmt", "--check"], "def A;\n"), (Some(0), String::new(), String::new()));

    let folder = tempfile::tempdir().unwrap();
    let files =
        [("a/good.td", "def  A ;", "def A;\n"), ("a/bad.td", "def  B", "def  B"), ("a/b.txt", "def  C;", "def  C;")];
    fs::create_dir(folder.path().join("a")).unwrap();
    files.iter().for_each(|(name, before, _)| fs::write(folder.path().join(name), before).unwrap());
    let output = Command::new(env!("CARGO_BIN_EXE_isel")).args(["fmt", "."]).current_dir(&folder).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    files.iter().for_each(|(name, _, after)| assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), *after));
}

#[test]
fn json_messages_give_each_mistake_with_its_places() {
    let (status, _, messages) =
        isel(&["check", "--message-format=json"], "class Base;\ndef A : /* é */ Bse;\ndump \"hi\";");
    let objects: Vec<serde_json::Value> = messages.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((status, &objects[0]["severity"], &objects[1]["severity"]), (Some(1), &"note".into(), &"error".into()));
    assert_eq!(objects[1]["message"], "unknown class `Bse`");
    assert_eq!(objects[1]["notes"][0], "did you mean `Base`?");
    let place =
        serde_json::json!({ "file": "test.td", "label": "", "line": 2, "column": 17, "end_line": 2, "end_column": 20 });
    assert_eq!(objects[1]["places"][0], place);
}

#[test]
fn our_descriptions_are_formatted() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_isel"));
    command.args(["fmt", "--check", "isel-gen/prelude", "target-nvptx", "target-r600", "target-tutorial"]);
    let output = command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/..")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
