//! Turns patterns into type-checked rules.

mod meaning;
mod result;
mod source;
mod tree;
mod types;
mod variants;

use isel_dsl::{Def, Diagnostic, Records, Sources, Span, Value};
use isel_nodes::Class;

use crate::Result;
use crate::mistakes::Mistakes;
use crate::model::{Expr, Instruction, Kind, Meanings, Operand, Operator, Rule, Stage, Target, Tolerance};
use crate::read::{Fields, unbound};
use result::{ResultChecker, check_outs};
use source::{Binding, Checker};
use tree::{Form, Tree};
use variants::{commutations, product};

const RULE_CLASSES: [(&str, Stage); 5] = [
    ("Pat", Stage::Select),
    ("Rewrite", Stage::Rewrite),
    ("Expand", Stage::Expand),
    ("Promote", Stage::Promote),
    ("Split", Stage::Split),
];

/// All rules, the best first, and what the instructions and intrinsics mean.
pub(crate) fn rules(
    records: &Records,
    sources: &Sources,
    target: &Target,
    mistakes: &mut Mistakes,
) -> (Vec<Rule>, Meanings) {
    let (reader, mut rules, mut meanings) = (RuleReader { records, sources, target }, vec![], Meanings::default());
    for def in records.iter() {
        let read = || reader.record(def).and_then(|own| Ok((reader.meaning(def, &own)?, own)));
        if let Some((meaning, own)) = mistakes.attempt(def, read) {
            meanings.extend(meaning.map(|meaning| (def.id, meaning)));
            rules.extend(own);
        }
    }
    rules.sort_by_key(|rule| rule.rank);
    (rules, meanings)
}

struct RuleReader<'a> {
    records: &'a Records,
    sources: &'a Sources,
    target: &'a Target,
}

/// A source pattern, and the operands of the instruction or the mode that it selects.
type Match = (Tree, Vec<Tree>);

