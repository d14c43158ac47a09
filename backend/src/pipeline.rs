//! Takes one function after another through the stages, in buffers that are reused.

use isel_ir::{Body, Error, Module, Result};

use crate::build::Numbering;
use crate::lower::Scratch;
use crate::prepare::Preparer;
use crate::select::Marks;
use crate::{Builder, Code, Lowered, Target, lower, select};

pub struct Pipeline<'m, 'a> {
    module: &'m Module<'a>,
    target: &'m dyn Target,
    preparer: Preparer<'m, 'a>,
    body: Body,
    scratch: Scratch,
    numbering: Numbering,
    lowered: Lowered,
    marks: Marks,
    code: Code,
}

impl<'m, 'a> Pipeline<'m, 'a> {
    pub fn new(module: &'m Module<'a>, target: &'m dyn Target) -> Self {
        let (body, scratch, numbering, lowered, marks, code) = Default::default();
        Pipeline {
            module,
            target,
            preparer: Preparer::new(module, target, target.optimises()),
            body,
            scratch,
            numbering,
            lowered,
            marks,
            code,
        }
    }

    /// Compiles the function that is the module's global at `index`.
    pub fn compile(&mut self, index: usize) -> Result<(&Lowered, &Code)> {
        let place = self.module.globals[index].place;
        let function = self.module.function(index).ok_or_else(|| Error::invalid(place, "this is not a function"))?;
        self.preparer.function(index, &mut self.body)?;
        let (body, types) = (&self.body, self.preparer.types());
        let features = self.target.features(function);
        let lowered = std::mem::take(&mut self.lowered);
        let mut builder = Builder::new(self.target, features, types, body, lowered, &mut self.numbering);
        builder.place = place;
        lower::function(&mut builder, index, function, body, &mut self.scratch)?;
        if self.target.optimises() {
            builder.merge_accesses();
        }
        self.lowered = builder.finish();
        select::function(self.target.description(), features, &self.lowered, &mut self.marks, &mut self.code)?;
        Ok((&self.lowered, &self.code))
    }
}
