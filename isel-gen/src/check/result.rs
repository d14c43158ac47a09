//! The right side of a rule: nodes to build, or instructions to emit.

use isel_dsl::{Diagnostic, Span};
use isel_nodes::{Class, Type};

use super::source::Checker;
use super::tree::{Form, Tree};
use super::types::{Variable, show_types};
use crate::Result;
use crate::model::{Action, Expr, Instruction, Kind, Operand, Operator, Target, TypeExpr};
use crate::read::unbound;

pub(super) struct ResultChecker<'a, 'c> {
    pub checker: &'c mut Checker<'a>,
    /// The values that the result has named so far.
    names: Vec<(String, Variable)>,
    /// The names of the source that the result reads.
    pub used: Vec<String>,
}

/// If `tree` ends with an instruction, that must write at least `count` values.
pub(super) fn check_outs(target: &Target, tree: &Tree, count: usize) -> Result<()> {
    let &Tree { form: Form::Instruction(index, _), span, .. } = tree.last_step() else { return Ok(()) };
    let Instruction { name, outs, span: declared, .. } = &target.instructions[index];
    if outs.len() >= count || outs.iter().any(|out| matches!(out.kind, Kind::List(_))) {
        return Ok(());
    }
    let message = match outs.len() {
        0 => format!("`{name}` has no out, but a value is needed here"),
        given => format!("{count} results are needed here, but `{name}` has outs for {given}"),
    };
    let error = Diagnostic::new(span, message);
    Err(if span == *declared { error } else { error.label(*declared, "declared here") })
}

impl<'a, 'c> ResultChecker<'a, 'c> {
    pub fn new(checker: &'c mut Checker<'a>) -> Self {
        ResultChecker { checker, names: vec![], used: vec![] }
    }

    /// Checks the whole result against the root's type, and works out all types.
    pub fn check(&mut self, tree: &Tree) -> Result<Action<TypeExpr>> {
        let root = self.checker.matched[0].1;
        let is_void = self.checker.types.domain(root).set.as_deref() == Some(&[Type::VOID]);
        let ty = if is_void { self.checker.types.fresh(Class::Any, tree.span) } else { root };
        let action = self.action(tree, ty)?;
        self.checker.types.solve()?;
        for &(number, ty, span) in &self.checker.literals {
            let mut widths = self.checker.types.domain(ty).set.iter().flatten().map(|ty| ty.element().bits());
            if let Some(bits) = widths.find(|&bits| bits < 64 && number >> bits != 0 && number >> (bits - 1) != -1) {
                let range = format!("{} to {}", -(1i64 << (bits - 1)), (1u64 << bits) - 1);
                return Err(Diagnostic::new(span, format!("{number} does not fit in {bits} bits, which hold {range}")));
            }
        }
        self.resolve(action)
    }

    fn fresh(&mut self, tree: &Tree) -> Result<(Action<Variable>, Variable)> {
        let ty = self.checker.types.fresh(Class::Any, tree.span);
        Ok((self.action(tree, ty)?, ty))
    }

    fn action(&mut self, tree: &Tree, ty: Variable) -> Result<Action<Variable>> {
        self.checker.annotate(tree, ty)?;
        let (span, target, selects) = (tree.span, self.checker.target, self.checker.selects);
        let action = match &tree.form {
            Form::Any | Form::Leaf(_) => return self.variable(tree, ty),
            Form::Int(number) => {
                self.checker.literals.push((*number, ty, span));
                Action::Int(ty, Expr::Int(*number))
            }
            Form::Float(number) => Action::Float(ty, *number),
            Form::Constant(item) => {
                let number = self.checker.guard_reader().item(item)?;
                let read = self.checker.bindings.iter().filter(|binding| number.reads(&binding.path));
                self.used.extend(read.map(|binding| binding.name.clone()));
                Action::Int(ty, number)
            }
            Form::Instruction(index, operands) if selects => {
                let instruction = &target.instructions[*index];
                if let Some(out) = instruction.outs.first() {
                    self.result(instruction, out, ty, span)?;
                }
                self.checker.guards.extend(instruction.modifiers.iter().map(|&modifier| Expr::HasCase(modifier)));
                self.checker.guards.push(Expr::Features(instruction.features));
                Action::Instruction(*index, self.operands(operands, &instruction.ins)?)
            }
            Form::Mode(index, operands) if selects => {
                Action::Mode(*index, self.operands(operands, &target.modes[*index].operands)?)
            }
            Form::Sequence(steps) => {
                let (last, earlier) = steps.split_last().expect("a sequence is not empty");
                let is_stray = |step: &&Tree| !matches!(step.last_step().form, Form::Instruction(..));
                let last_value = Some(last).filter(|last| !matches!(last.last_step().form, Form::Any));
                if let Some(step) = earlier.iter().chain(last_value).find(is_stray).filter(|_| selects) {
                    return Err(Diagnostic::new(step.span, "each step of a `Pat` is an instruction"));
                }
                let mut actions = earlier.iter().map(|step| Ok(self.fresh(step)?.0)).collect::<Result<Vec<_>>>()?;
                actions.push(self.action(last, ty)?);
                Action::Sequence(actions)
            }
            _ if selects => {
                return Err(Diagnostic::new(span, "the result of a `Pat` is made of instructions")
                    .help("an `Expand` gives nodes"));
            }
            Form::Width(name, is_fraction) => Action::Width(ty, self.checker.named_type(name, span)?, *is_fraction),
            Form::Refuse(reason) => Action::Refuse(reason.clone()),
            Form::Node(operator, operands) => self.node(*operator, operands, ty, span)?,
            Form::Instruction(index, operands)
                if let Some(intrinsic) = target.indices.get(&("Intrinsic", target.instructions[*index].record)) =>
            {
                self.node(Operator::Intrinsic(*intrinsic), operands, ty, span)?
            }
            Form::Loop(first, next, again) => self.repeat(first, next, again, span)?,
            _ => return Err(Diagnostic::new(span, "only the result of a `Pat` can hold instructions")),
        };
        Ok(match &tree.name {
            Some(_) if selects && !matches!(tree.last_step().form, Form::Instruction(..)) => {
                return Err(Diagnostic::new(span, "in the result of a `Pat`, only an instruction can be named"));
            }
            Some(name) => {
                check_outs(target, tree, 1)?;
                Action::Name(self.define(name, ty, span)?, Box::new(action))
            }
            None => action,
        })
    }

