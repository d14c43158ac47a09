//! Evaluates IR as the reader gives it, before any pass. Threads run one after another.

mod effects;
mod memory;
mod pure;
mod scalar;
mod wide;

use fastrand::Rng;
use isel_ir::{Body, BodyReader, Environment, GlobalKind, Graph, Module, Passing, Types, Value};
use isel_nodes::{Flags, Op, Type};

use crate::{BUFFER_BYTES, Launch, Machine, THREADS};
pub use memory::Expected;
use memory::{Bit, Memory};
use scalar::Scalar;
use wide::Wide;

/// How often a thread may be undefined and get another input.
const ATTEMPTS: usize = 12;
const SCOPES: &[&str] = &["", "singlethread", "block", "cluster", "device", "agent", "workgroup"];

/// Why a thread does not reach its end.
#[derive(Debug)]
enum Stop {
    Undefined,
    Failed(String),
}

impl From<String> for Stop {
    fn from(message: String) -> Stop {
        Stop::Failed(message)
    }
}

/// What the target may do to floats.
#[derive(Clone, Copy)]
struct Context {
    flushes: bool,
    is_r600: bool,
}

/// The lanes of a value, or those of all its fields.
type Lanes = Vec<Scalar>;

struct Evaluator<'a> {
    module: &'a Module<'a>,
    types: &'a Types,
    bodies: &'a [Body],
    context: Context,
    /// Of each global. That of a function is only a name for it.
    addresses: Vec<usize>,
    memory: Memory,
    random: Rng,
    thread: usize,
}

struct Frame<'a> {
    graph: &'a Graph,
    values: Vec<Lanes>,
    /// The address of the variable arguments.
    rest: usize,
}

/// Finds an input on which the program is defined, and what it then leaves in the buffer.
pub fn evaluate(ir: &str, machine: &Machine, seed: u64) -> Result<Option<Expected>, String> {
    let shown = |error: isel_ir::Error| error.to_string();
    let mut module = Module::read(ir.as_bytes()).map_err(shown)?;
    module
        .bind(Environment { data_layout: machine.data_layout(), scopes: SCOPES, ..Environment::default() })
        .map_err(shown)?;
    let (mut reader, mut bodies) = (BodyReader::new(&module), Vec::new());
    bodies.resize_with(module.globals.len(), Body::default);
    module.definitions().try_for_each(|index| reader.read(index, &mut bodies[index])).map_err(shown)?;
    let mut evaluator = Evaluator {
        module: &module,
        types: reader.types(),
        bodies: &bodies,
        context: Context { flushes: machine.flushes(), is_r600: machine.is_r600() },
        addresses: vec![],
        memory: Memory::default(),
        random: Rng::with_seed(seed),
        thread: 0,
    };
    match evaluator.launch() {
        Ok(launch) => Ok(Some(Expected { launch, memory: evaluator.memory })),
        Err(Stop::Undefined) => Ok(None),
        Err(Stop::Failed(message)) => Err(format!("the evaluator fails: {message}")),
    }
}

impl<'a> Evaluator<'a> {
    fn size(&self, ty: Type) -> usize {
        self.types.layout(ty).size as usize
    }

    fn pointer(&self, ty: Type, address: usize) -> Lanes {
        vec![Scalar::exact(Wide::new(self.types.data_layout.numeric(ty).bits(), address))]
    }

    fn load(&mut self, address: usize, ty: Type) -> Lanes {
        self.memory.load(self.types, address, ty, &mut self.random)
    }

    fn place_globals(&mut self) -> Result<(), Stop> {
        let variable = |index: usize| match &self.module.globals[index].kind {
            GlobalKind::Variable(variable) => Some(variable),
            _ => None,
        };
        let variables: Vec<_> = (0..self.module.globals.len()).map(variable).collect();
        for variable in &variables {
            let size = variable.map_or(1, |variable| self.size(variable.ty));
            self.addresses.push(self.memory.allocate(size, Bit::Unknown));
        }
        let frame = Frame { graph: &self.module.constants, values: vec![], rest: 0 };
        for (index, variable) in variables.into_iter().enumerate() {
            let is_defined = |&value: &Value| !frame.graph[value].flags.contains(Flags::UNDEFINED);
            if let Some(value) = variable.and_then(|variable| variable.initializer).filter(is_defined) {
                let lanes = self.operand(&frame, value)?;
                self.memory.store(self.types, self.addresses[index], frame.graph[value].ty, &lanes);
            }
        }
        Ok(())
    }

