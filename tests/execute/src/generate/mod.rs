//! Random programs. Each part has its own seed, so that taking one away leaves the others much as they were.

mod atomic;
mod flow;
mod memory;
mod text;
mod ty;
mod value;

use std::fmt::Display;

use fastrand::Rng;
use isel_nodes::Type;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::Machine;
pub use text::{Operand, Text, atomic_name};
pub use ty::pick;
use ty::{Ty, Types};

/// The plan of a module. The last function is the kernel, and each may call those before it.
#[derive(Clone, Debug)]
pub struct Program {
    pub seed: u64,
    helpers: Vec<Function>,
    kernel: Function,
}

#[derive(Clone, Debug)]
struct Function {
    seed: u64,
    /// How many values go from block to block through phis.
    variables: usize,
    parameters: usize,
    entry: Vec<Step>,
    /// Each with the seed of its branch.
    blocks: Vec<(u64, Vec<Step>)>,
}

/// A seed, and the depth of the expressions.
type Step = (u64, u8);

pub fn programs() -> impl Strategy<Value = Program> {
    let seed = || any::<u64>().no_shrink();
    let steps = |most: usize| vec((seed(), 0..4u8), 0..=most);
    let function = |blocks: usize, entry: usize| {
        (seed(), 0..4usize, 0..5usize, steps(entry), vec((seed(), steps(2)), 0..=blocks)).prop_map(
            |(seed, variables, parameters, entry, blocks)| Function { seed, variables, parameters, entry, blocks },
        )
    };
    (seed(), vec(function(2, 2), 0..3), prop_oneof![15 => function(8, 8), 1 => function(30, 24)])
        .prop_map(|(seed, helpers, kernel)| Program { seed, helpers, kernel })
}

fn listed<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

#[derive(Clone)]
struct Parameter {
    ty: Ty,
    /// Its attributes, each with a space after it.
    attributes: String,
    /// The type that `byval` or `byref` names.
    pointee: Option<Ty>,
}

#[derive(Clone)]
struct Signature {
    name: String,
    result: Parameter,
    parameters: Vec<Parameter>,
    /// The types of the variable arguments that it reads.
    rest: Vec<Ty>,
}

struct Generator<'a> {
    machine: &'a Machine,
    types: Types,
    random: Rng,
    text: Text,
    /// What the current function does before its first step.
    prologue: Text,
    globals: String,
    callees: Vec<Signature>,
    /// The values that dominate this place.
    pool: Vec<Operand>,
    /// The current values of the function's variables.
    variables: Vec<Operand>,
    /// The spaces in which the function has filled its scratch memory.
    scratch: Vec<u32>,
    /// The bytes of input and of output that are taken.
    taken: [usize; 2],
}

impl Program {
    pub fn text(&self, machine: &Machine) -> String {
        let mut generator = Generator {
            machine,
            types: Types { has_doubles: !machine.is_r600() },
            random: Rng::with_seed(self.seed),
            text: Text::default(),
            prologue: Text::default(),
            globals: String::new(),
            callees: vec![],
            pool: vec![],
            variables: vec![],
            scratch: vec![],
            taken: [0; 2],
        };
        let helpers: String = self.helpers.iter().map(|helper| generator.function(helper, false)).collect();
        let kernel = generator.function(&self.kernel, true);
        generator.globals + &helpers + &kernel + attributes(machine)
    }
}

/// The group `#0`, which each function must name.
fn attributes(machine: &Machine) -> &'static str {
    match machine.flushes() {
        true => "attributes #0 = { \"denormal-fp-math-f32\"=\"preserve-sign,preserve-sign\" }\n",
        false => "attributes #0 = { nounwind }\n",
    }
}

/// The calling convention of kernels.
pub fn convention(machine: &Machine) -> &'static str {
    if machine.is_r600() { "amdgpu_kernel" } else { "ptx_kernel" }
}

impl Generator<'_> {
    fn one_in(&mut self, count: u8) -> bool {
        self.random.u8(..count) == 0
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        pick(&mut self.random, options)
    }

    fn any_type(&mut self) -> Ty {
        // A type that is at hand makes steps depend on each other.
        let known: Vec<Ty> = self.pool.iter().chain(&self.variables).map(|value| value.ty.clone()).collect();
        let (fresh, choice) = (self.types.any(&mut self.random), self.random.usize(..64));
        let reused = known.get(choice % known.len().max(1)).filter(|ty| choice < 24 && !ty.primitive().is_pointer());
        reused.cloned().unwrap_or(fresh)
    }

    /// The type of a variable or a parameter.
    fn carried_type(&mut self) -> Ty {
        if self.one_in(5) { Type::pointer(self.space(true)).into() } else { self.types.any(&mut self.random) }
    }

    fn step(&mut self, (seed, depth): Step) {
        self.random = Rng::with_seed(seed);
        match self.random.u8(..20) {
            0..3 if !self.variables.is_empty() => {
                let at = self.random.usize(..self.variables.len());
                self.variables[at] = self.value(&self.variables[at].ty.clone(), depth);
            }
            3 | 4 if !self.callees.is_empty() => self.call(depth),
            5..10 => self.effect(depth),
            _ => {
                let ty = self.any_type();
                let value = self.value(&ty, depth.max(1));
                self.keep(value);
            }
        }
    }

    /// Stores a value as output, and lets later steps use it.
    fn keep(&mut self, value: Operand) {
        self.output(&value);
        self.pool.push(value);
    }

    fn call(&mut self, depth: u8) {
        let callee = pick(&mut self.random, &self.callees);
        let mut arguments = vec!["ptr addrspace(1) %buffer, ptr addrspace(1) %own, i32 %thread".to_string()];
        let mut copied = vec![];
        for parameter in &callee.parameters {
            let value = match &parameter.pointee {
                Some(ty) => self.value(ty, depth.min(1)),
                None => self.value(&parameter.ty, depth.min(1)),
            };
            let value = if parameter.pointee.is_some() { self.spill(&value) } else { value };
            copied.extend(parameter.pointee.clone().map(|ty| (value.clone(), ty)));
            arguments.push(format!("{} {}{}", value.ty, parameter.attributes, value.text));
        }
        arguments.extend(callee.rest.iter().map(|ty| self.value(ty, 0).to_string()));
        let mut target = Operand::new(Type::PTR, &callee.name);
        if !self.machine.is_r600() && self.one_in(4) {
            let table = self.global(1, &format!("[2 x ptr] [ptr null, {target}]"), 8);
            let entry = self.text.offset(&table, 8);
            target = self.text.put(Type::PTR, format_args!("load ptr, {entry}"));
        }
        let fixed = callee.parameters.iter().map(|parameter| format!(", {}", parameter.ty)).collect::<String>();
        let shape = if callee.rest.is_empty() {
            String::new()
        } else {
            format!("(ptr addrspace(1), ptr addrspace(1), i32{fixed}, ...) ")
        };
        let Parameter { ty, attributes, .. } = callee.result;
        let result = self
            .text
            .put(ty.clone(), format_args!("call {attributes}{ty} {shape}{}({})", target.text, listed(arguments)));
        self.keep(result);
        // The callee may have written its own copies of these.
        copied.iter().for_each(|(slot, ty)| self.show(slot, ty));
    }
}
