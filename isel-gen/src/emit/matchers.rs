//! Decision trees as nested `match` expressions, with one function for each root operation and each rule.

use heck::ToSnakeCase;
use isel_dsl::{Diagnostic, Diagnostics};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::expressions::{concrete, node, op};
use super::{Emitter, identifier, number};
use crate::decision::Decision;
use crate::model::{Case, Key, Rule, Stage};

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
    pub(super) fn matchers(&self) -> Result<(TokenStream, TokenStream), Diagnostics> {
        let mut is_reached = vec![false; self.rules.len()];
        let mut decide = |wanted: &dyn Fn(&Rule) -> bool| {
            let decision = Decision::new(
                self.rules,
                &(0..self.rules.len()).filter(|&row| wanted(&self.rules[row])).collect::<Vec<_>>(),
            );
            decision.mark(&mut is_reached);
            decision
        };
        let emits = |rule| quote!(#rule(cx, node, operands); return true;);
        let mut select = self.matcher(
            &shape("select", quote!(&mut Selector), quote!(bool), quote!(false), emits),
            &decide(&|rule| rule.stage == Stage::Select),
        );
        select.extend(self.matcher(
            &shape("is_legal", quote!(&Query), quote!(bool), quote!(false), |_| quote!(return true;)),
            &decide(&|rule| rule.stage == Stage::Select && rule.is_shallow),
        ));
        for choice in 0..self.target.choices.len() {
            let name = self.choice_function(choice);
            let body = self.decision(
                &decide(&|rule| rule.stage == Stage::Address(choice)),
                |rule| quote!(return #rule(cx, root, node, operands);),
            );
            select.extend(quote! {
                pub fn #name(cx: &mut Selector, root: Value) -> Operand {
                    let (node, operands) = cx.parts(root);
                    #body
                    cx.take(Kind::Register, root)
                }
            });
        }
        let mut legalise = TokenStream::new();
        for stage in [Stage::Rewrite, Stage::Expand, Stage::Promote, Stage::Split, Stage::ExpandAny] {
            let (name, builds) =
                (format!("{stage:?}").to_snake_case(), |rule| quote!(return Some(#rule(cx, node, operands));));
            let shape = shape(&name, quote!(&mut Builder), quote!(Option<Result<Value>>), quote!(None), builds);
            legalise.extend(self.matcher(&shape, &decide(&|rule| rule.stage == stage)));
        }
        for (row, rule) in self.rules.iter().enumerate().filter(|&(row, _)| is_reached[row]) {
            let code =
                if matches!(rule.stage, Stage::Select | Stage::Address(_)) { &mut select } else { &mut legalise };
            code.extend(self.rule_function(rule_name(row), rule));
        }
        select.extend((0..self.target.modifiers.len()).map(|modifier| self.modifier(modifier)));
        self.check_reached(&is_reached).map(|()| (select, legalise))
    }

    /// A target may replace a shared rule, but a rule of its own that can never win is a mistake.
    fn check_reached(&self, is_reached: &[bool]) -> Result<(), Diagnostics> {
        let mut errors = Diagnostics::default();
        for (row, rule) in self.rules.iter().enumerate().filter(|&(row, _)| !is_reached[row]) {
            let is_variant = |(other, &is_reached): (&Rule, &bool)| is_reached && other.record == rule.record;
            if self.sources.file(rule.span).is_builtin || self.rules.iter().zip(is_reached).any(is_variant) {
                continue;
            }
            let overlaps = |(key, cases): &(Key, Vec<Case>)| {
                rule.tests.iter().any(|own| own.0 == *key && own.1.iter().any(|case| cases.contains(case)))
            };
            let hider = self.rules[..row]
                .iter()
                .find(|other| other.stage == rule.stage && other.guards.is_empty() && other.tests.iter().all(overlaps));
            let error = Diagnostic::new(rule.span, "this pattern can never win");
            errors
                .push(hider.into_iter().fold(error, |error, hider| error.label(hider.span, "this one matches first")));
        }
        if errors.is_empty() { Ok(()) } else { Err(errors) }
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
        let (Key::Op(path) | Key::Intrinsic(path) | Key::Type(path)) = &switch.key;
        let field = match switch.key {
            Key::Op(_) => quote!(op),
            Key::Intrinsic(_) => quote!(data),
            Key::Type(_) => quote!(ty),
        };
        let arms = switch.arms.iter().map(|(cases, next)| {
            let patterns = cases.iter().map(|case| match *case {
                Case::Op(operation) => op(operation),
                Case::Type(ty) => concrete(ty),
                Case::Intrinsic(index) => [number(index)].into_iter().map(proc_macro2::TokenTree::from).collect(),
            });
            let body = self.decision(next, success);
            quote!(#(#patterns)|* => { #body })
        });
        let (node, otherwise) = (node(path), self.decision(&switch.otherwise, success));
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
