//! Constants and constant expressions. All of them are floating nodes.

use isel_nodes::{Flags, Op, Type, float_bits, is_exact_float, parse_float};

use super::Parser;
use super::instruction::{cast_op, integer_op};
use crate::assemble::result_type;
use crate::{Composite, Error, Node, Result, Value};

/// The value of up to 32 hexadecimal digits.
fn hex(digits: &[u8]) -> Option<u128> {
    // A table has no branch to mispredict between digits and letters.
    static VALUES: [u8; 256] = {
        let (mut table, mut value) = ([u8::MAX; 256], 0);
        while value < 16 {
            let digit = b"0123456789abcdef"[value as usize];
            (table[digit as usize], table[digit.to_ascii_uppercase() as usize]) = (value, value);
            value += 1;
        }
        table
    };
    let word = |digits: &[u8]| {
        let values = digits.iter().map(|&digit| VALUES[digit as usize]);
        let (bits, seen) = values.fold((0, 0), |(bits, seen), value| (bits << 4 | u64::from(value), seen | value));
        (seen < 16).then_some(u128::from(bits))
    };
    let (high, low) = digits.split_at(digits.len().saturating_sub(16));
    Some(word(high)? << 64 | word(low)?).filter(|_| (1..=32).contains(&digits.len()))
}

impl Parser<'_, '_> {
    pub(super) fn typed_constant(&mut self) -> Result<Value> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    #[inline]
    pub(super) fn constant(&mut self, ty: Type) -> Result<Value> {
        let (place, is_negative) = (self.place(), self.peek() == b'-');
        if ty.is_int()
            && ty.bits() <= 64
            && let Some((magnitude, length)) = self.digits_from(is_negative.into())
        {
            self.advance(length + usize::from(is_negative));
            let bits = if is_negative { magnitude.wrapping_neg() } else { magnitude };
            return Ok(self.leaf(Op::Const, ty, bits & ty.mask(), place));
        }
        self.nested(|parser| parser.other_constant(ty, place))
    }

    #[inline(never)]
    fn other_constant(&mut self, ty: Type, place: u32) -> Result<Value> {
        if ty.is_float() && matches!(self.peek(), b'0'..=b'9' | b'-' | b'+') {
            return self.float(ty, place);
        }
        let word = self.word();
        let value = match (self.peek(), word) {
            (b'@', _) if ty.is_pointer() => {
                let name = self.global_name()?;
                let index = self.global_index(name, place)?;
                return Ok(self.leaf(Op::Symbol, ty, index.into(), place));
            }
            (b'[' | b'{' | b'<', _) => return self.aggregate(ty, place),
            (_, [b'f', b'0', b'x', ..]) if ty.is_float() => return self.float(ty, place),
            (b'0'..=b'9' | b'-', _) | (_, [b'u' | b's', b'0', b'x', ..]) if ty.is_int() => self.wide_int(ty, place)?,
            (_, b"true" | b"false") if ty == Type::I1 => self.leaf(Op::Const, ty, (word == b"true").into(), place),
            (_, b"null") if ty.is_pointer() => self.leaf(Op::Const, ty, 0, place),
            (_, b"none") if ty == Type::TOKEN => self.leaf(Op::Zero, ty, 0, place),
            (_, b"zeroinitializer" | b"undef" | b"poison") if ty.is_primitive() || ty.is_composite() => {
                self.graph.push_zero(ty, word != b"zeroinitializer", place)
            }
            (_, b"c") => return self.byte_string(ty, place),
            _ => return self.expression(ty, place),
        };
        self.advance(word.len());
        Ok(value)
    }

    fn not_of_type(&self, ty: Type) -> Error {
        self.expected(&format!("a value of type `{}`", self.types.show(ty)))
    }

    fn wide_int(&mut self, ty: Type, place: u32) -> Result<Value> {
        let (radix, digits, is_negative) = match self.word() {
            [b'u', b'0', b'x', digits @ ..] => (16, digits, false),
            [b's', ..] => return Err(Error::unsupported(place, "`s0x` numbers are not supported")),
            [b'-', digits @ ..] => (10, digits, true),
            digits => (10, digits, false),
        };
        if digits.is_empty() {
            return Err(self.not_of_type(ty));
        }
        let mut bytes = vec![0u8; ty.bits().div_ceil(8) as usize];
        for &digit in digits {
            let digit = char::from(digit).to_digit(radix).ok_or_else(|| self.not_of_type(ty))? as i32;
            let mut carry = if is_negative { -digit } else { digit };
            for byte in &mut bytes {
                carry += i32::from(*byte) * radix as i32;
                (*byte, carry) = (carry as u8, carry >> 8);
            }
        }
        Ok(self.graph.push_number(ty, &bytes, place))
    }

