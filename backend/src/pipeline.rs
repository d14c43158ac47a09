//! Takes one function after another through the stages, in buffers that are reused.

use isel_ir::{Body, Error, Module, Result, SourceLine, Types};

use crate::build::{Numbering, Shapes};
use crate::lower::Scratch;
use crate::prepare::Preparer;
use crate::select::Marks;
use crate::trace::{Trace, Tracer};
use crate::{Builder, Clock, Code, Execution, Lowered, Target, contain, lower, select};

pub struct Pipeline<'m, 'a> {
    module: &'m Module<'a>,
    target: &'m dyn Target,
    pub clock: Clock,
    tracer: Option<Tracer>,
    preparer: Preparer<'m, 'a>,
    body: Body,
    scratch: Scratch,
    tables: (Numbering, Shapes),
    lowered: Lowered,
    marks: Marks,
    code: Code,
}

impl<'m, 'a> Pipeline<'m, 'a> {
    pub fn new(module: &'m Module<'a>, target: &'m dyn Target) -> Self {
        let (body, scratch, tables, lowered, marks, code) = Default::default();
        Pipeline {
            module,
            target,
            clock: Clock::default(),
            tracer: None,
            preparer: Preparer::new(module, target, target.optimises()),
            body,
            scratch,
            tables,
            lowered,
            marks,
            code,
        }
    }

    /// Measures and traces as `execution` asks.
    pub fn with(self, execution: &Execution) -> Self {
        Pipeline { clock: Clock::new(execution.measures), tracer: execution.tracer.clone(), ..self }
    }

    /// Compiles the function that is the module's global at `index`.
    pub fn compile(&mut self, index: usize) -> Result<(&Lowered, &Code)> {
        let result = contain(self.module.globals.get(index), || match self.tracer.clone() {
            Some(tracer) => self.run_traced(index, &tracer),
            None => self.run(index, None),
        });
        result.map_err(|error| self.with_source_lines(error)).map(|()| (&self.lowered, &self.code))
    }

    /// Like [`Pipeline::compile`], with a line that `write` gives wherever the source position changes.
    pub fn compile_with_lines(
        &mut self,
        index: usize,
        write: impl Fn(&[SourceLine], &mut Vec<u8>),
    ) -> Result<(&Lowered, &Code)> {
        self.compile(index)?;
        if !self.module.debug.files.is_empty() {
            self.code
                .insert_lines(|place| self.preparer.origins.lines(place, self.module, &self.preparer.reader), write);
        }
        Ok((&self.lowered, &self.code))
    }

    /// The function that was compiled last, after inlining, and the types that it names.
    pub fn prepared(&self) -> (&Body, &Types) {
        (&self.body, self.preparer.reader.types())
    }

    /// That function once it is legal.
    pub fn lowered(&self) -> &Lowered {
        &self.lowered
    }

    /// Its code.
    pub fn code(&self) -> &Code {
        &self.code
    }

    /// Reads the program's functions that were neither compiled nor inlined. Invalid IR is refused even if unused.
    pub fn verify_all_but(&mut self, is_compiled: impl Fn(usize) -> bool) -> Result<()> {
        let (module, preparer) = (self.module, &mut self.preparer);
        for index in module.definitions().filter(|&index| !is_compiled(index) && !module.globals[index].is_from_library)
        {
            if !preparer.has_read(index) {
                preparer.reader.read(index, &mut self.body)?;
            }
        }
        Ok(())
    }

    #[cold]
    fn run_traced(&mut self, index: usize, tracer: &Tracer) -> Result<()> {
        // A trace shows places in the input.
        self.preparer.origins.is_on = false;
        let mut trace = Trace { place: self.module.globals[index].place, ..Trace::default() };
        self.lowered.graph.clear();
        let result = self.run(index, Some(&mut trace));
        trace.name = self.module.globals[index].shown().into();
        trace.features = self.module.function(index).map_or(0, |function| self.target.features(function));
        (trace.description, trace.is_complete) = (Some(self.target.description()), result.is_ok());
        trace.graph.clone_from(&self.lowered.graph);
        if result.is_ok() {
            trace.add_code(&mut self.code, self.module, self.target);
        }
        tracer.with(|traces| traces.functions.insert(index, trace));
        result
    }

    fn run(&mut self, index: usize, mut trace: Option<&mut Trace>) -> Result<()> {
        let (module, place) = (self.module, self.module.globals[index].place);
        let function = module.function(index).ok_or_else(|| Error::invalid(place, "this is not a function"))?;
        self.clock.restart();
        self.preparer.reader.read(index, &mut self.body)?;
        self.clock.lap("read and verify");
        self.preparer.function(index, &mut self.body)?;
        self.clock.lap("inline and promote");
        let (body, types, features) = (&self.body, self.preparer.reader.types(), self.target.features(function));
        let lowered = std::mem::take(&mut self.lowered);
        let mut builder = Builder::new(self.target, features, types, body, lowered, &mut self.tables);
        (builder.place, builder.trace) = (place, trace.as_deref_mut());
        let lowering = lower::function(&mut builder, module, index, body, &mut self.scratch);
        self.clock.lap("lower and legalise");
        if self.target.optimises() && lowering.is_ok() {
            builder.merge_accesses();
        }
        self.lowered = builder.finish();
        lowering?;
        self.clock.lap("merge accesses");
        select::function(self.target, features, &self.lowered, &mut self.marks, &mut self.code, trace)?;
        self.clock.lap("select");
        Ok(())
    }

    fn with_source_lines(&self, error: Error) -> Error {
        let (Some(place), Preparer { origins, reader, .. }) = (error.offset(), &self.preparer) else { return error };
        let lines = origins.lines(place as u32, self.module, reader).into_iter().enumerate();
        lines.fold(error.at(origins.in_input(place as u32)), |error, (depth, line)| {
            let relation = if depth == 0 { "from" } else { "inlined at" };
            let file = String::from_utf8_lossy(&self.module.debug.files[line.file]);
            error.with_note(format_args!("{relation} {}:{}:{}", file.escape_debug(), line.line, line.column))
        })
    }
}
