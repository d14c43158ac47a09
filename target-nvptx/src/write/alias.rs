//! Other names for functions. An alias of a variable is replaced by its address wherever it is used.

use isel_backend::{Append, Pipeline};
use isel_ir::{Error, GlobalKind, Linkage, Result};

use super::function;
use crate::Nvptx;
use crate::description::feature;

pub(super) fn declaration(target: &Nvptx, index: usize, out: &mut Vec<u8>) -> Result<()> {
    let (module, global) = (target.module, &target.module.globals[index]);
    match module.aliasee(index) {
        Some(aliasee) if module.function(aliasee).is_some_and(|function| function.has_body()) => {
            function::declaration(target, index, aliasee, out)
        }
        Some(_) => Err(Error::invalid(global.place, "an alias must name a function that is defined")),
        None if global.linkage == Linkage::Internal => Ok(()),
        None => Err(Error::unsupported(
            global.place,
            "PTX cannot export a second name for a variable; make this alias internal",
        )),
    }
}

/// Defines each alias that has been declared, after the functions.
pub(super) fn definitions(target: &Nvptx, is_declared: &[bool], bodies: &mut Vec<u8>) -> Result<()> {
    let module = target.module;
    let is_strong = |index: usize| matches!(module.globals[index].linkage, Linkage::External | Linkage::Internal);
    for (index, global) in module.globals.iter().enumerate() {
        let is_wanted = is_declared[index] && matches!(global.kind, GlobalKind::Alias(_));
        let Some(aliasee) = is_wanted.then(|| module.aliasee(index)).flatten() else { continue };
        if is_strong(index) && is_strong(aliasee) && !target.is_kernel(aliasee) {
            target.require(feature::HAS_ALIASES, global.place, "an alias")?;
            bodies
                .text(".alias ")
                .text(target.names.global(index))
                .text(", ")
                .text(target.names.global(aliasee))
                .text(";\n");
        } else {
            // `.alias` takes no kernel and nothing weak, so this name gets the code too.
            function::definition(target, &mut Pipeline::new(module, target), index, aliasee, bodies)?;
        }
    }
    Ok(())
}