    /// The mistake is the rule's, so it is shown at `span`.
    fn result(&mut self, instruction: &Instruction, out: &Operand, ty: Variable, span: Span) -> Result<()> {
        let (held, given) = (out.kind.types().unwrap_or_default(), self.checker.types.domain(ty).clone());
        if self.checker.types.restrict(ty, held.clone(), out.span).is_ok() {
            return Ok(());
        }
        let subject = match self.checker.target.classes.iter().find(|class| class.types == held) {
            Some(class) => format!("the class `{}` holds", class.name),
            None => format!("`${}` holds", out.name),
        };
        let message = format!("{subject} {}, but this result is {}", show_types(&held), given.show());
        // An instruction's own pattern is the rule.
        let error = Diagnostic::new(if span == instruction.span { out.span } else { span }, message);
        let error = if span == instruction.span { error } else { error.label(out.span, "declared here") };
        Err(error.label(given.span, format!("this is {}", given.show())))
    }

    fn define(&mut self, name: &str, ty: Variable, span: Span) -> Result<usize> {
        if self.checker.binding(name).is_some() || self.names.iter().any(|known| known.0 == name) {
            return Err(Diagnostic::new(span, format!("`${name}` already names a value")));
        }
        self.names.push((name.into(), ty));
        Ok(self.names.len() - 1)
    }

    fn variable(&mut self, tree: &Tree, ty: Variable) -> Result<Action<Variable>> {
        let name = tree.name.as_deref().unwrap_or_default();
        let (action, known) = match (self.checker.binding(name), self.names.iter().position(|known| known.0 == name)) {
            (Some(binding), _) if binding.path.is_empty() && binding.kind.is_none() => {
                return Err(Diagnostic::new(tree.span, "a result cannot use the node that it replaces"));
            }
            (Some(binding), _) => (Action::Matched(binding.path.clone()), binding.ty),
            (_, Some(index)) => (Action::Named(index), self.names[index].1),
            _ => {
                let matched = self.checker.bindings.iter().map(|binding| &*binding.name);
                return Err(unbound(name, tree.span, matched.chain(self.names.iter().map(|known| &*known.0))));
            }
        };
        self.used.push(name.into());
        self.checker.types.unify(known, ty).map(|_| action)
    }

    fn node(&mut self, operator: Operator, operands: &[Tree], ty: Variable, span: Span) -> Result<Action<Variable>> {
        if let Some(&(_, matched)) = self.checker.effects.iter().find(|effect| effect.0 == operator) {
            let error = Diagnostic::new(span, "this would repeat a node that has an effect, at a later place");
            return Err(error.label(matched, "this stays where it is").help("name that node, and use its value"));
        }
        let types = self.checker.node_types(operator, operands.len(), span);
        self.checker.types.unify(ty, types.result)?;
        let operands = operands.iter().zip(types.operands).map(|(operand, ty)| self.action(operand, ty));
        Ok(Action::Node(operator, ty, operands.collect::<Result<_>>()?))
    }

