//! Writes nodes as LLVM instructions.

use std::fmt::{self, Write};

use bnum::cast::{As, CastFrom};
use bnum::types::U512;
use isel_nodes::{Op, Type};

use super::ty::Ty;
use super::{attributes, convention, listed};
use crate::{Machine, STRIDE};

#[derive(Clone, Debug)]
pub struct Operand {
    pub ty: Ty,
    pub text: String,
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.text)
    }
}

impl Operand {
    pub fn new(ty: impl Into<Ty>, text: impl ToString) -> Operand {
        Operand { ty: ty.into(), text: text.to_string() }
    }

    /// A number, or a vector that has it in every lane.
    pub fn number<T>(ty: Type, bits: T) -> Operand
    where
        U512: CastFrom<T>,
    {
        let (bits, lane) = (U512::cast_from(bits) & U512::MAX >> (512 - ty.element().bits()), ty.element());
        let low: u64 = bits.as_();
        let text = match lane {
            Type::F16 => format!("0xH{low:04X}"),
            Type::BF16 => format!("0xR{low:04X}"),
            Type::F32 => format!("0x{:016X}", f64::from(f32::from_bits(low as u32)).to_bits()),
            Type::F64 => format!("0x{low:016X}"),
            _ => bits.to_string(),
        };
        Operand::new(ty, if ty.is_vector() { format!("splat ({lane} {text})") } else { text })
    }
}

/// Instructions, and the count that names their results.
#[derive(Default)]
pub struct Text {
    pub lines: String,
    names: usize,
}

impl Text {
    pub fn line(&mut self, line: impl fmt::Display) {
        writeln!(self.lines, "  {line}").expect("a string takes any text");
    }

    pub fn put(&mut self, ty: impl Into<Ty>, instruction: impl fmt::Display) -> Operand {
        self.names += 1;
        let result = Operand::new(ty, format_args!("%t{}", self.names));
        self.line(format_args!("{} = {instruction}", result.text));
        result
    }

    /// Starts a kernel's body: `%own` is the thread's part of `%buffer`.
    pub fn start_kernel(&mut self, machine: &Machine) {
        let name = if machine.is_r600() { "r600.read.tidig.x" } else { "nvvm.read.ptx.sreg.tid.x" };
        self.line(format_args!("%thread = call i32 @llvm.{name}()"));
        self.line(format_args!("%own = getelementptr [{STRIDE} x i8], ptr addrspace(1) %buffer, i32 %thread"));
    }

    /// A module whose kernel has these lines, and the buffer as its only parameter.
    pub fn into_kernel(self, machine: &Machine) -> String {
        let (convention, attributes, lines) = (convention(machine), attributes(machine), self.lines);
        format!("define {convention} void @k(ptr addrspace(1) %buffer) #0 {{\n{lines}  ret void\n}}\n{attributes}")
    }

    pub fn offset(&mut self, pointer: &Operand, bytes: usize) -> Operand {
        match bytes {
            0 => pointer.clone(),
            _ => self.put(pointer.ty.clone(), format_args!("getelementptr inbounds i8, {pointer}, i32 {bytes}")),
        }
    }

    pub fn cast(&mut self, name: &str, value: &Operand, ty: Type) -> Operand {
        if value.ty == ty.into() { value.clone() } else { self.put(ty, format_args!("{name} {value} to {ty}")) }
    }

    /// Truncates or extends an integer.
    pub fn resize(&mut self, value: &Operand, ty: Type, extension: &str) -> Operand {
        self.cast(if value.ty.primitive().bits() > ty.bits() { "trunc" } else { extension }, value, ty)
    }

    pub fn intrinsic(
        &mut self,
        ty: impl Into<Ty>,
        flags: &str,
        name: &str,
        overloads: &[Type],
        operands: &[Operand],
    ) -> Operand {
        let (ty, suffix) = (ty.into(), overloads.iter().map(|ty| format!(".{ty:?}")).collect::<String>());
        self.put(ty.clone(), format_args!("call {flags}{ty} @llvm.{name}{suffix}({})", listed(operands)))
    }

