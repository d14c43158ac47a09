//! Kernel arguments, and the addresses of variables.

use std::cell::{OnceCell, RefCell};

use isel_backend::{Builder, Call, Description, Features, KernelParameter, Location, Symbol, Target, Usage};
use isel_ir::{Body, Error, Function, Global, GlobalKind, Module, Parameter, Passing, Result, Types, Value, Variable};
use isel_nodes::{Op, Type};
use rustc_hash::FxHashMap;

use crate::Chip;
use crate::description::exported::{CONSTANT_SPACE, GLOBAL_SPACE, INPUT_SPACE, LOCAL_SPACE, PRIVATE_SPACE};
use crate::description::{DESCRIPTION, Settings, node};
use crate::stored::{Stored, has_linked_tables, may_come_from_host};

/// The numbers of groups, the global size and the local size come before the arguments.
const HEADER_BYTES: u64 = 36;
/// How the names of the intrinsics for images and shaders start.
const GRAPHICS: [&str; 8] = [
    "llvm.r600.tex",
    "llvm.r600.tx",
    "llvm.r600.dd",
    "llvm.r600.cube",
    "llvm.r600.kill",
    "llvm.r600.store.",
    "llvm.r600.rat.",
    "llvm.OpenCL.",
];

/// Where one kernel's data lies.
#[derive(Default)]
pub(crate) struct Frame {
    /// Their offsets count from the end of the header.
    pub parameters: Vec<KernelParameter>,
    implicit_arguments: u64,
    locals: FxHashMap<usize, u64>,
    pub local_bytes: u64,
    pub private_bytes: u64,
    pub packs_private: bool,
}

/// The target, set up for one module.
pub(crate) struct R600<'m, 'a> {
    module: &'m Module<'a>,
    pub chip: Chip,
    /// That of the kernel that is being compiled.
    pub frame: RefCell<Frame>,
    has_linked_tables: OnceCell<bool>,
}

impl<'m, 'a> R600<'m, 'a> {
    pub fn new(module: &'m Module<'a>, chip: Chip) -> Self {
        R600 { module, chip, frame: RefCell::default(), has_linked_tables: OnceCell::new() }
    }

    pub fn start_kernel(&self, global: usize, packs_private: bool) {
        let (mut parameters, mut end) = (vec![], 0u64);
        for parameter in self.parameters(global) {
            let (size, align) = self.room_for(parameter);
            // Arguments are aligned from the first of them, not from the start of the buffer.
            let offset = end.next_multiple_of(align);
            parameters.push(KernelParameter { offset, size, align });
            end = (offset + size).min(u32::MAX.into());
        }
        let implicit_arguments = HEADER_BYTES + end.next_multiple_of(4);
        self.frame.replace(Frame { parameters, implicit_arguments, packs_private, ..Frame::default() });
    }

    fn parameters(&self, global: usize) -> &[Parameter] {
        self.module.function(global).map_or(&[], |function| &function.parameters)
    }

    pub fn stored_pointers(&self, global: usize, (body, types): (&Body, &Types)) -> Stored {
        Stored {
            in_tables: *self.has_linked_tables.get_or_init(|| has_linked_tables(self.module)),
            from_host: may_come_from_host(self.parameters(global), body, types),
        }
    }

    /// The size and the alignment of an argument.
    fn room_for(&self, parameter: &Parameter) -> (u64, u64) {
        let types = &self.module.types;
        let layout = if is_in_place(parameter) { parameter.pointee_layout(types) } else { types.layout(parameter.ty) };
        (layout.size, layout.align)
    }

    fn local_address(&self, builder: &mut Builder, index: usize, variable: &Variable) -> Result<Value> {
        let (name, layout) = (self.module.globals[index].shown(), self.module.types.layout(variable.ty));
        let is_undefined = |value: Value| self.module.constants[value].flags.contains(isel_nodes::Flags::UNDEFINED);
        match variable.initializer {
            Some(value) if !is_undefined(value) => {
                return builder.refuse(format!("`@{name}` is in local memory, which cannot have an initialiser"));
            }
            None if layout.size == 0 => {
                return builder.refuse(format!("`@{name}` has no size; pass local memory of any size as an argument"));
            }
            _ => {}
        }
        let Frame { locals, local_bytes, .. } = &mut *self.frame.borrow_mut();
        let address = *locals.entry(index).or_insert_with(|| {
            let address = local_bytes.next_multiple_of(variable.align.max(layout.align));
            *local_bytes = address + layout.size;
            address
        });
        let limit = 4 * self.chip.settings.local_words;
        if *local_bytes > limit {
            return builder
                .refuse(format!("with `@{name}`, local memory takes {local_bytes} bytes; there are {limit}"));
        }
        builder.int(Type::I32, address as i64)
    }
}

pub(crate) fn is_in_place(parameter: &Parameter) -> bool {
    parameter.passing.intersects(Passing::BY_VALUE | Passing::BY_REFERENCE)
}

/// The type of what the input holds for an argument.
pub(crate) fn held_type(parameter: &Parameter) -> Type {
    if is_in_place(parameter) { parameter.pointee } else { parameter.ty }
}

