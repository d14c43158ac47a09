//! Builds a module through calls, with no text.
//!
//! Nothing is checked while building. The verifier checks a [`Program`] when it is compiled, as it does any input.

mod replay;

use isel_nodes::{Access, Flags, Op, Order, Type, float_bits};
use rustc_hash::FxHashMap;

use crate::assemble::result_type;
use crate::{Graph, Node, Types, Value};

/// A module under construction.
#[derive(Clone, Debug, Default)]
pub struct Program {
    items: Vec<Item>,
}

/// A function or a variable of a [`Program`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct GlobalId(usize);

/// A basic block of one function.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct BlockId(usize);

/// An argument, a constant or the result of an instruction, in one function.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Operand {
    value: Value,
    ty: Type,
}

impl Operand {
    /// Its type.
    pub fn ty(self) -> Type {
        self.ty
    }
}

#[derive(Clone, Debug)]
enum Item {
    Variable { name: String, space: u32, align: u64, size: u64, contents: Option<Vec<u8>> },
    Function(Box<Code>),
}

#[derive(Clone, Debug, Default)]
struct Code {
    name: String,
    result: Type,
    parameters: Vec<Type>,
    /// The index, the size and the alignment of each structure among the parameters.
    by_value: Vec<(usize, u64, u64)>,
    is_kernel: bool,
    attributes: Vec<(String, String)>,
    /// The first operand of a call is a symbol, or bytes that name an intrinsic.
    graph: Graph,
    blocks: Vec<Vec<Value>>,
    /// The operands of each phi, which come a pair at a time.
    incoming: FxHashMap<Value, Vec<Value>>,
    /// The types of the calls that have several results.
    tuples: Vec<Vec<Type>>,
}

/// Adds instructions to one function, at the end of its current block.
pub struct FunctionBuilder<'p> {
    id: GlobalId,
    code: &'p mut Code,
    current: usize,
}

impl Program {
    /// An empty program.
    pub fn new() -> Program {
        Program::default()
    }

    /// Adds a variable that starts with `contents`.
    pub fn variable(&mut self, name: &str, space: u32, align: u64, contents: &[u8]) -> GlobalId {
        self.add(Item::Variable {
            name: name.into(),
            space,
            align,
            size: contents.len() as u64,
            contents: Some(contents.into()),
        })
    }

    /// Adds a variable of `size` bytes with no initial value, as one in shared memory has.
    pub fn buffer(&mut self, name: &str, space: u32, align: u64, size: u64) -> GlobalId {
        self.add(Item::Variable { name: name.into(), space, align, size, contents: None })
    }

    /// Declares a function that another input defines.
    pub fn declare(&mut self, name: &str, result: Type, parameters: &[Type]) -> GlobalId {
        self.add(Item::Function(Box::new(Code {
            name: name.into(),
            result,
            parameters: parameters.into(),
            ..Code::default()
        })))
    }

    /// Starts a function, in its entry block.
    pub fn function(&mut self, name: &str, result: Type, parameters: &[Type]) -> FunctionBuilder<'_> {
        let id = self.declare(name, result, parameters);
        let Item::Function(code) = &mut self.items[id.0] else { unreachable!("a function was just added") };
        let arguments = parameters
            .iter()
            .zip(0..)
            .map(|(&ty, position)| code.graph.push(Node::new(Op::Argument, ty, 0).with_data(position), &[]));
        code.blocks = vec![arguments.collect()];
        FunctionBuilder { id, code, current: 0 }
    }

    /// Starts a kernel, in its entry block.
    pub fn kernel(&mut self, name: &str, parameters: &[Type]) -> FunctionBuilder<'_> {
        let builder = self.function(name, Type::VOID, parameters);
        builder.code.is_kernel = true;
        builder
    }

    fn add(&mut self, item: Item) -> GlobalId {
        self.items.push(item);
        GlobalId(self.items.len() - 1)
    }
}

