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
        .map(|class| (u64::from_le_bytes(padded(class.prefix.as_bytes())), class.prefix.len()))
        .collect();
    let printer = Printer { code, description, syntax, prefixes };
    let (mut page, mut used) = (Page { bytes: [0; PAGE + PIECE], out }, 0);
    for block in &code.blocks {
        if let Some(label) = block.label {
            syntax.label(label, page.flush(used));
            used = page.text(0, b":\n");
        }
        for &instruction in &code.instructions[block.instructions.clone()] {
            let operands = code.operands(instruction);
            used = page.text(used, b"\t");
            used = match (instruction.opcode, operands) {
                (Instruction::VERBATIM, &[.., Operand::Text { start, length }]) => {
                    printer.whole(code.text(start, length), operands, &mut page, used)
                }
                (opcode, _) => printer.fill(printer.template(opcode), operands, &mut page, used),
            };
            used = page.text(used, b"\n");
        }
    }
    page.flush(used);
}

const PAGE: usize = 1024;
/// The most text that a piece of a template has.
const PIECE: usize = 16;

/// Collects short pieces for `out`. Callers hold the count of bytes in use, so that it stays in a register.
struct Page<'a> {
    bytes: [u8; PAGE + PIECE],
    out: &'a mut Vec<u8>,
}

impl Page<'_> {
    /// Adds the first `length` of `bytes`, and gives the new count. A copy of a fixed size takes no call.
    #[inline(always)]
    fn put<const N: usize>(&mut self, mut used: usize, bytes: &[u8; N], length: usize) -> usize {
        if used > PAGE {
            self.flush(std::mem::take(&mut used));
        }
        self.bytes[used..used + N].copy_from_slice(bytes);
        used + length
    }

    #[inline(always)]
    fn text<const N: usize>(&mut self, used: usize, text: &[u8; N]) -> usize {
        self.put(used, text, N)
    }

    /// Empties the page, and gives the output for text that follows.
    #[inline(never)]
    fn flush(&mut self, used: usize) -> &mut Vec<u8> {
        self.out.text(&self.bytes[..used])
    }
}

/// The first bytes of `text`, with zeros past its end.
#[cold]
fn padded<const N: usize>(text: &[u8]) -> [u8; N] {
    std::array::from_fn(|index| text.get(index).copied().unwrap_or(0))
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

/// The start of `text`. With the templates after it, a piece can be copied without a look at where this one ends.
#[derive(Clone, Copy)]
struct Template {
    text: &'static [u8],
    length: usize,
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
    fn template(&self, index: u16) -> Template {
        let (templates, index) = (&self.description.templates, usize::from(index));
        let (start, end) = (templates.bounds[index] as usize, templates.bounds[index + 1] as usize);
        Template { text: &templates.joined.as_bytes()[start..], length: end - start }
    }

    /// This and the methods below take and give the count of the page's bytes that are in use.
    #[inline(always)]
    fn fill(
        &self,
        Template { mut text, length }: Template,
        operands: &[Operand],
        page: &mut Page,
        mut used: usize,
    ) -> usize {
        if let Some([b'!', whole @ ..]) = text.get(..length) {
            return self.whole(whole, operands, page, used);
        }
        let others = text.len() - length;
        while text.len() > others {
            let piece: [u8; 2 + PIECE] = text.first_chunk().copied().unwrap_or_else(|| padded(text));
            let [length, operand, ref bytes @ ..] = piece;
            let length = usize::from(length - b'a');
            (used, text) = (page.put(used, bytes, length), &text[2 + length..]);
            if let Some(operand) = operands.get(usize::from(operand).wrapping_sub(b'A'.into())) {
                used = self.operand(operand, page, used);
            }
        }
        used
    }

    #[inline(never)]
    fn nested(&self, template: Template, operands: &[Operand], page: &mut Page, used: usize) -> usize {
        self.fill(template, operands, page, used)
    }

    /// Fills a template that is not in pieces.
    #[inline(never)]
    fn whole(&self, mut text: &[u8], operands: &[Operand], page: &mut Page, mut used: usize) -> usize {
        loop {
            let (plain, rest) = text.split_at(text.iter().position(|&byte| byte == b'$').unwrap_or(text.len()));
            page.flush(used).text(plain);
            (used, text) = match rest {
                [] => return 0,
                [_, b'$', rest @ ..] => (page.text(0, b"$"), rest),
                [_, reference @ ..] => self.reference(reference, operands, page),
            };
        }
    }

    /// Writes what the text after a dollar stands for to an empty page. Also gives the text that is left.
    fn reference<'t>(&self, mut text: &'t [u8], operands: &[Operand], page: &mut Page) -> (usize, &'t [u8]) {
        let (is_braced, mut index) = (text.first() == Some(&b'{'), 0);
        text = &text[usize::from(is_braced)..];
        while let [digit @ b'0'..=b'9', rest @ ..] = text {
            (index, text) = (index * 10 + usize::from(digit - b'0'), rest);
        }
        if let (true, [b'|', choice @ ..], Operand::Immediate { bits, .. }) = (is_braced, text, operands[index]) {
            let mut pieces = choice.splitn(2, |&byte| byte == b'}');
            let chosen = pieces.next().unwrap_or_default().split(|&byte| byte == b'|').nth(bits as usize);
            return (self.whole(chosen.unwrap_or_default(), operands, page, 0), pieces.next().unwrap_or_default());
        }
        (self.operand(&operands[index], page, 0), &text[usize::from(is_braced)..])
    }

    #[inline(always)]
    fn operand(&self, operand: &Operand, page: &mut Page, used: usize) -> usize {
        match *operand {
            Operand::Register { class, number: number @ ..10_000 }
                if let (prefix, length @ ..=4) = self.prefixes[usize::from(class)] =>
            {
                let (digits, count) = digits(number);
                page.put(used, &(prefix | u64::from(digits) << (8 * length)).to_le_bytes(), length + count)
            }
            Operand::Form { template, start, length } => match self.template(template) {
                // Most modifiers print nothing.
                Template { length: 0, .. } => used,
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
            used = if index == 0 { page.text(used, b"{") } else { page.text(used, b", ") };
            used = self.operand(item, page, used);
        }
        page.text(used, b"}")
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