    /// A pure node with a signature. Those that LLVM lacks are written as what they mean. `flags` ends in a space.
    pub fn node(&mut self, op: Op, flags: &str, ty: Type, operands: &[Operand]) -> Operand {
        use Op::*;
        let (a, b) = (&operands[0], &operands[operands.len().min(2) - 1]);
        let (source, name) = (a.ty.primitive(), op.name());
        let doubled = |ty: Type| ty.element().double().vector(ty.lanes());
        let mut binary = |name: &str| self.put(ty, format_args!("{name} {flags}{a}, {}", b.text));
        let (called, overloads) = match op {
            Add | Sub | Mul | UDiv | SDiv | URem | SRem | And | Or | Xor | Shl | FAdd | FSub | FMul | FDiv | FRem => {
                return binary(name);
            }
            Srl => return binary("lshr"),
            Sra => return binary("ashr"),
            _ if op.is_compare() => {
                let (kind, relation) = name.split_once("set").unwrap_or_default();
                let kind = if kind.is_empty() { "icmp" } else { "fcmp" };
                return self.put(ty, format_args!("{kind} {flags}{relation} {a}, {}", b.text));
            }
            FNeg | Select | Freeze => return self.put(ty, format_args!("{name} {flags}{}", listed(operands))),
            Trunc | ZExt | SExt | FpExt | FpTrunc | FpToSi | FpToUi | SiToFp | UiToFp | Bitcast => {
                return self.cast(format!("{name} {flags}").trim_end(), a, ty);
            }
            AnyExt | Lo | Copy => return self.resize(a, ty, "zext"),
            Hi => {
                let shifted = self.node(Srl, "", source, &[a.clone(), Operand::number(source, ty.element().bits())]);
                return self.cast("trunc", &shifted, ty);
            }
            Pair => {
                let [low, high] = [a, b].map(|half| self.cast("zext", half, ty));
                let high = self.node(Shl, "", ty, &[high, Operand::number(ty, source.element().bits())]);
                return self.node(Or, "", ty, &[high, low]);
            }
            MulHiU | MulHiS => {
                let wide =
                    [a, b].map(|factor| self.cast(if op == MulHiU { "zext" } else { "sext" }, factor, doubled(ty)));
                let product = self.node(Mul, "", doubled(ty), &wide);
                return self.node(Hi, "", ty, &[product]);
            }
            BuildVector => {
                let insert =
                    |vector, (lane, at)| self.put(ty, format_args!("insertelement {vector}, {lane}, i32 {at}"));
                return operands.iter().zip(0..).fold(Operand::new(ty, "poison"), insert);
            }
            UAddO | SAddO | USubO | SSubO | UMulO | SMulO | Significand | Exponent | Fraction => {
                let counted = if op == Exponent { ty } else { Type::I32.vector(ty.lanes()) };
                let (name, second, overloads) = match op {
                    Significand | Exponent => ("frexp".into(), counted, vec![source, counted]),
                    Fraction => ("modf".into(), ty, vec![source]),
                    _ => (format!("{}.with.overflow", &name[..4]), ty, vec![source]),
                };
                let pair = self.intrinsic(
                    Ty::Struct(vec![source.into(), second.into()], false),
                    "",
                    &name,
                    &overloads,
                    operands,
                );
                return self
                    .put(ty, format_args!("extractvalue {pair}, {}", u8::from(!matches!(op, Significand | Fraction))));
            }
            Abs | Ctlz | Cttz => {
                return self.intrinsic(ty, "", name, &[ty], &[a.clone(), Operand::new(Type::I1, false)]);
            }
            UAddSat | SAddSat | USubSat | SSubSat | UShlSat | SShlSat => (name.replace("sat", ".sat"), vec![ty]),
            FpToSiSat | FpToUiSat | UCmp | SCmp => (name.replace('_', "."), vec![ty, source]),
            IsFpClass => ("is.fpclass".into(), vec![source]),
            Ldexp | Powi => (name[1..].into(), vec![ty, b.ty.primitive()]),
            Fma | FMulAdd | FAbs | Fshl | Fshr => (name.into(), vec![ty]),
            _ => (name.strip_prefix('f').unwrap_or(name).into(), vec![ty]),
        };
        self.intrinsic(ty, flags, &called, &overloads, operands)
    }
}

/// The operation of `atomicrmw` that a node is.
pub fn atomic_name(op: Op) -> &'static str {
    match op {
        Op::AtomicSMin => "min",
        Op::AtomicSMax => "max",
        _ => op.name().trim_start_matches("atomic_"),
    }
}
