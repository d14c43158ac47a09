//! The library call on a small kernel, and each stage on a large module.

use criterion::{Criterion, criterion_group, criterion_main};
use isel::{Compiler, Input, Options};
use isel_bench::{large, small};

fn small_kernel(criterion: &mut Criterion) {
    let text = small();
    let (compiler, input) = (Compiler::default(), [Input::new("saxpy.ll", text.as_bytes())]);
    criterion.bench_function("small kernel", |bencher| bencher.iter(|| compiler.compile(&input).unwrap()));
}

fn stages(criterion: &mut Criterion) {
    let (text, mut options) = (large(1000), Options::default());
    options.execution.measures = true;
    let compiler = Compiler::new(options);
    let times = || compiler.compile(&[Input::new("large.ll", text.as_bytes())]).unwrap().times;
    for (index, (stage, _)) in times().into_iter().enumerate() {
        // Criterion would take the short stages for cheap, and run the whole compiler far too often.
        let mean = |rounds: u64| {
            (0..rounds.min(3)).map(|_| times()[index].1).sum::<std::time::Duration>().div_f64(rounds.min(3) as f64)
        };
        criterion.bench_function(&format!("1000 functions/{stage}"), |bencher| {
            bencher.iter_custom(|rounds| mean(rounds).mul_f64(rounds as f64))
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20).warm_up_time(std::time::Duration::from_millis(300));
    targets = small_kernel, stages
}
criterion_main!(benches);
