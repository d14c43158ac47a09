//! Instructions, the modifiers that each takes, and the first chip that has it.

use super::memory::Space;
use crate::require;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    Bits,
    Unsigned,
    Signed,
    Float,
    BrainFloat,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Type {
    pub kind: Kind,
    /// Of one lane.
    pub width: u32,
    pub lanes: u32,
}

impl Type {
    pub const PRED: Type = Type::of(Kind::Bits, 1);
    pub const U32: Type = Type::of(Kind::Unsigned, 32);

    pub const fn of(kind: Kind, width: u32) -> Type {
        Type { kind, width, lanes: 1 }
    }

    pub fn parse(text: &str) -> Option<Type> {
        let (scalar, lanes) = text.strip_suffix("x2").map_or((text, 1), |scalar| (scalar, 2));
        let letters = scalar.trim_end_matches(char::is_numeric);
        let kind = match letters {
            "pred" => return Some(Type::PRED),
            "b" => Kind::Bits,
            "u" => Kind::Unsigned,
            "s" => Kind::Signed,
            "f" => Kind::Float,
            "bf" => Kind::BrainFloat,
            _ => return None,
        };
        let width = scalar[letters.len()..].parse().ok().filter(|width| [8, 16, 32, 64, 128].contains(width))?;
        Some(Type { kind, width, lanes })
    }

    pub fn bits(self) -> u32 {
        self.width * self.lanes
    }

    pub fn bytes(self) -> usize {
        self.bits() as usize / 8
    }

    pub fn is_float(self) -> bool {
        matches!(self.kind, Kind::Float | Kind::BrainFloat)
    }

    pub fn mask(self) -> u128 {
        u128::MAX >> (128 - self.bits())
    }

    /// The number that a lane's bits stand for.
    pub fn extend(self, bits: u128) -> i128 {
        let (unused, top) = (128 - self.width, bits << (128 - self.width));
        if self.kind == Kind::Signed { top as i128 >> unused } else { (top >> unused) as i128 }
    }
}

