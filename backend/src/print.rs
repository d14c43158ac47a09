//! Writes machine code as assembly text, from the description's templates.

use isel_nodes::Type;
use smallvec::SmallVec;

use crate::{Code, Description, Instruction, Operand, Symbol};

/// Appends text and numbers to a buffer, without `core::fmt`.
pub trait Append {
    fn text(&mut self, text: impl AsRef<[u8]>) -> &mut Self;
    fn number(&mut self, number: impl itoa::Integer + TryInto<u16>) -> &mut Self;
    fn hex(&mut self, bits: u64, digits: u32) -> &mut Self;
}

impl Append for Vec<u8> {
    #[inline]
    fn text(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.extend_from_slice(text.as_ref());
        self
    }

    #[inline]
    fn number(&mut self, number: impl itoa::Integer + TryInto<u16>) -> &mut Self {
        let Ok(small @ ..10_000) = number.try_into() else { return self.text(itoa::Buffer::new().format(number)) };
        let (digits, count) = digits(small.into());
        append_word(self, digits.into(), count);
        self
    }

    #[inline]
    fn hex(&mut self, bits: u64, digits: u32) -> &mut Self {
        self.extend((0..digits).rev().map(|digit| b"0123456789ABCDEF"[(bits >> (4 * digit) & 15) as usize]));
        self
    }
}

/// How a target's assembler spells what the templates leave open.
pub trait Syntax {
    fn immediate(&self, ty: Type, bits: u64, out: &mut Vec<u8>);
    fn symbol(&self, symbol: Symbol, out: &mut Vec<u8>);
    fn label(&self, label: u32, out: &mut Vec<u8>);
}

/// Appends one line for each instruction and label of `code`.
pub fn print(code: &Code, description: &Description, syntax: &impl Syntax, out: &mut Vec<u8>) {
    let prefixes = description.register_classes.iter().map(|class| word_at(class.prefix.as_bytes(), 0)).collect();
    let printer = Printer { code, description, syntax, prefixes };
    for block in &code.blocks {
        if let Some(label) = block.label {
            syntax.label(label, out);
            out.text(":\n");
        }
        for &instruction in &code.instructions[block.instructions.clone()] {
            let operands = code.operands(instruction);
            out.push(b'\t');
            match (instruction.opcode, operands) {
                (Instruction::VERBATIM, &[.., Operand::Text { start, length }]) => {
                    printer.nested(Template::whole(code.text(start, length)), operands, out)
                }
                (opcode, _) => printer.fill(printer.template(opcode), operands, out),
            }
            out.push(b'\n');
        }
    }
}

