//! The mistakes in a description's records, without those that only follow from another.

use isel_dsl::{Def, Diagnostic, Diagnostics, RecordId, Records, Sources, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Result;
use crate::read::parts;

#[derive(Default)]
pub(crate) struct Mistakes {
    pub found: Vec<Diagnostic>,
    /// The records that could not be read, and those that name one, directly or not.
    spoilt: FxHashSet<RecordId>,
    /// For each record, those that name it. Only a description with a mistake needs this.
    users: Option<FxHashMap<RecordId, Vec<RecordId>>>,
}

impl Mistakes {
    /// What `read` makes of a record, unless that has a mistake or names a record that has.
    pub fn attempt<T>(&mut self, def: Def, read: impl FnOnce() -> Result<T>) -> Option<T> {
        if self.spoilt.contains(&def.id) {
            return None;
        }
        read().map_err(|mistake| self.found.push(mistake.within(def.trail()))).ok()
    }

    /// Keeps a record from being read again, and likewise all that name it.
    pub fn spoil(&mut self, def: Def) {
        let (users, mut pending) = (self.users.get_or_insert_with(|| users(def.records)), vec![def.id]);
        while let Some(id) = pending.pop() {
            if self.spoilt.insert(id) {
                pending.extend(users.get(&id).into_iter().flatten());
            }
        }
    }
}

/// Succeeds if there are none.
pub(crate) fn report(found: Vec<Diagnostic>, sources: &Sources) -> std::result::Result<(), Diagnostics> {
    if found.is_empty() { Ok(()) } else { Err(Diagnostics::in_source_order(found, sources)) }
}

fn users(records: &Records) -> FxHashMap<RecordId, Vec<RecordId>> {
    let mut users = FxHashMap::<_, Vec<_>>::default();
    for def in records.iter() {
        for part in def.field_names().filter_map(|name| def.field(name)).flat_map(|(value, _)| parts(value)) {
            if let Value::Record(named) = part {
                let known = users.entry(*named).or_default();
                known.extend((known.last() != Some(&def.id)).then_some(def.id));
            }
        }
    }
    users
}
