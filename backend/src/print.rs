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
        // One copy of a fixed size is quicker than a call of `memcpy`.
        let end = self.len() + count;
        self.text(digits.to_le_bytes()).truncate(end);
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
    let prefixes = description
        .register_classes
        .iter()
        .map(|class| (word_at(class.prefix.as_bytes(), 0), class.prefix.len()))
        .collect();
    let printer = Printer { code, description, syntax, prefixes };
    let (mut page, mut used) = (Page { bytes: [0; PAGE + 8], out }, 0);
    for block in &code.blocks {
        if let Some(label) = block.label {
            syntax.label(label, page.flush(used));
            used = page.put(0, u64::from(u16::from_le_bytes(*b":\n")), 2);
        }
        for &instruction in &code.instructions[block.instructions.clone()] {
            let operands = code.operands(instruction);
            used = page.put(used, b'\t'.into(), 1);
            used = match (instruction.opcode, operands) {
                (Instruction::VERBATIM, &[.., Operand::Text { start, length }]) => {
                    printer.nested(Template::whole(code.text(start, length)), operands, &mut page, used)
                }
                (opcode, _) => printer.fill(printer.template(opcode), operands, &mut page, used),
            };
            used = page.put(used, b'\n'.into(), 1);
        }
    }
    page.flush(used);
}

const PAGE: usize = 1024;

/// Collects short pieces for `out`. Callers hold the count of bytes in use, so that it stays in a register.
struct Page<'a> {
    bytes: [u8; PAGE + 8],
    out: &'a mut Vec<u8>,
}

impl Page<'_> {
    /// Adds the first `length` bytes of `word`, and gives the new count.
    #[inline(always)]
    fn put(&mut self, mut used: usize, word: u64, length: usize) -> usize {
        if used > PAGE {
            self.flush(std::mem::take(&mut used));
        }
        self.bytes[used..used + 8].copy_from_slice(&word.to_le_bytes());
        used + length
    }

    /// Empties the page, and gives the output for text that follows.
    #[inline(never)]
    fn flush(&mut self, used: usize) -> &mut Vec<u8> {
        self.out.text(&self.bytes[..used])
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
    /// The first bytes of each register class's prefix, and its length.
    prefixes: SmallVec<[(u64, usize); 8]>,
}

impl<S: Syntax> Printer<'_, S> {
    #[inline]
    fn template(&self, index: u16) -> Template<'static> {
        let (templates, index) = (&self.description.templates, usize::from(index));
        let (start, end) = (templates.bounds[index] as usize, templates.bounds[index + 1] as usize);
        Template { text: templates.joined.as_bytes(), start, end }
    }

    /// This and the methods below take and give the count of the page's bytes that are in use.
    #[inline(always)]
    fn fill(&self, template: Template, operands: &[Operand], page: &mut Page, mut used: usize) -> usize {
        const ONES: u64 = u64::MAX / 255;
        let Template { text, start: mut at, end } = template;
        while at < end {
            let word = word_at(text, at);
            let zero_at_dollars = word ^ (ONES * u64::from(b'$'));
            let first_dollar = (zero_at_dollars.wrapping_sub(ONES) & !zero_at_dollars & ONES << 7).trailing_zeros() / 8;
            let plain = (first_dollar as usize).min(end - at);
            (used, at) = (page.put(used, word, plain), at + plain);
            if plain == 8 || at == end {
                continue;
            }
            (used, at) = match text[at..end] {
                [_, digit @ b'0'..=b'9', ref rest @ ..] if !rest.first().is_some_and(u8::is_ascii_digit) => {
                    (self.operand(&operands[usize::from(digit - b'0')], page, used), at + 2)
                }
                ref rest => {
                    let (used, left) = self.reference(&rest[1..], operands, page, used);
                    (used, end - left)
                }
            };
        }
        used
    }

    #[inline(never)]
    fn nested(&self, template: Template, operands: &[Operand], page: &mut Page, used: usize) -> usize {
        self.fill(template, operands, page, used)
    }

    /// Writes what the text after a dollar stands for. Also gives how much of the text is left.
    #[inline(never)]
    fn reference(&self, mut text: &[u8], operands: &[Operand], page: &mut Page, used: usize) -> (usize, usize) {
        if let [b'$', rest @ ..] = text {
            return (page.put(used, b'$'.into(), 1), rest.len());
        }
        let (is_braced, mut index) = (text.first() == Some(&b'{'), 0);
        text = &text[usize::from(is_braced)..];
        while let [digit @ b'0'..=b'9', rest @ ..] = text {
            (index, text) = (index * 10 + usize::from(digit - b'0'), rest);
        }
        if let (true, [b'|', choice @ ..], Operand::Immediate { bits, .. }) = (is_braced, text, operands[index]) {
            let mut pieces = choice.splitn(2, |&byte| byte == b'}');
            let chosen = pieces.next().unwrap_or_default().split(|&byte| byte == b'|').nth(bits as usize);
            let used = self.nested(Template::whole(chosen.unwrap_or_default()), operands, page, used);
            return (used, pieces.next().unwrap_or_default().len());
        }
        (self.operand(&operands[index], page, used), text.len() - usize::from(is_braced))
    }

    #[inline(always)]
    fn operand(&self, operand: &Operand, page: &mut Page, used: usize) -> usize {
        match *operand {
            Operand::Register { class, number: number @ ..10_000 }
                if let (prefix, length @ ..=4) = self.prefixes[usize::from(class)] =>
            {
                let (digits, count) = digits(number);
                page.put(used, prefix | u64::from(digits) << (8 * length), length + count)
            }
            Operand::Form { template, start, length } => match self.template(template) {
                // Most modifiers print nothing.
                Template { start, end, .. } if start == end => used,
                template => self.nested(template, self.code.parts(start, length), page, used),
            },
            Operand::List { start, length } => self.list(self.code.parts(start, length), page, used),
            _ => {
                self.spell(operand, page.flush(used));
                0
            }
        }
    }

    #[inline(never)]
    fn spell(&self, operand: &Operand, out: &mut Vec<u8>) {
        match *operand {
            Operand::Register { class, number } => {
                out.text(self.description.register_classes[usize::from(class)].prefix).number(number);
            }
            Operand::Immediate { ty, bits } => self.syntax.immediate(ty, bits, out),
            Operand::Symbol(symbol) => self.syntax.symbol(symbol, out),
            Operand::Label(label) => self.syntax.label(label, out),
            Operand::Text { start, length } => out.extend_from_slice(self.code.text(start, length)),
            Operand::List { .. } | Operand::Form { .. } => {}
        }
    }

    #[inline(never)]
    fn list(&self, items: &[Operand], page: &mut Page, mut used: usize) -> usize {
        for (index, item) in items.iter().enumerate() {
            let before: &[u8] = if index == 0 { b"{" } else { b", " };
            used = page.put(used, word_at(before, 0), before.len());
            used = self.operand(item, page, used);
        }
        page.put(used, b'}'.into(), 1)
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
