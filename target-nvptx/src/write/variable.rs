//! Global variables, each after those that its initialiser names.

use isel_backend::{Append, Image, Relocation};
use isel_ir::{Error, GlobalKind, Linkage, Result, Variable};

use super::linkage;
use crate::description::feature;
use crate::{Nvptx, space};

/// The annotations that make a variable a handle, and of what.
const HANDLES: [(&str, &str); 3] = [("texture", ".texref"), ("surface", ".surfref"), ("sampler", ".samplerref")];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    Waiting,
    /// Its dependencies are being written.
    Open,
    Declared,
    Written,
}

/// Writes `root` if it is a variable that is still waiting, and adds the globals that initialisers name to `named`.
pub(super) fn with_dependencies(
    target: &Nvptx,
    root: usize,
    states: &mut [State],
    named: &mut Vec<usize>,
    out: &mut Vec<u8>,
) -> Result<()> {
    // Each open variable, with its image and how many of its relocations have been followed.
    let mut stack: Vec<(usize, &Variable, Image, usize)> = vec![];
    let mut next = Some(root);
    while let Some(index) = next {
        let global = &target.module.globals[index];
        match (&global.kind, states[index]) {
            _ if global.name.starts_with(b"llvm.") => {}
            (GlobalKind::Variable(variable), State::Waiting) => {
                let image = variable.initializer.map(|value| Image::of(target.module, value)).transpose()?;
                stack.push((index, variable, image.unwrap_or_default(), 0));
                states[index] = State::Open;
            }
            (GlobalKind::Variable(variable), State::Open) => {
                if let Some((_, _, image, _)) = stack.iter().rfind(|open| open.0 == index) {
                    declare(target, index, variable, image, false, out)?;
                }
                states[index] = State::Declared;
            }
            _ => {}
        }
        next = loop {
            let Some((index, variable, image, followed)) = stack.last_mut() else { break None };
            if let Some(relocation) = image.relocations.get(*followed) {
                *followed += 1;
                named.push(relocation.global);
                break Some(relocation.global);
            }
            declare(target, *index, variable, image, variable.initializer.is_some(), out)?;
            states[*index] = State::Written;
            stack.pop();
        };
    }
    Ok(())
}

fn declare(
    target: &Nvptx,
    index: usize,
    variable: &Variable,
    image: &Image,
    is_definition: bool,
    out: &mut Vec<u8>,
) -> Result<()> {
    let (global, layout) = (&target.module.globals[index], target.module.types.layout(variable.ty));
    let unsupported = |message: String| Error::unsupported(global.place, message);
    let directive = space::directive(global.space).filter(|_| global.space != space::LOCAL);
    let directive =
        directive.ok_or_else(|| unsupported(format!("a variable cannot be in address space {}", global.space)))?;
    if global.space == space::SHARED && !image.bytes.is_empty() {
        return Err(unsupported("a variable in shared memory cannot have an initial value".into()));
    }
    let is_common = global.linkage == Linkage::Common && directive == ".global" && target.settings.ptx_version >= 50;
    let visibility = if target.names.is_exported(index) { Linkage::External } else { global.linkage };
    out.text(if is_common { ".common " } else { linkage(visibility, is_definition) }).text(directive);
    let is_marked = |key| target.annotations.values(index, key).any(|value| value != 0);
    if let Some((key, kind)) = HANDLES.into_iter().find(|handle| is_marked(handle.0)) {
        out.text(" ").text(kind).text(" ").text(target.names.global(index));
        if key == "sampler" && is_definition {
            sampler(image.bytes.first().copied().unwrap_or(0), out);
        }
        out.text(";\n");
        return Ok(());
    }
    if is_marked("managed") {
        target.require(feature::HAS_MANAGED_VARIABLES, global.place, "a managed variable")?;
        out.text(" .attribute(.managed)");
    }
    let is_word = |relocation: &Relocation| relocation.bytes == 8 && relocation.offset.is_multiple_of(8);
    let has_words =
        !image.relocations.is_empty() && image.relocations.iter().all(is_word) && layout.size.is_multiple_of(8);
    let is_scalar = variable.ty.is_primitive() && layout.size <= 8 && (image.relocations.is_empty() || has_words);
    let unit = if is_scalar {
        layout.size
    } else if has_words {
        8
    } else {
        1
    };
    let align = variable.alignment(&target.module.types);
    out.text(" .align ")
        .number(align.max(unit))
        .text(" .u")
        .number(8 * unit)
        .text(" ")
        .text(target.names.global(index));
    match layout.size {
        _ if is_scalar => {}
        0 if variable.initializer.is_none() => out.extend(b"[]"),
        size => drop(out.text("[").number(size.max(1) / unit).text("]")),
    }
    if is_definition && !image.bytes.is_empty() {
        if unit == 1 && !image.relocations.is_empty() {
            target.require(feature::HAS_BYTE_MASKS, global.place, "an initialiser with an unaligned address")?;
        }
        out.text(if is_scalar { " = " } else { " = {" });
        contents(target, image, unit as usize, out).map_err(unsupported)?;
        out.text(if is_scalar { "" } else { "}" });
    }
    out.text(";\n");
    Ok(())
}

/// An OpenCL sampler is three bits of addressing, one that normalises coordinates, and two of filtering.
fn sampler(bits: u8, out: &mut Vec<u8>) {
    let addressing =
        ["wrap", "clamp_to_border", "clamp_to_edge", "wrap", "mirror"].get(usize::from(bits & 7)).unwrap_or(&"wrap");
    out.text(" = { ");
    for axis in 0..3 {
        out.text("addr_mode_").number(axis).text(" = ").text(addressing).text(", ");
    }
    out.text("filter_mode = ").text(if bits >> 4 & 3 == 1 { "linear" } else { "nearest" });
    out.text(if bits & 8 == 0 { ", force_unnormalized_coords = 1 }" } else { " }" });
}

fn contents(target: &Nvptx, image: &Image, unit: usize, out: &mut Vec<u8>) -> std::result::Result<(), String> {
    let mut relocations = image.relocations.iter().peekable();
    for (bytes, offset) in image.bytes.chunks(unit).zip((0u64..).step_by(unit)) {
        out.text(if offset == 0 { "" } else { ", " });
        relocations.next_if(|relocation| relocation.offset + relocation.bytes <= offset);
        match relocations.peek().filter(|relocation| relocation.offset <= offset) {
            // A mask picks one byte of the address.
            Some(relocation) if unit == 1 => {
                address(
                    target,
                    relocation,
                    out.text("0xFF").text("00".repeat((offset - relocation.offset) as usize)).text("("),
                )?;
                out.text(")");
            }
            Some(relocation) => address(target, relocation, out)?,
            None => drop(out.number(bytes.iter().rev().fold(0u64, |word, &byte| word << 8 | u64::from(byte)))),
        }
    }
    Ok(())
}

fn address(target: &Nvptx, relocation: &Relocation, out: &mut Vec<u8>) -> std::result::Result<(), String> {
    let (global, name) = (&target.module.globals[relocation.global], target.names.global(relocation.global));
    if global.space == space::SHARED || global.name.starts_with(b"llvm.") {
        return Err(format!("the address of `@{}` is not known before the program runs", global.shown()));
    } else if relocation.space == space::GENERIC && matches!(global.kind, GlobalKind::Variable(_)) {
        out.text("generic(").text(name).text(")");
    } else {
        out.text(name);
    }
    if relocation.addend != 0 {
        out.text("+").number(relocation.addend);
    }
    Ok(())
}
