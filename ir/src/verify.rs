//! Refuses invalid IR, so that later stages may trust types, dominance and edges.

use isel_nodes::{Access, Flags, Op, Order, Signature, Slot, Type};

use crate::{
    Body, Error, Function, Global, GlobalKind, Graph, Linkage, Module, Node, Parameter, Passing, Result, Types, Value,
};

pub(crate) fn module(module: &Module) -> Result<()> {
    let checker = Checker { module, types: &module.types, graph: &module.constants, result: Type::VOID };
    module.constants.nodes().iter().try_for_each(|node| checker.node(node))?;
    for global in &module.globals {
        let is_valid = match &global.kind {
            GlobalKind::Variable(variable) => {
                variable.initializer.is_none() || module.types.sized(variable.ty).is_some()
            }
            GlobalKind::Function(function) => {
                function.builtin.is_some() || checker.is_callable(function.result, &function.parameters)
            }
            GlobalKind::Alias(target) => module.constants[*target].ty.is_pointer(),
            GlobalKind::Undefined | GlobalKind::Replaced(_) => true,
        };
        if matches!(&global.kind, GlobalKind::Function(function) if !function.has_body())
            && !matches!(global.linkage, Linkage::External | Linkage::ExternWeak)
        {
            return Err(Error::invalid(global.place, "a declaration must be external"));
        } else if !has_possible_linkage(module, global) {
            return Err(Error::invalid(global.place, format!("`@{}` cannot have this linkage", global.shown())));
        } else if !is_valid {
            return Err(Error::invalid(global.place, format!("`@{}` cannot have this type", global.shown())));
        }
    }
    Ok(())
}

fn has_possible_linkage(module: &Module, global: &Global) -> bool {
    match (global.linkage, &global.kind) {
        (_, GlobalKind::Replaced(_)) => true,
        (Linkage::Common, GlobalKind::Variable(variable)) => {
            !variable.is_constant && variable.initializer.is_none_or(|value| is_zero(&module.constants, value))
        }
        (Linkage::Appending, GlobalKind::Variable(variable)) => variable.ty.is_composite(),
        (Linkage::Common | Linkage::Appending, _) => false,
        (linkage, _) => linkage != Linkage::ExternWeak || !global.is_defined(),
    }
}

fn is_zero(graph: &Graph, value: Value) -> bool {
    match graph[value].op {
        Op::Const | Op::Zero => graph[value].data == 0,
        Op::Bytes => graph.bytes(value).iter().all(|&byte| byte == 0),
        op => matches!(op, Op::Parts | Op::Splat) && graph.operands(value).iter().all(|&part| is_zero(graph, part)),
    }
}

/// Buffers that are reused from one function to the next.
#[derive(Default)]
pub(crate) struct Verifier {
    /// The block of each node.
    homes: Vec<u32>,
    /// For each block, the last phi that named it and the value that it gave.
    incoming: Vec<(Value, Value)>,
    cases: Vec<Value>,
}

impl Verifier {
    pub fn body(&mut self, module: &Module, types: &Types, function: &Function, body: &mut Body) -> Result<()> {
        let checker = Checker { module, types, graph: &body.graph, result: function.result.ty };
        body.graph.nodes().iter().try_for_each(|node| checker.node(node))?;
        if let Some(site) = body
            .sites
            .iter()
            .position(|site| !checker.is_callable(site.result, &body.arguments[site.arguments.clone()]))
        {
            let call = body.graph.nodes().iter().find(|node| node.op == Op::Call && node.data == site as u64);
            return Err(Error::invalid(call.map_or(0, |node| node.place), "a call cannot have these types"));
        }
        body.finish();
        for value in body.blocks[0].values() {
            if body.graph[value].op == Op::Alloca && body.graph.constant(body.graph.operand(value, 1)).is_some() {
                body.graph[value].flags |= Flags::INVARIANT;
            }
        }
        if let Some(&from) = body.cfg.predecessors(0).first() {
            let place = body.graph[body.blocks[from as usize].terminator()].place;
            return Err(Error::invalid(place, "nothing may branch to the entry block"));
        }
        self.homes.clear();
        for (index, block) in body.blocks.iter().enumerate() {
            self.homes.resize(block.end as usize, index as u32);
        }
        self.incoming.clear();
        self.incoming.resize(body.blocks.len(), (Value::NONE, Value::NONE));
        (0..body.blocks.len()).try_for_each(|block| self.block(body, block))
    }

