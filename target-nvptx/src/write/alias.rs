//! Other names for functions. An alias of a variable is replaced by its address wherever it is used.

use isel_backend::{Append, Pipeline};
use isel_ir::{Error, GlobalKind, Linkage, Result};

use super::function;
use crate::Nvptx;
use crate::description::feature;

/// Declares each alias in `head`, and defines it in `bodies`.
pub(super) fn all(target: &Nvptx, is_used: &mut [bool], head: &mut Vec<u8>, bodies: &mut Vec<u8>) -> Result<()> {
    let module = target.module;
    let is_strong = |index: usize| matches!(module.globals[index].linkage, Linkage::External | Linkage::Internal);
    for (index, global) in
        module.globals.iter().enumerate().filter(|(_, global)| matches!(global.kind, GlobalKind::Alias(_)))
    {
        let aliasee = match target.module.aliasee(index) {
            _ if global.is_from_library && !is_used[index] => continue,
            Some(aliasee) if module.function(aliasee).is_some_and(|function| function.has_body()) => aliasee,
            Some(_) => return Err(Error::invalid(global.place, "an alias must name a function that is defined")),
            None if global.linkage == Linkage::Internal => continue,
            None => {
                return Err(Error::unsupported(
                    global.place,
                    "PTX cannot export a second name for a variable; make this alias internal",
                ));
            }
        };
        function::declaration(target, index, aliasee, head)?;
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
            let mut pipeline = Pipeline::new(module, target);
            pipeline.math = Some(super::LIBDEVICE);
            let (lowered, code) = pipeline.compile(aliasee)?;
            code.globals().for_each(|global| is_used[global] = true);
            function::definition_as(target, index, aliasee, lowered, code, bodies)?;
        }
    }
    Ok(())
}
