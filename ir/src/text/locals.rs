//! The names of a function's values and blocks.

use rustc_hash::FxHashMap;

use crate::Value;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Local<'a> {
    Number(u64),
    Name(&'a [u8]),
}

#[derive(Default)]
pub(super) struct Locals<'a> {
    numbered: Vec<Value>,
    others: FxHashMap<Local<'a>, Value>,
    /// Larger numbers go to the map, so that the table stays in proportion to the function.
    table_limit: u64,
    /// The number of the next value that has no name.
    pub next: u64,
}

impl<'a> Locals<'a> {
    pub fn reset(&mut self, text_bytes: usize) {
        self.numbered.clear();
        self.others.clear();
        self.others.shrink_to(text_bytes);
        (self.table_limit, self.next) = (text_bytes as u64, 0);
    }

    /// The entry for a name; `Value::NONE` in a new one.
    #[inline(always)]
    pub fn slot(&mut self, local: Local<'a>) -> &mut Value {
        match local {
            Local::Number(number) if number < self.numbered.len() as u64 => &mut self.numbered[number as usize],
            _ => self.other_slot(local),
        }
    }

    #[inline(never)]
    fn other_slot(&mut self, local: Local<'a>) -> &mut Value {
        match local {
            Local::Number(number) if number < self.table_limit => {
                self.numbered.resize((number + 64).min(self.table_limit) as usize, Value::NONE);
                &mut self.numbered[number as usize]
            }
            _ => self.others.entry(local).or_insert(Value::NONE),
        }
    }
}
