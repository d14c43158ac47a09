//! The attributes of functions and calls. An unknown one is refused, as it may be a misspelling or may change the code.

use super::Parser;
use crate::{Attributes, Error, Result, Text};

/// Whether `word` is an attribute of functions in some version of LLVM.
#[rustfmt::skip]
pub(super) fn is_function_attribute(word: &[u8]) -> bool {
    word.starts_with(b"sanitize_") || matches!(
        word,
        b"alignstack" | b"allockind" | b"allocsize" | b"alwaysinline" | b"argmemonly" | b"builtin" | b"cold" |
        b"convergent" | b"coro_elide_safe" | b"coro_only_destroy_when_complete" | b"denormal_fpenv" |
        b"disable_sanitizer_instrumentation" | b"flatten" | b"fn_ret_thunk_extern" | b"hot" | b"hybrid_patchable" |
        b"inaccessiblemem_or_argmemonly" | b"inaccessiblememonly" | b"inlinehint" | b"jumptable" | b"memory" |
        b"minsize" | b"mustprogress" | b"naked" | b"nobuiltin" | b"nocallback" | b"nocf_check" |
        b"nocreateundeforpoison" | b"nodivergencesource" | b"noduplicate" | b"nofree" | b"noimplicitfloat" |
        b"noinline" | b"noipa" | b"nomerge" | b"nonlazybind" | b"nooutline" | b"noprofile" | b"norecurse" |
        b"noredzone" | b"noreturn" | b"nosanitize_bounds" | b"nosanitize_coverage" | b"nosync" | b"nounwind" |
        b"null_pointer_is_valid" | b"optdebug" | b"optforfuzzing" | b"optnone" | b"optsize" | b"presplitcoroutine" |
        b"readnone" | b"readonly" | b"returns_twice" | b"safestack" | b"shadowcallstack" | b"skipprofile" |
        b"speculatable" | b"speculative_load_hardening" | b"ssp" | b"sspreq" | b"sspstrong" | b"strictfp" |
        b"uwtable" | b"vscale_range" | b"willreturn" | b"writeonly"
    )
}

impl<'a> Parser<'a, '_> {
    /// Reads a function's attributes. They end at a word that `ends` accepts.
    pub(super) fn function_attributes(&mut self, ends: impl Fn(&Self) -> bool) -> Result<Attributes<'a>> {
        let mut attributes = Attributes::default();
        loop {
            match self.peek() {
                _ if let Some(group) = self.group() => attributes.groups.push(group),
                b'"' if !ends(self) => attributes.own.push(self.string_attribute()?),
                b'a'..=b'z' if !ends(self) => self.word_attribute(&mut attributes.own)?,
                _ => return Ok(attributes),
            }
        }
    }

    /// Reads the name of an attribute group, if that is next, and gives its key.
    #[inline]
    pub(super) fn group(&mut self) -> Option<u64> {
        let (number, length) = (self.peek() == b'#').then(|| self.digits_from(1))??;
        self.advance(1 + length);
        Some(self.namespace.key(number))
    }

    fn word_attribute(&mut self, own: &mut Vec<(Text<'a>, Text<'a>)>) -> Result<()> {
        let word = self.word();
        if word == b"denormal_fpenv" {
            return self.denormal_modes(own);
        } else if !matches!(word, b"align" | b"comdat" | b"section" | b"partition" | b"gc")
            && !is_function_attribute(word)
        {
            return Err(Error::unsupported(self.place(), format!("unknown attribute `{}`", word.escape_ascii())));
        }
        self.skip_word_and_arguments()?;
        let has_value = self.eat(b'=') || word == b"align";
        own.push((word.into(), if has_value { self.take_word().into() } else { Text::default() }));
        Ok(())
    }

    /// Reads `denormal_fpenv(…)` as the attributes that it replaces in LLVM 23. Only the mode of results matters.
    fn denormal_modes(&mut self, own: &mut Vec<(Text<'a>, Text<'a>)>) -> Result<()> {
        self.take_word();
        self.expect(b'(')?;
        self.list(b')', |parser| {
            let is_float = parser.eat_word("float") && parser.eat(b':');
            let mode = match parser.word() {
                b"preservesign" => b"preserve-sign",
                mode @ (b"ieee" | b"positivezero" | b"dynamic") => mode,
                _ => return Err(parser.expected("a mode for denormals")),
            };
            while !parser.take_word().is_empty() && parser.eat(b'|') {}
            own.push((
                (if is_float { "denormal-fp-math-f32" } else { "denormal-fp-math" }).as_bytes().into(),
                mode.into(),
            ));
            Ok(())
        })
    }
}
