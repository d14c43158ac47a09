//! A record of the rules that were applied, for `isel explain` and `isel coverage`.
//!
//! A rule is known by its position among the description's checked rules. Those of selection only store that number,
//! and a matcher that is put in place for a trace picks it up.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use isel_ir::{Graph, Module, Node, Value};
use isel_nodes::Type;

use crate::{Append, Code, Description, Features, MachineBlock, Symbol, Syntax, Target, print};

/// Collects what a compile does, even if it then fails. Its clones share what they collect.
#[derive(Clone, Default)]
pub struct Tracer(Arc<Mutex<Traces>>);

impl std::fmt::Debug for Tracer {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Tracer")
    }
}

#[derive(Default)]
pub struct Traces {
    /// The place at which each input starts, its name, and its bytes if it is text.
    pub inputs: Vec<(usize, String, Option<Vec<u8>>)>,
    /// By their globals. Of a function that is compiled twice, the second time counts.
    pub functions: BTreeMap<usize, Trace>,
}

impl Tracer {
    pub fn with<T>(&self, step: impl FnOnce(&mut Traces) -> T) -> T {
        step(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// What happened to one function.
#[derive(Default)]
pub struct Trace {
    pub name: String,
    pub place: u32,
    pub description: Option<&'static Description>,
    pub features: Features,
    /// Whether it came to an end without an error.
    pub is_complete: bool,
    /// The lowered nodes, and how often live ones use each.
    pub graph: Graph,
    pub uses: Vec<u32>,
    pub replacements: Vec<Replacement>,
    pub selections: Vec<Selection>,
    /// The selected instructions in order: the selection that made each, its place, and its text.
    pub instructions: Vec<(Option<usize>, u32, String)>,
}

/// A node that was not kept as it was built.
pub struct Replacement {
    pub node: Node,
    pub operands: Vec<Value>,
    /// None if the back end went by the shape of its types, or refused it.
    pub rule: Option<u32>,
    /// One more than that of the node whose replacement it was built for.
    pub depth: u32,
}

/// A node that was given to the matcher.
pub struct Selection {
    /// The register that it defines, which is the node itself unless that is a copy, a branch or a constant.
    pub value: Value,
    pub node: Node,
    pub operands: Vec<Value>,
    /// The place of the node that needs it.
    pub place: u32,
    /// None for an intrinsic that is one instruction.
    pub rule: Option<u32>,
    /// The rule for each of its addresses.
    pub addresses: Vec<(u32, Value)>,
    /// Nodes before this one are outside the loop, and do not fold.
    pub loop_start: u32,
}

/// While a trace is made, the place of an instruction is this bit and the index of its selection.
pub(crate) const SELECTED: u32 = 1 << 31;

impl Trace {
    #[cold]
    pub(crate) fn replace(&mut self, rule: Option<u32>, node: &Node, operands: &[Value], depth: u32) {
        // An illegal node is noted before any rule is tried on it.
        let is_same = |last: &mut Replacement| {
            (last.rule, last.depth, last.node.op, last.node.ty) == (None, depth, node.op, node.ty)
                && last.operands == operands
        };
        self.replacements.pop_if(is_same);
        self.replacements.push(Replacement { node: *node, operands: operands.to_vec(), rule, depth });
    }

    /// Spells each instruction, and gives it its own place back.
    pub(crate) fn add_code(&mut self, code: &mut Code, module: &Module, target: &dyn Target) {
        let (blocks, plain) = (std::mem::take(&mut code.blocks), Spelling { module, own: target.syntax() });
        for index in 0..code.instructions.len() {
            let place = &mut code.instructions[index].place;
            let selection = (*place & SELECTED != 0).then_some((*place & !SELECTED) as usize);
            *place = selection.map_or(*place, |selection| self.selections[selection].place);
            code.blocks = vec![MachineBlock { label: None, instructions: index..index + 1 }];
            let mut text = vec![];
            print(code, target.description(), &plain, &mut text);
            let text = String::from_utf8_lossy(text.trim_ascii()).into_owned();
            self.instructions.push((selection, code.instructions[index].place, text));
        }
        code.blocks = blocks;
    }
}

/// The target's own syntax, or a plain one for a target that does not print the code as it is selected.
struct Spelling<'a> {
    module: &'a Module<'a>,
    own: Option<&'a dyn Syntax>,
}

impl Syntax for Spelling<'_> {
    fn immediate(&self, ty: Type, bits: u64, out: &mut Vec<u8>) {
        match self.own {
            Some(own) => own.immediate(ty, bits, out),
            None if ty.is_int() => _ = out.number(ty.signed(bits)),
            None => _ = out.text("0x").hex(bits, ty.bits().min(64).div_ceil(4)),
        }
    }

    fn symbol(&self, symbol: Symbol, out: &mut Vec<u8>) {
        match (self.own, symbol) {
            (Some(own), _) => own.symbol(symbol, out),
            (None, Symbol::Global(index)) => _ = out.text(format!("@{}", self.module.globals[index as usize].shown())),
            (None, _) => _ = out.text(format!("{symbol:?}")),
        }
    }

    fn label(&self, label: u32, out: &mut Vec<u8>) {
        match self.own {
            Some(own) => own.label(label, out),
            None => _ = out.text("block").number(label),
        }
    }
}