    fn block(&mut self, body: &Body, block: usize) -> Result<()> {
        let (graph, mut allows_phi) = (&body.graph, true);
        let is_reachable = body.cfg.is_reachable(block);
        for value in body.blocks[block].values() {
            let node = &graph[value];
            if node.is_floating() {
                continue;
            } else if node.op == Op::Phi {
                if !allows_phi {
                    return Err(Error::invalid(node.place, "a phi must come before the block's other instructions"));
                }
                self.phi(body, block, value)?;
                continue;
            }
            allows_phi = false;
            if is_reachable && !graph.operands_of(node).iter().all(|&operand| self.reaches(body, operand, block, value))
            {
                return Err(Error::invalid(node.place, "an operand's definition does not dominate this use"));
            } else if node.op == Op::Switch {
                let key = |case: Value| {
                    if graph[case].op == Op::Bytes { (0, graph.bytes(case)) } else { (graph[case].data, &[][..]) }
                };
                self.cases.clear();
                self.cases.extend(graph.operands_of(node).iter().step_by(2).skip(1));
                self.cases.sort_by_key(|&case| key(case));
                if let Some(pair) = self.cases.windows(2).find(|pair| key(pair[0]) == key(pair[1])) {
                    return Err(Error::invalid(graph[pair[1]].place, "this case is given twice"));
                }
            }
        }
        Ok(())
    }

    /// Whether `operand` is defined on every path to `user` in `block`.
    #[inline]
    fn reaches(&self, body: &Body, operand: Value, block: usize, user: Value) -> bool {
        let home = self.homes[operand.index()] as usize;
        (if home == block { operand < user } else { body.cfg.dominates(home, block) })
            || body.graph[operand].is_floating()
    }

    fn phi(&mut self, body: &Body, block: usize, phi: Value) -> Result<()> {
        let (graph, predecessors) = (&body.graph, body.cfg.predecessors(block));
        let fail = |message| Err(Error::invalid(graph[phi].place, message));
        let pairs = graph.operands(phi).as_chunks::<2>().0;
        for &[value, label] in pairs {
            let from = graph[label].data as usize;
            let (earlier_phi, earlier) = std::mem::replace(&mut self.incoming[from], (phi, value));
            if earlier_phi == phi && !is_same(graph, earlier, value) {
                return fail("this phi has two values for one block");
            } else if body.cfg.successors(from).binary_search(&(block as u32)).is_err() {
                return fail("this phi names a block that does not branch to it");
            } else if body.cfg.is_reachable(from) && !self.reaches(body, value, from, Value::NONE) {
                return fail("a value of this phi is not defined at the end of its block");
            }
        }
        if pairs.len() != predecessors.len() || predecessors.iter().any(|&from| self.incoming[from as usize].0 != phi) {
            return fail("this phi needs one value for each edge into its block");
        }
        Ok(())
    }
}

fn is_same(graph: &Graph, a: Value, b: Value) -> bool {
    let (left, right) = (&graph[a], &graph[b]);
    let same_operands = || {
        let (left, right) = (graph.operands(a), graph.operands(b));
        left.len() == right.len() && left.iter().zip(right).all(|(&a, &b)| is_same(graph, a, b))
    };
    let same_data = || if left.op == Op::Bytes { graph.bytes(a) == graph.bytes(b) } else { left.data == right.data };
    a == b || left.is_floating() && (left.op, left.ty) == (right.op, right.ty) && same_data() && same_operands()
}

/// Checks the types of single nodes.
struct Checker<'a> {
    module: &'a Module<'a>,
    types: &'a Types,
    graph: &'a Graph,
    /// What the function returns.
    result: Type,
}

