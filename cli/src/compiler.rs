//! Links inputs into a module and hands it to its target.

use isel_backend::{Clock, contain};
use isel_ir::{Module, Program, Role};

use crate::{Error, Options, Output, Place, Sink, targets};

/// A module of LLVM IR, with a name for messages.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    name: &'a str,
    contents: Contents<'a>,
}

#[derive(Clone, Copy, Debug)]
enum Contents<'a> {
    Bytes(&'a [u8]),
    Built(&'a Program),
}

impl<'a> Input<'a> {
    /// LLVM text or bitcode.
    pub fn new(name: &'a str, bytes: &'a [u8]) -> Input<'a> {
        Input { name, contents: Contents::Bytes(bytes) }
    }

    /// A program made with the [builder](crate::program).
    pub fn built(name: &'a str, program: &'a Program) -> Input<'a> {
        Input { name, contents: Contents::Built(program) }
    }
}

/// Compiles any number of modules with the same options and libraries, from any number of threads.
///
/// ```
/// use isel::{Compiler, Input, Options};
///
/// let library = b"define float @__nv_sinf(float %x) { ret float %x }";
/// let mut compiler = Compiler::new(Options::default());
/// compiler.link(Input::new("libdevice.ll", library))?;
///
/// let kernel = b"define ptx_kernel void @k(ptr %out, float %x) {
///     %y = call float @llvm.sin.f32(float %x)
///     store float %y, ptr %out
///     ret void
/// }";
/// let output = compiler.compile(&[Input::new("k.ll", kernel)])?;
/// assert_eq!(output.kernels[0].name, "k");
/// assert_eq!(output.kernels[0].parameters[1].offset, 8);
/// # Ok::<(), isel::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Compiler<'a> {
    options: Options,
    libraries: Linked<'a>,
}

#[derive(Clone, Debug, Default)]
struct Linked<'a> {
    module: Module<'a>,
    /// Each input, with the place at which it starts.
    inputs: Vec<(usize, Input<'a>)>,
}

impl<'a> Compiler<'a> {
    /// A compiler with no libraries.
    pub fn new(options: Options) -> Compiler<'a> {
        Compiler { options, libraries: Linked::default() }
    }

    /// Adds a library, such as libdevice. Its tables are read now; a function's body is read when a module uses it.
    pub fn link(&mut self, library: Input<'a>) -> Result<(), Error> {
        let mut libraries = self.libraries.clone();
        libraries.add(library, Role::Library).map(|()| self.libraries = libraries)
    }

    /// Links the inputs into one module, and compiles it.
    pub fn compile(&self, inputs: &[Input]) -> Result<Output, Error> {
        let mut code = vec![];
        let mut output = self.compile_into(inputs, &mut code)?;
        output.code = code;
        Ok(output)
    }

    /// Like [`Compiler::compile`], but the code replaces what `sink` holds as it is made, and [`Output::code`] is empty.
    ///
    /// After an error the sink may hold part of the code.
    pub fn compile_into(&self, inputs: &[Input], sink: &mut dyn Sink) -> Result<Output, Error> {
        let (mut clock, mut linked) = (Clock::new(self.options.execution.measures), self.libraries.clone());
        inputs.iter().try_for_each(|&input| linked.add(input, Role::Program))?;
        clock.lap("skim");
        if let Some(tracer) = &self.options.execution.tracer {
            let inputs = linked.inputs.iter().map(|&(start, Input { name, contents })| match contents {
                Contents::Bytes(bytes) if isel_ir::is_text(bytes) => (start, name.into(), Some(bytes.to_vec())),
                _ => (start, name.into(), None),
            });
            tracer.with(|traces| traces.inputs = inputs.collect());
        }
        let output = contain(None, || targets::compile(&mut linked.module, &self.options, sink));
        let mut output = output.map_err(|cause| linked.locate(&cause))?;
        output.times.splice(..0, clock.times);
        Ok(output)
    }
}

impl<'a> Linked<'a> {
    fn add(&mut self, input: Input<'a>, role: Role) -> Result<(), Error> {
        self.inputs.push((self.module.next_place() as usize, input));
        let added = contain(None, || match input.contents {
            Contents::Bytes(bytes) => self.module.add(bytes, role),
            Contents::Built(program) => self.module.add_program(program, role),
        });
        added.map_err(|cause| self.locate(&cause))
    }

    fn locate(&self, cause: &isel_ir::Error) -> Error {
        let found = cause.offset().and_then(|place| Some((place, self.inputs.iter().rfind(|input| input.0 <= place)?)));
        let Some((place, &(start, Input { name, contents }))) = found else { return Error::new(cause, None) };
        match contents {
            Contents::Bytes(bytes) if isel_ir::is_text(bytes) => {
                Error::in_text(cause, name, bytes.split_at((place - start).min(bytes.len())))
            }
            _ => {
                let function =
                    self.module.function_at(place as u32).map(|index| self.module.globals[index].shown().into());
                Error::new(cause, Some(Place { input: name.into(), line_and_column: None, function }))
            }
        }
    }
}
