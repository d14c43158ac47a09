//! Atomic operations and fences.

use isel_nodes::{Op, Type};

use super::{Generator, Operand, Ty, atomic_name};
use crate::COMMON;

impl Generator<'_> {
    fn ordering(&mut self, orders: &[&str]) -> String {
        let scopes =
            if self.machine.is_r600() { ["agent", "workgroup", ""] } else { ["device", "block", "singlethread"] };
        let scope = if self.one_in(2) { format!("syncscope(\"{}\") ", self.pick(&scopes)) } else { String::new() };
        scope + self.pick(orders)
    }

    /// An update by all threads of one place, whose result does not depend on their order.
    pub(super) fn contend(&mut self) {
        let (at, narrow) = (self.random.usize(..6), self.pick(&[Type::I8, Type::I16, Type::I32, Type::I64]));
        let (name, ty) = (
            ["add", "xor", "umax", "min", "sub", "usub_sat"][at],
            if self.machine.is_r600() { Type::I32 } else { narrow },
        );
        // Updates of different widths do not commute, so each width has its own part of the place.
        let size = ty.bits() as usize / 8;
        let offset = COMMON + 16 * at + size;
        if self.machine.is_r600() && name == "usub_sat" {
            return;
        }
        let (address, value) =
            (self.text.offset(&Operand::new(Type::pointer(1), "%buffer"), offset), self.input(&ty.into()));
        self.text.put(ty, format_args!("atomicrmw {name} {address}, {value} monotonic"));
    }

    pub(super) fn atomic(&mut self, depth: u8) {
        const ORDERS: [&str; 5] = ["acquire", "seq_cst", "monotonic", "release", "acq_rel"];
        let (is_r600, space) = (self.machine.is_r600(), self.pick(&[1, 1, 3, 3, 3, 5]));
        let is_native_only = is_r600 && space == 1;
        let has_i128 = self.machine.sm() >= 90 && self.machine.ptx() >= 84;
        let mut types = vec![
            Type::I32,
            Type::I32,
            Type::I8,
            Type::I16,
            Type::F32,
            Type::F16,
            Type::BF16,
            Type::V2F16,
            Type::V2BF16,
        ];
        types.extend(
            [Type::I64, Type::F64, Type::V2F32].into_iter().filter(|_| !is_r600).chain(has_i128.then_some(Type::I128)),
        );
        let ty = if is_native_only { Type::I32 } else { self.pick(&types) };
        let (size, value) = (ty.bits() as usize / 8, self.of(ty, depth));
        let mut address = self.address(space, size, size, depth);
        if !is_r600 && space != 5 && self.one_in(3) {
            address = self.text.cast("addrspacecast", &address, Type::PTR);
        }
        let old = match self.random.u8(..10) {
            0 if !ty.is_vector() => {
                let order = self.ordering(&ORDERS[1..4]);
                self.text.line(format_args!("store atomic {value}, {address} {order}, align {size}"));
                let order = self.ordering(&["acquire", "release", "acq_rel", "seq_cst"]);
                self.text.line(format_args!("fence {order}"));
                let order = self.ordering(&ORDERS[..3]);
                self.text.put(ty, format_args!("load atomic {ty}, {address} {order}, align {size}"))
            }
            1..4 if ty.is_int() => {
                let expected = if self.one_in(2) {
                    self.of(ty, 0)
                } else {
                    self.text.put(ty, format_args!("load {ty}, {address}, align {size}"))
                };
                let (order, pair) = (self.ordering(&ORDERS), Ty::Struct(vec![ty.into(), Type::I1.into()], false));
                self.text.put(pair, format_args!("cmpxchg {address}, {expected}, {value} {order} monotonic"))
            }
            _ => {
                let needs_loop = |op: &Op| matches!(op, Op::AtomicNand | Op::AtomicSubCond | Op::AtomicSubSat);
                let fits = |op: &Op| {
                    op.info().signature.is_some_and(|signature| signature.t.contains(ty))
                        && !(*op == Op::AtomicXchg && ty.is_vector())
                };
                let ops = Op::ALL
                    .iter()
                    .copied()
                    .filter(|op| op.is_atomic_update() && fits(op) && !(is_native_only && needs_loop(op)));
                let (op, order) = (self.pick(&ops.collect::<Vec<_>>()), self.ordering(&ORDERS));
                self.text.put(ty, format_args!("atomicrmw {} {address}, {value} {order}", atomic_name(op)))
            }
        };
        if !is_native_only && !self.one_in(4) {
            self.keep(old);
        }
        self.show(&address, &ty.into());
    }
}
