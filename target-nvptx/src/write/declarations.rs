//! PTX declares everything before its use. Doing so just before the first use lets a module be written as it is compiled.

use isel_ir::{GlobalKind, Result, Variable};

use super::variable::{self, State};
use super::{alias, function};
use crate::Nvptx;

pub(super) struct Declarations<'t> {
    target: &'t Nvptx<'t, 't>,
    pub is_declared: Vec<bool>,
    variables: Vec<State>,
}

impl<'t> Declarations<'t> {
    pub fn new(target: &'t Nvptx) -> Declarations<'t> {
        let count = target.module.globals.len();
        Declarations { target, is_declared: vec![false; count], variables: vec![State::Waiting; count] }
    }

    /// Writes the variables and aliases that are not from a library, since the host may look for one that no code names.
    /// Declares the functions in `llvm.used`, which inline assembly may name.
    pub fn of_program(&mut self, out: &mut Vec<u8>) -> Result<()> {
        let (module, mut named) = (self.target.module, vec![]);
        for (index, global) in module.globals.iter().enumerate().filter(|(_, global)| !global.is_from_library) {
            match global.kind {
                GlobalKind::Function(_) => {}
                GlobalKind::Variable(Variable { initializer: Some(list), .. })
                    if global.name.starts_with(b"llvm.used") || global.name.starts_with(b"llvm.compiler.used") =>
                {
                    module.constants.globals_in(list, &mut named)
                }
                _ => named.push(index),
            }
        }
        named.retain(|&index| !self.target.is_kernel(index) && !module.globals[index].name.starts_with(b"llvm."));
        self.add(&named, out)
    }

    /// Declares those of `globals` that are new, and what their initialisers name.
    pub fn add(&mut self, globals: &[usize], out: &mut Vec<u8>) -> Result<()> {
        let mut named: Vec<usize> = globals.iter().copied().filter(|&index| !self.is_declared[index]).collect();
        let mut variables = vec![];
        for position in 0..named.len() {
            variable::with_dependencies(self.target, named[position], &mut self.variables, &mut named, &mut variables)?;
        }
        for index in named.into_iter().filter(|&index| !std::mem::replace(&mut self.is_declared[index], true)) {
            match self.target.module.globals[index].kind {
                GlobalKind::Function(_) => function::declaration(self.target, index, index, out)?,
                GlobalKind::Alias(_) => alias::declaration(self.target, index, out)?,
                _ => {}
            }
        }
        out.append(&mut variables);
        Ok(())
    }
}
