//! The rules that a set of inputs never used.

use std::collections::BTreeMap;

use isel_backend::trace::Trace;
use isel_dsl::Value;

use crate::Described;
use crate::table::{printable, shortened};

/// How many of a line's unused rules are named, and how much of a pattern stands for a name.
const NAMED: usize = 3;
const PATTERN: usize = 48;

pub struct Coverage<'a> {
    described: &'a Described,
    is_used: Vec<bool>,
}

impl<'a> Coverage<'a> {
    pub fn new(described: &'a Described) -> Coverage<'a> {
        Coverage { described, is_used: vec![false; described.rules.len()] }
    }

    pub fn add(&mut self, trace: &Trace) {
        let addresses = trace.selections.iter().flat_map(|selection| &selection.addresses).map(|address| address.0);
        let rows = trace.replacements.iter().filter_map(|replacement| replacement.rule).chain(addresses);
        let selected = trace.selections.iter().filter_map(|selection| self.described.rule_of(selection));
        rows.map(|row| self.described.rule_at(row)).chain(selected).for_each(|rule| self.is_used[rule] = true);
    }

    /// One line for each line of the description that has unused rules, the target's own first, and then the totals.
    pub fn report(&self, names_all: bool) -> String {
        let (described, mut lines) = (self.described, BTreeMap::<_, Vec<usize>>::new());
        for rule in 0..described.rules.len() {
            let (sources, span) = (&described.sources, described.def(rule).span());
            lines.entry((sources.file(span).is_builtin, span.file, sources.line(span))).or_default().push(rule);
        }
        let (mut report, mut totals) = (String::new(), [[0; 2]; 2]);
        for ((is_shared, file, line), rules) in lines {
            let unused: Vec<usize> = rules.iter().copied().filter(|&rule| !self.is_used[rule]).collect();
            let [used, all] = &mut totals[usize::from(is_shared)];
            (*used, *all) = (*used + rules.len() - unused.len(), *all + rules.len());
            if unused.is_empty() {
                continue;
            }
            let mut names: Vec<String> =
                unused.iter().take(if names_all { usize::MAX } else { NAMED }).map(|&rule| self.name(rule)).collect();
            names.extend((names.len() < unused.len()).then(|| "…".into()));
            let count = if rules.len() == 1 { String::new() } else { format!("{} of {} ", unused.len(), rules.len()) };
            report += &format!("{}:{line}: {count}unused: {}\n", described.path(file), printable(&names.join(", ")));
        }
        let [[own_used, own], [shared_used, shared]] = totals;
        report
            + &format!(
                "{}: used {own_used} of its {own} rules, and {shared_used} of the prelude's {shared}\n",
                described.name()
            )
    }

    fn name(&self, rule: usize) -> String {
        let def = self.described.def(rule);
        let part = |name| {
            def.field(name)
                .filter(|field| *field.0 != Value::Unset)
                .map(|field| shortened(&self.described.readable(field.0), PATTERN))
        };
        let pattern =
            || Some(format!("{} -> {}", part("Source").or(part("Pattern"))?, part("Result").or(part("Asm"))?));
        // Intrinsics may share a name.
        let operands = part("Ins").filter(|_| def.is("Intrinsic") && def.has_no_name()).map(|ins| format!(" {ins}"));
        let label = self.described.label(rule).map(|label| label + &operands.unwrap_or_default());
        label.or_else(pattern).or_else(|| part("Asm")).unwrap_or_else(|| def.name().into())
    }
}
