//! Passes over a function of the input, before it is lowered. Each is skipped where it would find nothing to do.

mod copier;
mod inline;
mod origins;
mod promote;
mod slots;

use isel_ir::{Body, BodyReader, Module, Result};
use rustc_hash::FxHashMap;

use self::origins::Origins;
use crate::Target;

/// Promoting a slot that holds the address of another makes that one promotable, so promotion runs in rounds.
const MAX_PROMOTION_ROUNDS: usize = 4;

pub(crate) struct Preparer<'m, 'a> {
    module: &'m Module<'a>,
    target: &'m dyn Target,
    pub reader: BodyReader<'m, 'a>,
    pub origins: Origins,
    optimises: bool,
    callees: FxHashMap<usize, inline::Callee>,
    spare: Body,
}

impl<'m, 'a> Preparer<'m, 'a> {
    pub fn new(module: &'m Module<'a>, target: &'m dyn Target, optimises: bool) -> Self {
        let (callees, spare) = Default::default();
        Preparer {
            module,
            target,
            reader: BodyReader::new(module),
            origins: Origins::new(module),
            optimises,
            callees,
            spare,
        }
    }

    /// Prepares the body of the function that is the global at `index`.
    pub fn function(&mut self, index: usize, body: &mut Body) -> Result<()> {
        self.load_callees(index, body)?;
        self.transform(index, body)
    }

    pub fn has_read(&self, callee: usize) -> bool {
        self.callees.contains_key(&callee)
    }

    fn transform(&mut self, index: usize, body: &mut Body) -> Result<()> {
        self.inline(index, body)?;
        // A target without calls has a slow stack too, and a small one.
        for _ in 0..if self.optimises || !self.target.has_calls() { MAX_PROMOTION_ROUNDS } else { 0 } {
            let Some(slots) = slots::find(body, self.reader.types()) else { break };
            promote::run(body, &slots, self.reader.types(), &mut self.spare);
            std::mem::swap(body, &mut self.spare);
        }
        Ok(())
    }
}
