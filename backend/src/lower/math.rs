//! Functions such as `sin`, as calls into a maths library, where the target has no instruction that will do.

use isel_ir::{ErrorKind, Node, Parameter, Prototype, Result, Value};
use isel_nodes::{Op, Type};

use super::Lowering;
use crate::{Call, Matching};

/// The intrinsics that are no nodes, and that a maths library has under the same name.
const UNKNOWN: [&str; 7] = ["tan", "asin", "acos", "atan", "atan2", "sinh", "cosh"];

/// A library with C's functions, each with a prefix to its name.
#[derive(Clone, Copy, Debug)]
pub struct MathLibrary {
    pub prefix: &'static str,
    /// What to tell a user who has not linked it.
    pub advice: &'static str,
}

pub(super) fn is_transcendental(op: Op) -> bool {
    matches!(
        op,
        Op::Sin | Op::Cos | Op::Tanh | Op::Exp2 | Op::Log2 | Op::Exp | Op::Exp10 | Op::Log | Op::Log10 | Op::Pow
    )
}

impl Lowering<'_, '_> {
    pub fn transcendental(&mut self, node: Node, operands: &[Value]) -> Result<Value> {
        match self.builder.build(node, operands) {
            Err(error)
                if error.kind() == ErrorKind::Unsupported
                    && let Some(library) = self.builder.target.math_library() =>
            {
                // With no library, a later version of the target may still have an instruction.
                self.library_call(library, &node.op.name()[1..], node.ty, operands)
                    .map_err(|own| own.for_want_of(error.missing_features()))
            }
            result => result,
        }
    }

    /// An intrinsic that nobody declares, if a maths library has it.
    pub fn unknown_math(&mut self, name: &[u8], ty: Type, sources: &[Value]) -> Option<Result<Value>> {
        let stem = str::from_utf8(name).ok()?.split('.').nth(1)?;
        let library = self.builder.target.math_library()?;
        let real = self.source[*sources.first()?].ty;
        let is_pair = self.builder.types.members(ty).map(|member| member.0).eq([real; 2]) && !ty.is_vector();
        let fits = real.element().is_float() && sources.iter().all(|&source| self.source[source].ty == real);
        (fits && (UNKNOWN.contains(&stem) && ty == real || stem == "sincos" && is_pair && sources.len() == 1)).then(
            || {
                let operands = self.values(sources)?;
                if stem != "sincos" {
                    return self.library_call(library, stem, ty, &operands);
                }
                let parts = [
                    self.library_call(library, "sin", real, &operands)?,
                    self.library_call(library, "cos", real, &operands)?,
                ];
                self.builder.parts(ty, &parts)
            },
        )
    }

    fn library_call(&mut self, library: MathLibrary, stem: &str, ty: Type, operands: &[Value]) -> Result<Value> {
        if ty.is_vector() {
            let lanes = (0..ty.lanes()).map(|index| {
                let lane =
                    operands.iter().map(|&operand| self.builder.lane(operand, index)).collect::<Result<Vec<_>>>()?;
                self.library_call(library, stem, ty.element(), &lane)
            });
            let lanes = lanes.collect::<Result<Vec<_>>>()?;
            return self.builder.vector(ty, &lanes);
        } else if ty.bits() < 32 {
            let wider = operands
                .iter()
                .map(|&operand| self.builder.op(Op::FpExt, Type::F32, &[operand]))
                .collect::<Result<Vec<_>>>()?;
            return self
                .library_call(library, stem, Type::F32, &wider)
                .and_then(|result| self.builder.op(Op::FpTrunc, ty, &[result]));
        }
        let (MathLibrary { prefix, advice }, builder) = (library, &mut *self.builder);
        let (name, parameter) = (
            format!("{prefix}{stem}{}", if ty == Type::F32 { "f" } else { "" }),
            Parameter { ty, ..Parameter::default() },
        );
        let fits = |&global: &usize| {
            let types = |function: &isel_ir::Function| {
                function.result.ty == ty
                    && function
                        .parameters
                        .iter()
                        .map(|own| own.ty)
                        .eq(operands.iter().map(|&operand| builder.ty(operand)))
            };
            self.module.function(global).is_some_and(|function| function.has_body() && types(function))
        };
        let Some(global) = self.module.find(&name).filter(fits) else {
            return builder.refuse(format!("`llvm.{stem}` of `{ty}` needs `{name}`; {advice}"));
        };
        let (target, parameters) = (builder.target, vec![parameter; operands.len()]);
        let (callee, prototype) = (
            target.global_address(builder, global)?,
            Prototype { result: parameter, parameters: &parameters, variadic: false },
        );
        target.call(builder, &Call { global: Some(global), callee, prototype, rest: &[], arguments: operands })
    }
}
