//! Wren, the small register machine of `docs/tutorial.md`.

mod abi;
mod encode;
mod registers;

use isel_backend::Pipeline;
use isel_backend::allocate::allocate;
use isel_backend::ir::{DataLayout, Environment, Module, Result};

pub mod generated {
    include!(concat!(env!("OUT_DIR"), "/wren/mod.rs"));
}

struct Wren;

/// The machine code of the first function in `ir`.
pub fn compile(ir: &str) -> Result<Vec<u8>> {
    let mut module = Module::read(ir.as_bytes())?;
    let data_layout = DataLayout { narrow_spaces: 1, max_int_align: 4 };
    module.bind(Environment { data_layout, ..Environment::default() })?;
    let first = abi::first_function(&module)?;
    let mut pipeline = Pipeline::new(&module, &Wren);
    let (_, selected) = pipeline.compile(first)?;
    encode::function(&allocate(selected, &Wren)?.code)
}
