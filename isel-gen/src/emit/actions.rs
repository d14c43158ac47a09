//! The function that carries out a rule.

use isel_nodes::Op;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::expressions::{concrete, float, op, ty, value};
use super::{Emitter, identifier, number};
use crate::model::{Action, Expr, Kind, Operand, Operator, Rule, Stage, TypeExpr};

/// The statements of one function.
struct Body<'a> {
    emitter: &'a Emitter<'a>,
    rule: &'a Rule,
    statements: Vec<TokenStream>,
}

fn named(name: usize) -> Ident {
    format_ident!("named_{name}")
}

impl Emitter<'_> {
    pub(super) fn rule_function(&self, name: Ident, row: usize) -> TokenStream {
        let (rule, row) = (&self.rules[row], number(row));
        let note = match rule.stage {
            Stage::Select => quote!(cx.rule = #row;),
            Stage::Address(_) => quote!(cx.note(#row, root);),
            _ => quote!(cx.note(Some(#row), node, operands);),
        };
        let mut body = Body { emitter: self, rule, statements: vec![] };
        let (parameters, result, last) = match rule.stage {
            Stage::Select => (quote!(cx: &mut Selector), quote!(), body.select(&rule.action)),
            Stage::Address(_) => {
                (quote!(cx: &mut Selector, root: Value), quote!(-> Operand), body.operand(&rule.action, &Kind::Text))
            }
            _ => {
                let value = body.build(&rule.action);
                (quote!(cx: &mut Builder), quote!(-> Result<Value>), quote!(Ok(#value)))
            }
        };
        let (statements, origin) =
            (body.statements, format!(" {} {}", self.sources.place(rule.span), rule.name.escape_debug()));
        let origin = origin.trim_end();
        quote!(#[doc = #origin] fn #name(#parameters, node: &Node, operands: &[Value]) #result { #note #(#statements)* #last })
    }

    /// The back end's name for a kind of operand.
    pub(super) fn kind(&self, kind: &Kind) -> TokenStream {
        match kind.element() {
            Kind::RegOrImm(_) => quote!(Kind::RegisterOrImmediate),
            Kind::Imm(..) => quote!(Kind::Immediate),
            Kind::Symbol => quote!(Kind::Symbol),
            Kind::Label => quote!(Kind::Label),
            Kind::Text => quote!(Kind::Text),
            Kind::Choice(choice) => {
                let function = self.choice_function(*choice);
                quote!(Kind::Address(super::select::#function))
            }
            _ => quote!(Kind::Register),
        }
    }
}

impl Body<'_> {
    fn bind(&mut self, expression: TokenStream) -> TokenStream {
        let name = format_ident!("v{}", self.statements.len());
        self.statements.push(quote!(let #name = #expression;));
        quote!(#name)
    }

    fn build_all(&mut self, actions: &[Action<TypeExpr>]) -> Vec<TokenStream> {
        actions.iter().map(|action| self.build(action)).collect()
    }

    /// Builds nodes, and gives an expression for the value.
    fn build(&mut self, action: &Action<TypeExpr>) -> TokenStream {
        let call = match action {
            Action::Matched(path) => return value(path),
            Action::Named(name) => return named(*name).into_token_stream(),
            Action::Name(name, inner) => {
                let (name, inner) = (named(*name), self.build(inner));
                self.statements.push(quote!(let #name = #inner;));
                return quote!(#name);
            }
            Action::Sequence(steps) => return self.build_all(steps).pop().unwrap_or_default(),
            Action::Loop(carried, next, again) => {
                let (names, first): (Vec<_>, Vec<_>) =
                    carried.iter().map(|(name, first)| (named(*name), self.build(first))).unzip();
                let open = format_ident!("open_{}", self.statements.len());
                self.statements.push(quote!(let (#open, [#(#names),*]) = cx.open_loop([#(#first),*])?;));
                let (next, again) = (self.build_all(next), self.build(again));
                self.statements.push(quote!(cx.close_loop(#open, [#(#next),*], #again);));
                return again;
            }
            Action::Int(of, Expr::Int(literal)) => {
                let (of, literal) = (ty(of), Literal::i64_unsuffixed(*literal));
                quote!(cx.int(#of, #literal))
            }
            Action::Int(of, expression) => {
                let (of, number) = (ty(of), self.emitter.number(expression));
                quote!(cx.int(#of, u64::cast_signed(#number)))
            }
            Action::Float(of, literal) => {
                let (of, literal) = (ty(of), float(*literal));
                quote!(cx.float(#of, #literal))
            }
            Action::Width(of, measured, is_fraction) => {
                let (of, measured, method) =
                    (ty(of), ty(measured), if *is_fraction { quote!(fraction_bits) } else { quote!(bits) });
                quote!(cx.int(#of, #measured.element().#method().into()))
            }
            Action::Node(operator, of, operands) => {
                let operands = self.build_all(operands);
                self.node(*operator, ty(of), &operands)
            }
            Action::Refuse(reason) => quote!(cx.refuse(#reason)),
            Action::Instruction(..) | Action::Mode(..) => quote!(),
        };
        self.bind(quote!(#call?))
    }

    fn node(&self, operator: Operator, ty: TokenStream, operands: &[TokenStream]) -> TokenStream {
        let operation = match operator {
            Operator::Op(operation) => operation,
            Operator::Intrinsic(index) => {
                let index = number(index);
                return quote!(cx.intrinsic(#index, #ty, &[#(#operands),*]));
            }
        };
        let is_like_root =
            |root| root == operation || Op::is_access(root) && operation.is_access() || root == Op::FMulAdd;
        let name = op(if operation == Op::Trunc { Op::AnyExt } else { operation });
        match operation {
            Op::Trunc | Op::ZExt | Op::SExt | Op::AnyExt => quote!(cx.resize(#name, #(#operands)*, #ty)),
            Op::Bitcast => quote!(cx.bitcast(#(#operands)*, #ty)),
            Op::Copy => quote!(Result::Ok(#(#operands)*)),
            _ if matches!(self.rule.root, Some(Operator::Op(root)) if is_like_root(root)) => {
                quote!(cx.like(node, #name, #ty, &[#(#operands),*]))
            }
            _ => quote!(cx.op(#name, #ty, &[#(#operands),*])),
        }
    }

    /// Emits the instructions that give the root's results.
    fn select(&mut self, action: &Action<TypeExpr>) -> TokenStream {
        match action {
            Action::Instruction(index, operands) => drop(self.instruction(*index, operands, true)),
            Action::Sequence(steps) => {
                for (position, step) in steps.iter().enumerate() {
                    if position + 1 == steps.len() {
                        self.select(step)
                    } else {
                        self.operand(step, &Kind::Text)
                    };
                }
            }
            Action::Matched(path) => {
                let source = value(path);
                self.statements.push(quote!(cx.forward(#source);));
            }
            Action::Name(_, inner) => return self.select(inner),
            _ => unreachable!("the result of a selection is checked to end with an instruction or a matched value"),
        }
        quote!()
    }

    fn operands(&mut self, actions: &[Action<TypeExpr>], declared: &[Operand]) -> Vec<TokenStream> {
        actions.iter().zip(declared).map(|(action, operand)| self.operand(action, &operand.kind)).collect()
    }

    /// Gives an expression for a machine operand.
    fn operand(&mut self, action: &Action<TypeExpr>, kind: &Kind) -> TokenStream {
        let expression = match action {
            Action::Matched(path) if matches!(kind, Kind::List(_)) => {
                let (kind, first) = (self.emitter.kind(kind), number(path[0]));
                quote!(cx.take_list(#kind, &operands[#first..]))
            }
            Action::Matched(path) => {
                let (kind, value) = (self.emitter.kind(kind), value(path));
                quote!(cx.take(#kind, #value))
            }
            Action::Int(of, expression) => {
                let (of, bits) = (ty(of), self.emitter.number(expression));
                quote!(Operand::Immediate { ty: #of, bits: #bits & #of.mask() })
            }
            Action::Float(of, literal) => {
                let (of, literal) = (ty(of), float(*literal));
                quote!(Operand::Immediate { ty: #of, bits: float_bits(#of, #literal) as u64 })
            }
            Action::Instruction(index, operands) => return self.instruction(*index, operands, false),
            Action::Mode(index, operands) => {
                let (template, operands) = (
                    self.emitter.mode_template(*index),
                    self.operands(operands, &self.emitter.target.modes[*index].operands),
                );
                let template = number(template);
                quote!(cx.code.form(#template, &[#(#operands),*]))
            }
            Action::Name(name, inner) => {
                let (name, inner) = (named(*name), self.operand(inner, kind));
                self.statements.push(quote!(let #name = #inner;));
                return quote!(#name);
            }
            Action::Sequence(steps) => {
                return steps.iter().map(|step| self.operand(step, kind)).collect::<Vec<_>>().pop().unwrap_or_default();
            }
            _ => return self.build(action),
        };
        self.bind(expression)
    }

    /// Gives the instruction's first out. Those that are not results of the root are new registers.
    fn instruction(&mut self, index: usize, operands: &[Action<TypeExpr>], is_last: bool) -> TokenStream {
        let (emitter, target) = (self.emitter, self.emitter.target);
        let instruction = &target.instructions[index];
        let ins = self.operands(operands, &instruction.ins);
        let results = self.rule.root.filter(|_| is_last).map_or(0, |root| target.result_count(root));
        let mut outs = vec![];
        for (position, out) in instruction.outs.iter().enumerate() {
            let (class, nth) = (target.class_of_kind(&out.kind).map(number), number(position));
            outs.push(self.bind(match (&out.kind, class) {
                (Kind::List(_), _) if results > 0 => quote!(cx.result_list()),
                (_, Some(class)) if results == 1 && position == 0 => quote!(cx.result(#class)),
                _ if position < results => quote!(cx.nth_result(#nth)),
                (_, Some(class)) => quote!(cx.temporary(#class)),
                (kind, None) => {
                    let first = concrete(kind.types().unwrap_or_default()[0]);
                    quote!(cx.temporary(super::tables::class_of(#first).unwrap_or(0)))
                }
            }));
        }
        let words = instruction.modifiers.iter().map(|&modifier| emitter.modifier_function(modifier));
        let words: Vec<TokenStream> =
            words.map(|function| self.bind(quote!(#function(&cx.query(), node).unwrap_or(Operand::word(0))))).collect();
        let (opcode, all) = (identifier(&instruction.name), outs.iter().chain(&ins).chain(&words));
        self.statements.push(quote!(cx.code.push(Opcode::#opcode as u16, &[#(#all),*]);));
        outs.into_iter().next().unwrap_or_default()
    }
}
