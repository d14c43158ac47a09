//! What must hold of one rule at one choice of types, and what to say if it does not.

use isel_dsl::Diagnostic;
use isel_nodes::{Concrete, Derived, Flags, FloatOp, Op, Term as _, Type};
use rustc_hash::FxHashMap;

use super::Outside;
use super::formula::{Bits, Formula, Id, Step};
use super::result::Frame;
use super::value::{Outcome, Value};
use crate::audit::term::{Term, World};
use crate::model::{Action, Expr, Meanings, Operand, Path, Rule, Stage, Target};

type Typed = (Type, Id);

pub(super) enum Fault {
    /// What the pattern gives, and whether a node of the result was undefined.
    Differs(Typed, Id),
    Condition(Operand),
    /// The bits that the encoding holds, and whether they are signed.
    Encoding(Operand, u64, bool),
    IllTyped,
}

pub(super) struct Claim {
    pub holds: Id,
    value: Typed,
    fault: Fault,
}

/// For any value of the unknowns for which each guard holds, so must each claim.
pub(super) struct Claims {
    pub steps: Vec<(Step, u32)>,
    /// They read only the first `guard_steps` steps.
    pub guards: Vec<Id>,
    pub guard_steps: usize,
    pub claims: Vec<Claim>,
    /// Set where a loop has more rounds than were followed. No claim is made there.
    pub is_unfinished: Id,
    /// The unknowns that undefined nodes give, and a step that is clear where no claim can depend on them.
    pub junk: Vec<Id>,
    pub uses_junk: Id,
    /// Why no claim is made about the rule's value.
    #[cfg(feature = "verify")]
    pub outside: Option<Outside>,
    inputs: Vec<(String, Typed)>,
}

