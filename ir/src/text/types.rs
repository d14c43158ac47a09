use isel_nodes::Type;

use super::Parser;
use crate::{Composite, Error, Result};

impl Parser<'_, '_> {
    #[inline]
    pub(super) fn ty(&mut self) -> Result<Type> {
        let (ty, length) = match self.rest() {
            [b'i', b'3', b'2', b' ' | b',', ..] => (Type::I32, 3),
            [b'i', b'6', b'4', b' ' | b',', ..] => (Type::I64, 3),
            [b'f', b'l', b'o', b'a', b't', b' ' | b',', ..] => (Type::F32, 5),
            [b'd', b'o', b'u', b'b', b'l', b'e', b' ' | b',', ..] => (Type::F64, 6),
            _ => (self.other_type()?, 0),
        };
        self.advance(length);
        if matches!(self.peek(), b'*' | b'(' | b'a') { self.suffixed(ty) } else { Ok(ty) }
    }

    fn other_type(&mut self) -> Result<Type> {
        let place = self.place();
        let word = self.word();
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
                let name = self.raw_name()?;
                return self.types.named(name, place);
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
        let (place, space) = (self.place(), self.number()?);
        if space > Type::MAX_ADDRESS_SPACE.into() {
            return Err(Error::limit(place, format!("address spaces go up to {}", Type::MAX_ADDRESS_SPACE)));
        }
        self.expect(b')').map(|()| Some(space as u32))
    }
}
