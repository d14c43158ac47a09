//! The left side of a rule: what it tests, and the names and types that it gives to the right side.

use std::borrow::Cow;

use isel_dsl::{Diagnostic, Records, Span, Value};
use isel_nodes::{Class, Effect, Op, Slot, Type};

use super::tree::{Form, Tree, TypeName};
use super::types::{Inference, Variable};
use crate::Result;
use crate::model::{Case, Derivation, Expr, Key, Kind, Operator, Path, Target};
use crate::read::Guard;

pub(super) struct Binding {
    pub name: String,
    pub path: Path,
    pub ty: Variable,
    pub kind: Option<Kind>,
    pub span: Span,
}

impl Binding {
    pub fn is_constant(&self) -> bool {
        matches!(self.kind, Some(Kind::Imm(..)))
    }
}

/// One rule while it is being checked.
pub(super) struct Checker<'a> {
    pub records: &'a Records,
    pub target: &'a Target,
    pub selects: bool,
    pub types: Inference,
    pub bindings: Vec<Binding>,
    /// The type of each matched value, parents first.
    pub matched: Vec<(Path, Variable)>,
    /// The root's `T` and `U`.
    pub root_types: [Option<Variable>; 2],
    pub guards: Vec<Expr>,
    /// The numbers on both sides, which must fit their types.
    pub literals: Vec<(i64, Variable, Span)>,
    /// The leaves that take a value and have no name to pass it on by.
    pub nameless: Vec<Span>,
    /// The nodes below the root that have an effect.
    pub effects: Vec<(Operator, Span)>,
    tests: Vec<(Key, Vec<Case>)>,
    /// What the nodes' signatures alone say, which therefore needs no test.
    implied: Inference,
    /// How many nodes and constants the pattern covers.
    pub size: i64,
    pub is_shallow: bool,
}

/// The types of a node's result and operands, and its `T` and `U`.
pub(super) struct NodeTypes {
    pub result: Variable,
    pub operands: Vec<Variable>,
    pub variables: [Option<Variable>; 2],
}

