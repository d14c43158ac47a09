//! The formatter.

use isel_dsl::{File, Options, Sources};

fn file(text: &str) -> File {
    File { path: "test.td".into(), text: text.into(), is_builtin: false }
}

fn format(text: &str) -> String {
    let mut sources = Sources::default();
    isel_dsl::format(file(text), &mut sources).unwrap_or_else(|mistakes| panic!("{}", mistakes.render(&sources)))
}

fn records(text: &str) -> Vec<String> {
    let records = isel_dsl::load_file(file(text), &Options::default(), &mut Sources::default()).unwrap();
    let field =
        |def: isel_dsl::Def, name| format!("{}.{name} = {}", def.name(), records.show(def.field(name).unwrap().0));
    records.iter().flat_map(|def| def.field_names().map(move |name| field(def, name))).collect()
}

const STYLED: &str = r#"class Base<int first, string text = "a", list<int> rest = []> { string Text = text # first; }
class Wide<dag pattern, string a_rather_long_name_for_a_parameter, string another_long_name = "and its default">
    : Base<!cond(!eq(another_long_name, "x"): 1, true: 2), text = a_rather_long_name_for_a_parameter> {
  dag Pattern = pattern;
  field bits<4> Bits = {1, 0, ?, 1};
  list<bits<2>> Pairs = [ {1, 0}];
  let Bits{1...0} = 0b11;
  int Part = [1, 2, 3][0-1][1];
}
def op;
def Empty {}
multiclass Both<string name> {
  foreach size = [8, 16] in
    if !eq(size, 8) then
      def _#size : Base<size, name>;
    else if false then {
      def : Base<0>;
    } else {
      def _#size#_wide
          : Wide<(op:$root $first_operand, op:$second_operand, (op "a string of some length", 1234567890), -1),
                 name # "a string that is long enough to make this argument need more than a line, all on its own" #
                   Base<size>.Text>,
            Unrelated;
    }
}
let Text = [{code}] in
  defm B : Both<"b">;
assert !eq(B_8.Text, "code"), "wrong";
"#;

fn sample() -> String {
    format!("class Unrelated;\n{STYLED}")
}

#[test]
fn the_style_does_not_depend_on_the_input_s_layout() {
    assert_eq!(format(&sample()), sample());
    assert_eq!(format(&sample().lines().map(str::trim).collect::<Vec<_>>().join("\t")), sample());
    assert_eq!(format("def  A{int a=1;}\n\n\n\ndef B\n:\nC <1,\n2> ;"), "def A { int a = 1; }\n\ndef B : C<1, 2>;\n");
}

#[test]
fn a_comment_in_any_gap_is_kept_and_changes_no_record() {
    let (sample, is_quoted) = (sample(), |before: &str| before.matches('"').count() % 2 == 1);
    let expected = records(&sample);
    let gaps = sample.match_indices([' ', '\n', ',', ')', '>', ';']).map(|(at, _)| at);
    let comments = ["// note\n", "\n\n// note\n\n", "/* note */", "/* note\n /* in */ */\n", "\n#define note\n"];
    for (index, at) in gaps.filter(|&at| !is_quoted(&sample[..at])).enumerate() {
        let text = format!("{} {}{}", &sample[..at], comments[index % comments.len()], &sample[at..]);
        let once = format(&text);
        assert_eq!(once.split_whitespace().collect::<String>(), text.split_whitespace().collect::<String>());
        assert_eq!(format(&once), once);
        assert_eq!(records(&once), expected, "{once}");
    }
}

#[test]
fn comments_and_directives_keep_their_lines() {
    let text =
        "\n\n  // head\ndef A {\n\n int a; // one\n  string bb;// two\n // end\n\n}\n #ifdef X\ndef   B;\n #endif // X";
    let styled =
        "// head\ndef A {\n  int a;     // one\n  string bb; // two\n  // end\n}\n#ifdef X\ndef B;\n#endif // X\n";
    assert_eq!(format(text), styled);
    assert_eq!(format(&text.replace('\n', "\r")), styled);
    assert_eq!(
        format(&format!("\u{feff}{}", text.replace('\n', "\r\n"))),
        format!("\u{feff}{}", styled.replace('\n', "\r\n"))
    );
    assert_eq!(format("#ifdef X\n   not  ( code\n#endif\ndef  A;"), "#ifdef X\n   not  ( code\n#endif\ndef A;\n");
    assert_eq!((format(""), format(" // only")), ("".into(), "// only\n".into()));
}

#[test]
fn a_syntax_error_is_refused() {
    for (text, message) in
        [("def A : B<1;", "expected `,` or `>`"), ("def A : B<\"x>;\ndef C : D<\">;", "does not end")]
    {
        let mut sources = Sources::default();
        let shown = isel_dsl::format(file(text), &mut sources).unwrap_err().render(&sources);
        assert!(shown.contains(message), "{shown}");
    }
}

#[test]
fn the_deepest_nesting_is_formatted() {
    let text = format!("defvar x = {}1{};", "!add(100000, ".repeat(250), ")".repeat(250));
    assert_eq!(format(&format(&text)), format(&text));
}
