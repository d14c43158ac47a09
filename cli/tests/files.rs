//! Each file in `files/` holds flags, input and the expected output or error. `UPDATE=1 cargo test` rewrites the last.

use std::fs;
use std::path::Path;
use std::process::Command;

const MARKER: &str = "\n; EXPECTED:\n";

#[test]
fn output_is_as_expected() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files");
    let mut stale = vec![];
    for name in fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name()) {
        let text = fs::read_to_string(folder.join(&name)).unwrap();
        let input = text.split(MARKER).next().unwrap();
        let flags = input.lines().find_map(|line| line.strip_prefix("; RUN:")).expect("a `; RUN:` line");
        let mut command = Command::new(env!("CARGO_BIN_EXE_isel"));
        let output =
            command.current_dir(&folder).arg("compile").args(flags.split_whitespace()).arg(&name).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap().replace('\t', "    ");
        let lines = printed.lines().filter(|line| !line.is_empty() && !line.starts_with("//"));
        let updated = lines.fold(format!("{input}{MARKER}"), |text, line| text + "; " + line.trim_end() + "\n");
        if std::env::var_os("UPDATE").is_some() {
            fs::write(folder.join(&name), updated).unwrap();
        } else if let Some((old, new)) =
            text.lines().chain([""]).zip(updated.lines().chain([""])).find(|(old, new)| old != new)
        {
            stale.push(format!("{}:\n- {old}\n+ {new}", name.display()));
        }
    }
    assert!(stale.is_empty(), "{}\nIf the new output is right, run again with UPDATE=1.", stale.join("\n"));
}
