//! Each description in `mistakes/` ends with the messages that it gets. `UPDATE=1 cargo test` rewrites them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use isel_gen::{Options, Sources};

const MARK: &str = "/* MESSAGES\n";

fn options() -> Options {
    Options { include_folders: vec!["tests".into()], ..Options::default() }
}

fn written(name: &str, text: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&path, text).unwrap();
    path
}

/// Hides the prelude's line numbers, which change with every edit of it.
fn masked(messages: &str) -> String {
    let mut in_prelude = false;
    let mask = |line: &str| {
        let is_place = line.contains("--> ") || line.contains("::: ");
        in_prelude = if is_place { line.contains(" prelude") } else { in_prelude && !line.starts_with("error") };
        let (head, tail) = line.split_at(line.find('|').unwrap_or(line.len()));
        if in_prelude { head.replace(|digit: char| digit.is_ascii_digit(), "L") + tail } else { line.into() }
    };
    messages.split_inclusive('\n').map(mask).collect()
}

#[test]
fn every_mistake_gets_its_message() {
    let mut wrong = vec![];
    for entry in fs::read_dir("tests/mistakes").unwrap() {
        let path = entry.unwrap().path();
        let text = fs::read_to_string(&path).unwrap();
        let messages =
            isel_gen::check(&path, &options(), &mut Sources::default()).err().map(|error| masked(&error.to_string()));
        let messages = messages.unwrap_or_else(|| panic!("{} is accepted", path.display()));
        assert!(messages.split("\n\n").all(|message| message.lines().count() <= 16), "{messages}");
        let wanted = format!("{}{MARK}{messages}*/\n", text.split(MARK).next().unwrap());
        if env::var_os("UPDATE").is_some() {
            fs::write(&path, wanted).unwrap();
        } else if wanted != text {
            wrong.push(wanted);
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn rustc_shows_a_type_error_in_a_hook_at_its_place_in_the_description() {
    let files = isel_gen::generate(Path::new("tests/mistyped_hook.td"), &options(), &mut Sources::default()).unwrap();
    let (name, code) = files.iter().find(|file| file.0.starts_with("hooks/")).unwrap();
    let function = format!("fn hook(c: u64) -> bool {{ include!({name:?}) }}");
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    assert!(files.iter().any(|file| squeezed(&file.1).contains(&squeezed(&function))));
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("hook");
    fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    fs::write(folder.join(name), code).unwrap();
    fs::write(folder.join("lib.rs"), function).unwrap();
    let rustc = Command::new("rustc").args(["--crate-type=lib", "lib.rs"]).current_dir(folder).output().unwrap();
    let messages = String::from_utf8_lossy(&rustc.stderr);
    assert!(messages.contains("mismatched types") && messages.contains("mistyped_hook.td:3:24"), "{messages}");
}

#[test]
fn the_same_description_gives_the_same_bytes() {
    let generate = || isel_gen::generate(Path::new("tests/machine.td"), &options(), &mut Sources::default()).unwrap();
    assert_eq!(generate(), generate());
}

#[test]
fn an_intrinsic_that_is_given_to_a_fragment_is_built_once() {
    let rules = r#"
        include "machine.td"
        def clock : IntrinsicInst<"", (outs i32:$d), (ins), "clock $d", writes>;
        def doubled : Intrinsic<"doubled", (outs i32:$d), (ins), writes>;
        def twice : Fragment<(ins $x), (add $x, $x)>;
        def : Expand<(doubled), (twice (clock))>;"#;
    let files = isel_gen::generate(&written("clock.td", rules), &options(), &mut Sources::default()).unwrap();
    assert_eq!(files.iter().map(|file| file.1.matches("cx.intrinsic(").count()).sum::<usize>(), 1);
}

#[test]
fn a_feature_is_computed_once_however_often_it_is_named() {
    let chain = r#"
        include "machine.td"
        class Twice<Feature last> : Feature<(and last, last), "">;
        def F0 : Feature<(value Version), "">;
        foreach n = 1...60 in
          def F#n : Feature<(and !cast<Feature>("F" # !sub(n, 1)), Twice<!cast<Feature>("F" # !sub(n, 1))>), "">;"#;
    let files = isel_gen::generate(&written("chain.td", chain), &options(), &mut Sources::default()).unwrap();
    let tables = &files.iter().find(|file| file.0 == "tables.rs").unwrap().1;
    assert_eq!(tables.matches("self.version").count(), 2);
}

#[test]
fn a_feature_within_another_is_a_truth_and_not_its_number() {
    let rules = r#"
        include "machine.td"
        def HasVersion : Feature<(value Version), "">;
        def HasBoth : Feature<(and HasVersion, HasMultiply), "">;
        class Stop : Inst<(outs), (ins), "stop"> { bits<8> Inst = 0; }
        def HALT : Stop, Requires<[HasBoth]>;
        def WAIT : Stop, Requires<[HasVersion]>;"#;
    let messages = isel_gen::check(&written("truth.td", rules), &options(), &mut Sources::default()).unwrap_err();
    assert!(messages.to_string().contains("can both be encoded as 0x00 on new"), "{messages}");
}

#[test]
fn a_gap_is_found_under_some_flags_and_behind_an_intrinsic() {
    let rules = r#"
        #define CLAIMS_ALL
        include "machine.td"
        def : Lacks<[], [i1, i8, i16, i64, i128, f16, bf16, f32, f64, f128], "only i32">;
        def MUL : Inst<(outs i32:$d), (ins i32:$a, i32:$b), "mul $d, $a, $b", (mul $a, $b)>, When<(or nsw, (not nuw))>;
        def minus : Intrinsic<"", (outs i32:$d), (ins i32:$a, i32:$b)>;
        def : Expand<(sub i32:$a, $b), (minus $a, $b)>;"#;
    let path = written("gaps.td", rules);
    let messages = isel_gen::check(&path, &options(), &mut Sources::default()).unwrap_err().to_string();
    assert!(messages.contains("no expansion for `mul` of `i32` with `nuw`\n"), "{messages}");
    assert!(messages.contains("no expansion for `(minus i32, i32)`\n"), "{messages}");
}

/// A real target has instructions for much of what the prelude can expand, and so leaves those rules unchecked.
#[test]
fn the_prelude_is_right_for_machines_with_no_instructions() {
    for types in ["i1, i32, f32", "i1, i8, i16, i32, i64, f16, bf16, f32, f64"] {
        let path = written("bare.td", &format!("include \"prelude.td\"\ndef Word : RegisterClass<\"r\", [{types}]>;"));
        let messages = isel_gen::check(&path, &options(), &mut Sources::default()).unwrap_err().to_string();
        assert!(messages.contains("no pattern and no expansion") && !messages.contains("^ as `"), "{messages}");
    }
}