impl RuleReader<'_> {
    fn tree(&self, value: (&Value, Span), is_result: bool) -> Result<Tree> {
        tree::read(self.records, self.target, value, is_result)
    }

    fn record(&self, def: Def) -> Result<Vec<Rule>> {
        let mut pairs = vec![];
        let stage = if let Some(index) = self.target.index("Inst", def) {
            let instruction = &self.target.instructions[index];
            if let Some(pattern) = self.own_pattern(def, instruction)? {
                let result =
                    |(source, operands): Match| (source, Tree::new(Form::Instruction(index, operands), def.span()));
                pairs.extend(self.with_kinds(pattern, &instruction.ins, "")?.into_iter().map(result));
            }
            Stage::Select
        } else if let Some(choice) = self.target.index("BestOf", def) {
            for &mode in &self.target.choices[choice].modes {
                pairs.extend(self.mode(mode, "", def.span())?);
            }
            Stage::Address(choice)
        } else if let Some(&(_, stage)) = RULE_CLASSES.iter().find(|(class, _)| def.is(class)) {
            pairs.push((
                self.tree(def.typed("Source", "a pattern", Some)?, false)?,
                self.tree(def.typed("Result", "a pattern", Some)?, true)?,
            ));
            stage
        } else {
            return Ok(vec![]);
        };
        let mut rules = vec![];
        for (mut source, result) in pairs {
            let mut names = vec![];
            source.visit(&mut |part| names.extend(part.name.clone()));
            let is_repeated = |tree: &Tree| names.iter().filter(|&name| Some(name) == tree.name.as_ref()).count() > 1;
            for variant in commutations(&source, &is_repeated)? {
                rules.push(self.rule(def, stage, &variant, &result)?);
            }
        }
        if matches!(stage, Stage::Address(_)) && !rules.iter().any(|rule| rule.rank[0] == 0 && rule.guards.is_empty()) {
            return Err(Diagnostic::new(def.span(), "one of these modes must match any address"));
        }
        Ok(rules)
    }

    /// The pattern that an instruction states, or that which it has by being an intrinsic.
    fn own_pattern(&self, def: Def, instruction: &Instruction) -> Result<Option<Tree>> {
        match (def.optional("Pattern"), self.target.index("Intrinsic", def)) {
            (Some(pattern), _) => self.tree(pattern, false).map(Some),
            (_, Some(index)) if self.target.intrinsics[index].direct.is_none() => {
                let operands =
                    instruction.ins.iter().map(|operand| Tree::variable(&operand.name, operand.span)).collect();
                Ok(Some(Tree::new(Form::Node(Operator::Intrinsic(index), operands), def.span())))
            }
            _ => Ok(None),
        }
    }

    /// Gives each name in `pattern` its declared kind. An address mode gives one match for each of its patterns.
    fn with_kinds(&self, mut pattern: Tree, operands: &[Operand], prefix: &str) -> Result<Vec<Match>> {
        check_names(&mut pattern, operands)?;
        pattern.visit(&mut |part| part.name = part.name.take().map(|name| format!("{prefix}{name}")));
        let mut matches = vec![(pattern, vec![])];
        for operand in operands {
            let name = format!("{prefix}{}", operand.name);
            let options = match operand.kind {
                Kind::Mode(mode) => self.mode(mode, &format!("{name}."), operand.span)?,
                ref kind => {
                    let variable = Tree::variable(&name, operand.span);
                    vec![(Tree { form: Form::Leaf(kind.clone()), ..variable.clone() }, variable)]
                }
            };
            let combine = |(pattern, arguments): &Match, (source, argument): &(Tree, Tree)| {
                let mut pattern = pattern.clone();
                pattern.visit(&mut |part| {
                    if part.name.as_ref() == Some(&name) && matches!(part.form, Form::Any) {
                        *part = Tree { types: std::mem::take(&mut part.types), ..source.clone() };
                    }
                });
                (pattern, [&arguments[..], std::slice::from_ref(argument)].concat())
            };
            matches = product(&matches, &options, operand.span, combine)?;
        }
        Ok(matches)
    }

    fn mode(&self, index: usize, prefix: &str, span: Span) -> Result<Vec<(Tree, Tree)>> {
        let (mode, mut pairs) = (&self.target.modes[index], vec![]);
        for (pattern, at) in &mode.patterns {
            for (source, operands) in self.with_kinds(self.tree((pattern, *at), false)?, &mode.operands, prefix)? {
                pairs.push((
                    Tree::new(Form::Address(Box::new(source)), span),
                    Tree::new(Form::Mode(index, operands), span),
                ));
            }
        }
        Ok(pairs)
    }

    fn rule(&self, def: Def, mut stage: Stage, source: &Tree, result: &Tree) -> Result<Rule> {
        let root = if let Form::Node(operator, _) = source.form { Some(operator) } else { None };
        if root.is_none() && !matches!(stage, Stage::Address(_)) {
            return Err(Diagnostic::new(source.span, "a pattern starts with a node"));
        }
        let mut checker = Checker::new(self.records, self.target, stage.selects(), source)?;
        checker.guards.push(Expr::Features(self.target.requirements(def)?));
        let guard = def.optional("Guard").map(|(guard, span)| checker.guard(guard, span)).transpose()?;
        let mut results = ResultChecker::new(&mut checker);
        let (action, used) = (results.check(result)?, results.used);
        let root_sets: Vec<_> =
            checker.root_types.iter().flatten().map(|&ty| checker.types.domain(ty).clone()).collect();
        if stage == Stage::Select {
            check_uses(&checker, &used, guard.as_ref())?;
            check_end(&checker, result, root.map_or(0, |root| self.target.result_count(root)))?;
            if let Some(set) = root_sets
                .iter()
                .find_map(|domain| domain.set.as_ref().filter(|set| set.len() > 1 && domain.class != Class::Any))
            {
                let error = Diagnostic::new(source.span, format!("this could be of any of the types {set:?}"));
                return Err(error.help(format!("state one, as in `({:?} $a)`", set[0])));
            }
        } else if stage == Stage::Expand && !root_sets.is_empty() && root_sets.iter().all(|domain| domain.set.is_none())
        {
            stage = Stage::ExpandAny;
        }
        let (tests, example) = (checker.finish_tests(), checker.example());
        let features =
            checker.guards.iter().fold(0, |all, guard| if let Expr::Features(mask) = guard { all | mask } else { all });
        let is_total = |modifier: usize| self.target.modifiers[modifier].is_total();
        let mut guards = if features == 0 { vec![] } else { vec![Expr::Features(features)] };
        for guard in checker.guards {
            if !matches!(guard, Expr::Features(_))
                && !matches!(guard, Expr::HasCase(modifier) if is_total(modifier))
                && !guards.contains(&guard)
            {
                guards.push(guard);
            }
        }
        let number = |field| def.optional(field).and_then(|(value, _)| value.as_int()).unwrap_or(0);
        let is_shared = self.sources.file(def.span()).is_builtin;
        let rank = [-checker.size, number("Cost"), -number("Priority"), is_shared.into(), guards.is_empty().into()];
        let is_shallow = checker.is_shallow && !guards.iter().any(Expr::depends_on_uses);
        let name = if def.is_anonymous() { String::new() } else { def.name().into() };
        let (span, trail) = (def.span(), def.trail().to_vec());
        let names = checker.bindings.into_iter().map(|binding| (binding.path, binding.name)).collect();
        let tolerance = Tolerance { ulps: number("Ulps").max(0) as u64, ignores_denormals: def.is("IgnoresDenormals") };
        Ok(Rule {
            record: def.id,
            stage,
            name,
            span,
            trail,
            example,
            names,
            tolerance,
            tests,
            guards,
            action,
            root,
            is_shallow,
            rank,
        })
    }
}

