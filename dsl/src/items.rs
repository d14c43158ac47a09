//! A shared list in one word, which keeps a [`Value`](crate::Value) small enough to travel in registers.

use std::ops::Deref;

use triomphe::ThinArc;

/// The items of a list or of `bits`. An empty one, as most are, has no memory to count references to.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Items<T>(Option<ThinArc<(), T>>);

impl<T> Items<T> {
    pub(crate) fn new(items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>) -> Self {
        let items = items.into_iter();
        Items((items.len() > 0).then(|| ThinArc::from_header_and_iter((), items)))
    }
}

impl<T> Deref for Items<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        self.0.as_ref().map_or(&[], |items| &items.slice)
    }
}
