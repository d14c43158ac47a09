//! Executes PTX. The threads take turns, one instruction each, so that they contend for atomics.

mod arithmetic;
mod memory;
mod parse;
mod syntax;

use crate::{Launch, MAX_STEPS, number, require};
use memory::{JUNK, Memory, Space};
use parse::{CODE, Function, Parser};
use syntax::{Instruction, Kind, Operand, Type};

/// The alignment of a frame, above that of anything in it.
const FRAME_ALIGN: usize = 512;

struct Frame<'a> {
    function: &'a Function<'a>,
    next: usize,
    registers: Vec<u128>,
    /// The local address of its slots.
    base: u64,
}

struct Thread<'a> {
    index: usize,
    functions: &'a [Function<'a>],
    frame: Frame<'a>,
    callers: Vec<Frame<'a>>,
    carry: bool,
    has_ended: bool,
}

pub fn run(text: &str, launch: &Launch) -> Result<Vec<u8>, String> {
    let tokens = parse::tokens(text);
    let Parser { functions, mut memory, .. } = Parser::module(&tokens)?;
    let kernel = functions.iter().find(|function| function.name == "k").ok_or("there is no kernel `k`")?;
    let (size, buffer) = (launch.buffer.len(), memory.allocate(Space::Global, launch.buffer.len(), 256, 0));
    memory.unaligned(Space::Global, buffer, size, 0)?.copy_from_slice(&launch.buffer);
    let first = buffer.to_le_bytes().to_vec();
    let arguments = std::iter::once(&first).chain(launch.arguments.iter().map(|argument| &argument.0));
    for (parameter, bytes) in kernel.parameters.iter().zip(arguments) {
        let &Operand::Symbol(space, address, size) = parameter else { continue };
        require!(size == bytes.len(), "a parameter of {} bytes is declared with {size}", bytes.len());
        memory.unaligned(space, address, size, 0)?.copy_from_slice(bytes);
    }
    let start = |index| {
        let frame = Frame::new(kernel, memory.area(Space::Local, index));
        Thread { index, functions: &functions, frame, callers: vec![], carry: false, has_ended: false }
    };
    let mut threads: Vec<Thread> = (0..launch.threads).map(start).collect();
    for _ in 0..MAX_STEPS {
        for thread in &mut threads {
            let instruction = thread.frame.function.code.get(thread.frame.next).ok_or("the code has no end")?;
            thread.frame.next += 1;
            thread
                .step(instruction, &mut memory)
                .map_err(|cause| format!("`{}`: {cause}", instruction.text.join(" ")))?;
        }
        threads.retain(|thread| !thread.has_ended);
        if threads.is_empty() {
            return Ok(memory.unaligned(Space::Global, buffer, size, 0)?.to_vec());
        }
    }
    Err("the code does not end".into())
}

impl<'a> Frame<'a> {
    fn new(function: &'a Function<'a>, stack: &mut Vec<u8>) -> Frame<'a> {
        let offset = stack.len().next_multiple_of(FRAME_ALIGN);
        stack.resize(offset + function.frame_bytes, JUNK);
        let registers = vec![number(&[JUNK; 16]); function.registers];
        Frame { function, next: 0, registers, base: Space::Local.base() + offset as u64 }
    }
}

/// The operands in braces, or else the one.
fn items<'o, 'a>(operand: &'o Operand<'a>) -> &'o [Operand<'a>] {
    if let Operand::List(items) = operand { items } else { std::slice::from_ref(operand) }
}

impl<'a> Thread<'a> {
    /// Only moves to and from memory, and conversions, take a register that is wider than their type.
    fn read(&self, operand: &Operand, ty: Type, may_be_wider: bool) -> Result<u128, String> {
        let bits = match *operand {
            Operand::Register(index, width) if width == ty.bits() || may_be_wider && width > ty.bits() => {
                self.frame.registers[index]
            }
            Operand::Integer(bits) if !ty.is_float() && ty.lanes == 1 => bits.into(),
            Operand::Float(bits, width) if width == ty.width && matches!(ty.kind, Kind::Float | Kind::Bits) => {
                bits.into()
            }
            Operand::Symbol(_, address, _) => address.into(),
            Operand::Slot(_, offset, _) => (self.frame.base + offset).into(),
            Operand::Thread => self.index as u128,
            _ => return Err(format!("{operand:?} is not an operand of this type")),
        };
        Ok(bits & ty.mask())
    }

    fn write(&mut self, operand: &Operand, ty: Type, may_be_wider: bool, bits: u128) -> Result<(), String> {
        match *operand {
            Operand::Register(index, width) if width == ty.bits() => self.frame.registers[index] = bits,
            Operand::Register(index, width) if may_be_wider && width > ty.bits() => {
                self.frame.registers[index] = ty.extend(bits) as u128;
            }
            Operand::Sink => {}
            _ => return Err(format!("{operand:?} cannot take the result")),
        }
        Ok(())
    }

