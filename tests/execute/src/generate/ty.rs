//! The types of generated programs.

use std::fmt;

use fastrand::Rng;
use isel_nodes::Type;

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Ty {
    Primitive(Type),
    Struct(Vec<Ty>, bool),
    Array(Box<Ty>, usize),
}

impl From<Type> for Ty {
    fn from(ty: Type) -> Ty {
        Ty::Primitive(ty)
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Ty::Primitive(ty) => ty.fmt(f),
            Ty::Struct(fields, false) => write!(f, "{{ {} }}", super::listed(fields)),
            Ty::Struct(fields, true) => write!(f, "<{{ {} }}>", super::listed(fields)),
            Ty::Array(element, length) => write!(f, "[{length} x {element}]"),
        }
    }
}

impl Ty {
    /// `void` for an aggregate.
    pub fn primitive(&self) -> Type {
        if let Ty::Primitive(ty) = self { *ty } else { Type::VOID }
    }

    pub fn members(&self) -> Vec<Ty> {
        match self {
            Ty::Primitive(ty) => vec![ty.element().into(); ty.lanes() as usize],
            Ty::Struct(fields, _) => fields.clone(),
            Ty::Array(element, length) => vec![(**element).clone(); *length],
        }
    }

    /// At least the alignment on any target.
    pub fn align(&self) -> usize {
        match self {
            Ty::Primitive(ty) if ty.is_pointer() => 8,
            Ty::Primitive(ty) => (ty.bits().div_ceil(8) as usize).next_power_of_two(),
            _ => self.members().iter().map(Ty::align).max().unwrap_or(1),
        }
    }

    /// At least the size on any target.
    pub fn room(&self) -> usize {
        let after = |end: usize, member: &Ty| end.next_multiple_of(member.align()) + member.room();
        if let Ty::Primitive(_) = self {
            self.align()
        } else {
            self.members().iter().fold(0, after).next_multiple_of(self.align())
        }
    }
}

pub fn pick<T: Clone>(random: &mut Rng, options: &[T]) -> T {
    options[random.usize(..options.len())].clone()
}

/// Draws the types that a target can compute with. None takes more than 32 bytes.
#[derive(Clone, Copy)]
pub struct Types {
    pub has_doubles: bool,
}

impl Types {
    /// An integer, or a vector of them in so many lanes.
    pub fn int(self, random: &mut Rng, lanes: u32) -> Type {
        let bits = match random.u8(..16) {
            0 | 1 => random.u32(1..64),
            2 if lanes == 0 => pick(random, &[65, 96, 127, 128, 128, 128, 160, 256]),
            _ => pick(random, &[1, 8, 8, 16, 16, 32, 32, 32, 32, 64, 64]),
        };
        Type::int(bits.min(256 / lanes.next_power_of_two())).vector(lanes)
    }

    pub fn float(self, random: &mut Rng, lanes: u32) -> Type {
        let widest = if self.has_doubles && lanes <= 4 { Type::F64 } else { Type::F32 };
        pick(random, &[Type::F16, Type::BF16, Type::F32, Type::F32, widest]).vector(lanes)
    }

    pub fn lanes(self, random: &mut Rng) -> u32 {
        pick(random, &[1, 2, 2, 2, 2, 3, 4, 4, 5, 8])
    }

    pub fn primitive(self, random: &mut Rng) -> Type {
        let lanes = if random.u8(..4) == 0 { self.lanes(random) } else { 0 };
        if random.u8(..3) == 0 { self.float(random, lanes) } else { self.int(random, lanes) }
    }

    pub fn any(self, random: &mut Rng) -> Ty {
        let ty = match random.u8(..14) {
            0 => Ty::Struct((0..random.u8(1..4)).map(|_| self.any(random)).collect(), random.u8(..4) == 0),
            1 => Ty::Array(self.any(random).into(), random.usize(1..4)),
            _ => self.primitive(random).into(),
        };
        if ty.room() > 32 { self.any(random) } else { ty }
    }
}
