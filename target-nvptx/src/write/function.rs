//! The header and the body of a function.

use isel_backend::{Append, Pipeline, Symbol, Syntax, print};
use isel_ir::{Error, Result};

use super::{lines, linkage};
use crate::Nvptx;
use crate::description::{DESCRIPTION, feature};
use crate::names::Own;

/// Each directive of a kernel, the attribute that asks for it, and the annotations that used to.
const BOUNDS: [(&str, &str, &[&str]); 6] = [
    (".reqntid", "reqntid", &["reqntidx", "reqntidy", "reqntidz"]),
    (".maxntid", "maxntid", &["maxntidx", "maxntidy", "maxntidz"]),
    (".minnctapersm", "minctasm", &["minctasm"]),
    (".maxnreg", "maxnreg", &["maxnreg"]),
    (".reqnctapercluster", "cluster_dim", &["cluster_dim_x", "cluster_dim_y", "cluster_dim_z"]),
    (".maxclusterrank", "maxclusterrank", &["maxclusterrank"]),
];

/// Declares the global `name` with the signature of `function`.
pub(super) fn declaration(target: &Nvptx, name: usize, function: usize, out: &mut Vec<u8>) -> Result<()> {
    header(target, name, function, out).map(|()| out.extend(b";\n"))
}

/// Compiles the function at `index`, and defines the global `name` with its code.
pub(super) fn definition(
    target: &Nvptx,
    pipeline: &mut Pipeline,
    name: usize,
    index: usize,
    out: &mut Vec<u8>,
) -> Result<()> {
    let (lowered, code) = pipeline.compile_with_lines(index, |position, out| lines::position(target, position, out))?;
    header(target, name, index, out.text("\n"))?;
    if target.is_kernel(index) {
        bounds(target, index, out)?;
    }
    out.text("\n{\n");
    for (slot, number) in lowered.stack.iter().zip(0..) {
        out.text("\t.local .align ").number(slot.align).text(" .b8 ");
        target.names.symbol(Symbol::Stack(number), out);
        out.text("[").number(slot.size.max(1)).text("];\n");
    }
    for (class, &count) in
        DESCRIPTION.register_classes.iter().zip(&code.register_counts).filter(|(_, count)| **count > 1)
    {
        out.text("\t.reg ").text(class.declaration).text(" ").text(class.prefix).text("<").number(count).text(">;\n");
    }
    print(code, &DESCRIPTION, &target.names, out);
    out.text("}\n");
    Ok(())
}

fn header(target: &Nvptx, name: usize, index: usize, out: &mut Vec<u8>) -> Result<()> {
    let (global, is_kernel, signature) =
        (&target.module.globals[name], target.is_kernel(index), target.signature(index));
    let function =
        target.module.function(index).ok_or_else(|| Error::invalid(global.place, "this is not a function"))?;
    if is_kernel {
        let limit = if target.has(feature::HAS_LARGE_PARAMETERS) { 32764 } else { 4352 };
        if signature.result.is_some() || function.variadic {
            return Err(Error::invalid(global.place, "a kernel has no result and no variable arguments"));
        } else if signature.places().any(|place| place.offset + place.size > limit) {
            return Err(Error::limit(
                global.place,
                format!("a kernel's parameters take at most {limit} bytes on this target"),
            )
            .for_want_of(feature::HAS_LARGE_PARAMETERS & !target.settings.features()));
        }
    }
    out.text(linkage(global.linkage, function.has_body())).text(if is_kernel { ".entry " } else { ".func " });
    if let Some(slot) = signature.result {
        target.declare(slot, Some(Own::Result.symbol(0)), out.text("("));
        out.text(") ");
    }
    out.text(target.names.global(name)).text("(");
    for (position, &slot) in signature.parameters.iter().enumerate() {
        out.text(if position == 0 { "\n\t" } else { ",\n\t" });
        if is_kernel {
            target.declare_in_kernel(slot, index, position, out)?;
        } else {
            target.declare(slot, Some(Own::Parameter.symbol(position)), out);
        }
    }
    out.text(")");
    let may_say_so = !is_kernel && signature.result.is_none() && target.settings.ptx_version >= 64;
    if may_say_so && target.module.attribute(function, "noreturn").is_some() {
        out.text(" .noreturn");
    }
    Ok(())
}

fn bounds(target: &Nvptx, index: usize, out: &mut Vec<u8>) -> Result<()> {
    let has_clusters = target.has(feature::HAS_CLUSTERS);
    let mut last = "";
    if target
        .module
        .function(index)
        .is_some_and(|kernel| target.module.attribute(kernel, "nvvm.blocksareclusters").is_some())
    {
        target.require(
            feature::HAS_BLOCKS_AS_CLUSTERS,
            target.module.globals[index].place,
            "`nvvm.blocksareclusters`",
        )?;
        out.text("\n.blocksareclusters");
    }
    for (directive, name, old) in BOUNDS {
        let numbers = target.bounds(index, name, old)?;
        // ptxas refuses an upper bound beside an exact one.
        let is_implied = matches!((last, name), ("reqntid", "maxntid") | ("cluster_dim", "maxclusterrank"));
        if numbers.is_empty() || is_implied || name.contains("cluster") && !has_clusters {
            continue;
        } else if name == "cluster_dim" {
            out.text("\n.explicitcluster");
            if numbers[0] == 0 {
                continue;
            }
        }
        last = name;
        out.text("\n").text(directive);
        for (position, &number) in numbers.iter().enumerate() {
            out.text(if position == 0 { " " } else { ", " }).number(number);
        }
    }
    Ok(())
}
