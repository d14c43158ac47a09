use isel_dsl::{File, Options, Records, Sources, load_file};

fn evaluate(text: &str) -> Result<Records, String> {
    let mut sources = Sources::default();
    let file = File { path: "test.td".into(), text: text.into(), is_builtin: false };
    let options = Options { builtins: vec![("lib.td".into(), "#define LIB\nclass Lib;".into())], ..Options::default() };
    load_file(file, &options, &mut sources).map_err(|errors| errors.render(&sources))
}

#[track_caller]
fn field(text: &str, record: &str, name: &str) -> String {
    let records = evaluate(text).unwrap_or_else(|error| panic!("{error}"));
    records.show(records.find(record).expect("the record").field(name).expect("the field").0)
}

#[track_caller]
fn error(text: &str) -> String {
    evaluate(text).expect_err("a mistake")
}

#[test]
fn operators() {
    for (ty, expression, expected) in [
        ("int", "!add(1, 2, !mul(3, 4))", "15"),
        ("int", "!cond(!lt(2, 1): 5, true: !srl(-1, 60))", "15"),
        ("int", "!foldl(0, !range(1, 10, 4), sum, x, !add(sum, x))", "15"),
        ("int", "0xf0{7-4}", "15"),
        ("string", r#"!interleave(!foreach(x, [1, 2], "r" # x), ", ")"#, r#""r1, r2""#),
        ("string", r#"!subst("a", "o", !substr("xbanana", 1, 3))"#, r#""bon""#),
        ("list<int>", "!filter(x, [1, 2] # [3, 4], !and(x, 1))", "[1, 3]"),
        ("list<int>", "[5, 6, 7][2...1, 0]", "[7, 6, 5]"),
        ("dag", r#"!con((A 1:$a), !dag(A, [2], ["b"]))"#, "(A 1:$a, 2:$b)"),
        ("bits<4>", "{ 0b10, ?, 1 }", "{ 1, 0, ?, 1 }"),
    ] {
        assert_eq!(field(&format!("def A {{ {ty} x = {expression}; }}"), "A", "x"), expected, "{expression}");
    }
}

#[test]
fn fields_bind_late() {
    let text = "class C<int n> { int a = n; int b = !add(a, 1); } let a = 7 in def X : C<1>;";
    assert_eq!(field(text, "X", "b"), "8");
}

#[test]
fn another_class_s_field_does_not_hide_a_parameter() {
    assert_eq!(field("class A<int x> { int y = x; } class B { int x = 5; } def X : B, A<1>;", "X", "y"), "1");
}

#[test]
fn encodings_keep_the_names_of_unset_bits() {
    let text = "def X { bits<4> word = 0; bits<2> rd; let word{3-2} = rd; }";
    assert_eq!(field(text, "X", "word"), "{ rd{1}, rd{0}, 0, 0 }");
}

#[test]
fn multiclasses_name_their_records_and_take_outer_lets_last() {
    let text = "class C { int v = 0; string n = NAME; }
        multiclass Inner { foreach i = 0...1 in if i then def _#i : C { let v = 1; } }
        multiclass Outer { defm _a : Inner; def pre_#NAME : C; }
        let v = 2 in defm X : Outer;";
    assert_eq!(field(text, "X_a_1", "v"), "2");
    assert_eq!(field(text, "pre_X", "n"), "\"pre_X\"");
}

#[test]
fn classes_work_as_recursive_functions() {
    let text = "class F<int n> { int r = !if(n, !mul(n, F<!sub(n, 1)>.r), 1); } def X { int v = F<n = 5>.r; }";
    assert_eq!(field(text, "X", "v"), "120");
}

#[test]
fn an_included_file_can_define_a_macro() {
    let text = "\u{feff}include \"lib.td\"\r\n#ifdef LIB /* é */\r\ndef X : Lib { int v = 1; }\r\n#else\r\n'\r\n#endif";
    assert_eq!(field(text, "X", "v"), "1");
}

#[test]
fn a_missing_semicolon_is_shown_on_its_own_line() {
    let message = error("def A { int x = 1\n\n  int y; }");
    assert!(message.contains("expected `;`") && message.contains("test.td:1:18"), "{message}");
}

#[test]
fn a_mistake_in_a_multiclass_is_reported_once() {
    let message = error("multiclass M<int n> { def a { bits<2> B = n; } }\nforeach i = 4...9 in\n  defm x#i : M<i>;");
    assert_eq!(message.matches("error").count(), 1, "{message}");
    assert!(message.contains("4 does not fit in 2 bits") && message.contains("instantiated at test.td:3"), "{message}");
}

#[test]
fn runaway_input_is_refused() {
    assert!(error("class F<int n> { int r = F<!add(n, 1)>.r; } def X : F<0>;").contains("recurses"));
    assert!(error("foreach i = 0...1000000000 in def;").contains("the limit is"));
    assert!(error("multiclass M { defm a : M; defm b : M; } defm X : M;").contains("recurses"));
    assert!(error(&format!("defvar x = {};", "[".repeat(300))).contains("nest"));
}

#[test]
fn what_is_never_instantiated_is_checked() {
    for (text, message) in [
        ("class A<int n> { string s = n; }", "expected `string`, found `int`"),
        ("class A; class B : A; class C<A a> { B b = a; }", "expected `B`, found `A`"),
        ("class A { int x; } multiclass M<A a> { def { int y = a.z; } }", "unknown field `z`"),
        ("if 0 then def { list<int> l = !listflatten(3); }", "expected a list"),
        ("class A { defvar v = 1; int v; }", "`v` is defined twice"),
        ("class A { int in; }", "found the keyword `in`"),
    ] {
        assert!(error(text).contains(message), "{}", error(text));
    }
}

#[test]
fn the_uses_of_a_faulty_definition_are_not_more_mistakes() {
    let message = error("class Base; class A : Bsae; def X : A; defvar v = X; def Y { A a = v; }");
    assert_eq!(message.matches("error").count(), 1, "{message}");
}

#[test]
fn a_stray_index_in_an_instance_is_a_mistake_only_when_it_is_read() {
    let class = "class At<int i> { int item = [7][i]; int index = i; }";
    assert_eq!(field(&format!("{class} def X {{ int v = At<3>.index; }}"), "X", "v"), "3");
    assert!(error(&format!("{class} def X {{ int v = At<3>.item; }}")).contains("index 3 is outside"));
}

#[test]
fn instances_are_in_numeric_order_and_bits_can_follow_from_their_neighbours() {
    let text = "class A; def a16 : A; def a2 : A;
        def X { list<A> all = !instances<A>(); bits<2> b; let b{0} = 1; let b{1} = !eq(b{0}, 0); }";
    assert_eq!([field(text, "X", "all"), field(text, "X", "b")], ["[a2, a16]", "{ 0, 1 }"]);
}

#[test]
fn a_mistake_that_repeats_ends_the_run() {
    let message = error("foreach i = 0...1000000 in foreach j = 0...1000000 in def X;");
    assert!(message.contains("`X` is defined twice"), "{message}");
}

#[test]
fn each_faulty_statement_gets_one_syntax_error() {
    let text = r#"class A<int n>;
def B : A<1;
multiclass M {
  def x : A<(1 2 3)>;
  def y : A<2>;
  def z : A<!nope(1)>;
}
foreach i = [1] in
  def : A<;
let x = in {
def C : A<1>;
}
dfe D : A<1>;
def E : A<"open>;
include "absent.td"
def F { int a = ; }
def G : A<1>
"#;
    let message = error(text);
    let place = |line: &str| line.split("test.td:").nth(1)?.split(':').next()?.parse().ok();
    let mut lines: Vec<u32> = message.lines().filter_map(place).collect();
    lines.sort_unstable();
    assert_eq!(lines, [2, 4, 6, 9, 10, 13, 14, 15, 16, 17], "{message}");
}

#[test]
fn every_beginning_of_a_file_ends_in_records_or_a_few_errors() {
    let text = "class A<int n, code c = [{ é }]> { int v = n; }\nmulticlass M {\n  foreach i = [1, 2] in {\n    \
                def x#i : A<!add(i, 1)> {\n      let v = 3;\n    }\n  }\n}\nif 1 then\n  defm \"m\" : M;\n";
    for (end, _) in text.char_indices() {
        let message = evaluate(&text[..end]).err().unwrap_or_default();
        assert!(message.matches("error").count() <= 3, "{message}");
    }
}

#[test]
fn a_carriage_return_ends_a_line() {
    assert_eq!(field("// one\r#ifndef A\rdef X { int v = 1; }\r\n#endif\r", "X", "v"), "1");
    assert!(error("// one\r\r\ndef X : Y;").contains("test.td:3:9"));
}

#[test]
fn work_that_hides_in_one_step_is_counted() {
    for text in [
        "class A; multiclass M { def a : A { int n = !size(!instances<A>()); } defm a_long_prefix_ : M; } defm X : M;",
        "def op; def X { dag d = !foldl((op), !range(80), part, i, (op part, part)); }",
        "defvar all = !range(1000000); defvar none = !listremove(all, all);",
    ] {
        assert!(error(text).contains("evaluation takes more than"), "{}", error(text));
    }
}

#[test]
fn a_body_that_lacks_its_brace_is_one_mistake() {
    let text = error("class C;\ndef A { int x = 1;\ndef : C;\ndef : C;\n");
    assert!(text.starts_with("error: expected `}`") && text.contains("test.td:2:19"), "{text}");
    assert_eq!(text.matches("error:").count(), 1, "{text}");
}