    fn repeat(&mut self, first: &[Tree], next: &[Tree], again: &Tree, span: Span) -> Result<Action<Variable>> {
        if first.len() != next.len() {
            return Err(Diagnostic::new(
                span,
                format!("this loop carries {} values, but gives {} next ones", first.len(), next.len()),
            ));
        }
        let mut carried = vec![];
        for tree in first {
            let name = tree.name.as_ref().filter(|_| !matches!(tree.form, Form::Any));
            let name = name
                .ok_or_else(|| Diagnostic::new(tree.span, "a carried value needs a new name, as in `(copy $x):$y`"))?;
            let (action, ty) = self.fresh(&Tree { name: None, ..tree.clone() })?;
            carried.push((self.define(name, ty, tree.span)?, action));
        }
        let next = next
            .iter()
            .zip(&carried)
            .map(|(tree, (name, _))| self.action(tree, self.names[*name].1))
            .collect::<Result<_>>()?;
        let truth = self.checker.types.concrete(Type::I1, span);
        Ok(Action::Loop(carried, next, Box::new(self.action(again, truth)?)))
    }

    fn operands(&mut self, trees: &[Tree], declared: &[Operand]) -> Result<Vec<Action<Variable>>> {
        trees.iter().zip(declared).map(|(tree, operand)| self.operand(tree, operand)).collect()
    }

    fn operand(&mut self, tree: &Tree, operand: &Operand) -> Result<Action<Variable>> {
        let (action, ty) = self.fresh(tree)?;
        check_outs(self.checker.target, tree, 1)?;
        let bound =
            tree.name.as_deref().and_then(|name| self.checker.binding(name)).map(|binding| binding.kind.clone());
        let is_constant = matches!(tree.form, Form::Int(_) | Form::Float(_) | Form::Constant(_))
            || matches!(bound, Some(Some(Kind::Imm(..))));
        let is_same_kind = |kind: &Kind| {
            bound.iter().flatten().any(|given| std::mem::discriminant(given) == std::mem::discriminant(kind))
        };
        let wanted = match (&operand.kind, &tree.form) {
            (Kind::Register(_), _) if is_constant => Some("only a register, not an immediate"),
            (Kind::Imm(..), _) if !is_constant => Some("only an immediate"),
            (Kind::Mode(wanted), Form::Mode(given, _)) if wanted == given => None,
            (Kind::Mode(_), _) | (_, Form::Mode(..)) => Some("another kind of operand"),
            (kind @ (Kind::Symbol | Kind::Label | Kind::Text | Kind::List(_)), _) if !is_same_kind(kind) => {
                Some("a match of its own kind")
            }
            (Kind::Choice(_), _) if bound.is_none() => Some("a matched value"),
            (kind, _) if matches!(bound, Some(Some(Kind::List(_)))) && !is_same_kind(kind) => {
                Some("one value, not a `List`")
            }
            _ => None,
        };
        if let Some(wanted) = wanted {
            return Err(Diagnostic::new(tree.span, format!("`${}` takes {wanted}", operand.name))
                .label(operand.span, "declared here"));
        }
        let Some(mut types) = operand.kind.types() else { return Ok(action) };
        let given = self.checker.types.domain(ty).clone();
        let suits = |ty: &Type| given.class.contains(*ty) && given.set.as_ref().is_none_or(|set| set.contains(ty));
        let Some(first) = types.iter().copied().find(suits) else {
            let message = format!("`${}` takes {}, but this is {}", operand.name, show_types(&types), given.show());
            let error = Diagnostic::new(tree.span, message).label(operand.span, "declared here");
            return Err(if given.span == tree.span {
                error
            } else {
                error.label(given.span, "the type comes from here")
            });
        };
        // A literal that could be of several types is written as the first that suits it.
        if is_constant && bound.is_none() {
            types = vec![first];
        }
        self.checker.types.restrict(ty, types, operand.span).map(|_| action)
    }

    fn resolve(&self, action: Action<Variable>) -> Result<Action<TypeExpr>> {
        let ty = |variable| self.checker.types.express(variable, &self.checker.matched);
        let all = |actions: Vec<Action<Variable>>| {
            actions.into_iter().map(|action| self.resolve(action)).collect::<Result<Vec<_>>>()
        };
        Ok(match action {
            Action::Matched(path) => Action::Matched(path),
            Action::Named(name) => Action::Named(name),
            Action::Name(name, inner) => Action::Name(name, Box::new(self.resolve(*inner)?)),
            Action::Int(variable, number) => Action::Int(ty(variable)?, number),
            Action::Float(variable, number) => Action::Float(ty(variable)?, number),
            Action::Width(variable, of, is_fraction) => Action::Width(ty(variable)?, ty(of)?, is_fraction),
            Action::Node(operator, variable, operands) => Action::Node(operator, ty(variable)?, all(operands)?),
            Action::Sequence(steps) => Action::Sequence(all(steps)?),
            Action::Loop(carried, next, again) => {
                let carried =
                    carried.into_iter().map(|(name, first)| Ok((name, self.resolve(first)?))).collect::<Result<_>>()?;
                Action::Loop(carried, all(next)?, Box::new(self.resolve(*again)?))
            }
            Action::Refuse(reason) => Action::Refuse(reason),
            Action::Instruction(index, operands) => Action::Instruction(index, all(operands)?),
            Action::Mode(index, operands) => Action::Mode(index, all(operands)?),
        })
    }
}
