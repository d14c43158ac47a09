//! Hands a rule's claims to z3.

use std::io;

use easy_smt::{Context, ContextBuilder, SExpr};
use isel_nodes::{Concrete, FloatOp, IntOp, Rounding, Term, Type};

use super::claims::Claims;
use super::formula::{Id, Step};
use super::proof::Solver;

const MEMORY_MEGABYTES: u32 = 2048;

pub(super) enum Answer {
    Holds,
    /// The value of each step for an input that breaks a claim.
    Broken(Vec<u128>),
    Unknown,
}

struct Query<'a> {
    context: Context,
    claims: &'a Claims,
    /// The name of each step's bits.
    bits: Vec<SExpr>,
    /// For a step that gives a float, its name as one, which saves the solver from taking the bits apart again.
    floats: Vec<Option<(Type, SExpr)>>,
    /// If products and float arithmetic are taken as any functions at all, those that are declared.
    functions: Option<Vec<String>>,
}

fn is_costly(step: Step) -> bool {
    use FloatOp::*;
    matches!(step, Step::Int(IntOp::Mul, ..) | Step::Float(Add | Sub | Mul | Div | Fma, ..))
}

/// Many rules only give the same operands to the same costly operation, which then need not be looked into.
pub(super) fn solve(solver: &Solver, claims: &Claims) -> io::Result<Answer> {
    let has_costly_steps = claims.steps.iter().any(|&(step, _)| is_costly(step));
    if has_costly_steps && matches!(ask(solver, claims, true)?, Answer::Holds) {
        return Ok(Answer::Holds);
    }
    ask(solver, claims, false)
}

/// Each query has its own process, since only that limits time and memory for certain.
fn ask(solver: &Solver, claims: &Claims, is_abstract: bool) -> io::Result<Answer> {
    let seconds = if is_abstract { solver.seconds.div_ceil(4) } else { solver.seconds };
    let limits = [format!("-T:{seconds}"), format!("-memory:{MEMORY_MEGABYTES}")];
    let arguments = ["-smt2".into(), "-in".into()].into_iter().chain(limits);
    let context = ContextBuilder::new().solver(&solver.program).solver_args(arguments).build()?;
    let (started, count) = (std::time::Instant::now(), claims.steps.len());
    let mut query = Query {
        bits: vec![context.false_(); count],
        floats: vec![None; count],
        functions: is_abstract.then(Vec::new),
        context,
        claims,
    };
    match query.state() {
        Err(_) if started.elapsed().as_secs() + 1 >= seconds.into() => Ok(Answer::Unknown),
        stated => stated.and_then(|()| query.answer()),
    }
}

