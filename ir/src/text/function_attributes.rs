//! The attributes of functions and calls. An unknown one is refused, as it may be a misspelling or may change the code.

use super::Parser;
use crate::{Attributes, Error, Result, Text};

/// Whether `word` is an attribute of functions in some version of LLVM.
pub(super) fn is_function_attribute(word: &[u8]) -> bool {
    const KNOWN: &str = "alignstack allockind allocsize alwaysinline argmemonly builtin cold convergent coro_elide_safe \
        coro_only_destroy_when_complete denormal_fpenv disable_sanitizer_instrumentation flatten fn_ret_thunk_extern hot \
        hybrid_patchable inaccessiblemem_or_argmemonly inaccessiblememonly inlinehint jumptable memory minsize \
        mustprogress naked nobuiltin nocallback nocf_check nocreateundeforpoison nodivergencesource noduplicate nofree \
        noimplicitfloat noinline noipa nomerge nonlazybind nooutline noprofile norecurse noredzone noreturn \
        nosanitize_bounds nosanitize_coverage nosync nounwind null_pointer_is_valid optdebug optforfuzzing optnone \
        optsize presplitcoroutine readnone readonly returns_twice safestack shadowcallstack skipprofile speculatable \
        speculative_load_hardening ssp sspreq sspstrong strictfp uwtable vscale_range willreturn writeonly ";
    let known = KNOWN.as_bytes();
    let is_whole = |at: usize| known[at + word.len()..].starts_with(b" ") && (at == 0 || known[at - 1] == b' ');
    word.starts_with(b"sanitize_") || !word.is_empty() && memchr::memmem::find_iter(known, word).any(is_whole)
}

impl<'a> Parser<'a, '_> {
    /// Reads a function's attributes. They end at a word that `ends` accepts.
    pub(super) fn function_attributes(&mut self, ends: impl Fn(&Self) -> bool) -> Result<Attributes<'a>> {
        let mut attributes = Attributes::default();
        loop {
            match self.peek() {
                b'#' if let Some((group, length)) = self.digits_from(1) => {
                    attributes.groups.push(self.namespace | group & u64::from(u32::MAX));
                    self.advance(1 + length);
                }
                b'"' if !ends(self) => attributes.own.push(self.string_attribute()?),
                b'a'..=b'z' if !ends(self) => self.word_attribute(&mut attributes.own)?,
                _ => return Ok(attributes),
            }
        }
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
