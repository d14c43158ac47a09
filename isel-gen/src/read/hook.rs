//! Rust within a guard: `(rust_test [{ c % 3 == 0 }], $c)`.

use isel_dsl::{DagItem, Diagnostic, Span, Value};
use proc_macro2::TokenStream;
use syn::parse::Parser;

use crate::Result;
use crate::model::Hook;

const UNREADABLE: &str = "a bracket or a quote has no partner, or a character is out of place";

/// The name that the Rust has for each of `arguments` is that of the dag, without its `$`.
pub(super) fn read(code: &DagItem, arguments: &[DagItem], is_test: bool) -> Result<Hook> {
    let Value::String(text) = &code.value else {
        return Err(Diagnostic::new(code.span, "expected Rust in `[{ }]`"));
    };
    let name = |item: &DagItem| {
        let name = item.name.as_deref().filter(|name| syn::parse_str::<syn::Ident>(name).is_ok());
        name.map(String::from)
            .ok_or_else(|| Diagnostic::new(item.span, "this needs a name that Rust allows, as in `width:$w`"))
    };
    // Code that was pasted together has no place of its own.
    let is_literal = code.span.range().len() == text.len() + "[{}]".len();
    let span =
        if is_literal { Span { start: code.span.start + 2, end: code.span.end - 2, ..code.span } } else { code.span };
    let statements = text.parse::<TokenStream>().map_err(|cause| syn::Error::new(cause.span(), UNREADABLE));
    if let Err(cause) = statements.and_then(|tokens| syn::Block::parse_within.parse2(tokens)) {
        let range = Some(cause.span().byte_range()).filter(|range| range.end > 0);
        let range = range.unwrap_or(text.trim_end().len()..text.trim_end().len());
        let exact = Span { start: span.start + range.start as u32, end: span.start + range.end as u32, ..span };
        return Err(Diagnostic::new(if is_literal { exact } else { span }, format!("this is not Rust: {cause}")));
    }
    Ok(Hook { code: text.to_string(), span, names: arguments.iter().map(name).collect::<Result<_>>()?, is_test })
}
