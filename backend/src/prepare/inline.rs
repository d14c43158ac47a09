//! Inlines `alwaysinline` functions and small leaves; or every call, for a target that has none.

use std::collections::hash_map::Entry;

use isel_ir::{Body, Error, Linkage, Node, Passing, Result, Types, Value};
use isel_nodes::{Flags, Op, Type};

use super::Preparer;
use super::copier::{Copier, Output};

/// A function is small if it has at most so many nodes once prepared. One with a longer text is not even read.
const SMALL_NODES: usize = 50;
const SMALL_BYTES: usize = 12_000;
/// Inlining makes no function larger than this.
const MAX_NODES: usize = 1 << 21;

pub(super) enum Callee {
    /// It is being prepared, or it reaches a cycle.
    Recursive,
    Called,
    Inlined(Box<Body>),
}

impl Preparer<'_, '_> {
    /// The function that `call` names, if it should be inlined as far as its declaration tells.
    fn candidate(&self, caller: usize, body: &Body, call: Value) -> Option<usize> {
        let (module, graph) = (self.module, &body.graph);
        let named = graph.global_behind(graph.operand(call, 0))?;
        let index = if self.target.has_calls() { named } else { module.aliasee(named)? };
        let callee = module.function(index).filter(|callee| callee.has_body() && !callee.variadic)?;
        let has = |attribute| module.attribute(callee, attribute).is_some();
        let is_wanted = || {
            let is_worthwhile = has("alwaysinline") || self.optimises && callee.body_bytes() <= SMALL_BYTES;
            let is_forbidden = has("noinline") || graph[call].flags.contains(Flags::PINNED);
            is_worthwhile && !is_forbidden && !callee.is_kernel && module.globals[index].linkage != Linkage::Weak
        };
        let types = graph.operands(call)[1..].iter().map(|&argument| graph[argument].ty);
        let fits =
            || graph[call].ty == callee.result.ty && types.eq(callee.parameters.iter().map(|parameter| parameter.ty));
        let is_allowed =
            || is_wanted() && module.function(caller).is_some_and(|caller| self.target.can_inline(caller, callee));
        (index != caller && (!self.target.has_calls() || is_allowed()) && fits()).then_some(index)
    }

    /// Prepares the candidates that `body` calls, and theirs first.
    ///
    /// No function that reaches a cycle of candidates is inlined, so it does not matter where a cycle is entered.
    pub(super) fn load_callees(&mut self, root: usize, body: &Body) -> Result<()> {
        let candidates = |this: &Self, caller, body: &Body| -> Vec<usize> {
            body.calls().filter_map(|call| this.candidate(caller, body, call)).collect()
        };
        let mut stack = vec![(None, candidates(self, root, body))];
        while let Some((_, waiting)) = stack.last_mut() {
            if let Some(index) = waiting.pop() {
                if let Entry::Vacant(entry) = self.callees.entry(index) {
                    entry.insert(Callee::Recursive);
                    let mut body = Body::default();
                    self.reader.read(index, &mut body)?;
                    let waiting = candidates(self, index, &body);
                    stack.push((Some((index, body)), waiting));
                }
            } else if let Some((Some((index, mut body)), _)) = stack.pop()
                && !candidates(self, index, &body)
                    .iter()
                    .any(|callee| matches!(self.callees[callee], Callee::Recursive))
            {
                self.transform(index, &mut body)?;
                let callee =
                    if self.is_inlinable(index, &body) { Callee::Inlined(Box::new(body)) } else { Callee::Called };
                self.callees.insert(index, callee);
            }
        }
        Ok(())
    }

    fn is_inlinable(&self, index: usize, body: &Body) -> bool {
        let function = self.module.function(index);
        let is_forced = !self.target.has_calls()
            || function.is_some_and(|function| self.module.attribute(function, "alwaysinline").is_some());
        // A return frees the stack that a function took as it ran; in its caller nothing would.
        let is_dynamic = |node: &Node| node.op == Op::Alloca && !node.flags.contains(Flags::INVARIANT);
        let is_small_leaf = || {
            body.graph.nodes().iter().filter(|node| !node.is_floating()).count() <= SMALL_NODES
                && body.calls().next().is_none()
        };
        !body.graph.nodes().iter().any(is_dynamic) && (is_forced || is_small_leaf())
    }

