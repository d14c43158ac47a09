//! What a target says in Rust: its ABI.

use isel_ir::{Body, Function, Parameter, Prototype, Result, Value};

use crate::{Builder, Description, Features, MathLibrary, Syntax, Usage};

/// A call whose operands have been lowered.
pub struct Call<'a> {
    /// The global that is called by name, if any.
    pub global: Option<usize>,
    pub callee: Value,
    pub prototype: Prototype<'a>,
    /// The types of the variable arguments.
    pub rest: &'a [Parameter],
    /// The fixed arguments and then the variable ones.
    pub arguments: &'a [Value],
}

/// A target that is set up for one module. Its methods build generic nodes, never instructions.
pub trait Target {
    fn description(&self) -> &'static Description;

    /// The chip and whatever else decides the features, for messages.
    fn chip(&self) -> String;

    fn features(&self, function: &Function) -> Features;

    /// The address space of the stack. Only its own thread sees it, so atomic accesses there are plain ones.
    fn stack_space(&self) -> u32;

    /// How a trace spells operands, if the target prints its code as it is selected.
    fn syntax(&self) -> Option<&dyn Syntax> {
        None
    }

    fn is_kernel(&self, _global: usize) -> bool {
        false
    }

    /// The space that a kernel's generic pointers point into, where every address survives a cast to a generic one.
    fn flat_space(&self) -> Option<u32> {
        None
    }

    /// The space in which a `byval` argument can be read without a copy.
    fn parameter_space(&self) -> Option<u32> {
        None
    }

    /// Whether addresses in two different spaces can name the same memory.
    fn may_share(&self, _space: u32, _other: u32) -> bool {
        true
    }

    /// Whether every address can be cast to space 0. If not, spaces that share memory also share its addresses.
    fn has_generic_space(&self) -> bool {
        false
    }

    /// The alignment that one access of several values needs, if they take `bytes` bytes in all.
    fn run_alignment(&self, bytes: u64) -> u64 {
        bytes
    }

    /// The target's node, if it has one, that makes a word of any four bytes of two others. Each hexadecimal digit of
    /// its third operand picks one. With that, vectors of bytes can be loaded and stored as words.
    fn byte_permutation(&self) -> Option<usize> {
        None
    }

    /// Whether the assembler allocates the registers. Then one may be written often, and a move may follow a branch.
    fn has_virtual_registers(&self) -> bool {
        false
    }

    /// Whether every object in a space is smaller than 1 GiB.
    fn is_small_space(&self, _space: u32) -> bool {
        false
    }

    /// Whether functions can be called. If not, every call that can be is inlined.
    fn has_calls(&self) -> bool {
        true
    }

    /// Whether the callee's code means the same inside the caller.
    fn can_inline(&self, caller: &Function, callee: &Function) -> bool {
        self.features(caller) == self.features(callee)
    }

    /// Whether to improve the code, as `-O0` does not.
    fn optimises(&self) -> bool {
        true
    }

    /// The library in which to look for functions such as `sin`, where no instruction will do.
    fn math_library(&self) -> Option<MathLibrary> {
        None
    }

    /// The address of a global, in the address space that the input gives it.
    fn global_address(&self, builder: &mut Builder, global: usize) -> Result<Value>;

    /// The value of the function's parameter at `index`. One past the last is the address of the variable arguments.
    fn argument(&self, builder: &mut Builder, global: usize, index: usize, usage: Usage) -> Result<Value>;

    /// The address of a new stack slot, where the stack starts at a known place. By default a slot is a symbol.
    fn place_stack_slot(&self, _size: u64, _align: u64) -> Option<u64> {
        None
    }

    /// Hands the function's result to its caller.
    fn give_result(&self, builder: &mut Builder, global: usize, value: Value) -> Result<()>;

    /// Gives `Value::NONE` for a call with no result.
    fn call(&self, builder: &mut Builder, call: &Call) -> Result<Value>;

    /// The result of a call or of an unknown intrinsic in the input, where the compiler itself answers it.
    fn answer(&self, _body: &Body, _call: Value) -> Result<Option<i64>> {
        Ok(None)
    }
}
