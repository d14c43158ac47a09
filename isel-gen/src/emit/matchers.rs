//! Decision trees as nested `match` expressions, with one function for each root operation and each rule.

use heck::ToSnakeCase;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::expressions::{concrete, node, op};
use super::{Emitter, identifier, number};
use crate::decision::{Decision, Matchers};
use crate::model::{Case, Key, Stage};

/// What the functions of one matcher have in common.
struct Shape {
    name: Ident,
    parameters: TokenStream,
    result: TokenStream,
    /// The result where no rule applies.
    failure: TokenStream,
    success: fn(Ident) -> TokenStream,
}

fn shape(
    name: &str,
    context: TokenStream,
    result: TokenStream,
    failure: TokenStream,
    success: fn(Ident) -> TokenStream,
) -> Shape {
    Shape {
        name: identifier(name),
        parameters: quote!(cx: #context, node: &Node, operands: &[Value]),
        result,
        failure,
        success,
    }
}

fn rule_name(row: usize) -> Ident {
    format_ident!("rule_{row}")
}

impl Emitter<'_> {
    pub(super) fn choice_function(&self, choice: usize) -> Ident {
        identifier(&format!("best_{}", self.target.choices[choice].name.to_snake_case()))
    }

    /// The code that selects, and the code that legalises.
    pub(super) fn matchers(&self, matchers: &Matchers) -> (TokenStream, TokenStream) {
        let is_legal = shape("is_legal", quote!(&Query), quote!(bool), quote!(false), |_| quote!(return true;));
        let (mut select, mut legalise) = (self.matcher(&is_legal, &matchers.is_legal), TokenStream::new());
        for (stage, decision) in &matchers.stages {
            match *stage {
                Stage::Select => {
                    let emits = |rule| quote!(#rule(cx, node, operands); return true;);
                    let shape = shape("select", quote!(&mut Selector), quote!(bool), quote!(false), emits);
                    select.extend(self.matcher(&shape, decision));
                }
                Stage::Address(choice) => {
                    let name = self.choice_function(choice);
                    let body = self.decision(decision, |rule| quote!(return #rule(cx, root, node, operands);));
                    select.extend(quote! {
                        pub fn #name(cx: &mut Selector, root: Value) -> Operand {
                            let (node, operands) = cx.parts(root);
                            #body
                            cx.take(Kind::Register, root)
                        }
                    });
                }
                _ => {
                    let (name, builds) =
                        (format!("{stage:?}").to_snake_case(), |rule| quote!(return Some(#rule(cx, node, operands));));
                    let shape = shape(&name, quote!(&mut Builder), quote!(Option<Result<Value>>), quote!(None), builds);
                    legalise.extend(self.matcher(&shape, decision));
                }
            }
        }
        for (row, rule) in self.rules.iter().enumerate().filter(|&(row, _)| matchers.is_reached[row]) {
            let code = if rule.stage.selects() { &mut select } else { &mut legalise };
            code.extend(self.rule_function(rule_name(row), row));
        }
        select.extend((0..self.target.modifiers.len()).map(|modifier| self.modifier(modifier)));
        (select, legalise)
    }

    fn matcher(&self, shape: &Shape, decision: &Decision) -> TokenStream {
        let Shape { name, parameters, result, failure, success } = shape;
        let (mut arms, mut functions) = (vec![], vec![]);
        for (cases, next) in decision.switch.iter().flat_map(|switch| &switch.arms) {
            let Case::Op(root) = cases[0] else { continue };
            let (function, pattern, body) =
                (format_ident!("{name}_{}", root.name()), op(root), self.decision(next, *success));
            arms.push(quote!(#pattern => #function(cx, node, operands),));
            functions.push(quote!(fn #function(#parameters) -> #result { #body #failure }));
        }
        quote! {
            pub fn #name(#parameters) -> #result {
                match node.op { #(#arms)* _ => #failure }
            }
            #(#functions)*
        }
    }

    fn decision(&self, decision: &Decision, success: fn(Ident) -> TokenStream) -> TokenStream {
        let mut code = TokenStream::new();
        for &row in &decision.candidates {
            let (guards, action) =
                (self.rules[row].guards.iter().map(|guard| self.truth(guard)), success(rule_name(row)));
            code.extend(if self.rules[row].guards.is_empty() { action } else { quote!(if #(#guards)&&* { #action }) });
        }
        let Some(switch) = &decision.switch else { return code };
        let field = match switch.key {
            Key::Op(_) => quote!(op),
            Key::Intrinsic(_) => quote!(data),
            Key::Type(_) => quote!(ty),
        };
        let arms = switch.arms.iter().map(|(cases, next)| {
            let patterns = cases.iter().map(|case| match *case {
                Case::Op(operation) => op(operation),
                Case::Type(ty) => concrete(ty),
                Case::Intrinsic(index) => number(index).into_token_stream(),
            });
            let body = self.decision(next, success);
            quote!(#(#patterns)|* => { #body })
        });
        let (node, otherwise) = (node(switch.key.path()), self.decision(&switch.otherwise, success));
        quote!(#code match #node.#field { #(#arms)* _ => { #otherwise } })
    }

    fn modifier(&self, index: usize) -> TokenStream {
        let (name, mut body) = (self.modifier_function(index), quote!({ None }));
        for (case, (condition, _)) in self.target.modifiers[index].cases.iter().enumerate().rev() {
            let template = number(self.case_template(index, case));
            let word = quote!({ Some(Operand::word(#template)) });
            body = condition
                .as_ref()
                .map(|condition| self.truth(condition))
                .map_or(word.clone(), |test| quote!(if #test #word else #body));
        }
        quote!(pub fn #name(cx: &Query, node: &Node) -> Option<Operand> { #body })
    }
}
