//! Reads PTX text, and gives every name its place.

use rustc_hash::FxHashMap;

use super::memory::{JUNK, Memory, Space};
use super::syntax::{Instruction, Operand, Type};
use crate::require;

/// A function's address is this plus its index.
pub const CODE: u64 = 0x7_0000_0000;

#[derive(Default)]
pub struct Function<'a> {
    pub name: &'a str,
    pub results: Vec<Operand<'a>>,
    pub parameters: Vec<Operand<'a>>,
    pub code: Vec<Instruction<'a>>,
    pub labels: FxHashMap<&'a str, usize>,
    pub registers: usize,
    pub frame_bytes: usize,
}

#[derive(Default)]
pub struct Parser<'a> {
    tokens: &'a [&'a str],
    sm: u32,
    names: FxHashMap<&'a str, Operand<'a>>,
    /// For each prefix of the current function's registers: the first index, the count and the width.
    registers: FxHashMap<&'a str, (usize, usize, u32)>,
    pub functions: Vec<Function<'a>>,
    pub memory: Memory,
}

pub fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = vec![];
    for line in text.lines() {
        let mut rest = line.split("//").next().unwrap_or_default().trim();
        while !rest.is_empty() {
            let is_word = |letter: char| letter.is_ascii_alphanumeric() || "_$%.-".contains(letter);
            let mut length = rest.find(|letter| !is_word(letter)).unwrap_or(rest.len()).max(1);
            while rest[length..].starts_with("::") {
                length += 2 + rest[length + 2..].find(|letter| !is_word(letter)).unwrap_or(0);
            }
            tokens.push(&rest[..length]);
            rest = rest[length..].trim_start();
        }
    }
    tokens
}

fn integer(token: &str) -> Result<u64, String> {
    let parsed = token.strip_prefix("0x").map_or_else(|| token.parse(), |digits| i128::from_str_radix(digits, 16));
    parsed.map(|number| number as u64).map_err(|_| format!("`{token}` is not a number"))
}