/// The pattern of an instruction or of a mode names its operands, and no other leaves.
fn check_names(pattern: &mut Tree, operands: &[Operand]) -> Result<()> {
    let mut parts = vec![];
    pattern.visit(&mut |part| {
        parts.extend(part.name.clone().map(|name| (name, part.span, matches!(part.form, Form::Any))))
    });
    let is_known = |name: &str| {
        operands.iter().any(|operand| operand.name == name) || parts.iter().any(|part| part.0 == name && !part.2)
    };
    if let Some((name, span, _)) = parts.iter().find(|part| !is_known(&part.0)) {
        let error = Diagnostic::new(*span, format!("`${name}` is not among the `ins`"));
        return Err(error.suggest(name, operands.iter().map(|operand| &*operand.name)));
    }
    match operands.iter().find(|operand| parts.iter().all(|part| part.0 != operand.name)) {
        Some(operand) => Err(unbound(&operand.name, operand.span, []).label(pattern.span, "the pattern")),
        None => Ok(()),
    }
}

/// Every value that a selection takes must reach an instruction. For a constant, it is enough that `guard` reads it.
fn check_uses(checker: &Checker, used: &[String], guard: Option<&Expr>) -> Result<()> {
    let is_leaf =
        |path: &[usize]| !checker.matched.iter().any(|(other, _)| other.len() > path.len() && other.starts_with(path));
    let is_dropped = |binding: &&Binding| {
        is_leaf(&binding.path)
            && !used.contains(&binding.name)
            && !guard.is_some_and(|guard| guard.reads(&binding.path))
    };
    if let Some(binding) = checker.bindings.iter().find(is_dropped) {
        let error = Diagnostic::new(binding.span, format!("`${}` is matched but never used", binding.name));
        let has_condition = matches!(binding.kind, Some(Kind::Imm(_, Some(_))));
        return Err(if has_condition {
            error.help("if its condition is all that matters, leave out the name")
        } else {
            error
        });
    }
    checker.nameless.first().map_or(Ok(()), |&span| Err(Diagnostic::new(span, "this is matched but never used")))
}

/// A selection ends with an instruction that writes the root's `results`, or with a matched value that is the result.
fn check_end(checker: &Checker, result: &Tree, results: usize) -> Result<()> {
    let last = result.last_step();
    match last.form {
        Form::Instruction(..) => check_outs(checker.target, last, results),
        Form::Any | Form::Leaf(_)
            if results == 1 && last.name.as_ref().is_some_and(|name| checker.binding(name).is_some()) =>
        {
            Ok(())
        }
        _ => Err(Diagnostic::new(last.span, "a `Pat` ends with an instruction, or with a value that it has matched")),
    }
}
