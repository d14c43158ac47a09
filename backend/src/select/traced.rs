//! The matcher that stands in for the description's while a trace is made.

use isel_ir::{Node, Value};

use super::Selector;
use crate::trace::{SELECTED, Selection};

const NO_RULE: u32 = u32::MAX;

pub(super) fn select(cx: &mut Selector, node: &Node, operands: &[Value]) -> bool {
    let Some(trace) = &mut cx.trace else { return false };
    let (outer, index) = ((cx.rule, cx.code.place), trace.selections.len());
    let place = if outer.1 & SELECTED == 0 { outer.1 } else { trace.selections[(outer.1 & !SELECTED) as usize].place };
    trace.selections.push(Selection {
        value: cx.result,
        node: *node,
        operands: operands.to_vec(),
        place,
        rule: None,
        addresses: vec![],
        loop_start: cx.loop_start,
    });
    (cx.rule, cx.code.place) = (NO_RULE, SELECTED | index as u32);
    let is_selected = (cx.description.select)(cx, node, operands) || cx.direct(node, operands);
    let rule = Some(cx.rule).filter(|&rule| rule != NO_RULE);
    cx.trace.iter_mut().for_each(|trace| trace.selections[index].rule = rule);
    (cx.rule, cx.code.place) = outer;
    is_selected
}

impl Selector<'_> {
    /// Notes the rule that matches an address.
    #[inline]
    pub fn note(&mut self, rule: u32, address: Value) {
        if self.trace.is_some() {
            self.note_address(rule, address);
        }
    }

    #[cold]
    fn note_address(&mut self, rule: u32, address: Value) {
        let index = (self.code.place & !SELECTED) as usize;
        self.trace.iter_mut().for_each(|trace| trace.selections[index].addresses.push((rule, address)));
    }
}
