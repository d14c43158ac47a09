//! Arguments, results and calls, as loads and stores in the parameter space.

use isel_backend::{
    Append, Builder, Call, Description, Features, Image, Location, Matching, MathLibrary, Symbol, Syntax, Target, Usage,
};
use isel_ir::{Body, Error, Function, GlobalKind, Linkage, Node, Parameter, Passing, Prototype, Result, Value};
use isel_nodes::{Op, Type};

use crate::description::{DESCRIPTION, Settings, feature, node};
use crate::names::Own;
use crate::options::show_version;
use crate::slots::{Signature, Slot};
use crate::{Nvptx, space};

impl Target for Nvptx<'_, '_> {
    fn description(&self) -> &'static Description {
        &DESCRIPTION
    }

    fn syntax(&self) -> Option<&dyn Syntax> {
        Some(&self.names)
    }

    fn chip(&self) -> String {
        format!("{} and PTX {}", self.chip, show_version(self.settings.ptx_version))
    }

    fn features(&self, function: &Function) -> Features {
        let mode =
            ["denormal-fp-math-f32", "denormal-fp-math"].iter().find_map(|key| self.module.attribute(function, key));
        let flush_denormals = mode.is_some_and(|mode| mode.starts_with(b"preserve-sign")).into();
        Settings { flush_denormals, ..self.settings }.features()
    }

    fn is_kernel(&self, global: usize) -> bool {
        Nvptx::is_kernel(self, global)
    }

    fn flat_space(&self) -> Option<u32> {
        (!self.options.is_opencl).then_some(space::GLOBAL)
    }

    fn parameter_space(&self) -> Option<u32> {
        Some(space::PARAM)
    }

    fn may_share(&self, space: u32, other: u32) -> bool {
        [space, other].iter().any(|space| [space::GENERIC, space::SHARED_CLUSTER].contains(space))
    }

    fn has_generic_space(&self) -> bool {
        true
    }

    fn byte_permutation(&self) -> Option<usize> {
        Some(node::PERMUTE)
    }

    fn has_virtual_registers(&self) -> bool {
        true
    }

    fn is_small_space(&self, space: u32) -> bool {
        [space::SHARED, space::CONSTANT, space::LOCAL, space::PARAM].contains(&space)
    }

    fn can_inline(&self, caller: &Function, callee: &Function) -> bool {
        // libdevice states no mode for denormals, and is meant to take that of its caller.
        let has = |key| self.module.attribute(callee, key).is_some();
        let adapts = self.module.is_in_library(callee)
            && has("alwaysinline")
            && !has("denormal-fp-math")
            && !has("denormal-fp-math-f32");
        adapts || self.features(caller) == self.features(callee)
    }

    fn optimises(&self) -> bool {
        !self.options.is_unoptimised
    }

    fn math_library(&self) -> Option<MathLibrary> {
        Some(MathLibrary { prefix: "__nv_", advice: "add `--link` with the path of libdevice" })
    }

    fn stack_space(&self) -> u32 {
        space::LOCAL
    }

    fn global_address(&self, builder: &mut Builder, index: usize) -> Result<Value> {
        let (global, symbol) = (&self.module.globals[index], Symbol::Global(index as u32));
        match global.kind {
            _ if global.name.starts_with(b"llvm.") => builder.refuse(format!("`@{}` has no address", global.shown())),
            GlobalKind::Alias(value) if self.module.aliasee(index).is_none() => {
                let [named] = Image::of(self.module, value)?.relocations[..] else {
                    return builder.refuse(format!("`@{}` is not the address of a global", global.shown()));
                };
                if self.module.function(named.global).is_some()
                    || matches!(self.module.globals[named.global].kind, GlobalKind::Alias(_))
                {
                    return builder.refuse(format!("`@{}` points into a function", global.shown()));
                }
                let address = self.global_address(builder, named.global)?;
                let address = builder.with(Op::Add, address, named.addend)?;
                builder.cast_address(address, self.module.globals[named.global].space, global.space)
            }
            GlobalKind::Variable(_) if global.space == space::GENERIC => {
                let address = builder.symbol(symbol, space::GLOBAL);
                builder.cast_address(address, space::GLOBAL, space::GENERIC)
            }
            _ => Ok(builder.symbol(symbol, global.space)),
        }
    }

    fn argument(&self, builder: &mut Builder, global: usize, index: usize, usage: Usage) -> Result<Value> {
        let (parameter, is_kernel) = (self.parameter(global, index + 1), self.is_kernel(global));
        let (slot, name) = (Slot::of(&parameter, is_kernel, builder.types), Own::Parameter.symbol(index));
        if parameter.passing.contains(Passing::BY_VALUE) {
            let from = slot_location(builder, slot, name);
            let is_grid_constant = is_kernel && self.is_grid_constant(global, index, &parameter);
            if parameter.ty.space() == space::PARAM || is_grid_constant && builder.has(feature::HAS_GENERIC_PARAMETERS)
            {
                return builder.cast_address(from.address, space::PARAM, parameter.ty.space());
            } else if parameter.ty == Type::PTR && usage <= if is_kernel { Usage::Reads } else { Usage::ReadsFields } {
                // Nothing will use the generic address.
                let unused = builder.undefined(Type::I64)?;
                return Ok(builder.known_space(from.address, space::PARAM, unused));
            }
            let address = if is_kernel {
                // A kernel's parameters cannot be written.
                let size = builder.types.layout(parameter.pointee).size;
                let copy = builder.stack_slot(size, slot.align());
                builder.copy_memory(Location::new(copy, space::LOCAL, slot.align()), from, size)?;
                copy
            } else {
                let ty = builder.types.data_layout.address(space::LOCAL);
                let node = if ty == Type::I32 { node::PARAMETER_ADDRESS_I32 } else { node::PARAMETER_ADDRESS_I64 };
                builder.intrinsic(node, ty, &[from.address])?
            };
            return builder.cast_address(address, space::LOCAL, parameter.ty.space());
        }
        let value = read_slot(builder, slot, name, parameter.ty)?;
        if is_kernel && parameter.ty == Type::PTR && !self.options.is_opencl {
            let global = builder.cast_address(value, space::GENERIC, space::GLOBAL)?;
            return Ok(builder.known_space(global, space::GLOBAL, value));
        }
        Ok(value)
    }

    fn give_result(&self, builder: &mut Builder, global: usize, value: Value) -> Result<()> {
        let result = self.parameter(global, 0);
        write_slot(builder, Slot::of(&result, false, builder.types), Own::Result.symbol(0), &result, value)
    }

    fn call(&self, builder: &mut Builder, call: &Call) -> Result<Value> {
        let callee = call.global.and_then(|global| self.module.aliasee(global));
        let mut parameters = call.prototype.parameters.to_vec();
        // An attribute counts whether the call or the callee states it.
        let declared =
            callee.and_then(|callee| self.module.function(callee)).map_or(&[][..], |callee| &callee.parameters);
        if declared.iter().map(|declared| declared.ty).eq(parameters.iter().map(|own| own.ty)) {
            for (own, declared) in parameters.iter_mut().zip(declared) {
                if !own.passing.contains(Passing::BY_VALUE) {
                    (own.pointee, own.align) = (declared.pointee, declared.align);
                }
                own.passing |= declared.passing;
            }
        }
        let own = Signature::of(Prototype { parameters: &parameters, ..call.prototype }, builder.types);
        if callee.is_some_and(|callee| self.is_kernel(callee)) {
            return Err(Error::invalid(builder.place, "a kernel cannot be called"));
        }
        // ptxas wants a direct call to match its callee exactly, so any other goes through a register.
        let direct =
            callee.map(|callee| (callee, self.signature(callee))).filter(|(_, theirs)| is_compatible(&own, theirs));
        let signature = direct.as_ref().map_or(&own, |(_, theirs)| theirs);
        let (fixed, rest) = call.arguments.split_at(call.prototype.parameters.len());
        let buffer = call.prototype.variadic.then(|| variadic_buffer(builder, call.rest, rest)).transpose()?;
        let pointer = Parameter { ty: Type::PTR, ..Parameter::default() };
        let arguments = parameters.iter().zip(fixed.iter().copied()).chain(buffer.map(|buffer| (&pointer, buffer)));

        builder.intrinsic(node::OPEN_CALL, Type::VOID, &[])?;
        let (mut names, mut result_name, returned) = (vec![], vec![], Own::CallResult.symbol(0));
        for (index, &slot) in signature.parameters.iter().enumerate() {
            self.declare_in_call(builder, slot, Own::Argument.symbol(index))?;
            self.names.symbol(Own::Argument.symbol(index), names.text(if index == 0 { "" } else { ", " }));
        }
        if let Some(slot) = signature.result {
            self.declare_in_call(builder, slot, returned)?;
            self.names.symbol(returned, result_name.text("("));
            result_name.text("), ");
        }
        for (index, (parameter, value)) in arguments.enumerate() {
            write_slot(builder, signature.parameters[index], Own::Argument.symbol(index), parameter, value)?;
        }
        let (result_name, names) = (builder.text(&result_name), builder.text(&names));
        if let Some((callee, _)) = direct {
            // A later link may replace a weak alias.
            let callee =
                call.global.filter(|&named| self.module.globals[named].linkage == Linkage::Weak).unwrap_or(callee);
            let callee = builder.symbol(Symbol::Global(callee as u32), space::GENERIC);
            builder.intrinsic(node::CALL, Type::VOID, &[result_name, callee, names])?;
        } else {
            let prototype = self.declare_prototype(builder, signature)?;
            builder.intrinsic(node::CALL_INDIRECT, Type::VOID, &[result_name, call.callee, names, prototype])?;
        }
        let result =
            signature.result.map(|slot| read_slot(builder, slot, returned, call.prototype.result.ty)).transpose()?;
        builder.intrinsic(node::CLOSE_CALL, Type::VOID, &[])?;
        Ok(result.unwrap_or(Value::NONE))
    }

    fn answer(&self, body: &Body, call: Value) -> Result<Option<i64>> {
        let (graph, module) = (&body.graph, self.module);
        let &[callee, argument] = graph.operands(call) else { return Ok(None) };
        let name = match graph[callee].op {
            Op::Bytes => graph.bytes(callee),
            _ => graph.global_behind(callee).map_or(&[][..], |global| &module.globals[global].name),
        };
        if !matches!(name, b"__nvvm_reflect" | b"__nvvm_reflect_ocl" | b"llvm.nvvm.reflect") || !graph[call].ty.is_int()
        {
            return Ok(None);
        }
        // NVVM's front ends cast the string's address with an intrinsic.
        let is_cast = |node: &Node| {
            node.op == Op::Intrinsic && DESCRIPTION.intrinsics.names.at(node.data as usize).starts_with("nvvm.ptr.")
        };
        let mut argument = graph.without_casts(argument);
        while is_cast(&graph[argument]) {
            argument = graph.without_casts(graph.operands(argument)[0]);
        }
        let string = graph.global_behind(argument).and_then(|global| match &module.globals[global].kind {
            GlobalKind::Variable(variable) => {
                variable.initializer.filter(|&text| module.constants[text].op == Op::Bytes)
            }
            _ => None,
        });
        let string =
            string.ok_or_else(|| Error::invalid(graph[call].place, "`__nvvm_reflect` takes a constant string"))?;
        Ok(Some(match module.constants.bytes(string).split(|&byte| byte == 0).next() {
            Some(b"__CUDA_ARCH") => 10 * self.settings.sm_version as i64,
            Some(b"__CUDA_FTZ") => module.flag("nvvm-reflect-ftz").unwrap_or(0) as i64,
            _ => 0,
        }))
    }
}

