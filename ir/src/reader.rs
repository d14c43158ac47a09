//! Reads and verifies function bodies, whatever form their input has.

use rustc_hash::FxHashMap;

use crate::link::Format;
use crate::verify::Verifier;
use crate::{Body, Error, Module, Position, Result, Types, bitcode, text};

/// Reads the bodies of one module, one at a time.
pub struct BodyReader<'m, 'a> {
    module: &'m Module<'a>,
    /// The module's types, and those that only bodies mention.
    types: Types,
    lines: Lines,
    text: text::Buffers<'a>,
    bitcode: bitcode::Buffers,
    verifier: Verifier,
}

/// The source position of each place that has one.
pub(crate) type Lines = FxHashMap<u32, Position>;

impl<'m, 'a> BodyReader<'m, 'a> {
    pub fn new(module: &'m Module<'a>) -> Self {
        let (lines, text, bitcode, verifier) = Default::default();
        BodyReader { module, types: module.types.clone(), lines, text, bitcode, verifier }
    }

    /// The types that the bodies read so far refer to.
    pub fn types(&self) -> &Types {
        &self.types
    }

    /// Where an instruction that has been read stands in the program's own source.
    pub fn position(&self, place: u32) -> Option<Position> {
        self.lines.get(&place).copied()
    }

    /// Reads the function that is the module's global at `index`.
    pub fn read(&mut self, index: usize, body: &mut Body) -> Result<()> {
        let (module, types) = (self.module, &mut self.types);
        let defined = module.function(index).and_then(|function| Some((function, function.body?)));
        let (function, source) =
            defined.ok_or_else(|| Error::invalid(module.globals[index].place, "this has no body"))?;
        body.clear();
        types.select_input(source.input);
        match &module.inputs[source.input].format {
            &Format::Text(bytes, layout) => {
                text::read_body(module, (bytes, layout), source, types, body, &mut self.lines, &mut self.text)
            }
            Format::Bitcode(tables) => tables.read_body(module, index, types, body, &mut self.lines, &mut self.bitcode),
            Format::Built(program) => program.read_body(module, source, types, body),
        }?;
        self.verifier.body(module, types, function, body)
    }
}
