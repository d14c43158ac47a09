//! Flags, attributes, calling conventions and metadata.

use isel_nodes::{Flags, Op};

use super::{Globals, Parser};
use crate::convention::Convention;
use crate::{Error, Metadata, Parameter, Passing, Result, Text};

/// Whether `word` is an attribute of parameters that does not change the code.
fn is_parameter_hint(word: &[u8]) -> bool {
    matches!(
        word,
        b"noundef"
            | b"nonnull"
            | b"nocapture"
            | b"captures"
            | b"writeonly"
            | b"dereferenceable"
            | b"range"
            | b"dereferenceable_or_null"
            | b"immarg"
            | b"returned"
            | b"inreg"
            | b"nofree"
            | b"nofpclass"
            | b"sret"
            | b"elementtype"
            | b"writable"
            | b"initializes"
            | b"dead_on_unwind"
            | b"dead_on_return"
            | b"nest"
            | b"allocalign"
            | b"allocptr"
            | b"noext"
            | b"swiftself"
            | b"swiftasync"
    )
}

impl<'a> Parser<'a, '_> {
    /// The words such as `nsw` and `fast` that follow an opcode.
    #[inline]
    pub(super) fn flags(&mut self) -> Flags {
        if self.may_be_flag() { self.some_flags() } else { Flags::empty() }
    }

    /// Rules out the common types, which follow the flags.
    #[inline(always)]
    fn may_be_flag(&self) -> bool {
        let start = (self.peek(), self.ahead(1));
        !matches!(start, (b'i', b'0'..=b'9') | (b'f', b'l') | (b'd', b'o') | (b'p' | b'<' | b'h', _))
    }

    #[inline(never)]
    fn some_flags(&mut self) -> Flags {
        let mut flags = Flags::empty();
        while self.may_be_flag() {
            let word = self.word();
            flags |= match word {
                b"nuw" => Flags::NUW,
                b"nsw" => Flags::NSW,
                b"exact" => Flags::EXACT,
                b"disjoint" => Flags::DISJOINT,
                b"nneg" => Flags::NNEG,
                b"inbounds" => Flags::INBOUNDS,
                b"nnan" => Flags::NNAN,
                b"ninf" => Flags::NINF,
                b"nsz" => Flags::NSZ,
                b"arcp" => Flags::ARCP,
                b"contract" => Flags::CONTRACT,
                b"afn" => Flags::AFN,
                b"reassoc" => Flags::REASSOC,
                b"fast" => Flags::FAST,
                b"volatile" => Flags::VOLATILE,
                b"nusw" | b"samesign" => Flags::empty(),
                _ => break,
            };
            self.advance(word.len());
        }
        flags
    }

    /// The compare that a predicate names. The two that ignore their operands are `Const` (true) and `Zero`.
    pub(super) fn predicate(&mut self, is_float: bool) -> Result<Op> {
        let word = self.word();
        let op = match (is_float, word) {
            (false, b"eq") => Op::SetEq,
            (false, b"ne") => Op::SetNe,
            (false, b"ult") => Op::SetUlt,
            (false, b"ule") => Op::SetUle,
            (false, b"ugt") => Op::SetUgt,
            (false, b"uge") => Op::SetUge,
            (false, b"slt") => Op::SetSlt,
            (false, b"sle") => Op::SetSle,
            (false, b"sgt") => Op::SetSgt,
            (false, b"sge") => Op::SetSge,
            (true, b"oeq") => Op::FSetOeq,
            (true, b"one") => Op::FSetOne,
            (true, b"olt") => Op::FSetOlt,
            (true, b"ole") => Op::FSetOle,
            (true, b"ogt") => Op::FSetOgt,
            (true, b"oge") => Op::FSetOge,
            (true, b"ord") => Op::FSetOrd,
            (true, b"ueq") => Op::FSetUeq,
            (true, b"une") => Op::FSetUne,
            (true, b"ult") => Op::FSetUlt,
            (true, b"ule") => Op::FSetUle,
            (true, b"ugt") => Op::FSetUgt,
            (true, b"uge") => Op::FSetUge,
            (true, b"uno") => Op::FSetUno,
            (true, b"true") => Op::Const,
            (true, b"false") => Op::Zero,
            _ => return Err(self.expected("a predicate")),
        };
        self.advance(word.len());
        Ok(op)
    }

    /// The number after `align`, with or without parentheses.
    #[inline]
    pub(super) fn alignment(&mut self) -> Result<u64> {
        let is_bracketed = self.eat(b'(');
        let (place, align) = (self.place(), self.number()?);
        if !align.is_power_of_two() || align > 1 << 32 {
            return Err(Error::invalid(place, "an alignment is a power of two, up to 2^32"));
        } else if is_bracketed {
            self.expect(b')')?;
        }
        Ok(align)
    }

    pub(super) fn skip_word_and_arguments(&mut self) -> Result<()> {
        self.take_word();
        if self.peek() == b'(' { self.skip_bracketed(b'(', b')') } else { Ok(()) }
    }

    /// Reads the attributes of a parameter or a result into `parameter`.
    #[inline(always)]
    pub(super) fn parameter_attributes(&mut self, parameter: &mut Parameter) -> Result<()> {
        self.eat_word("noundef");
        if matches!(self.peek(), b'a'..=b'z' | b'"') { self.other_attributes(parameter) } else { Ok(()) }
    }

    #[inline(never)]
    fn other_attributes(&mut self, parameter: &mut Parameter) -> Result<()> {
        while matches!(self.peek(), b'a'..=b'z' | b'"') {
            let word = self.word();
            let passing = match word {
                b"zeroext" => Passing::ZERO_EXTEND,
                b"signext" => Passing::SIGN_EXTEND,
                b"byval" => Passing::BY_VALUE,
                b"byref" => Passing::BY_REFERENCE,
                b"noalias" => Passing::NO_ALIAS,
                b"readonly" | b"readnone" => Passing::READ_ONLY,
                b"align" | b"alignstack" => {
                    self.advance(word.len());
                    *(if word == b"align" { &mut parameter.align } else { &mut parameter.stack_align }) =
                        self.alignment()?;
                    continue;
                }
                b"" => {
                    parameter.passing |= Passing::of_string_attribute(&self.string_attribute()?.0);
                    continue;
                }
                b"inalloca" | b"preallocated" | b"swifterror" => {
                    return Err(Error::unsupported(
                        self.place(),
                        format!("`{}` is not supported", word.escape_ascii()),
                    ));
                }
                _ if is_parameter_hint(word) => {
                    self.skip_word_and_arguments()?;
                    continue;
                }
                _ => break,
            };
            self.advance(word.len());
            parameter.passing |= passing;
            if passing.intersects(Passing::BY_VALUE | Passing::BY_REFERENCE) {
                self.expect(b'(')?;
                parameter.pointee = self.ty()?;
                self.expect(b')')?;
            }
        }
        Ok(())
    }

    pub(super) fn string_attribute(&mut self) -> Result<(Text<'a>, Text<'a>)> {
        Ok((self.string()?, if self.eat(b'=') { self.string()? } else { Text::default() }))
    }

    /// Reads a calling convention, if there is one.
    #[inline]
    pub(super) fn convention(&mut self) -> Result<Convention<'a>> {
        let word = self.word();
        match word {
            b"ptx_kernel" | b"spir_kernel" | b"ptx_device" | b"spir_func" | b"ccc" => {}
            [b'c', b'c', ..] => {
                self.advance(2);
                return self.number().map(Convention::Numbered);
            }
            _ if word.ends_with(b"cc") || word.starts_with(b"amdgpu_") => {}
            _ => return Ok(Convention::Numbered(0)),
        }
        self.advance(word.len());
        Ok(Convention::Named(word))
    }

    /// The number of a metadata node or an attribute group, as a key in the module.
    pub(super) fn key(&mut self) -> Result<u64> {
        let (place, number) = (self.place(), self.number()?);
        u32::try_from(number)
            .map(|_| self.namespace.key(number))
            .map_err(|_| Error::invalid(place, "this number is too large"))
    }

    pub(super) fn metadata(&mut self) -> Result<Metadata<'a>> {
        self.eat_word("distinct");
        if self.eat_word("null") {
            return Ok(Metadata::Other);
        } else if !self.eat(b'!') {
            return self.typed_constant().map(Metadata::Constant);
        }
        Ok(match self.peek() {
            b'0'..=b'9' => {
                let (place, key) = (self.place() - 1, self.key()?);
                match self.globals {
                    Globals::Growing(..) => self.metadata_uses.push((key, place)),
                    Globals::Known(module, _) => module.require_metadata(key, place)?,
                }
                Metadata::Reference(key)
            }
            b'"' => Metadata::Text(self.string()?),
            b'{' => {
                self.advance(1);
                let mut items = vec![];
                self.list(b'}', |parser| parser.nested(Self::metadata).map(|item| items.push(item)))?;
                Metadata::Tuple(items)
            }
            _ => {
                self.take_word();
                self.skip_bracketed(b'(', b')')?;
                Metadata::Other
            }
        })
    }

    /// Reads `!kind !node`, and gives both.
    pub(super) fn attachment(&mut self) -> Result<(&'a [u8], Metadata<'a>)> {
        let kind = self.raw_name()?;
        if self.peek() != b'!' {
            return Err(self.expected("metadata"));
        }
        self.metadata().map(|node| (kind, node))
    }
}