/// Whether a global is kept in `.text`.
pub(crate) fn is_table(global: &Global) -> bool {
    global.space == CONSTANT_SPACE && matches!(global.kind, GlobalKind::Variable(_))
}

impl Target for R600<'_, '_> {
    fn description(&self) -> &'static Description {
        &DESCRIPTION
    }

    fn chip(&self) -> String {
        self.chip.name.into()
    }

    fn features(&self, _: &Function) -> Features {
        Settings { packs_private: self.frame.borrow().packs_private.into(), ..self.chip.settings }.features()
    }

    fn stack_space(&self) -> u32 {
        PRIVATE_SPACE
    }

    fn is_kernel(&self, global: usize) -> bool {
        self.module.function(global).is_some_and(|function| function.is_kernel)
    }

    fn may_share(&self, space: u32, other: u32) -> bool {
        space == other || [space, other].iter().all(|each| [GLOBAL_SPACE, CONSTANT_SPACE].contains(each))
    }

    fn run_alignment(&self, bytes: u64) -> u64 {
        bytes.min(4)
    }

    fn has_calls(&self) -> bool {
        false
    }

    fn place_stack_slot(&self, size: u64, align: u64) -> Option<u64> {
        let end = &mut self.frame.borrow_mut().private_bytes;
        let address = end.next_multiple_of(align.max(4));
        *end = (address + size).min(u32::MAX.into());
        Some(address)
    }

    fn global_address(&self, builder: &mut Builder, index: usize) -> Result<Value> {
        let global = &self.module.globals[index];
        match &global.kind {
            GlobalKind::Variable(variable) if global.space == LOCAL_SPACE => {
                self.local_address(builder, index, variable)
            }
            GlobalKind::Variable(_) if is_table(global) => {
                Ok(builder.symbol(Symbol::Global(index as u32), global.space))
            }
            GlobalKind::Variable(_) => builder.refuse(format!(
                "`@{}` is in address space {}; there are no writable globals, only local (3) and constant (4) ones",
                global.shown(),
                global.space
            )),
            // The call that follows is refused. Any other use is, when the code is imported.
            _ => Ok(builder.symbol(Symbol::Own(0, index as u32), global.space)),
        }
    }

    fn argument(&self, builder: &mut Builder, global: usize, index: usize, _: Usage) -> Result<Value> {
        let Some(parameter) = self.parameters(global).get(index) else {
            return builder.refuse("a kernel cannot have variable arguments");
        };
        let KernelParameter { offset, size, align } = self.frame.borrow().parameters[index];
        let offset = HEADER_BYTES + offset;
        if offset + size > u32::MAX.into() {
            return builder.refuse("the arguments take 4 GiB or more, and an address has 32 bits");
        }
        let address = builder.int(Type::I32, offset as i64)?;
        let location = Location::new(address, INPUT_SPACE, 1 << offset.trailing_zeros());
        match parameter.ty.is_pointer().then(|| parameter.ty.space()) {
            Some(space) if is_in_place(parameter) => match space {
                INPUT_SPACE => Ok(address),
                CONSTANT_SPACE => builder.intrinsic(node::IN_INPUT, Type::I32, &[address]),
                PRIVATE_SPACE => {
                    let copy = builder.stack_slot(size, align);
                    builder.copy_memory(Location::new(copy, space, align.max(4)), location, size).map(|()| copy)
                }
                _ => builder.refuse("a `byref` or `byval` argument must be in constant (4) or private (5) memory"),
            },
            Some(CONSTANT_SPACE) => {
                let pointer = builder.load(Type::I32, location)?;
                builder.intrinsic(node::IN_GLOBAL, Type::I32, &[pointer])
            }
            _ => builder.load(builder.numeric(parameter.ty), location),
        }
    }

    fn give_result(&self, builder: &mut Builder, _: usize, _: Value) -> Result<()> {
        builder.refuse("a kernel cannot return a value")
    }

    fn call(&self, builder: &mut Builder, call: &Call) -> Result<Value> {
        let callee =
            call.global.and_then(|index| Some((self.module.globals[index].shown(), self.module.function(index)?)));
        let cause = match callee {
            None => "this call is indirect".into(),
            Some((name, function)) if !function.has_body() => format!("`@{name}` is only declared"),
            Some((name, _)) => format!("`@{name}` is recursive, variadic, or called with other types than it has"),
        };
        builder.refuse(format!("{cause}; the hardware has no calls, so every call must be inlined"))
    }

    fn answer(&self, body: &Body, call: Value) -> Result<Option<i64>> {
        let graph = &body.graph;
        let name = if graph[call].op == Op::UnknownIntrinsic { graph.bytes(graph.operand(call, 0)) } else { &[] };
        if GRAPHICS.iter().any(|prefix| name.starts_with(prefix.as_bytes())) {
            let message = format!("`{}` is for images or graphics, which are not supported", name.escape_ascii());
            return Err(Error::unsupported(graph[call].place, message));
        }
        let is_implicit = name == b"llvm.r600.implicitarg.ptr" && graph[call].ty == Type::pointer(INPUT_SPACE);
        Ok(is_implicit.then(|| self.frame.borrow().implicit_arguments as i64))
    }
}
