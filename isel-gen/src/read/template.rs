//! Assembly strings.

use isel_dsl::{Def, Diagnostic};

use super::Fields;
use crate::Result;
use crate::model::{Kind, Operand, Target};

/// The record's `Asm` with positions in place of names, and the modifiers that it names. They follow the operands.
pub(super) fn read(target: &Target, def: Def, operands: &[Operand]) -> Result<(String, Vec<usize>)> {
    // Builders take the operands under their names in lower case.
    for (index, operand) in operands.iter().enumerate() {
        if operand.name.is_empty() {
            return Err(Diagnostic::new(operand.span, "this operand needs a name, as in `i32:$a`"));
        } else if let Some(other) =
            operands[..index].iter().find(|other| other.name.eq_ignore_ascii_case(&operand.name))
        {
            let error = Diagnostic::new(operand.span, format!("`${}` is declared twice", operand.name));
            return Err(error.label(other.span, "also here"));
        }
    }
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
            // The alternatives of a choice are read as any other text is.
            Some(braced) if let Some(bar) = first_bar(braced) => braced.split_at(bar),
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
        if rest.strip_prefix('{').and_then(first_bar).is_some() {
            let is_constant = operands.get(position).is_some_and(|operand| matches!(operand.kind, Kind::Imm(..)));
            if !is_constant || !def.is("Intrinsic") {
                return Err(Diagnostic::new(
                    span,
                    format!("`${name}` is not a constant of an intrinsic, so it cannot choose"),
                ));
            } else if text.split('}').next().is_some_and(|alternatives| alternatives.contains("${")) {
                return Err(Diagnostic::new(span, "an operand within a choice is written without braces"));
            }
            template += &format!("${{{position}");
            continue;
        }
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

/// Where the alternatives start, if what follows a `${` is a choice.
fn first_bar(braced: &str) -> Option<usize> {
    braced.split_once('}')?.0.find('|')
}

/// The position of each operand that chooses in a template that has been read, and how many alternatives it has.
pub(super) fn choices(template: &str) -> impl Iterator<Item = (usize, usize)> {
    template.split("${").skip(1).filter_map(|braced| {
        let (position, alternatives) = braced.split_once('}')?.0.split_once('|')?;
        Some((position.parse().ok()?, alternatives.split('|').count()))
    })
}