#[derive(Clone, Debug)]
pub enum Operand<'a> {
    /// The index and the width.
    Register(usize, u32),
    Integer(u64),
    Float(u64, u32),
    /// A variable's address and size.
    Symbol(Space, u64, usize),
    /// The same, for one that is in the function's frame.
    Slot(Space, u64, usize),
    Address(Box<Operand<'a>>, u64),
    List(Vec<Operand<'a>>),
    Label(&'a str),
    Thread,
    Sink,
}

pub struct Instruction<'a> {
    pub text: &'a [&'a str],
    /// What the predicate must be.
    pub guard: Option<(bool, Operand<'a>)>,
    pub name: &'a str,
    modifiers: Vec<&'a str>,
    /// The first and the last type in the mnemonic.
    pub ty: Type,
    pub source: Type,
    pub operands: Vec<Operand<'a>>,
}

const ACCESS: &str =
    "volatile mmio relaxed acquire release cta cluster gpu sys global shared shared::cluster local param";

/// Names, the number of operands (none if it varies), the kinds of type and the modifiers.
const FORMS: &[(&str, usize, &str, &[&str])] = &[
    ("add sub addc subc", 3, "usf", &["cc rn ftz"]),
    ("mul", 3, "usf", &["lo hi wide rn ftz"]),
    ("mad madc", 4, "us", &["lo hi wide cc"]),
    ("fma", 4, "f", &["rn ftz"]),
    ("div", 3, "usf", &["rn approx full ftz"]),
    ("rem", 3, "us", &[]),
    ("min max", 3, "usf", &["ftz NaN"]),
    ("neg abs", 2, "sf", &["ftz"]),
    ("copysign", 3, "f", &[]),
    ("rcp sqrt rsqrt sin cos tanh ex2 lg2", 2, "f", &["rn approx ftz"]),
    ("and or xor shl", 3, "b", &[]),
    ("shr", 3, "bus", &[]),
    ("not popc clz brev", 2, "b", &[]),
    ("shf", 4, "b", &["l r wrap clamp"]),
    ("prmt", 4, "b", &[]),
    ("bfe", 4, "us", &[]),
    ("bfi lop3", 5, "b", &[]),
    ("setp", 3, "busf", &["eq ne lt le gt ge lo ls hi hs equ neu ltu leu gtu geu num nan ftz"]),
    ("selp", 4, "busf", &[]),
    ("mov", 2, "busf", &[]),
    ("cvt", 0, "usf", &["rn rni rzi rmi rpi ftz"]),
    ("cvta", 2, "u", &["to global shared shared::cluster local const param"]),
    ("ld", 2, "busf", &[ACCESS, "const nc v2 v4 v8"]),
    ("st", 2, "busf", &[ACCESS, "v2 v4 v8"]),
    ("atom red", 0, "busf", &[ACCESS, "acq_rel add exch cas and or xor min max inc dec noftz"]),
    ("fence membar", 0, "b", &["sc acq_rel acquire release cta cluster gpu gl sys"]),
    ("bra call ret exit trap brkpt", 0, "b", &["uni"]),
    ("alloca stacksave stackrestore", 0, "u", &[]),
];

impl<'a> Instruction<'a> {
    pub fn new(
        text: &'a [&'a str],
        guard: Option<(bool, Operand<'a>)>,
        mnemonic: &'a str,
        operands: Vec<Operand<'a>>,
        sm: u32,
    ) -> Result<Instruction<'a>, String> {
        let (name, parts) = mnemonic.split_once('.').unwrap_or((mnemonic, ""));
        let types: Vec<Type> = parts.split('.').filter_map(Type::parse).collect();
        let modifiers: Vec<_> =
            parts.split('.').filter(|part| !part.is_empty() && Type::parse(part).is_none()).collect();
        let lists = |words: &str, word: &str| words.split(' ').any(|listed| listed == word);
        let &(_, count, kinds, known) = FORMS.iter().find(|form| lists(form.0, name)).ok_or("no such instruction")?;
        let is_known = |modifier: &&str| known.iter().any(|words| lists(words, modifier));
        require!(modifiers.iter().all(is_known), "no such modifier");
        require!(count == 0 || count == operands.len(), "it takes {count} operands");
        let [ty, source] = [types.first(), types.last()].map(|ty| ty.copied().unwrap_or(Type::PRED));
        require!(kinds.contains(['b', 'u', 's', 'f', 'f'][ty.kind as usize]), "it does not take this type");
        let instruction = Instruction { text, guard, name, modifiers, ty, source, operands };
        require!(instruction.least_sm() <= sm, "it needs sm_{}", instruction.least_sm());
        Ok(instruction)
    }

    pub fn has(&self, modifier: &str) -> bool {
        self.modifiers.contains(&modifier)
    }

    /// The first of the modifiers that is one of `words`.
    pub fn which(&self, words: &str) -> Option<&'a str> {
        self.modifiers.iter().copied().find(|modifier| words.split(' ').any(|word| word == *modifier))
    }

    pub fn space(&self) -> Option<Space> {
        self.modifiers.iter().find_map(|modifier| Space::parse(modifier))
    }

    fn least_sm(&self) -> u32 {
        let (ty, is_atomic) = (self.ty, matches!(self.name, "atom" | "red"));
        let of_type = match (ty.kind, ty.width, self.name) {
            (Kind::BrainFloat, _, "cvt") if self.source == Type::of(Kind::Float, 32) => 80,
            (Kind::BrainFloat, _, "fma" | "min" | "max" | "neg" | "abs") => 80,
            (Kind::BrainFloat, ..) => 90,
            _ if self.source.kind == Kind::BrainFloat => {
                if ty == Type::of(Kind::Float, 32) {
                    80
                } else {
                    90
                }
            }
            (Kind::Float, 16, "cvt") if ty.lanes == 1 => 0,
            (Kind::Float, 16, "cvt" | "min" | "max") => 80,
            (_, 16, _) if is_atomic && ty.lanes == 2 => 60,
            (_, 16, _) if is_atomic => 70,
            (Kind::Float, 16, _) => 53,
            (Kind::Float, 32, _) if ty.lanes == 2 => 100,
            (Kind::Float, 64, _) if is_atomic => 60,
            (_, 16, _) if ty.lanes == 2 => 90,
            (_, 64, _) if is_atomic && self.which("and or xor min max").is_some() => 32,
            (_, 128, _) => {
                if is_atomic {
                    90
                } else {
                    70
                }
            }
            (_, _, "shf") => 32,
            (_, _, "lop3") => 50,
            (_, _, "alloca" | "stacksave" | "stackrestore") => 52,
            (_, _, "fence") => 70,
            (_, _, "tanh") => 75,
            _ => 0,
        };
        let of_modifier = |modifier: &&str| match *modifier {
            "nc" => 32,
            "cta" | "gpu" | "sys" if is_atomic => 60,
            "relaxed" | "acquire" | "release" | "acq_rel" | "mmio" => 70,
            "NaN" => 80,
            "cluster" | "shared::cluster" => 90,
            "v4" if ty.width == 64 => 100,
            "v8" => 100,
            _ => 0,
        };
        self.modifiers.iter().map(of_modifier).fold(of_type, u32::max)
    }
}