    pub(super) fn inline(&mut self, index: usize, body: &mut Body) -> Result<()> {
        let callees = &self.callees;
        let callee = |call| match callees.get(&self.candidate(index, body, call)?)? {
            Callee::Inlined(body) => Some(&**body),
            _ => None,
        };
        let mut size = body.graph.nodes().len();
        let mut plan: Vec<(Value, &Body)> = vec![];
        for (call, callee) in body.calls().filter_map(|call| Some((call, callee(call)?))) {
            if size + callee.graph.nodes().len() <= MAX_NODES {
                size += callee.graph.nodes().len();
                plan.push((call, callee));
            } else if !self.target.has_calls() {
                return Err(Error::limit(
                    body.graph[call].place,
                    format!("inlining makes this function larger than {MAX_NODES} nodes"),
                ));
            }
        }
        if plan.is_empty() {
            return Ok(());
        }
        let mut out = Output::new(&mut self.spare);
        let mut copier = Copier::new(body, &mut out);
        for block in body.cfg.order().iter().map(|&block| block as usize) {
            out.start_block(copier.entry(block));
            for value in copier.nodes(block) {
                let Ok(position) = plan.binary_search_by_key(&value, |step| step.0) else {
                    copier.copy(value, &mut out);
                    continue;
                };
                out.place = body.graph[value].place;
                let operands = body.graph.operands(value);
                let callee = body.graph.global_behind(operands[0]).and_then(|named| self.module.aliasee(named));
                let callee = callee.and_then(|callee| self.module.function(callee));
                let mut arguments = vec![];
                for (&argument, parameter) in
                    operands[1..].iter().zip(callee.map_or(&[][..], |callee| &callee.parameters))
                {
                    let argument = copier.value(argument, &mut out);
                    let is_by_value = parameter.passing.contains(Passing::BY_VALUE);
                    arguments.push(if is_by_value {
                        private_copy(argument, parameter, self.reader.types(), &mut out)
                    } else {
                        argument
                    });
                }
                let first = out.body.graph.next().0;
                copier.values[value.index()] = splice(plan[position].1, &arguments, body.graph[value].ty, &mut out);
                let (graph, call) = (&mut out.body.graph, out.place);
                for inlined in (first..graph.next().0).map(Value) {
                    if graph[inlined].place != call && !graph[inlined].is_floating() {
                        graph[inlined].place = self.origins.inlined(graph[inlined].place, call);
                    }
                }
            }
            copier.end_block(block, &mut out);
        }
        copier.finish(&mut out);
        self.spare.finish();
        std::mem::swap(body, &mut self.spare);
        Ok(())
    }
}

/// The callee of a `byval` argument may write to it.
fn private_copy(address: Value, parameter: &isel_ir::Parameter, types: &Types, out: &mut Output) -> Value {
    let layout = types.layout(parameter.pointee);
    let align = parameter.pointee_layout(types).align.min(1 << 31);
    let operands = [out.leaf(Op::Zero, parameter.pointee, 0), out.leaf(Op::Const, Type::I32, 1)];
    let slot =
        Node::new(Op::Alloca, parameter.ty, out.place).with_flags(Flags::INVARIANT).with_data(align.max(layout.align));
    let (copy, length) = (out.body.graph.push(slot, &operands), out.leaf(Op::Const, Type::I64, layout.size));
    out.body
        .graph
        .push(Node::new(Op::Memcpy, Type::VOID, out.place).with_data(align << 32 | align), &[copy, address, length]);
    copy
}

/// Copies `callee` into the open block, opens the block that follows it, and gives its result.
fn splice(callee: &Body, arguments: &[Value], result: Type, out: &mut Output) -> Value {
    let (graph, call) = (&callee.graph, out.place);
    let (mut copier, after, mut returned) = (Copier::new(callee, out), out.new_label(), vec![]);
    for block in callee.cfg.order().iter().map(|&block| block as usize) {
        // Nothing branches to an entry block, so it simply goes on from the caller's.
        if block != 0 {
            out.start_block(copier.entry(block));
        }
        for value in copier.nodes(block) {
            match graph[value].op {
                Op::Argument => copier.values[value.index()] = arguments[graph[value].data as usize],
                Op::Ret => {
                    returned
                        .extend(graph.operands(value).first().map(|&result| [copier.value(result, out), out.label]));
                    out.place = graph[value].place;
                    out.push(Op::Br, Type::VOID, &[after]);
                }
                _ => _ = copier.copy(value, out),
            }
        }
        copier.end_block(block, out);
    }
    copier.finish(out);
    out.place = call;
    out.start_block(after);
    match returned[..] {
        _ if result == Type::VOID => Value::NONE,
        [] => out.undefined(result),
        [[only, _]] => only,
        _ => out.push(Op::Phi, result, returned.as_flattened()),
    }
}
