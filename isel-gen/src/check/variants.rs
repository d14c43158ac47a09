//! The ways in which one pattern can match.

use isel_dsl::{Diagnostic, Span};

use super::tree::{Form, Tree};
use crate::Result;
use crate::model::{Kind, Operator};

const MAX_VARIANTS: usize = 256;

/// Each of `earlier` with each of `options`.
pub(super) fn product<A, B, C>(earlier: &[A], options: &[B], span: Span, join: impl Fn(&A, &B) -> C) -> Result<Vec<C>> {
    if earlier.len() * options.len() > MAX_VARIANTS {
        return Err(Diagnostic::new(span, format!("this can match in more than {MAX_VARIANTS} ways")));
    }
    Ok(earlier.iter().flat_map(|first| options.iter().map(|option| join(first, option))).collect())
}

/// The pattern with its commutative nodes in every order that can match. Constants are always on the right.
pub(super) fn commutations(tree: &Tree, is_repeated: &impl Fn(&Tree) -> bool) -> Result<Vec<Tree>> {
    let with = |form| Tree { form, name: tree.name.clone(), types: tree.types.clone(), span: tree.span };
    let (operator, operands) = match &tree.form {
        Form::Address(inner) => {
            let variants = commutations(inner, is_repeated)?.into_iter();
            return Ok(variants.map(|inner| with(Form::Address(Box::new(inner)))).collect());
        }
        Form::Node(operator, operands) => (*operator, operands),
        _ => return Ok(vec![tree.clone()]),
    };
    let lists = operands.iter().try_fold(vec![vec![]], |lists: Vec<Vec<Tree>>, operand| {
        let variants = commutations(operand, is_repeated)?;
        product(&lists, &variants, tree.span, |list, variant| [&list[..], std::slice::from_ref(variant)].concat())
    })?;
    let is_plain = |tree: &Tree| {
        matches!(tree.form, Form::Any | Form::Leaf(Kind::Register(_) | Kind::RegOrImm(_))) && !is_repeated(tree)
    };
    let swaps: &[bool] = match &operands[..] {
        [left, right, ..] if matches!(operator, Operator::Op(op) if op.info().commutative) && !right.is_constant() => {
            let is_symmetric = is_plain(left) && is_plain(right) || left.name.is_some() && left.name == right.name;
            if left.is_constant() {
                &[true]
            } else if is_symmetric {
                &[false]
            } else {
                &[false, true]
            }
        }
        _ => &[false],
    };
    product(swaps, &lists, tree.span, |&is_swapped, list| {
        let mut list = list.clone();
        if is_swapped {
            list.swap(0, 1);
        }
        with(Form::Node(operator, list))
    })
}
