//! `isel explain`, `isel coverage` and `isel targets`.

use std::fs;
use std::process::Command;

const INPUT: &str = "define float @f(float %a, float %b, i8 %c, ptr %p) {
  %fused = fmul contract float %a, %b
  %sum = fadd contract float %fused, %a
  %kept = fmul contract float %sum, %b
  %twice = fadd contract float %kept, %kept
  %small = mul i8 %c, %c
  store i8 %small, ptr %p
  ret float %twice
}
define half @g(half %a) {
  %sum = fadd half %a, %a
  ret half %sum
}
";

/// Whether it succeeds, its output with single spaces, and its messages.
fn isel(arguments: &str, input: &str) -> (bool, String, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.ll"), input).unwrap();
    fs::write(folder.path().join("runs"), "in.ll -mcpu=sm_52\r\n\r\n# newer\r\n'in.ll' -mcpu=sm_80\r\n").unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_isel"));
    let output = command.args(arguments.split(' ')).current_dir(&folder).output().unwrap();
    let line = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n";
    let text = String::from_utf8(output.stdout).unwrap().lines().map(line).collect();
    (output.status.success(), text, String::from_utf8(output.stderr).unwrap())
}

/// What is said below a line of the input.
fn below(output: &str, line: usize) -> String {
    let rest = output.split_once(&format!("\nin.ll:{line}: ")).unwrap_or_else(|| panic!("{output}")).1;
    rest.lines().skip(1).take_while(|line| !line.starts_with("in.ll:")).collect::<Vec<_>>().join("\n")
}

