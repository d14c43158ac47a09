//! Where each name is declared and used, for an editor.

mod walk;

use crate::ast::Statement;
use crate::preprocess::Unit;
use crate::{Records, Span};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Role {
    Class,
    Multiclass,
    Def,
    Defm,
    /// A record whose name is computed. It is declared by the `def` or the outermost `defm` that makes it.
    Made,
    Variable,
    Parameter,
    Field,
    Type,
}

#[derive(Debug)]
pub struct Declared {
    /// Empty for a `def` or a `defm` whose name is missing or computed.
    pub name: String,
    pub role: Role,
    /// The name; for a `def` or a `defm` with no plain name, the keyword too.
    pub span: Span,
    /// From there to the last name or value of the declaration.
    pub extent: Span,
    /// Where a local name is known. That reaches to the next statement, so it includes one that is half typed.
    pub scope: Option<Span>,
    /// The class, multiclass or record that it is in.
    pub owner: Option<usize>,
    /// The classes of a record or a class; for any other name, whatever its value or its items get their fields from.
    pub bases: Vec<usize>,
    /// Its own parameters and fields.
    pub members: Vec<usize>,
}

/// Declarations are known by their positions in `declared`.
#[derive(Debug, Default)]
pub struct Index {
    pub declared: Vec<Declared>,
    pub uses: Vec<(Span, usize)>,
    /// The start of each `include`, and the file that it names.
    pub includes: Vec<(Span, u32)>,
}

impl Index {
    pub(crate) fn new(unit: &Unit, statements: &[Statement], records: &Records) -> Index {
        let (mut index, mut units) = (walk::index(statements, records), vec![unit]);
        while let Some(unit) = units.pop() {
            for (start, inner) in &unit.includes {
                index.includes.push((Span::new(unit.file, *start..*start), inner.file));
                units.push(inner);
            }
        }
        index
    }

    /// The narrowest use or declaration that touches a place, and all that it stands for.
    pub fn at(&self, file: u32, offset: u32) -> Option<(Span, Vec<usize>)> {
        let all = || self.uses.iter().copied().chain(self.declared.iter().map(|declared| declared.span).zip(0..));
        let touches = |span: &Span| span.file == file && (span.start..=span.end).contains(&offset);
        let span = all().map(|entry| entry.0).filter(touches).min_by_key(|span| span.end - span.start)?;
        Some((span, all().filter(|entry| entry.0 == span).map(|entry| entry.1).collect()))
    }

    /// The fields of these declarations, with those that they inherit.
    pub fn fields(&self, of: &[usize]) -> Vec<usize> {
        let mut lineage = of.to_vec();
        for next in 0.. {
            let Some(&id) = lineage.get(next) else { break };
            let new: Vec<usize> = self.declared[id].bases.iter().copied().filter(|id| !lineage.contains(id)).collect();
            lineage.extend(new);
        }
        let members = lineage.iter().flat_map(|&id| &self.declared[id].members).copied();
        members.filter(|&id| self.declared[id].role == Role::Field).collect()
    }
}
