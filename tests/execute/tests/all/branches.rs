//! A branch on each compare. R600's Rust turns those into tests that no pattern names.

use isel_execute::Machine;
use isel_execute::generate::{Operand, Text};
use isel_nodes::{Op, Type};

use crate::assert_agrees;

#[test]
fn each_compare_steers_both_ways() {
    let machine: Machine = "cypress".parse().unwrap();
    for &op in Op::ALL.iter().filter(|op| op.is_compare()) {
        for labels in ["label %arm, label %end", "label %end, label %arm"] {
            let (ty, mut text) = (if op <= Op::SetSge { Type::I32 } else { Type::F32 }, Text::default());
            text.start_kernel(&machine);
            text.line("br label %top  top: %at = phi i32 [0, %0], [%next, %more]");
            let base = text.put(Type::pointer(1), "getelementptr [3 x i32], ptr addrspace(1) %own, i32 %at");
            let operands = [0, 4].map(|offset| {
                let address = text.offset(&base, offset);
                text.put(ty, format_args!("load {ty}, {address}"))
            });
            let (test, out) = (text.node(op, "", Type::I1, &operands), text.offset(&base, 8));
            text.line(format_args!("store {}, {out}  br {test}, {labels}", Operand::number(Type::I32, 1u8)));
            text.line(format_args!("arm: store i32 2, {out}  br label %more"));
            text.line(
                "more: %next = add i32 %at, 1  %again = icmp ult i32 %next, 4  br i1 %again, label %top, label %end",
            );
            text.line("end:");
            let ir = text.into_kernel(&machine);
            (0..8).for_each(|seed| assert_agrees(&ir, &machine, seed));
        }
    }
}
