//! Expressions of a wanted type.

use isel_nodes::Op::{self, *};
use isel_nodes::Type;

use super::{Generator, Operand, Ty, listed};
use crate::draw;

fn ops(first: Op, last: Op) -> &'static [Op] {
    &Op::ALL[first as usize..=last as usize]
}

impl Generator<'_> {
    pub(super) fn value(&mut self, ty: &Ty, depth: u8) -> Operand {
        let primitive = ty.primitive();
        if primitive.is_pointer() && depth > 0 && !self.one_in(3) {
            return self.pointer(primitive.space(), depth - 1);
        } else if depth == 0 || primitive.is_pointer() {
            return self.leaf(ty);
        }
        let depth = depth - 1;
        match self.random.u8(..24) {
            0 | 1 => {
                let lanes = self.pick(&[0, primitive.lanes()]);
                let test = self.of(Type::I1.vector(lanes), depth + 1);
                let [a, b] = [(); 2].map(|()| self.value(ty, depth));
                self.text.put(ty.clone(), format_args!("select {test}, {a}, {b}"))
            }
            2 | 3 => self.load(ty, depth),
            4 if ty.room() <= 16 => self.member(ty, depth),
            _ if primitive == Type::VOID => {
                let (whole, members) = (self.value(ty, depth), ty.members());
                let at = self.random.usize(..members.len());
                let member = self.value(&members[at], depth + 1);
                self.text.put(ty.clone(), format_args!("insertvalue {whole}, {member}, {at}"))
            }
            5 => self.bitcast(primitive, depth),
            6..12 if primitive.is_vector() => self.arrangement(primitive, depth),
            _ if primitive.element().is_float() => self.float(primitive, depth),
            6..20 if primitive.element() == Type::I1 => self.test(primitive.lanes(), depth),
            _ => self.integer(primitive, depth),
        }
    }

    pub(super) fn of(&mut self, ty: Type, depth: u8) -> Operand {
        let depth = if self.one_in(4) { 0 } else { depth };
        self.value(&ty.into(), depth)
    }

    fn leaf(&mut self, ty: &Ty) -> Operand {
        let known: Vec<Operand> =
            self.pool.iter().chain(&self.variables).filter(|value| value.ty == *ty).cloned().collect();
        match self.random.usize(..60) {
            choice @ 0..25 if !known.is_empty() => known[known.len() - 1 - choice % known.len()].clone(),
            _ if ty.primitive().is_pointer() => self.region(ty.primitive().space()),
            48.. => self.constant(ty),
            _ => self.input(ty),
        }
    }

    pub(super) fn constant(&mut self, ty: &Ty) -> Operand {
        let (open, close) = match ty {
            _ if self.one_in(24) => return Operand::new(ty.clone(), "zeroinitializer"),
            Ty::Primitive(ty) if !ty.is_vector() || self.one_in(2) => {
                return Operand::number(*ty, draw(ty.element(), &mut self.random));
            }
            Ty::Primitive(_) => ("<", ">"),
            Ty::Struct(_, false) => ("{ ", " }"),
            Ty::Struct(_, true) => ("<{ ", " }>"),
            Ty::Array(..) => ("[", "]"),
        };
        Operand::new(
            ty.clone(),
            format_args!("{open}{}{close}", listed(ty.members().iter().map(|member| self.constant(member)))),
        )
    }

    /// The second operand of an operation, which rules treat by itself if it is a constant.
    fn second(&mut self, ty: Type, depth: u8) -> Operand {
        if self.one_in(3) { self.constant(&ty.into()) } else { self.of(ty, depth) }
    }

    fn operands(&mut self, ty: Type, count: usize, depth: u8) -> Vec<Operand> {
        (0..count).map(|at| if at == 0 { self.of(ty, depth) } else { self.second(ty, depth) }).collect()
    }

    /// An integer below `limit`, in each lane.
    pub(super) fn below(&mut self, ty: Type, limit: u32, depth: u8) -> Operand {
        if limit == 1 || self.one_in(2) {
            return Operand::number(ty, self.random.u32(..limit));
        }
        let value = self.of(ty, depth);
        match limit.is_power_of_two() || self.one_in(2) {
            true => self.text.node(And, "", ty, &[value, Operand::number(ty, (1u32 << limit.ilog2()) - 1)]),
            false => self.text.node(UMin, "", ty, &[value, Operand::number(ty, limit - 1)]),
        }
    }

    fn flags(&mut self, options: &[&'static str]) -> &'static str {
        if self.one_in(5) { self.pick(options) } else { "" }
    }

    fn member(&mut self, ty: &Ty, depth: u8) -> Operand {
        let (lane, lanes) = (ty.primitive(), self.types.lanes(&mut self.random).min(32 / ty.room() as u32));
        if lane.is_vector() || lane == Type::VOID || self.one_in(4) {
            let fields = vec![self.pick(&[Type::I8, Type::I32, Type::F16]).into(), ty.clone()];
            let whole = Ty::Struct(fields, self.one_in(4));
            let whole = self.value(&whole, depth);
            return self.text.put(ty.clone(), format_args!("extractvalue {whole}, 1"));
        }
        let vector = self.of(lane.vector(lanes), depth);
        if self.one_in(3) {
            let integers = ["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"];
            let name = self.pick(if lane.is_int() { &integers } else { &["fadd", "fmul", "fmin", "fmaximum"] });
            let start = ["fadd", "fmul"].contains(&name).then(|| self.of(lane, 0));
            let operands: Vec<_> = start.into_iter().chain([vector]).collect();
            return self.text.intrinsic(lane, "", &format!("vector.reduce.{name}"), &[lane.vector(lanes)], &operands);
        }
        let index = self.below(Type::I32, lanes, 0);
        self.text.put(lane, format_args!("extractelement {vector}, {index}"))
    }

    fn bitcast(&mut self, ty: Type, depth: u8) -> Operand {
        let lanes =
            [Type::I1, Type::int(4), Type::I8, Type::I16, Type::I32, Type::I64, Type::F16, Type::BF16, Type::F32];
        let mut sources = vec![ty.as_int()];
        for lane in
            lanes.into_iter().filter(|lane| ty.bits().is_multiple_of(lane.bits()) && ty.bits() / lane.bits() <= 8)
        {
            sources.push(if lane.bits() == ty.bits() { lane } else { lane.vector(ty.bits() / lane.bits()) });
        }
        let source = self.pick(&sources);
        let value = self.of(source, depth);
        self.text.cast("bitcast", &value, ty)
    }

    fn arrangement(&mut self, ty: Type, depth: u8) -> Operand {
        match self.random.u8(..3) {
            0 => {
                let lanes = self.operands(ty.element(), ty.lanes() as usize, depth.min(1));
                self.text.node(BuildVector, "", ty, &lanes)
            }
            1 => {
                let (vector, lane, index) =
                    (self.of(ty, depth), self.of(ty.element(), depth), self.below(Type::I32, ty.lanes(), 0));
                self.text.put(ty, format_args!("insertelement {vector}, {lane}, {index}"))
            }
            _ => {
                let lanes = self.types.lanes(&mut self.random).min(256 / ty.element().bits().next_power_of_two());
                let sources = self.operands(ty.vector(lanes), 2, depth);
                let lane = |_| match self.random.u32(..20 * lanes) {
                    0 => "i32 poison".into(),
                    choice => format!("i32 {}", choice % (2 * lanes)),
                };
                let mask = listed((0..ty.lanes()).map(lane));
                self.text.put(
                    ty,
                    format_args!("shufflevector {}, {} <{mask}>", listed(sources), Type::I32.vector(ty.lanes())),
                )
            }
        }
    }

    pub(super) fn test(&mut self, lanes: u32, depth: u8) -> Operand {
        let (int, float) = (self.types.int(&mut self.random, lanes), self.types.float(&mut self.random, lanes));
        let ty = Type::I1.vector(lanes);
        let (op, source) = match self.random.u8(..12) {
            0 => {
                let operands = [self.of(float, depth), Operand::number(Type::I32, self.random.u32(..1024))];
                return self.text.node(IsFpClass, "", ty, &operands);
            }
            1 | 2 => (self.pick(ops(UAddO, SMulO)), int),
            3..6 => (self.pick(ops(FSetOeq, FSetUno)), float),
            _ => (self.pick(ops(SetEq, SetSge)), int),
        };
        let operands = self.operands(source, 2, depth);
        self.text.node(op, "", ty, &operands)
    }

    fn integer(&mut self, ty: Type, depth: u8) -> Operand {
        let (width, lanes) = (ty.element().bits(), ty.lanes());
        let (int, float) = (self.types.int(&mut self.random, lanes), self.types.float(&mut self.random, lanes));
        let (op, flags, operands) = match self.random.u8(..24) {
            0..4 => {
                let (value, extension) =
                    (self.of(int, depth), self.pick(&["zext", "sext", "zext", "sext", "zext nneg"]));
                return self.text.resize(&value, ty, extension);
            }
            4 | 5 if width <= 128 => (self.pick(ops(FpToSi, FpToUiSat)), "", vec![self.of(float, depth)]),
            6 if width > 1 && self.one_in(2) => (self.pick(&[UCmp, SCmp]), "", self.operands(int, 2, depth)),
            6 if width >= 16 && self.one_in(2) => (Exponent, "", vec![self.of(float, depth)]),
            7..10 => {
                let op = self.pick(&[
                    Shl,
                    Shl,
                    Shl,
                    Srl,
                    Srl,
                    Srl,
                    Sra,
                    Sra,
                    Sra,
                    UShlSat,
                    if width > 128 { Shl } else { SShlSat },
                ]);
                let flags = match op {
                    Shl => self.flags(&["nuw ", "nsw "]),
                    Srl | Sra => self.flags(&["exact ", ""]),
                    _ => "",
                };
                (op, flags, vec![self.of(ty, depth), self.below(ty, width, depth)])
            }
            10 | 11 => {
                let (dividend, divisor) = (self.of(ty, depth), self.second(ty, depth));
                let one = Operand::number(ty, 1u8);
                (self.pick(ops(UDiv, SRem)), "", vec![dividend, self.text.node(UMax, "", ty, &[divisor, one])])
            }
            12 | 13 => {
                let swap = if width.is_multiple_of(16) { Bswap } else { Freeze };
                (self.pick(&[Abs, Ctpop, Ctlz, Cttz, BitReverse, swap]), "", self.operands(ty, 1, depth))
            }
            14 => (self.pick(&[Fshl, Fshr]), "", self.operands(ty, 3, depth)),
            15 if ty.bits() <= 128 => {
                (self.pick(&[UAddSat, SAddSat, USubSat, SSubSat, MulHiU, MulHiS]), "", self.operands(ty, 2, depth))
            }
            16 => (self.pick(ops(SMin, UMax)), "", self.operands(ty, 2, depth)),
            17..20 => {
                let op = self.pick(&[And, And, Or, Xor]);
                (op, if op == Or { self.flags(&["disjoint "]) } else { "" }, self.operands(ty, 2, depth))
            }
            _ => (self.pick(&[Add, Add, Sub, Mul]), self.flags(&["nuw ", "nsw "]), self.operands(ty, 2, depth)),
        };
        self.text.node(op, flags, ty, &operands)
    }

    fn float(&mut self, ty: Type, depth: u8) -> Operand {
        let (lanes, is_r600) = (ty.lanes(), self.machine.is_r600());
        let (int, float) = (self.types.int(&mut self.random, lanes), self.types.float(&mut self.random, lanes));
        let (op, flags) = match self.random.u8(..20) {
            0..3 if float.bits() != ty.bits() => {
                let value = self.of(float, depth);
                return self.text.cast(if float.bits() < ty.bits() { "fpext" } else { "fptrunc" }, &value, ty);
            }
            3..6 if int.bits() <= 128 || lanes > 0 => {
                let (op, value) = (self.pick(&[SiToFp, UiToFp]), self.of(int, depth));
                return self.text.node(op, "", ty, &[value]);
            }
            6 => {
                let op = self.pick(&[Ldexp, Ldexp, Powi]);
                let operands =
                    [self.of(ty, depth), self.second(Type::I32.vector(if op == Powi { 0 } else { lanes }), 0)];
                return self.text.node(op, "", ty, &operands);
            }
            7 if is_r600 => {
                (self.pick(&[Sin, Cos, Tanh, Exp2, Log2, Exp, Exp10, Log, Log10, Pow]), self.flags(&["afn "]))
            }
            7 if ty.element() == Type::F32 => (self.pick(&[Sin, Cos, Exp2, Log2, FDiv, Sqrt]), "afn "),
            8 => (self.pick(&[Sqrt, Canonicalize, Significand, Fraction, FRem]), ""),
            9 | 10 => (self.pick(ops(Floor, Round)), ""),
            11 | 12 => (self.pick(ops(FNeg, CopySign)), ""),
            13 | 14 => (self.pick(ops(MinNum, Maximum)), self.flags(&["nnan ", "nsz "])),
            15 => (self.pick(&[Fma, FMulAdd]), ""),
            _ => (
                self.pick(&[FAdd, FAdd, FSub, FMul, FMul, FDiv]),
                self.pick(&["", "", "contract ", "contract ", "nnan ninf "]),
            ),
        };
        let operands = self.operands(ty, op.info().signature.map_or(0, |signature| signature.operands.len()), depth);
        self.text.node(op, flags, ty, &operands)
    }
}
