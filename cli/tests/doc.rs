//! `isel doc`, as headless Chromium shows it from the file system.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

const DESCRIPTION: &str = r#"include "prelude.td"
def Version : Setting;
def : Chip<"old", (with 1:$Version)>;
def : Chip<"new", (with 2:$Version)>;
def HasSub : Feature<(setuge Version, 2), "</script><b>version 2</b>">;
def Word : RegisterClass<"r", [i32]>;
class Binary<string name, Node op> : Inst<(outs i32:$d), (ins i32:$a, i32:$b), name # " $d, $a, $b", (op $a, $b)>;
def ADD : Binary<"plus", add>;
def SUB : Binary<"<img src=x onerror=alert(1)>", sub>, Requires<[HasSub]> {
  bits<4> d; bits<4> a; bits<4> b;
  bits<16> Inst = {0b1010, d, a, b};
}
foreach n = 0...2999 in def FILL#n : Inst<(outs), (ins), "fill" # n>;
def : Lacks<[], [], "no such thing here">;
"#;

fn doc(folder: &Path, arguments: &[&str]) -> Output {
    fs::write(folder.join("toy.td"), DESCRIPTION).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_isel"));
    command.args(["doc", "toy.td", "-o", "out"]).args(arguments).current_dir(folder).output().unwrap()
}

/// The document once its script has run; `None` if there is no Chromium.
fn page(folder: &Path, fragment: &str) -> Option<String> {
    let flags = "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update \
                 --disable-sync --dump-dom";
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|user| user.stdout == b"0\n");
    let mut command = Command::new("chromium");
    command.args(flags.split(' ')).args(is_root.then_some("--no-sandbox"));
    command.arg(format!("--user-data-dir={}", folder.join("profile").display()));
    let output = command.arg(format!("file://{}#{fragment}", folder.join("out/index.html").display())).output().ok()?;
    Some(String::from_utf8(output.stdout).unwrap())
}

#[test]
fn the_pages_show_the_description_as_text() {
    let folder = tempfile::tempdir().unwrap();
    assert!(doc(folder.path(), &["--mcpu", "old"]).status.success());
    let Some(found) = page(folder.path(), "q=onerror") else { return eprintln!("skipped: there is no `chromium`") };
    for text in [
        "1 of 3002 instructions",
        "<h2>SUB</h2>",
        "<pre>&lt;img src=x onerror=alert(1)&gt; $d, $a, $b</pre>",
        "<pre>(sub $a, $b)</pre>",
        "<small>15…12</small><code>1010</code>",
        ">&lt;/script&gt;&lt;b&gt;version 2&lt;/b&gt;</a>. Chips that have that by default: new.",
        "file=toy.td&amp;line=9\">toy.td:9</a>",
    ] {
        assert!(found.contains(text), "{text} is not in {found}");
    }
    assert!(!found.contains("<img") && !found.contains("<b>"));

    let all = page(folder.path(), "").unwrap();
    assert!(all.contains("3002 of 3002 instructions") && all.matches("<a ").count() < 300);
    let source = page(folder.path(), "view=source&file=toy.td&line=8").unwrap();
    assert!(source.contains(r#"<div aria-current="true">def ADD : Binary&lt;"plus", add&gt;;</div>"#));

    // The fourth column is `i32`.
    let cell = |fragment| {
        let matrix = page(folder.path(), fragment).unwrap();
        matrix.split("<th>sub</th>").nth(1).unwrap().split("<td ").nth(4).unwrap().split('>').next().unwrap().to_owned()
    };
    assert_eq!(cell("view=matrix&chip=new"), r#"class="N" title="native""#);
    assert_eq!(cell("view=matrix"), r#"class="U" title="unsupported: no such thing here""#);
}

#[test]
fn only_an_earlier_reference_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    assert!(String::from_utf8(doc(folder.path(), &["--mcpu", "odd"]).stderr).unwrap().contains("it has old, new"));
    fs::create_dir(folder.path().join("out")).unwrap();
    fs::write(folder.path().join("out/index.html"), "mine").unwrap();
    assert!(!doc(folder.path(), &[]).status.success());
    assert_eq!(fs::read_to_string(folder.path().join("out/index.html")).unwrap(), "mine");
    fs::remove_file(folder.path().join("out/index.html")).unwrap();
    assert!(doc(folder.path(), &[]).status.success() && doc(folder.path(), &[]).status.success());
}