impl Checker<'_> {
    #[inline(always)]
    fn node(&self, node: &Node) -> Result<()> {
        if matches!(node.op, Op::Const | Op::Label | Op::Zero) { Ok(()) } else { self.operation(node) }
    }

    fn operation(&self, node: &Node) -> Result<()> {
        let operands = self.graph.operands_of(node);
        let is_valid = match &node.op.info().signature {
            // Most nodes are plain arithmetic.
            Some(signature) if signature.is_uniform && node.op != Op::Bswap => {
                signature.t.contains(node.ty)
                    && operands.len() == signature.operands.len()
                    && operands.iter().all(|&operand| self.ty(operand) == node.ty)
            }
            _ if node.op.is_access() || node.op == Op::Fence => self.is_access(node, operands),
            Some(signature) if node.op != Op::Ret => self.is_regular(node, signature, operands),
            _ => self.is_irregular(node, operands),
        };
        if is_valid { Ok(()) } else { Err(self.explain(node, operands)) }
    }

    #[cold]
    fn explain(&self, node: &Node, operands: &[Value]) -> Error {
        let shown =
            operands.iter().take(8).map(|&operand| self.types.show(self.ty(operand))).collect::<Vec<_>>().join(", ");
        let (name, ty) = (node.op.name(), self.types.show(node.ty));
        let message = match node.op {
            Op::Symbol => format!("this global is not in the address space of `{ty}`"),
            Op::Ret => format!("the function returns `{}`", self.types.show(self.result)),
            Op::Intrinsic | Op::IsFpClass => "an argument of this intrinsic must be a constant".into(),
            Op::Parts | Op::Splat => format!("`{ty}` cannot be made of these {} values", operands.len()),
            _ if Access::unpack(node.data).order != Order::NotAtomic
                && (node.op.is_access() || node.op == Op::Fence) =>
            {
                format!("an atomic `{name}` cannot have this ordering, or the operands ({shown})")
            }
            _ => format!("`{name}` cannot take ({shown}) and give `{ty}`"),
        };
        Error::invalid(node.place, message)
    }

    #[inline]
    fn ty(&self, value: Value) -> Type {
        self.graph[value].ty
    }

    fn is_sized(&self, ty: Type) -> bool {
        ty.is_primitive() || self.types.sized(ty).is_some()
    }

    fn is_callable(&self, result: Parameter, parameters: &[Parameter]) -> bool {
        let is_passable = |parameter: &Parameter| {
            let (extensions, copies) =
                (Passing::SIGN_EXTEND | Passing::ZERO_EXTEND, Passing::BY_VALUE | Passing::BY_REFERENCE);
            if parameter.passing.intersects(extensions) && !parameter.ty.element().is_int()
                || parameter.passing.contains(extensions)
                || parameter.passing.contains(copies)
            {
                return false;
            }
            let has_pointee = parameter.passing.intersects(copies);
            self.is_sized(parameter.ty)
                && (!has_pointee || parameter.ty.is_pointer() && self.is_sized(parameter.pointee))
        };
        (result.ty == Type::VOID || self.is_sized(result.ty)) && parameters.iter().all(is_passable)
    }

    #[inline]
    fn is_regular(&self, node: &Node, signature: &Signature, operands: &[Value]) -> bool {
        if operands.len() != signature.operands.len() {
            return false;
        }
        let find = |slot| signature.find(slot, node.ty, |index| self.ty(operands[index]));
        let t = find(Slot::T).unwrap_or(Type::VOID);
        let fits = |slot: Slot, ty: Type| match slot {
            Slot::T | Slot::Count => ty == t,
            Slot::Bool => ty == Type::I1.vector(t.lanes()) || node.op == Op::Select && ty == Type::I1,
            Slot::U if node.op == Op::Powi => ty.is_int(),
            Slot::U => node.op == Op::Bitcast || signature.u.contains(ty) && ty.lanes() == t.lanes(),
            Slot::Fixed(fixed) => ty == fixed,
            Slot::Half | Slot::Lane | Slot::Address => false,
        };
        let source = operands.first().map_or(Type::VOID, |&operand| self.ty(operand));
        (signature.t.contains(t) || (Op::SetEq..=Op::SetSge).contains(&node.op) && t.element().is_pointer())
            && fits(signature.result, node.ty)
            && signature.operands.iter().zip(operands).all(|(&slot, &operand)| fits(slot, self.ty(operand)))
            && match node.op {
                Op::Trunc | Op::FpTrunc => t.bits() < source.bits(),
                Op::ZExt | Op::SExt | Op::FpExt => t.bits() > source.bits(),
                Op::Bitcast if t.element().is_pointer() || source.element().is_pointer() => {
                    t.element() == source.element() && t.lanes().max(1) == source.lanes().max(1)
                }
                Op::Bitcast => t.is_primitive() && source.is_primitive() && t.bits() == source.bits(),
                Op::Bswap => t.element().bits() % 16 == 0,
                Op::UCmp | Op::SCmp => node.ty.element() != Type::I1,
                Op::IsFpClass => self.graph.constant(operands[1]).is_some(),
                Op::Select | Op::Copy => self.is_sized(t),
                Op::StackSave | Op::StackRestore => t.is_pointer(),
                _ => true,
            }
    }

    fn is_access(&self, node: &Node, operands: &[Value]) -> bool {
        let order = node.access().order;
        let Some(&address) = operands.first() else { return order > Order::Monotonic };
        let ty = operands.get(1).map_or(node.ty, |&value| self.ty(value));
        let bits = self.types.data_layout.numeric(ty).bits();
        self.ty(address).is_pointer()
            && self.is_sized(ty)
            && (order == Order::NotAtomic || ty.is_primitive() && bits >= 8 && bits.is_power_of_two())
            && match node.op {
                Op::Load => !matches!(order, Order::Release | Order::AcqRel),
                Op::Store => !matches!(order, Order::Acquire | Order::AcqRel),
                Op::CmpXchg => (ty.is_int() || ty.is_pointer()) && self.ty(operands[2]) == ty,
                op => op.info().signature.is_some_and(|signature| signature.t.contains(ty)),
            }
    }

    /// The type that constant `indices` pick from an aggregate.
    fn member(&self, ty: Type, indices: &[Value]) -> Option<Type> {
        indices.first()?;
        indices.iter().try_fold(ty, |ty, &index| {
            let index =
                self.graph.constant(index).filter(|&index| ty.is_composite() && index < self.types.length(ty))?;
            self.types.member(ty, index)
        })
    }

    fn is_element_pointer(&self, ty: Type, indexed: Type, base: Type, indices: &[Value]) -> bool {
        let fits = |operand: Type| operand.lanes() == 0 || operand.lanes() == ty.lanes();
        let step = |ty: Type, &index: &Value| {
            let number = || self.graph.uniform_constant(index).filter(|_| self.ty(index).element() == Type::I32);
            let field = if self.types.is_struct(ty) { number()? } else { 0 };
            self.types.member(ty, field)
        };
        ty.element().is_pointer()
            && base.element() == ty.element()
            && fits(base)
            && self.is_sized(indexed)
            && indices.iter().all(|&index| self.ty(index).element().is_int() && fits(self.ty(index)))
            && indices.iter().skip(1).try_fold(indexed, step).is_some()
    }

    fn is_irregular(&self, node: &Node, operands: &[Value]) -> bool {
        let (ty, graph) = (node.ty, self.graph);
        let of = |value: &Value| self.ty(*value);
        let is_cast = |from: &Value, is_source: fn(Type) -> bool, is_result: fn(Type) -> bool| {
            is_source(of(from).element()) && is_result(ty.element()) && of(from).lanes() == ty.lanes()
        };
        let is_masked = |data: Type, address, mask| {
            let is_address = of(address).element().is_pointer() && [0, data.lanes()].contains(&of(address).lanes());
            data.is_vector() && is_address && of(mask) == Type::I1.vector(data.lanes())
        };
        match (node.op, operands) {
            (Op::Bytes | Op::Argument | Op::Forward | Op::UnknownIntrinsic, _) => true,
            (Op::Symbol, _) => ty == Type::pointer(self.module.globals[node.data as usize].space),
            (Op::Parts, _) => {
                operands.len() as u64 == self.types.length(ty)
                    && operands.iter().zip(0..).all(|(part, index)| self.types.member(ty, index) == Some(of(part)))
            }
            (Op::Splat, [lane]) => ty.is_vector() && of(lane) == ty.element(),
            (Op::PtrToInt, [from]) => is_cast(from, Type::is_pointer, Type::is_int),
            (Op::IntToPtr, [from]) => is_cast(from, Type::is_int, Type::is_pointer),
            (Op::AddrSpaceCast, [from]) => is_cast(from, Type::is_pointer, Type::is_pointer) && of(from) != ty,
            (Op::Freeze | Op::Phi, _) => self.is_sized(ty),
            (Op::ExtractElement, [vector, index]) => {
                of(vector).is_vector() && of(vector).element() == ty && of(index).is_int()
            }
            (Op::InsertElement, [vector, lane, index]) => {
                ty.is_vector() && of(vector) == ty && of(lane) == ty.element() && of(index).is_int()
            }
            (Op::Shuffle, [left, right, mask]) => {
                let is_lane =
                    |&lane: &Value| graph.constant(lane).is_some_and(|lane| lane < 2 * u64::from(of(left).lanes()));
                of(left).is_vector()
                    && ty.is_vector()
                    && (of(right), of(mask), ty.element())
                        == (of(left), Type::I32.vector(ty.lanes()), of(left).element())
                    && graph[*mask].is_floating()
                    && graph.operands(*mask).iter().all(is_lane)
            }
            (Op::Reduce, [start @ .., vector]) => {
                let op = Op::ALL[node.data as usize];
                of(vector).is_vector()
                    && of(vector).element() == ty
                    && op.info().signature.is_some_and(|signature| signature.t.contains(ty))
                    && start.iter().map(of).eq(matches!(op, Op::FAdd | Op::FMul).then_some(ty))
            }
            (Op::ExtractValue, [whole, indices @ ..]) => self.member(of(whole), indices) == Some(ty),
            (Op::InsertValue, [whole, part, indices @ ..]) => self.member(of(whole), indices) == Some(of(part)),
            (Op::Gep, [indexed, base, indices @ ..]) => self.is_element_pointer(ty, of(indexed), of(base), indices),
            (Op::Alloca, [allocated, count]) => self.is_sized(of(allocated)) && of(count).is_int(),
            (Op::Memcpy | Op::Memmove | Op::Memset, [to, from, length]) => {
                let is_source = if node.op == Op::Memset { of(from) == Type::I8 } else { of(from).is_pointer() };
                of(to).is_pointer() && is_source && of(length).is_int() && ty == Type::VOID
            }
            (Op::MaskedLoad | Op::ExpandLoad, [address, mask, otherwise]) => {
                is_masked(ty, address, mask) && of(otherwise) == ty
            }
            (Op::MaskedStore | Op::CompressStore, [value, address, mask]) => {
                is_masked(of(value), address, mask) && ty == Type::VOID
            }
            (Op::VaStart | Op::VaCopy, _) => operands.iter().all(|list| of(list).is_pointer()) && ty == Type::VOID,
            (Op::VaArg, [list]) => of(list).is_pointer() && self.is_sized(ty),
            (Op::Call, [callee, ..]) => of(callee).is_pointer(),
            (Op::InlineAsm, [_, _, arguments @ ..]) => {
                arguments.iter().all(|argument| of(argument).is_primitive()) && (ty == Type::VOID || self.is_sized(ty))
            }
            (Op::Intrinsic, _) => {
                let constants = self.module.environment.intrinsics[node.data as usize].constants;
                let is_free =
                    |(&operand, index)| constants.unbounded_shr(index) & 1 == 0 || graph.constant(operand).is_some();
                operands.iter().zip(0..).all(is_free)
            }
            (Op::BrCond, _) => operands.iter().map(of).eq([Type::I1, Type::LABEL, Type::LABEL]),
            (Op::Switch, [value, ..]) => {
                let is_case = |case: &Value| case == value || matches!(graph[*case].op, Op::Const | Op::Bytes);
                let mut pairs = operands.as_chunks::<2>().0.iter();
                of(value).is_int()
                    && pairs.all(|[case, label]| of(case) == of(value) && is_case(case) && of(label) == Type::LABEL)
            }
            (Op::Ret, _) => operands.first().map_or(Type::VOID, of) == self.result,
            _ => false,
        }
    }
}
