use isel_nodes::Type;

use super::Parser;
use crate::types::stated_space;
use crate::{Composite, Error, Result};

/// The type that `text` starts with and its length, if it is one of the usual scalars.
#[inline(always)]
fn usual_scalar(text: &[u8; 8]) -> Option<(Type, usize)> {
    const fn ends(byte: u8) -> bool {
        matches!(byte, b' ' | b',' | b'>' | b'\n')
    }
    Some(match *text {
        [b'i', b'3', b'2', end, ..] if ends(end) => (Type::I32, 3),
        [b'i', b'6', b'4', end, ..] if ends(end) => (Type::I64, 3),
        [b'i', b'1', b'6', end, ..] if ends(end) => (Type::I16, 3),
        [b'i', b'1', end, ..] if ends(end) => (Type::I1, 2),
        [b'i', b'8', end, ..] if ends(end) => (Type::I8, 2),
        [b'f', b'l', b'o', b'a', b't', end, ..] if ends(end) => (Type::F32, 5),
        [b'd', b'o', b'u', b'b', b'l', b'e', end, ..] if ends(end) => (Type::F64, 6),
        [b'l', b'a', b'b', b'e', b'l', b' ', ..] => (Type::LABEL, 5),
        _ => return None,
    })
}

impl Parser<'_, '_> {
    #[inline]
    pub(super) fn ty(&mut self) -> Result<Type> {
        let ty = match self.rest().first_chunk().and_then(usual_scalar) {
            Some((ty, length)) => {
                self.advance(length);
                ty
            }
            None => self.other_type()?,
        };
        if matches!(self.peek(), b'*' | b'(' | b'a') { self.suffixed(ty) } else { Ok(ty) }
    }

    /// A short vector of a usual scalar, spaced as LLVM prints it.
    fn usual_vector(&self) -> Option<(Type, usize)> {
        let (lanes @ 1..=255, digits) = self.digits_from(1)? else { return None };
        let rest = self.rest()[1 + digits..].strip_prefix(b" x ")?;
        let (element, length) = usual_scalar(rest.first_chunk()?)?;
        (rest[length] == b'>' && element != Type::LABEL).then(|| (element.vector(lanes as u32), digits + length + 5))
    }

    #[inline(never)]
    fn other_type(&mut self) -> Result<Type> {
        if self.peek() == b'<'
            && let Some((ty, length)) = self.usual_vector()
        {
            self.advance(length);
            return Ok(ty);
        }
        let (place, word) = (self.place(), self.word());
        let ty = match word {
            b"ptr" => {
                self.advance(word.len());
                return Ok(Type::pointer(self.address_space()?.unwrap_or(0)));
            }
            [b'i', ..] if let Some((bits, _)) = self.digits_from(1) => match bits {
                0 => return Err(Error::invalid(place, "an integer has at least one bit")),
                _ if bits > Type::MAX_INT_BITS.into() => {
                    return Err(Error::limit(place, format!("integers have at most {} bits", Type::MAX_INT_BITS)));
                }
                _ => Type::int(bits as u32),
            },
            b"void" => Type::VOID,
            b"half" => Type::F16,
            b"bfloat" => Type::BF16,
            b"float" => Type::F32,
            b"double" => Type::F64,
            b"fp128" => Type::F128,
            b"label" => Type::LABEL,
            b"metadata" => Type::METADATA,
            b"token" => Type::TOKEN,
            b"x86_fp80" | b"ppc_fp128" | b"x86_amx" | b"x86_mmx" | b"target" => {
                return Err(Error::unsupported(place, format!("`{}` types are not supported", word.escape_ascii())));
            }
            _ if self.peek() == b'%' => {
                let name = self.name()?;
                return self.types.named(&name, place);
            }
            _ => return self.nested(Self::bracketed_type),
        };
        self.advance(word.len());
        Ok(ty)
    }

    fn bracketed_type(&mut self) -> Result<Type> {
        let place = self.place();
        let is_angled = self.eat(b'<');
        if self.eat(b'{') {
            let mut fields = vec![];
            self.list(b'}', |parser| parser.member_type().map(|field| fields.push(field)))?;
            if is_angled {
                self.expect(b'>')?;
            }
            return self.types.intern(Composite::Struct { fields: fields.into(), packed: is_angled }, place);
        } else if !is_angled && !self.eat(b'[') {
            return Err(self.expected("a type"));
        } else if self.word() == b"vscale" {
            return Err(Error::unsupported(place, "scalable vectors are not supported"));
        }
        let length = self.number()?;
        self.expect_word("x")?;
        let element = self.member_type()?;
        self.expect(if is_angled { b'>' } else { b']' })?;
        if !is_angled {
            self.types.intern(Composite::Array { element, length }, place)
        } else if length == 0 || !element.is_primitive() || element.is_vector() {
            Err(Error::invalid(place, "a vector has one or more numbers or pointers"))
        } else if length > Type::MAX_LANES.into() {
            Err(Error::limit(place, format!("vectors have at most {} lanes", Type::MAX_LANES)))
        } else {
            Ok(element.vector(length as u32))
        }
    }

    fn member_type(&mut self) -> Result<Type> {
        let (place, ty) = (self.place(), self.ty()?);
        if !ty.is_primitive() && !ty.is_composite() {
            return Err(Error::invalid(place, format!("`{ty}` cannot be part of another type")));
        }
        Ok(ty)
    }

    /// The rest of a function type, or of a pointer type of the older kind.
    #[inline(never)]
    fn suffixed(&mut self, mut ty: Type) -> Result<Type> {
        loop {
            let place = self.place();
            if let Some(space) = self.address_space()?.or((self.peek() == b'*').then_some(0)) {
                self.expect(b'*')?;
                ty = Type::pointer(space);
            } else if self.eat(b'(') {
                let (mut parameters, mut variadic) = (vec![], false);
                self.list(b')', |parser| {
                    variadic = parser.eat_word("...");
                    if variadic { Ok(()) } else { parser.nested(Self::ty).map(|parameter| parameters.push(parameter)) }
                })?;
                ty = self
                    .types
                    .intern(Composite::Function { result: ty, parameters: parameters.into(), variadic }, place)?;
            } else {
                return Ok(ty);
            }
        }
    }

    #[inline]
    pub(super) fn address_space(&mut self) -> Result<Option<u32>> {
        if !self.eat_word("addrspace") {
            return Ok(None);
        }
        self.expect(b'(')?;
        let place = self.place();
        let space = match self.peek() {
            b'"' if let [letter @ (b'A' | b'G' | b'P')] = *self.quoted_from(0)? => {
                self.string().map(|_| stated_space(self.layout, letter))
            }
            _ => self.number(),
        }?;
        if space > Type::MAX_ADDRESS_SPACE.into() {
            return Err(Error::limit(place, format!("address spaces go up to {}", Type::MAX_ADDRESS_SPACE)));
        }
        self.expect(b')').map(|()| Some(space as u32))
    }
}