impl Nvptx<'_, '_> {
    fn declare_in_call(&self, builder: &mut Builder, slot: Slot, name: Symbol) -> Result<Value> {
        let mut text = vec![];
        self.declare(slot, Some(name), &mut text);
        let text = builder.text(&text);
        builder.intrinsic(node::DECLARE, Type::VOID, &[text])
    }

    fn declare_prototype(&self, builder: &mut Builder, signature: &Signature) -> Result<Value> {
        let mut text = vec![];
        if let Some(slot) = signature.result {
            self.declare(slot, None, text.text("("));
            text.text(") ");
        }
        text.text("_ (");
        for (index, &slot) in signature.parameters.iter().enumerate() {
            self.declare(slot, None, text.text(if index == 0 { "" } else { ", " }));
        }
        let name = builder.symbol(Own::Prototype.symbol(builder.graph().next().index()), space::GENERIC);
        let text = builder.text(text.text(")"));
        builder.intrinsic(node::DECLARE_PROTOTYPE, Type::VOID, &[name, text]).map(|_| name)
    }
}

/// Whether a call can use the callee's slots: they differ at most in alignment.
fn is_compatible(own: &Signature, theirs: &Signature) -> bool {
    let fits = |(own, theirs): (&Slot, &Slot)| match (own, theirs) {
        (Slot::Bytes { size, .. }, Slot::Bytes { size: other, .. }) => size == other,
        _ => own == theirs,
    };
    (own.result.is_some(), own.parameters.len()) == (theirs.result.is_some(), theirs.parameters.len())
        && own.result.iter().zip(&theirs.result).chain(own.parameters.iter().zip(&theirs.parameters)).all(fits)
}

