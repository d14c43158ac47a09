use std::fmt;

/// A type in one word. Scalars and vectors describe themselves; a composite is an index into a module's table.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Default)]
pub struct Type(u32);

// From the top: three bits of kind, thirteen of width or address space, sixteen of lanes (none for a scalar).
const KIND_SHIFT: u32 = 29;
const WIDTH_SHIFT: u32 = 16;
const LANE_MASK: u32 = 0xffff;
const WIDTH_MASK: u32 = 0x1fff;

const MARKER: u32 = 0;
const INT: u32 = 1;
const FLOAT: u32 = 2;
const BRAIN_FLOAT: u32 = 3;
const POINTER: u32 = 4;
const COMPOSITE: u32 = 5;

impl Type {
    pub const MAX_INT_BITS: u32 = 4096;
    pub const MAX_LANES: u32 = LANE_MASK;
    pub const MAX_ADDRESS_SPACE: u32 = WIDTH_MASK;

    pub const VOID: Type = Type::new(MARKER, 0);
    pub const LABEL: Type = Type::new(MARKER, 1);
    pub const METADATA: Type = Type::new(MARKER, 2);
    pub const TOKEN: Type = Type::new(MARKER, 3);
    /// 128 bits in one register, which can be moved and nothing else. No input has this type.
    pub const B128: Type = Type::new(MARKER, 128);
    pub const I1: Type = Type::int(1);
    pub const I8: Type = Type::int(8);
    pub const I16: Type = Type::int(16);
    pub const I32: Type = Type::int(32);
    pub const I64: Type = Type::int(64);
    pub const I128: Type = Type::int(128);
    pub const F16: Type = Type::new(FLOAT, 16);
    pub const BF16: Type = Type::new(BRAIN_FLOAT, 16);
    pub const F32: Type = Type::new(FLOAT, 32);
    pub const F64: Type = Type::new(FLOAT, 64);
    pub const F128: Type = Type::new(FLOAT, 128);
    pub const V2I8: Type = Type::I8.vector(2);
    pub const V4I8: Type = Type::I8.vector(4);
    pub const V2I16: Type = Type::I16.vector(2);
    pub const V4I16: Type = Type::I16.vector(4);
    pub const V2I32: Type = Type::I32.vector(2);
    pub const V4I32: Type = Type::I32.vector(4);
    pub const V2F16: Type = Type::F16.vector(2);
    pub const V2BF16: Type = Type::BF16.vector(2);
    pub const V2F32: Type = Type::F32.vector(2);
    pub const V4F32: Type = Type::F32.vector(4);
    pub const PTR: Type = Type::pointer(0);

    /// The types that a description can name. Each has a constant above, spelled as its name in capitals.
    pub const NAMED: &[Type] = &[
        Type::I1,
        Type::I8,
        Type::I16,
        Type::I32,
        Type::I64,
        Type::I128,
        Type::B128,
        Type::F16,
        Type::BF16,
        Type::F32,
        Type::F64,
        Type::F128,
        Type::V2I8,
        Type::V4I8,
        Type::V2I16,
        Type::V4I16,
        Type::V2I32,
        Type::V4I32,
        Type::V2F16,
        Type::V2BF16,
        Type::V2F32,
        Type::V4F32,
    ];

    const fn new(kind: u32, width: u32) -> Type {
        Type(kind << KIND_SHIFT | (width & WIDTH_MASK) << WIDTH_SHIFT)
    }

    pub const fn int(bits: u32) -> Type {
        Type::new(INT, bits)
    }

    pub const fn pointer(space: u32) -> Type {
        Type::new(POINTER, space)
    }

    pub const fn composite(index: usize) -> Type {
        Type(COMPOSITE << KIND_SHIFT | index as u32)
    }

    /// A vector of this type's element; no lanes give the scalar.
    pub const fn vector(self, lanes: u32) -> Type {
        Type(self.0 & !LANE_MASK | lanes)
    }

    const fn kind(self) -> u32 {
        self.0 >> KIND_SHIFT
    }

