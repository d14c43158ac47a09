//! Families: the choice of an opcode by its keys, and a typed builder for the one chosen.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::expressions::concrete;
use super::opcodes::variant;
use super::{Emitter, hex, identifier};
use crate::model::{Family, FamilyKey, Instruction};

impl Emitter<'_> {
    pub(super) fn family(&self, family: &Family) -> TokenStream {
        let (name, (names, types)) = (identifier(&family.name), self.pick_parameters(family));
        let keys = names.iter().filter(|name| *name != "features");
        let is_total = self.is_total(family);
        let arms = family.members.iter().map(|(keys, index)| {
            let instruction = &self.target.instructions[*index];
            let (opcode, features) = (identifier(&instruction.name), hex(instruction.features));
            let patterns = keys.iter().map(|key| self.key(family, key).1);
            let guard = (instruction.features != 0).then(|| quote!(if features & #features == #features));
            let opcode = if is_total { quote!(Opcode::#opcode) } else { quote!(Some(Opcode::#opcode)) };
            quote!((#(#patterns,)*) #guard => #opcode,)
        });
        let (result, rest) =
            if is_total { (quote!(Opcode), None) } else { (quote!(Option<Opcode>), Some(quote!(_ => None))) };
        quote! {
            pub struct #name;

            impl #name {
                #[inline]
                pub fn pick(#(#names: #types),*) -> #result {
                    match (#(#keys,)*) { #(#arms)* #rest }
                }
            }
        }
    }

    /// A family has a builder if there is always a member to pick, and all take the same operands.
    pub(super) fn family_builder(&self, family: &Family) -> Option<TokenStream> {
        let mut members = family.members.iter().map(|member| &self.target.instructions[member.1]);
        let shape =
            |member: &Instruction| (member.outs.len(), self.builder(member, quote!(), quote!(), quote!()).to_string());
        let first = members.next().filter(|_| self.is_total(family))?;
        let common = shape(first);
        members.all(|member| shape(member) == common).then(|| {
            let (name, (names, types)) = (identifier(&family.name), self.pick_parameters(family));
            let builder =
                self.builder(first, quote!(build), quote!(#(#names: #types,)*), quote!(Self::pick(#(#names),*)));
            quote!(impl #name { #builder })
        })
    }

    fn pick_parameters(&self, family: &Family) -> (Vec<Ident>, Vec<TokenStream>) {
        let keys = family.members.first().map_or(&[][..], |member| &member.0).iter().enumerate();
        let keys = keys.map(|(index, key)| (format_ident!("key{index}"), self.key(family, key).0));
        let is_gated = family.members.iter().any(|member| self.target.instructions[member.1].features != 0);
        is_gated.then(|| (format_ident!("features"), quote!(Features))).into_iter().chain(keys).unzip()
    }

    /// The type and the value of a key.
    fn key(&self, family: &Family, key: &FamilyKey) -> (TokenStream, TokenStream) {
        let (class, name) = match key {
            FamilyKey::Type(ty) => return (quote!(Type), concrete(*ty)),
            FamilyKey::Mode(mode) => ("AddressMode", identifier(&self.target.modes[*mode].name)),
            FamilyKey::Record(name) => (family.class.as_ref().map_or("", |class| &class.0), variant(name)),
        };
        let class = identifier(class);
        (quote!(#class), quote!(#class::#name))
    }

    /// Whether every key has a member that requires nothing.
    fn is_total(&self, family: &Family) -> bool {
        let mut everywhere = family.members.iter().filter(|member| self.target.instructions[member.1].features == 0);
        match &family.class {
            Some((_, records)) => everywhere.count() == records.len(),
            None => everywhere.any(|member| member.0.is_empty()),
        }
    }
}