impl<'a> Parser<'a> {
    pub fn module(tokens: &'a [&'a str]) -> Result<Parser<'a>, String> {
        let mut parser = Parser { tokens, ..Parser::default() };
        while !parser.tokens.is_empty() {
            match parser.next() {
                ".version" | ".address_size" => drop(parser.next()),
                ".target" => {
                    parser.sm = integer(parser.next().trim_matches(char::is_alphabetic).trim_matches('_'))? as u32
                }
                ".visible" | ".weak" | ".extern" | ".common" => {}
                ".func" => parser.function(false)?,
                ".entry" => parser.function(true)?,
                other => parser.variable(other)?,
            }
        }
        Ok(parser)
    }

    fn next(&mut self) -> &'a str {
        self.tokens.split_off_first().copied().unwrap_or_default()
    }

    fn eat(&mut self, token: &str) -> bool {
        self.tokens.first() == Some(&token) && !self.next().is_empty()
    }

    fn expect(&mut self, token: &str) -> Result<(), String> {
        require!(self.eat(token), "expected `{token}` at `{}`", self.tokens[..self.tokens.len().min(8)].join(" "));
        Ok(())
    }

    fn list<T>(&mut self, end: &str, mut item: impl FnMut(&mut Self) -> Result<T, String>) -> Result<Vec<T>, String> {
        let mut items = vec![];
        while !self.eat(end) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// What follows a state space: the name, and the bytes of an element, of the whole and of the alignment.
    fn declaration(&mut self) -> Result<(&'a str, usize, usize, usize), String> {
        let align = if self.eat(".align") { integer(self.next())? as usize } else { 0 };
        let element = Type::parse(self.next().trim_start_matches('.')).ok_or("a declaration has no type")?.bytes();
        if self.eat(".ptr") {
            while self.next() != ".align" && !self.tokens.is_empty() {}
            self.next();
        }
        let name = self.next();
        let length = if self.eat("[") { self.list("]", |parser| integer(parser.next()))?.iter().sum() } else { 1 };
        Ok((name, element, element * length as usize, align.max(element)))
    }

    fn variable(&mut self, space: &str) -> Result<(), String> {
        let space = Space::parse(space.trim_start_matches('.')).ok_or(format!("unexpected `{space}`"))?;
        let (name, element, size, align) = self.declaration()?;
        let address = self.memory.allocate(space, size, align, if space == Space::Shared { JUNK } else { 0 });
        self.names.insert(name, Operand::Symbol(space, address, size));
        if self.eat("=") {
            let values = if self.eat("{") { self.list("}", Self::initial)? } else { vec![self.initial()?] };
            require!(values.len() * element <= size, "`{name}` has too many values");
            for (value, at) in values.into_iter().zip((address..).step_by(element)) {
                self.memory.bytes(space, at, element, 0)?.copy_from_slice(&value.to_le_bytes()[..element]);
            }
        }
        self.expect(";")
    }

    fn initial(&mut self) -> Result<u64, String> {
        let is_generic = self.eat("generic") && self.eat("(");
        let value = match self.operand()? {
            Operand::Symbol(space, address, _) if is_generic => self.expect(")").map(|()| space.to_generic(address))?,
            Operand::Integer(mask) if self.eat("(") => {
                let whole = self.initial()?;
                self.expect(")").map(|()| (whole & mask) >> mask.trailing_zeros())?
            }
            Operand::Symbol(_, bits, _) | Operand::Integer(bits) | Operand::Float(bits, _) => bits,
            other => return Err(format!("{other:?} is not an initial value")),
        };
        Ok(value.wrapping_add(if self.eat("+") { integer(self.next())? } else { 0 }))
    }

    fn slot(&mut self, function: &mut Function, space: Space, is_in_frame: bool) -> Result<Operand<'a>, String> {
        let (name, _, size, align) = self.declaration()?;
        let place = if is_in_frame {
            let offset = super::memory::barely_aligned(function.frame_bytes, align);
            function.frame_bytes = offset + size;
            Operand::Slot(space, offset as u64, size)
        } else {
            Operand::Symbol(space, self.memory.allocate(space, size, align, JUNK), size)
        };
        self.names.insert(name, place.clone());
        Ok(place)
    }

    fn function(&mut self, is_kernel: bool) -> Result<(), String> {
        let (mut function, mut outer) = (Function::default(), self.names.clone());
        let mut parameters = |parser: &mut Self| match parser.eat("(") {
            true => parser.list(")", |parser| {
                parser.expect(".param")?;
                parser.slot(&mut function, Space::Param, !is_kernel)
            }),
            false => Ok(vec![]),
        };
        let (results, name, parameters) = (parameters(self)?, self.next(), parameters(self)?);
        (function.results, function.name, function.parameters) = (results, name, parameters);
        let index = self.functions.iter().position(|known| known.name == name).unwrap_or(self.functions.len());
        self.functions.resize_with(self.functions.len().max(index + 1), Function::default);
        for names in [&mut self.names, &mut outer] {
            names.insert(name, Operand::Integer(CODE + index as u64));
        }
        self.eat(".noreturn");
        if !self.eat(";") {
            self.expect("{")?;
            self.registers.clear();
            self.block(&mut function)?;
        }
        (self.functions[index], self.names) = (function, outer);
        Ok(())
    }

    fn block(&mut self, function: &mut Function<'a>) -> Result<(), String> {
        loop {
            let start = self.tokens;
            match self.next() {
                "}" => return Ok(()),
                "{" => self.block(function)?,
                ";" => {}
                ".pragma" => while !["", ";"].contains(&self.next()) {},
                ".reg" => {
                    let ty = Type::parse(&self.next()[1..]).ok_or("a register has no type")?;
                    let prefix = self.next();
                    self.expect("<")?;
                    let count = integer(self.next())? as usize;
                    self.expect(">")?;
                    self.registers.insert(prefix, (function.registers, count, ty.bits()));
                    function.registers += count;
                }
                ".local" => drop(self.slot(function, Space::Local, true)?),
                ".param" => drop(self.slot(function, Space::Param, true)?),
                ".shared" => self.variable("shared")?,
                label if self.eat(":") => {
                    require!(
                        function.labels.insert(label, function.code.len()).is_none(),
                        "`{label}` is defined twice"
                    );
                    if self.eat(".callprototype") {
                        while !["", ";"].contains(&self.next()) {}
                    }
                }
                first => {
                    let guard = if first == "@" { Some((!self.eat("!"), self.operand()?)) } else { None };
                    let mnemonic = if first == "@" { self.next() } else { first };
                    let operands = self.list(";", Self::operand)?;
                    let text = &start[..start.len() - self.tokens.len()];
                    let instruction = Instruction::new(text, guard, mnemonic, operands, self.sm);
                    function.code.push(instruction.map_err(|cause| format!("`{}`: {cause}", text.join(" ")))?);
                }
            }
        }
    }

    fn operand(&mut self) -> Result<Operand<'a>, String> {
        let token = self.next();
        let float = |digits, width| u64::from_str_radix(digits, 16).map(|bits| Operand::Float(bits, width));
        Ok(match token {
            "{" => Operand::List(self.list("}", Self::operand)?),
            "(" => Operand::List(self.list(")", Self::operand)?),
            "[" => {
                let base = Box::new(self.operand()?);
                let offset = if self.eat("+") { integer(self.next())? } else { 0 };
                require!(i32::try_from(offset as i64).is_ok(), "an offset has more than 32 bits");
                self.expect("]").map(|()| Operand::Address(base, offset))?
            }
            "_" => Operand::Sink,
            "%tid.x" => Operand::Thread,
            _ if token.starts_with('%') => {
                let prefix = token.trim_end_matches(char::is_numeric);
                let index = integer(&token[prefix.len()..])? as usize;
                let declared = self.registers.get(prefix).filter(|declared| index < declared.1);
                let &(first, _, width) = declared.ok_or(format!("`{token}` is not declared"))?;
                Operand::Register(first + index, width)
            }
            _ if token.starts_with("0f") && token.len() == 10 => float(&token[2..], 32).map_err(|_| token)?,
            _ if token.starts_with("0d") && token.len() == 18 => float(&token[2..], 64).map_err(|_| token)?,
            _ if token.starts_with(|first: char| first == '-' || first.is_numeric()) => {
                Operand::Integer(integer(token)?)
            }
            _ => self.names.get(token).cloned().unwrap_or(Operand::Label(token)),
        })
    }
}
