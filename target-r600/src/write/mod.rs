//! The module as a whole: kernels and then constants, as an object or as a listing.

mod assembly;
mod elf;
mod encode;

use isel_backend::Image;
use isel_ir::{Error, GlobalKind, Module, Result};
use rustc_hash::FxHashSet;

use crate::abi::is_table;
use crate::kernel::Kernel;
use crate::program::Kind;
use crate::{Chip, Format};
pub use encode::Encoded;

/// Constants may take this many bytes in all.
const MAX_TABLE_BYTES: u64 = 1 << 26;

/// A constant global that the code needs.
struct Table {
    global: usize,
    /// `None` for one that is only declared.
    image: Option<Image>,
    size: u64,
    align: u64,
}

pub fn module(module: &Module, chip: Chip, kernels: &[Kernel], format: Format) -> Result<Vec<u8>> {
    let tables = tables(module, kernels)?;
    match format {
        Format::Assembly => Ok(assembly::listing(module, chip, kernels, &tables)),
        Format::Object => elf::object(module, chip, kernels, &tables),
    }
}

fn tables(module: &Module, kernels: &[Kernel]) -> Result<Vec<Table>> {
    let sources = kernels.iter().flat_map(|kernel| &kernel.code.instructions).flat_map(|each| &each.sources);
    let mut work: Vec<usize> =
        sources.filter(|source| source.kind == Kind::Address).map(|source| source.value as usize).collect();
    let (mut seen, mut tables, mut total) = (FxHashSet::default(), vec![], 0);
    while let Some(index) = work.pop() {
        let global = &module.globals[index];
        let (GlobalKind::Variable(variable), true) = (&global.kind, is_table(global)) else {
            let message =
                format!("a constant holds the address of `@{}`, which is not constant memory", global.shown());
            return Err(Error::unsupported(global.place, message));
        };
        if !seen.insert(index) {
            continue;
        }
        let layout = module.types.layout(variable.ty);
        let (size, align) = (layout.size, variable.align.max(layout.align).max(4));
        total += size + align;
        if total > MAX_TABLE_BYTES {
            return Err(Error::limit(global.place, "constants take at most 64 MiB"));
        }
        let image = variable.initializer.map(|value| Image::of(module, value)).transpose()?;
        for relocation in image.iter().flat_map(|image| &image.relocations) {
            if relocation.bytes != 4 {
                return Err(Error::unsupported(global.place, "an address in a constant must have 32 bits"));
            }
            work.push(relocation.global);
        }
        tables.push(Table { global: index, image, size, align });
    }
    tables.sort_by_key(|table| table.global);
    Ok(tables)
}

/// The pairs of a hardware register and its value that set a kernel up.
fn configuration(kernel: &Kernel) -> [(u32, u32); 3] {
    const SQ_PGM_RESOURCES_LS: u32 = 0x288d4;
    const DB_SHADER_CONTROL: u32 = 0x2880c;
    const SQ_LDS_ALLOC: u32 = 0x288e8;
    let resources = kernel.registers | kernel.code.stack_entries << 8;
    [(SQ_PGM_RESOURCES_LS, resources), (DB_SHADER_CONTROL, 0), (SQ_LDS_ALLOC, kernel.local_words)]
}
