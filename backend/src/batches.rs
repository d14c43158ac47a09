//! Shares functions out among threads, and puts the results back in order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use isel_ir::{Module, Result};

use crate::{Clock, Pipeline};

/// A thread is started only for this many bytes of input, so that small modules do not pay for it.
const BYTES_PER_THREAD: usize = 2 << 20;
/// A thread takes about this much input at a time. Its output then still fits in the cache when it is handed on.
const BYTES_PER_BATCH: usize = 64 << 10;

/// Runs of functions, each of which is compiled to a `T`.
pub struct Batches<'b, T> {
    batches: Vec<&'b [usize]>,
    bytes: usize,
    next: AtomicUsize,
    collector: Mutex<Collector<'b, T>>,
}

struct Collector<'b, T> {
    take: &'b mut (dyn FnMut(T) -> Result<()> + Send),
    taken: usize,
    early: BTreeMap<usize, Result<T>>,
    result: Result<Clock>,
}

impl<'b, T: Send> Batches<'b, T> {
    /// `take` gets the result of each batch in order, up to the first error.
    pub fn new(module: &Module, functions: &'b [usize], take: &'b mut (dyn FnMut(T) -> Result<()> + Send)) -> Self {
        let mut bytes = 0;
        let fills_batch = |&index: &usize| {
            let before = bytes / BYTES_PER_BATCH;
            bytes += module.function(index).map_or(0, |function| function.body_bytes());
            bytes / BYTES_PER_BATCH > before
        };
        let batches = functions.split_inclusive(fills_batch).collect();
        let collector = Collector { take, taken: 0, early: BTreeMap::new(), result: Ok(Clock::default()) };
        Batches { batches, bytes, next: AtomicUsize::new(0), collector: Mutex::new(collector) }
    }

    /// Runs `own` here, and `other` on each more thread that is worth starting, up to `threads` in all or one for each
    /// core. Both call [`Batches::work`]. Gives the time that their pipelines took.
    pub fn run(self, threads: usize, own: impl FnOnce(&Self), other: impl Fn(&Self) + Sync) -> Result<Clock> {
        let mut count = (self.bytes / BYTES_PER_THREAD).min(self.batches.len());
        if count > 1 {
            count = count.min(if threads == 0 {
                std::thread::available_parallelism().map_or(1, usize::from)
            } else {
                threads
            });
        }
        std::thread::scope(|scope| {
            for _ in 1..count {
                // If no thread can be started, this one does the work.
                let _ = std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, || other(&self));
            }
            own(&self);
        });
        self.collector.into_inner().unwrap_or_else(PoisonError::into_inner).result
    }

    /// Compiles batches until none is left.
    pub fn work(&self, pipeline: &mut Pipeline, compile: impl Fn(&mut Pipeline, &[usize]) -> Result<T>) {
        // Positions are taken in order, so every batch before one that fails is compiled too.
        while let position = self.next.fetch_add(1, Ordering::Relaxed)
            && let Some(functions) = self.batches.get(position)
        {
            let batch = compile(pipeline, functions);
            let (has_failed, collector) = (batch.is_err(), &mut *self.collector());
            collector.early.insert(position, batch);
            while collector.result.is_ok()
                && let Some(ready) = collector.early.remove(&collector.taken)
            {
                collector.taken += 1;
                if let Err(error) = ready.and_then(&mut collector.take) {
                    collector.result = Err(error);
                }
            }
            pipeline.clock.lap("write");
            if has_failed || collector.result.is_err() {
                self.next.store(self.batches.len(), Ordering::Relaxed);
            }
        }
        if let Ok(clock) = &mut self.collector().result {
            clock.absorb(&mut pipeline.clock);
        }
    }

    fn collector(&self) -> MutexGuard<'_, Collector<'b, T>> {
        self.collector.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
