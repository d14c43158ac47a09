//! What rustc cannot check about the targets' own Rust.

use std::fs;

use walkdir::WalkDir;

/// A target reaches its instructions through builders, families and lookups. Its tests may name them.
#[test]
fn no_target_names_an_opcode() {
    let folders = ["nvptx", "r600", "tutorial"].map(|target| format!("../target-{target}/src"));
    for file in folders.iter().flat_map(WalkDir::new).map(Result::unwrap).filter(|entry| entry.file_type().is_file()) {
        let text = fs::read_to_string(file.path()).unwrap();
        let names_one = text.split("Opcode::").skip(1).any(|rest| !rest.starts_with(char::is_lowercase));
        assert!(!names_one || file.file_name() == "checker.rs", "{} names an opcode", file.path().display());
    }
}