/// Eight bytes of `text`, with zeros past its end.
#[inline(always)]
fn word_at(text: &[u8], at: usize) -> u64 {
    match text.get(at..at + 8).and_then(<[u8]>::first_chunk) {
        Some(bytes) => u64::from_le_bytes(*bytes),
        None => text[at..].iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// Appends the first `length` bytes of `word`. Most pieces are short, and one copy of a fixed size is quickest.
#[inline(always)]
fn append_word(out: &mut Vec<u8>, word: u64, length: usize) {
    let end = out.len() + length;
    out.extend_from_slice(&word.to_le_bytes());
    out.truncate(end);
}

/// The digits of a number below 10,000, and how many there are. It has no branch to mispredict.
#[inline(always)]
fn digits(number: u32) -> (u32, usize) {
    let pairs = (number / 100) | (number % 100) << 16;
    let tens = (pairs * 103) >> 10 & 0x000f_000f;
    let digits = tens | (pairs - 10 * tens) << 8;
    let zeros = (digits | 1 << 24).trailing_zeros() / 8;
    ((digits | 0x3030_3030) >> (8 * zeros), 4 - zeros as usize)
}

/// Part of a text, which can be read a word at a time because more text follows it.
#[derive(Clone, Copy)]
struct Template<'a> {
    text: &'a [u8],
    start: usize,
    end: usize,
}

impl<'a> Template<'a> {
    fn whole(text: &'a [u8]) -> Template<'a> {
        Template { text, start: 0, end: text.len() }
    }
}

struct Printer<'a, S> {
    code: &'a Code,
    description: &'a Description,
    syntax: &'a S,
    /// The first bytes of each register class's prefix.
    prefixes: SmallVec<[u64; 8]>,
}

impl<S: Syntax> Printer<'_, S> {
    #[inline]
    fn template(&self, index: u16) -> Template<'static> {
        let (templates, index) = (&self.description.templates, usize::from(index));
        let (start, end) = (templates.bounds[index] as usize, templates.bounds[index + 1] as usize);
        Template { text: templates.joined.as_bytes(), start, end }
    }

    #[inline(always)]
    fn fill(&self, Template { text, start: mut at, end }: Template, operands: &[Operand], out: &mut Vec<u8>) {
        const ONES: u64 = u64::MAX / 255;
        while at < end {
            let word = word_at(text, at);
            let zero_at_dollars = word ^ (ONES * u64::from(b'$'));
            let first_dollar = (zero_at_dollars.wrapping_sub(ONES) & !zero_at_dollars & ONES << 7).trailing_zeros() / 8;
            let plain = (first_dollar as usize).min(end - at);
            append_word(out, word, plain);
            at += plain;
            if plain == 8 || at == end {
                continue;
            }
            at += match text[at..end] {
                [_, digit @ b'0'..=b'9', ref rest @ ..] if !rest.first().is_some_and(u8::is_ascii_digit) => {
                    self.operand(&operands[usize::from(digit - b'0')], out);
                    2
                }
                ref rest => rest.len() - self.reference(&rest[1..], operands, out).len(),
            };
        }
    }

    #[inline(never)]
    fn nested(&self, template: Template, operands: &[Operand], out: &mut Vec<u8>) {
        self.fill(template, operands, out);
    }

    /// Writes what the text after a dollar stands for, and gives the rest of it.
    #[inline(never)]
    fn reference<'t>(&self, mut text: &'t [u8], operands: &[Operand], out: &mut Vec<u8>) -> &'t [u8] {
        if let [b'$', rest @ ..] = text {
            out.push(b'$');
            return rest;
        }
        let (is_braced, mut index) = (text.first() == Some(&b'{'), 0);
        text = &text[usize::from(is_braced)..];
        while let [digit @ b'0'..=b'9', rest @ ..] = text {
            (index, text) = (index * 10 + usize::from(digit - b'0'), rest);
        }
        if let (true, [b'|', choice @ ..], Operand::Immediate { bits, .. }) = (is_braced, text, operands[index]) {
            let mut pieces = choice.splitn(2, |&byte| byte == b'}');
            let mut alternatives = pieces.next().unwrap_or_default().split(|&byte| byte == b'|');
            self.nested(Template::whole(alternatives.nth(bits as usize).unwrap_or_default()), operands, out);
            return pieces.next().unwrap_or_default();
        }
        self.operand(&operands[index], out);
        &text[usize::from(is_braced)..]
    }

    #[inline(always)]
    fn operand(&self, operand: &Operand, out: &mut Vec<u8>) {
        if let &Operand::Register { class, number: number @ ..10_000 } = operand
            && let length @ ..=4 = self.description.register_classes[usize::from(class)].prefix.len()
        {
            let (digits, count) = digits(number);
            append_word(out, self.prefixes[usize::from(class)] | u64::from(digits) << (8 * length), length + count);
        } else {
            self.other_operand(operand, out);
        }
    }

    #[inline(never)]
    fn other_operand(&self, operand: &Operand, out: &mut Vec<u8>) {
        match *operand {
            Operand::Register { class, number } => {
                out.text(self.description.register_classes[usize::from(class)].prefix).number(number);
            }
            Operand::Immediate { ty, bits } => self.syntax.immediate(ty, bits, out),
            Operand::Symbol(symbol) => self.syntax.symbol(symbol, out),
            Operand::Label(label) => self.syntax.label(label, out),
            Operand::Text { start, length } => out.extend_from_slice(self.code.text(start, length)),
            Operand::List { start, length } => self.list(self.code.parts(start, length), out),
            Operand::Form { template, start, length } => {
                self.nested(self.template(template), self.code.parts(start, length), out);
            }
        }
    }

    fn list(&self, items: &[Operand], out: &mut Vec<u8>) {
        for (index, item) in items.iter().enumerate() {
            self.operand(item, if index == 0 { out.text("{") } else { out.text(", ") });
        }
        out.push(b'}');
    }
}

#[cfg(test)]
mod tests {
    use super::Append;

    #[test]
    fn numbers_are_decimal() {
        for number in -10..11_000 {
            assert_eq!(Vec::new().text("x").number(number), format!("x{number}").as_bytes());
        }
    }
}
