//! The AMD R600 target: compute kernels for Evergreen, Northern Islands and Cayman.
//!
//! Instructions, encodings and patterns are in `td/`. The Rust here is the ABI, and what follows selection:
//! structured control flow, groups and clauses, registers, and the object file. `kernel.rs` lists the stages.

mod abi;
mod buffers;
#[cfg(test)]
mod checker;
mod flow;
mod import;
mod kernel;
mod make;
mod options;
mod program;
mod registers;
mod schedule;
mod simplify;
mod stored;
mod write;

/// The code that `td/r600.td` generates: opcodes, their encoder and typed builders.
pub mod description {
    include!(concat!(env!("OUT_DIR"), "/r600/mod.rs"));
}

use isel_backend::{Batches, Execution, Kernel, Output, Pipeline, contain};
use isel_ir::{DataLayout, Environment, Error, Linkage, Module, Result};

use abi::R600;
use description::DESCRIPTION;
use options::Chip;
pub use options::{Format, Options};

/// Compiles the kernels of a module that has been read and not yet bound.
///
/// The offsets of their parameters count from byte 36 of the input, where the arguments start.
pub fn compile(module: &mut Module, options: &Options, execution: &Execution) -> Result<Output> {
    let chip = Chip::choose(options, module)?;
    let data_layout = DataLayout { narrow_spaces: u64::MAX, max_int_align: 8 };
    module.bind(Environment { data_layout, intrinsics: DESCRIPTION.intrinsics, scopes: DESCRIPTION.scopes })?;
    let module = &*module;
    let is_kernel = |&index: &usize| {
        module.function(index).is_some_and(|function| function.is_kernel && function.has_body())
            && module.globals[index].linkage != Linkage::AvailableExternally
            && !module.globals[index].is_from_library
    };
    let mut indices: Vec<usize> = (0..module.globals.len()).filter(is_kernel).collect();
    indices.sort_by_key(|&index| module.globals[index].place);
    let (target, mut compiled) = (R600::new(module, chip), vec![]);
    let mut pipeline = Pipeline::new(module, &target).with(execution);
    let work = |batches: &Batches<Vec<_>>, target: &R600, pipeline: &mut Pipeline| {
        batches.work(pipeline, |pipeline, batch| {
            batch.iter().map(|&index| with_interface(target, pipeline, module, index)).collect()
        });
    };
    let mut take = |mut batch| {
        compiled.append(&mut batch);
        Ok(())
    };
    let clock = Batches::new(module, &indices, &mut take).run(
        execution.threads,
        |batches| work(batches, &target, &mut pipeline),
        |batches| {
            let target = R600::new(module, chip);
            work(batches, &target, &mut Pipeline::new(module, &target).with(execution));
        },
    )?;
    pipeline.verify_all_but(|index| is_kernel(&index))?;
    let (kernels, interfaces): (Vec<_>, _) = compiled.into_iter().unzip();
    let mut output = Output::new(write::module(module, chip, &kernels, options.format)?, interfaces);
    output.times = clock.times;
    Ok(output)
}

fn with_interface(
    target: &R600,
    pipeline: &mut Pipeline,
    module: &Module,
    index: usize,
) -> Result<(kernel::Kernel, Kernel)> {
    let global = &module.globals[index];
    let code = contain(Some(global), || kernel::compile(target, pipeline, index)).map_err(|error| {
        let place = error.offset().map_or(global.place, |offset| offset as u32);
        Error::new(error.kind(), Some(place), format!("in the kernel `@{}`: {error}", global.shown()))
    })?;
    pipeline.clock.lap("structure, schedule and allocate");
    let frame = target.frame.take();
    Ok((code, Kernel { name: global.shown().into(), parameters: frame.parameters, shared_bytes: frame.local_bytes }))
}
