//! Which pointers to constant memory a kernel may find in memory, without having put them there.

use isel_ir::{Body, Composite, Module, Parameter, Types, Value};
use isel_nodes::{Op, Type};
use rustc_hash::FxHashSet;

use crate::abi::{held_type, is_in_place, is_table};
use crate::description::exported::{CONSTANT_SPACE, GLOBAL_SPACE, LOCAL_SPACE};

pub struct Stored {
    pub in_tables: bool,
    /// Those point into global memory.
    pub from_host: bool,
}

/// Whether an initialiser holds the address of a constant.
pub fn has_linked_tables(module: &Module) -> bool {
    let mut symbols = module.constants.nodes().iter().filter(|node| node.op == Op::Symbol);
    symbols.any(|symbol| module.globals.get(symbol.data as usize).is_some_and(is_table))
}

/// Whether the host may hand a kernel a constant pointer other than as an argument of its own, which is marked.
pub fn may_come_from_host(parameters: &[Parameter], body: &Body, types: &Types) -> bool {
    let graph = &body.graph;
    let is_within = |parameter: &Parameter| {
        (is_in_place(parameter) || !parameter.ty.is_pointer()) && holds_constant_pointer(types, held_type(parameter))
    };
    let (mut read, mut written) = (vec![], vec![]);
    for node in graph.nodes() {
        match (node.op, graph.operands_of(node)) {
            (Op::IntToPtr, _) if holds_constant_pointer(types, node.ty) => return true,
            (op, &[address, ..]) if reads(op) && holds_constant_pointer(types, node.ty) => read.push(address),
            (Op::Memcpy | Op::Memmove | Op::Memset, &[to, from, _]) => written.push((to, from, node.op != Op::Memset)),
            (Op::MaskedStore | Op::CompressStore, &[value, to, _]) => written.push((to, value, false)),
            (op, &[to, .., value]) if op.is_access() && !holds_constant_pointer(types, graph[value].ty) => {
                written.push((to, value, false))
            }
            _ => {}
        }
    }
    let read = objects(body, read);
    if read.host || parameters.iter().any(is_within) {
        return true;
    } else if read.own.is_empty() {
        return false;
    }
    // A pointer may also reach the kernel's own memory in a copy, or as a number.
    let (mut sources, mut numbers) = (vec![], vec![]);
    for (to, from, is_copy) in written.into_iter().filter(|&(to, ..)| graph[to].ty.element().space() != GLOBAL_SPACE) {
        match graph[from].op {
            _ if is_copy => sources.push(from),
            Op::Load => sources.push(graph.operand(from, 0)),
            _ if graph[from].is_floating() => {}
            _ => numbers.push(to),
        }
    }
    let sources = objects(body, sources);
    let numbers = objects(body, numbers);
    sources.host
        || numbers.host
        || numbers.own.iter().any(|object| read.own.contains(object) || sources.own.contains(object))
}

fn reads(op: Op) -> bool {
    op.is_access() || matches!(op, Op::MaskedLoad | Op::ExpandLoad)
}

/// Whether a constant pointer is among the members or the lanes of `outer`, or is `outer` itself.
fn holds_constant_pointer(types: &Types, outer: Type) -> bool {
    let (mut work, mut seen) = (vec![outer], FxHashSet::default());
    while let Some(ty) = work.pop() {
        match types.composite(ty) {
            Some(Composite::Array { element, .. }) => work.push(*element),
            Some(Composite::Struct { fields, .. }) if seen.insert(ty) => work.extend(fields),
            None if ty.element() == Type::pointer(CONSTANT_SPACE) => return true,
            _ => {}
        }
    }
    false
}

/// Whose memory some addresses may be in, apart from tables.
#[derive(Default)]
struct Objects {
    host: bool,
    /// The kernel's stack slots, and `None` for its local memory.
    own: FxHashSet<Option<Value>>,
}

fn objects(body: &Body, mut addresses: Vec<Value>) -> Objects {
    let (graph, mut seen, mut objects) = (&body.graph, FxHashSet::default(), Objects::default());
    while let Some(address) = addresses.pop() {
        let node = &graph[address];
        match node.op {
            _ if !seen.insert(address) => {}
            _ if node.ty.space() == LOCAL_SPACE => _ = objects.own.insert(None),
            Op::Alloca => _ = objects.own.insert(Some(address)),
            Op::Symbol | Op::Const | Op::Zero if node.ty.space() == CONSTANT_SPACE => {}
            Op::Gep => addresses.push(graph.operand(address, 1)),
            Op::Phi | Op::Select | Op::Bitcast | Op::Copy | Op::Freeze => {
                addresses.extend(graph.operands(address).iter().filter(|&&operand| graph[operand].ty == node.ty));
            }
            // What an initialiser points at is a table too.
            Op::Load if node.ty.space() == CONSTANT_SPACE && graph[graph.operand(address, 0)].ty == node.ty => {
                addresses.push(graph.operand(address, 0));
            }
            _ => objects.host = true,
        }
    }
    objects
}