/// Turns both sides of a rule into one formula.
pub(super) struct Translator<'a, 'f> {
    pub target: &'a Target,
    pub meanings: &'a Meanings,
    pub world: World<'a>,
    pub rule: &'a Rule,
    pub root: &'a Term,
    pub formula: &'f Formula,
    pub inputs: Vec<(String, Value<'f>)>,
    pub flags: Vec<(Flags, Path, Bits<'f>)>,
    pub features: Vec<(usize, Bits<'f>)>,
    pub matched: FxHashMap<Path, Outcome<'f>>,
    pub junk: Vec<Id>,
    pub is_undefined: Bits<'f>,
    pub is_unfinished: Bits<'f>,
    pub asks_for_approximation: bool,
    pub outside: Option<Outside>,
    pub depth: usize,
    claims: Vec<Claim>,
}

fn typed(value: Value) -> Typed {
    (value.ty, value.bits.id)
}

/// The parts of a guard that must all hold, so that a search can meet them one by one.
fn conjuncts<'e>(guard: &'e Expr, found: &mut Vec<&'e Expr>) {
    let is_truth = |part: &Expr| match part {
        Expr::Op(op, _) => op.is_compare(),
        _ => matches!(part, Expr::Not(_) | Expr::Flag(..) | Expr::Features(_)),
    };
    found.push(guard);
    if let Expr::Op(Op::And, parts) = guard {
        for part in parts.iter().filter(|part| is_truth(part) || matches!(part, Expr::Op(Op::And, _))) {
            conjuncts(part, found);
        }
    }
}

impl<'f> Translator<'_, 'f> {
    pub fn claim(&mut self, holds: Bits<'f>, value: Value<'f>, fault: Fault) {
        if !holds.is(1) {
            self.claims.push(Claim { holds: holds.id, value: typed(value), fault });
        }
    }

    fn compare(&mut self) {
        let Outcome { value: mut expected, is_poison } = self.pattern(&[]);
        let Some(mut actual) = self.act(&self.rule.action, &mut Frame::of_rule(self.root)) else {
            return self.claim(self.formula.truth(false), expected, Fault::IllTyped);
        };
        if self.outside.is_some() {
            return;
        }
        // A truth value must fill its whole register in the right way.
        if expected.ty == Type::I1 {
            expected = self.reread(expected, actual.ty);
        }
        actual = self.reread(actual, expected.ty);
        let mut is_excused = is_poison.or(self.is_unfinished);
        if self.rule.tolerance.ignores_denormals {
            let values = self.inputs.iter().map(|input| input.1).chain([expected]).flat_map(Value::lanes);
            is_excused = values.filter(|lane| lane.ty.is_float()).map(Value::is_tiny).fold(is_excused, Derived::or);
        }
        self.is_undefined = self.is_undefined.and(is_excused.not());
        let holds = self.accepts(expected, actual).or(is_excused);
        self.claim(holds, actual, Fault::Differs(typed(expected), self.is_undefined.id));
    }
}

impl Claims {
    /// `Err` if the guards never hold, with a reason unless it is for the types.
    pub fn new(target: &Target, meanings: &Meanings, rule: &Rule, root: &Term) -> Result<Claims, Option<Outside>> {
        let formula = &Formula::default();
        let (inputs, flags, features, matched, junk, claims) = Default::default();
        let mut translator = Translator {
            target,
            meanings,
            world: World::new(target, 0),
            rule,
            root,
            formula,
            inputs,
            flags,
            features,
            matched,
            junk,
            is_undefined: formula.truth(false),
            is_unfinished: formula.truth(false),
            asks_for_approximation: false,
            outside: None,
            depth: 0,
            claims,
        };
        let mut parts = vec![];
        rule.guards.iter().for_each(|guard| conjuncts(guard, &mut parts));
        // Values of types that do not agree could not even be compared.
        let is_typed = |guard: &Expr| translator.world.evaluate(guard, root) != Some(0);
        if !parts
            .iter()
            .filter(|part| matches!(part, Expr::SameType(..) | Expr::IsClass(..)))
            .all(|part| is_typed(part))
        {
            return Err(None);
        }
        // Comparing two nodes computes them, which must know of their flags.
        parts.sort_by_key(|part| matches!(part, Expr::SameValue(..)));
        let mut guards: Vec<Bits> = parts.into_iter().map(|guard| translator.holds(guard, None)).collect();
        guards.retain(|guard| !guard.is(1));
        if translator.outside == Some(Outside::Rust) {
            return Err(translator.outside);
        } else if guards.iter().any(|guard| guard.is(0)) {
            return Err(translator.asks_for_approximation.then_some(Outside::Approximate));
        }
        let guard_steps = formula.length();
        if rule.stage != Stage::Select && passes_flags_on(&rule.action, root) {
            [Flags::NNAN, Flags::NINF].into_iter().for_each(|flag| _ = translator.flag(flag, &[]));
        }
        translator.compare();
        let Translator { inputs, claims, junk, is_undefined, is_unfinished, outside, .. } = translator;
        if outside == Some(Outside::Rust) {
            return Err(outside);
        }
        let mut inputs: Vec<_> = inputs.into_iter().map(|(name, value)| (name, typed(value))).collect();
        inputs.sort_by_key(|input| rule.names.iter().position(|name| input.0[1..] == name.1).unwrap_or(usize::MAX));
        let guards = guards.into_iter().map(|guard| guard.id).collect();
        Ok(Claims {
            steps: formula.steps(),
            guards,
            guard_steps,
            claims,
            is_unfinished: is_unfinished.id,
            junk,
            uses_junk: is_undefined.id,
            #[cfg(feature = "verify")]
            outside,
            inputs,
        })
    }

