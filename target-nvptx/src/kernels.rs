//! What a host needs to know to launch each kernel.

use isel_backend::{Functions, Kernel};
use isel_ir::{GlobalKind, Module};
use rustc_hash::FxHashSet;

use crate::{Nvptx, space};

pub(crate) fn all(target: &Nvptx, functions: &Functions) -> Vec<Kernel> {
    let module = target.module;
    let is_kernel = |&index: &usize| target.is_kernel(index) && !module.globals[index].is_from_library;
    let kernels: Vec<usize> = module.definitions().filter(is_kernel).collect();
    let kernel = |(&index, shared_bytes)| Kernel {
        name: String::from_utf8_lossy(target.names.global(index)).into(),
        parameters: target.signature(index).places().collect(),
        shared_bytes,
    };
    kernels.iter().zip(shared_bytes(module, &functions.references, &kernels)).map(kernel).collect()
}

/// For each kernel, the size of the shared variables that it can reach, laid out in the module's order.
fn shared_bytes(module: &Module, references: &[Vec<usize>], kernels: &[usize]) -> Vec<u64> {
    let is_shared = |&index: &usize| module.globals[index].space == space::SHARED && module.globals[index].is_defined();
    let variables: Vec<usize> = (0..module.globals.len()).filter(is_shared).collect();
    let mut ends = vec![0u64; kernels.len()];
    let mut place = |kernel: usize, index: usize| {
        if let GlobalKind::Variable(variable) = &module.globals[index].kind {
            let start = ends[kernel].next_multiple_of(variable.alignment(&module.types));
            ends[kernel] = start + module.types.layout(variable.ty).size;
        }
    };
    // Each walk may cover the whole module, so they start from whichever there are fewer of.
    if kernels.len() <= variables.len() {
        for (position, &kernel) in kernels.iter().enumerate() {
            reached(kernel, references, &variables).into_iter().for_each(|found| place(position, variables[found]));
        }
    } else if !variables.is_empty() {
        let mut users = vec![vec![]; references.len()];
        for (user, used) in references.iter().enumerate() {
            used.iter().for_each(|&used| users[used].push(user));
        }
        for &variable in &variables {
            reached(variable, &users, kernels).into_iter().for_each(|found| place(found, variable));
        }
    }
    ends
}

/// The positions in `wanted`, which is sorted, of the globals that `edges` lead to from `root`. They are in order.
fn reached(root: usize, edges: &[Vec<usize>], wanted: &[usize]) -> Vec<usize> {
    let (mut waiting, mut seen) = (vec![root], FxHashSet::default());
    while let Some(index) = waiting.pop() {
        waiting.extend(edges[index].iter().filter(|&&next| seen.insert(next)));
    }
    let mut found: Vec<usize> = seen.iter().filter_map(|index| wanted.binary_search(index).ok()).collect();
    found.sort_unstable();
    found
}
