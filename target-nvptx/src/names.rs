//! The spelling of symbols, labels and constants.

use std::borrow::Cow;
use std::hash::BuildHasher;

use isel_backend::{Append, Image, Symbol, Syntax};
use isel_ir::{GlobalKind, Linkage, Module};
use isel_nodes::{Op, Type};
use rustc_hash::{FxBuildHasher, FxHashSet};

/// The names that the compiler makes up within a function.
#[derive(Clone, Copy)]
pub(crate) enum Own {
    Parameter,
    Result,
    Argument,
    CallResult,
    Prototype,
}

const OWN_STEMS: [&str; 5] = ["param", "result", "arg", "returned", "prototype"];
const STACK_STEM: &str = "stack";
const LABEL_STEM: &str = "L";
const RESERVED: [&[u8]; 4] = [b"WARP_SZ", b"A7", b"function_name", b"inlined_at"];

impl Own {
    pub fn symbol(self, number: usize) -> Symbol {
        Symbol::Own(self as u8, number as u32)
    }
}

pub(crate) struct Names<'m> {
    globals: Vec<Cow<'m, [u8]>>,
    /// The stems, after enough underscores that no made-up name hides a global.
    own_stems: [String; 5],
    stack_stem: String,
    label_stem: String,
    /// Internal variables that are declared before their definition, which PTX allows only for public ones.
    exported: FxHashSet<usize>,
}

fn is_letter(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$')
}

fn is_valid(name: &[u8]) -> bool {
    let starts_well = matches!(name, [b'a'..=b'z' | b'A'..=b'Z', ..] | [b'_' | b'$', _, ..]);
    starts_well && name.iter().all(is_letter) && !RESERVED.contains(&name)
}

/// How many underscores a name has before its stem, if it has the form of a made-up one.
fn underscores_if_like_ours(name: &[u8]) -> Option<usize> {
    let name = str::from_utf8(name).ok()?.trim_start_matches('$').trim_end_matches(|last: char| last.is_ascii_digit());
    let stem = name.trim_start_matches('_');
    (OWN_STEMS.contains(&stem) || [STACK_STEM, LABEL_STEM].contains(&stem)).then(|| name.len() - stem.len())
}

/// A number that tells this module from the others in a program.
pub(crate) fn fingerprint(module: &Module) -> u64 {
    module.globals.iter().map(|global| FxBuildHasher.hash_one(&global.name)).fold(0, u64::wrapping_add)
}

/// Those that the walk which writes the variables meets again while it follows their initialisers.
fn internal_variables_in_cycles(module: &Module) -> FxHashSet<usize> {
    let (globals, mut found) = (&module.globals, FxHashSet::default());
    let is_internal_variable = |index: usize| {
        globals[index].linkage == Linkage::Internal && matches!(globals[index].kind, GlobalKind::Variable(_))
    };
    if !module.constants.nodes().iter().any(|node| node.op == Op::Symbol && is_internal_variable(node.data as usize)) {
        return found;
    }
    let named_by = |index: usize| match &globals[index].kind {
        GlobalKind::Variable(variable) if !globals[index].name.starts_with(b"llvm.") => {
            let value =
                variable.initializer.filter(|&value| !matches!(module.constants[value].op, Op::Bytes | Op::Zero));
            value.and_then(|value| Image::of(module, value).ok()).unwrap_or_default().relocations.into_iter()
        }
        _ => Default::default(),
    };
    // Whether each global that has been met is still open.
    let (mut is_open, mut stack) = (vec![None; globals.len()], vec![]);
    for root in 0..globals.len() {
        if is_open[root].is_none() {
            is_open[root] = Some(true);
            stack.push((root, named_by(root)));
        }
        while let Some((index, rest)) = stack.last_mut() {
            match rest.next().map(|relocation| (relocation.global, is_open[relocation.global])) {
                Some((next, None)) => {
                    is_open[next] = Some(true);
                    stack.push((next, named_by(next)));
                }
                Some((next, Some(true))) if is_internal_variable(next) => drop(found.insert(next)),
                Some(_) => {}
                None => {
                    is_open[*index] = Some(false);
                    stack.pop();
                }
            }
        }
    }
    found
}

impl<'m> Names<'m> {
    pub fn new(module: &'m Module) -> Names<'m> {
        let mut globals: Vec<Cow<[u8]>> = module.globals.iter().map(|global| Cow::Borrowed(&*global.name)).collect();
        let mut made = FxHashSet::default();
        for (index, name) in
            globals.iter_mut().enumerate().filter(|(_, name)| !is_valid(name) && !name.starts_with(b"llvm."))
        {
            let mut new = vec![];
            for byte in name.iter() {
                new.text(if is_letter(byte) { std::slice::from_ref(byte) } else { b"_$_" });
            }
            if !is_valid(&new) {
                new.splice(..0, *b"_$");
            }
            while str::from_utf8(&new).is_ok_and(|new| module.find(new).is_some()) || !made.insert(new.clone()) {
                new.text("$").number(index);
            }
            *name = Cow::Owned(new);
        }
        let exported = internal_variables_in_cycles(module);
        let stamp = if exported.is_empty() { 0 } else { fingerprint(module) };
        for &index in &exported {
            globals[index].to_mut().text("$").hex(stamp, 16);
        }
        let underscores = globals.iter().filter_map(|name| underscores_if_like_ours(name)).max();
        let stem = |stem: &str| "_".repeat(underscores.unwrap_or(0) + 1) + stem;
        let (own_stems, label_stem) = (OWN_STEMS.map(stem), "$".to_owned() + &stem(LABEL_STEM));
        Names { globals, own_stems, stack_stem: stem(STACK_STEM), label_stem, exported }
    }

    pub fn is_exported(&self, index: usize) -> bool {
        self.exported.contains(&index)
    }

    pub fn global(&self, index: usize) -> &[u8] {
        &self.globals[index]
    }
}

impl Syntax for Names<'_> {
    fn immediate(&self, ty: Type, bits: u64, out: &mut Vec<u8>) {
        match ty {
            Type::F32 => out.text("0f").hex(bits, 8),
            Type::F64 => out.text("0d").hex(bits, 16),
            Type::F16 | Type::BF16 => out.text("0x").hex(bits, 4),
            _ => out.number(ty.signed(bits)),
        };
    }

    fn symbol(&self, symbol: Symbol, out: &mut Vec<u8>) {
        match symbol {
            Symbol::Global(index) => out.text(self.global(index as usize)),
            Symbol::Stack(index) => out.text(&self.stack_stem).number(index),
            Symbol::Own(kind, index) => out.text(&self.own_stems[kind as usize]).number(index),
        };
    }

    fn label(&self, label: u32, out: &mut Vec<u8>) {
        out.text(&self.label_stem).number(label);
    }
}