/// The place of the rule in a row of the listing, which must be where a `def` starts.
fn rule_in(row: &str) -> &str {
    let place = row.split(' ').find(|word| word.contains(".td:")).unwrap();
    let (file, line) = place.split_once(':').unwrap();
    let folder = if file.starts_with("prelude/") { "isel-gen" } else { "target-nvptx/td" };
    let text = fs::read_to_string(format!("{}/../{folder}/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    assert!(text.lines().nth(line.parse::<usize>().unwrap() - 1).unwrap().trim().starts_with("def"), "{row}");
    place
}

#[test]
fn each_line_has_its_rules_and_the_instructions_of_the_real_output() {
    let (listing, code) = (isel("explain in.ll --function f", INPUT).1, isel("compile in.ll", INPUT).1);
    assert_eq!(below(&listing, 2), "fmul f32 is part of in.ll:3");
    assert!(below(&listing, 3).starts_with("select fadd f32") && below(&listing, 3).contains(" fma.rn.f32 "));
    assert!(below(&listing, 6).starts_with("promote mul i8 prelude/") && !listing.contains("@g"), "{listing}");
    let body = code.split("\n}").next().unwrap().lines().filter(|line| line.ends_with(';') && !line.starts_with('.'));
    assert!(body.clone().count() > 8 && body.clone().all(|line| listing.contains(line)), "{listing}");
    listing.lines().filter(|row| row.contains(".td:")).for_each(|row| _ = rule_in(row));
}

#[test]
fn why_not_names_the_node_the_type_the_guard_the_feature_or_the_winner() {
    let fusing = rule_in(&below(&isel("explain in.ll", INPUT).1, 3)).to_owned();
    let answers = isel(&format!("explain in.ll --why-not {fusing}"), INPUT).1;
    assert_eq!(below(&answers, 3), "fadd f32: the rule was applied");
    assert!(below(&answers, 5).starts_with("fadd f32: operand 0 has other uses"), "{answers}");
    assert_eq!(below(&answers, 11), "fadd f16: operand 0 is `load`, not `fmul`");

    let answers = isel("explain in.ll --why-not ADD_f32", INPUT).1;
    assert_eq!(below(&answers, 3), format!("fadd f32: it matches, but the rule at {fusing} covers more nodes"));
    assert_eq!(below(&answers, 11), "fadd f16: the node has the type `f16`, not `f32`");

    let answers = isel("explain in.ll -mcpu=sm_52 --why-not ADD_f16 --function g", INPUT).1;
    assert!(below(&answers, 11).starts_with("fadd f16: it needs the feature HasF16Math (sm_53)"), "{answers}");
    assert!(isel("explain in.ll --why-not ADD_f33", INPUT).2.contains("did you mean `ADD_f32`?"));

    let answer = isel("explain in.ll --why-not SIN_APPROX", INPUT).1;
    assert!(
        answer.starts_with("No node is `fsin`, so SIN_APPROX (") && answer.ends_with(" nothing to match.\n"),
        "{answer}"
    );
    assert!(
        isel("explain in.ll --why-not llvm.nvvm.membar.gl", INPUT)
            .1
            .starts_with("No node is `llvm.nvvm.membar.gl`, so")
    );
}

#[test]
fn a_compile_that_fails_is_explained_as_far_as_it_got() {
    let input = "define float @f(float %x) {\n  %y = call float @llvm.sin.f32(float %x)\n  ret float %y\n}";
    let (succeeds, answers, messages) = isel("explain in.ll --why-not SIN_APPROX", input);
    assert!(!succeeds && messages.contains("in.ll:2:3"), "{messages}");
    assert_eq!(below(&answers, 2), "fsin f32: the node lacks the flag `afn`");
}

#[test]
fn an_input_with_nothing_to_explain_is_an_error() {
    assert_eq!(
        isel("explain in.ll", "@g = global i32 0"),
        (false, "".into(), "error: no function was compiled\n".into())
    );
}

#[test]
fn the_graph_has_a_cluster_around_each_match() {
    let graph = isel(
        "explain in.ll --dot",
        &INPUT.replace("@f", r#"@"a\22b""#).replace("@g", "@unused").replace("define half", "define internal half"),
    );
    assert!(graph.1.starts_with("digraph {\ngraph [label=\"@a\\\"b\\l\""), "{graph:?}");
    let fused = graph.1.split("subgraph cluster_").find(|cluster| cluster.contains("fma.rn.f32")).unwrap();
    assert!(
        fused.contains(r#"label="fadd f32\lin.ll:3\l""#) && fused.contains(r#"label="fmul f32\lin.ll:2\l""#),
        "{fused}"
    );
}

#[test]
fn r600_is_explained_too() {
    let input = "define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %a) {\n  %b = add i32 %a, -3\n  store i32 %b, ptr addrspace(1) %p\n  ret void\n}";
    let row = below(&isel("explain in.ll -mtriple=r600--", input).1, 2);
    assert!(
        row.starts_with("select add i32 integer.td:") && row.contains(" ADD_INT T") && row.ends_with(", -3"),
        "{row}"
    );
}

#[test]
fn coverage_leaves_out_what_any_run_used() {
    let is_unused = |report: &str, rule| report.split([' ', ',', '\n']).any(|word| word == rule);
    let (old, both) = (isel("coverage . --all -mcpu=sm_52", INPUT).1, isel("coverage --runs runs --all", INPUT).1);
    assert!(is_unused(&old, "ADD_f16") && is_unused(&old, "ADD_f64") && !is_unused(&old, "ADD_f32"), "{old}");
    assert!(!is_unused(&both, "ADD_f16") && is_unused(&both, "ADD_f64"));
    assert!(both.lines().last().unwrap().starts_with("nvptx: used "));
}

#[test]
fn targets_lists_chips_and_their_features() {
    let (all, old) = (isel("targets", "").1, isel("targets sm_52", "").1);
    assert!(
        all.contains("\nHasF16Math sm_53 sm_53 to ") && all.contains("\nHasFma cypress or cayman cypress, cayman\n"),
        "{all}"
    );
    assert!(old.contains("\nsm_52 ") && !old.contains("HasF16Math") && !old.contains("r600"), "{old}");
    assert!(!isel("targets sm_1", "").0);
    for name in ["r600", "r600--"] {
        let one = isel(&format!("targets {name}"), "").1;
        assert!(one.starts_with("r600--\n") && all.ends_with(&one), "{one}");
    }
    assert!(isel("targets nvptx64-nvidia-cuda", "").1.starts_with("nvptx64-nvidia-cuda\n"));
    assert!(isel("targets cypres", "").2.ends_with("did you mean `cypress`?\n"));
    assert!(isel("targets nvtpx", "").2.ends_with("did you mean `nvptx`?\n"));
}
