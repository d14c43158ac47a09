//! Reads the declarations of a target from its records: everything but the rules.

mod encoding;
mod exemptions;
mod features;
mod fields;
mod guard;
mod hook;
mod intrinsics;
mod lookups;
mod names;
mod operands;
mod template;

use isel_dsl::{DagItem, Def, Diagnostic, Records};
use isel_nodes::{Op, Type};

use crate::Result;
use crate::mistakes::Mistakes;
use crate::model::*;
pub(crate) use fields::{Fields, as_def, expected, parts, takes};
pub(crate) use guard::{Guard, unbound};
pub(crate) use operands::value_type;

/// The back end numbers them in 16 bits, and keeps the highest numbers for itself.
const MAX_TEMPLATES: usize = 65_000;

/// Leaves out the records that have mistakes. Gives nothing if that could make any other record look wrong.
pub(crate) fn target(records: &Records, mistakes: &mut Mistakes) -> Option<Target> {
    names::check(records, &mut mistakes.found);
    if let Some(excess) = features::excess(records) {
        mistakes.found.push(excess);
        return None;
    }
    let mut reader = Reader { records, target: Target::default(), mistakes };
    let has_classes = reader.all("RegisterClass", Target::register_class, |target| &mut target.classes);
    reader.all("Setting", |_, def| Ok(def.name().into()), |target| &mut target.settings);
    reader.all("Chip", Target::chip, |target| &mut target.chips);
    reader.all("Scope", |_, def| def.string("Name"), |target| &mut target.scopes);
    reader.all("Feature", Target::feature, |target| &mut target.features);
    // Others use these two through a type or in a string, so there is no telling which do.
    if !(reader.all("Modifier", Target::modifier, |target| &mut target.modifiers) && has_classes) {
        return None;
    }
    reader.all("AddressMode", Target::mode, |target| &mut target.modes);
    reader.all("BestOf", Target::choice, |target| &mut target.choices);
    let has_instructions = reader.all("Inst", Target::instruction, |target| &mut target.instructions);
    reader.all("Intrinsic", Target::intrinsic, |target| &mut target.intrinsics);
    reader.all("Lacks", |_, def| gap(def), |target| &mut target.gaps);
    reader.all("Export", |_, def| lookups::exported(def), |target| &mut target.exports);
    if has_instructions {
        reader.all("Family", Target::family, |target| &mut target.families);
        reader.all("Lookup", Target::lookup, |target| &mut target.lookups);
        exemptions::check(records, &reader.target, &mut reader.mistakes.found);
    }
    Some(reader.target)
}

fn gap(def: Def) -> Result<Gap> {
    let op = |node: Def| {
        let op = Op::ALL.iter().copied().find(|op| op.name() == node.name());
        op.ok_or_else(|| Diagnostic::new(def.span(), format!("`{}` is not a generic node", node.name())))
    };
    Ok(Gap {
        ops: def.records("Nodes")?.into_iter().map(op).collect::<Result<_>>()?,
        types: def.records("Types")?.into_iter().map(value_type).collect::<Result<_>>()?,
        reason: def.string("Reason")?,
    })
}

struct Reader<'a> {
    records: &'a Records,
    target: Target,
    mistakes: &'a mut Mistakes,
}

impl Reader<'_> {
    /// Reads the records of a class, and tells whether all of them could be.
    fn all<T>(
        &mut self,
        class: &'static str,
        read: fn(&Target, Def) -> Result<T>,
        list: fn(&mut Target) -> &mut Vec<T>,
    ) -> bool {
        let mut defs =
            if class == "Feature" { features::in_order(self.records) } else { self.records.of_class(class).collect() };
        if class == "Intrinsic" {
            defs.sort_by_cached_key(|def| def.string("Name").ok());
        }
        for &def in &defs {
            let Some(item) = self.mistakes.attempt(def, || read(&self.target, def)) else {
                self.mistakes.spoil(def);
                continue;
            };
            let list = list(&mut self.target);
            list.push(item);
            let index = list.len() - 1;
            self.target.indices.insert((class, def.id), index);
        }
        list(&mut self.target).len() == defs.len()
    }
}

impl Target {
    pub(crate) fn index(&self, class: &'static str, def: Def) -> Option<usize> {
        self.indices.get(&(class, def.id)).copied()
    }

    /// The features that a record `Requires`.
    pub(crate) fn requirements(&self, def: Def) -> Result<u128> {
        let features = def.records("Requires")?.into_iter().filter_map(|feature| self.index("Feature", feature));
        Ok(features.fold(0, |mask, index| mask | 1 << index))
    }

