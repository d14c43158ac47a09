//! The steps that `isel_nodes::take_step` chooses among, on real nodes.

use isel_ir::{Error, Node, Result, Value};
use isel_nodes::{Candidate, Op, Replacing, Reshaping, Shape, Signature, Slot, Type};

use super::{Builder, Values};
use crate::{Features, Matching};

pub(super) struct Pending<'p, 'a> {
    pub builder: &'p mut Builder<'a>,
    pub node: &'p Node,
    pub operands: &'p [Value],
}

impl Candidate for Pending<'_, '_> {
    type Outcome = Result<Value>;

    #[inline]
    fn op(&self) -> Op {
        self.node.op
    }

    #[inline]
    fn ty(&self) -> Type {
        self.node.ty
    }

    #[inline]
    fn operand_type(&self, index: usize) -> Option<Type> {
        self.operands.get(index).map(|&operand| self.builder.ty(operand))
    }

    #[inline]
    fn class_of(&self, ty: Type) -> Option<u8> {
        (self.builder.description.class_of)(ty)
    }

    #[inline]
    fn shape(&self, ty: Type) -> Shape {
        self.builder.shape(ty)
    }

    #[inline]
    fn next_wider(&self, ty: Type) -> Option<Type> {
        self.builder.next_wider(ty)
    }

    fn is_legal_at(&mut self, signature: &Signature, wider: Type) -> bool {
        let Ok(stand_in) = self.builder.undefined(wider) else { return false };
        let widen = |(index, &operand)| if signature.operand(index) == Some(Slot::T) { stand_in } else { operand };
        let mut widened = *self.node;
        widened.ty = if signature.result == Slot::T { wider } else { widened.ty };
        self.builder.is_legal(&widened, &self.operands.iter().enumerate().map(widen).collect::<Values>())
    }

    #[inline(always)]
    fn replace(&mut self, rules: Replacing) -> Option<Result<Value>> {
        let (description, Pending { builder, node, operands }) = (self.builder.description, self);
        match rules {
            Replacing::Rewrite => (description.rewrite)(builder, node, operands)
                .or_else(|| builder.by_constant(node, operands))
                .or_else(|| builder.by_range(node, operands)),
            Replacing::Expand => {
                // Every illegal node comes here first.
                builder.note(None, node, operands);
                (description.expand)(builder, node, operands)
            }
            Replacing::Promote => (description.promote)(builder, node, operands),
            Replacing::Split => (description.split)(builder, node, operands),
            Replacing::ExpandAny => (description.expand_any)(builder, node, operands),
        }
    }

    #[inline(always)]
    fn keep(&mut self) -> Option<Result<Value>> {
        self.builder.is_legal(self.node, self.operands).then(|| Ok(self.builder.add(*self.node, self.operands)))
    }

    #[inline]
    fn rename(&mut self) -> Result<Value> {
        Ok(self.builder.numbered(*self.node, self.operands))
    }

    #[inline]
    fn reshape(&mut self, step: Reshaping) -> Option<Result<Value>> {
        let Pending { builder, node, operands } = self;
        Some(match step {
            Reshaping::Intrinsic => return builder.intrinsic_in_registers(node, operands),
            Reshaping::Access => builder.emulate_atomic(node, operands),
            Reshaping::Regroup => builder.regroup(operands[0], node.ty),
            Reshaping::ThroughBits => builder.through_bits(node, operands),
            Reshaping::EachRegister | Reshaping::EachLane if let Some(result) = builder.on_words(node, operands) => {
                result
            }
            Reshaping::EachRegister => {
                builder.zip_registers(operands[1], operands[2], &mut |builder, then, otherwise| {
                    builder.like(node, Op::Select, builder.ty(then), &[operands[0], then, otherwise])
                })
            }
            Reshaping::EachLane => builder.lane_by_lane(node, operands),
            Reshaping::Resize => builder.resize_parts(node.op, operands[0], node.ty),
            Reshaping::TakeHalf => Ok(builder.operand(operands[0], usize::from(node.op == Op::Hi))),
            Reshaping::JoinHalves => builder.parts(node.ty, operands),
        })
    }

    #[inline]
    fn refuse(&mut self) -> Result<Value> {
        self.builder.refuse_node(self.node, self.operands)
    }
}

impl Builder<'_> {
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
