//! What the names that start with `llvm.` stand for.

use isel_nodes::{Effect, Op, Type};

use crate::lanes::Arrangement;
use crate::{Shared, Texts};

/// The operations that a target declares. Several may share a name if their types differ.
#[derive(Clone, Copy, Debug)]
pub struct Intrinsics {
    /// Sorted; each is what follows `llvm.`, with or without the types that end it.
    /// A node that the input cannot name has an empty one.
    pub names: Texts,
    pub signatures: &'static Shared<Intrinsic>,
}

impl Default for Intrinsics {
    fn default() -> Intrinsics {
        Intrinsics { names: Texts::default(), signatures: &Shared { distinct: &[], rows: &[] } }
    }
}

impl std::ops::Index<usize> for Intrinsics {
    type Output = Intrinsic;

    #[inline]
    fn index(&self, index: usize) -> &Intrinsic {
        &self.signatures[index]
    }
}

impl Intrinsics {
    /// The one at `first`, and those after it that have its name.
    pub(crate) fn overloads(self, first: usize) -> impl Iterator<Item = usize> {
        (first..self.names.count()).take_while(move |&at| at == first || self.names[at] == self.names[first])
    }
}

#[derive(Debug)]
pub struct Intrinsic {
    pub results: &'static [Type],
    pub operands: &'static [Type],
    /// One bit for each operand that must be a constant.
    pub constants: u64,
    pub effect: Effect,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Builtin {
    /// A node that takes the first so many arguments. The others are only hints.
    Node(Op, usize),
    /// Two operations on the same arguments, such as a sum and the test for its overflow.
    WithOverflow(Op, Op),
    /// Rounds a float by this operation, and gives an integer.
    Rounded(Op),
    PointerMask,
    Lanes(Arrangement),
    /// `objectsize`, which may always say that it does not know.
    UnknownSize,
    Reduce(Op),
    /// Gives its first argument.
    Identity,
    /// Gives a constant with all bits clear or all set.
    Constant(bool),
    Ignored,
    /// Reads a half that is held in an `i16`, or writes one.
    FromHalf,
    ToHalf,
    /// The first of the target's intrinsics that has the name.
    Target(usize),
    Unknown,
}

pub(crate) fn recognise(name: &[u8], intrinsics: Intrinsics) -> Builtin {
    let mut name = str::from_utf8(name).ok().and_then(|name| name.strip_prefix("llvm.")).unwrap_or_default();
    while !name.is_empty() {
        if let Some(index) = intrinsics.names.find(name) {
            return Builtin::Target(index);
        } else if let Some(builtin) = generic(name) {
            return builtin;
        }
        name = name.rsplit_once('.').filter(|(_, suffix)| is_type_suffix(suffix)).map_or("", |(stem, _)| stem);
    }
    Builtin::Unknown
}

fn is_type_suffix(suffix: &str) -> bool {
    let number = suffix.strip_prefix("bf").or(suffix.strip_prefix(['i', 'f', 'p', 'v']));
    number.is_some_and(|number| number.starts_with(|first: char| first.is_ascii_digit()))
}

fn generic(name: &str) -> Option<Builtin> {
    // The vector intrinsics were once experimental.
    let is_promoted = |stem: &&str| stem.starts_with("vector.") || *stem == "stepvector";
    let name = name.strip_prefix("experimental.").filter(is_promoted).unwrap_or(name);
    if let Some(operation) = name.strip_prefix("vector.reduce.") {
        let operation = operation.trim_start_matches("v2.");
        return Some(Builtin::Reduce(match operation {
            "fmin" => Op::MinNum,
            "fmax" => Op::MaxNum,
            "add" | "mul" | "and" | "or" | "xor" | "smin" | "smax" | "umin" | "umax" | "fadd" | "fmul" | "fminimum"
            | "fmaximum" => *Op::ALL.iter().find(|op| op.name() == operation)?,
            _ => return None,
        }));
    }
    let regular = |op: Op| Builtin::Node(op, op.info().signature.map_or(0, |signature| signature.operands.len()));
    Some(match name {
        "abs" => regular(Op::Abs),
        "smin" => regular(Op::SMin),
        "smax" => regular(Op::SMax),
        "umin" => regular(Op::UMin),
        "umax" => regular(Op::UMax),
        "scmp" => regular(Op::SCmp),
        "ucmp" => regular(Op::UCmp),
        "ctpop" => regular(Op::Ctpop),
        "ctlz" => regular(Op::Ctlz),
        "cttz" => regular(Op::Cttz),
        "bitreverse" => regular(Op::BitReverse),
        "bswap" => regular(Op::Bswap),
        "fshl" => regular(Op::Fshl),
        "fshr" => regular(Op::Fshr),
        "uadd.sat" => regular(Op::UAddSat),
        "sadd.sat" => regular(Op::SAddSat),
        "usub.sat" => regular(Op::USubSat),
        "ssub.sat" => regular(Op::SSubSat),
        "ushl.sat" => regular(Op::UShlSat),
        "sshl.sat" => regular(Op::SShlSat),
        "uadd.with.overflow" => Builtin::WithOverflow(Op::Add, Op::UAddO),
        "sadd.with.overflow" => Builtin::WithOverflow(Op::Add, Op::SAddO),
        "usub.with.overflow" => Builtin::WithOverflow(Op::Sub, Op::USubO),
        "ssub.with.overflow" => Builtin::WithOverflow(Op::Sub, Op::SSubO),
        "umul.with.overflow" => Builtin::WithOverflow(Op::Mul, Op::UMulO),
        "smul.with.overflow" => Builtin::WithOverflow(Op::Mul, Op::SMulO),
        "fabs" => regular(Op::FAbs),
        "copysign" => regular(Op::CopySign),
        "fma" => regular(Op::Fma),
        "fmuladd" => regular(Op::FMulAdd),
        "sqrt" => regular(Op::Sqrt),
        "floor" => regular(Op::Floor),
        "ceil" => regular(Op::Ceil),
        "trunc" => regular(Op::FTrunc),
        "rint" | "nearbyint" | "roundeven" => regular(Op::Rint),
        "round" => regular(Op::Round),
        "minnum" | "minimumnum" => regular(Op::MinNum),
        "maxnum" | "maximumnum" => regular(Op::MaxNum),
        "minimum" => regular(Op::Minimum),
        "maximum" => regular(Op::Maximum),
        "sin" => regular(Op::Sin),
        "cos" => regular(Op::Cos),
        "tanh" => regular(Op::Tanh),
        "exp2" => regular(Op::Exp2),
        "log2" => regular(Op::Log2),
        "canonicalize" => regular(Op::Canonicalize),
        "ldexp" => regular(Op::Ldexp),
        "powi" => regular(Op::Powi),
        "frexp" => Builtin::WithOverflow(Op::Significand, Op::Exponent),
        "modf" => Builtin::WithOverflow(Op::Fraction, Op::FTrunc),
        "lround" | "llround" => Builtin::Rounded(Op::Round),
        "lrint" | "llrint" => Builtin::Rounded(Op::Rint),
        "ptrmask" => Builtin::PointerMask,
        "exp" => regular(Op::Exp),
        "exp10" => regular(Op::Exp10),
        "log" => regular(Op::Log),
        "log10" => regular(Op::Log10),
        "pow" => regular(Op::Pow),
        "is.fpclass" => regular(Op::IsFpClass),
        "fptosi.sat" => regular(Op::FpToSiSat),
        "fptoui.sat" => regular(Op::FpToUiSat),
        "convert.from.fp16" => Builtin::FromHalf,
        "convert.to.fp16" => Builtin::ToHalf,
        "trap" | "ubsantrap" => regular(Op::Trap),
        "debugtrap" => regular(Op::DebugTrap),
        "stacksave" => regular(Op::StackSave),
        "stackrestore" => regular(Op::StackRestore),
        "memcpy" | "memcpy.inline" => Builtin::Node(Op::Memcpy, 3),
        "memmove" => Builtin::Node(Op::Memmove, 3),
        "memset" | "memset.inline" => Builtin::Node(Op::Memset, 3),
        "masked.load" | "masked.gather" => Builtin::Node(Op::MaskedLoad, 3),
        "masked.store" | "masked.scatter" => Builtin::Node(Op::MaskedStore, 3),
        "masked.expandload" => Builtin::Node(Op::ExpandLoad, 3),
        "masked.compressstore" => Builtin::Node(Op::CompressStore, 3),
        "stepvector" => Builtin::Lanes(Arrangement::Steps),
        "vector.reverse" => Builtin::Lanes(Arrangement::Reverse),
        "vector.extract" => Builtin::Lanes(Arrangement::Extract),
        "vector.insert" => Builtin::Lanes(Arrangement::Insert),
        "vector.splice" => Builtin::Lanes(Arrangement::Splice),
        "vector.interleave2" | "vector.interleave3" | "vector.interleave4" => Builtin::Lanes(Arrangement::Interleave),
        "vector.deinterleave2" | "vector.deinterleave3" | "vector.deinterleave4" => {
            Builtin::Lanes(Arrangement::Deinterleave)
        }
        "objectsize" => Builtin::UnknownSize,
        "va_start" => Builtin::Node(Op::VaStart, 1),
        "va_copy" => Builtin::Node(Op::VaCopy, 2),
        "expect"
        | "expect.with.probability"
        | "ssa.copy"
        | "annotation"
        | "ptr.annotation"
        | "arithmetic.fence"
        | "launder.invariant.group"
        | "strip.invariant.group" => Builtin::Identity,
        "is.constant"
        | "invariant.start"
        | "frameaddress"
        | "returnaddress"
        | "experimental.convergence.entry"
        | "experimental.convergence.anchor"
        | "experimental.convergence.loop" => Builtin::Constant(false),
        "allow.runtime.check" | "allow.ubsan.check" => Builtin::Constant(true),
        "assume"
        | "donothing"
        | "sideeffect"
        | "lifetime.start"
        | "lifetime.end"
        | "invariant.end"
        | "va_end"
        | "prefetch"
        | "var.annotation"
        | "fake.use"
        | "pseudoprobe"
        | "experimental.noalias.scope.decl"
        | "dbg.declare"
        | "dbg.value"
        | "dbg.label"
        | "dbg.assign"
        | "dbg.addr" => Builtin::Ignored,
        _ => return None,
    })
}
