//! Rust for types, paths and guards. In generated code `cx` is the context, and the root is `node` with `operands`.

use heck::ToSnakeCase;
use isel_nodes::{Class, Op, Type};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::{Emitter, hex, identifier, number};
use crate::model::{Attribute, Derivation, Expr, Hook, TypeExpr};

pub(super) fn op(op: Op) -> TokenStream {
    let name = format_ident!("{}", format!("{op:?}"));
    quote!(Op::#name)
}

pub(super) fn concrete(ty: Type) -> TokenStream {
    if ty.is_pointer() {
        let space = number(ty.space() as usize);
        quote!(Type::pointer(#space))
    } else if ty.is_vector() && !Type::NAMED.contains(&ty) {
        let (element, lanes) = (concrete(ty.element()), number(ty.lanes() as usize));
        quote!(#element.vector(#lanes))
    } else if ty.is_int() && !Type::NAMED.contains(&ty) {
        let bits = number(ty.bits() as usize);
        quote!(Type::int(#bits))
    } else {
        let name = format_ident!("{}", format!("{ty:?}").to_uppercase());
        quote!(Type::#name)
    }
}

/// Only the matcher of an address has a `root` value.
pub(super) fn value(path: &[usize]) -> TokenStream {
    match path {
        [] => quote!(root),
        [index] => {
            let index = number(*index);
            quote!(operands[#index])
        }
        [parent @ .., index] => {
            let (parent, index) = (value(parent), number(*index));
            quote!(cx.operand(#parent, #index))
        }
    }
}

pub(super) fn node(path: &[usize]) -> TokenStream {
    let value = value(path);
    if path.is_empty() { quote!(node) } else { quote!(cx.node(#value)) }
}

pub(super) fn ty(expression: &TypeExpr) -> TokenStream {
    match expression {
        TypeExpr::Concrete(ty) => concrete(*ty),
        TypeExpr::Of(path) => {
            let node = node(path);
            quote!(#node.ty)
        }
        TypeExpr::Derived(derivation, base) => {
            let base = ty(base);
            match derivation {
                Derivation::Half => quote!(#base.half()),
                Derivation::Double => quote!(cx.int_of_width(2 * #base.bits())?),
                Derivation::Lane => quote!(#base.element()),
                Derivation::AsInt => quote!(#base.as_int()),
                Derivation::Wider => quote!(cx.wider(#base)),
            }
        }
    }
}

pub(super) fn float(number: f64) -> TokenStream {
    if number.is_finite() {
        let literal = Literal::f64_unsuffixed(number);
        return quote!(#literal);
    }
    let bits = hex(number.to_bits().into());
    quote!(f64::from_bits(#bits))
}

fn is_truth(expression: &Expr) -> bool {
    match expression {
        Expr::Op(Op::And | Op::Or | Op::Xor, operands) => operands.iter().all(is_truth),
        Expr::Op(op, _) => op.is_compare(),
        Expr::Hook(hook, _) => hook.is_test,
        Expr::Int(_)
        | Expr::Setting(_)
        | Expr::Attribute(..)
        | Expr::Immediate(_)
        | Expr::Signed(_)
        | Expr::Width(_) => false,
        _ => true,
    }
}

impl Emitter<'_> {
    pub(super) fn modifier_function(&self, modifier: usize) -> Ident {
        identifier(&format!("{}_case", self.target.modifiers[modifier].name.to_snake_case()))
    }

    /// An expression of type `bool` that binds at least as tightly as `&&`.
    pub(super) fn truth(&self, expression: &Expr) -> TokenStream {
        let type_at = |path: &[usize]| ty(&TypeExpr::Of(path.to_vec()));
        match expression {
            _ if !is_truth(expression) => {
                let number = self.number(expression);
                quote!(#number != 0)
            }
            Expr::EarlierFeature(index) => {
                let mask = hex(1 << index);
                quote!(features & #mask != 0)
            }
            Expr::Features(mask) => {
                let mask = hex(*mask);
                quote!(cx.has(#mask))
            }
            Expr::Flag(flag, path) => {
                let (name, node) = (identifier(&flag.spelling().to_uppercase()), node(path));
                quote!(#node.flags.contains(Flags::#name))
            }
            Expr::Not(inner) => {
                let inner = self.truth(inner);
                quote!(!(#inner))
            }
            Expr::OneUse(path) | Expr::CanFold(path) => {
                let value = value(path);
                if matches!(expression, Expr::OneUse(_)) {
                    quote!(cx.has_one_use(#value))
                } else {
                    quote!(cx.can_fold(#value))
                }
            }
            Expr::IsInt(path, number) => {
                let (value, number) = (value(path), Literal::i64_unsuffixed(*number));
                quote!(cx.is_int(#value, #number))
            }
            Expr::IsFloat(path, number) => {
                let (value, number) = (value(path), float(*number));
                quote!(cx.is_float(#value, #number))
            }
            Expr::IsClass(path, class) => {
                let ty = type_at(path);
                if *class == Class::Int { quote!(#ty.element().is_int()) } else { quote!(#ty.element().is_float()) }
            }
            Expr::SameValue(a, b) => {
                let (a, b) = (value(a), value(b));
                quote!(#a == #b)
            }
            Expr::SameType(a, b) => {
                let (a, b) = (type_at(a), type_at(b));
                quote!(#a == #b)
            }
            Expr::Arity(_, count) => {
                let count = number(*count);
                quote!(operands.len() == #count)
            }
            Expr::HasCase(modifier) => {
                let function = self.modifier_function(*modifier);
                quote!(#function(&cx.query(), node).is_some())
            }
            Expr::Hook(hook, arguments) => self.hook(hook, arguments),
            Expr::Op(op, operands) => self.logic(*op, operands),
            _ => quote!(false),
        }
    }

    /// The code goes to a file with the name of its own, at its own line and column, so that rustc's errors show those.
    fn hook(&self, hook: &Hook, arguments: &[Expr]) -> TokenStream {
        let (file, line) = (self.sources.file(hook.span), self.sources.line(hook.span));
        let column = file.text[..hook.span.start as usize].chars().rev().take_while(|&letter| letter != '\n').count();
        let name = file.path.file_name().unwrap_or_default().to_string_lossy();
        let text = format!("{}{:>column$}{}\n}}", "\n".repeat(line - 1), "{", hook.code);
        let mut hooks = self.hooks.borrow_mut();
        let known = hooks.iter().find(|known| known.1 == text && known.0.ends_with(&format!("/{name}")));
        let path = known.map(|known| known.0.clone()).unwrap_or_else(|| {
            let path = format!("hooks/{}/{name}", hooks.len());
            hooks.push((path.clone(), text));
            path
        });
        drop(hooks);
        let (names, values) = (
            hook.names.iter().map(|name| format_ident!("{name}")),
            arguments.iter().map(|argument| self.number(argument)),
        );
        let (ty, names): (_, Vec<_>) = (if hook.is_test { quote!(bool) } else { quote!(u64) }, names.collect());
        quote!(({ fn hook(#(#names: u64),*) -> #ty { include!(#path) } hook(#(#values),*) }))
    }

    fn logic(&self, op: Op, operands: &[Expr]) -> TokenStream {
        let truths = operands.iter().map(|operand| self.truth(operand));
        let relation = match op {
            Op::And => return quote!(#(#truths)&&*),
            Op::Or => return quote!((#(#truths)||*)),
            Op::Xor => return quote!((#((#truths))^*)),
            Op::SetEq => quote!(==),
            Op::SetNe => quote!(!=),
            Op::SetUlt | Op::SetSlt => quote!(<),
            Op::SetUle | Op::SetSle => quote!(<=),
            Op::SetUgt | Op::SetSgt => quote!(>),
            _ => quote!(>=),
        };
        let (left, right) = (self.number(&operands[0]), self.number(&operands[1]));
        if op >= Op::SetSlt {
            quote!(u64::cast_signed(#left) #relation u64::cast_signed(#right))
        } else {
            quote!(#left #relation #right)
        }
    }

    /// An expression of type `u64` that needs no parentheses.
    pub(super) fn number(&self, expression: &Expr) -> TokenStream {
        match expression {
            _ if is_truth(expression) => {
                let truth = self.truth(expression);
                quote!(u64::from(#truth))
            }
            Expr::Int(value) => {
                let literal =
                    if *value < 0 { hex(value.cast_unsigned().into()) } else { Literal::i64_unsuffixed(*value) };
                quote!(#literal)
            }
            Expr::Setting(name) => {
                let name = identifier(&name.to_snake_case());
                quote!(self.#name)
            }
            Expr::Attribute(attribute, path) => {
                let (node, field) = (node(path), identifier(&attribute.name()));
                if *attribute == Attribute::Lane { quote!(#node.data) } else { quote!((#node.access().#field as u64)) }
            }
            Expr::Immediate(path) => {
                let node = node(path);
                quote!(#node.data)
            }
            Expr::Signed(path) => {
                let value = value(path);
                quote!(cx.signed(#value))
            }
            Expr::Width(path) => {
                let node = node(path);
                quote!(u64::from(#node.ty.bits()))
            }
            Expr::Op(operation, operands) => {
                let (name, numbers) = (op(*operation), operands.iter().map(|operand| self.number(operand)));
                match operation {
                    Op::And => quote!((#(#numbers)&*)),
                    Op::Or => quote!((#(#numbers)|*)),
                    Op::Add => {
                        numbers.reduce(|left, right| quote!(u64::wrapping_add(#left, #right))).unwrap_or_default()
                    }
                    Op::Ctpop => quote!(u64::from(u64::count_ones(#(#numbers)*))),
                    Op::Cttz => quote!(u64::from(u64::trailing_zeros(#(#numbers)*))),
                    _ if operation.is_associative() => {
                        numbers.reduce(|left, right| quote!(evaluate(#name, [#left, #right]))).unwrap_or_default()
                    }
                    _ => quote!(evaluate(#name, [#(#numbers),*])),
                }
            }
            Expr::Hook(hook, arguments) => self.hook(hook, arguments),
            _ => quote!(0),
        }
    }
}
