//! Decision trees that test each thing once, after Maranget's "Compiling Pattern Matching to Good Decision Trees".

use crate::model::{Case, Key, Rule, Stage, Target};

/// Every decision tree of a target.
pub(crate) struct Matchers {
    pub stages: Vec<(Stage, Decision)>,
    pub is_legal: Decision,
    /// For each rule, whether some input reaches it.
    pub is_reached: Vec<bool>,
}

impl Matchers {
    pub fn new(target: &Target, rules: &[Rule]) -> Matchers {
        let mut is_reached = vec![false; rules.len()];
        let mut decide = |wanted: &dyn Fn(&Rule) -> bool| {
            let rows: Vec<usize> = (0..rules.len()).filter(|&row| wanted(&rules[row])).collect();
            let decision = Decision::after(rules, &rows, &mut vec![]);
            decision.mark(&mut is_reached);
            decision
        };
        let stages = [Stage::Select, Stage::Rewrite, Stage::Expand, Stage::Promote, Stage::Split, Stage::ExpandAny];
        let stages = stages.into_iter().chain((0..target.choices.len()).map(Stage::Address));
        let stages = stages.map(|stage| (stage, decide(&|rule| rule.stage == stage))).collect();
        let is_legal = decide(&|rule| rule.stage == Stage::Select && rule.is_shallow);
        Matchers { stages, is_legal, is_reached }
    }
}

/// Rules to try in order, and then at most one more branching.
#[derive(Default)]
pub(crate) struct Decision {
    /// Indices of rules whose tests have all passed. Only the last may be without guards.
    pub candidates: Vec<usize>,
    pub switch: Option<Box<Switch>>,
}

pub(crate) struct Switch {
    pub key: Key,
    pub arms: Vec<(Vec<Case>, Decision)>,
    pub otherwise: Decision,
}

impl Decision {
    /// `rows` are indices into `rules`, the best first.
    fn after<'a>(rules: &'a [Rule], rows: &[usize], tested: &mut Vec<&'a Key>) -> Decision {
        let mut decision = Decision::default();
        for (position, &row) in rows.iter().enumerate() {
            if let Some(key) = best_key(rules, &rows[position..], tested) {
                tested.push(key);
                decision.switch = Some(Box::new(Switch::new(rules, &rows[position..], key, tested)));
                tested.pop();
                break;
            }
            decision.candidates.push(row);
            if rules[row].guards.is_empty() {
                break;
            }
        }
        decision
    }

    /// Marks the rules that some input can reach.
    pub fn mark(&self, is_reached: &mut [bool]) {
        self.candidates.iter().for_each(|&row| is_reached[row] = true);
        if let Some(switch) = &self.switch {
            switch.arms.iter().map(|arm| &arm.1).chain([&switch.otherwise]).for_each(|next| next.mark(is_reached));
        }
    }
}

impl Switch {
    fn new<'a>(rules: &'a [Rule], rows: &[usize], key: &Key, tested: &mut Vec<&'a Key>) -> Switch {
        let wanted: Vec<Option<&Vec<Case>>> =
            rows.iter().map(|&row| rules[row].tests.iter().find(|test| test.0 == *key).map(|test| &test.1)).collect();
        let surviving = |case: Option<Case>| -> Vec<usize> {
            let passes =
                |wanted: &Option<&Vec<Case>>| wanted.is_none_or(|cases| case.is_some_and(|case| cases.contains(&case)));
            rows.iter().zip(&wanted).filter(|(_, wanted)| passes(wanted)).map(|(&row, _)| row).collect()
        };
        // Cases that leave the same rules share an arm.
        let mut groups: Vec<(Vec<Case>, Vec<usize>)> = vec![];
        for &case in wanted.iter().flatten().copied().flatten() {
            if groups.iter().any(|group| group.0.contains(&case)) {
                continue;
            }
            let rows = surviving(Some(case));
            match groups.iter_mut().find(|group| group.1 == rows) {
                Some(group) => group.0.push(case),
                None => groups.push((vec![case], rows)),
            }
        }
        let arms = groups.into_iter().map(|(cases, rows)| (cases, Decision::after(rules, &rows, tested))).collect();
        Switch { key: key.clone(), arms, otherwise: Decision::after(rules, &surviving(None), tested) }
    }
}

/// Of the first rule's open tests that can be evaluated now, the one that the most rules share.
fn best_key<'a>(rules: &'a [Rule], rows: &[usize], tested: &[&Key]) -> Option<&'a Key> {
    let open = || rules[rows[0]].tests.iter().map(|test| &test.0).filter(|key| !tested.contains(key));
    let sharers = |key: &Key| rows.iter().filter(|&&row| rules[row].tests.iter().any(|test| test.0 == *key)).count();
    open().filter(|key| !open().any(|other| other.precedes(key))).min_by_key(|key| std::cmp::Reverse(sharers(key)))
}

impl Key {
    /// Whether `later` makes sense only once this is known. A node's operation tells which operands it has.
    fn precedes(&self, later: &Key) -> bool {
        let path = later.path();
        match self {
            Key::Op(own) | Key::Intrinsic(own) if own.len() < path.len() => path.starts_with(own),
            Key::Op(own) => own == path && self != later && (own.is_empty() || matches!(later, Key::Intrinsic(_))),
            _ => false,
        }
    }
}
