//! That no bits could be either of two instructions on one chip, unless the description says so.

use isel_dsl::Diagnostic;

use super::Audit;
use crate::model::{Encoding, Instruction};

type Encoded<'a> = (&'a Instruction, &'a Encoding);

/// Bits that both can give.
fn shared_word(a: &Encoding, b: &Encoding) -> Option<u128> {
    (a.bytes == b.bytes && (a.fixed ^ b.fixed) & !(a.variable | b.variable) == 0).then_some(a.fixed | b.fixed)
}

impl Audit<'_> {
    pub(super) fn encodings(&self, errors: &mut Vec<Diagnostic>) {
        let instructions = self.target.instructions.iter();
        let encoded = instructions.filter_map(|instruction| Some((instruction, instruction.encoding.as_ref()?)));
        let (forms, mut own): (Vec<Encoded>, Vec<Encoded>) = encoded.partition(|one| one.1.original.is_some());
        errors.extend(forms.into_iter().filter_map(|form| self.false_form(form)));
        own.sort_by_key(|one| (&one.1.decoder, one.1.bytes));
        for group in own.chunk_by_mut(|a, b| (&a.1.decoder, a.1.bytes) == (&b.1.decoder, b.1.bytes)) {
            self.overlaps(group, 0, errors);
        }
    }

    /// Splits `group` as a decoder would, so that few pairs are left to compare. Its members agree on the `decoded` bits.
    fn overlaps(&self, group: &mut [Encoded], decoded: u128, errors: &mut Vec<Diagnostic>) {
        let fixed = !group.iter().fold(0, |all, one| all | one.1.variable);
        if fixed != decoded {
            group.sort_by_key(|one| one.1.fixed & fixed);
            let parts = group.chunk_by_mut(|a, b| (a.1.fixed ^ b.1.fixed) & fixed == 0);
            return parts.for_each(|part| self.overlaps(part, fixed, errors));
        }
        for (index, &later) in group.iter().enumerate() {
            errors.extend(group[..index].iter().find_map(|&earlier| self.overlap(earlier, later)));
        }
    }

    fn overlap(&self, (earlier, first): Encoded, (later, second): Encoded) -> Option<Diagnostic> {
        let (word, both) = (shared_word(first, second)?, earlier.features | later.features);
        let on = if both == earlier.features || both == later.features {
            String::new()
        } else {
            format!(" on {}", self.target.chips[self.features.iter().position(|has| has & both == both)?].name)
        };
        let word = format!("0x{word:0digits$x}", digits = 2 * first.bytes);
        let message = format!("`{}` and `{}` can both be encoded as {word}{on}", later.name, earlier.name);
        let error = Diagnostic::new(later.span, message).label(earlier.span, "the other one");
        Some(error.help("if that is meant, make one a `FormOf` the other, or give one another `Decoder`"))
    }

    fn false_form(&self, (form, encoding): Encoded) -> Option<Diagnostic> {
        let original = &self.target.instructions[*self.target.indices.get(&("Inst", encoding.original?))?];
        let fault = match &original.encoding {
            None => "has no encoding",
            Some(other) if other.original.is_some() => "is itself a form of an instruction",
            Some(other) if shared_word(encoding, other).is_none() => "is encoded differently",
            Some(_) => return None,
        };
        let message = format!("`{}` is a `FormOf` `{}`, which {fault}", form.name, original.name);
        Some(Diagnostic::new(form.span, message).label(original.span, "the original"))
    }
}
