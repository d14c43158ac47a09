//! Binary encodings.

use isel_dsl::{Bit, Def, Diagnostic, Span, Value};

use super::Fields;
use crate::Result;
use crate::model::{Encoding, Instruction, Kind, Operand, Placed, Run, Target};

impl Target {
    /// The names of the numbers that the encoder takes: the operands, with address modes taken apart.
    pub(super) fn encoder_inputs<'a>(&'a self, instruction: &'a Instruction) -> Vec<(String, &'a Operand)> {
        let parts = |operand: &'a Operand| match operand.kind {
            Kind::Mode(mode) => {
                self.modes[mode].operands.iter().map(|part| (format!("{}_{}", operand.name, part.name), part)).collect()
            }
            _ => vec![(operand.name.clone(), operand)],
        };
        instruction.outs.iter().chain(&instruction.ins).flat_map(parts).collect()
    }

    pub(super) fn encoding(&self, def: Def, instruction: &Instruction) -> Result<Option<Encoding>> {
        let Some((value, span)) = def.optional("Inst") else { return Ok(None) };
        // A mistake is shown where a class may have made it, so that its instances do not each repeat it.
        let fail_at =
            |span: Span, message: String| Diagnostic::new(span, message).label(def.span(), "in this instruction");
        let place = |field: &str| def.field(field).map_or(span, |field| field.1);
        let fail = |message: String| fail_at(span, message);
        let bits = match value {
            Value::Bits(bits) if (8..=128).contains(&bits.len()) && bits.len() % 8 == 0 => bits,
            _ => return Err(fail("the field `Inst` is an encoding: whole bytes, and at most `bits<128>`".into())),
        };
        if bits.contains(&Bit::Unset) {
            let unset: Vec<usize> = (0..bits.len()).rev().filter(|&index| bits[index] == Bit::Unset).collect();
            return Err(fail(format!("the encoding leaves `Inst{{{}}}` unset", ranges(&unset))));
        }
        let inputs = self.encoder_inputs(instruction);
        let (signed, unencoded) = (def.strings("Signed")?, def.strings("Unencoded")?);
        let decoder = if def.is("Decoder") { def.string("Decoder")? } else { String::new() };
        let original = def.is("FormOf").then(|| def.record("Original")).transpose()?.map(|original| original.id);
        let mut encoding = Encoding { bytes: bits.len() / 8, fixed: 0, variable: 0, fields: vec![], decoder, original };
        for (to, &bit) in (0..).zip(bits.iter()) {
            let Bit::Field(name, from) = bit else {
                encoding.fixed |= u128::from(bit == Bit::Known(true)) << to;
                continue;
            };
            encoding.variable |= 1 << to;
            let name = def.records.text(name);
            if from >= u64::BITS {
                return Err(fail_at(place(name), format!("`{name}` has more than 64 bits")));
            }
            let index = encoding.fields.iter().position(|field| field.name == name).unwrap_or_else(|| {
                let (operand, is_signed) = (inputs.iter().position(|input| input.0 == name), signed.contains(&name));
                encoding.fields.push(Placed { name: name.into(), operand, is_signed, runs: vec![] });
                encoding.fields.len() - 1
            });
            let runs = &mut encoding.fields[index].runs;
            match runs.last_mut() {
                Some(run) if run.from + run.length == from && run.to + run.length == to => run.length += 1,
                _ => runs.push(Run { from, to, length: 1 }),
            }
        }
        let placed = || encoding.fields.iter().map(|field| &*field.name);
        if let Some(name) = signed.iter().find(|&&name| !placed().any(|known| known == name)) {
            let error = fail_at(place("Signed"), format!("`{name}` is `Signed`, but is not in the encoding"));
            return Err(error.suggest(name, placed()));
        }
        let shortened = def.strings("Shortened")?;
        for (name, operand) in inputs.iter().filter(|(name, _)| !unencoded.contains(&&**name)) {
            let error = if matches!(operand.kind, Kind::List(_) | Kind::Choice(_) | Kind::Text) {
                fail_at(operand.span, format!("`${name}` is not one number, so it cannot be encoded"))
            } else if let Some(field) = encoding.fields.iter().find(|field| field.name == *name) {
                let lost = lost_bits(def, field, operand);
                if lost.is_empty() || shortened.contains(&&**name) {
                    continue;
                }
                let error = fail_at(place(name), format!("the encoding leaves out `{name}{{{}}}`", ranges(&lost)));
                return Err(error.help("if those bits are always clear here, list it in `Shortened`"));
            } else {
                fail_at(operand.span, format!("the encoding does not hold `${name}`")).suggest(name, placed())
            };
            return Err(error.help("if that is meant, list it in `Unencoded`"));
        }
        let mut modifiers = instruction.modifiers.iter().map(|&modifier| &*self.modifiers[modifier].name);
        match modifiers.find(|name| !unencoded.contains(name)) {
            Some(name) => Err(fail(format!("the modifier `${name}` is only text, so it cannot be encoded"))
                .help("if that is meant, list it in `Unencoded`")),
            None => Ok(Some(encoding)),
        }
    }
}

/// The bits of an operand's field that are not encoded, the highest first. A number may be scaled, and so lose its lowest.
fn lost_bits(def: Def, field: &Placed, operand: &Operand) -> Vec<usize> {
    let width = if let Some((Value::Bits(bits), _)) = def.field(&field.name) { bits.len().min(64) } else { 1 };
    let is_register = matches!(operand.kind, Kind::Register(_) | Kind::RegOrImm(_));
    let (held, first) = (field.held(), if is_register { 0 } else { field.held().trailing_zeros() as usize });
    (first..width).rev().filter(|index| held >> index & 1 == 0).collect()
}

/// As in `31...28, 5`.
fn ranges(descending: &[usize]) -> String {
    let show = |run: &[usize]| match run {
        [first, .., last] => format!("{first}...{last}"),
        _ => run[0].to_string(),
    };
    descending.chunk_by(|high, low| *high == low + 1).map(show).collect::<Vec<_>>().join(", ")
}
