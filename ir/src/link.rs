//! Several inputs as one module. Each is skimmed on its own, and then its globals are matched with those before it.

use std::sync::Arc;

use isel_nodes::Op;
use rustc_hash::FxHashMap;

use crate::{Error, ErrorKind, Global, GlobalKind, Linkage, Module, Program, Result, Text, Value, bitcode};

/// What an input is to the module.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    /// All that it defines is compiled.
    Program,
    /// Only what is used is read, and becomes internal. Any other definition of the same name wins.
    Library,
}

/// Whether an input is read as text, so that its places are bytes of lines.
pub fn is_text(bytes: &[u8]) -> bool {
    !bitcode::is_bitcode(bytes)
}

#[derive(Debug)]
pub(crate) enum Format<'a> {
    /// With its data layout.
    Text(&'a [u8], &'a [u8]),
    Bitcode(Box<bitcode::Tables<'a>>),
    Built(&'a Program),
}

#[derive(Debug)]
pub(crate) struct Input<'a> {
    pub format: Format<'a>,
    pub role: Role,
    /// The place of its first byte, and the index of its first global.
    pub base: u32,
    pub first_global: usize,
    pub names: FxHashMap<Text<'a>, u32>,
}

const MAX_INPUTS: usize = 1 << (u64::BITS - Namespace::SHIFT);

/// Tells the numbers of one input's metadata and attribute groups from those of others.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Namespace {
    pub input: usize,
}

impl Namespace {
    const SHIFT: u32 = 52;

    /// The key that a number has in the module.
    #[inline]
    pub fn key(self, number: u64) -> u64 {
        (self.input as u64) << Self::SHIFT | u64::from(number as u32)
    }

    /// That of a number which only the global `function` uses.
    pub fn key_within(self, function: usize, number: u64) -> u64 {
        self.key(number) | (function as u64 + 1) << 32 & ((1 << Self::SHIFT) - 1)
    }
}

/// The global that stands for the one at `index`, after linking.
pub(crate) fn canonical(globals: &[Global], mut index: usize) -> usize {
    while let GlobalKind::Replaced(other) = globals[index].kind {
        index = other;
    }
    index
}