    /// The mistake that these values of the steps show, if they break a claim.
    pub fn mistake(&self, rule: &Rule, pattern: String, value: &dyn Fn(Id) -> u128) -> Option<Diagnostic> {
        let claim = self.claims.iter().find(|claim| value(claim.holds) == 0)?;
        let is_unset =
            |(name, (ty, id)): &(String, Typed)| *ty == Type::I1 && !name.starts_with('$') && value(*id) == 0;
        let mut given = vec![];
        for input in self.inputs.iter().filter(|input| input.1.0.is_primitive()) {
            let is_needed = matches!(claim.fault, Fault::Differs(..)) || self.reads(claim.value.1, input.1.1);
            if is_needed && !is_unset(input) {
                given.push(format!("{} = {}", input.0, show(input.1.0, value(input.1.1))));
            }
        }
        let case = if given.is_empty() { String::new() } else { format!("for {} ", given.join(", ")) };
        let actual = show(claim.value.0, value(claim.value.1));
        let error = |message: String| Diagnostic::without_place(message).label(rule.span, format!("as `{pattern}`"));
        let error = match &claim.fault {
            &Fault::Differs((ty, id), is_undefined) => {
                let subject = match &rule.action {
                    Action::Instruction(..) => "the instruction",
                    _ => "the result",
                };
                let error =
                    error(format!("{case}the pattern gives {}, but {subject} gives {actual}", show(ty, value(id))));
                let help = "a node that the result uses is undefined for these, and may give anything";
                if value(is_undefined) == 0 { error } else { error.help(help) }
            }
            Fault::Condition(operand) => {
                error(format!("{case}`${}` gets {actual}, which does not meet its condition", operand.name))
                    .label(operand.span, "declared here")
            }
            Fault::Encoding(operand, held, is_signed) => {
                let (step, top) = (1i128 << held.trailing_zeros(), 1i128 << (held.ilog2() + 1 - u32::from(*is_signed)));
                let steps = if step > 1 { format!(" in steps of {step}") } else { String::new() };
                let range = format!("{} to {}{steps}", if *is_signed { -top } else { 0 }, top - step);
                error(format!("{case}`${}` gets {actual}, but its encoding holds {range}", operand.name))
                    .label(operand.span, "declared here")
            }
            Fault::IllTyped => error("the result needs a type that does not exist, or casts to another width".into()),
        };
        Some(error.within(&rule.trail))
    }

    /// Whether the step at `id` depends on the one at `input`.
    fn reads(&self, id: Id, input: Id) -> bool {
        let mut is_needed = vec![false; self.steps.len()];
        is_needed[id] = true;
        for (id, (step, _)) in self.steps.iter().enumerate().rev() {
            let operands: &[Id] = match step {
                _ if !is_needed[id] => &[],
                Step::Constant(_) | Step::Unknown(..) => &[],
                Step::Int(_, a, b) => &[*a, *b],
                Step::Resize(a, _) => &[*a],
                Step::Choose(operands) | Step::Float(_, _, operands) => operands,
            };
            operands.iter().for_each(|&operand| is_needed[operand] = true);
        }
        is_needed[input]
    }
}

/// Whether a node of the result gets the root's fast-math flags.
fn passes_flags_on<T>(action: &Action<T>, root: &Term) -> bool {
    let any = |actions: &[Action<T>]| actions.iter().any(|action| passes_flags_on(action, root));
    let has_floats = root.ty.element().is_float() || root.operands.iter().any(|part| part.ty.element().is_float());
    has_floats
        && match action {
            Action::Node(operator, _, operands) => {
                Some(*operator) == root.operator || root.op() == Op::FMulAdd || any(operands)
            }
            Action::Name(_, inner) => passes_flags_on(inner, root),
            Action::Sequence(steps) | Action::Loop(_, steps, _) => any(steps),
            _ => false,
        }
}

fn show(ty: Type, bits: u128) -> String {
    if ty.is_float() {
        let double = Concrete::float(FloatOp::Convert(Type::F64), ty, &[Concrete::new(ty.bits(), bits)]);
        let number = f64::from_bits(double.value() as u64);
        let decimal = if ty == Type::F64 { format!("{number:?}") } else { format!("{:?}", number as f32) };
        format!("{decimal} ({bits:#x})")
    } else if bits < 1 << 10 {
        bits.to_string()
    } else {
        format!("{bits:#x}")
    }
}
