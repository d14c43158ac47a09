//! `.file` and `.loc`, which let profilers and sanitizers show source lines.

use isel_backend::Append;
use isel_ir::SourceLine;

use crate::Nvptx;

/// The first PTX version that can say where a function was inlined.
const INLINING_VERSION: u64 = 72;

fn shows_inlining(target: &Nvptx) -> bool {
    target.settings.ptx_version >= INLINING_VERSION
}

/// Writes the directives for a position, as an instruction's template.
pub(super) fn position(target: &Nvptx, lines: &[SourceLine], out: &mut Vec<u8>) {
    let lines = if shows_inlining(target) { lines } else { &lines[..1] };
    let place = |line: &SourceLine, out: &mut Vec<u8>| {
        _ = out.number(line.file + 1).text(" ").number(line.line).text(" ").number(line.column)
    };
    // A call's own line must have been stated before a line can be inlined at it.
    for (index, line) in lines.iter().enumerate().rev() {
        place(line, out.text(if out.is_empty() { ".loc " } else { "\n\t.loc " }));
        if let Some(caller) = lines.get(index + 1) {
            place(caller, out.text(", function_name $$L__name").number(line.function).text(", inlined_at "));
        }
    }
}

/// Writes the files and the names of functions that positions refer to.
pub(super) fn tables(target: &Nvptx, out: &mut Vec<u8>) {
    let debug = &target.module.debug;
    for (path, number) in debug.files.iter().zip(1..) {
        out.text(".file ").number(number).text(" \"");
        for &byte in path {
            // ptxas takes only ASCII, and ends a string at any quote.
            match byte {
                b'\\' => out.text("\\\\"),
                b' '..=b'~' if byte != b'"' => out.text([byte]),
                _ => out.text(format!("\\{byte:03o}")),
            };
        }
        out.text("\"\n");
    }
    if shows_inlining(target) && !debug.functions.is_empty() {
        out.text(".section .debug_str {\n");
        for (index, name) in debug.functions.iter().enumerate() {
            name.iter()
                .fold(out.text("$L__name").number(index).text(":\n.b8 "), |out, &byte| out.number(byte).text(","))
                .text("0\n");
        }
        out.text("}\n");
    }
}
