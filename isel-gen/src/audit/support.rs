//! What a chip makes of each operation on each type, by the same steps as the check of completeness.

use isel_dsl::Sources;
use isel_nodes::{Flags, Op, Slot, Type};

use super::legaliser::Legaliser;
use super::nodes::{instance, types_of};
use super::step::Step;
use super::term::{Term, World};
use super::{Audit, tested_features};
use crate::Model;
use crate::model::Chip;

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Support {
    /// A pattern covers it.
    Native,
    /// It becomes other nodes.
    Expanded,
    /// It is refused unless it has flags, such as those of fast math.
    Flagged,
    /// With the description's reason.
    Unsupported(String),
}

pub struct Operation {
    pub op: Op,
    /// The type that it is on; for a conversion, those of its operand and of its result.
    pub types: Vec<Type>,
    pub support: Support,
    /// The first rule that applies to it, if the back end does not go by its types alone.
    pub rule: Option<usize>,
}

impl Model {
    /// The features that hold with a chip's own settings.
    pub fn features_of(&self, chip: &Chip) -> u128 {
        World::features_of(&self.target, chip)
    }

    /// The features that the rules for generic nodes test. Chips that agree in those have the same operations.
    pub fn tested_features(&self) -> u128 {
        tested_features(&self.target, &self.rules)
    }

    /// Each pure operation on each scalar type, and on the vectors that have registers.
    pub fn operations(&self, sources: &Sources, features: u128) -> Vec<Operation> {
        let (audit, world) = (Audit::new(sources, &self.target, &self.rules), World::new(&self.target, features));
        let mut legalisers = [world, World { flags: Flags::all(), ..world }].map(|world| Legaliser::new(&audit, world));
        let is_uniform = |op: Op| {
            op.info()
                .signature
                .is_some_and(|shape| shape.operands.iter().chain([&shape.result]).all(|&slot| slot == Slot::T))
        };
        let mut operations = vec![];
        for node in audit.nodes() {
            let scalar = self.operation(&audit, &mut legalisers, &node);
            let vectors = self.target.held_types();
            for vector in vectors.filter(|ty| ty.is_vector() && ty.element() == node.ty && is_uniform(node.op())) {
                let Some(whole) = instance(node.op(), vector, vector) else { continue };
                let mut operation = self.operation(&audit, &mut legalisers, &whole);
                // With no rule of its own, it is done lane by lane.
                if operation.rule.is_none() && scalar.support != Support::Native {
                    operation.support = scalar.support.clone();
                }
                operations.push(operation);
            }
            operations.push(scalar);
        }
        operations
    }

    fn operation(&self, audit: &Audit, [plain, flagged]: &mut [Legaliser; 2], node: &Term) -> Operation {
        let mut outcomes = [&mut *plain, &mut *flagged].map(|legaliser| {
            legaliser.refusal = None;
            (legaliser.build(node), legaliser.refusal.take())
        });
        let (op, types) = (node.op(), types_of(node));
        let (legaliser, support) = match &mut outcomes {
            [(true, _), _] => (plain, Support::Native),
            [(_, None), _] => (plain, Support::Expanded),
            [_, (_, None)] => (flagged, Support::Flagged),
            [(_, Some(reason)), _] => {
                let declared = self.target.gaps.iter().find(|gap| reason.is_empty() && gap.covers(op, &types));
                (plain, Support::Unsupported(declared.map_or(reason.to_string(), |gap| gap.reason.clone())))
            }
        };
        let rule = match audit.step(legaliser.world, node) {
            Step::Rule(rule) => Some(rule),
            Step::Stays(rule) => rule,
            Step::ByShape | Step::Unknown | Step::Gap => None,
        };
        let mut rows = node.operator.iter().flat_map(|root| audit.by_root.get(root)).flatten();
        let rule = rows.find(|row| rule.is_some_and(|rule| std::ptr::eq(rule, row.1))).map(|row| row.0);
        Operation { op, types, support, rule }
    }
}
