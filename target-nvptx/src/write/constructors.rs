//! Constructors and destructors, in the form that LLVM's run-time libraries load.
//!
//! Each is a constant whose name ends in its priority. The loader sorts them into an array, stores its bounds in
//! `__init_array_start` and `__init_array_end`, and launches `nvptx$device$init`; likewise for `fini`.

use isel_backend::{Append, Pipeline};
use isel_ir::{Environment, Error, GlobalKind, Module, Result};

use super::{Declarations, function};
use crate::Nvptx;
use crate::annotations::Annotations;
use crate::names::{Names, fingerprint};

/// Each list, its word in the names, and the kernel that calls its functions.
const LISTS: [(&str, &str, &str); 2] =
    [("llvm.global_ctors", "init", include_str!("init.ll")), ("llvm.global_dtors", "fini", include_str!("fini.ll"))];

pub(super) fn all(target: &Nvptx, declarations: &mut Declarations, out: &mut Vec<u8>) -> Result<()> {
    let (module, constants) = (target.module, &target.module.constants);
    for (name, word, kernel) in LISTS {
        let Some(list) = module.find(name).map(|index| &module.globals[index]) else { continue };
        let GlobalKind::Variable(variable) = &list.kind else { continue };
        let (entries, stamp) =
            (variable.initializer.map_or(&[][..], |entries| constants.operands(entries)), fingerprint(module));
        for (&entry, position) in entries.iter().zip(0..) {
            let malformed = || Error::invalid(list.place, "each entry is a priority and a function");
            let (priority, function) = match *constants.operands(entry) {
                [priority, function, ..] if constants.constant(function) != Some(0) => (priority, function),
                _ if module.types.is_struct(constants[entry].ty) && module.types.length(constants[entry].ty) > 1 => {
                    continue;
                }
                _ => return Err(malformed()),
            };
            let function = constants.global_behind(function).filter(|&function| module.aliasee(function).is_some());
            let (priority, function) = constants.constant(priority).zip(function).ok_or_else(malformed)?;
            declarations.add(&[function], out)?;
            let function = target.names.global(function);
            out.text(".visible .const .align 8 .u64 __").text(word).text("_array_object_").text(function).text("_");
            out.hex(stamp.wrapping_add(position), 16).text("_").number(priority).text(" = ").text(function).text(";\n");
        }
        if !entries.is_empty() && module.find(&format!("nvptx$device${word}")).is_none() {
            support(target, kernel, out)?;
        }
    }
    Ok(())
}

/// Writes the variables and the one kernel of a module of our own.
fn support(outer: &Nvptx, text: &str, out: &mut Vec<u8>) -> Result<()> {
    let mut module = Module::read(text.as_bytes())?;
    module.bind(Environment::default())?;
    let (module, &Nvptx { options, chip, settings, .. }) = (&module, outer);
    let target =
        Nvptx { module, options, chip, settings, annotations: Annotations::new(module), names: Names::new(module) };
    Declarations::new(&target).of_program(out)?;
    let kernel = module.globals.len() - 1;
    function::definition(&target, &mut Pipeline::new(module, &target), kernel, kernel, out)
}
