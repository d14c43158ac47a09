//! Operand kinds as Rust types, so that rustc checks calls of the generated instruction builders,
//! and the other types that only generated code makes.

use std::marker::PhantomData;

use isel_nodes::{Op, Type};

use crate::{Code, Operand};

/// What the generated builders add an instruction to: a [`Code`], or the form that a target's own passes work on.
pub trait Sink {
    type Operand;
    /// What may stand for a register of class `C`.
    type Reg<C: Class>: Into<Self::Operand>;
    /// What may stand for a register of class `C` or a constant of type `N`.
    type RegOrImm<C: Class, N>: Into<Self::Operand>;
    /// What a builder returns.
    type Output;

    /// `operands` are the outs and then the ins.
    fn push(&mut self, opcode: u16, operands: &[Self::Operand]) -> Self::Output;
}

impl Sink for Code {
    type Operand = Operand;
    type Reg<C: Class> = Reg<C>;
    type RegOrImm<C: Class, N> = RegOrImm<C, N>;
    type Output = ();

    #[inline]
    fn push(&mut self, opcode: u16, operands: &[Operand]) {
        Code::push(self, opcode, operands);
    }
}

/// A register class. The generator makes one type for each.
pub trait Class: Copy {
    const INDEX: u8;
}

/// A register of class `C`.
#[derive(Clone, Copy, Debug)]
pub struct Reg<C>(u32, PhantomData<C>);

impl<C: Class> Reg<C> {
    pub fn new(number: u32) -> Reg<C> {
        Reg(number, PhantomData)
    }
}

/// A constant, held in the Rust number of its width: `Imm(7i32)`, `Imm(0.5f32)`.
#[derive(Clone, Copy, Debug)]
pub struct Imm<N>(pub N);

/// A register of class `C`, or a constant of type `N`.
#[derive(Clone, Copy, Debug)]
pub struct RegOrImm<C, N>(Operand, PhantomData<(C, N)>);

/// A register of any class.
#[derive(Clone, Copy, Debug)]
pub struct AnyReg(Operand);

#[derive(Clone, Copy, Debug)]
pub struct Label(pub u32);

/// The bits of a 16-bit float.
#[derive(Clone, Copy, Debug)]
pub struct Half(pub u16);

impl<C: Class> From<Reg<C>> for Operand {
    fn from(register: Reg<C>) -> Operand {
        Operand::Register { class: C::INDEX, number: register.0 }
    }
}

impl<C: Class> From<Reg<C>> for AnyReg {
    fn from(register: Reg<C>) -> AnyReg {
        AnyReg(register.into())
    }
}

impl<C: Class, N> From<Reg<C>> for RegOrImm<C, N> {
    fn from(register: Reg<C>) -> Self {
        RegOrImm(register.into(), PhantomData)
    }
}

impl<C, N> From<Imm<N>> for RegOrImm<C, N>
where
    Operand: From<Imm<N>>,
{
    fn from(constant: Imm<N>) -> Self {
        RegOrImm(constant.into(), PhantomData)
    }
}

impl<C, N> From<RegOrImm<C, N>> for Operand {
    fn from(either: RegOrImm<C, N>) -> Operand {
        either.0
    }
}

impl From<AnyReg> for Operand {
    fn from(register: AnyReg) -> Operand {
        register.0
    }
}

impl From<Label> for Operand {
    fn from(label: Label) -> Operand {
        Operand::Label(label.0)
    }
}

impl From<crate::Symbol> for Operand {
    fn from(symbol: crate::Symbol) -> Operand {
        Operand::Symbol(symbol)
    }
}

macro_rules! immediates {
    ($($number:ty, $ty:ident, $bits:expr;)*) => {$(
        impl From<Imm<$number>> for Operand {
            fn from(constant: Imm<$number>) -> Operand {
                let bits: fn($number) -> u64 = $bits;
                Operand::Immediate { ty: Type::$ty, bits: bits(constant.0) & Type::$ty.mask() }
            }
        }
    )*};
}

immediates! {
    bool, I1, u64::from;
    i8, I8, |number| number as u64;
    i16, I16, |number| number as u64;
    i32, I32, |number| number as u64;
    i64, I64, i64::cast_unsigned;
    Half, F16, |half| half.0.into();
    f32, F32, |number| number.to_bits().into();
    f64, F64, f64::to_bits;
}

/// Why the generated `Opcode::encode` has no bits to give.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum EncodeError {
    NoEncoding,
    MissingOperand(&'static str),
    DoesNotFit(&'static str, u64),
}

impl std::fmt::Display for EncodeError {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            EncodeError::NoEncoding => f.write_str("the instruction has no encoding"),
            EncodeError::MissingOperand(field) => write!(f, "there is no operand for the field `{field}`"),
            EncodeError::DoesNotFit(field, value) => {
                write!(f, "the field `{field}` cannot hold {}", value.cast_signed())
            }
        }
    }
}

impl std::error::Error for EncodeError {}

/// The number for a field of an encoding, which has room for the bits in `held`. No other bit may be lost.
#[inline]
pub fn fit(
    field: &'static str,
    value: Option<&u64>,
    held: u64,
    is_signed: bool,
) -> std::result::Result<u128, EncodeError> {
    let (value, spare) = (*value.ok_or(EncodeError::MissingOperand(field))?, held.leading_zeros());
    let kept =
        if is_signed { (((value & held) << spare).cast_signed() >> spare).cast_unsigned() } else { value & held };
    if kept == value { Ok(value.into()) } else { Err(EncodeError::DoesNotFit(field, value)) }
}

/// Operations that a target declares that it lacks. An empty list stands for all.
pub struct Gap {
    pub ops: &'static [Op],
    pub types: &'static [Type],
    pub reason: &'static str,
}