impl Query<'_> {
    fn call(&self, function: &str, operands: &[SExpr]) -> SExpr {
        self.context.list([&[self.context.atom(function)], operands].concat())
    }

    /// As in `((_ extract 7 0) x)`, or with no operands `(_ BitVec 8)`.
    fn indexed(&self, function: &str, indices: &[u32], operands: &[SExpr]) -> SExpr {
        let indices = indices.iter().map(|&index| self.context.numeral(index));
        let head = self.call("_", &[self.context.atom(function)].into_iter().chain(indices).collect::<Vec<_>>());
        if operands.is_empty() { head } else { self.context.list([&[head], operands].concat()) }
    }

    fn constant(&self, width: u32, value: u128) -> SExpr {
        self.indexed(&format!("bv{value}"), &[width], &[])
    }

    fn is_set(&self, id: Id) -> SExpr {
        self.context.eq(self.bits[id], self.constant(1, 1))
    }

    fn bit(&self, condition: SExpr) -> SExpr {
        self.context.ite(condition, self.constant(1, 1), self.constant(1, 0))
    }

    fn float_format(&self, function: &str, ty: Type, operands: &[SExpr]) -> SExpr {
        self.indexed(function, &[ty.bits() - 1 - ty.fraction_bits(), ty.fraction_bits() + 1], operands)
    }

    fn float(&self, id: Id, ty: Type) -> SExpr {
        let own = self.floats[id].filter(|own| own.0 == ty);
        own.map_or_else(|| self.float_format("to_fp", ty, &[self.bits[id]]), |own| own.1)
    }

    fn state(&mut self) -> io::Result<()> {
        let claims = self.claims;
        for (id, &(step, width)) in claims.steps.iter().enumerate() {
            self.bits[id] = self.define(id, step, width)?;
        }
        for &guard in &claims.guards {
            self.context.assert(self.is_set(guard))?;
        }
        let broken = claims.claims.iter().map(|claim| self.context.not(self.is_set(claim.holds)));
        self.context.assert(self.context.or_many(broken.chain([self.is_set(claims.is_unfinished)])))
    }

    /// A solver that runs out of time or memory says so, or just ends.
    fn answer(&mut self) -> io::Result<Answer> {
        self.context.raw_send(self.call("check-sat", &[]))?;
        match self.context.raw_recv().ok().and_then(|answer| self.context.get_atom(answer)) {
            Some("unsat") => return Ok(Answer::Holds),
            Some("sat") => {}
            _ => return Ok(Answer::Unknown),
        }
        let Ok(values) = self.context.get_value(self.bits.clone()) else { return Ok(Answer::Unknown) };
        // Only steps within a node are too wide for a number, and no message shows those.
        Ok(Answer::Broken(values.into_iter().map(|(_, value)| self.context.get_u128(value).unwrap_or(0)).collect()))
    }

    fn define(&mut self, id: Id, step: Step, width: u32) -> io::Result<SExpr> {
        let (name, sort) = (format!("b{id}"), self.indexed("BitVec", &[width], &[]));
        let body = match step {
            Step::Constant(value) => return Ok(self.constant(width, value)),
            Step::Unknown(..) => return self.context.declare_const(name, sort),
            _ if is_costly(step) && self.functions.is_some() => self.any_function(step, sort)?,
            Step::Int(op, a, b) => self.int(op, [self.bits[a], self.bits[b]]),
            Step::Resize(a, signed) => match width.checked_sub(self.claims.steps[a].1) {
                Some(more) => {
                    self.indexed(if signed { "sign_extend" } else { "zero_extend" }, &[more], &[self.bits[a]])
                }
                None => self.indexed("extract", &[width - 1, 0], &[self.bits[a]]),
            },
            Step::Choose([condition, a, b]) => {
                if let Some((ty, _)) = self.floats[a].or(self.floats[b]) {
                    self.define_float(
                        id,
                        ty,
                        self.context.ite(self.is_set(condition), self.float(a, ty), self.float(b, ty)),
                    )?;
                }
                self.context.ite(self.is_set(condition), self.bits[a], self.bits[b])
            }
            Step::Float(op @ (FloatOp::Equal | FloatOp::Less), ty, [a, b, _]) => {
                let relation = if op == FloatOp::Equal { "fp.eq" } else { "fp.lt" };
                self.bit(self.call(relation, &[self.float(a, ty), self.float(b, ty)]))
            }
            Step::Float(FloatOp::ToInt { signed, .. }, ty, [a, ..]) => {
                self.to_int(self.float(a, ty), ty, signed, width)
            }
            Step::Float(op, source, operands) => {
                let ty = if let FloatOp::Convert(ty) = op { ty } else { source };
                let float = self.define_float(id, ty, self.arithmetic(op, source, operands))?;
                // A NaN that is computed is quiet, and may have any sign and payload.
                let payload = self.context.declare_const(format!("n{id}"), sort)?;
                let quiet = (1u128 << (width - 1)) - (1 << (ty.fraction_bits() - 1));
                let nan = self.context.bvor(payload, self.constant(width, quiet));
                self.context.ite(self.call("fp.isNaN", &[float]), nan, self.call("fp.to_ieee_bv", &[float]))
            }
        };
        self.context.define_const(name, sort, body)
    }

    /// All that is known of the function is that it commutes, if it does.
    fn any_function(&mut self, step: Step, sort: SExpr) -> io::Result<SExpr> {
        let (name, mut operands, commutes) = match step {
            Step::Float(op, ty, ids) => {
                let operands = ids[..if op == FloatOp::Fma { 3 } else { 2 }].iter().map(|&id| self.bits[id]);
                (format!("{op:?}_{ty:?}"), operands.collect(), !matches!(op, FloatOp::Sub | FloatOp::Div))
            }
            Step::Int(op, a, b) => {
                (format!("{op:?}_{}", self.claims.steps[a].1), vec![self.bits[a], self.bits[b]], true)
            }
            _ => unreachable!("only these steps are costly"),
        };
        if let Some(functions) = self.functions.as_mut().filter(|known| !known.contains(&name)) {
            functions.push(name.clone());
            self.context.declare_fun(&name, vec![sort; operands.len()], sort)?;
        }
        if commutes {
            let (a, b, is_ordered) = (operands[0], operands[1], self.context.bvult(operands[0], operands[1]));
            operands.splice(..2, [self.context.ite(is_ordered, a, b), self.context.ite(is_ordered, b, a)]);
        }
        Ok(self.call(&name, &operands))
    }

    fn define_float(&mut self, id: Id, ty: Type, body: SExpr) -> io::Result<SExpr> {
        let name = self.context.define_const(format!("f{id}"), self.float_format("FloatingPoint", ty, &[]), body)?;
        self.floats[id] = Some((ty, name));
        Ok(name)
    }

    fn int(&self, op: IntOp, operands: [SExpr; 2]) -> SExpr {
        let function = match op {
            IntOp::Equal => return self.bit(self.call("=", &operands)),
            IntOp::UnsignedLess => return self.bit(self.call("bvult", &operands)),
            IntOp::SignedLess => return self.bit(self.call("bvslt", &operands)),
            IntOp::Srl => "bvlshr".into(),
            IntOp::Sra => "bvashr".into(),
            _ => format!("bv{op:?}").to_lowercase(),
        };
        self.call(&function, &operands)
    }

    fn arithmetic(&self, op: FloatOp, ty: Type, operands: [Id; 3]) -> SExpr {
        let (nearest, float) = (self.context.atom("RNE"), |index: usize| self.float(operands[index], ty));
        match op {
            FloatOp::Fma => self.call("fp.fma", &[nearest, float(0), float(1), float(2)]),
            FloatOp::Sqrt => self.call("fp.sqrt", &[nearest, float(0)]),
            FloatOp::Convert(to) => self.float_format("to_fp", to, &[nearest, float(0)]),
            FloatOp::FromInt { signed } => self.float_format(
                if signed { "to_fp" } else { "to_fp_unsigned" },
                ty,
                &[nearest, self.bits[operands[0]]],
            ),
            FloatOp::ToIntegral(rounding) => {
                let mode = match rounding {
                    Rounding::NearestEven => "RNE",
                    Rounding::NearestAway => "RNA",
                    Rounding::Down => "RTN",
                    Rounding::Up => "RTP",
                    Rounding::TowardZero => "RTZ",
                };
                self.call("fp.roundToIntegral", &[self.context.atom(mode), float(0)])
            }
            // SMT-LIB's remainder is that of the nearest quotient.
            FloatOp::Rem => {
                let [x, y] = [0, 1].map(|index| self.call("fp.abs", &[float(index)]));
                let near = self.call("fp.rem", &[x, y]);
                let size = self.context.ite(
                    self.call("fp.isNegative", &[near]),
                    self.call("fp.add", &[nearest, near, y]),
                    near,
                );
                self.context.ite(self.call("fp.isNegative", &[float(0)]), self.call("fp.neg", &[size]), size)
            }
            _ => self.call(&format!("fp.{op:?}").to_lowercase(), &[nearest, float(0), float(1)]),
        }
    }

    /// SMT-LIB leaves open what a conversion gives where ours saturates.
    fn to_int(&self, x: SExpr, ty: Type, signed: bool, width: u32) -> SExpr {
        let sign = 1u128 << (width - 1);
        let half = Concrete::float(FloatOp::FromInt { signed: false }, ty, &[Concrete::new(width, sign)]);
        let (floor, limit, least, most) = match signed {
            true => (half.value() | 1 << (ty.bits() - 1), half.value(), sign, sign - 1),
            false => (0, Concrete::float(FloatOp::Add, ty, &[half, half]).value(), 0, sign - 1 + sign),
        };
        let float = |bits| self.float_format("to_fp", ty, &[self.constant(ty.bits(), bits)]);
        let within =
            self.indexed(if signed { "fp.to_sbv" } else { "fp.to_ubv" }, &[width], &[self.context.atom("RTZ"), x]);
        // z3 has no conversion to a sign bit alone.
        let within = if signed && width == 1 { self.constant(1, 0) } else { within };
        let cases = [
            (self.call("fp.leq", &[x, float(floor)]), least),
            (self.call("fp.geq", &[x, float(limit)]), most),
            (self.call("fp.isNaN", &[x]), 0),
        ];
        cases
            .into_iter()
            .fold(within, |other, (test, value)| self.context.ite(test, self.constant(width, value), other))
    }
}