    fn bytes<'m>(
        &self,
        of: &Instruction,
        at: usize,
        size: usize,
        memory: &'m mut Memory,
    ) -> Result<&'m mut [u8], String> {
        let Operand::Address(base, offset) = &of.operands[at] else { return Err("it has no address".into()) };
        let width = if let Operand::Register(_, width) = **base { width } else { 64 };
        let ty = Type::of(Kind::Unsigned, width);
        let address = ((self.read(base, ty, false)? + u128::from(*offset)) & ty.mask()) as u64;
        let (space, address) = match (&**base, of.space()) {
            (&Operand::Symbol(space, _, whole) | &Operand::Slot(space, _, whole), stated) => {
                require!(stated == Some(space), "the variable is in {space:?} memory");
                require!(space != Space::Param || *offset as usize + size <= whole, "it overruns the parameter");
                (if matches!(**base, Operand::Slot(..)) { Space::Local } else { space }, address)
            }
            (_, Some(space)) => (space, address),
            (_, None) => (Space::of_generic(address), Space::of_generic(address).to_specific(address)),
        };
        let is_ordered = of.which("volatile relaxed acquire release").is_some() && of.space().is_some();
        require!(!of.has("nc") || !is_ordered && of.has("global"), "`.nc` is only for plain loads of global memory");
        let is_shared = matches!(space, Space::Global | Space::Shared);
        require!(is_shared || !is_ordered && matches!(of.name, "ld" | "st"), "{space:?} memory has no such access");
        require!(is_shared || space == Space::Local || of.name == "ld", "{space:?} memory cannot be written");
        memory.bytes(space, address, size, self.index)
    }

    fn step(&mut self, instruction: &Instruction, memory: &mut Memory) -> Result<(), String> {
        let (ty, operands) = (instruction.ty, &instruction.operands[..]);
        if let Some((wanted, predicate)) = &instruction.guard
            && self.read(predicate, Type::PRED, false)? != u128::from(*wanted)
        {
            return Ok(());
        }
        match (instruction.name, operands) {
            ("bra", [Operand::Label(label)]) => {
                self.frame.next = *self.frame.function.labels.get(label).ok_or("no such label")?;
            }
            ("call", _) => self.call(operands, memory)?,
            ("ret", []) => self.leave(memory)?,
            ("exit", []) => self.has_ended = true,
            ("fence" | "membar", []) => {}
            ("trap" | "brkpt", []) => return Err("it was reached".into()),
            ("ld" | "st", _) => self.transfer(instruction, memory)?,
            ("atom", [result, ..]) => {
                let old = self.update(instruction, 1, memory)?;
                self.write(result, ty, false, old)?;
            }
            ("red", _) => drop(self.update(instruction, 0, memory)?),
            ("alloca", [result, size, Operand::Integer(align)]) => {
                let stack = memory.area(Space::Local, self.index);
                let offset = memory::barely_aligned(stack.len(), *align as usize);
                stack.resize(offset + self.read(size, ty, false)? as usize, JUNK);
                self.write(result, ty, false, u128::from(Space::Local.base()) + offset as u128)?;
            }
            ("stacksave", [result]) => {
                self.write(result, ty, false, memory.area(Space::Local, self.index).len() as u128)?
            }
            ("stackrestore", [top]) => {
                memory.area(Space::Local, self.index).truncate(self.read(top, ty, false)? as usize)
            }
            ("mov", [results, sources]) => {
                let part = |operands: &[Operand]| Type { width: ty.width / operands.len() as u32, ..ty };
                let (results, sources, mut bits) = (items(results), items(sources), 0);
                for (source, at) in sources.iter().zip(0..) {
                    bits |= self.read(source, part(sources), false)? << (at * part(sources).width);
                }
                for (result, at) in results.iter().zip(0..) {
                    self.write(result, part(results), false, bits >> (at * part(results).width))?;
                }
            }
            ("selp", [result, a, b, predicate]) => {
                let both = [self.read(b, ty, false)?, self.read(a, ty, false)?];
                self.write(result, ty, false, both[self.read(predicate, Type::PRED, false)? as usize])?;
            }
            ("cvta", [result, source]) => {
                let (space, address) =
                    (instruction.space().ok_or("it has no space")?, self.read(source, ty, false)? as u64);
                let moved = if instruction.has("to") { space.to_specific(address) } else { space.to_generic(address) };
                self.write(result, ty, false, moved.into())?;
            }
            ("cvt", [result, sources @ ..]) if sources.len() == ty.lanes as usize => {
                let (from, mut bits) = (instruction.source, 0);
                for source in sources {
                    let lane = arithmetic::convert(instruction, self.read(source, from, !from.is_float())?)?;
                    bits = bits << ty.width | lane;
                }
                self.write(result, ty, !ty.is_float(), bits)?;
            }
            (name, [result, sources @ ..]) => {
                let wide = if instruction.has("wide") { Type { width: 2 * ty.width, ..ty } } else { ty };
                let mut values = [0; 4];
                for (at, source) in sources.iter().enumerate() {
                    let wanted = match (name, at) {
                        ("shl" | "shr" | "bfe", 1) | ("bfe" | "bfi", 2..) => Type::U32,
                        ("mad", 2) => wide,
                        _ => ty,
                    };
                    values[at] = self.read(source, wanted, false)?;
                }
                let gives = match name {
                    "setp" => Type::PRED,
                    "popc" | "clz" => Type::U32,
                    _ => wide,
                };
                let bits = self.compute(name, instruction, values)?;
                self.write(result, gives, false, bits)?;
            }
            _ => return Err("these are not its operands".into()),
        }
        Ok(())
    }

    fn compute(&mut self, name: &str, instruction: &Instruction, values: [u128; 4]) -> Result<u128, String> {
        let (lanes, width) = (instruction.ty.lanes, instruction.ty.width);
        if lanes == 1 {
            return arithmetic::lane(name, instruction, values, &mut self.carry);
        }
        let mask = (1 << width) - 1;
        let lane = |shift| arithmetic::lane(name, instruction, values.map(|bits| bits >> shift & mask), &mut false);
        Ok(lane(0)? & mask | lane(width)? << width)
    }

    fn transfer(&mut self, instruction: &Instruction, memory: &mut Memory) -> Result<(), String> {
        let (ty, is_load) = (instruction.ty, instruction.name == "ld");
        let values = items(&instruction.operands[usize::from(!is_load)]);
        let count = instruction.which("v2 v4 v8").map_or(1, |vector| usize::from(vector.as_bytes()[1] - b'0'));
        require!(count == values.len(), "it moves {count} values");
        require!(count * ty.bytes() <= 16 || instruction.has("global"), "only global memory takes 256 bits");
        let bytes = self.bytes(instruction, usize::from(is_load), count * ty.bytes(), memory)?;
        for (value, bytes) in values.iter().zip(bytes.chunks_mut(ty.bytes())) {
            match is_load {
                true => self.write(value, ty, true, number(bytes))?,
                false => bytes.copy_from_slice(&self.read(value, ty, true)?.to_le_bytes()[..ty.bytes()]),
            }
        }
        Ok(())
    }

    /// An atomic operation whose address is the operand `at`. Gives the old value.
    fn update(&mut self, instruction: &Instruction, at: usize, memory: &mut Memory) -> Result<u128, String> {
        let name = instruction.which("add exch cas and or xor min max inc dec").ok_or("it has no operation")?;
        let (ty, sources) = (instruction.ty, &instruction.operands[at + 1..]);
        require!(sources.len() == 1 + usize::from(name == "cas"), "these are not its operands");
        let bytes = self.bytes(instruction, at, ty.bytes(), memory)?;
        let values =
            [number(bytes), self.read(&sources[0], ty, false)?, self.read(&sources[sources.len() - 1], ty, false)?, 0];
        bytes.copy_from_slice(&self.compute(name, instruction, values)?.to_le_bytes()[..ty.bytes()]);
        Ok(values[0])
    }

    /// Copies parameters from the frame at one address to that at another.
    fn pass(&self, from: (u64, &[Operand]), to: (u64, &[Operand]), memory: &mut Memory) -> Result<(), String> {
        require!(from.1.len() == to.1.len(), "the call and its callee differ in their number of parameters");
        for pair in from.1.iter().zip(to.1) {
            let (&Operand::Slot(_, source, size), &Operand::Slot(_, target, room)) = pair else {
                return Err("a parameter is not declared".into());
            };
            let is_alike = size == room && source.trailing_zeros() == target.trailing_zeros();
            require!(is_alike, "the call and its callee differ in the size or the alignment of a parameter");
            let bytes = memory.unaligned(Space::Local, from.0 + source, size, self.index)?.to_vec();
            memory.unaligned(Space::Local, to.0 + target, size, self.index)?.copy_from_slice(&bytes);
        }
        Ok(())
    }

    fn call(&mut self, operands: &[Operand], memory: &mut Memory) -> Result<(), String> {
        let rest = &operands[usize::from(matches!(operands[0], Operand::List(_)))..];
        let address = self.read(&rest[0], Type::of(Kind::Unsigned, 64), false)? as u64;
        let callee = self.functions.get(address.wrapping_sub(CODE) as usize).ok_or("no function is there")?;
        let frame = Frame::new(callee, memory.area(Space::Local, self.index));
        self.pass((self.frame.base, rest.get(1).map_or(&[], items)), (frame.base, &callee.parameters), memory)?;
        self.callers.push(std::mem::replace(&mut self.frame, frame));
        Ok(())
    }

    fn leave(&mut self, memory: &mut Memory) -> Result<(), String> {
        let Some(caller) = self.callers.pop() else {
            self.has_ended = true;
            return Ok(());
        };
        let callee = std::mem::replace(&mut self.frame, caller);
        if let Operand::List(results) = &self.frame.function.code[self.frame.next - 1].operands[0] {
            self.pass((callee.base, &callee.function.results), (self.frame.base, results), memory)?;
        }
        memory.area(Space::Local, self.index).truncate((callee.base - Space::Local.base()) as usize);
        Ok(())
    }
}