    pub const fn composite_index(self) -> Option<usize> {
        if self.is_composite() { Some((self.0 & ((1 << KIND_SHIFT) - 1)) as usize) } else { None }
    }

    pub const fn is_composite(self) -> bool {
        self.kind() == COMPOSITE
    }

    /// Whether this is a number, a pointer or a vector of those.
    pub const fn is_primitive(self) -> bool {
        self.kind() != MARKER && self.kind() != COMPOSITE
    }

    /// The number of lanes; none for anything but a vector.
    pub const fn lanes(self) -> u32 {
        if self.is_composite() { 0 } else { self.0 & LANE_MASK }
    }

    pub const fn is_vector(self) -> bool {
        self.lanes() != 0
    }

    /// A vector's lane type, or else the type itself.
    pub const fn element(self) -> Type {
        if self.is_composite() { self } else { self.vector(0) }
    }

    pub const fn is_int(self) -> bool {
        self.kind() == INT && !self.is_vector()
    }

    pub const fn is_float(self) -> bool {
        matches!(self.kind(), FLOAT | BRAIN_FLOAT) && !self.is_vector()
    }

    pub const fn is_pointer(self) -> bool {
        self.kind() == POINTER && !self.is_vector()
    }

    /// The address space of a pointer or a vector of pointers.
    pub const fn space(self) -> u32 {
        self.0 >> WIDTH_SHIFT & WIDTH_MASK
    }

    /// The width of a number or of a vector of numbers.
    pub const fn bits(self) -> u32 {
        let width = self.0 >> WIDTH_SHIFT & WIDTH_MASK;
        if self.is_vector() { width * self.lanes() } else { width }
    }

    /// The integer of the same width, which must be at most [`Type::MAX_INT_BITS`].
    pub const fn as_int(self) -> Type {
        Type::int(self.bits())
    }

    pub const fn half(self) -> Type {
        Type::int(self.bits() / 2)
    }

    pub const fn double(self) -> Type {
        Type::int(self.bits() * 2)
    }

    /// The width of a float's fraction field.
    pub const fn fraction_bits(self) -> u32 {
        match self {
            Type::BF16 => 7,
            Type::F16 => 10,
            Type::F32 => 23,
            Type::F64 => 52,
            _ => 112,
        }
    }

    /// The bits of a `u64` that a value of this type uses.
    pub const fn mask(self) -> u64 {
        if self.bits() >= 64 { u64::MAX } else { (1 << self.bits()) - 1 }
    }

    /// Reads `bits` as a signed number of this width.
    pub const fn signed(self, bits: u64) -> i64 {
        let unused = 64u32.saturating_sub(self.bits()) % 64;
        (bits << unused) as i64 >> unused
    }
}

/// The short spelling of descriptions and of intrinsic names: `i32`, `v2f16`, `p3`.
impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_vector() {
            write!(f, "v{}", self.lanes())?;
        }
        let width = self.element().bits();
        match self.kind() {
            INT => write!(f, "i{width}"),
            FLOAT => write!(f, "f{width}"),
            BRAIN_FLOAT => write!(f, "bf{width}"),
            POINTER => write!(f, "p{width}"),
            _ => write!(f, "{self}"),
        }
    }
}

/// LLVM's spelling.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match *self {
            Type::VOID => "void",
            Type::LABEL => "label",
            Type::METADATA => "metadata",
            Type::TOKEN => "token",
            Type::B128 => "b128",
            Type::F16 => "half",
            Type::BF16 => "bfloat",
            Type::F32 => "float",
            Type::F64 => "double",
            Type::F128 => "fp128",
            Type::PTR => "ptr",
            ty if ty.is_vector() => return write!(f, "<{} x {}>", ty.lanes(), ty.element()),
            ty if ty.is_int() => return write!(f, "i{}", ty.bits()),
            ty if ty.is_pointer() => return write!(f, "ptr addrspace({})", ty.space()),
            _ => "an aggregate",
        })
    }
}
