//! Made-up inputs, and whether a rule is sure to match one.

use std::hash::BuildHasher;

use isel_nodes::{Flags, Op, Type, float_bits};
use rustc_hash::FxBuildHasher;

use crate::model::{Attribute, Case, Chip, Derivation, Expr, Intrinsic, Key, Operator, Rule, Target, TypeExpr};

const MAX_FLAG_SETS: usize = 256;

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub(super) struct Term {
    /// `None` for a value that no pattern looks into, such as an argument.
    pub operator: Option<Operator>,
    pub ty: Type,
    /// The bits of a constant, if they are known. Other values that have the same number here are one.
    pub bits: Option<u64>,
    pub operands: Vec<Term>,
}

impl Term {
    pub fn opaque(ty: Type) -> Term {
        Term { operator: None, ty, bits: None, operands: vec![] }
    }

    pub fn constant(ty: Type, bits: Option<u64>) -> Term {
        Term { operator: Some(Operator::Op(Op::Const)), ty, bits: bits.map(|bits| bits & ty.mask()), operands: vec![] }
    }

    pub fn node(operator: Operator, ty: Type, operands: Vec<Term>) -> Term {
        Term { operator: Some(operator), ty, bits: None, operands }
    }

    pub fn op(&self) -> Op {
        match self.operator {
            Some(Operator::Op(op)) => op,
            Some(Operator::Intrinsic(_)) => Op::Intrinsic,
            None => Op::Argument,
        }
    }

    /// Whether `test` holds of this and of each term below it.
    pub fn all(&self, test: &impl Fn(&Term) -> bool) -> bool {
        test(self) && self.operands.iter().all(|operand| operand.all(test))
    }

    /// Gives `number` to the first constant that is left open, and tells whether there was one.
    pub fn settle_constant(&mut self, number: u64) -> bool {
        if self.op() == Op::Const && self.bits.is_none() {
            *self = Term::constant(self.ty, Some(number));
            return true;
        }
        self.operands.iter_mut().any(|operand| operand.settle_constant(number))
    }

    pub fn at(&self, path: &[usize]) -> Option<&Term> {
        path.iter().try_fold(self, |term, &index| term.operands.get(index))
    }

    /// The least input that could match all of `rules`. Whether it does is for [`World::matches`] to say.
    pub fn witness(rules: &[&Rule], path: &[usize]) -> Option<Term> {
        let cases = |key: Key| {
            let mut sets = rules.iter().flat_map(|rule| &rule.tests).filter(|test| test.0 == key).map(|test| &test.1);
            let (first, others) = (sets.next()?, sets.collect::<Vec<_>>());
            first.iter().copied().find(|case| others.iter().all(|other| other.contains(case)))
        };
        let examples = rules.iter().flat_map(|rule| &rule.example).filter(|example| example.0 == path);
        let example = examples.max_by_key(|example| example.2)?.1;
        let ty = if let Some(Case::Type(ty)) = cases(Key::Type(path.into())) { ty } else { example };
        let operator = match (cases(Key::Op(path.into())), cases(Key::Intrinsic(path.into()))) {
            (_, Some(Case::Intrinsic(index))) => Operator::Intrinsic(index),
            (Some(Case::Op(Op::Const)), _) => {
                let bits = rules.iter().flat_map(|rule| &rule.guards).find_map(|guard| match guard {
                    Expr::IsInt(at, number) if at == path => Some(*number as u64),
                    Expr::IsFloat(at, number) if at == path && ty.is_float() => Some(float_bits(ty, *number) as u64),
                    _ => None,
                });
                return Some(Term::constant(ty, bits));
            }
            (Some(Case::Op(op)), _) => Operator::Op(op),
            _ => {
                let mut guards = rules.iter().flat_map(|rule| &rule.guards);
                let twin = guards.find_map(|guard| match guard {
                    Expr::SameValue(first, other) if first == path || other == path => Some(first),
                    _ => None,
                });
                return Some(Term { bits: twin.map(|first| FxBuildHasher.hash_one(first)), ..Term::opaque(ty) });
            }
        };
        let operands = (0..).map_while(|index| Term::witness(rules, &[path, &[index]].concat()));
        Some(Term::node(operator, ty, operands.collect()))
    }
}

/// Each choice among `flags`, the empty one first; of very many, only the first choices.
pub(super) fn subsets(flags: Flags) -> impl Iterator<Item = Flags> {
    let next = move |last: &u32| Some(last.wrapping_sub(flags.bits()) & flags.bits()).filter(|&bits| bits != 0);
    std::iter::successors(Some(0), next).take(MAX_FLAG_SETS).map(Flags::from_bits_retain)
}

/// What guards can ask besides the term.
#[derive(Clone, Copy)]
pub(super) struct World<'a> {
    pub target: &'a Target,
    pub settings: &'a [(String, i64)],
    pub features: u128,
    /// Those of every node.
    pub flags: Flags,
    /// The value of each attribute, and of each constant that the term leaves open.
    pub number: Option<u64>,
    /// The size of each access, which then moves one value.
    pub bytes: Option<u64>,
}

