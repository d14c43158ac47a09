//! Static tables with no pointer in each row. The loader would have to fix up every one before the program starts.

use std::ops::Index;

/// Strings, one after another.
#[derive(Clone, Copy, Debug, Default)]
pub struct Texts {
    pub joined: &'static str,
    /// Where each starts, and then where the last ends.
    pub bounds: &'static [u32],
}

impl Texts {
    #[inline]
    pub fn at(&self, index: usize) -> &'static str {
        &self.joined[self.bounds[index] as usize..self.bounds[index + 1] as usize]
    }

    pub fn count(&self) -> usize {
        self.bounds.len().saturating_sub(1)
    }

    /// The first position of `wanted`, if the strings are sorted.
    pub fn find(&self, wanted: &str) -> Option<usize> {
        let (mut low, mut high) = (0, self.count());
        while low < high {
            let middle = low.midpoint(high);
            if self.at(middle) < wanted { low = middle + 1 } else { high = middle }
        }
        (low < self.count() && self.at(low) == wanted).then_some(low)
    }
}

impl Index<usize> for Texts {
    type Output = str;

    #[inline]
    fn index(&self, index: usize) -> &str {
        self.at(index)
    }
}

/// Rows of which many are equal, each distinct one held once.
#[derive(Debug)]
pub struct Shared<T: 'static> {
    pub distinct: &'static [T],
    pub rows: &'static [u16],
}

impl<T> Shared<T> {
    #[inline]
    pub fn get(&self, index: usize) -> Option<&'static T> {
        self.rows.get(index).map(|&row| &self.distinct[row as usize])
    }
}

impl<T> Index<usize> for Shared<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        &self.distinct[self.rows[index] as usize]
    }
}
