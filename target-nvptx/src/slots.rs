//! How each parameter and result is declared. These are llc's rules, so our code links with its code.

use isel_backend::{Append, KernelParameter, Symbol, Syntax};
use isel_ir::{Parameter, Passing, Prototype, Result, Types};
use isel_nodes::Type;

use crate::description::feature;
use crate::names::Own;
use crate::{Nvptx, space};

/// The most alignment that ptxas gives a function's parameter.
const MAX_ALIGN: u64 = 128;

/// The annotations that make a kernel's parameter a handle, and of what.
const HANDLES: [(&str, &str); 4] =
    [("rdoimage", ".texref"), ("wroimage", ".surfref"), ("rdwrimage", ".surfref"), ("sampler", ".samplerref")];

/// A variable in the parameter space.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Slot {
    /// An integer, a float or a pointer, widened to this type.
    Scalar(Type),
    Bytes {
        size: u64,
        align: u64,
    },
}

impl Slot {
    pub fn of(parameter: &Parameter, is_kernel: bool, types: &Types) -> Slot {
        let is_by_value = parameter.passing.contains(Passing::BY_VALUE);
        let ty = if is_by_value { parameter.pointee } else { types.data_layout.numeric(parameter.ty) };
        let layout = types.layout(ty);
        match ty {
            Type::F32 | Type::F64 if !is_by_value => Slot::Scalar(ty),
            _ if !is_by_value && ty.is_int() && ty.bits() <= 64 => {
                Slot::Scalar(Type::int(ty.bits().next_power_of_two().max(if is_kernel { 8 } else { 32 })))
            }
            _ => {
                let stated = parameter.stack_align.max(if is_by_value { parameter.align } else { 0 });
                let align = layout.align.min(MAX_ALIGN).max(stated);
                // PTX has no empty arrays.
                Slot::Bytes { size: layout.size.max(1), align: if is_kernel { align } else { align.min(MAX_ALIGN) } }
            }
        }
    }

    pub fn align(self) -> u64 {
        match self {
            Slot::Scalar(ty) => (ty.bits() / 8).into(),
            Slot::Bytes { align, .. } => align,
        }
    }
}

/// The slots of a function or a call. Variable arguments are one more pointer.
#[derive(PartialEq, Eq)]
pub(crate) struct Signature {
    pub result: Option<Slot>,
    pub parameters: Vec<Slot>,
}

impl Signature {
    /// Where each of a kernel's parameters is in the buffer of arguments.
    pub fn places(&self) -> impl Iterator<Item = KernelParameter> {
        self.parameters.iter().scan(0, |end: &mut u64, &slot| {
            let (align, size) = (slot.align(), if let Slot::Bytes { size, .. } = slot { size } else { slot.align() });
            *end = end.next_multiple_of(align) + size;
            Some(KernelParameter { offset: *end - size, size, align })
        })
    }

    pub fn of(prototype: Prototype, types: &Types) -> Signature {
        let parameters = prototype.parameters.iter().map(|parameter| Slot::of(parameter, false, types));
        Signature {
            result: (prototype.result.ty != Type::VOID).then(|| Slot::of(&prototype.result, false, types)),
            parameters: parameters.chain(prototype.variadic.then_some(Slot::Scalar(Type::I64))).collect(),
        }
    }
}

impl Nvptx<'_, '_> {
    /// A function's result for position 0, and then its parameters, with the alignments that annotations give.
    pub(crate) fn parameter(&self, global: usize, position: usize) -> Parameter {
        let function = self.module.function(global);
        let stated = function.and_then(|function| {
            if position == 0 { Some(&function.result) } else { function.parameters.get(position - 1) }
        });
        let mut parameter = stated.copied().unwrap_or(Parameter { ty: Type::PTR, ..Parameter::default() });
        for packed in self.annotations.values(global, "align").filter(|packed| packed >> 16 == position as u64) {
            parameter.stack_align = (packed & 0xffff).next_power_of_two();
        }
        parameter
    }

    pub(crate) fn signature(&self, global: usize) -> Signature {
        let (types, is_kernel) = (&self.module.types, self.is_kernel(global));
        let count = self
            .module
            .function(global)
            .map_or(0, |function| function.parameters.len() + usize::from(function.variadic));
        let result = Some(self.parameter(global, 0)).filter(|result| result.ty != Type::VOID);
        Signature {
            result: result.map(|result| Slot::of(&result, false, types)),
            parameters: (1..=count)
                .map(|position| Slot::of(&self.parameter(global, position), is_kernel, types))
                .collect(),
        }
    }

    /// Writes `.param …` for a slot. One with no name belongs to a prototype.
    pub(crate) fn declare(&self, slot: Slot, name: Option<Symbol>, out: &mut Vec<u8>) {
        match slot {
            Slot::Scalar(ty) => out.text(".param .b").number(ty.bits()).text(" "),
            Slot::Bytes { align, .. } => out.text(".param .align ").number(align).text(" .b8 "),
        };
        match name {
            Some(name) => self.names.symbol(name, out),
            None => out.push(b'_'),
        }
        if let Slot::Bytes { size, .. } = slot {
            out.text("[").number(size).text("]");
        }
    }

    /// A kernel's scalars keep their types, and its pointers tell ptxas what they point at.
    pub(crate) fn declare_in_kernel(&self, slot: Slot, global: usize, index: usize, out: &mut Vec<u8>) -> Result<()> {
        let (name, parameter) = (Own::Parameter.symbol(index), self.parameter(global, index + 1));
        let Slot::Scalar(ty) = slot else {
            self.declare(slot, Some(name), out);
            return Ok(());
        };
        out.text(if ty.is_float() { ".param .f" } else { ".param .u" }).number(ty.bits());
        let is_marked = |key| self.annotations.values(global, key).any(|position| position == index as u64);
        if let Some((_, kind)) = HANDLES.iter().find(|handle| is_marked(handle.0)) {
            self.require(feature::HAS_HANDLE_PARAMETERS, self.module.globals[global].place, "an image or a sampler")?;
            out.text(" .ptr ").text(kind);
        } else if parameter.ty.is_pointer() {
            let space = space::directive(parameter.ty.space()).filter(|_| parameter.ty != Type::PTR);
            out.text(" .ptr").text(space.map_or(String::new(), |space| format!(" {space}")));
            out.text(" .align ").number(parameter.align.max(1));
        }
        self.names.symbol(name, out.text(" "));
        Ok(())
    }
}
