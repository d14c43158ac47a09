//! Compiles the functions of a module that are needed, on several threads if it is large, and hands them on in order.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use isel_ir::{Body, BodyReader, Error, GlobalKind, Linkage, Module, Result};

use crate::{Clock, Execution, MathLibrary, Pipeline, Target, contain};

/// A thread is started only for this many bytes of input, so that small modules do not pay for it.
const BYTES_PER_THREAD: usize = 2 << 20;
/// A thread takes about this much input at a time. Its output then still fits in the cache when it is handed on.
const BYTES_PER_BATCH: usize = 64 << 10;

/// How to compile a module.
pub struct Driver<'m, 'a> {
    pub module: &'m Module<'a>,
    pub target: &'m (dyn Target + Sync),
    pub math: Option<MathLibrary>,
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

/// Functions that one thread has written in a row.
#[derive(Default)]
struct Batch {
    text: Vec<u8>,
    done: Vec<(usize, Range<usize>, Vec<usize>)>,
    failure: Option<Error>,
}

/// Puts batches back in order.
struct Collector<'t> {
    take: Take<'t>,
    functions: Functions,
    next: usize,
    early: BTreeMap<usize, Batch>,
    failure: Option<Error>,
}

impl Collector<'_> {
    /// Takes the batch at `position`, and leaves an empty one in its place.
    fn add(&mut self, position: usize, batch: &mut Batch) {
        self.early.insert(position, std::mem::take(batch));
        while self.failure.is_none()
            && let Some(ready) = self.early.remove(&self.next)
        {
            (*batch, self.next) = (ready, self.next + 1);
            let taken = batch.done.drain(..).try_for_each(|(index, bytes, references)| {
                self.functions.references[index] = references;
                (self.take)(index, &batch.text[bytes], &self.functions.references[index])
            });
            self.failure = taken.err().or(batch.failure.take());
            batch.text.clear();
        }
    }
}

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
        let functions = Functions { references: vec![vec![]; count], clock: Clock::default() };
        let mut collector = Collector { take, functions, next: 0, early: BTreeMap::new(), failure: None };
        let mut pipeline = self.pipeline();
        while !wave.is_empty() {
            let defined = wave
                .iter()
                .copied()
                .filter(|&index| module.function(index).is_some_and(|function| function.has_body()));
            self.compile(&defined.collect::<Vec<_>>(), &mut pipeline, &mut collector, emit)?;
            let mut next = vec![];
            for index in wave {
                let references = &mut collector.functions.references[index];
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
        let (mut reader, mut body) = (None, Body::default());
        for index in module.definitions().filter(|&index| !is_kept[index] && !module.globals[index].is_from_library) {
            // Invalid IR is refused even where nothing uses it.
            if !pipeline.has_read(index) {
                reader.get_or_insert_with(|| BodyReader::new(module)).read(index, &mut body)?;
            }
        }
        Ok(collector.functions)
    }

    fn pipeline(&self) -> Pipeline<'m, 'a> {
        let mut pipeline = Pipeline::new(self.module, self.target);
        (pipeline.math, pipeline.clock) = (self.math, Clock::new(self.execution.measures));
        pipeline.tracer.clone_from(&self.execution.tracer);
        pipeline
    }

    /// Compiles functions in this thread, and in as many more as are worth starting.
    fn compile(&self, indices: &[usize], pipeline: &mut Pipeline, collector: &mut Collector, emit: Emit) -> Result<()> {
        let mut bytes = 0;
        let fills_batch = |&index: &usize| {
            let before = bytes / BYTES_PER_BATCH;
            bytes += self.module.function(index).map_or(0, |function| function.body_bytes());
            bytes / BYTES_PER_BATCH > before
        };
        let batches: Vec<&[usize]> = indices.split_inclusive(fills_batch).collect();
        let mut threads = (bytes / BYTES_PER_THREAD).min(batches.len());
        if threads > 1 {
            let cores = || std::thread::available_parallelism().map_or(1, usize::from);
            threads = threads.min(if self.execution.threads == 0 { cores() } else { self.execution.threads });
        }
        collector.next = 0;
        let (next, shared) = (AtomicUsize::new(0), Mutex::new(&mut *collector));
        let collector_alone = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let work = |pipeline: &mut Pipeline| {
            let mut batch = Batch::default();
            // Positions are taken in order, so every batch before one that fails is compiled too.
            while let position = next.fetch_add(1, Ordering::Relaxed)
                && let Some(indices) = batches.get(position)
            {
                batch.failure =
                    indices.iter().try_for_each(|&index| self.write(index, pipeline, &mut batch, emit)).err();
                let (has_failed, mut collector) = (batch.failure.is_some(), collector_alone());
                collector.add(position, &mut batch);
                pipeline.clock.lap("write");
                if has_failed || collector.failure.is_some() {
                    next.store(batches.len(), Ordering::Relaxed);
                }
            }
            let mut collector = collector_alone();
            pipeline.clock.times.drain(..).for_each(|(stage, time)| collector.functions.clock.add(stage, time));
        };
        std::thread::scope(|scope| {
            for _ in 1..threads {
                // If no thread can be started, this one does the work.
                let _ =
                    std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, || work(&mut self.pipeline()));
            }
            work(pipeline);
        });
        collector.failure.take().map_or(Ok(()), Err)
    }

    fn write(&self, index: usize, pipeline: &mut Pipeline, batch: &mut Batch, emit: Emit) -> Result<()> {
        let start = batch.text.len();
        contain(Some(&self.module.globals[index]), || emit(pipeline, index, &mut batch.text))?;
        let mut references: Vec<usize> = pipeline.code().globals().collect();
        references.sort_unstable();
        references.dedup();
        batch.done.push((index, start..batch.text.len(), references));
        pipeline.clock.lap("print");
        Ok(())
    }
}
