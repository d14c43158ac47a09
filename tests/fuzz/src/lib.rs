//! Feeds mutated test files to the compiler and to the checker of descriptions. Each may refuse, but not fail.

mod mutate;

use std::fs;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use isel::ErrorKind;
use walkdir::WalkDir;

use mutate::Mutator;

/// A larger file makes each round slow, and finds no more.
const MAX_SEED_BYTES: usize = 16_000;
const CHIPS: [&str; 6] = ["sm_52", "sm_80", "sm_90a", "sm_100a", "redwood", "cayman"];

/// An endless series of mutants of the files that have one extension.
pub struct Mutants {
    paths: Vec<PathBuf>,
    mutator: Mutator,
}

impl Mutants {
    /// Takes the project's own files, and those in `folders`.
    pub fn new(extension: &str, folders: &[PathBuf], seed: u64) -> Mutants {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let own =
            ["cli/tests", "examples", "isel-gen/tests", "tests", "target-tutorial"].map(|folder| root.join(folder));
        let files = own.iter().chain(folders).flat_map(|folder| WalkDir::new(folder).sort_by_file_name()).flatten();
        let paths = files.map(|file| file.into_path()).filter(|path| path.extension() == Some(extension.as_ref()));
        let read = |path: PathBuf| fs::read(&path).ok().map(|bytes| (path, without_expected_output(bytes)));
        let (paths, seeds) = paths.filter_map(read).filter(|(_, bytes)| bytes.len() <= MAX_SEED_BYTES).unzip();
        Mutants { paths, mutator: Mutator::new(seeds, extension != "bc", Rng::with_seed(seed)) }
    }
}

impl Iterator for Mutants {
    /// The file that the mutant was made from, and its bytes.
    type Item = (PathBuf, Vec<u8>);

    fn next(&mut self) -> Option<Self::Item> {
        self.mutator.mutant().map(|(seed, bytes)| (self.paths[seed].clone(), bytes))
    }
}

fn without_expected_output(bytes: Vec<u8>) -> Vec<u8> {
    let is_comment = |line: &&str| line.starts_with(';') || line.starts_with("//");
    match String::from_utf8(bytes) {
        Ok(text) => text.split_inclusive('\n').filter(|line| !is_comment(line)).collect::<String>().into(),
        Err(binary) => binary.into_bytes(),
    }
}

#[derive(PartialEq, Eq, Debug)]
pub enum Verdict {
    Accepted,
    /// As wrong, with the message.
    Invalid(String),
    /// As unsupported, or past a limit.
    Declined,
    Fault(String),
}

/// Compiles IR for one chip of each target, which the length of the input picks, so that a finding can be repeated.
pub fn compile(input: &[u8]) -> Verdict {
    let chips = [CHIPS[input.len() % 4], CHIPS[4 + input.len() % 2]];
    let [nvptx, r600] = chips.map(|chip| {
        let mut options = isel::Options::default();
        options.triple = Some(if chip.starts_with("sm_") { "nvptx64" } else { "r600" }.into());
        (options.nvptx.chip, options.r600.chip) = (Some(chip.into()), Some(chip.into()));
        (options.nvptx.is_unoptimised, options.nvptx.short_pointers) =
            (input.len().is_multiple_of(5), input.len().is_multiple_of(7));
        match isel::compile(input, &options).map_err(|error| (error.kind(), error.to_string())) {
            Ok(_) => Verdict::Accepted,
            Err((ErrorKind::Invalid, message)) => Verdict::Invalid(message),
            Err((ErrorKind::Unsupported | ErrorKind::Limit, _)) => Verdict::Declined,
            Err((_, message)) => Verdict::Fault(format!("for {chip}: {message}")),
        }
    });
    if matches!(r600, Verdict::Fault(_)) { r600 } else { nvptx }
}

/// Formats a description and generates its code. Its includes are those of the file `beside`.
pub fn generate(path: &Path, beside: &Path) -> Verdict {
    let include_folders = beside.parent().map(Path::to_owned).into_iter().collect();
    let options = isel_gen::Options { include_folders, ..Default::default() };
    let result = catch_unwind(|| {
        let _ = options.read(path).map(|file| isel_dsl::format(file, &mut isel_gen::Sources::default()));
        isel_gen::generate(path, &options, &mut isel_gen::Sources::default())
    });
    match result {
        Ok(Ok(_)) => Verdict::Accepted,
        Ok(Err(mistakes)) => Verdict::Invalid(mistakes.to_string()),
        Err(panic) => Verdict::Fault(panic.downcast_ref::<String>().cloned().unwrap_or_else(|| "a panic".into())),
    }
}

/// Saves a mutant at `path`, where it stays if the process dies, and tries it.
pub fn attempt(path: &Path, (origin, bytes): &(PathBuf, Vec<u8>)) -> std::io::Result<Verdict> {
    fs::write(path, bytes)?;
    Ok(if origin.extension() == Some("td".as_ref()) { generate(path, origin) } else { compile(bytes) })
}
