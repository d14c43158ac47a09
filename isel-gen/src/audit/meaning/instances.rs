//! The types at which a rule can apply.

use isel_nodes::{Flags, Op, Slot, Type};

use crate::audit::Audit;
use crate::audit::nodes::is_sound;
use crate::audit::term::{Term, World};
use crate::model::{Case, Key, Operator, Rule, Stage};

/// What a rule for any type is checked at. `i24` stands for the odd widths.
const SCALARS: [Type; 11] = [
    Type::I32,
    Type::I64,
    Type::I16,
    Type::I8,
    Type::I1,
    Type::int(24),
    Type::I128,
    Type::F32,
    Type::F64,
    Type::F16,
    Type::BF16,
];
const MAX_INSTANCES: usize = 256;

fn cases<'r>(rule: &'r Rule, key: &Key) -> Option<&'r [Case]> {
    rule.tests.iter().find(|test| test.0 == *key).map(|test| &test.1[..])
}

impl Audit<'_> {
    /// The least input for each choice of types. Its constants are left open.
    pub(super) fn instances(&self, rule: &Rule) -> Vec<Term> {
        let mut types = SCALARS.to_vec();
        for case in rule.tests.iter().flat_map(|test| &test.1) {
            types.extend(if let Case::Type(ty) = *case { Some(ty).filter(|ty| !types.contains(ty)) } else { None });
        }
        let mut terms = self.shapes(rule, &types, &[], None);
        terms.retain(|term| self.can_reach(rule, term));
        terms
    }

    /// Whether the back end would try the rule on this node, on some chip.
    fn can_reach(&self, rule: &Rule, term: &Term) -> bool {
        if self.is_shared(rule) {
            let types: Vec<Type> = term.operands.iter().map(|operand| operand.ty).chain([term.ty]).collect();
            if self.is_declared(term.op(), &types) {
                return false;
            }
        }
        let is_tried = |features| {
            let worlds =
                [Flags::empty(), Flags::all()].map(|flags| World { flags, ..World::new(self.target, features) });
            worlds.into_iter().any(|world| self.would_try(world, rule, term))
        };
        !matches!(rule.stage, Stage::Promote | Stage::Split | Stage::ExpandAny)
            || self.chips.iter().map(|chip| chip.0).chain([0]).any(is_tried)
    }

    fn shapes(&self, rule: &Rule, types: &[Type], path: &[usize], given: Option<Type>) -> Vec<Term> {
        let selects = rule.stage.selects();
        let allowed = cases(rule, &Key::Type(path.into()));
        let suits = |ty: Type| {
            let is_held = || !selects || !ty.is_primitive() || self.target.class_of(ty).is_some();
            given.is_none_or(|given| given == ty)
                && allowed.map_or_else(is_held, |cases| cases.contains(&Case::Type(ty)))
        };
        let leaves = || given.map_or(types.to_vec(), |ty| vec![ty]).into_iter().filter(|&ty| suits(ty));
        let operator = match (cases(rule, &Key::Op(path.into())), cases(rule, &Key::Intrinsic(path.into()))) {
            (_, Some(&[Case::Intrinsic(index)])) => Operator::Intrinsic(index),
            (Some([Case::Op(Op::Const)]), _) => {
                let is_constant = |ty: &Type| !ty.is_vector() && self.target.class_of(*ty).is_some();
                return leaves().filter(is_constant).map(|ty| Term::constant(ty, None)).collect();
            }
            (Some(&[Case::Op(op)]), _) if op.info().signature.is_some() => Operator::Op(op),
            _ => return leaves().map(Term::opaque).collect(),
        };
        let count = rule.example.iter().filter(|(at, ..)| at.len() == path.len() + 1 && at.starts_with(path)).count();
        let mut terms = vec![];
        for (ty, operands) in self.signatures(operator, types, count, suits) {
            let mut lists = vec![vec![]];
            for (index, operand) in operands.into_iter().enumerate() {
                let mut options = self.shapes(rule, types, &[path, &[index]].concat(), operand);
                options.retain(|option| operand.is_some() || option.ty.is_int() && option.ty.bits() >= 16);
                let longer = lists.iter().flat_map(|list: &Vec<Term>| {
                    options.iter().map(move |option| [&list[..], std::slice::from_ref(option)].concat())
                });
                lists = longer.take(MAX_INSTANCES).collect();
            }
            terms.extend(lists.into_iter().map(|operands| Term::node(operator, ty, operands)));
        }
        terms.truncate(MAX_INSTANCES);
        terms
    }

    /// The types of a node's result and its `count` operands. An address has none of its own.
    fn signatures(
        &self,
        operator: Operator,
        types: &[Type],
        count: usize,
        suits: impl Fn(Type) -> bool,
    ) -> Vec<(Type, Vec<Option<Type>>)> {
        let op = match operator {
            Operator::Op(op) => op,
            Operator::Intrinsic(index) => {
                let intrinsic = &self.target.intrinsics[index];
                let operands: Vec<_> = intrinsic.operands.iter().map(|&ty| (!ty.is_pointer()).then_some(ty)).collect();
                let results = match intrinsic.results[..] {
                    [ty] if ty.is_pointer() => vec![Type::I32, Type::I64],
                    [ty] => vec![ty],
                    _ => vec![Type::VOID],
                };
                return results.into_iter().filter(|&ty| suits(ty)).map(|ty| (ty, operands.clone())).collect();
            }
        };
        let Some(signature) = op.info().signature else { return vec![] };
        let choices = |slot: Slot| {
            if signature.uses(slot) { types } else { &[Type::VOID] }
        };
        let mut found = vec![];
        for (&t, &u) in choices(Slot::T).iter().flat_map(|t| choices(Slot::U).iter().map(move |u| (t, u))) {
            let fill = |slot: Slot| match slot {
                Slot::T => Some(t),
                Slot::U => Some(u),
                Slot::Bool => Some(Type::I1),
                Slot::Count => Some(Type::I32),
                Slot::Half => Some(t.half()),
                Slot::Lane => Some(t.element()),
                Slot::Address => None,
                Slot::Fixed(ty) => Some(ty),
            };
            let exists = match op {
                Op::BuildVector | Op::ExtractLane => t.is_vector(),
                // No input has it, but the expansion of a wider one ends there.
                Op::Bswap if t == Type::I8 => true,
                Op::Bswap | Op::Lo | Op::Hi | Op::Pair if !t.bits().is_power_of_two() => false,
                _ => is_sound(op, t, u),
            };
            let is_typed = signature.t.contains(t) && signature.u.contains(u);
            if let Some(result) = fill(signature.result).filter(|&result| exists && is_typed && suits(result)) {
                found.push((result, (0..count).filter_map(|index| signature.operand(index)).map(fill).collect()));
            }
        }
        found
    }
}
