//! What to do with a node that no pattern covers.

use isel_ir::{Error, Node, Result, Value};
use isel_nodes::{Op, Slot, Type};

use super::shape::Shape;
use super::{Builder, Values};
use crate::{Features, Matching};

impl Builder<'_> {
    pub(super) fn legalise(&mut self, node: &Node, operands: &[Value]) -> Result<Value> {
        let description = self.description;
        let class = |ty| (description.class_of)(ty);
        if node.op == Op::Bitcast && class(node.ty).is_some() && class(node.ty) == class(self.ty(operands[0])) {
            // The selector gives both values one register.
            return Ok(self.numbered(*node, operands));
        }
        self.note(None, node, operands);
        if let Some(result) = (description.expand)(self, node, operands).or_else(|| self.by_shape(node, operands)) {
            return result;
        }
        let t = node
            .op
            .info()
            .signature
            .and_then(|signature| signature.find(Slot::T, node.ty, |index| self.ty(operands[index])));
        let t = t.filter(|t| t.is_int() || t.is_float());
        let (promote, has_wider) = (description.promote, t.is_some_and(|t| self.next_wider(t).is_some()));
        let first_choice = match t.map(|t| (t, self.shape(t))) {
            Some((_, Shape::Widened(_))) => Some(promote),
            Some((_, Shape::Halves)) => Some(description.split),
            Some((t, _)) if has_wider && self.is_legal_when_wider(node, operands, t)? => Some(promote),
            _ => None,
        };
        let mut choices =
            [first_choice, Some(description.expand_any), has_wider.then_some(promote)].into_iter().flatten();
        choices.find_map(|rules| rules(self, node, operands)).unwrap_or_else(|| self.refuse_node(node, operands))
    }

    /// Handles the nodes whose meaning follows from how their types are held.
    fn by_shape(&mut self, node: &Node, operands: &[Value]) -> Option<Result<Value>> {
        let is_vector = node.ty.is_vector() || operands.first().is_some_and(|&first| self.ty(first).is_vector());
        let has_parts =
            !self.has_register(node.ty) || operands.iter().any(|&operand| self.node(operand).op == Op::Parts);
        Some(match (node.op, operands) {
            (Op::Intrinsic, _) => return self.intrinsic_in_registers(node, operands),
            (op, _) if op.is_access() => self.emulate_atomic(node, operands),
            (Op::Bitcast, &[source]) => self.regroup(source, node.ty),
            (Op::BuildVector | Op::ExtractLane, _) => self.through_bits(node, operands),
            (Op::Select, &[condition, then, otherwise]) if has_parts && self.has_register(self.ty(condition)) => {
                let mut choose = |builder: &mut Self, then, otherwise| {
                    builder.like(node, Op::Select, builder.ty(then), &[condition, then, otherwise])
                };
                self.zip_registers(then, otherwise, &mut choose)
            }
            _ if is_vector => self.lane_by_lane(node, operands),
            (Op::Trunc | Op::ZExt | Op::SExt | Op::AnyExt, &[source]) if has_parts => {
                self.resize_parts(node.op, source, node.ty)
            }
            (Op::Lo | Op::Hi, &[whole]) if self.shape(self.ty(whole)) == Shape::Halves => {
                Ok(self.operand(whole, usize::from(node.op == Op::Hi)))
            }
            (Op::Pair, _) if self.shape(node.ty) == Shape::Halves => self.parts(node.ty, operands),
            _ => return None,
        })
    }

    /// An intrinsic with several results or with narrow integers, as a node on registers.
    fn intrinsic_in_registers(&mut self, node: &Node, operands: &[Value]) -> Option<Result<Value>> {
        let (bare, registers) = self.on_registers(node, operands);
        self.is_legal(&bare, &registers).then(|| {
            if node.ty == bare.ty {
                Ok(self.push(bare, &registers))
            } else {
                self.push_with_results(bare, &registers, node.ty)
            }
        })
    }

    /// The node as patterns see it: a narrow integer is its register, and an intrinsic's parts are `Result` nodes.
    fn on_registers(&self, node: &Node, operands: &[Value]) -> (Node, Values) {
        let is_narrow = |ty: Type| ty.is_int() && matches!(self.shape(ty), Shape::Widened(_));
        let register = |&operand: &Value| if is_narrow(self.ty(operand)) { self.operand(operand, 0) } else { operand };
        let mut bare = *node;
        if node.op == Op::Intrinsic && !self.has_register(node.ty) {
            bare.ty = Type::VOID;
        }
        (bare, operands.iter().map(register).collect())
    }

    fn is_legal_when_wider(&mut self, node: &Node, operands: &[Value], t: Type) -> Result<bool> {
        let (mut wider, Some(signature)) = (t, node.op.info().signature) else { return Ok(false) };
        while let Some(next) = self.next_wider(wider) {
            wider = next;
            let stand_in = self.undefined(wider)?;
            let widen = |(index, &operand)| if signature.operand(index) == Some(Slot::T) { stand_in } else { operand };
            let mut widened = *node;
            widened.ty = if signature.result == Slot::T { wider } else { node.ty };
            if self.is_legal(&widened, &operands.iter().enumerate().map(widen).collect::<Values>()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[cold]
    pub(super) fn refuse_node<T>(&self, node: &Node, operands: &[Value]) -> Result<T> {
        let mut types: Vec<Type> =
            operands.iter().skip(node.op.is_access().into()).map(|&operand| self.ty(operand)).collect();
        types.push(node.ty);
        types.retain(|&ty| ty.is_primitive() || ty == Type::B128);
        types.dedup();
        let what = if node.op == Op::Intrinsic {
            match self.description.intrinsics.names.at(node.data as usize) {
                "" => "this operation".into(),
                name => format!("`llvm.{name}`"),
            }
        } else {
            let types: Vec<String> = types.iter().map(|ty| format!(" `{ty}`")).collect();
            let space =
                if node.op.is_access() { format!(" in address space {}", node.access().space) } else { String::new() };
            format!("`{}`{}{}{space}", node.op.name(), if types.is_empty() { "" } else { " of" }, types.join(" and"))
        };
        let (bare, registers) = self.on_registers(node, operands);
        let is_legal = |features| self.is_legal_with(features, &bare, &registers);
        if !is_legal(Features::MAX) {
            if let Some(reason) = self.description.reason_for(node.op, &types) {
                return self.refuse(format!("{what} is not supported: {reason}"));
            }
            let is_direct = node.op == Op::Intrinsic && self.description.direct[node.data as usize].is_some();
            let fault = if is_direct { "does not take these constants" } else { "is not supported on this target" };
            return self.refuse(format!("{what} {fault}"));
        }
        // Start from all features, and give up each one that the node can do without.
        let (mut features, mut missing, mut needs) = (Features::MAX, 0, vec![]);
        for (index, name) in self.description.features.iter().enumerate().filter(|(index, _)| !self.has(1 << index)) {
            if is_legal(features & !(1 << index)) {
                features &= !(1 << index);
            } else {
                missing |= 1 << index;
                needs.extend(name.split(" and "));
            }
        }
        let needs = without_older_versions(needs);
        let message = format!("{what} needs {}; compiling for {}", needs.join(" and "), self.target.chip());
        Err(Error::unsupported(self.place, message).for_want_of(missing))
    }
}

/// Of texts that differ only in a final number, such as `v8.0` and `v8.3`, keeps the one with the highest.
fn without_older_versions(texts: Vec<&str>) -> Vec<&str> {
    let stem = |text: &str| text.trim_end_matches(|last: char| last == '.' || last.is_ascii_digit()).len();
    let mut kept: Vec<&str> = vec![];
    for text in texts {
        match kept.iter_mut().find(|other| other[..stem(other)] == text[..stem(text)]) {
            Some(other) if (other.len(), *other) < (text.len(), text) => *other = text,
            Some(_) => {}
            None => kept.push(text),
        }
    }
    kept
}
