//! Assembly strings.

use isel_dsl::{Def, Diagnostic};

use super::Fields;
use crate::Result;
use crate::model::{Operand, Target};

/// The record's `Asm` with positions in place of names, and the modifiers that it names. They follow the operands.
pub(super) fn read(target: &Target, def: Def, operands: &[Operand]) -> Result<(String, Vec<usize>)> {
    let (mut text, span) = def.string_at("Asm")?;
    let (mut template, mut modifiers, mut is_used) = (String::new(), vec![], vec![false; operands.len()]);
    while let Some((before, rest)) = text.split_once('$') {
        template += before;
        if let Some(rest) = rest.strip_prefix('$') {
            template += "$$";
            text = rest;
            continue;
        }
        let name;
        (name, text) = match rest.strip_prefix('{') {
            Some(braced) => braced.split_once('}').ok_or_else(|| Diagnostic::new(span, "a `${` is never closed"))?,
            None => rest
                .split_at(rest.find(|next: char| next != '_' && !next.is_ascii_alphanumeric()).unwrap_or(rest.len())),
        };
        let position = if let Some(position) = operands.iter().position(|operand| operand.name == name) {
            is_used[position] = true;
            position
        } else if let Some(modifier) = target.modifiers.iter().position(|modifier| modifier.name == name) {
            modifiers.push(modifier);
            operands.len() + modifiers.len() - 1
        } else {
            let known = operands
                .iter()
                .map(|operand| &*operand.name)
                .chain(target.modifiers.iter().map(|modifier| &*modifier.name));
            return Err(
                Diagnostic::new(span, format!("`${name}` is not an operand or a modifier")).suggest(name, known)
            );
        };
        let needs_braces = text.starts_with(|next: char| next.is_ascii_digit());
        template += &if needs_braces { format!("${{{position}}}") } else { format!("${position}") };
    }
    let unprinted = def.strings("Unprinted").unwrap_or_default();
    match operands.iter().zip(is_used).find(|(operand, is_used)| !is_used && !unprinted.contains(&&*operand.name)) {
        Some((operand, _)) => {
            let error = Diagnostic::new(span, format!("the assembly string does not mention `${}`", operand.name));
            Err(error.label(operand.span, "declared here").help("if that is meant, list it in `Unprinted`"))
        }
        None => Ok((template + text, modifiers)),
    }
}
