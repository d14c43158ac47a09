//! Register classes, features, intrinsics and spellings.

use std::path::Path;

use heck::{ToShoutySnakeCase, ToSnakeCase};
use proc_macro2::TokenStream;
use quote::quote;
use rustc_hash::FxHashMap;

use super::expressions::{concrete, op};
use super::{Emitter, hex, identifier, number, pieces};
use crate::model::{Expr, Intrinsic};

impl Emitter<'_> {
    /// The templates are those of the instructions, then of the modes, then of the modifiers' cases.
    pub(super) fn mode_template(&self, mode: usize) -> usize {
        self.target.instructions.len() + mode
    }

    pub(super) fn case_template(&self, modifier: usize, case: usize) -> usize {
        let earlier: usize = self.target.modifiers[..modifier].iter().map(|modifier| modifier.cases.len()).sum();
        self.mode_template(self.target.modes.len()) + earlier + case
    }

    pub(super) fn tables(&self) -> TokenStream {
        let target = self.target;
        let modes = target.modes.iter().map(|mode| identifier(&mode.name));
        let cases = target.modifiers.iter().flat_map(|modifier| &modifier.cases).map(|case| &case.1);
        let templates = target.instructions.iter().map(|instruction| &instruction.template);
        let templates = templates.chain(target.modes.iter().map(|mode| &mode.template)).chain(cases);
        let templates = texts(templates.map(|template| pieces::cut(template)).collect::<Vec<_>>().iter());
        let classes = target.classes.iter().map(|class| {
            let (prefix, declaration, constraints) = (&class.prefix, &class.declaration, &class.constraints);
            let types = class.types.iter().copied().map(concrete);
            quote!(RegisterClass { prefix: #prefix, declaration: #declaration, types: &[#(#types),*], constraints: #constraints })
        });
        let class_arms = target.classes.iter().enumerate().map(|(index, class)| {
            let (index, types) = (number(index), class.types.iter().copied().map(concrete));
            quote!(#(#types)|* => Some(#index),)
        });
        let gaps = target.gaps.iter().map(|gap| {
            let (ops, types) = (gap.ops.iter().copied().map(op), gap.types.iter().copied().map(concrete));
            let reason = &gap.reason;
            quote!(typed::Gap { ops: &[#(#ops),*], types: &[#(#types),*], reason: #reason })
        });
        let sources = self.source_texts();
        let scopes = &target.scopes;
        let feature_texts = target.features.iter().map(|feature| &feature.text);
        let names = texts(target.intrinsics.iter().map(|intrinsic| &intrinsic.name));
        let signatures = shared(
            target.intrinsics.iter(),
            |one| (&one.results, &one.operands, one.constants, one.effect as u8),
            intrinsic,
        );
        let direct_opcodes = target.intrinsics.iter().map(|intrinsic| number(intrinsic.direct.unwrap_or(0)));
        let mut guards = vec![];
        let direct = target.intrinsics.iter().map(|intrinsic| self.direct(intrinsic, &mut guards));
        let direct = shared(direct, TokenStream::to_string, |tokens| tokens);
        let guards = guards.iter().enumerate().map(|(index, tests)| {
            let (name, tests) = (identifier(&format!("guard_{index}")), tests.iter().map(|test| self.truth(test)));
            quote!(fn #name(cx: &Query, node: &Node, operands: &[Value]) -> bool { #(#tests &&)* true })
        });
        let nodes = target.intrinsics.iter().enumerate().filter(|(_, intrinsic)| intrinsic.name.is_empty()).map(
            |(index, node)| {
                let (name, index) = (identifier(&node.record_name.to_shouty_snake_case()), number(index));
                quote!(pub const #name: usize = #index;)
            },
        );
        let settings = self.settings();
        quote! {
            pub static DESCRIPTION: Description = Description {
                register_classes: &[#(#classes),*],
                class_of,
                features: &[#(#feature_texts),*],
                scopes: &[#(#scopes),*],
                intrinsics: Intrinsics { names: #names, signatures: &#signatures },
                direct: #direct,
                direct_opcodes: &[#(#direct_opcodes),*],
                templates: #templates,
                gaps: &[#(#gaps),*],
                is_legal: super::select::is_legal,
                rewrite: super::legalise::rewrite,
                expand: super::legalise::expand,
                promote: super::legalise::promote,
                split: super::legalise::split,
                expand_any: super::legalise::expand_any,
                select: super::select::select,
            };

            /// The path and then the text of each file of the description, the main one first.
            pub static SOURCES: Texts = #sources;

            #[derive(Clone, Copy, PartialEq, Eq, Debug)]
            pub enum AddressMode { #(#modes),* }

            pub fn class_of(ty: Type) -> Option<u8> {
                match ty { #(#class_arms)* _ => None }
            }

            /// The target's own nodes, for `Builder::intrinsic`.
            pub mod node { #(#nodes)* }

            #(#guards)*
            #settings
        }
    }

    /// A tool reads them again to tell what the numbers in a trace mean.
    fn source_texts(&self) -> TokenStream {
        let folder = self.sources.files[0].path.parent().unwrap_or(Path::new(""));
        let files = self.sources.files.iter().filter(|file| !file.is_builtin).flat_map(|file| {
            [file.path.strip_prefix(folder).unwrap_or(&file.path).to_string_lossy().into_owned(), file.text.clone()]
        });
        texts(files.collect::<Vec<_>>().iter())
    }

    /// Intrinsics with the same guards share one entry of `guards`.
    fn direct<'i>(&self, intrinsic: &'i Intrinsic, guards: &mut Vec<&'i [Expr]>) -> TokenStream {
        let Some(instruction) = intrinsic.direct.map(|index| &self.target.instructions[index]) else {
            return quote!(None);
        };
        let features = hex(instruction.features);
        let kinds = instruction.ins.iter().map(|operand| self.kind(&operand.kind));
        let modifiers = instruction.modifiers.iter().map(|&modifier| self.modifier_function(modifier));
        let index = guards.iter().position(|&known| known == intrinsic.guards).unwrap_or_else(|| {
            guards.push(&intrinsic.guards);
            guards.len() - 1
        });
        let guard = identifier(&format!("guard_{index}"));
        quote!(Some(Direct {
            features: #features,
            guard: #guard,
            operands: &[#(#kinds),*],
            modifiers: &[#(super::select::#modifiers),*]
        }))
    }

    fn settings(&self) -> TokenStream {
        let fields = self.target.settings.iter().map(|setting| identifier(&setting.to_snake_case()));
        let tests = self.target.features.iter().enumerate().map(|(index, feature)| {
            let (bit, condition) = (number(index), self.truth(&feature.condition));
            quote!(features |= Features::from(#condition) << #bit;)
        });
        let chips = self.target.chips.iter().map(|chip| {
            let given =
                |setting: &String| chip.settings.iter().find(|given| given.0 == *setting).map_or(0, |given| given.1);
            let (name, fields) = (&chip.name, fields.clone());
            let values = self.target.settings.iter().map(|setting| number(given(setting) as usize));
            quote!((#name, Settings { #(#fields: #values),* }))
        });
        let chips = quote!(pub static CHIPS: &[(&str, Settings)] = &[#(#chips),*];);
        let named = self.target.features.iter().enumerate().filter(|(_, feature)| !feature.is_anonymous);
        let masks = named.map(|(index, feature)| {
            let (name, bit) = (identifier(&feature.name.to_shouty_snake_case()), number(index));
            quote!(pub const #name: super::Features = 1 << #bit;)
        });
        quote! {
            /// What the features depend on.
            #[derive(Clone, Copy, Debug, Default)]
            pub struct Settings { #(pub #fields: u64),* }

            impl Settings {
                pub fn features(&self) -> Features {
                    let mut features: Features = 0;
                    #(#tests)*
                    features
                }
            }

            #chips

            pub mod feature { #(#masks)* }
        }
    }
}

fn intrinsic(intrinsic: &Intrinsic) -> TokenStream {
    let (constants, effect) = (hex(intrinsic.constants.into()), identifier(&format!("{:?}", intrinsic.effect)));
    let (results, operands) =
        (intrinsic.results.iter().copied().map(concrete), intrinsic.operands.iter().copied().map(concrete));
    quote! {
        Intrinsic { results: &[#(#results),*], operands: &[#(#operands),*], constants: #constants, effect: Effect::#effect }
    }
}

fn texts<'a>(strings: impl Iterator<Item = &'a String>) -> TokenStream {
    let (mut joined, mut bounds) = (String::new(), vec![number(0)]);
    for string in strings {
        joined += string;
        bounds.push(number(joined.len()));
    }
    quote!(Texts { joined: #joined, bounds: &[#(#bounds),*] })
}

/// A table that holds once the items that have the same key.
fn shared<T, K: Eq + std::hash::Hash>(
    items: impl Iterator<Item = T>,
    key: impl Fn(&T) -> K,
    tokens: impl Fn(T) -> TokenStream,
) -> TokenStream {
    let (mut known, mut distinct, mut rows) = (FxHashMap::default(), vec![], vec![]);
    for item in items {
        rows.push(number(*known.entry(key(&item)).or_insert_with(|| {
            distinct.push(tokens(item));
            distinct.len() - 1
        })));
    }
    quote!(Shared { distinct: &[#(#distinct),*], rows: &[#(#rows),*] })
}
