//! Effects stay where they are. No executor would notice if they did not, so these tests read the code.

use isel_execute::Machine;

/// Instructions that define `%NAME`, which is an `i32` if they have a value, and what the code calls them.
type Effect = (&'static str, &'static str);

const NVPTX: &[Effect] = &[
    ("%NAME = load volatile i32, ptr addrspace(3) %p", "ld.volatile"),
    ("%NAME = load atomic i32, ptr addrspace(3) %p monotonic, align 4", "ld.relaxed"),
    ("%NAME = load atomic i32, ptr addrspace(3) %p acquire, align 4", "ld.acquire"),
    ("store volatile i32 %x, ptr addrspace(3) %p", "st.volatile"),
    ("store atomic i32 %x, ptr addrspace(3) %p monotonic, align 4", "st.relaxed"),
    ("%NAME = atomicrmw xchg ptr addrspace(3) %p, i32 %x monotonic", ".exch"),
    ("%NAME = atomicrmw or ptr addrspace(3) %p, i32 0 seq_cst", ".or.b32"),
    (
        "%NAME.pair = cmpxchg ptr addrspace(3) %p, i32 0, i32 %x acquire monotonic %NAME = extractvalue {i32, i1} %NAME.pair, 0",
        ".cas",
    ),
    ("fence acq_rel", "fence."),
    ("call void @llvm.nvvm.barrier0()", "bar.sync"),
    ("%NAME = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %x, i32 0, i32 31)", "shfl."),
    ("%NAME = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %c)", "vote."),
    ("%NAME = call i32 @llvm.nvvm.activemask()", "activemask"),
    ("%NAME = call i32 @llvm.nvvm.read.ptx.sreg.clock()", "%clock"),
    ("%NAME = call i32 asm sideeffect \"effect $0;\", \"=r\"()", "effect "),
    ("%NAME = call i32 @outside(i32 %x)", "call.uni"),
];

const R600: &[Effect] = &[
    ("%NAME = load volatile i32, ptr addrspace(3) %p", "LDS_READ_RET"),
    ("%NAME = load volatile i32, ptr addrspace(1) %in", "VTX_READ"),
    ("%NAME = load atomic i32, ptr addrspace(1) %in acquire, align 4", "VTX_READ"),
    ("%NAME = atomicrmw xchg ptr addrspace(3) %p, i32 %x seq_cst", "LDS_XCHG_RET"),
    ("%NAME.old = atomicrmw add ptr addrspace(1) %in, i32 %x monotonic", "MEM_RAT ADD"),
    ("call void @llvm.r600.group.barrier()", "GROUP_BARRIER"),
];

/// Bodies that tempt a pass, and how often each has the effect. `<a>` is one that defines `%a`.
const SHAPES: &[(&str, usize)] = &[
    ("<a> ret void", 1),
    ("<a> <b> %r = xor i32 %a, %b  USE", 2),
    ("<a> br i1 %c, label %t, label %e  e: ret void  t: %r = add i32 %a, 1  USE", 1),
    ("<a> br i1 %c, label %t, label %e  e: ret void  t: <b> %r = add i32 %a, %b  USE", 2),
    ("br i1 %c, label %t, label %j  t: <a> br label %j  j: %r = phi i32 [0, %0], [%a, %t]  USE", 1),
    (
        "br i1 %c, label %t, label %e  t: <a> br label %j  e: <b> br label %j  j: %r = phi i32 [%a, %t], [%b, %e]  USE",
        2,
    ),
    (
        "br label %l  l: %n = phi i32 [0, %0], [%r, %l] <a> %r = add i32 %n, %a  %g = icmp ult i32 %r, %x  br i1 %g, label %l, label %e  e: USE",
        1,
    ),
    (
        "<a> br label %l  l: %n = phi i32 [0, %0], [%r, %l] %r = add i32 %n, %a  %g = icmp ult i32 %r, %x  br i1 %g, label %l, label %e  e: USE",
        1,
    ),
];

fn code(machine: &Machine, body: &str) -> String {
    let convention = isel_execute::generate::convention(machine);
    let parameters = "ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(3) %p, i32 %x, i1 %c";
    let body = body.replace("USE", "store i32 %r, ptr addrspace(1) %out  ret void");
    machine.listing(&format!("declare i32 @outside(i32)  define {convention} void @k({parameters}) {{ {body} }}"))
}

/// A letter for each line that has one of the texts, and `|` for each that starts or ends a block.
fn outline(code: &str, letters: &[(&str, char)]) -> String {
    let edges = ["bra", "$_L", "ret;", "JUMP", "ELSE", "LOOP_", "PUSH", "POP "].map(|text| (text, '|'));
    code.lines()
        .filter_map(|line| letters.iter().chain(&edges).find(|(text, _)| line.contains(text)))
        .map(|found| found.1)
        .collect()
}

