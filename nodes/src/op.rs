//! The table of generic nodes.

use crate::Signature;
use crate::signature::shapes::*;

/// What a node does besides giving a result, which decides whether it may be merged, moved or dropped.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Effect {
    /// May be numbered, folded into a user or dropped.
    Pure,
    /// Stays in its place, but is dropped when unused.
    Reads,
    /// Stays in its place.
    Writes,
    /// Stays in its place, and involves other threads.
    Convergent,
}

/// The facts about one operation.
#[derive(Debug)]
pub struct Info {
    /// The name in descriptions and messages.
    pub name: &'static str,
    pub signature: Option<Signature>,
    pub effect: Effect,
    /// Whether the first two operands may change places.
    pub commutative: bool,
}

macro_rules! nodes {
    ($($(#[$doc:meta])* $op:ident $name:literal $shape:ident $effect:ident $($commutes:ident)?,)*) => {
        /// A generic operation. Where nothing else is said, it means what LLVM's of the same name means.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
        pub enum Op {
            $($(#[$doc])* $op,)*
        }

        impl Op {
            pub const ALL: &[Op] = &[$(Op::$op),*];
        }

        static INFO: [Info; Op::ALL.len()] = [$(Info {
            name: $name,
            signature: $shape,
            effect: Effect::$effect,
            commutative: !stringify!($($commutes)?).is_empty(),
        }),*];
    };
}

nodes! {
    /// Does nothing; takes the place of a node that was replaced.
    Nop "nop" IRREGULAR Pure,
    /// A constant of at most 64 bits, held in the data word.
    Const "const" IRREGULAR Pure,
    /// A wide number or a byte array, held as little-endian bytes. Also text for the printer.
    Bytes "bytes" IRREGULAR Pure,
    /// All bits clear, in any type. With the `UNDEFINED` flag, `undef` or `poison`.
    Zero "zeroinitializer" IRREGULAR Pure,
    /// A value given by its parts: fields, lanes, or what stands for it in registers.
    Parts "parts" IRREGULAR Pure,
    Splat "splat" IRREGULAR Pure,
    /// The address of a global, a stack slot or a name of the target's.
    Symbol "symbol" IRREGULAR Pure,
    /// The start of the block whose index is in the data word.
    Label "label" IRREGULAR Pure,
    Argument "argument" IRREGULAR Reads,
    /// A value that has been used but not yet defined.
    Forward "forward" IRREGULAR Pure,

    Add "add" INT_2 Pure commutes,
    Sub "sub" INT_2 Pure,
    Mul "mul" INT_2 Pure commutes,
    /// The upper half of the unsigned product.
    MulHiU "mulhu" INT_2 Pure commutes,
    /// The upper half of the signed product.
    MulHiS "mulhs" INT_2 Pure commutes,
    UDiv "udiv" INT_2 Pure,
    SDiv "sdiv" INT_2 Pure,
    URem "urem" INT_2 Pure,
    SRem "srem" INT_2 Pure,
    And "and" INT_2 Pure commutes,
    Or "or" INT_2 Pure commutes,
    Xor "xor" INT_2 Pure commutes,
    Shl "shl" SHIFT Pure,
    Srl "srl" SHIFT Pure,
    Sra "sra" SHIFT Pure,
    Fshl "fshl" INT_3 Pure,
    Fshr "fshr" INT_3 Pure,
    SMin "smin" INT_2 Pure commutes,
    SMax "smax" INT_2 Pure commutes,
    UMin "umin" INT_2 Pure commutes,
    UMax "umax" INT_2 Pure commutes,
    /// The most negative number gives itself.
    Abs "abs" INT_1 Pure,
    Ctpop "ctpop" INT_1 Pure,
    /// Zero gives the width.
    Ctlz "ctlz" INT_1 Pure,
    /// Zero gives the width.
    Cttz "cttz" INT_1 Pure,
    BitReverse "bitreverse" INT_1 Pure,
    Bswap "bswap" INT_1 Pure,
    UAddSat "uaddsat" INT_2 Pure commutes,
    SAddSat "saddsat" INT_2 Pure commutes,
    USubSat "usubsat" INT_2 Pure,
    SSubSat "ssubsat" INT_2 Pure,
    UShlSat "ushlsat" SHIFT Pure,
    SShlSat "sshlsat" SHIFT Pure,
    /// Whether the operation overflows; likewise the next five.
    UAddO "uaddo" INT_TEST Pure commutes,
    SAddO "saddo" INT_TEST Pure commutes,
    USubO "usubo" INT_TEST Pure,
    SSubO "ssubo" INT_TEST Pure,
    UMulO "umulo" INT_TEST Pure commutes,
    SMulO "smulo" INT_TEST Pure commutes,
    UCmp "ucmp" THREE_WAY Pure,
    SCmp "scmp" THREE_WAY Pure,

    SetEq "seteq" INT_TEST Pure commutes,
    SetNe "setne" INT_TEST Pure commutes,
    SetUlt "setult" INT_TEST Pure,
    SetUle "setule" INT_TEST Pure,
    SetUgt "setugt" INT_TEST Pure,
    SetUge "setuge" INT_TEST Pure,
    SetSlt "setslt" INT_TEST Pure,
    SetSle "setsle" INT_TEST Pure,
    SetSgt "setsgt" INT_TEST Pure,
    SetSge "setsge" INT_TEST Pure,
    FSetOeq "fsetoeq" FLOAT_TEST Pure commutes,
    FSetOne "fsetone" FLOAT_TEST Pure commutes,
    FSetOlt "fsetolt" FLOAT_TEST Pure,
    FSetOle "fsetole" FLOAT_TEST Pure,
    FSetOgt "fsetogt" FLOAT_TEST Pure,
    FSetOge "fsetoge" FLOAT_TEST Pure,
    FSetOrd "fsetord" FLOAT_TEST Pure commutes,
    FSetUeq "fsetueq" FLOAT_TEST Pure commutes,
    FSetUne "fsetune" FLOAT_TEST Pure commutes,
    FSetUlt "fsetult" FLOAT_TEST Pure,
    FSetUle "fsetule" FLOAT_TEST Pure,
    FSetUgt "fsetugt" FLOAT_TEST Pure,
    FSetUge "fsetuge" FLOAT_TEST Pure,
    FSetUno "fsetuno" FLOAT_TEST Pure commutes,

    FAdd "fadd" FLOAT_2 Pure commutes,
    FSub "fsub" FLOAT_2 Pure,
    FMul "fmul" FLOAT_2 Pure commutes,
    FDiv "fdiv" FLOAT_2 Pure,
    FRem "frem" FLOAT_2 Pure,
    FNeg "fneg" FLOAT_1 Pure,
    FAbs "fabs" FLOAT_1 Pure,
    CopySign "copysign" FLOAT_2 Pure,
    Fma "fma" FLOAT_3 Pure commutes,
    FMulAdd "fmuladd" FLOAT_3 Pure commutes,
    Sqrt "fsqrt" FLOAT_1 Pure,
    Floor "ffloor" FLOAT_1 Pure,
    Ceil "fceil" FLOAT_1 Pure,
    FTrunc "ftrunc" FLOAT_1 Pure,
    /// To the nearest integer, ties to even.
    Rint "frint" FLOAT_1 Pure,
    /// To the nearest integer, ties away from zero.
    Round "fround" FLOAT_1 Pure,
    /// Gives the other operand for a NaN, and takes -0 as less than +0.
    MinNum "fminnum" FLOAT_2 Pure commutes,
    MaxNum "fmaxnum" FLOAT_2 Pure commutes,
    Minimum "fminimum" FLOAT_2 Pure commutes,
    Maximum "fmaximum" FLOAT_2 Pure commutes,
    Sin "fsin" FLOAT_1 Pure,
    Cos "fcos" FLOAT_1 Pure,
    Tanh "ftanh" FLOAT_1 Pure,
    Exp2 "fexp2" FLOAT_1 Pure,
    Log2 "flog2" FLOAT_1 Pure,
    Canonicalize "fcanonicalize" FLOAT_1 Pure,
    Ldexp "fldexp" FLOAT_BY_INT Pure,
    Powi "fpowi" FLOAT_BY_INT Pure,
    /// The first result of `frexp`.
    Significand "fsignificand" FLOAT_1 Pure,
    /// The second result of `frexp`.
    Exponent "fexponent" FLOAT_MEASURE Pure,
    /// The first result of `modf`.
    Fraction "ffraction" FLOAT_1 Pure,
    Exp "fexp" FLOAT_1 Pure,
    Exp10 "fexp10" FLOAT_1 Pure,
    Log "flog" FLOAT_1 Pure,
    Log10 "flog10" FLOAT_1 Pure,
    Pow "fpow" FLOAT_2 Pure,
    IsFpClass "is_fpclass" FLOAT_CLASS Pure,

    Trunc "trunc" INT_TO_INT Pure,
    ZExt "zext" INT_TO_INT Pure,
    SExt "sext" INT_TO_INT Pure,
    /// An extension whose new bits may be anything.
    AnyExt "anyext" INT_TO_INT Pure,
    FpExt "fpext" FLOAT_TO_FLOAT Pure,
    FpTrunc "fptrunc" FLOAT_TO_FLOAT Pure,
    FpToSi "fptosi" FLOAT_TO_INT Pure,
    FpToUi "fptoui" FLOAT_TO_INT Pure,
    FpToSiSat "fptosi_sat" FLOAT_TO_INT Pure,
    FpToUiSat "fptoui_sat" FLOAT_TO_INT Pure,
    SiToFp "sitofp" INT_TO_FLOAT Pure,
    UiToFp "uitofp" INT_TO_FLOAT Pure,
    Bitcast "bitcast" ANY_TO_ANY Pure,
    PtrToInt "ptrtoint" IRREGULAR Pure,
    IntToPtr "inttoptr" IRREGULAR Pure,
    /// Makes a generic address of one in the node's `space`.
    ToGeneric "to_generic" ANY_TO_ANY Pure,
    /// Makes an address in the node's `space` of a generic one.
    FromGeneric "from_generic" ANY_TO_ANY Pure,
    /// The generic address in the second operand, which is also the first operand in the node's `space`.
    KnownSpace "known_space" IRREGULAR Pure,
    AddrSpaceCast "addrspacecast" IRREGULAR Pure,
    /// The low half of an integer.
    Lo "lo" HALF Pure,
    /// The high half of an integer.
    Hi "hi" HALF Pure,
    /// An integer from its low and high halves.
    Pair "pair" PAIR Pure,

    Select "select" SELECT Pure,
    Freeze "freeze" IRREGULAR Pure,
    /// A move between registers, or of a constant or symbol into one.
    Copy "copy" ANY_1 Pure,
    BuildVector "build_vector" FROM_LANES Pure,
    /// The lane whose index is the node's `lane`.
    ExtractLane "extract_lane" TO_LANE Pure,
    ExtractElement "extractelement" IRREGULAR Pure,
    InsertElement "insertelement" IRREGULAR Pure,
    Shuffle "shufflevector" IRREGULAR Pure,
    /// Combines its operands' lanes in order, by the operation in the data word.
    Reduce "reduce" IRREGULAR Pure,
    /// The operands are the aggregate and then constant indices.
    ExtractValue "extractvalue" IRREGULAR Pure,
    /// The operands are the aggregate, the new field and then constant indices.
    InsertValue "insertvalue" IRREGULAR Pure,
    /// The first operand is a `Zero` of the type that is indexed.
    Gep "getelementptr" IRREGULAR Pure,

    /// The operands are a `Zero` of the type that is allocated, and the count.
    Alloca "alloca" IRREGULAR Reads,
    /// Takes as many bytes from the stack as its operand says, aligned to the node's `align`.
    DynamicAlloca "dynamic_alloca" ANY_1 Writes,
    StackSave "stacksave" PRODUCE Writes,
    StackRestore "stackrestore" CONSUME Writes,
    /// One of fewer bytes than its register has clears the rest, unless it is `FOR_SEXT`.
    Load "load" LOAD Reads,
    Store "store" STORE Writes,
    Fence "fence" NOTHING Writes,
    /// Takes the expected and the new value, and gives the old one.
    CmpXchg "cmpxchg" EXCHANGE Writes,
    AtomicXchg "atomic_xchg" ANY_UPDATE Writes,
    AtomicAdd "atomic_add" INT_UPDATE Writes,
    AtomicSub "atomic_sub" INT_UPDATE Writes,
    AtomicAnd "atomic_and" INT_UPDATE Writes,
    AtomicNand "atomic_nand" INT_UPDATE Writes,
    AtomicOr "atomic_or" INT_UPDATE Writes,
    AtomicXor "atomic_xor" INT_UPDATE Writes,
    AtomicSMin "atomic_smin" INT_UPDATE Writes,
    AtomicSMax "atomic_smax" INT_UPDATE Writes,
    AtomicUMin "atomic_umin" INT_UPDATE Writes,
    AtomicUMax "atomic_umax" INT_UPDATE Writes,
    AtomicInc "atomic_uinc_wrap" INT_UPDATE Writes,
    AtomicDec "atomic_udec_wrap" INT_UPDATE Writes,
    AtomicSubCond "atomic_usub_cond" INT_UPDATE Writes,
    AtomicSubSat "atomic_usub_sat" INT_UPDATE Writes,
    AtomicFAdd "atomic_fadd" FLOAT_UPDATE Writes,
    AtomicFSub "atomic_fsub" FLOAT_UPDATE Writes,
    AtomicFMin "atomic_fmin" FLOAT_UPDATE Writes,
    AtomicFMax "atomic_fmax" FLOAT_UPDATE Writes,
    AtomicFMinimum "atomic_fminimum" FLOAT_UPDATE Writes,
    AtomicFMaximum "atomic_fmaximum" FLOAT_UPDATE Writes,
    /// The data word holds the destination's alignment, and above it the source's.
    Memcpy "memcpy" IRREGULAR Writes,
    Memmove "memmove" IRREGULAR Writes,
    Memset "memset" IRREGULAR Writes,
    /// The operands are the address or one for each lane, the mask and the value of lanes that are off.
    MaskedLoad "masked_load" IRREGULAR Reads,
    /// The operands are the value, the address and the mask.
    MaskedStore "masked_store" IRREGULAR Writes,
    /// Like the two above, but the lanes that are on are next to each other in memory.
    ExpandLoad "expand_load" IRREGULAR Reads,
    CompressStore "compress_store" IRREGULAR Writes,
    VaStart "va_start" IRREGULAR Writes,
    VaCopy "va_copy" IRREGULAR Writes,
    VaArg "va_arg" IRREGULAR Writes,

    /// In the input, the operands are pairs of a value and a label.
    Phi "phi" IRREGULAR Reads,
    /// One result of the node with several that it follows.
    Result "result" IRREGULAR Reads,
    /// The operands are the callee and then the arguments.
    Call "call" IRREGULAR Writes,
    /// In the input, the operands are the text, the constraints and then the arguments.
    InlineAsm "asm" IRREGULAR Reads,
    /// An operation that the target declares; the data word is its index.
    Intrinsic "intrinsic" IRREGULAR Pure,
    /// An intrinsic that nobody declares, which is an error only if it can be reached. The first operand is its name.
    UnknownIntrinsic "unknown_intrinsic" IRREGULAR Writes,
    Trap "trap" NOTHING Writes,
    DebugTrap "debugtrap" NOTHING Writes,
    /// Jumps if its condition holds, and else goes on.
    BrIf "br_if" JUMP_ON Writes,
    BrUnless "br_unless" JUMP_ON Writes,

    Br "br" JUMP Writes,
    /// The operands are the condition and the labels for true and false.
    BrCond "br_cond" IRREGULAR Writes,
    /// The operands are the value, the default label and then pairs of a constant and a label.
    Switch "switch" IRREGULAR Writes,
    /// In the input, the operand, if any, is the function's result.
    Ret "ret" NOTHING Writes,
    Unreachable "unreachable" NOTHING Writes,
}

impl Op {
    #[inline]
    pub fn info(self) -> &'static Info {
        &INFO[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.info().name
    }

    pub fn is_terminator(self) -> bool {
        self >= Op::Br
    }

    pub fn is_compare(self) -> bool {
        (Op::SetEq..=Op::FSetUno).contains(&self)
    }

    /// Whether this is one of the `atomicrmw` operations.
    pub fn is_atomic_update(self) -> bool {
        (Op::AtomicXchg..=Op::AtomicFMaximum).contains(&self)
    }

    /// Whether the node's data word is an [`Access`](crate::Access) to the address in its first operand.
    pub fn is_access(self) -> bool {
        matches!(self, Op::Load | Op::Store | Op::CmpXchg) || self.is_atomic_update()
    }

    /// Whether a description may give the node any number of operands, which group from the left.
    pub fn is_associative(self) -> bool {
        matches!(self, Op::Add | Op::Mul | Op::And | Op::Or | Op::Xor)
    }
}
