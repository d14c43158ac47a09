//! Compiles IR for Wren and runs the bytes, on a simulator that knows nothing of the description.

use isel_target_tutorial::compile;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const SPILL: u8 = 0x43;

fn run(code: &[u8], arguments: &[u32], memory: &mut [u32]) -> u32 {
    let words: Vec<u32> = code.chunks(4).map(|word| u32::from_le_bytes(word.try_into().unwrap())).collect();
    let (mut r, mut stack, mut result, mut pc) = ([0xdead_beef_u32; 8], [0xdead_beef; 256], 0, 0);
    for _ in 0..1_000_000 {
        let word = words[pc];
        let (d, n) = (word as usize >> 8 & 7, word as i32 >> 16);
        let [a, b, c] = [11, 14, 17].map(|shift| r[word as usize >> shift & 7]);
        let (address, target) = (a.wrapping_add_signed(n) as usize / 4, pc.wrapping_add_signed(n as isize));
        pc += 1;
        match word as u8 {
            0x01 => r[d] = a.wrapping_add(b),
            0x02 => r[d] = a.wrapping_sub(b),
            0x03 => r[d] = a.wrapping_mul(b),
            0x04 => r[d] = a.wrapping_shl(b),
            0x05 => r[d] = a.wrapping_shr(b),
            0x06 => r[d] = (a as i32).wrapping_shr(b) as u32,
            0x07 => r[d] = (a == b).into(),
            0x08 => r[d] = (a != b).into(),
            0x09 => r[d] = ((a as i32) < b as i32).into(),
            0x0a => r[d] = (a as i32 <= b as i32).into(),
            0x0b => r[d] = (a < b).into(),
            0x0c => r[d] = (a <= b).into(),
            0x0d => r[d] = a & b,
            0x0e => r[d] = a | b,
            0x0f => r[d] = a ^ b,
            0x10 => r[d] = if c != 0 { a } else { b },
            0x11 => r[d] = a,
            0x20 => r[d] = a.wrapping_add_signed(n),
            0x21 => (r[d], pc) = (words[pc], pc + 1),
            0x22 => r[d] = memory[address],
            0x23 => memory[address] = r[d],
            0x30 => pc = target,
            0x31 => pc = if a != 0 { target } else { pc },
            0x32 => pc = if a == 0 { target } else { pc },
            0x33 => return result,
            0x40 => r[d] = arguments[n as usize],
            0x41 => result = a,
            0x42 => r[d] = stack[n as usize],
            SPILL => stack[n as usize] = a,
            other => panic!("no instruction has the opcode {other:#x}"),
        }
    }
    panic!("the program does not end");
}

const GCD: &str = "
define i32 @gcd(i32 %x, i32 %y) {
entry:
  br label %loop
loop:
  %a = phi i32 [ %x, %entry ], [ %b, %step ]
  %b = phi i32 [ %y, %entry ], [ %rest, %step ]
  %done = icmp eq i32 %b, 0
  br i1 %done, label %exit, label %step
step:
  %rest = urem i32 %a, %b
  br label %loop
exit:
  ret i32 %a
}";

#[test]
fn a_loop_runs_with_a_division_that_wren_does_not_have() {
    assert_eq!(run(&compile(GCD).unwrap(), &[1071, 462], &mut []), 21);
}

#[test]
fn a_small_constant_goes_into_the_instruction() {
    let code = compile("define i32 @f(i32 %a) { %r = add i32 %a, -2  ret i32 %r }").unwrap();
    assert_eq!(code.chunks(4).map(|word| word[0]).collect::<Vec<_>>(), [0x40, 0x20, 0x41, 0x33]);
    assert_eq!(run(&code, &[1], &mut []), u32::MAX);
}