impl FunctionBuilder<'_> {
    /// The function itself, for calls.
    pub fn id(&self) -> GlobalId {
        self.id
    }

    /// Gives the function an attribute, such as `nvvm.maxntid`.
    pub fn attribute(&mut self, key: &str, value: &str) {
        self.code.attributes.push((key.into(), value.into()));
    }

    /// Makes a kernel's pointer parameter stand for a structure of `size` bytes, which the host passes by value.
    pub fn by_value(&mut self, index: usize, size: u64, align: u64) {
        self.code.by_value.push((index, size, align));
    }

    /// The argument at `index`.
    pub fn argument(&self, index: usize) -> Operand {
        self.code
            .parameters
            .get(index)
            .map_or(Operand { value: Value::NONE, ty: Type::VOID }, |&ty| Operand { value: Value(index as u32), ty })
    }

    /// Adds an empty block.
    pub fn block(&mut self) -> BlockId {
        self.code.blocks.push(vec![]);
        BlockId(self.code.blocks.len() - 1)
    }

    /// The block that instructions are added to.
    pub fn current_block(&self) -> BlockId {
        BlockId(self.current)
    }

    /// Adds the instructions that follow to `block`.
    pub fn switch_to(&mut self, block: BlockId) {
        self.current = block.0;
    }

    fn leaf(&mut self, op: Op, ty: Type, data: u64) -> Operand {
        Operand { value: self.code.graph.push_leaf(op, ty, data, 0), ty }
    }

    fn add(&mut self, node: Node, operands: &[Operand]) -> Operand {
        let value = self.code.graph.push(node, &operands.iter().map(|operand| operand.value).collect::<Vec<_>>());
        self.code.blocks.get_mut(self.current).into_iter().for_each(|block| block.push(value));
        Operand { value, ty: node.ty }
    }

    /// An integer of at most 64 bits.
    pub fn int(&mut self, ty: Type, number: i64) -> Operand {
        self.leaf(Op::Const, ty, number as u64 & ty.mask())
    }

    /// The float of type `ty` that is nearest to `number`.
    pub fn float(&mut self, ty: Type, number: f64) -> Operand {
        self.leaf(Op::Const, ty, if ty.is_float() { float_bits(ty, number) as u64 } else { 0 })
    }

    /// Any value of type `ty`, such as the vector that lanes are then inserted into.
    pub fn undefined(&mut self, ty: Type) -> Operand {
        Operand { value: self.code.graph.push_zero(ty, true, 0), ty }
    }

    /// The address of a global that is in address space `space`.
    pub fn address(&mut self, global: GlobalId, space: u32) -> Operand {
        self.leaf(Op::Symbol, Type::pointer(space), global.0 as u64)
    }

    /// Arithmetic, a compare, a select, or an element of a vector: any operation whose operands decide its type.
    pub fn op(&mut self, op: Op, operands: &[Operand]) -> Operand {
        self.op_with(op, Flags::empty(), operands)
    }

    /// Like [`FunctionBuilder::op`], with flags such as `Flags::NSW` or `Flags::CONTRACT`.
    pub fn op_with(&mut self, op: Op, flags: Flags, operands: &[Operand]) -> Operand {
        let mut shapes = Graph::default();
        let values: Vec<Value> = operands.iter().map(|operand| shapes.push_leaf(Op::Zero, operand.ty, 0, 0)).collect();
        let op = if is_plain(op) { op } else { Op::Nop };
        let flags = flags.difference(Flags::FLOATING | Flags::UNDEFINED | Flags::PINNED);
        self.add(Node::new(op, result_type(op, &values, &shapes, &Types::default()), 0).with_flags(flags), operands)
    }

    /// A conversion, such as `Op::SExt` or `Op::AddrSpaceCast`.
    pub fn cast(&mut self, op: Op, value: Operand, ty: Type) -> Operand {
        self.add(Node::new(if is_plain(op) { op } else { Op::Nop }, ty, 0), &[value])
    }

    /// The address of the element at `index` of an array of `element`s, which must hold it.
    pub fn element(&mut self, element: Type, base: Operand, index: Operand) -> Operand {
        let indexed = self.leaf(Op::Zero, element, 0);
        self.add(Node::new(Op::Gep, base.ty, 0).with_flags(Flags::INBOUNDS), &[indexed, base, index])
    }

    /// Room on the stack for `count` values of type `ty`.
    pub fn stack(&mut self, ty: Type, count: u32) -> Operand {
        let operands = [self.leaf(Op::Zero, ty, 0), self.int(Type::I32, count.into())];
        self.add(Node::new(Op::Alloca, Type::PTR, 0), &operands)
    }

    fn access(&mut self, op: Op, ty: Type, order: Order, operands: &[Operand]) -> Operand {
        self.add(
            Node::new(op, ty, 0).with_data(Access { order, ..Access::new(operands[0].ty.space(), 0) }.pack()),
            operands,
        )
    }

    /// Loads from an address that is aligned for `ty`.
    pub fn load(&mut self, ty: Type, address: Operand) -> Operand {
        self.access(Op::Load, ty, Order::NotAtomic, &[address])
    }

    /// Stores to an address that is aligned for the value.
    pub fn store(&mut self, value: Operand, address: Operand) {
        self.access(Op::Store, Type::VOID, Order::NotAtomic, &[address, value]);
    }

    /// An atomic update such as `Op::AtomicAdd`, at system scope. Gives the old value.
    pub fn atomic(&mut self, op: Op, address: Operand, value: Operand, order: Order) -> Operand {
        self.access(
            if op.is_atomic_update() { op } else { Op::Nop },
            value.ty,
            order.max(Order::Monotonic),
            &[address, value],
        )
    }

    /// Stores `new` if memory holds `expected`, at system scope. Gives the old value, and whether it did.
    pub fn compare_exchange(
        &mut self,
        address: Operand,
        expected: Operand,
        new: Operand,
        order: Order,
    ) -> [Operand; 2] {
        let fields = [new.ty, Type::I1];
        let (ty, order) = (self.tuple(&fields), order.max(Order::Monotonic));
        let whole = self.access(Op::CmpXchg, ty, order, &[address, expected, new]);
        [0, 1].map(|index| self.member(whole, &fields, index))
    }

    /// Orders accesses, at system scope.
    pub fn fence(&mut self, order: Order) {
        self.add(Node::new(Op::Fence, Type::VOID, 0).with_data(Access { order, ..Access::new(0, 0) }.pack()), &[]);
    }

    /// Calls a function.
    pub fn call(&mut self, function: GlobalId, result: Type, arguments: &[Operand]) -> Operand {
        let callee = self.address(function, 0);
        self.add(Node::new(Op::Call, result, 0), &[&[callee], arguments].concat())
    }

    /// Calls an intrinsic by its full name, such as `llvm.nvvm.read.ptx.sreg.tid.x`.
    pub fn intrinsic(&mut self, name: &str, result: Type, arguments: &[Operand]) -> Operand {
        let callee = self.text(name);
        self.add(Node::new(Op::Call, result, 0), &[&[callee], arguments].concat())
    }

    /// Calls an intrinsic that has several results.
    pub fn intrinsic_results(&mut self, name: &str, results: &[Type], arguments: &[Operand]) -> Vec<Operand> {
        let ty = self.tuple(results);
        let whole = self.intrinsic(name, ty, arguments);
        (0..results.len()).map(|index| self.member(whole, results, index)).collect()
    }

    /// Inline assembly, with LLVM's template and constraints. It is never removed, even if no result is used.
    pub fn assembly(
        &mut self,
        template: &str,
        constraints: &str,
        results: &[Type],
        arguments: &[Operand],
    ) -> Vec<Operand> {
        let ty = match results {
            [] => Type::VOID,
            [only] => *only,
            _ => self.tuple(results),
        };
        let strings = [template, constraints].map(|text| self.text(text));
        let whole =
            self.add(Node::new(Op::InlineAsm, ty, 0).with_flags(Flags::VOLATILE), &[&strings, arguments].concat());
        (0..results.len())
            .map(|index| if results.len() == 1 { whole } else { self.member(whole, results, index) })
            .collect()
    }

    fn text(&mut self, text: &str) -> Operand {
        Operand { value: self.code.graph.push_bytes(Type::METADATA, 0, text.as_bytes()), ty: Type::METADATA }
    }

    fn tuple(&mut self, fields: &[Type]) -> Type {
        self.code.tuples.push(fields.into());
        Type::composite(self.code.tuples.len() - 1)
    }

    fn member(&mut self, whole: Operand, fields: &[Type], index: usize) -> Operand {
        let position = self.int(Type::I64, index as i64);
        self.add(Node::new(Op::ExtractValue, fields[index], 0), &[whole, position])
    }

    /// A value that depends on the block from which the current one was entered. It must come first in its block.
    pub fn phi(&mut self, ty: Type) -> Operand {
        self.add(Node::new(Op::Phi, ty, 0), &[])
    }

    /// Gives `phi` its value for the edge from `block`.
    pub fn incoming(&mut self, phi: Operand, value: Operand, block: BlockId) {
        let label = self.label(block);
        self.code.incoming.entry(phi.value).or_default().extend([value.value, label.value]);
    }

    fn label(&mut self, block: BlockId) -> Operand {
        self.leaf(Op::Label, Type::LABEL, block.0 as u64)
    }

    /// Ends the block by going to another.
    pub fn jump(&mut self, to: BlockId) {
        let label = self.label(to);
        self.add(Node::new(Op::Br, Type::VOID, 0), &[label]);
    }

    /// Ends the block by going to one of two.
    pub fn branch(&mut self, condition: Operand, then: BlockId, otherwise: BlockId) {
        let operands = [condition, self.label(then), self.label(otherwise)];
        self.add(Node::new(Op::BrCond, Type::VOID, 0), &operands);
    }

    /// Ends the block by going to the case whose number is `subject`, or to `otherwise`.
    pub fn switch(&mut self, subject: Operand, cases: &[(i64, BlockId)], otherwise: BlockId) {
        let mut operands = vec![subject, self.label(otherwise)];
        cases.iter().for_each(|&(number, to)| operands.extend([self.int(subject.ty, number), self.label(to)]));
        self.add(Node::new(Op::Switch, Type::VOID, 0), &operands);
    }

    /// Ends a block that never runs to its end.
    pub fn unreachable(&mut self) {
        self.add(Node::new(Op::Unreachable, Type::VOID, 0), &[]);
    }

    /// Ends the block by returning.
    pub fn ret(&mut self, result: Option<Operand>) {
        self.add(Node::new(Op::Ret, Type::VOID, 0), result.as_slice());
    }
}

/// Whether `op` needs nothing but its operands and its type.
fn is_plain(op: Op) -> bool {
    (Op::Add..=Op::IntToPtr).contains(&op) && op != Op::AnyExt
        || matches!(op, Op::AddrSpaceCast | Op::Select | Op::Freeze | Op::ExtractElement | Op::InsertElement)
}