impl<'a> Checker<'a> {
    pub fn new(records: &'a Records, target: &'a Target, selects: bool, source: &Tree) -> Result<Checker<'a>> {
        let (types, bindings, matched, root_types, guards, tests, implied) = Default::default();
        let mut checker = Checker {
            records,
            target,
            selects,
            types,
            bindings,
            matched,
            root_types,
            guards,
            tests,
            implied,
            literals: vec![],
            nameless: vec![],
            effects: vec![],
            size: 0,
            is_shallow: true,
        };
        let (root, mut parts) = (checker.types.fresh(Class::Any, source.span), vec![]);
        checker.structure(source, Path::new(), root, false, &mut parts)?;
        checker.types.solve()?;
        checker.implied = checker.types.clone();
        for (index, part) in parts.into_iter().enumerate() {
            let (path, ty) = checker.matched[index].clone();
            checker.details(part, path, ty)?;
        }
        Ok(checker)
    }

    pub fn node_types(&mut self, operator: Operator, count: usize, span: Span) -> NodeTypes {
        let types = &mut self.types;
        let signature = match operator {
            Operator::Op(op) => op.info().signature.expect("a description names only regular nodes"),
            Operator::Intrinsic(index) => {
                let intrinsic = &self.target.intrinsics[index];
                let mut declared =
                    |ty: Type| if ty.is_pointer() { types.fresh(Class::Int, span) } else { types.concrete(ty, span) };
                let result = declared(if let [only] = intrinsic.results[..] { only } else { Type::VOID });
                return NodeTypes {
                    result,
                    operands: intrinsic.operands.iter().map(|&ty| declared(ty)).collect(),
                    variables: [None; 2],
                };
            }
        };
        let (t, u) = (types.fresh(signature.t, span), types.fresh(signature.u, span));
        let mut fill = |slot: Slot| match slot {
            Slot::T => t,
            Slot::U => u,
            Slot::Bool => types.concrete(Type::I1, span),
            Slot::Count => types.concrete(Type::I32, span),
            Slot::Half => types.derived(Derivation::Half, t, span),
            Slot::Lane => types.derived(Derivation::Lane, t, span),
            Slot::Address => types.fresh(Class::Int, span),
            Slot::Fixed(ty) => types.concrete(ty, span),
        };
        let (result, operands) =
            (fill(signature.result), (0..count).filter_map(|index| signature.operand(index)).map(fill).collect());
        let used = |slot, variable| signature.uses(slot).then_some(variable);
        NodeTypes { result, operands, variables: [used(Slot::T, t), used(Slot::U, u)] }
    }

    /// Notes the operations to test for, and the types that follow from them.
    fn structure<'t>(
        &mut self,
        tree: &'t Tree,
        path: Path,
        ty: Variable,
        in_address: bool,
        parts: &mut Vec<&'t Tree>,
    ) -> Result<()> {
        if let Form::Address(inner) = &tree.form {
            return self.structure(inner, path, ty, true, parts);
        }
        self.matched.push((path.clone(), ty));
        parts.push(tree);
        let op = match &tree.form {
            Form::Any | Form::Leaf(Kind::Register(_) | Kind::RegOrImm(_) | Kind::List(_) | Kind::Choice(_)) => {
                return Ok(());
            }
            Form::Int(_) | Form::Float(_) | Form::Leaf(Kind::Imm(..)) => Op::Const,
            Form::Leaf(Kind::Symbol) => Op::Symbol,
            Form::Leaf(Kind::Label) => Op::Label,
            Form::Leaf(Kind::Text) => Op::Bytes,
            Form::Node(Operator::Op(op), _) => *op,
            Form::Node(Operator::Intrinsic(_), _) => Op::Intrinsic,
            _ => return Err(Diagnostic::new(tree.span, "this can only be part of a rule's result")),
        };
        self.size += 1;
        self.tests.push((Key::Op(path.clone()), vec![Case::Op(op)]));
        let Form::Node(operator, operands) = &tree.form else { return Ok(()) };
        let mut effect = op.info().effect;
        if let &Operator::Intrinsic(index) = operator {
            self.tests.push((Key::Intrinsic(path.clone()), vec![Case::Intrinsic(index)]));
            effect = self.target.intrinsics[index].effect;
        }
        let node = self.node_types(*operator, operands.len(), tree.span);
        if path.is_empty() {
            self.root_types = node.variables;
        } else if self.selects && effect != Effect::Pure {
            return Err(Diagnostic::new(tree.span, "only a pure node can fold into an instruction"));
        } else {
            self.is_shallow = false;
            self.effects.extend((effect != Effect::Pure).then_some((*operator, tree.span)));
            if self.selects && !in_address && !op.is_compare() {
                self.guards.push(Expr::CanFold(path.clone()));
            }
        }
        let takes_rest = operands.last().is_some_and(|last| matches!(last.form, Form::Leaf(Kind::List(_))));
        if op == Op::Store && !takes_rest {
            self.guards.push(Expr::Arity(path.clone(), operands.len()));
        } else if op == Op::BuildVector && !takes_rest {
            let vectors = Type::NAMED.iter().filter(|ty| ty.lanes() as usize == operands.len());
            self.types.restrict(node.result, vectors.copied().collect(), tree.span)?;
            self.tests.push((Key::Type(path.clone()), vec![]));
        }
        self.types.unify(ty, node.result)?;
        for (index, (operand, ty)) in operands.iter().zip(node.operands).enumerate() {
            self.structure(operand, [&path[..], &[index]].concat(), ty, in_address, parts)?;
        }
        Ok(())
    }

    /// Notes the names, the stated types and the constants.
    fn details(&mut self, tree: &Tree, path: Path, ty: Variable) -> Result<()> {
        self.annotate(tree, ty)?;
        let kind = if let Form::Leaf(kind) = &tree.form { Some(kind.clone()) } else { None };
        if let Some(set) = kind.as_ref().and_then(Kind::types) {
            self.types.restrict(ty, set, tree.span)?;
        }
        match &tree.form {
            Form::Int(number) => {
                self.literals.push((*number, ty, tree.span));
                self.guards.push(Expr::IsInt(path.clone(), *number));
            }
            Form::Float(number) => self.guards.push(Expr::IsFloat(path.clone(), *number)),
            Form::Leaf(Kind::Imm(_, Some((guard, span)))) => {
                self.guards.push(Guard::on_constant(self.records, self.target, path.clone()).read(guard, *span)?);
            }
            Form::Leaf(Kind::List(_)) if path.len() != 1 => {
                return Err(Diagnostic::new(tree.span, "a `List` takes only operands of the root"));
            }
            Form::Leaf(_) if tree.name.is_none() => self.nameless.push(tree.span),
            _ => {}
        }
        let Some(name) = &tree.name else { return Ok(()) };
        match self.binding(name).map(|earlier| (earlier.path.clone(), earlier.ty)) {
            Some((earlier, _)) if path.starts_with(&earlier) => {
                return Err(Diagnostic::new(tree.span, format!("`${name}` cannot be its own operand")));
            }
            Some((earlier, earlier_type)) => {
                self.guards.push(Expr::SameValue(earlier, path));
                self.types.unify(earlier_type, ty)?;
            }
            None => self.bindings.push(Binding { name: name.clone(), path, ty, kind, span: tree.span }),
        }
        Ok(())
    }

    pub fn binding(&self, name: &str) -> Option<&Binding> {
        self.bindings.iter().find(|binding| binding.name == name)
    }

    /// Applies the types that are stated for `tree`, and that of a literal.
    pub fn annotate(&mut self, tree: &Tree, ty: Variable) -> Result<()> {
        let class = match tree.form {
            Form::Int(_) | Form::Width(..) => Class::Int,
            Form::Float(_) => Class::Float,
            _ => Class::Any,
        };
        for (name, span) in [(TypeName::OfClass(class), tree.span)].iter().chain(&tree.types) {
            let stated = self.named_type(name, *span)?;
            self.types.unify(ty, stated)?;
        }
        Ok(())
    }

    pub fn named_type(&mut self, name: &TypeName, span: Span) -> Result<Variable> {
        Ok(match name {
            TypeName::Concrete(ty) => self.types.concrete(*ty, span),
            TypeName::OfClass(class) => self.types.fresh(*class, span),
            TypeName::Root(is_u) => {
                self.root_types[usize::from(*is_u)].ok_or_else(|| Diagnostic::new(span, "the root has no such type"))?
            }
            TypeName::Derived(derivation, inner) => {
                let from = self.named_type(inner, span)?;
                self.types.derived(*derivation, from, span)
            }
        })
    }

    pub fn guard_reader(&self) -> Guard<'_> {
        let names = self.bindings.iter().map(|own| (&*own.name, own.path.clone(), own.is_constant()));
        Guard::on_match(self.records, self.target, names.collect())
    }

    /// Adds the rule's `When`.
    pub fn guard(&mut self, guard: &Value, span: Span) -> Result<Expr> {
        let guard = self.guard_reader().read(guard, span)?;
        if !self.selects && guard.depends_on_uses() {
            return Err(Diagnostic::new(span, "uses are counted only for selection, so this rule cannot ask for them"));
        }
        self.guards.push(guard.clone());
        Ok(guard)
    }

    /// Types with which the pattern matches, and for each whether it is the only one.
    pub fn example(&self) -> Vec<(Path, Type, bool)> {
        let (mut types, mut example) = (Cow::Borrowed(&self.types), vec![]);
        let usual = [Type::I32, Type::F32, Type::I64, Type::I16];
        for (path, variable) in &self.matched {
            let domain = types.domain(*variable).clone();
            let chosen = match domain.set.as_deref() {
                Some(&[only]) => Some(only),
                set => set.unwrap_or(&usual).iter().copied().filter(|&ty| domain.class.contains(ty)).find(|&ty| {
                    let mut tried = Inference::clone(&types);
                    let suits = tried.restrict(*variable, vec![ty], Span::default()).and_then(|_| tried.solve());
                    suits.map(|()| types = Cow::Owned(tried)).is_ok()
                }),
            };
            let is_forced = self.types.domain(*variable).set.as_ref().is_some_and(|set| set.len() == 1);
            example.push((path.clone(), chosen.unwrap_or(Type::I32), is_forced));
        }
        example
    }

    /// The tests for operations, each followed by that for its type. Call this once all types are known.
    pub fn finish_tests(&mut self) -> Vec<(Key, Vec<Case>)> {
        let mut tests = vec![];
        for (index, (path, ty)) in self.matched.iter().enumerate() {
            tests.extend(
                self.tests
                    .iter()
                    .filter(|(key, _)| matches!(key, Key::Op(at) | Key::Intrinsic(at) if at == path))
                    .cloned(),
            );
            let (domain, earlier) = (self.types.domain(*ty), &self.matched[..index]);
            let is_vector_built = self.tests.iter().any(|(key, _)| *key == Key::Type(path.clone()));
            if !is_vector_built && earlier.iter().any(|(_, other)| self.implied.root(*other) == self.implied.root(*ty))
            {
                continue;
            }
            match &domain.set {
                // Only an intrinsic with several results is without a type at one time and with one at another.
                Some(set)
                    if *set == [Type::VOID]
                        && !self.tests.iter().any(|test| test.0 == Key::Intrinsic(path.clone())) => {}
                Some(set) => tests.push((Key::Type(path.clone()), set.iter().copied().map(Case::Type).collect())),
                None if domain.class != self.implied.domain(*ty).class => {
                    self.guards.push(Expr::IsClass(path.clone(), domain.class))
                }
                None => {}
            }
            let twin = earlier.iter().find(|(_, other)| self.types.root(*other) == self.types.root(*ty));
            if let Some((twin, _)) = twin.filter(|_| domain.set.as_ref().is_none_or(|set| set.len() > 1)) {
                self.guards.push(Expr::SameType(twin.clone(), path.clone()));
            }
        }
        tests
    }
}
