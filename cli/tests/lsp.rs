//! `isel lsp`, over its real protocol.

use std::fs;
use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

const MAIN: &str = r#"include "prelude.td"
def Word : RegisterClass<"r", [i32]>;
// Two sources.
class Binary<string name, Node op> : Inst<(outs i32:$d), (ins i32:$a, i32:$b), name # " $d, $a, $b", (op $a, $b)>;
include "parts/all of it.td"
def : Lacks<[], [], "all">;
"#;

const PART: &str = r#"multiclass Both<string stem> {
  foreach op = [add, sub] in
    def _#op : Binary<stem # op, op>;
}
defm OP : Both<"w.">;
def XOR : Binary</* 😀é */ "xor", xor> { let Cost = OP_add.Cost; }
"#;

const PART_NAME: &str = "parts/all%20of%20it.td";

struct Editor {
    server: Child,
    output: BufReader<ChildStdout>,
    folder: tempfile::TempDir,
    text: String,
    /// The latest for each file.
    diagnostics: Value,
}

impl Editor {
    /// Only the included file is open.
    fn new() -> Editor {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("parts")).unwrap();
        for (name, text) in [("Cargo.toml", ""), ("main.td", MAIN), ("parts/all of it.td", PART)] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let mut command = Command::new(env!("CARGO_BIN_EXE_isel"));
        let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Editor { server, output, folder, text: PART.into(), diagnostics: json!({}) };
        assert_eq!(editor.request("initialize", json!({ "capabilities": {} }))["serverInfo"]["name"], "isel");
        editor.notify("initialized", json!({}));
        editor
            .notify("textDocument/didOpen", json!({ "textDocument": { "uri": editor.uri(PART_NAME), "text": PART } }));
        editor
    }

    fn uri(&self, name: &str) -> String {
        format!("file://{}/{name}", self.folder.path().canonicalize().unwrap().display())
    }

    fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn receive(&mut self) -> Message {
        let message = Message::read(&mut self.output).unwrap().expect("a message");
        if let Message::Notification(Notification { params, .. }) = &message {
            self.diagnostics[params["uri"].as_str().unwrap()] = params["diagnostics"].clone();
        }
        message
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        Message::from(Request::new(1.into(), method.into(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
        loop {
            if let Message::Response(response) = self.receive() {
                return response.response_result.unwrap_or_else(|error| json!({ "error": error.code }));
            }
        }
    }

    fn type_in(&mut self, text: &str) {
        self.text = text.into();
        let params = json!({ "textDocument": { "uri": self.uri(PART_NAME) }, "contentChanges": [{ "text": text }] });
        self.notify("textDocument/didChange", params);
    }

    /// Asks about the place just after the first `before`.
    fn ask(&mut self, method: &str, before: &str) -> Value {
        let typed = &self.text[..self.text.find(before).unwrap() + before.len()];
        let column = typed.rsplit('\n').next().unwrap().encode_utf16().count();
        let params = json!({
            "textDocument": { "uri": self.uri(PART_NAME) }, "context": { "includeDeclaration": false },
            "position": { "line": typed.matches('\n').count(), "character": column },
        });
        self.request(&format!("textDocument/{method}"), params)
    }

    /// The first request passes over what was published for earlier texts, and the second reads all for this one.
    fn diagnostics_after(&mut self, text: &str, name: &str) -> Value {
        self.type_in(text);
        self.ask("hover", "");
        self.type_in(text);
        self.receive();
        self.ask("hover", "");
        self.diagnostics[self.uri(name)].clone()
    }

    fn places(&mut self, method: &str, before: &str) -> Vec<String> {
        let place = |found: &Value| {
            let (name, start) = (found["uri"].as_str().unwrap().rsplit('/').next().unwrap(), &found["range"]["start"]);
            format!("{}:{}:{}", name.replace("all%20of%20it", "part"), start["line"], start["character"])
        };
        self.ask(method, before).as_array().unwrap().iter().map(place).collect()
    }

    fn hover(&mut self, before: &str) -> String {
        self.ask("hover", before)["contents"]["value"].as_str().unwrap().into()
    }

    fn offers(&mut self, text: &str, before: &str) -> Vec<String> {
        self.type_in(text);
        let items = self.ask("completion", before);
        items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap().into()).collect()
    }

    fn quit(mut self) {
        assert_eq!(self.request("shutdown", Value::Null), Value::Null);
        self.notify("exit", Value::Null);
        assert!(self.server.wait().unwrap().success());
    }
}

#[test]
fn mistakes_in_an_included_file_come_and_go_as_it_is_typed() {
    let mut editor = Editor::new();
    let found = editor.diagnostics_after(&PART.replace(", xor>", ", xorr>"), PART_NAME);
    assert_eq!(found[0]["message"], "unknown name `xorr`\ndid you mean `xor`?");
    assert_eq!(
        found[0]["range"],
        json!({ "start": { "line": 5, "character": 34 }, "end": { "line": 5, "character": 38 } })
    );
    assert_eq!(editor.diagnostics_after(PART, PART_NAME), json!([]));
    // Only the generator finds this one, and its place is in a file that is not open.
    let found = editor.diagnostics_after(&PART.replace(", xor>", ", fneg>"), "main.td");
    assert_eq!(found[0]["range"]["start"]["line"], 3);
    assert_eq!(editor.diagnostics_after(PART, "main.td"), json!([]));
    editor.quit();
}

#[test]
fn names_lead_to_their_definitions_and_uses() {
    let mut editor = Editor::new();
    assert_eq!(editor.places("definition", "XOR : Bin"), ["main.td:3:6"]);
    assert_eq!(editor.places("definition", "Binary<st"), ["part.td:0:23"]);
    assert_eq!(editor.places("definition", "= OP_a"), ["part.td:4:0", "part.td:2:4"]);
    assert_eq!(editor.places("references", "foreach o"), ["part.td:2:10", "part.td:2:29", "part.td:2:33"]);
    assert_eq!(editor.places("references", "XOR : Bin"), ["part.td:2:15", "part.td:5:10"]);
    assert_eq!(editor.places("references", "defm O"), ["part.td:5:52"]);

    let field = editor.ask("definition", "OP_add.Co");
    let prelude = fs::read_to_string(&field[0]["uri"].as_str().unwrap()["file://".len()..]).unwrap();
    let line = field[0]["range"]["start"]["line"].as_u64().unwrap() as usize;
    assert_eq!(prelude.lines().nth(line), Some("  int Cost = 0;"));
    assert!(
        prelude.lines().take(line).filter(|line| line.starts_with("class")).last().unwrap().starts_with("class Inst<")
    );

    let outline = editor.ask("documentSymbol", "");
    let names: Vec<&Value> = outline.as_array().unwrap().iter().map(|symbol| &symbol["name"]).collect();
    assert_eq!(
        (names, &outline[0]["children"][0]["name"]),
        (vec![&json!("Both"), &json!("OP"), &json!("XOR")], &json!("_#op"))
    );
    assert_eq!(editor.ask("rename", ""), json!({ "error": -32601 }));
    editor.quit();
}

#[test]
fn hover_resolves_records_and_expands_a_defm() {
    let mut editor = Editor::new();
    let record = editor.hover("= OP_a");
    assert!(
        record.contains("def OP_add : Inst, Binary {") && record.contains(r#"string Asm = "w.add $d, $a, $b";"#),
        "{record}"
    );
    let made = editor.hover("defm O");
    assert!(
        made.contains("Expands to 2 records") && made.contains(r#"def OP_sub { Asm = "w.sub $d, $a, $b" }"#),
        "{made}"
    );
    assert!(
        editor.hover("XOR : Bin").starts_with("```tablegen\n// Two sources.\nclass Binary<string name, Node op> :")
    );
    editor.quit();
}

#[test]
fn completion_works_in_a_statement_that_is_half_typed() {
    let mut editor = Editor::new();
    let has = |offers: &[String], names: &str| {
        names.split(' ').map(|name| offers.iter().any(|own| own == name)).collect::<Vec<_>>()
    };
    let offers = editor.offers(&PART.replace("stem # op, op>;", "st"), "Binary<st");
    assert_eq!(has(&offers, "stem Binary i32 foreach extra"), [true, true, true, true, false]);
    let offers = editor.offers(&format!("{PART}\ndefvar x = Word."), "Word.");
    assert_eq!(has(&offers, "Prefix Types Asm Binary"), [true, true, false, false]);
    let offers = editor.offers(&format!("{PART}\ndefvar x = !str"), "!str");
    assert_eq!(has(&offers, "strconcat Binary"), [true, false]);
    assert_eq!(editor.offers(&format!("{PART}\ndef : Pat<(add $left, $right), (XOR $"), "XOR $"), ["left", "right"]);
    editor.quit();
}

#[test]
fn formatting_replaces_the_text_unless_it_has_a_syntax_error() {
    let mut editor = Editor::new();
    assert_eq!(editor.ask("formatting", ""), json!([]));
    editor.type_in("def  A ;\ndef B;");
    let range = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 1, "character": 6 } });
    assert_eq!(editor.ask("formatting", ""), json!([{ "range": range, "newText": "def A;\ndef B;\n" }]));
    editor.type_in("def  A");
    assert_eq!(editor.ask("formatting", ""), Value::Null);
    editor.quit();
}

#[test]
fn the_server_survives_a_file_that_is_cut_off_anywhere() {
    let mut editor = Editor::new();
    for (end, _) in PART.char_indices().step_by(5) {
        editor.type_in(&PART[..end]);
        for method in ["hover", "definition", "references", "completion", "documentSymbol", "formatting"] {
            assert_eq!(editor.ask(method, &PART[..end]).get("error"), None);
        }
    }
    editor.quit();
}
