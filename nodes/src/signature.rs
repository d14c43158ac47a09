use crate::Type;

/// What a type variable ranges over. A vector belongs to the class of its lanes.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Class {
    Any,
    Int,
    Float,
}

impl Class {
    pub fn contains(self, ty: Type) -> bool {
        match self {
            Class::Any => true,
            Class::Int => ty.element().is_int(),
            Class::Float => ty.element().is_float(),
        }
    }
}

/// The type of one operand or result, in terms of the node's two type variables.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Slot {
    /// The type that decides how the node is legalised.
    T,
    /// A second, independent type.
    U,
    /// `i1`, in as many lanes as `T` has.
    Bool,
    /// A shift count: `T` in the input, and `i32` once lowered.
    Count,
    /// The integer of half `T`'s width.
    Half,
    /// One lane of `T`.
    Lane,
    /// A pointer in the input, and an integer of its width once lowered.
    Address,
    Fixed(Type),
}

/// The operand and result types of a regular node.
#[derive(Clone, Copy, Debug)]
pub struct Signature {
    pub t: Class,
    pub u: Class,
    pub operands: &'static [Slot],
    pub result: Slot,
    /// Whether the last operand may repeat.
    pub variadic: bool,
    /// Whether, in the input, the result and every operand are numbers of one type.
    pub is_uniform: bool,
}

impl Signature {
    /// The type that fills `slot` in a node, given its result type and its operands' types by position.
    #[inline]
    pub fn find(&self, slot: Slot, result: Type, operand: impl FnOnce(usize) -> Type) -> Option<Type> {
        if self.result == slot { Some(result) } else { self.operands.iter().position(|s| *s == slot).map(operand) }
    }

    /// Whether the result or an operand has the type `slot`.
    pub fn uses(&self, slot: Slot) -> bool {
        self.result == slot || self.operands.contains(&slot)
    }

    pub fn operand(&self, index: usize) -> Option<Slot> {
        self.operands.get(index).or(self.operands.last().filter(|_| self.variadic)).copied()
    }
}

/// The signatures that the table of nodes refers to.
pub(crate) mod shapes {
    use super::Class::{Any, Float, Int};
    use super::Slot::{Address, Bool, Count, Fixed, Half, Lane, T, U};
    use super::{Class, Signature, Slot, Type};

    type Shape = Option<Signature>;
    const VOID: Slot = Fixed(Type::VOID);
    const LABEL: Slot = Fixed(Type::LABEL);

    const fn of(t: Class, u: Class, operands: &'static [Slot], result: Slot) -> Shape {
        let mut rest = operands;
        while let [T | Count, later @ ..] = rest {
            rest = later;
        }
        let is_uniform = rest.is_empty() && matches!((t, result), (Int | Float, T));
        Some(Signature { t, u, operands, result, variadic: false, is_uniform })
    }

    const fn repeating(operands: &'static [Slot], result: Slot) -> Shape {
        Some(Signature { t: Any, u: Any, operands, result, variadic: true, is_uniform: false })
    }

    /// The verifier and lowering treat the node by itself, and descriptions cannot name it.
    pub const IRREGULAR: Shape = None;
    pub const ANY_1: Shape = of(Any, Any, &[T], T);
    pub const INT_1: Shape = of(Int, Any, &[T], T);
    pub const INT_2: Shape = of(Int, Any, &[T, T], T);
    pub const INT_3: Shape = of(Int, Any, &[T, T, T], T);
    pub const SHIFT: Shape = of(Int, Any, &[T, Count], T);
    pub const INT_TEST: Shape = of(Int, Any, &[T, T], Bool);
    pub const THREE_WAY: Shape = of(Int, Int, &[T, T], U);
    pub const FLOAT_1: Shape = of(Float, Any, &[T], T);
    pub const FLOAT_2: Shape = of(Float, Any, &[T, T], T);
    pub const FLOAT_3: Shape = of(Float, Any, &[T, T, T], T);
    pub const FLOAT_TEST: Shape = of(Float, Any, &[T, T], Bool);
    pub const FLOAT_CLASS: Shape = of(Float, Any, &[T, Fixed(Type::I32)], Bool);
    pub const FLOAT_BY_INT: Shape = of(Float, Int, &[T, U], T);
    pub const FLOAT_MEASURE: Shape = of(Float, Int, &[T], U);
    pub const INT_TO_INT: Shape = of(Int, Int, &[U], T);
    pub const FLOAT_TO_FLOAT: Shape = of(Float, Float, &[U], T);
    pub const FLOAT_TO_INT: Shape = of(Int, Float, &[U], T);
    pub const INT_TO_FLOAT: Shape = of(Int, Float, &[T], U);
    pub const ANY_TO_ANY: Shape = of(Any, Any, &[U], T);
    pub const HALF: Shape = of(Int, Any, &[T], Half);
    pub const PAIR: Shape = of(Int, Any, &[Half, Half], T);
    pub const SELECT: Shape = of(Any, Any, &[Bool, T, T], T);
    pub const FROM_LANES: Shape = repeating(&[Lane], T);
    pub const TO_LANE: Shape = of(Any, Any, &[T], Lane);
    pub const LOAD: Shape = of(Any, Any, &[Address], T);
    pub const STORE: Shape = repeating(&[Address, T], VOID);
    pub const ANY_UPDATE: Shape = of(Any, Any, &[Address, T], T);
    pub const INT_UPDATE: Shape = of(Int, Any, &[Address, T], T);
    pub const FLOAT_UPDATE: Shape = of(Float, Any, &[Address, T], T);
    pub const EXCHANGE: Shape = of(Any, Any, &[Address, T, T], T);
    pub const PRODUCE: Shape = of(Any, Any, &[], T);
    pub const CONSUME: Shape = of(Any, Any, &[T], VOID);
    pub const NOTHING: Shape = of(Any, Any, &[], VOID);
    pub const JUMP: Shape = of(Any, Any, &[LABEL], VOID);
    pub const JUMP_ON: Shape = of(Any, Any, &[Fixed(Type::I1), LABEL], VOID);
}
