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
        code.extend(
            target
                .instructions
                .iter()
                .filter(|instruction| !is_intrinsic(instruction))
                .map(|instruction| self.builder(instruction)),
        );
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

    fn builder(&self, instruction: &Instruction) -> TokenStream {
        let operands = || instruction.outs.iter().chain(&instruction.ins);
        let parameters = operands().map(|operand| {
            let (name, ty) = (parameter(operand), self.rust_type(&operand.kind));
            if matches!(operand.kind, Kind::RegOrImm(_)) { quote!(#name: impl Into<#ty>) } else { quote!(#name: #ty) }
        });
        let values = operands().map(|operand| {
            let name = parameter(operand);
            if matches!(operand.kind, Kind::RegOrImm(_)) {
                quote!(Operand::from(#name.into()))
            } else {
                conversion(operand)
            }
        });
        let words: Vec<Ident> =
            (0..instruction.modifiers.len()).map(|index| format_ident!("modifier{index}")).collect();
        let word_types = instruction.modifiers.iter().map(|&modifier| type_name(&self.target.modifiers[modifier].name));
        let (name, opcode) = (identifier(&instruction.name.to_snake_case()), identifier(&instruction.name));
        let origin = format!(" {}", self.sources.place(instruction.span));
        quote! {
            #[doc = #origin]
            #[inline]
            pub fn #name(code: &mut Code, #(#parameters,)* #(#words: #word_types),*) {
                let operands = [#(#values,)* #(Operand::word(#words as u16)),*];
                code.push(Opcode::#opcode as u16, &operands);
            }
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
