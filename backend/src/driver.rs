//! Compiles the functions of a module that are needed, on several threads if it is large, and hands them on in order.

use std::sync::{Mutex, PoisonError};

use isel_ir::{GlobalKind, Linkage, Module, Result};

use crate::{Batches, Clock, Execution, Pipeline, Target, contain};

/// How to compile a module.
pub struct Driver<'m, 'a> {
    pub module: &'m Module<'a>,
    pub target: &'m (dyn Target + Sync),
    pub execution: Execution,
}

/// What a module's globals refer to.
pub struct Functions {
    /// For each global, those that its code or its initialiser names.
    pub references: Vec<Vec<usize>>,
    pub clock: Clock,
}

/// Writes the function at an index, which it gets from the pipeline.
pub type Emit<'e> = &'e (dyn Fn(&mut Pipeline, usize, &mut Vec<u8>) -> Result<()> + Sync);

/// Takes a function's index, its text, and the globals that it names in order.
pub type Take<'t> = &'t mut (dyn FnMut(usize, &[u8], &[usize]) -> Result<()> + Send);

/// The text of some functions; and for each, its index, where its text ends and the globals that it names.
type Written = (Vec<u8>, Vec<(usize, usize, Vec<usize>)>);

impl<'m, 'a> Driver<'m, 'a> {
    /// What only this module can see is left out unless something that is kept names it, and then it comes after that.
    pub fn run(&self, emit: Emit, take: Take) -> Result<Functions> {
        let (module, count) = (self.module, self.module.globals.len());
        // A module with no kernel is a library for a later link, whose inline functions others may want.
        let is_program = module.definitions().any(|index| self.target.is_kernel(index));
        let is_optional = |index: usize| {
            let global = &module.globals[index];
            let is_private = matches!(global.linkage, Linkage::Internal | Linkage::AvailableExternally)
                || is_program && global.linkage == Linkage::LinkOnceOdr;
            global.is_from_library || is_private && module.function(index).is_some() && !self.target.is_kernel(index)
        };
        let mut is_kept: Vec<bool> = (0..count).map(|index| !is_optional(index)).collect();
        let mut wave: Vec<usize> = (0..count).filter(|&index| is_kept[index]).collect();
        let mut functions = Functions { references: vec![vec![]; count], clock: Clock::default() };
        // Texts that have been handed on are used again, since each new page of memory costs a fault.
        let (mut pipeline, spare) = (self.pipeline(), Mutex::new(vec![]));
        let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
        while !wave.is_empty() {
            let defined = wave
                .iter()
                .copied()
                .filter(|&index| module.function(index).is_some_and(|function| function.has_body()));
            let mut hand_on = |(text, written): Written| {
                let mut start = 0;
                written.into_iter().try_for_each(|(index, end, references)| {
                    functions.references[index] = references;
                    take(index, &text[std::mem::replace(&mut start, end)..end], &functions.references[index])
                })?;
                spare().push(text);
                Ok(())
            };
            let write = |pipeline: &mut Pipeline, batch: &[usize]| {
                let text = spare().pop().unwrap_or_default();
                self.write(batch, pipeline, emit, text)
            };
            let mut clock = Batches::new(module, &defined.collect::<Vec<_>>(), &mut hand_on).run(
                self.execution.threads,
                |batches| batches.work(&mut pipeline, write),
                |batches| batches.work(&mut self.pipeline(), write),
            )?;
            functions.clock.absorb(&mut clock);
            let mut next = vec![];
            for index in wave {
                let references = &mut functions.references[index];
                match &module.globals[index].kind {
                    GlobalKind::Variable(variable) => variable
                        .initializer
                        .into_iter()
                        .for_each(|value| module.constants.globals_in(value, references)),
                    GlobalKind::Alias(target) => module.constants.globals_in(*target, references),
                    _ => {}
                }
                next.extend(references.iter().filter(|&&used| !std::mem::replace(&mut is_kept[used], true)));
            }
            next.sort_unstable();
            wave = next;
        }
        pipeline.verify_all_but(|index| is_kept[index]).map(|()| functions)
    }

    fn pipeline(&self) -> Pipeline<'m, 'a> {
        Pipeline::new(self.module, self.target).with(&self.execution)
    }

    fn write(&self, batch: &[usize], pipeline: &mut Pipeline, emit: Emit, mut text: Vec<u8>) -> Result<Written> {
        text.clear();
        let mut written = Vec::with_capacity(batch.len());
        for &index in batch {
            contain(Some(&self.module.globals[index]), || emit(pipeline, index, &mut text))?;
            let mut references: Vec<usize> = pipeline.code().globals().collect();
            references.sort_unstable();
            references.dedup();
            written.push((index, text.len(), references));
            pipeline.clock.lap("print");
        }
        Ok((text, written))
    }
}
