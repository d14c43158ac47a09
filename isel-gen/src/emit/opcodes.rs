//! What a target's own passes ask of an opcode: its outs, its fields and its encoding; and exported numbers.

use std::collections::BTreeSet;

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::{Emitter, hex, identifier, number};
use crate::model::{Cell, Lookup, Placed, Run};

impl Emitter<'_> {
    pub(super) fn opcodes(&self) -> TokenStream {
        let instructions = &self.target.instructions;
        let opcodes: Vec<_> = instructions.iter().map(|instruction| identifier(&instruction.name)).collect();
        let names = opcodes.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
        let outs: Vec<u8> = instructions.iter().map(|instruction| instruction.outs.len() as u8).collect();
        let (count, outs) = (number(opcodes.len()), Literal::byte_string(&outs));
        let (lookups, encoder) = (self.target.lookups.iter().map(lookup), self.encoder());
        let families = self.target.families.iter().map(|family| self.family(family));
        let keys = self.target.families.iter().flat_map(|family| &family.class).map(|class| (&class.0, &class.1));
        let enums: BTreeSet<_> =
            self.target.lookups.iter().map(|lookup| (&lookup.ty, &lookup.variants)).chain(keys).collect();
        let exports = self.target.exports.iter().map(|(name, value)| {
            let name = identifier(&name.to_shouty_snake_case());
            quote!(pub const #name: u32 = #value;)
        });
        let enums = enums.into_iter().filter(|(_, variants)| !variants.is_empty()).map(|(class, variants)| {
            let (name, variants) = (identifier(class), variants.iter().map(|name| variant(name)));
            quote!(#[derive(Clone, Copy, PartialEq, Eq, Debug)] pub enum #name { #(#variants),* })
        });
        quote! {
            #[derive(Clone, Copy, PartialEq, Eq)]
            pub enum Opcode { #(#opcodes),* }

            impl Opcode {
                /// The opcode of an `Instruction`; `None` for inline assembly.
                #[inline]
                pub fn new(number: u16) -> Option<Opcode> {
                    use Opcode::*;
                    static ALL: [Opcode; #count] = [#(#opcodes),*];
                    ALL.get(usize::from(number)).copied()
                }

                /// How many of the first operands it writes.
                #[inline]
                pub fn outs(self) -> usize {
                    #outs[self as usize].into()
                }

                #(#lookups)*
            }

            impl std::fmt::Debug for Opcode {
                fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                    f.write_str(#names.split(' ').nth(*self as usize).unwrap_or_default())
                }
            }

            /// The numbers that the description names with `Export`.
            pub mod exported { #(#exports)* }

            #(#enums)*
            #(#families)*
            #encoder
        }
    }

    /// Instructions that place their fields alike share one arm.
    fn encoder(&self) -> TokenStream {
        let instructions = &self.target.instructions;
        if instructions.iter().all(|instruction| instruction.encoding.is_none()) {
            return quote!();
        }
        let (mut layouts, mut rows): (Vec<&[Placed]>, _) = (vec![], vec![]);
        for instruction in instructions {
            rows.push(instruction.encoding.as_ref().map_or(quote!((0, 0, u16::MAX)), |encoding| {
                let layout = layouts.iter().position(|known| *known == encoding.fields).unwrap_or_else(|| {
                    layouts.push(&encoding.fields);
                    layouts.len() - 1
                });
                let (fixed, bytes, layout) = (hex(encoding.fixed), number(encoding.bytes), number(layout));
                quote!((#fixed, #bytes, #layout))
            }));
        }
        let supplied = layouts.iter().copied().flatten().filter(|field| field.operand.is_none());
        let supplied: BTreeSet<_> = supplied.map(|field| identifier(&field.name.to_snake_case())).collect();
        let (supplied, count) = (supplied.iter(), number(rows.len()));
        let arms = layouts.iter().enumerate().map(|(index, fields)| {
            let (index, fields) = (number(index), fields.iter().map(place));
            quote!(#index => { #(#fields)* })
        });
        quote! {
            /// The fields of encodings that are not operands. An instruction ignores those that it lacks.
            #[derive(Clone, Copy, Debug, Default)]
            pub struct Fields { #(pub #supplied: u64),* }

            /// For each opcode: its fixed bits, its size, and how it places its fields.
            static ENCODINGS: [(u128, u8, u16); #count] = [#(#rows),*];

            impl Opcode {
                /// The size of the encoding; zero if there is none.
                #[inline]
                pub fn bytes(self) -> usize {
                    ENCODINGS[self as usize].1.into()
                }

                /// `operands` has a number for each out and each in, with address modes taken apart.
                pub fn encode(self, operands: &[u64], fields: &Fields) -> std::result::Result<u128, typed::EncodeError> {
                    let (mut bits, _, layout) = ENCODINGS[self as usize];
                    match layout {
                        #(#arms)*
                        _ => return Err(typed::EncodeError::NoEncoding),
                    }
                    Ok(bits)
                }
            }
        }
    }
}

pub(super) fn variant(name: &str) -> proc_macro2::Ident {
    identifier(&name.to_upper_camel_case())
}

fn place(field: &Placed) -> TokenStream {
    let (name, member) = (&field.name, identifier(&field.name.to_snake_case()));
    let value = field.operand.map(number).map_or(quote!(Some(&fields.#member)), |index| quote!(operands.get(#index)));
    let mask = |run: &Run| (1u128 << run.length) - 1;
    let held = hex(field.runs.iter().fold(0, |all, run| all | mask(run) << run.from));
    let runs = field.runs.iter().map(|run| {
        let (from, to, mask) = (number(run.from as usize), number(run.to as usize), hex(mask(run)));
        quote!(bits |= (value >> #from & #mask) << #to;)
    });
    let is_signed = field.is_signed;
    quote!(let value = typed::fit(#name, #value, #held, #is_signed)?; #(#runs)*)
}

fn lookup(lookup: &Lookup) -> TokenStream {
    let class = identifier(&lookup.ty);
    let ty = match &*lookup.ty {
        "bit" => quote!(bool),
        "string" => quote!(&'static str),
        Lookup::POSITION => quote!(usize),
        _ if lookup.variants.is_empty() => quote!(i64),
        _ => quote!(#class),
    };
    let cells = lookup.cells.iter().map(|cell| match cell {
        None => quote!(None),
        Some(Cell::Bit(bit)) => quote!(Some(#bit)),
        Some(Cell::Text(text)) => quote!(Some(#text)),
        Some(Cell::Int(number)) => {
            let number = Literal::i64_unsuffixed(*number);
            quote!(Some(#number))
        }
        Some(Cell::Variant(name)) => {
            let name = variant(name);
            quote!(Some(#class::#name))
        }
    });
    let (name, count) = (identifier(&lookup.field.to_snake_case()), number(lookup.cells.len()));
    quote! {
        #[inline]
        pub fn #name(self) -> Option<#ty> {
            static CELLS: [Option<#ty>; #count] = [#(#cells),*];
            CELLS[self as usize]
        }
    }
}
