//! Remembers the calls that code was inlined at, so that line information can show them.
//!
//! An inlined node gets a new place, past the end of the input, which stands for its old one and the call's.

use isel_ir::{BodyReader, Module, SourceLine};

/// A position shows at most so many calls.
const MAX_DEPTH: usize = 256;

pub(crate) struct Origins {
    first: u32,
    /// Whether new places are made. Without line information they would only cost time.
    pub is_on: bool,
    /// The old place and the call's.
    made: Vec<(u32, u32)>,
}

impl Origins {
    pub fn new(module: &Module) -> Origins {
        Origins { first: module.next_place(), is_on: !module.debug.files.is_empty(), made: vec![] }
    }

    /// The place of a node from `place` once it is inlined at `call`.
    pub(super) fn inlined(&mut self, place: u32, call: u32) -> u32 {
        if !self.is_on || self.first as usize + self.made.len() >= i32::MAX as usize {
            return place;
        } else if self.made.last() != Some(&(place, call)) {
            self.made.push((place, call));
        }
        self.first + self.made.len() as u32 - 1
    }

    fn parts(&self, place: u32) -> Option<(u32, u32)> {
        self.made.get(place.checked_sub(self.first)? as usize).copied()
    }

    pub fn in_input(&self, place: u32) -> u32 {
        std::iter::successors(Some(place), |&place| Some(self.parts(place)?.0)).last().unwrap_or(place)
    }

    /// The source line of a place, and then that of each call that it was inlined at, by a front end or by us.
    pub fn lines(&self, place: u32, module: &Module, reader: &BodyReader) -> Vec<SourceLine> {
        let (mut lines, mut calls, mut next) = (vec![], vec![], Some(place));
        while let Some(place) = next.filter(|_| lines.len() + calls.len() < MAX_DEPTH) {
            if let Some((inner, call)) = self.parts(place) {
                calls.push(call);
                next = Some(inner);
            } else {
                lines.extend(reader.position(place).into_iter().flat_map(|position| module.debug.lines(position)));
                next = calls.pop();
            }
        }
        lines
    }
}
