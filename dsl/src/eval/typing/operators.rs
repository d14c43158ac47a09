//! The types of the `!` operators.

use super::{Ty, Typer};
use crate::Result;
use crate::ast::Expr;
use crate::eval::operators::variable;

impl<'a> Typer<'_, 'a> {
    /// `given` is the type in angle brackets.
    pub(super) fn operator(&mut self, name: &str, given: Option<Ty>, operands: &'a [Expr]) -> Result<Ty> {
        use Ty::{Any, Bit, Dag, Int, String};
        // The last type stands for all further operands.
        let (wanted, result): (&[Ty], Ty) = match name {
            "add" | "sub" | "mul" | "div" | "and" | "or" | "xor" | "shl" | "sra" | "srl" | "not" | "logtwo" => {
                (&[Int], Int)
            }
            "strconcat" | "tolower" | "toupper" => (&[String], String),
            "substr" => (&[String, Int], String),
            "find" => (&[String, String, Int], Int),
            "match" | "exists" => (&[String], Bit),
            "interleave" => (&[Any.list(), String], String),
            "repr" => (&[Any], String),
            "isa" | "initialized" => (&[Any], Bit),
            "cast" => (&[Any], given.unwrap_or(Any)),
            "instances" => (&[String], given.unwrap_or(Any).list()),
            "range" => (&[Any, Int], Int.list()),
            "con" => (&[Dag], Dag),
            "dag" => (&[Any, Any.list(), String.list()], Dag),
            "setdagarg" | "setdagname" | "setdagop" | "setdagopname" => (&[Dag, Any], Dag),
            "getdagname" | "getdagopname" => (&[Dag, Any], String),
            "getdagop" | "getdagarg" => (&[Dag, Any], given.unwrap_or(Ty::Record([].into()))),
            _ => return self.generic(name, operands),
        };
        for (index, operand) in operands.iter().enumerate() {
            self.expect(operand, &wanted[index.min(wanted.len() - 1)])?;
        }
        Ok(result)
    }

    /// The operators whose types follow from their operands'.
    fn generic(&mut self, name: &str, operands: &'a [Expr]) -> Result<Ty> {
        let first = &operands[0];
        Ok(match (name, operands) {
            ("if", _) => self.expect(first, &Ty::Int).and_then(|_| self.either(&operands[1..]))?,
            ("cond", _) => {
                operands.iter().step_by(2).try_for_each(|test| self.expect(test, &Ty::Int).map(drop))?;
                self.either(operands.iter().skip(1).step_by(2))?
            }
            ("size" | "empty", _) => match self.ty(first)? {
                Ty::Any | Ty::String | Ty::Dag | Ty::List(_) => Ty::Int,
                other => return Err(self.mismatch("a string, a list or a dag", &other, first.span)),
            },
            ("head", _) => self.item(first)?,
            ("tail", _) => self.item(first)?.list(),
            ("listflatten", _) => match self.item(first)? {
                inner @ (Ty::List(_) | Ty::Any) => inner,
                item => item.list(),
            },
            ("listconcat", _) => match self.either(operands)? {
                list @ (Ty::List(_) | Ty::Any) => list,
                other => return Err(self.mismatch("a list", &other, first.span)),
            },
            ("listremove", [_, unwanted]) => self.item(unwanted).and_then(|_| self.item(first))?.list(),
            ("listsplat", [_, count]) => self.expect(count, &Ty::Int).and_then(|_| self.ty(first))?.list(),
            ("subst", [old, new, within]) => {
                match self.ty(old).and_then(|_| self.ty(new)).and_then(|_| self.ty(within))? {
                    Ty::String => Ty::String,
                    _ => Ty::Any,
                }
            }
            ("foreach", [item, over, body]) => {
                let (item, over) = (variable(item)?, (self.ty(over)?, over.span));
                let each = if let Ty::List(each) = &over.0 { Ty::clone(each) } else { Ty::Any };
                let mapped = self.bound(&[(item, each)], body)?;
                match over.0 {
                    Ty::List(_) => mapped.list(),
                    whole @ (Ty::Dag | Ty::Any) => whole,
                    other => return Err(self.mismatch("a list or a dag", &other, over.1)),
                }
            }
            ("filter", [item, over, test]) => {
                let each = self.item(over)?;
                match self.bound(&[(variable(item)?, each.clone())], test)? {
                    ty if self.converts(&ty, &Ty::Int) => each.list(),
                    other => return Err(self.mismatch("a condition", &other, test.span)),
                }
            }
            ("foldl", [start, over, total, item, step]) => {
                let (start, each) = (self.ty(start)?, self.item(over)?);
                let next = self.bound(&[(variable(total)?, start.clone()), (variable(item)?, each)], step)?;
                self.common(&start, &next, step.span)?
            }
            _ => match self.either(operands)? {
                ty @ (Ty::List(_) | Ty::Dag) => {
                    return Err(self.mismatch("a number, a string or a record", &ty, first.span));
                }
                _ => Ty::Bit,
            },
        })
    }

    /// The type of `body` with an operator's own variables.
    fn bound(&mut self, variables: &[(crate::Symbol, Ty)], body: &'a Expr) -> Result<Ty> {
        self.with(variables, |this| this.ty(body))
    }
}
