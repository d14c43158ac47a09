//! What a host needs to know to launch each kernel.

use isel_backend::{Functions, Kernel, KernelParameter};
use isel_ir::GlobalKind;
use rustc_hash::FxHashSet;

use crate::slots::Slot;
use crate::{Nvptx, space};

pub(crate) fn all(target: &Nvptx, functions: &Functions) -> Vec<Kernel> {
    let module = target.module;
    let has_shared = module.globals.iter().any(|global| global.space == space::SHARED);
    let kernel = |index: usize| {
        let mut end = 0u64;
        let parameter = |slot: Slot| {
            let (align, size) = (slot.align(), if let Slot::Bytes { size, .. } = slot { size } else { slot.align() });
            end = end.next_multiple_of(align) + size;
            KernelParameter { offset: end - size, size, align }
        };
        Kernel {
            name: String::from_utf8_lossy(target.names.global(index)).into(),
            parameters: target.signature(index).parameters.into_iter().map(parameter).collect(),
            shared_bytes: if has_shared { shared_bytes(target, functions, index) } else { 0 },
        }
    };
    module
        .definitions()
        .filter(|&index| target.is_kernel(index) && !module.globals[index].is_from_library)
        .map(kernel)
        .collect()
}

/// The size of the shared variables that a kernel can reach, laid out in the module's order.
fn shared_bytes(target: &Nvptx, functions: &Functions, kernel: usize) -> u64 {
    let (mut reached, mut seen, mut next) = (vec![kernel], FxHashSet::default(), 0);
    while let Some(&index) = reached.get(next) {
        reached.extend(functions.references[index].iter().filter(|&&used| seen.insert(used)));
        next += 1;
    }
    reached.sort_unstable();
    reached.iter().map(|&index| &target.module.globals[index]).fold(0, |end, global| match &global.kind {
        GlobalKind::Variable(variable) if global.space == space::SHARED && global.is_defined() => {
            let layout = target.module.types.layout(variable.ty);
            end.next_multiple_of(if variable.align == 0 { layout.align } else { variable.align }) + layout.size
        }
        _ => end,
    })
}