    fn register_class(&self, def: Def) -> Result<RegisterClass> {
        let types = def.records("Types")?.into_iter().map(value_type).collect::<Result<Vec<Type>>>()?;
        let fail = |message: String| Err(Diagnostic::new(def.span(), message));
        if let Some((ty, class)) = types.iter().find_map(|&ty| Some((ty, self.class_of(ty)?))) {
            return fail(format!("`{ty:?}` is already in the class `{}`", self.classes[class].name));
        } else if types.is_empty() || types.iter().any(|ty| (ty.is_int() || ty.is_float()) && ty.bits() > 64) {
            return fail("a register class holds one or more types, and no scalar of more than 64 bits".into());
        }
        let [prefix, declaration, constraints] =
            ["Prefix", "Declaration", "Constraints"].map(|field| def.string(field));
        Ok(RegisterClass {
            name: def.name().into(),
            prefix: prefix?,
            declaration: declaration?,
            constraints: constraints?,
            types,
            is_truth_a_mask: def.is("TruthIsMask"),
        })
    }

    fn chip(&self, def: Def) -> Result<Chip> {
        let setting = |item: &DagItem| {
            let name = item.name.as_deref().unwrap_or_default();
            if !self.settings.iter().any(|setting| setting == name) {
                let error = Diagnostic::new(item.span, format!("`${name}` is not a setting"));
                return Err(error.suggest(name, self.settings.iter().map(String::as_str)));
            }
            Ok((
                name.into(),
                item.value.as_int().ok_or_else(|| expected(def.records, "a number", &item.value, item.span))?,
            ))
        };
        Ok(Chip {
            name: def.string("Name")?,
            settings: def.dag("Settings")?.arguments.iter().map(setting).collect::<Result<_>>()?,
        })
    }

    fn modifier(&self, def: Def) -> Result<Modifier> {
        let guard = Guard::on_root(def.records, self);
        let case = |case: Def| {
            let condition =
                case.optional("Condition").map(|(condition, span)| guard.read(condition, span)).transpose()?;
            Ok((condition, case.string("Text")?.replace('$', "$$")))
        };
        Ok(Modifier {
            name: def.name().into(),
            cases: def.records("Cases")?.into_iter().map(case).collect::<Result<_>>()?,
        })
    }

    fn mode(&self, def: Def) -> Result<Mode> {
        let operands = self.operands(def, "Ins")?;
        let (template, modifiers) = template::read(self, def, &operands)?;
        if !modifiers.is_empty() {
            return Err(Diagnostic::new(def.span(), "an address mode has no modifiers"));
        }
        let (patterns, span) = def.list("Patterns")?;
        let patterns = patterns.iter().map(|pattern| (pattern.clone(), span)).collect();
        Ok(Mode { name: def.name().into(), operands, template, patterns })
    }

    fn choice(&self, def: Def) -> Result<Choice> {
        let modes = def.records("Modes")?.into_iter().filter_map(|mode| self.index("AddressMode", mode)).collect();
        Ok(Choice { name: def.name().into(), modes })
    }

    fn instruction(&self, def: Def) -> Result<Instruction> {
        let cases: usize = self.modifiers.iter().map(|modifier| modifier.cases.len()).sum();
        if self.instructions.len() + self.modes.len() + cases >= MAX_TEMPLATES {
            let message = format!("a target has at most {MAX_TEMPLATES} instructions, modes and cases of modifiers");
            return Err(Diagnostic::new(def.span(), message));
        }
        let (outs, ins) = (self.operands(def, "Outs")?, self.operands(def, "Ins")?);
        if let Some(out) = outs.iter().find(|out| !matches!(out.kind.element(), Kind::Register(_))) {
            return Err(Diagnostic::new(out.span, "a result must be a register"));
        } else if let Some((operand, ty)) =
            outs.iter().chain(&ins).find_map(|operand| Some((operand, self.homeless(&operand.kind)?)))
        {
            return Err(Diagnostic::new(operand.span, format!("no register class holds `{ty:?}`")));
        }
        let (template, modifiers) = template::read(self, def, &[&outs[..], &ins].concat())?;
        let (name, features) = (def.name().into(), self.requirements(def)?);
        let (record, span) = (def.id, def.span());
        let instruction = Instruction { record, name, span, outs, ins, modifiers, template, features, encoding: None };
        Ok(Instruction { encoding: self.encoding(def, &instruction)?, ..instruction })
    }
}
