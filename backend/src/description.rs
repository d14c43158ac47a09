//! What the generator makes of a target's `.td` files.

use isel_ir::{Graph, Intrinsics, Node, Result, Shared, Texts, Value};
use isel_nodes::{Op, Type, float_bits, fold};

use crate::typed::Gap;
use crate::{Builder, Operand, Selector};

/// One bit for each feature that holds, in the order of [`Description::features`].
pub type Features = u128;

/// Matches a node that is about to be built, and builds its replacement; `None` if no rule applies.
pub type Rules = fn(&mut Builder, &Node, &[Value]) -> Option<Result<Value>>;

pub struct Description {
    pub register_classes: &'static [RegisterClass],
    /// The register class of each legal type.
    pub class_of: fn(Type) -> Option<u8>,
    /// How messages name each feature.
    pub features: &'static [&'static str],
    /// The names of synchronisation scopes, by their numbers.
    pub scopes: &'static [&'static str],
    pub intrinsics: Intrinsics,
    /// For each intrinsic, the instruction that it is, if it needs no pattern.
    pub direct: Shared<Option<Direct>>,
    /// For each intrinsic, the opcode of that instruction.
    pub direct_opcodes: &'static [u16],
    /// The spelling of each opcode, address mode and modifier case, in pieces. A piece is a letter for the length of
    /// its text (`a` is 0, up to 16), one for the operand after that (`A` is the first, `.` is none), and the text.
    ///
    /// A spelling that starts with `!` is whole, as inline assembly is: `$0` and `${0}` are operands and `$$` is a
    /// dollar. In `${0|a|b}`, the value of a constant operand picks one of the texts.
    pub templates: Texts,
    pub gaps: &'static [Gap],
    /// Whether a pattern covers the node whatever its operands are made by.
    pub is_legal: fn(&Query, &Node, &[Value]) -> bool,
    pub rewrite: Rules,
    /// Expansions for particular types.
    pub expand: Rules,
    pub promote: Rules,
    pub split: Rules,
    /// Expansions for all types.
    pub expand_any: Rules,
    pub select: fn(&mut Selector, &Node, &[Value]) -> bool,
}

impl Description {
    /// Why the target cannot do an operation on these types, if it says.
    pub fn reason_for(&self, op: Op, types: &[Type]) -> Option<&'static str> {
        let has_type = |gap: &Gap| gap.types.is_empty() || types.iter().any(|ty| gap.types.contains(ty));
        self.gaps
            .iter()
            .find(|gap| (gap.ops.is_empty() || gap.ops.contains(&op)) && has_type(gap))
            .map(|gap| gap.reason)
    }
}

#[derive(Debug)]
pub struct RegisterClass {
    pub prefix: &'static str,
    /// The type with which the assembler declares these registers.
    pub declaration: &'static str,
    pub types: &'static [Type],
    /// The letters that name the class in inline assembly.
    pub constraints: &'static str,
}

/// An intrinsic that is one instruction, with the results and then the operands in order.
pub struct Direct {
    pub features: Features,
    /// Whether the instruction takes the node's constants.
    pub guard: fn(&Query, &Node, &[Value]) -> bool,
    pub operands: &'static [Kind],
    pub modifiers: &'static [Modifier],
}

/// Gives the case of a modifier that holds for a node.
pub type Modifier = fn(&Query, &Node) -> Option<Operand>;

/// How a value becomes an operand.
#[derive(Clone, Copy)]
pub enum Kind {
    Register,
    RegisterOrImmediate,
    Immediate,
    Symbol,
    Label,
    Text,
    /// By the best of several address modes.
    Address(fn(&mut Selector, Value) -> Operand),
}

/// What matchers ask of the code that they look at.
pub trait Matching {
    fn graph(&self) -> &Graph;

    fn features(&self) -> Features;

    #[inline]
    fn query(&self) -> Query<'_> {
        Query { graph: self.graph(), features: self.features() }
    }

    #[inline]
    fn has(&self, features: Features) -> bool {
        self.features() & features == features
    }

    #[inline]
    fn node(&self, value: Value) -> &Node {
        &self.graph()[value]
    }

    #[inline]
    fn ty(&self, value: Value) -> Type {
        self.node(value).ty
    }

    #[inline]
    fn operand(&self, value: Value, index: usize) -> Value {
        self.graph().operand(value, index)
    }

    /// Whether a constant is `number`, cut to the constant's width.
    #[inline]
    fn is_int(&self, constant: Value, number: i64) -> bool {
        self.node(constant).data == number as u64 & self.ty(constant).mask()
    }

    fn is_float(&self, constant: Value, number: f64) -> bool {
        u128::from(self.node(constant).data) == float_bits(self.ty(constant), number)
    }

    /// A constant with its sign extended.
    #[inline]
    fn signed(&self, constant: Value) -> u64 {
        self.ty(constant).signed(self.node(constant).data) as u64
    }
}

/// A graph, seen with some set of features.
pub struct Query<'a> {
    pub graph: &'a Graph,
    pub features: Features,
}

impl Matching for Query<'_> {
    #[inline]
    fn graph(&self) -> &Graph {
        self.graph
    }

    #[inline]
    fn features(&self) -> Features {
        self.features
    }
}

/// A node of a guard, on 64-bit numbers. An undefined result is zero.
pub fn evaluate<const N: usize>(op: Op, operands: [u64; N]) -> u64 {
    fold(op, Type::I64, &operands.map(|bits| (Type::I64, bits))).unwrap_or(0)
}