impl<'a> Module<'a> {
    /// Reads everything in one input of LLVM text or bitcode but the bodies of functions.
    pub fn read(bytes: &'a [u8]) -> Result<Module<'a>> {
        let mut module = Module::default();
        module.add(bytes, Role::Program).map(|()| module)
    }

    /// Links another input into a module that has not been bound.
    pub fn add(&mut self, bytes: &'a [u8], role: Role) -> Result<()> {
        self.add_input(bytes.len(), role, |module, input| {
            if bitcode::is_bitcode(bytes) {
                bitcode::skim(module, input, bytes)
            } else {
                module.skim_text(input, bytes)
            }
        })
    }

    /// Links a program that was made with the builder.
    pub fn add_program(&mut self, program: &'a Program, role: Role) -> Result<()> {
        self.add_input(program.size(), role, |module, input| program.skim(module, input))
    }

    /// The place at which the next input will start. Places count bytes through all inputs.
    pub fn next_place(&self) -> u32 {
        self.end
    }

    fn add_input(
        &mut self,
        size: usize,
        role: Role,
        skim: impl FnOnce(&mut Self, &mut Input<'a>) -> Result<()>,
    ) -> Result<()> {
        let (base, first_global) = (self.end, self.globals.len());
        if self.inputs.len() == MAX_INPUTS {
            return Err(Error::limit(base, format!("a module is linked from at most {MAX_INPUTS} inputs")));
        }
        let end = i32::try_from(base as usize + size + 1);
        self.end = end.map_err(|_| Error::new(ErrorKind::Limit, None, "the input is larger than 2 GiB"))? as u32;
        let mut input = Input { format: Format::Text(&[], &[]), role, base, first_global, names: Default::default() };
        self.types.start_input();
        let earlier = self.triple.take();
        skim(self, &mut input)?;
        let architecture =
            |triple: &Text| String::from_utf8_lossy(triple).split('-').next().unwrap_or_default().to_owned();
        if let (Some(old), Some(new)) = (earlier.as_ref().map(architecture), self.triple.as_ref().map(architecture))
            && old != new
            && !old.is_empty()
            && !new.is_empty()
        {
            return Err(Error::invalid(
                base,
                format!("this input is for `{}`, and an earlier one for `{}`", new.escape_debug(), old.escape_debug()),
            ));
        }
        self.triple = earlier.or(self.triple.take());
        for index in first_global..self.globals.len() {
            let global = &mut self.globals[index];
            global.is_from_library = role == Role::Library;
            if matches!(global.kind, GlobalKind::Undefined) {
                return Err(Error::invalid(global.place, format!("`@{}` is not defined", global.shown())));
            }
        }
        if !self.inputs.is_empty() {
            (first_global..self.globals.len()).try_for_each(|index| self.resolve(index))?;
        }
        self.inputs.push(Arc::new(input));
        Ok(())
    }

    /// That of the input that is being added.
    pub(crate) fn namespace(&self) -> Namespace {
        Namespace { input: self.inputs.len() }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.find_bytes(name.as_bytes())
    }

    fn find_bytes(&self, name: &[u8]) -> Option<usize> {
        let candidates = self.inputs.iter().filter_map(|input| input.names.get(name));
        candidates
            .map(|&index| canonical(&self.globals, index as usize))
            .find(|&index| *self.globals[index].name == *name)
    }

    fn resolve(&mut self, new: usize) -> Result<()> {
        let Some(old) = self.find_bytes(&self.globals[new].name) else { return Ok(()) };
        let (earlier, later) = (&self.globals[old], &self.globals[new]);
        let clash =
            |cause: &str| Err(Error::invalid(later.place, format!("`@{}` {cause} in an earlier input", later.shown())));
        let strength = |index: usize| match self.globals[index].linkage {
            _ if !self.globals[index].is_defined() => 0,
            _ if self.globals[index].is_from_library => 1,
            Linkage::AvailableExternally => 2,
            Linkage::External => 4,
            _ => 3,
        };
        let is_variable = |index: usize| matches!(self.globals[index].kind, GlobalKind::Variable(_));
        let is_kernel =
            |index: usize| self.function(index).is_some_and(|function| function.is_kernel && function.has_body());
        let is_internal = |index: usize| self.globals[index].linkage == Linkage::Internal;
        if [new, old].into_iter().any(|index| is_kernel(index) && is_internal(index)) {
            // The host finds a kernel by its name, so it cannot get another.
            return clash("is the name of an internal kernel, here or");
        } else if let Some(index) = [new, old]
            .into_iter()
            .find(|&index| matches!(self.globals[index].linkage, Linkage::Internal | Linkage::Appending))
        {
            self.globals[index].name.to_mut().extend(format!(".{index}").bytes());
        } else if (is_variable(old), earlier.space) != (is_variable(new), later.space) {
            return clash("is another kind of global, or in another address space,");
        } else if strength(old) == 4 && strength(new) == 4 {
            return clash("is already defined");
        } else {
            let (winner, loser) = if strength(new) > strength(old) { (new, old) } else { (old, new) };
            if let GlobalKind::Variable(variable) =
                std::mem::replace(&mut self.globals[loser].kind, GlobalKind::Replaced(winner))
            {
                self.displaced.push((winner, variable, self.globals[loser].linkage == Linkage::Common));
            }
        }
        Ok(())
    }

    /// Points every constant at the global that won its name, and makes what libraries define internal.
    pub(crate) fn finish_linking(&mut self) {
        // The code of every input must find the alignment, and for `common` the size, that it counts on.
        for (winner, lost, was_common) in std::mem::take(&mut self.displaced) {
            let (winner, types) = (canonical(&self.globals, winner), &self.types);
            let Global { kind: GlobalKind::Variable(kept), linkage, .. } = &mut self.globals[winner] else { continue };
            let align = kept.alignment(types).max(lost.alignment(types));
            if was_common && *linkage == Linkage::Common && types.layout(lost.ty).size > types.layout(kept.ty).size {
                *kept = lost;
            }
            kept.align = align;
        }
        for value in (0..self.constants.next().0).map(Value) {
            if self.constants[value].op == Op::Symbol {
                self.constants[value].data = canonical(&self.globals, self.constants[value].data as usize) as u64;
            }
        }
        let definitions = self.globals.iter_mut().filter(|global| global.is_from_library && global.is_defined());
        definitions.for_each(|global| global.linkage = Linkage::Internal);
    }

    /// The function whose bitcode or built code holds `place`.
    pub fn function_at(&self, place: u32) -> Option<usize> {
        self.definitions().find(|&index| {
            self.function(index)
                .and_then(|function| function.body)
                .is_some_and(|body| (body.start..body.end).contains(&place))
        })
    }
}
