use std::fs;
use std::path::Path;

use isel_fuzz::{Mutants, Verdict, attempt};

fn survives(extension: &str, rounds: usize) {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut accepted) = (folder.path().join("mutant").with_extension(extension), 0);
    for mutant in Mutants::new(extension, &[], 1).take(rounds) {
        match attempt(&path, &mutant).unwrap() {
            Verdict::Fault(message) => panic!("{message}\n{}", mutant.1.escape_ascii()),
            verdict => accepted += usize::from(verdict == Verdict::Accepted),
        }
    }
    assert!((1..rounds).contains(&accepted), "{accepted} mutants were accepted");
}

#[test]
fn mutated_text_is_compiled_or_refused() {
    survives("ll", 1500);
}

#[test]
fn mutated_bitcode_is_compiled_or_refused() {
    survives("bc", 1500);
}

#[test]
fn mutated_descriptions_are_generated_or_refused() {
    survives("td", 60);
}

#[test]
fn what_once_brought_us_down_no_longer_does() {
    let (findings, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("findings"), tempfile::tempdir().unwrap());
    for path in fs::read_dir(findings).unwrap().map(|entry| entry.unwrap().path()) {
        let verdict =
            attempt(&folder.path().join(path.file_name().unwrap()), &(path.clone(), fs::read(&path).unwrap()));
        assert!(!matches!(verdict, Ok(Verdict::Fault(_)) | Err(_)), "{}: {verdict:?}", path.display());
    }
}
