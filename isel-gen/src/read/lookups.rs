//! What a target's own passes ask of the description: fields by opcode, opcodes by key, and numbers.

use isel_dsl::{Def, Diagnostic, Span, Value};

use super::{Fields, expected, value_type};
use crate::Result;
use crate::model::{Cell, Family, FamilyKey, Instruction, Lookup, Target};

impl Target {
    fn instruction_records<'a>(&self, def: Def<'a>) -> impl Iterator<Item = Def<'a>> {
        self.instructions.iter().map(move |instruction| def.records.get(instruction.record))
    }

    pub(super) fn lookup(&self, def: Def) -> Result<Lookup> {
        let (field, span) = def.string_at("Field")?;
        if let Some(operand) = field.strip_prefix('$') {
            return self.positions(operand, span);
        }
        let Some(ty) = self.instruction_records(def).find_map(|instruction| instruction.field_type(field)) else {
            let error = Diagnostic::new(span, format!("no instruction has a field `{field}`"));
            return Err(error.suggest(field, self.instruction_records(def).flat_map(Def::field_names)));
        };
        let cell = |instruction: Def| {
            let Some((value, at)) = instruction.optional(field) else { return Ok(None) };
            if instruction.field_type(field).as_ref() != Some(&ty) {
                return Err(Diagnostic::new(at, format!("`{field}` is `{ty}` in other instructions")));
            }
            Ok(Some(match (value, value.as_int()) {
                (_, Some(number)) if ty == "bit" => Cell::Bit(number != 0),
                (_, Some(number)) => Cell::Int(number),
                (Value::String(text), _) => Cell::Text(text.to_string()),
                (Value::Record(id), _) => Cell::Variant(def.records.get(*id).name().into()),
                _ => return Err(expected(def.records, "a number, a string or a record", value, at)),
            }))
        };
        let cells = self.instruction_records(def).map(cell).collect::<Result<_>>()?;
        let variants = def.records.of_class(&ty).map(|variant| variant.name().into()).collect();
        Ok(Lookup { field: field.into(), ty, variants, cells })
    }

    /// Where each instruction has the operand `name` among its ins.
    fn positions(&self, name: &str, span: Span) -> Result<Lookup> {
        let position = |instruction: &Instruction| instruction.ins.iter().position(|operand| operand.name == name);
        let cells: Vec<_> = self.instructions.iter().map(|each| Some(Cell::Int(position(each)? as i64))).collect();
        if cells.iter().all(Option::is_none) {
            let names = self.instructions.iter().flat_map(|each| &each.ins).map(|operand| &*operand.name);
            return Err(
                Diagnostic::new(span, format!("no instruction reads an operand `${name}`")).suggest(name, names)
            );
        }
        Ok(Lookup { field: name.into(), ty: Lookup::POSITION.into(), variants: vec![], cells })
    }

    pub(super) fn family(&self, def: Def) -> Result<Family> {
        let mut family = Family { name: def.name().into(), members: vec![], class: None };
        if def.is("FamilyBy") {
            let Lookup { field, ty, variants, cells } = self.lookup(def)?;
            for (cell, index) in cells.into_iter().zip(0..).filter_map(|(cell, index)| Some((cell?, index))) {
                let Cell::Variant(name) = cell else {
                    return Err(Diagnostic::new(def.span(), format!("a key is a record, but `{field}` is `{ty}`")));
                };
                self.add_member(&mut family, vec![FamilyKey::Record(name)], index)?;
            }
            family.class = Some((ty, variants));
        }
        let key = |key: Def| match self.index("AddressMode", key) {
            Some(mode) => Ok(FamilyKey::Mode(mode)),
            None => value_type(key).map(FamilyKey::Type),
        };
        for (member, index) in self.instruction_records(def).zip(0..) {
            if member.is("Member") && member.record("Family")?.id == def.id {
                let keys = member.records("Keys")?.into_iter().map(key).collect::<Result<_>>()?;
                self.add_member(&mut family, keys, index)?;
            }
        }
        // Of those with the same keys, the one that requires most is tried first.
        family.members.sort_by_key(|member| self.instructions[member.1].features.count_zeros());
        Ok(family)
    }

    fn add_member(&self, family: &mut Family, keys: Vec<FamilyKey>, index: usize) -> Result<()> {
        let kinds = |keys: &[FamilyKey]| keys.iter().map(std::mem::discriminant).collect::<Vec<_>>();
        let instruction = &self.instructions[index];
        for (others, other) in &family.members {
            let other = &self.instructions[*other];
            let message = if kinds(others) != kinds(&keys) {
                "the members of a family need keys of the same kinds"
            } else if *others == keys && other.features == instruction.features {
                "the members of a family need different keys, or different features"
            } else {
                continue;
            };
            return Err(Diagnostic::new(instruction.span, message).label(other.span, "another member"));
        }
        family.members.push((keys, index));
        Ok(())
    }
}

pub(super) fn exported(def: Def) -> Result<(String, u32)> {
    let number = |value: &Value| u32::try_from(value.as_int()?).ok();
    Ok((def.string("Name")?, def.typed("Value", "a number from 0 to 0xffffffff", number)?.0))
}