    fn float(&mut self, ty: Type, place: u32) -> Result<Value> {
        let (start, mut length) = (self.lexer, 1 + self.word_from(1).len());
        if self.ahead(length) == b'+' {
            length += 1 + self.word_from(length + 1).len();
        }
        let (token, is_negative) = (&self.rest()[..length], self.peek() == b'-');
        let (sign, least_normal) = (1u128 << (ty.bits() - 1), 1u128 << ty.fraction_bits());
        let special = |fraction: u128| (sign - least_normal) | fraction | if is_negative { sign } else { 0 };
        let exact = |value: f64| is_exact_float(ty, value).then(|| float_bits(ty, value));
        self.advance(length);
        let bits = match (token, ty) {
            ([b'0', b'x', b'H', ..], Type::F16) | ([b'0', b'x', b'R', ..], Type::BF16) | ([b'f', ..], _) => {
                hex(&token[3..])
            }
            ([b'0', b'x', b'L', ..], Type::F128) => hex(&token[3..]).map(|bits| bits.rotate_left(64)),
            ([b'0', b'x', digits @ ..], _) if let Some(bits) = hex(digits) => {
                u64::try_from(bits).ok().and_then(|bits| exact(f64::from_bits(bits)))
            }
            ([_, b'i', b'n', b'f'], _) => Some(special(0)),
            ([_, b'q', b'n', b'a', b'n'], _) => Some(special(least_normal / 2)),
            ([_, b'n', b'a', b'n'] | [_, b's', b'n', b'a', b'n'], _) => {
                self.expect(b'(')?;
                let payload = self.take_word().strip_prefix(b"0x").and_then(hex);
                self.expect(b')')?;
                let quiet = if length == 4 { least_normal / 2 } else { 0 };
                payload.filter(|&payload| payload < least_normal / 2).map(|payload| special(payload | quiet))
            }
            _ => str::from_utf8(token)
                .ok()
                .filter(|_| token.contains(&b'.') && !matches!(token, [.., b'+' | b'-' | b'e' | b'E']))
                .and_then(|text| {
                    text.parse().ok().filter(|_| ty != Type::F128).and_then(exact).or_else(|| parse_float(ty, text))
                }),
        };
        match bits.filter(|bits| bits.unbounded_shr(ty.bits()) == 0) {
            Some(bits) if ty.bits() <= 64 => Ok(self.leaf(Op::Const, ty, bits as u64, place)),
            Some(bits) => Ok(self.graph.push_number(ty, &bits.to_le_bytes(), place)),
            None => Err(start.expected(&format!("a value of type `{ty}`"))),
        }
    }

    fn byte_string(&mut self, ty: Type, place: u32) -> Result<Value> {
        self.advance(1);
        let bytes = self.string()?;
        let found = self.types.intern(Composite::Array { element: Type::I8, length: bytes.len() as u64 }, place)?;
        if found == ty { Ok(self.graph.push_bytes(ty, place, &bytes)) } else { Err(self.mismatch(place, found, ty)) }
    }

    fn aggregate(&mut self, ty: Type, place: u32) -> Result<Value> {
        let (open, close): (&[u8], &[u8]) = match self.types.composite(ty) {
            Some(Composite::Array { .. }) => (b"[", b"]"),
            Some(Composite::Struct { packed: false, .. }) => (b"{", b"}"),
            Some(Composite::Struct { packed: true, .. }) => (b"<{", b"}>"),
            _ if ty.is_vector() => (b"<", b">"),
            _ => return Err(self.not_of_type(ty)),
        };
        open.iter().try_for_each(|&byte| self.expect(byte))?;
        let base = self.stack.len();
        self.list(close[0], Self::push_constant)?;
        close[1..].iter().try_for_each(|&byte| self.expect(byte))?;
        Ok(self.pop_into(Node::new(Op::Parts, ty, place).with_flags(Flags::FLOATING), base))
    }

    fn push_constant(&mut self) -> Result<()> {
        let value = self.typed_constant()?;
        self.stack.push(value);
        Ok(())
    }

    /// With `Type::VOID`, as after `alias`, the expression has the type that it gives.
    fn expression(&mut self, mut ty: Type, place: u32) -> Result<Value> {
        let word = self.word();
        let op = match word {
            b"getelementptr" => Op::Gep,
            b"splat" => Op::Splat,
            b"select" => Op::Select,
            b"extractelement" => Op::ExtractElement,
            b"insertelement" => Op::InsertElement,
            b"shufflevector" => Op::Shuffle,
            b"icmp" => Op::SetEq,
            b"blockaddress" | b"dso_local_equivalent" | b"no_cfi" | b"ptrauth" => {
                return Err(Error::unsupported(place, format!("`{}` is not supported", word.escape_ascii())));
            }
            _ => cast_op(word).or(integer_op(word)).ok_or_else(|| self.not_of_type(ty))?,
        };
        self.advance(word.len());
        let flags = self.flags() | Flags::FLOATING;
        let op = if op == Op::SetEq { self.predicate(false)? } else { op };
        if self.eat_word("inrange") {
            self.skip_bracketed(b'(', b')')?;
        }
        self.expect(b'(')?;
        let base = self.stack.len();
        if op == Op::Gep {
            let indexed = self.type_operand()?;
            self.stack.push(indexed);
            self.expect(b',')?;
        }
        if cast_op(word).is_some() {
            self.push_constant()?;
            self.expect_word("to")?;
            let (at, result) = (self.place(), self.ty()?);
            if result != ty && ty != Type::VOID {
                return Err(self.mismatch(at, result, ty));
            }
            ty = result;
            self.expect(b')')?;
        } else {
            self.list(b')', |parser| {
                parser.eat_word("inrange");
                parser.push_constant()
            })?;
        }
        if ty == Type::VOID {
            ty = result_type(op, &self.stack[base..], self.graph, self.types);
        }
        Ok(self.pop_into(Node::new(op, ty, place).with_flags(flags), base))
    }

    /// A type as an operand, which a `Zero` of that type stands for.
    #[inline]
    pub(super) fn type_operand(&mut self) -> Result<Value> {
        let (place, ty) = (self.place(), self.ty()?);
        Ok(self.leaf(Op::Zero, ty, 0, place))
    }
}