#[test]
fn memory_and_wide_integers() {
    let code = compile(
        "define i32 @f(ptr %p) {
           %q = getelementptr i64, ptr %p, i32 1
           %a = load i64, ptr %p
           %b = load i64, ptr %q
           %c = mul i64 %a, %b
           store i64 %c, ptr %q
           %low = trunc i64 %c to i32
           %r = call i32 @llvm.bswap.i32(i32 %low)
           ret i32 %r
         }",
    );
    let (mut memory, product) = ([0, 0x89ab_cdef, 5, 0x1234_5678, 7], 0x5_89ab_cdef_u64.wrapping_mul(0x7_1234_5678));
    assert_eq!(run(&code.unwrap(), &[4], &mut memory), (product as u32).swap_bytes());
    assert_eq!(memory[3..], [product as u32, (product >> 32) as u32]);
}

#[test]
fn what_wren_lacks_is_refused_with_its_reason() {
    let ir = "define i32 @f(i32 %a) { %x = sitofp i32 %a to float  %r = bitcast float %x to i32  ret i32 %r }";
    assert!(compile(ir).unwrap_err().to_string().ends_with("Wren has no floating point"));
    assert!(
        compile("define i64 @f(i64 %a) { ret i64 %a }").unwrap_err().to_string().contains("only `i32` and pointers")
    );
}

/// A loop that carries `sources.len()` values, each of which takes another's place, or adds to it on odd rounds.
fn shuffle(sources: &[usize]) -> String {
    let all = |line: &dyn Fn(usize) -> String| (0..sources.len()).map(line).collect::<String>();
    let phis = all(&|i| format!("%v{i} = phi i32 [ {}, %entry ], [ %n{i}, %latch ]\n", i * i + 1));
    let sums = all(&|i| format!("%s{i} = add i32 %v{i}, %v{}\n", sources[i]));
    let next = all(&|i| format!("%n{i} = phi i32 [ %s{i}, %odd ], [ %v{}, %loop ]\n", sources[i]));
    let hash = all(&|i| format!("%m{i} = mul i32 %h{i}, 31\n%h{} = add i32 %m{i}, %n{i}\n", i + 1));
    format!(
        "define i32 @f(i32 %rounds, i32 %h0) {{\nentry:\nbr label %loop\nloop:\n{phis}\
         %i = phi i32 [ 0, %entry ], [ %j, %latch ]\n%bit = trunc i32 %i to i1\nbr i1 %bit, label %odd, label %latch\n\
         odd:\n{sums}br label %latch\nlatch:\n{next}%j = add i32 %i, 1\n%more = icmp ult i32 %j, %rounds\n\
         br i1 %more, label %loop, label %exit\nexit:\n{hash}ret i32 %h{}\n}}",
        sources.len()
    )
}

#[test]
fn more_values_than_registers_are_spilled() {
    let code = compile(&shuffle(&[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 0])).unwrap();
    assert!(code.chunks(4).any(|word| word[0] == SPILL));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn allocation_keeps_the_meaning(
        sources in (1..20usize).prop_flat_map(|count| proptest::collection::vec(0..count, count)),
        rounds in 1..9u32,
    ) {
        let mut values: Vec<u32> = (0..sources.len() as u32).map(|i| i * i + 1).collect();
        for round in 0..rounds {
            values = values.iter().zip(&sources).map(|(own, &from)| own * (round % 2) + values[from]).collect();
        }
        let expected = values.iter().fold(7u32, |hash, &value| hash.wrapping_mul(31).wrapping_add(value));
        prop_assert_eq!(run(&compile(&shuffle(&sources)).unwrap(), &[rounds, 7], &mut []), expected);
    }
}

#[test]
fn the_tutorial_quotes_this_crate() {
    let read = |path: &str| std::fs::read_to_string(path).unwrap();
    let files =
        ["Cargo.toml", "build.rs", "td/wren.td", "src/lib.rs", "src/abi.rs", "src/registers.rs", "src/encode.rs"];
    let (sources, page) = (files.map(read).concat(), read("../docs/tutorial.md"));
    let blocks = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let quoted: Vec<&str> = blocks.filter(|(language, _)| *language != "text").map(|(_, code)| code).collect();
    assert!(quoted.len() > 5);
    quoted.iter().for_each(|code| assert!(sources.contains(code), "the crate does not have:\n{code}"));
}
