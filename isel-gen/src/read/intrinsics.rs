//! Intrinsics, and whether a table can select one.

use isel_dsl::{Def, Diagnostic};
use isel_nodes::{Effect, Op, Type};

use super::{Fields, Guard, template};
use crate::Result;
use crate::model::{Expr, Instruction, Intrinsic, Kind, Operand, Target};

impl Target {
    pub(super) fn intrinsic(&self, def: Def) -> Result<Intrinsic> {
        let (outs, ins) = (self.operands(def, "Outs")?, self.operands(def, "Ins")?);
        let types = |operands: &[Operand]| operands.iter().map(Operand::declared_type).collect::<Result<Vec<_>>>();
        let mut constants = 0;
        for (operand, index) in ins.iter().zip(0..).filter(|(operand, _)| matches!(operand.kind, Kind::Imm(..))) {
            let too_late =
                || Diagnostic::new(operand.span, "a constant must be among an intrinsic's first 64 operands");
            constants |= 1u64.checked_shl(index).ok_or_else(too_late)?;
        }
        let effect = match def.record("Effect")?.name() {
            "pure" => Effect::Pure,
            "reads" => Effect::Reads,
            "writes" => Effect::Writes,
            _ => Effect::Convergent,
        };
        let is_tabular = |operand: &Operand| !matches!(operand.kind, Kind::List(_) | Kind::Mode(_));
        let fits_a_table = |&index: &usize| {
            self.instructions[index].modifiers.iter().all(|&modifier| self.modifiers[modifier].is_total())
                && ins.iter().all(is_tabular)
        };
        let (name, direct) = (def.string("Name")?, self.index("Inst", def).filter(fits_a_table));
        let chooses = |index: usize| template::choices(&self.instructions[index].template).next().is_some();
        let needs_a_table = self
            .index("Inst", def)
            .is_some_and(|index| chooses(index) || outs.iter().chain(&ins).any(|operand| operand.lanes > 0));
        if needs_a_table && direct.is_none() {
            let message =
                "an instruction with `Lanes` or a choice has no `List`, single address mode or partial modifier";
            return Err(Diagnostic::new(def.span(), message));
        }
        let guards = direct.map_or(Ok(vec![]), |index| self.constant_guards(def, &self.instructions[index]))?;
        let (results, operands) = (types(&outs)?, types(&ins)?);
        let same_name = self.intrinsics.iter().rev().take_while(|other| other.name == name && !name.is_empty());
        if let Some(other) = same_name.into_iter().find(|other| other.results == results && other.operands == operands)
        {
            return Err(
                Diagnostic::new(def.span(), format!("`llvm.{name}` is declared twice")).label(other.span, "also here")
            );
        }
        Ok(Intrinsic {
            record: def.id,
            record_name: def.name().into(),
            name,
            span: def.span(),
            results,
            operands,
            constants,
            effect,
            direct,
            guards,
        })
    }

    /// What an intrinsic that is one instruction asks of its constants.
    fn constant_guards(&self, def: Def, instruction: &Instruction) -> Result<Vec<Expr>> {
        let (ins, mut guards) = (&instruction.ins, vec![]);
        for (position, count) in template::choices(&instruction.template) {
            let index = position - instruction.outs.len();
            if count < 2 || !matches!(ins[index].kind, Kind::Imm(Some(Type::I1), _)) {
                guards.push(Expr::Op(Op::SetUlt, vec![Expr::Immediate(vec![index]), Expr::Int(count as i64)]));
            }
        }
        for (index, operand) in ins.iter().enumerate() {
            if let Kind::Imm(_, Some((guard, span))) = &operand.kind {
                guards.push(Guard::on_constant(def.records, self, vec![index]).read(guard, *span)?);
            }
        }
        if let Some((guard, span)) = def.optional("Guard") {
            let names = ins.iter().enumerate();
            let names = names.map(|(index, own)| (&*own.name, vec![index], matches!(own.kind, Kind::Imm(..))));
            guards.push(Guard::on_match(def.records, self, names.collect()).read(guard, span)?);
        }
        if guards.iter().any(Expr::depends_on_uses) {
            return Err(Diagnostic::new(def.span(), "whether an intrinsic is legal cannot depend on its uses"));
        }
        Ok(guards)
    }
}
