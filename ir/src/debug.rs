//! The part of debug information that gives lines. Types and variables are not kept.

use rustc_hash::FxHashMap;

use crate::{MAX_NESTING, Text};

/// A line and a column in some scope, as the input states them.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Position {
    pub(crate) line: u32,
    pub(crate) column: u32,
    pub(crate) scope: u64,
    pub(crate) inlined_at: Option<u64>,
}

/// A position with its scope resolved. `file` and `function` index the lists of [`DebugInfo`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct SourceLine {
    pub file: usize,
    pub function: usize,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug)]
pub(crate) enum DebugNode<'a> {
    Location(Position),
    /// A function if it has a name, and else a block within its parent.
    Scope {
        parent: Option<u64>,
        file: Option<u64>,
        name: Option<Text<'a>>,
    },
    File(Vec<u8>),
}

impl DebugNode<'_> {
    pub fn file(directory: &[u8], name: &[u8]) -> Self {
        let is_absolute = matches!(name, [b'/' | b'\\', ..] | [_, b':', ..]);
        DebugNode::File(if is_absolute || directory.is_empty() {
            name.into()
        } else {
            [directory, b"/", name].concat()
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct DebugInfo<'a> {
    pub(crate) nodes: FxHashMap<u64, DebugNode<'a>>,
    /// The paths of source files and the names of functions, each sorted.
    pub files: Vec<Vec<u8>>,
    pub functions: Vec<Vec<u8>>,
    /// The file and the function of each scope.
    scopes: FxHashMap<u64, (usize, usize)>,
}

impl DebugInfo<'_> {
    pub(crate) fn resolve_scopes(&mut self) {
        let nodes = &self.nodes;
        let describe = |key: u64| {
            let next = |node: &&DebugNode| {
                if let DebugNode::Scope { parent, .. } = node { nodes.get(parent.as_ref()?) } else { None }
            };
            let chain = || std::iter::successors(nodes.get(&key), next).take(MAX_NESTING);
            let file = chain().find_map(|node| {
                if let DebugNode::Scope { file, .. } = node { nodes.get(file.as_ref()?) } else { None }
            });
            let name =
                chain().find_map(|node| if let DebugNode::Scope { name, .. } = node { name.as_deref() } else { None });
            if let Some(DebugNode::File(path)) = file { Some((key, &path[..], name.unwrap_or_default())) } else { None }
        };
        let described: Vec<(u64, &[u8], &[u8])> = nodes.keys().copied().filter_map(describe).collect();
        let sorted = |mut names: Vec<&[u8]>| {
            names.sort_unstable();
            names.dedup();
            names.into_iter().map(Vec::from).collect::<Vec<_>>()
        };
        self.files = sorted(described.iter().map(|scope| scope.1).collect());
        self.functions = sorted(described.iter().map(|scope| scope.2).collect());
        let index = |list: &[Vec<u8>], name: &[u8]| list.partition_point(|other| **other < *name);
        self.scopes = described
            .iter()
            .map(|&(key, file, name)| (key, (index(&self.files, file), index(&self.functions, name))))
            .collect();
    }

    pub(crate) fn location(&self, key: u64) -> Option<Position> {
        if let DebugNode::Location(position) = self.nodes.get(&key)? { Some(*position) } else { None }
    }

    /// The line of a position, and then that of each call that it was inlined into.
    pub fn lines(&self, position: Position) -> impl Iterator<Item = SourceLine> {
        let chain =
            std::iter::successors(Some(position), |position| self.location(position.inlined_at?)).take(MAX_NESTING);
        chain.map_while(|Position { line, column, scope, .. }| {
            self.scopes.get(&scope).map(|&(file, function)| SourceLine { file, function, line, column })
        })
    }
}