impl<'a> World<'a> {
    pub fn new(target: &'a Target, features: u128) -> World<'a> {
        World { target, settings: &[], features, flags: Flags::empty(), number: None, bytes: None }
    }

    pub fn features_of(target: &Target, chip: &Chip) -> u128 {
        let (world, nothing) = (World { settings: &chip.settings, ..World::new(target, 0) }, Term::opaque(Type::VOID));
        target.features.iter().zip(0..).fold(0, |features, (feature, bit)| {
            features | u128::from(World { features, ..world }.holds(&feature.condition, &nothing) == Some(true)) << bit
        })
    }

    /// `None` if that depends on what the term leaves open.
    pub fn matches(&self, rule: &Rule, term: &Term) -> Option<bool> {
        let passes = |(key, cases): &(Key, Vec<Case>)| {
            term.at(key.path()).is_some_and(|part| match (key, part.operator) {
                (Key::Type(_), _) => cases.contains(&Case::Type(part.ty)),
                (Key::Intrinsic(_), Some(Operator::Intrinsic(index))) => cases.contains(&Case::Intrinsic(index)),
                _ => cases.contains(&Case::Op(part.op())),
            })
        };
        if rule.tests.iter().all(passes) { self.all(&rule.guards, term) } else { Some(false) }
    }

    pub fn all(&self, guards: &[Expr], term: &Term) -> Option<bool> {
        let mut answer = Some(true);
        for guard in guards {
            match self.holds(guard, term) {
                Some(false) => return Some(false),
                known => answer = answer.and(known),
            }
        }
        answer
    }

    fn holds(&self, guard: &Expr, term: &Term) -> Option<bool> {
        self.evaluate(guard, term).map(|number| number != 0)
    }

    pub fn evaluate(&self, expression: &Expr, term: &Term) -> Option<u64> {
        expression.evaluate(self.target, &|leaf| self.leaf(leaf, term))
    }

    fn leaf(&self, expression: &Expr, term: &Term) -> Option<u64> {
        let ty = |path| term.at(path).map(|part| part.ty);
        let bits = |path| term.at(path).and_then(|part| Some(part.bits.or(self.number)? & part.ty.mask()));
        Some(match expression {
            Expr::Setting(name) => {
                self.settings.iter().find(|given| given.0 == *name).map_or(0, |given| given.1 as u64)
            }
            Expr::Features(mask) => (self.features & mask == *mask).into(),
            Expr::EarlierFeature(index) => (self.features >> index & 1) as u64,
            Expr::Flag(flag, _) => self.flags.contains(*flag).into(),
            Expr::Attribute(attribute, _) => match (attribute, self.bytes) {
                (Attribute::Bytes, Some(bytes)) => bytes,
                (Attribute::Count, Some(_)) => 1,
                _ => self.number?,
            },
            Expr::Immediate(path) => bits(path)?,
            Expr::Signed(path) => ty(path)?.signed(bits(path)?) as u64,
            Expr::Width(path) => ty(path)?.bits().into(),
            Expr::OneUse(_) | Expr::CanFold(_) => 1,
            Expr::IsInt(path, number) => (bits(path)? == *number as u64 & ty(path)?.mask()).into(),
            Expr::IsFloat(path, number) => {
                let ty = ty(path).filter(|ty| ty.is_float())?;
                (u128::from(bits(path)?) == float_bits(ty, *number)).into()
            }
            Expr::IsClass(path, class) => class.contains(ty(path)?).into(),
            Expr::SameType(a, b) => (ty(a)? == ty(b)?).into(),
            Expr::Arity(path, count) => (term.at(path)?.operands.len() == *count).into(),
            Expr::SameValue(a, b) if term.at(a)?.bits.is_some() && term.at(a) == term.at(b) => 1,
            _ => return None,
        })
    }

    /// `None` if there is no such type, as the half of an `i1`.
    pub fn ty(&self, expression: &TypeExpr, root: &Term) -> Option<Type> {
        match expression {
            TypeExpr::Concrete(ty) => Some(*ty),
            TypeExpr::Of(path) => root.at(path).map(|part| part.ty),
            TypeExpr::Derived(derivation, base) => {
                let base = self.ty(base, root)?;
                match derivation {
                    Derivation::Half => (base.bits() >= 2).then(|| base.half()),
                    Derivation::Double => (base.bits() <= Type::MAX_INT_BITS / 2).then(|| base.double()),
                    Derivation::Lane => Some(base.element()),
                    Derivation::AsInt => Some(base.as_int()),
                    Derivation::Wider => Some(base.next_wider(self.target.held_types()).unwrap_or(base)),
                }
            }
        }
    }

    /// The term as a pattern.
    pub fn show(&self, term: &Term) -> String {
        let name = match (term.operator, term.bits.or(self.number)) {
            (Some(Operator::Intrinsic(index)), _) => {
                let Intrinsic { name, record_name, .. } = &self.target.intrinsics[index];
                if record_name.starts_with("anonymous_") && !name.is_empty() { name } else { record_name }
            }
            (None, _) => return format!("{:?}", term.ty),
            (Some(Operator::Op(Op::Const)), Some(bits)) if term.ty.is_int() => return term.ty.signed(bits).to_string(),
            (Some(Operator::Op(Op::Const)), _) => return "imm".into(),
            _ => term.op().name(),
        };
        let operands: Vec<String> = term.operands.iter().map(|operand| self.show(operand)).collect();
        let node = format!("({})", format!("{name} {}", operands.join(", ")).trim_end());
        let is_evident = term.ty == Type::VOID || term.operands.iter().any(|operand| operand.ty == term.ty);
        if is_evident { node } else { format!("({:?} {node})", term.ty) }
    }
}
