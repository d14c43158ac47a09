//! What instructions and intrinsics compute: their `Means`, or else an instruction's own pattern.

use isel_dsl::{Def, Diagnostic, Span, Value};
use isel_nodes::{Class, Effect};

use super::RuleReader;
use super::result::ResultChecker;
use super::source::{Binding, Checker};
use super::tree::{Form, Tree};
use crate::Result;
use crate::model::{Expr, Meaning, Operand, Operator, Rule};
use crate::read::Fields;

fn asks_about_the_node(guard: &Expr) -> bool {
    guard.any(&|part| {
        matches!(part, Expr::Flag(..) | Expr::Attribute(..) | Expr::Immediate(_) | Expr::Signed(_) | Expr::Hook(..))
    })
}

impl RuleReader<'_> {
    /// `rules` are the record's own.
    pub(super) fn meaning(&self, def: Def, rules: &[Rule]) -> Result<Option<Meaning>> {
        if let Some(stated) = def.optional("Meaning") {
            if !def.is("Inst") && !def.is("Intrinsic") {
                return Err(Diagnostic::new(stated.1, "only an instruction or an intrinsic has a meaning"));
            }
            return self.read_meaning(def, stated, true).map(Some);
        }
        // Where a guard asks about the node, the instruction may do something else without it.
        let is_plain = |rule: &Rule| def.optional("Guard").is_none() || !rule.guards.iter().any(asks_about_the_node);
        let is_pure = |rule: &Rule| matches!(rule.root, Some(Operator::Op(op)) if op.info().effect == Effect::Pure);
        let pattern =
            def.optional("Pattern").filter(|_| rules.first().is_some_and(|rule| is_plain(rule) && is_pure(rule)));
        Ok(pattern.and_then(|pattern| self.read_meaning(def, pattern, false).ok()))
    }

    /// Where the nodes leave a choice, an instruction works on its whole registers.
    fn read_meaning(&self, def: Def, meaning: (&Value, Span), is_stated: bool) -> Result<Meaning> {
        let meaning = self.typed_meaning(def, meaning, true).or_else(|_| self.typed_meaning(def, meaning, false))?;
        Ok(Meaning { is_stated, ..meaning })
    }

    /// Checks it like the result of an expansion, whose root has the record's operands.
    fn typed_meaning(&self, def: Def, meaning: (&Value, Span), only_widest: bool) -> Result<Meaning> {
        let (outs, ins) = (self.target.operands(def, "Outs")?, self.target.operands(def, "Ins")?);
        let out = outs
            .first()
            .ok_or_else(|| Diagnostic::new(meaning.1, "a meaning is the value of the first out, and there is none"))?;
        let mut checker = Checker::new(self.records, self.target, false, &Tree::new(Form::Any, out.span))?;
        let root = checker.matched[0].1;
        checker.root_types[0] = Some(root);
        let mut variables = vec![root];
        for (index, operand) in ins.iter().enumerate() {
            let (path, ty) = (vec![index], checker.types.fresh(Class::Any, operand.span));
            checker.matched.push((path.clone(), ty));
            checker.bindings.push(Binding { name: operand.name.clone(), path, ty, kind: None, span: operand.span });
            variables.push(ty);
        }
        for (Operand { kind, span, .. }, variable) in std::iter::once(out).chain(&ins).zip(variables) {
            let Some(mut types) = kind.types() else { continue };
            types.sort_by_key(|ty| std::cmp::Reverse(ty.bits()));
            let widest = types.first().map_or(0, |ty| ty.bits());
            types.retain(|ty| !only_widest || ty.bits() == widest);
            checker.types.restrict(variable, types, *span)?;
        }
        let action = ResultChecker::new(&mut checker).check(&self.tree(meaning, true)?)?;
        let mut types = checker.example().into_iter().map(|example| example.1);
        Ok(Meaning { result: types.next().unwrap_or_default(), operands: types.collect(), action, is_stated: false })
    }
}
