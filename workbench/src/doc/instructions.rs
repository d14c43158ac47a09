//! Each instruction, with its operands, spelling, encoding and patterns.

use isel_dsl::{Def, Value as Field};
use isel_gen::model::{Action, Encoding, Expr, Stage, TypeExpr};
use serde_json::{Value, json};

use super::{features, place};
use crate::Described;
use crate::described::intrinsic_name;

pub(super) fn all(described: &Described) -> Value {
    let instructions = &described.model.target.instructions;
    let mut patterns = vec![vec![]; instructions.len()];
    for (index, written) in described.rules.iter().enumerate().filter(|rule| rule.1.stage == Stage::Select) {
        let Some(rule) = written.rows.first().map(|&row| &described.model.rules[row]) else { continue };
        let (def, mut emitted) = (described.def(index), vec![]);
        add_emitted(&rule.action, &mut emitted);
        let needs =
            rule.guards.iter().fold(0, |all, guard| if let Expr::Features(own) = guard { all | own } else { all });
        let Some(source) = shown(described, def, "Source").or(shown(described, def, "Pattern")) else { continue };
        let pattern = json!({
            "source": source, "result": shown(described, def, "Result"), "guard": shown(described, def, "Guard"), "features": features(needs),
            "place": place(described, def.span()),
        });
        emitted.into_iter().for_each(|instruction| patterns[instruction].push(pattern.clone()));
    }
    let instruction = |(instruction, patterns): (&isel_gen::model::Instruction, Vec<Value>)| {
        let def = described.records.get(instruction.record);
        let intrinsic = intrinsic_name(def);
        let name = intrinsic.clone().filter(|_| def.has_no_name());
        json!({
            "name": name.unwrap_or_else(|| instruction.name.clone()), "intrinsic": intrinsic, "asm": text(def, "Asm"),
            "effect": shown(described, def, "Effect"), "guard": shown(described, def, "Guard").filter(|_| patterns.is_empty()),
            "meaning": shown(described, def, "Meaning"), "outs": operands(described, def, "Outs"), "ins": operands(described, def, "Ins"),
            "modifiers": instruction.modifiers, "features": features(instruction.features), "patterns": patterns,
            "encoding": instruction.encoding.as_ref().map(encoding),
            "trail": def.trail().iter().map(|&span| place(described, span)).collect::<Value>(),
        })
    };
    instructions.iter().zip(patterns).map(instruction).collect()
}

pub(super) fn modifiers(described: &Described) -> Value {
    let case = |case: &Field| {
        let Field::Record(id) = case else { return None };
        let def = described.records.get(*id);
        Some(json!({ "text": text(def, "Text"), "condition": shown(described, def, "Condition") }))
    };
    let modifier = |name: &str| {
        let Field::List(cases) = described.records.find(name)?.field("Cases")?.0 else { return None };
        Some(json!({ "name": name, "cases": cases.iter().filter_map(case).collect::<Value>() }))
    };
    described.model.target.modifiers.iter().map(|own| modifier(&own.name)).collect()
}

fn add_emitted(action: &Action<TypeExpr>, emitted: &mut Vec<usize>) {
    match action {
        Action::Instruction(index, operands) => {
            emitted.extend((!emitted.contains(index)).then_some(*index));
            operands.iter().for_each(|operand| add_emitted(operand, emitted));
        }
        Action::Sequence(steps) => steps.iter().for_each(|step| add_emitted(step, emitted)),
        Action::Name(_, inner) => add_emitted(inner, emitted),
        _ => {}
    }
}

fn shown(described: &Described, def: Def, field: &str) -> Option<String> {
    def.field(field).filter(|field| *field.0 != Field::Unset).map(|field| described.readable(field.0))
}

fn text(def: Def, field: &str) -> String {
    if let Some((Field::String(text), _)) = def.field(field) { text.to_string() } else { String::new() }
}

/// The name, the kind, and where a kind that has a name is defined.
fn operands(described: &Described, def: Def, field: &str) -> Value {
    let Some((Field::Dag(dag), _)) = def.field(field) else { return json!([]) };
    let operand = |item: &isel_dsl::DagItem| {
        let kind = if let Field::Record(id) = item.value { Some(def.records.get(id)) } else { None };
        let defined = kind.filter(|kind| !kind.is_anonymous() && !described.sources.file(kind.span()).is_builtin);
        json!([
            item.name.as_deref(),
            described.readable(&item.value),
            defined.map(|kind| place(described, kind.span()))
        ])
    };
    dag.arguments.iter().map(operand).collect()
}

/// The highest bit, the lowest, and what they hold, from the top down.
fn encoding(encoding: &Encoding) -> Value {
    let runs = || encoding.fields.iter().flat_map(|field| field.runs.iter().map(move |run| (field, run)));
    let run_at = |bit: u32| runs().position(|(_, run)| (run.to..run.to + run.length).contains(&bit));
    let bits: Vec<u32> = (0..8 * encoding.bytes as u32).rev().collect();
    let part = |bits: &[u32]| {
        let holds = match run_at(bits[0]).and_then(|index| runs().nth(index)) {
            Some((field, run)) if field.runs.len() == 1 && run.from == 0 => field.name.clone(),
            Some((field, run)) => format!("{}{{{}...{}}}", field.name, run.from + run.length - 1, run.from),
            None => bits.iter().map(|bit| if encoding.fixed >> bit & 1 == 1 { '1' } else { '0' }).collect(),
        };
        json!([bits[0], bits[bits.len() - 1], holds, run_at(bits[0]).is_some()])
    };
    bits.chunk_by(|&a, &b| run_at(a) == run_at(b)).map(part).collect()
}
