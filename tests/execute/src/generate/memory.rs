//! Accesses in every space. Each pointer value is aligned to 16 bytes, and has `SPAN` bytes behind it.

use std::mem::swap;

use isel_nodes::{Op, Type};

use super::{Generator, Operand, Ty, listed};
use crate::{STRIDE, THREADS};

const SPAN: usize = 48;
/// The size of each space's scratch memory.
const REGION: usize = SPAN + 16;
/// A thread's part of the buffer is its input, its output and its global scratch memory.
const PARTS: [std::ops::Range<usize>; 2] = [0..STRIDE / 2, STRIDE / 2..STRIDE - REGION];

impl Generator<'_> {
    pub(super) fn space(&mut self, writes: bool) -> u32 {
        let spaces = [4, 1, 3, 5, 0, 0];
        self.pick(&spaces[usize::from(writes)..if self.machine.is_r600() { 4 } else { 6 }])
    }

    fn slot(&mut self, part: usize, room: usize, align: usize) -> Operand {
        let start = self.taken[part].next_multiple_of(align);
        let start = if start + room > PARTS[part].len() { 0 } else { start };
        self.taken[part] = start + room;
        self.text.offset(&Operand::new(Type::pointer(1), "%own"), PARTS[part].start + start)
    }

    pub(super) fn input(&mut self, ty: &Ty) -> Operand {
        let address = self.slot(0, ty.room(), ty.align());
        let note = if self.one_in(8) { ", !invariant.load !{}" } else { "" };
        let volatile = if self.one_in(16) { "volatile " } else { "" };
        self.text.put(ty.clone(), format_args!("load {volatile}{ty}, {address}{note}"))
    }

    pub(super) fn output(&mut self, value: &Operand) {
        if value.ty.primitive().is_pointer() {
            let seen = self.text.put(Type::I32, format_args!("load i32, {value}"));
            return self.output(&seen);
        }
        let address = self.slot(1, value.ty.room(), value.ty.align());
        self.text.line(format_args!("store {value}, {address}"));
    }

    pub(super) fn global(&mut self, space: u32, contents: &str, align: usize) -> Operand {
        let (name, kind) =
            (format!("@g{}", self.globals.lines().count()), if space == 4 { "constant" } else { "global" });
        self.globals += &format!("{name} = internal addrspace({space}) {kind} {contents}, align {align}\n");
        Operand::new(Type::pointer(space), name)
    }

    /// Writes at the start of the function.
    fn in_prologue<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        swap(&mut self.text.lines, &mut self.prologue.lines);
        let result = write(self);
        swap(&mut self.text.lines, &mut self.prologue.lines);
        result
    }

    fn stack_slot(&mut self, what: &str) -> Operand {
        let (space, suffix) = if self.machine.is_r600() { (5, ", addrspace(5)") } else { (0, "") };
        self.text.put(Type::pointer(space), format_args!("alloca {what}{suffix}"))
    }

    /// A new stack slot that holds the value.
    pub(super) fn spill(&mut self, value: &Operand) -> Operand {
        let slot = self.in_prologue(|this| this.stack_slot(&format!("{}, align {}", value.ty, value.ty.align())));
        self.text.line(format_args!("store {value}, {slot}"));
        slot
    }

    fn copy(&mut self, name: &str, to: (&Operand, usize), from: (&Operand, usize), length: &Operand) {
        let overloads = [to.0, from.0, length].map(|operand| format!("{:?}", operand.ty.primitive())).join(".");
        let pointers =
            listed([to, from].map(|(pointer, align)| format!("{} align {align} {}", pointer.ty, pointer.text)));
        self.text.line(format_args!("call void @llvm.{name}.{overloads}({pointers}, {length}, i1 false)"));
    }

    /// Names the thread's scratch memory in a space, and fills it with input.
    fn open_scratch(&mut self, space: u32) {
        let base = match space {
            1 => self.text.offset(&Operand::new(Type::pointer(1), "%own"), PARTS[1].end),
            3 => {
                let all = self.global(3, &format!("[{THREADS} x [{REGION} x i8]] undef"), 16);
                self.text.put(all.ty.clone(), format_args!("getelementptr [{REGION} x i8], {all}, i32 %thread"))
            }
            _ => {
                // R600 lays large private memory out in another way.
                let before = if self.one_in(8) { 448 } else { 0 };
                let slot = self.stack_slot(&format!("[{} x i8], align 16", before + REGION));
                let slot = self.text.offset(&slot, before);
                self.text.cast("addrspacecast", &slot, Type::pointer(5))
            }
        };
        if space != 1 {
            let input = self.slot(0, REGION, 16);
            self.copy("memcpy", (&base, 16), (&input, 16), &Operand::number(Type::I32, REGION));
        }
        self.text.line(format_args!("%scratch{space} = getelementptr i8, {base}, i32 0"));
    }

    /// A pointer that is not made of others.
    pub(super) fn region(&mut self, space: u32) -> Operand {
        let base = match space {
            0 => {
                let space = self.pick(&[1, 3, 5]);
                let specific = self.region(space);
                return self.text.cast("addrspacecast", &specific, Type::PTR);
            }
            4 => {
                let words = Ty::Array(Box::new(self.pick(&[Type::I32, Type::F32, Type::I64]).into()), REGION / 4);
                let ty = Ty::Struct(vec![self.types.any(&mut self.random), words], self.one_in(2));
                let contents = self.constant(&ty).to_string();
                self.global(4, &contents, 16)
            }
            _ => {
                if !self.scratch.contains(&space) {
                    self.scratch.push(space);
                    self.in_prologue(|this| this.open_scratch(space));
                }
                Operand::new(Type::pointer(space), format_args!("%scratch{space}"))
            }
        };
        let bytes = self.pick(&[0, 16]);
        self.text.offset(&base, bytes)
    }

    pub(super) fn pointer(&mut self, space: u32, depth: u8) -> Operand {
        let ty = Type::pointer(space);
        let pointer = self.of(ty, depth);
        match self.random.u8(..6) {
            0 if space != 4 => {
                let number = self.text.cast("ptrtoint", &pointer, Type::I64);
                self.text.cast("inttoptr", &number, ty)
            }
            1 if space != 4 => {
                let slot = self.spill(&pointer);
                let volatile = self.pick(&["", "volatile "]);
                self.text.put(ty, format_args!("load {volatile}{ty}, {slot}"))
            }
            2 if !self.machine.is_r600() => {
                let generic = self.text.cast("addrspacecast", &pointer, Type::PTR);
                let slot = self.spill(&generic);
                let volatile = self.pick(&["", "volatile "]);
                let loaded = self.text.put(Type::PTR, format_args!("load {volatile}ptr, {slot}"));
                self.text.cast("addrspacecast", &loaded, ty)
            }
            _ => {
                let (test, other) = (self.test(0, 0), self.of(ty, depth));
                self.text.put(ty, format_args!("select {test}, {pointer}, {other}"))
            }
        }
    }

    /// The same small number, as a sum with a constant that tempts the compiler to take it out of the index.
    fn as_sum(&mut self, index: Operand) -> Operand {
        let ty = index.ty.primitive();
        // The other term is then negative, or the sum wraps, as its flag allows.
        let (flags, constant) = self.pick(&[("nsw ", 60), ("nsw ", u64::MAX), ("", 1 << (ty.bits() - 1)), ("", 60)]);
        let slot = self.spill(&Operand::number(ty, constant));
        let hidden = self.text.put(ty, format_args!("load volatile {ty}, {slot}"));
        let other = self.text.node(Op::Sub, "", ty, &[index, hidden]);
        let sum = self.text.node(Op::Add, flags, ty, &[other, Operand::number(ty, constant)]);
        let (wider, extension) = (self.pick(&[ty, Type::I32, Type::I64]), self.pick(&["zext", "sext"]));
        self.text.resize(&sum, wider, extension)
    }

    /// An address with `room` bytes behind it.
    pub(super) fn address(&mut self, space: u32, room: usize, align: usize, depth: u8) -> Operand {
        let (base, count) = (self.of(Type::pointer(space), depth), (SPAN - room) / align + 1);
        let index = self.pick(&[Type::I8, Type::I32, Type::I32, Type::I64]);
        let (index, inbounds) = (self.below(index, count as u32, depth.min(1)), self.pick(&["", "inbounds "]));
        if !self.one_in(4) {
            let index = if self.one_in(3) { self.as_sum(index) } else { index };
            return self
                .text
                .put(base.ty.clone(), format_args!("getelementptr {inbounds}[{align} x i8], {base}, {index}"));
        }
        // Back from the end, with a negative index.
        let (end, ty) = (self.text.offset(&base, (count - 1) * align), index.ty.primitive());
        let back = self.text.node(Op::Sub, "nsw ", ty, &[Operand::number(ty, 0u8), index]);
        self.text.put(base.ty, format_args!("getelementptr {inbounds}[{align} x i8], {end}, {back}"))
    }

    /// An address in any space, and its alignment.
    fn place(&mut self, ty: &Ty, writes: bool, depth: u8) -> (Operand, usize) {
        let align = if self.one_in(3) { 1 << self.random.u8(..5) } else { ty.align().min(16) };
        let space = self.space(writes);
        (self.address(space, ty.room(), align, depth), align)
    }

    pub(super) fn load(&mut self, ty: &Ty, depth: u8) -> Operand {
        let (address, align) = if self.one_in(4) {
            // A slot that can be promoted, with a part of it written as another type.
            let (whole, part) = (self.value(ty, depth), self.types.any(&mut self.random));
            let slot = self.spill(&whole);
            if let Ty::Primitive(ty) = ty
                && let Some(spare) = (ty.bits() as usize / 8).checked_sub(part.room())
            {
                let (part, offset) = (self.value(&part, 0), self.random.usize(..=spare));
                let address = self.text.offset(&slot, offset);
                self.text.line(format_args!("store {part}, {address}, align 1"));
            }
            (slot, ty.align())
        } else {
            self.place(ty, false, depth)
        };
        let volatile = if self.one_in(8) { "volatile " } else { "" };
        self.text.put(ty.clone(), format_args!("load {volatile}{ty}, {address}, align {align}"))
    }

    pub(super) fn effect(&mut self, depth: u8) {
        match self.random.u8(..16) {
            0..4 => {
                let ty = self.any_type();
                let (value, (address, align)) = (self.value(&ty, depth), self.place(&ty, true, depth));
                let volatile = if self.one_in(8) { "volatile " } else { "" };
                self.text.line(format_args!("store {volatile}{value}, {address}, align {align}"));
                self.show(&address, &ty);
            }
            4..7 => self.neighbours(depth),
            7 | 8 => self.bulk(depth),
            9 => self.masked(depth),
            10 => self.contend(),
            11 if self.machine.ptx() >= 73 => {
                let top = self.text.put(Type::PTR, "call ptr @llvm.stacksave.p0()");
                let (last, value) = (self.below(Type::I32, 8, 1), self.of(Type::I64, depth));
                let count = self.text.node(Op::Add, "", Type::I32, &[last.clone(), Operand::number(Type::I32, 1u8)]);
                let array = self.text.put(Type::PTR, format_args!("alloca i64, {count}"));
                let address = self.text.put(Type::PTR, format_args!("getelementptr i64, {array}, {last}"));
                self.text.line(format_args!("store volatile {value}, {address}"));
                self.show(&address, &value.ty);
                self.text.line(format_args!("call void @llvm.stackrestore.p0({top})"));
            }
            _ => self.atomic(depth),
        }
    }

    /// Makes output of what is at an address.
    pub(super) fn show(&mut self, address: &Operand, ty: &Ty) {
        let value = self.text.put(ty.clone(), format_args!("load {ty}, {address}, align 1"));
        self.keep(value);
    }

    /// Accesses that could merge, in any order, with others between them that may overlap.
    fn neighbours(&mut self, depth: u8) {
        let ty = self.pick(&[Type::I8, Type::I16, Type::F16, Type::I32, Type::I32, Type::F32, Type::I64]);
        let (size, space) = (ty.bits() as usize / 8, self.space(true));
        let (base, mut order) = (self.of(Type::pointer(space), depth), [0, 1, 2, 3]);
        let (first, mut loaded) = (self.pick(&[0, 0, 0, 1, 2]), vec![]);
        for _ in 0..self.random.u8(1..4) {
            if self.one_in(2) {
                self.random.shuffle(&mut order);
            }
            let (writes, values) = (self.one_in(2), [(); 4].map(|()| self.of(ty, 0)));
            for (value, offset) in values.into_iter().zip(order.map(|at| size * (first + at))) {
                if self.one_in(6) {
                    let (other, stray) = (self.address(space, size, size, 0), self.of(ty, 0));
                    match self.one_in(2) {
                        true => self.text.line(format_args!("store {stray}, {other}")),
                        false => loaded.push(self.text.put(ty, format_args!("load {ty}, {other}"))),
                    }
                }
                let (address, align) = (self.text.offset(&base, offset), 1 << (offset | 16).trailing_zeros());
                match writes {
                    true => self.text.line(format_args!("store {value}, {address}, align {align}")),
                    false => loaded.push(self.text.put(ty, format_args!("load {ty}, {address}, align {align}"))),
                }
            }
        }
        loaded.into_iter().for_each(|value| self.keep(value));
        self.show(&base, &Type::V4I32.into());
    }

    fn bulk(&mut self, depth: u8) {
        let (bytes, index) = (Type::I8.vector(32).into(), self.pick(&[Type::I32, Type::I64]));
        let ((to, align), length) = (self.place(&bytes, true, depth), self.below(index, 33, 0));
        if self.one_in(3) {
            let (byte, space) = (self.of(Type::I8, depth), to.ty.primitive());
            let operands = format!("{space} align {align} {}, {byte}, {length}, i1 false", to.text);
            self.text.line(format_args!("call void @llvm.memset.{space:?}.{index:?}({operands})"));
        } else if self.one_in(2) {
            let from = self.slot(0, 32, 4);
            self.copy("memcpy", (&to, align), (&from, 4), &length);
        } else {
            let from = match self.one_in(2) {
                true => self.place(&bytes, false, depth),
                false => (self.address(to.ty.primitive().space(), 32, align, 0), align),
            };
            self.copy("memmove", (&to, align), (&from.0, from.1), &length);
        }
        self.show(&to, &Type::I32.vector(8).into());
    }

    fn masked(&mut self, depth: u8) {
        let (lane, lanes) = (self.pick(&[Type::I8, Type::F16, Type::I32, Type::F32, Type::I64]), self.random.u32(2..5));
        let (ty, space, size) = (lane.vector(lanes), self.space(true), lane.bits() as usize / 8);
        let (base, mask, value) =
            (self.address(space, 4 * size, size, depth), self.of(Type::I1.vector(lanes), 1), self.of(ty, 0));
        // LLVM has the last two only for generic pointers.
        let kinds = [("load", "store"), ("gather", "scatter"), ("expandload", "compressstore")];
        let (load, store) = self.pick(&kinds[..if space == 0 { 3 } else { 2 }]);
        let mut address = base.clone();
        if load == "gather" {
            let indices = self.below(Type::I32.vector(lanes), 4, 0);
            address = self
                .text
                .put(base.ty.primitive().vector(lanes), format_args!("getelementptr {lane}, {base}, {indices}"));
        }
        let suffix =
            if load == "expandload" { format!("{ty:?}") } else { format!("{ty:?}.{:?}", address.ty.primitive()) };
        let address = format!("{} align {size} {}", address.ty, address.text);
        if self.one_in(2) {
            let loaded =
                self.text.put(ty, format_args!("call {ty} @llvm.masked.{load}.{suffix}({address}, {mask}, {value})"));
            return self.keep(loaded);
        }
        self.text.line(format_args!("call void @llvm.masked.{store}.{suffix}({value}, {address}, {mask})"));
        self.show(&base, &ty.into());
    }
}
