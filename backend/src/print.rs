//! Writes machine code as assembly text, from the description's templates.

use isel_nodes::Type;

use crate::{Code, Description, Instruction, Operand, Symbol};

/// Appends text and numbers to a buffer, without `core::fmt`.
pub trait Append {
    fn text(&mut self, text: impl AsRef<[u8]>) -> &mut Self;
    fn number(&mut self, number: impl itoa::Integer) -> &mut Self;
    fn hex(&mut self, bits: u64, digits: u32) -> &mut Self;
}

impl Append for Vec<u8> {
    #[inline]
    fn text(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.extend_from_slice(text.as_ref());
        self
    }

    #[inline]
    fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.text(itoa::Buffer::new().format(number))
    }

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
    let printer = Printer { code, description, syntax };
    for block in &code.blocks {
        if let Some(label) = block.label {
            syntax.label(label, out);
            out.text(":\n");
        }
        for &instruction in &code.instructions[block.instructions.clone()] {
            let operands = code.operands(instruction);
            let template = match (instruction.opcode, operands) {
                (Instruction::VERBATIM, &[.., Operand::Text { start, length }]) => code.text(start, length),
                (opcode, _) => description.templates[opcode as usize].as_bytes(),
            };
            out.push(b'\t');
            printer.template(template, operands, out);
            out.push(b'\n');
        }
    }
}

struct Printer<'a, S> {
    code: &'a Code,
    description: &'a Description,
    syntax: &'a S,
}

impl<S: Syntax> Printer<'_, S> {
    fn template(&self, mut template: &[u8], operands: &[Operand], out: &mut Vec<u8>) {
        loop {
            let plain = template.iter().position(|&byte| byte == b'$').unwrap_or(template.len());
            match template[..plain] {
                [] => {}
                [byte] => out.push(byte),
                [first, second] => out.extend([first, second]),
                ref text => out.extend_from_slice(text),
            }
            let Some(rest) = template.get(plain + 1..) else { return };
            template = rest;
            if let [b'$', rest @ ..] = template {
                out.push(b'$');
                template = rest;
            } else {
                let is_braced = template.first() == Some(&b'{');
                template = &template[usize::from(is_braced)..];
                let mut index = 0;
                while let [digit @ b'0'..=b'9', rest @ ..] = template {
                    (index, template) = (index * 10 + usize::from(digit - b'0'), rest);
                }
                if let (true, [b'|', choice @ ..], Operand::Immediate { bits, .. }) =
                    (is_braced, template, operands[index])
                {
                    let mut pieces = choice.splitn(2, |&byte| byte == b'}');
                    let mut alternatives = pieces.next().unwrap_or_default().split(|&byte| byte == b'|');
                    self.template(alternatives.nth(bits as usize).unwrap_or_default(), operands, out);
                    template = pieces.next().unwrap_or_default();
                    continue;
                }
                template = &template[usize::from(is_braced)..];
                self.operand(operands[index], out);
            }
        }
    }

    #[inline]
    fn operand(&self, operand: Operand, out: &mut Vec<u8>) {
        match operand {
            Operand::Register { class, number } => {
                let prefix = self.description.register_classes[class as usize].prefix.as_bytes();
                if prefix.len() > 4 {
                    out.text(prefix).number(number);
                    return;
                }
                // Registers are most of the output. One copy of a fixed size is quicker than two calls of `memcpy`.
                let mut name = u128::from(b'0' + (number % 10) as u8);
                let (mut length, mut rest) = (prefix.len() + 1, number / 10);
                while rest != 0 {
                    (name, length, rest) = (name << 8 | u128::from(b'0' + (rest % 10) as u8), length + 1, rest / 10);
                }
                let name = prefix.iter().rev().fold(name, |name, &byte| name << 8 | u128::from(byte));
                out.extend_from_slice(&name.to_le_bytes());
                out.truncate(out.len() - size_of::<u128>() + length);
            }
            Operand::Immediate { ty, bits } => self.syntax.immediate(ty, bits, out),
            Operand::Symbol(symbol) => self.syntax.symbol(symbol, out),
            Operand::Label(label) => self.syntax.label(label, out),
            Operand::Text { start, length } => out.extend_from_slice(self.code.text(start, length)),
            Operand::List { start, length } => self.list(self.code.parts(start, length), out),
            Operand::Form { template, start, length } => {
                self.template(
                    self.description.templates[template as usize].as_bytes(),
                    self.code.parts(start, length),
                    out,
                );
            }
        }
    }

    fn list(&self, items: &[Operand], out: &mut Vec<u8>) {
        for (index, &item) in items.iter().enumerate() {
            self.operand(item, out.text(if index == 0 { "{" } else { ", " }));
        }
        out.push(b'}');
    }
}
