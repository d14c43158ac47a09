//! The kernel of a pattern whose root is an access. It fills a region of memory, and shows it afterwards.

use isel_execute::THREADS;
use isel_execute::generate::{Operand, atomic_name};
use isel_nodes::{Op, Order, Type};

use super::{Sample, op_at};

/// The bytes of memory around an access.
const REGION: usize = 64;

impl Sample<'_> {
    fn copy(&mut self, to: &Operand, from: &Operand) {
        let [to_type, from_type] = [to, from].map(|pointer| pointer.ty.primitive());
        let name = format!("llvm.memcpy.{to_type:?}.{from_type:?}.i32");
        self.text.line(format_args!(
            "call void @{name}({to_type} align 4 {}, {from_type} align 4 {}, i32 {REGION}, i1 false)",
            to.text, from.text
        ));
    }

    /// Writes the root, which is an access, and gives the variable that it needs and its result.
    pub(super) fn access(&mut self, op: Op) -> (String, Option<Operand>) {
        let (pointer, space) = (Type::pointer(self.space), self.space);
        let is_direct = [&[0][..], &[0, 0]].iter().any(|path| op_at(self.rule, path) == Some(Op::Symbol));
        let words = (1..=THREADS * REGION / 4).map(|at| format!("i32 {}", (at as u32).wrapping_mul(0x0123_4567)));
        let contents = if space == 3 { "undef".into() } else { format!("[{}]", words.collect::<Vec<_>>().join(", ")) };
        let kind = if space == 4 { "constant" } else { "global" };
        let mut variable =
            format!("@v = internal addrspace({space}) {kind} [{} x i32] {contents}, align 64\n", THREADS * REGION / 4);
        if is_direct {
            self.text.line("%is_first = icmp eq i32 %thread, 0  br i1 %is_first, label %alone, label %idle  idle: ret void  alone:");
        }
        let region = match space {
            1 if !is_direct => self
                .text
                .put(pointer, format_args!("getelementptr [{REGION} x i8], ptr addrspace(1) %own, i32 %thread")),
            5 if self.machine.is_r600() => {
                self.text.put(pointer, format_args!("alloca [{REGION} x i8], align 16, addrspace(5)"))
            }
            5 => {
                let slot = self.text.put(Type::PTR, format_args!("alloca [{REGION} x i8], align 16"));
                self.text.cast("addrspacecast", &slot, pointer)
            }
            _ if is_direct => Operand::new(pointer, "@v"),
            _ => self.text.put(pointer, format_args!("getelementptr [{REGION} x i8], {pointer} @v, i32 %thread")),
        };
        if space == 5 || space == 1 && !is_direct {
            variable.clear();
        }
        let (before, after) = (self.own(768), self.own(1536));
        if space != 4 {
            self.copy(&region, &before);
        }
        let address = self.text.offset(&region, if op_at(self.rule, &[0]) == Some(Op::Add) { 32 } else { 0 });
        let held = self.type_at(if op == Op::Store { &[1] } else { &[] });
        let lane = if held.bits() == 8 * self.bytes { held } else { Type::int(8 * self.bytes) };
        let ty = if self.count == 1 { lane } else { lane.vector(self.count) };
        let (volatile, align) = (if self.flag == "volatile" { "volatile" } else { "" }, self.bytes * self.count);
        let (atomic, order) = match self.order {
            Order::NotAtomic => ("", ""),
            Order::Monotonic => ("atomic", "monotonic"),
            _ => ("atomic", "seq_cst"),
        };
        let given = self.input(ty);
        let result = match op {
            Op::Load => {
                Some(self.text.put(ty, format_args!("load {atomic} {volatile} {ty}, {address} {order}, align {align}")))
            }
            Op::Store => {
                self.text.line(format_args!("store {atomic} {volatile} {given}, {address} {order}, align {align}"));
                None
            }
            Op::CmpXchg => {
                // Odd threads expect what is there.
                let (there, is_odd) = (
                    self.text.put(ty, format_args!("load {ty}, {address}")),
                    self.text.put(Type::I1, "trunc i32 %thread to i1"),
                );
                let expected = self.text.node(Op::Select, "", ty, &[is_odd, there, Operand::number(ty, 5u8)]);
                let pair = self.text.put(ty, format_args!("cmpxchg {address}, {expected}, {given} {order} monotonic"));
                Some(self.text.put(ty, format_args!("extractvalue {{ {ty}, i1 }} {}, 0", pair.text)))
            }
            _ => {
                // A store first, so that the old value is as likely to be at an edge as the given one.
                let other = self.own(32);
                let old = self.text.put(ty, format_args!("load {ty}, {other}"));
                self.text.line(format_args!("store {old}, {address}"));
                Some(self.text.put(ty, format_args!("atomicrmw {} {address}, {given} {order}", atomic_name(op))))
            }
        };
        self.copy(&after, &region);
        // R600 has no place for the result of a global atomic.
        (variable, result.filter(|_| op == Op::Load || space != 1 || !self.machine.is_r600()))
    }
}
