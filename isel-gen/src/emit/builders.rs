//! Builders whose parameter types are the operand kinds, for the Rust that a target writes by hand.

use heck::{ToSnakeCase, ToUpperCamelCase};
use isel_nodes::Type;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{Emitter, identifier, number};
use crate::model::{Instruction, Kind, Operand};

fn type_name(text: &str) -> Ident {
    identifier(&if text.chars().any(char::is_alphanumeric) { text.to_upper_camel_case() } else { "Plain".into() })
}

/// The Rust type that holds a constant.
fn immediate(ty: Type) -> TokenStream {
    match ty {
        Type::I1 => quote!(bool),
        Type::F16 | Type::BF16 => quote!(typed::Half),
        _ => {
            let name = format_ident!("{}{}", if ty.is_float() { 'f' } else { 'i' }, ty.bits());
            quote!(#name)
        }
    }
}

impl Emitter<'_> {
    pub(super) fn builders(&self) -> TokenStream {
        let target = self.target;
        let mut code = TokenStream::new();
        for (index, class) in target.classes.iter().enumerate() {
            let (name, index) = (type_name(&class.name), number(index));
            code.extend(quote! {
                #[derive(Clone, Copy, Debug)]
                pub enum #name {}
                impl typed::Class for #name { const INDEX: u8 = #index; }
            });
        }
        code.extend((0..target.modifiers.len()).map(|index| self.modifier_type(index)));
        code.extend((0..target.modes.len()).map(|index| self.mode_type(index)));
        for choice in &target.choices {
            let (name, modes) = (
                type_name(&choice.name),
                choice.modes.iter().map(|&mode| type_name(&target.modes[mode].name)).collect::<Vec<_>>(),
            );
            code.extend(quote! {
                pub enum #name { #(#modes(#modes)),* }
                impl #name {
                    fn operand(self, code: &mut Code) -> Operand {
                        match self { #(Self::#modes(mode) => mode.operand(code)),* }
                    }
                }
            });
        }
        let is_intrinsic = |instruction: &Instruction| target.indices.contains_key(&("Intrinsic", instruction.record));
        for instruction in target.instructions.iter().filter(|instruction| !is_intrinsic(instruction)) {
            let (name, opcode) = (identifier(&instruction.name.to_snake_case()), identifier(&instruction.name));
            let origin = format!(" {}", self.sources.place(instruction.span));
            let builder = self.builder(instruction, quote!(#name), quote!(), quote!(Opcode::#opcode));
            code.extend(quote!(#[doc = #origin] #builder));
        }
        code.extend(target.families.iter().filter_map(|family| self.family_builder(family)));
        code
    }

    fn modifier_type(&self, index: usize) -> TokenStream {
        let modifier = &self.target.modifiers[index];
        let mut names: Vec<Ident> = vec![];
        let mut templates = vec![];
        for (case, (_, text)) in modifier.cases.iter().enumerate() {
            if !names.contains(&type_name(text)) {
                names.push(type_name(text));
                templates.push(number(self.case_template(index, case)));
            }
        }
        let name = type_name(&modifier.name);
        quote!(#[derive(Clone, Copy, Debug)] pub enum #name { #(#names = #templates),* })
    }

    fn mode_type(&self, index: usize) -> TokenStream {
        let mode = &self.target.modes[index];
        let (name, template) = (type_name(&mode.name), number(self.mode_template(index)));
        let fields: Vec<Ident> = mode.operands.iter().map(parameter).collect();
        let types = mode.operands.iter().map(|operand| self.rust_type(&operand.kind));
        let values = mode.operands.iter().map(conversion);
        quote! {
            pub struct #name { #(pub #fields: #types),* }
            impl #name {
                fn operand(self, code: &mut Code) -> Operand {
                    let Self { #(#fields),* } = self;
                    let operands = [#(#values),*];
                    code.form(#template, &operands)
                }
            }
        }
    }

    fn rust_type(&self, kind: &Kind) -> TokenStream {
        let class = self.target.class_of_kind(kind).map(|class| type_name(&self.target.classes[class].name));
        let path = |name: Ident| quote!(#name);
        match (kind, class) {
            (Kind::List(element), _) => {
                let element = self.rust_type(element);
                quote!(&[#element])
            }
            (Kind::Imm(ty, _), _) => {
                let number = immediate(ty.unwrap_or(Type::I64));
                quote!(typed::Imm<#number>)
            }
            (Kind::RegOrImm(types), Some(class)) => {
                let number = immediate(types[0]);
                quote!(typed::RegOrImm<#class, #number>)
            }
            (Kind::Register(_), Some(class)) => quote!(typed::Reg<#class>),
            (Kind::Register(_) | Kind::RegOrImm(_), None) => quote!(typed::AnyReg),
            (Kind::Symbol, _) => quote!(Symbol),
            (Kind::Label, _) => quote!(typed::Label),
            (Kind::Text, _) => quote!(&[u8]),
            (Kind::Mode(mode), _) => path(type_name(&self.target.modes[*mode].name)),
            (Kind::Choice(choice), _) => path(type_name(&self.target.choices[*choice].name)),
        }
    }

    /// A function that takes `keys` and then the operands of `instruction`, and adds `opcode` with them.
    pub(super) fn builder(
        &self,
        instruction: &Instruction,
        name: TokenStream,
        keys: TokenStream,
        opcode: TokenStream,
    ) -> TokenStream {
        let operands: Vec<&Operand> = instruction.outs.iter().chain(&instruction.ins).collect();
        let names: Vec<Ident> = operands.iter().copied().map(parameter).collect();
        // Lists, modes, modifiers and text are stored in a `Code`. Without them, any `Sink` will do.
        let in_sink: Option<Vec<_>> = operands.iter().map(|operand| self.type_in_sink(&operand.kind)).collect();
        let (generics, sink, result, types, values): (_, _, _, Vec<_>, Vec<_>) =
            match in_sink.filter(|_| instruction.modifiers.is_empty()) {
                Some(types) => {
                    let values = names.iter().map(|name| quote!(#name.into())).collect();
                    let constants = operands.iter().filter(|operand| matches!(operand.kind, Kind::Imm(..)));
                    let constants: Vec<_> = constants.map(|operand| self.rust_type(&operand.kind)).collect();
                    let bounds = (!constants.is_empty()).then(|| quote!(<Operand: #(From<#constants>)+*>));
                    (quote!(<S: typed::Sink #bounds>), quote!(S), quote!(-> S::Output), types, values)
                }
                None => {
                    let types = operands.iter().map(|operand| self.rust_type(&operand.kind)).collect();
                    (quote!(), quote!(Code), quote!(), types, operands.iter().copied().map(conversion).collect())
                }
            };
        let (mut parameters, mut conversions) = (vec![], vec![]);
        for ((operand, name), ty) in operands.iter().zip(&names).zip(types) {
            let is_either = matches!(operand.kind, Kind::RegOrImm(_));
            parameters.push(if is_either { quote!(#name: impl Into<#ty>) } else { quote!(#name: #ty) });
            conversions.extend(is_either.then(|| quote!(let #name: #ty = #name.into();)));
        }
        let words: Vec<Ident> =
            (0..instruction.modifiers.len()).map(|index| format_ident!("modifier{index}")).collect();
        let word_types = instruction.modifiers.iter().map(|&modifier| type_name(&self.target.modifiers[modifier].name));
        quote! {
            #[inline]
            pub fn #name #generics(code: &mut #sink, #keys #(#parameters,)* #(#words: #word_types),*) #result {
                #(#conversions)*
                let operands = [#(#values,)* #(Operand::word(#words as u16)),*];
                code.push(#opcode as u16, &operands)
            }
        }
    }

    /// The type that the sink `S` has for a register of one class, a constant, or either.
    fn type_in_sink(&self, kind: &Kind) -> Option<TokenStream> {
        let class = self.target.class_of_kind(kind).map(|class| type_name(&self.target.classes[class].name));
        match (kind, class) {
            (Kind::Imm(..), _) => Some(self.rust_type(kind)),
            (Kind::Register(_), Some(class)) => Some(quote!(S::Reg<self::#class>)),
            (Kind::RegOrImm(types), Some(class)) => {
                let number = immediate(types[0]);
                Some(quote!(S::RegOrImm<self::#class, #number>))
            }
            _ => None,
        }
    }
}

fn parameter(operand: &Operand) -> Ident {
    let name = operand.name.to_snake_case();
    identifier(&if name == "code" { name + "_" } else { name })
}

/// Turns a parameter into a machine operand.
fn conversion(operand: &Operand) -> TokenStream {
    let name = parameter(operand);
    match operand.kind {
        Kind::List(_) => quote!(code.list(&#name.iter().map(|&item| item.into()).collect::<Vec<Operand>>())),
        Kind::Text => quote!(code.add_text(#name)),
        Kind::Mode(_) | Kind::Choice(_) => quote!(#name.operand(code)),
        _ => quote!(Operand::from(#name)),
    }
}