fn slot_location(builder: &mut Builder, slot: Slot, name: Symbol) -> Location {
    Location::new(builder.symbol(name, space::PARAM), space::PARAM, slot.align())
}

fn read_slot(builder: &mut Builder, slot: Slot, name: Symbol, ty: Type) -> Result<Value> {
    let (location, ty) = (slot_location(builder, slot, name), builder.numeric(ty));
    let Slot::Scalar(widened) = slot else { return builder.load(ty, location) };
    builder.load(widened, location).and_then(|value| builder.resize(Op::AnyExt, value, ty))
}

fn write_slot(builder: &mut Builder, slot: Slot, name: Symbol, parameter: &Parameter, value: Value) -> Result<()> {
    let location = slot_location(builder, slot, name);
    let Slot::Scalar(widened) = slot else { return pass_in_memory(builder, parameter, value, location) };
    let extension = match parameter.passing {
        passing if passing.contains(Passing::SIGN_EXTEND) => Op::SExt,
        passing if passing.contains(Passing::ZERO_EXTEND) => Op::ZExt,
        _ => Op::AnyExt,
    };
    builder.resize(extension, value, widened).and_then(|value| builder.store(value, location))
}

/// Stores an argument, or copies what a `byval` one points at.
fn pass_in_memory(builder: &mut Builder, parameter: &Parameter, value: Value, to: Location) -> Result<()> {
    if !parameter.passing.contains(Passing::BY_VALUE) {
        return builder.store(value, to);
    }
    let layout = parameter.pointee_layout(builder.types);
    builder.copy_memory(to, Location::new(value, parameter.ty.space(), layout.align), layout.size)
}

/// Puts the variable arguments on the stack, each at its own alignment, and gives their generic address.
fn variadic_buffer(builder: &mut Builder, parameters: &[Parameter], values: &[Value]) -> Result<Value> {
    let (mut size, mut align, mut offsets) = (0u64, 8, vec![]);
    for parameter in parameters {
        let layout = builder.types.layout(if parameter.passing.contains(Passing::BY_VALUE) {
            parameter.pointee
        } else {
            parameter.ty
        });
        offsets.push(size.next_multiple_of(layout.align));
        (size, align) = (size.next_multiple_of(layout.align) + layout.size, align.max(layout.align));
    }
    let buffer = Location::new(builder.stack_slot(size, align), space::LOCAL, align);
    for ((parameter, &value), offset) in parameters.iter().zip(values).zip(offsets) {
        builder.offset(buffer, offset).and_then(|to| pass_in_memory(builder, parameter, value, to))?;
    }
    builder.cast_address(buffer.address, space::LOCAL, space::GENERIC)
}