/// The effect, with a value even if it has none.
fn named((text, _): Effect, name: &str) -> String {
    let text = if text.contains("%NAME =") { text.into() } else { format!("{text} %NAME = add i32 %x, 1") };
    text.replace("NAME", name)
}

#[test]
fn none_moves_merges_repeats_or_goes() {
    let marker = |offset: usize, name: &str| {
        format!(
            "%{name}.{offset} = getelementptr i32, ptr addrspace(1) %out, i32 {offset} store volatile i32 0, ptr addrspace(1) %{name}.{offset}"
        )
    };
    for (machine, effects, stored) in [
        ("sm_80", NVPTX, "st.volatile.global"),
        ("sm_80 O0", NVPTX, "st.volatile.global"),
        ("cypress", R600, "STORE_RAW"),
    ] {
        for (&effect, &(shape, count)) in
            effects.iter().flat_map(|effect| SHAPES.iter().map(move |shape| (effect, shape)))
        {
            let between = |name| format!("{} {} {}", marker(9, name), named(effect, name), marker(20, name));
            let code =
                code(&machine.parse().unwrap(), &shape.replace("<a>", &between("a")).replace("<b>", &between("b")));
            let outline = outline(&code, &[(stored, 'm'), (effect.1, 'E')]);
            let counts = (outline.matches('E').count(), outline.matches("mEm").count());
            assert_eq!(counts, (count, count), "`{}` in `{shape}` gives {outline}:\n{code}", effect.0);
        }
    }
}

#[test]
fn no_plain_access_merges_across_one() {
    let next = "%next = getelementptr i32, ptr addrspace(1) %out, i32 1";
    // Shared memory is not global memory, so only what orders other accesses is in their way.
    let orders =
        |effect: &&Effect| ["ld.acquire", ".or.b32", ".cas", "fence.", "bar.sync", "call.uni"].contains(&effect.1);
    for &effect in NVPTX.iter().filter(orders) {
        for (first, second, spelling) in [
            (
                "%u = load i32, ptr addrspace(1) %out, align 8",
                "%v = load i32, ptr addrspace(1) %next %r = sub i32 %u, %v USE",
                "ld.global",
            ),
            (
                "%u = load i32, ptr addrspace(1) %out",
                "%v = load i32, ptr addrspace(1) %out %r = sub i32 %u, %v USE",
                "ld.global",
            ),
            (
                "store i32 1, ptr addrspace(1) %out, align 8",
                "store i32 2, ptr addrspace(1) %next ret void",
                "st.global",
            ),
        ] {
            let code = code(&"sm_80".parse().unwrap(), &format!("{next} {first} {} {second}", named(effect, "a")));
            assert_eq!(outline(&code, &[(spelling, 'm'), (effect.1, 'E')]), "mEm|", "{code}");
        }
    }
}

#[test]
fn neighbours_that_are_volatile_or_atomic_stay_apart() {
    for (kind, order) in [("volatile", ""), ("atomic", "monotonic")] {
        let body = format!(
            "%next = getelementptr i32, ptr addrspace(1) %in, i32 1
             %a = load {kind} i32, ptr addrspace(1) %in {order}, align 8
             %b = load {kind} i32, ptr addrspace(1) %next {order}, align 4
             store {kind} i32 %b, ptr addrspace(1) %in {order}, align 8
             store {kind} i32 %a, ptr addrspace(1) %next {order}, align 4
             ret void"
        );
        for machine in ["sm_80", "cypress"] {
            let code = code(&machine.parse().unwrap(), &body);
            let letters = [(".param", ' '), ("\tld.", 'L'), ("VTX_READ", 'L'), ("\tst.", 'S'), ("STORE_RAW", 'S')];
            assert_eq!(outline(&code, &letters).trim_matches([' ', '|']), "LLSS", "{code}");
        }
    }
}

#[test]
fn none_reads_through_the_cache_of_constant_memory() {
    for (kind, order, is_cached) in [("", "", true), ("volatile", "", false), ("atomic", "monotonic", false)] {
        let body = format!("%r = load {kind} i32, ptr addrspace(1) %in {order}, align 4, !invariant.load !{{}}  USE");
        let code = code(&"sm_80".parse().unwrap(), &body);
        assert_eq!(code.contains(".nc"), is_cached, "{code}");
    }
}

#[test]
fn a_product_does_not_fold_into_a_loop() {
    let body = "%y = load i32, ptr addrspace(1) %in  %a = mul i32 %x, %y  br label %l
                l: %n = phi i32 [0, %0], [%r, %l] %r = add i32 %n, %a  %g = icmp ult i32 %r, %x  br i1 %g, label %l, label %e
                e: USE";
    let code = code(&"sm_80".parse().unwrap(), body);
    assert!(outline(&code, &[("mul.lo", 'E'), ("mad.lo", 'E')]).starts_with("E|"), "{code}");
}