    fn launch(&mut self) -> Result<Launch, Stop> {
        self.memory.allocate(BUFFER_BYTES, Bit::Fresh);
        self.place_globals()?;
        let kernel = self.module.globals.iter().position(|global| *global.name == *b"k");
        let (kernel, function) =
            kernel.and_then(|at| Some((at, self.module.function(at)?))).ok_or(String::from("there is no `@k`"))?;
        let is_in_place = |passing: Passing| passing.intersects(Passing::BY_VALUE | Passing::BY_REFERENCE);
        let mut places = vec![];
        for parameter in &function.parameters[1..] {
            let ty = if is_in_place(parameter.passing) { parameter.pointee } else { parameter.ty };
            places.push((self.memory.allocate(self.size(ty), Bit::Fresh), ty, parameter));
        }
        let mut attempts = 0;
        while self.thread < THREADS && attempts < ATTEMPTS {
            let before = self.memory.clone();
            let mut arguments = vec![self.pointer(function.parameters[0].ty, 0)];
            for &(address, ty, parameter) in &places {
                let value = self.load(address, ty);
                arguments.push(if is_in_place(parameter.passing) {
                    self.pointer(parameter.ty, address)
                } else {
                    value
                });
            }
            match self.call(kernel, arguments, 0) {
                Ok(_) => self.thread += 1,
                Err(Stop::Undefined) => (self.memory, attempts) = (before, attempts + 1),
                Err(failure) => return Err(failure),
            }
        }
        let argument = |&(address, ty, parameter): &(usize, Type, &isel_ir::Parameter)| {
            let align = self.types.layout(ty).align.max(parameter.align);
            (self.memory.initial[address..][..self.size(ty)].to_vec(), align as usize)
        };
        let (buffer, arguments) = (self.memory.initial[..BUFFER_BYTES].to_vec(), places.iter().map(argument).collect());
        if self.thread == 0 { Err(Stop::Undefined) } else { Ok(Launch { threads: self.thread, buffer, arguments }) }
    }

    fn call(&mut self, function: usize, mut arguments: Vec<Lanes>, rest: usize) -> Result<Lanes, Stop> {
        let body = &self.bodies[function];
        let parameters = &self.module.function(function).ok_or(Stop::Undefined)?.parameters;
        for (argument, parameter) in arguments.iter_mut().zip(parameters) {
            if parameter.passing.contains(Passing::BY_VALUE) {
                let value = self.load(argument[0].known()?, parameter.pointee);
                let copy = self.memory.allocate(self.size(parameter.pointee), Bit::Unknown);
                self.memory.store(self.types, copy, parameter.pointee, &value);
                *argument = self.pointer(parameter.ty, copy);
            }
        }
        let graph = &body.graph;
        let mut frame = Frame { graph, values: vec![vec![]; graph.nodes().len()], rest };
        let (mut block, mut from, mut arguments) = (0, 0, arguments.into_iter());
        loop {
            let mut incoming = vec![];
            for phi in body.phis(block) {
                let pair = graph.operands(phi).chunks(2).find(|pair| graph[pair[1]].data == from as u64);
                incoming.push((phi, self.operand(&frame, pair.ok_or(Stop::Undefined)?[0])?));
            }
            incoming.into_iter().for_each(|(phi, lanes)| frame.values[phi.index()] = lanes);
            let last = body.blocks[block].terminator();
            for value in body.blocks[block].values().filter(|&value| value != last) {
                frame.values[value.index()] = match graph[value].op {
                    Op::Argument => arguments.next().unwrap_or_default(),
                    op if op == Op::Phi || graph[value].is_floating() => continue,
                    _ => self.node(&frame, value)?,
                };
            }
            let (labels, operands) = (graph.operands(last), self.operands(&frame, last)?);
            let taken = match graph[last].op {
                Op::Ret => return Ok(operands.into_iter().next().unwrap_or_default()),
                Op::Br => 0,
                Op::BrCond => 2 - operands[0][0].known()?,
                Op::Switch => {
                    operands[0][0].known()?;
                    (2..labels.len()).step_by(2).find(|&case| operands[case] == operands[0]).unwrap_or(0) + 1
                }
                _ => return Err(Stop::Undefined),
            };
            (from, block) = (block, graph[labels[taken]].data as usize);
        }
    }

    fn operand(&self, frame: &Frame, value: Value) -> Result<Lanes, Stop> {
        match frame.values.get(value.index()).filter(|_| !frame.graph[value].is_floating()) {
            Some(lanes) => Ok(lanes.clone()),
            None => self.pure(frame, value, &self.operands(frame, value)?),
        }
    }

    fn operands(&self, frame: &Frame, value: Value) -> Result<Vec<Lanes>, Stop> {
        // The first operand of these is only a type.
        let skipped = usize::from(matches!(frame.graph[value].op, Op::Gep | Op::Alloca));
        let values = frame.graph.operands(value)[skipped..].iter().map(|&operand| self.operand(frame, operand));
        std::iter::repeat_with(|| Ok(vec![])).take(skipped).chain(values).collect()
    }
}
