//! Compiles the functions of a module that are needed, on several threads if it is large.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use isel_ir::{Body, BodyReader, Error, GlobalKind, Linkage, Module, Result};

use crate::{Clock, Execution, MathLibrary, Pipeline, Target};

/// A thread is started only for this many bytes of input, so that small modules do not pay for it.
const BYTES_PER_THREAD: usize = 2 << 20;

/// How to compile a module.
pub struct Driver<'m, 'a> {
    pub module: &'m Module<'a>,
    pub target: &'m (dyn Target + Sync),
    pub math: Option<MathLibrary>,
    pub execution: Execution,
}

/// The text of a module's functions, and what they refer to.
#[derive(Default)]
pub struct Functions {
    buffers: Vec<Vec<u8>>,
    /// Each function's global, buffer and bytes, in the order of the input.
    pieces: Vec<(usize, usize, Range<usize>)>,
    /// For each global, those that its code or its initialiser names.
    pub references: Vec<Vec<usize>>,
    /// Whether anything that is kept names the global.
    pub is_used: Vec<bool>,
    pub clock: Clock,
}

/// Writes the function at an index, which it gets from the pipeline.
pub type Emit<'e> = &'e (dyn Fn(&mut Pipeline, usize, &mut Vec<u8>) -> Result<()> + Sync);

/// What one thread has written.
#[derive(Default)]
struct Batch {
    buffer: Vec<u8>,
    done: Vec<(usize, Range<usize>, Vec<usize>)>,
    times: Vec<(&'static str, Duration)>,
    failure: Option<(usize, Error)>,
}

impl Functions {
    /// The whole text, between `head` and `tail`.
    pub fn join(&mut self, head: &[u8], tail: &[u8]) -> Vec<u8> {
        let mut buffers = std::mem::take(&mut self.buffers);
        if let [only] = &mut buffers[..]
            && self.pieces.is_sorted_by_key(|piece| piece.2.start)
        {
            only.splice(..0, head.iter().copied());
            only.extend(tail);
            return std::mem::take(only);
        }
        let pieces = self.pieces.iter().map(|(_, buffer, bytes)| &buffers[*buffer][bytes.clone()]);
        [head].into_iter().chain(pieces).chain([tail]).collect::<Vec<_>>().concat()
    }
}

impl<'m, 'a> Driver<'m, 'a> {
    /// What only this module can see is left out unless something that is kept names it.
    pub fn run(&self, emit: Emit) -> Result<Functions> {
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
        let mut functions =
            Functions { references: vec![vec![]; count], is_used: vec![false; count], ..Functions::default() };
        let (mut pipeline, mut batches) = (self.pipeline(), vec![Batch::default()]);
        while !wave.is_empty() {
            let defined = wave
                .iter()
                .copied()
                .filter(|&index| module.function(index).is_some_and(|function| function.has_body()));
            self.compile(&defined.collect::<Vec<_>>(), &mut pipeline, &mut batches, emit)?;
            for (buffer, batch) in batches.iter_mut().enumerate() {
                for (index, bytes, references) in batch.done.drain(..) {
                    functions.pieces.push((index, buffer, bytes));
                    functions.references[index] = references;
                }
            }
            let mut next = vec![];
            for index in wave {
                match &module.globals[index].kind {
                    GlobalKind::Variable(variable) => variable
                        .initializer
                        .into_iter()
                        .for_each(|value| module.constants.globals_in(value, &mut functions.references[index])),
                    GlobalKind::Alias(target) => module.constants.globals_in(*target, &mut functions.references[index]),
                    _ => {}
                }
                for &used in &functions.references[index] {
                    functions.is_used[used] = true;
                    next.extend((!std::mem::replace(&mut is_kept[used], true)).then_some(used));
                }
            }
            next.sort_unstable();
            wave = next;
        }
        let (mut reader, mut body) = (None, Body::default());
        for index in module.definitions().filter(|&index| !is_kept[index] && !module.globals[index].is_from_library) {
            // Invalid IR is refused even where nothing uses it.
            reader.get_or_insert_with(|| BodyReader::new(module)).read(index, &mut body)?;
        }
        functions.pieces.sort_unstable_by_key(|piece| piece.0);
        batches.iter().flat_map(|batch| &batch.times).for_each(|&(stage, time)| functions.clock.add(stage, time));
        functions.buffers = batches.into_iter().map(|batch| batch.buffer).collect();
        Ok(functions)
    }

    fn pipeline(&self) -> Pipeline<'m, 'a> {
        let mut pipeline = Pipeline::new(self.module, self.target);
        (pipeline.math, pipeline.clock) = (self.math, Clock::new(self.execution.measures));
        pipeline
    }

    /// Compiles functions in this thread, whose batch is the first, and in as many more as are worth starting.
    fn compile(&self, indices: &[usize], pipeline: &mut Pipeline, batches: &mut Vec<Batch>, emit: Emit) -> Result<()> {
        let bytes: usize =
            indices.iter().filter_map(|&index| self.module.function(index)).map(|function| function.body_bytes()).sum();
        let mut threads = (bytes / BYTES_PER_THREAD).clamp(1, indices.len().max(1));
        if threads > 1 {
            let cores = || std::thread::available_parallelism().map_or(1, usize::from);
            threads = threads.min(if self.execution.threads == 0 { cores() } else { self.execution.threads });
        }
        batches.resize_with(batches.len().max(threads), Batch::default);
        // Positions are taken in order, so every function before one that fails is compiled too.
        let next = AtomicUsize::new(0);
        let work = |pipeline: &mut Pipeline, batch: &mut Batch| {
            batch.buffer.reserve(bytes / threads);
            while let Some(&index) = indices.get(next.fetch_add(1, Ordering::Relaxed)) {
                let start = batch.buffer.len();
                if let Err(error) = emit(pipeline, index, &mut batch.buffer) {
                    next.store(indices.len(), Ordering::Relaxed);
                    batch.failure = Some((index, error));
                    return;
                }
                pipeline.clock.lap("print");
                batch.done.push((index, start..batch.buffer.len(), pipeline.code().globals().collect()));
            }
            batch.times.append(&mut pipeline.clock.times);
        };
        std::thread::scope(|scope| {
            let (own, others) = batches[..threads].split_at_mut(1);
            for batch in others {
                // If no thread can be started, this one does the work.
                let _ = std::thread::Builder::new()
                    .stack_size(8 << 20)
                    .spawn_scoped(scope, || work(&mut self.pipeline(), batch));
            }
            work(pipeline, &mut own[0]);
        });
        let first = batches.iter_mut().filter_map(|batch| batch.failure.take()).min_by_key(|failure| failure.0);
        first.map_or(Ok(()), |(_, error)| Err(error))
    }
}
