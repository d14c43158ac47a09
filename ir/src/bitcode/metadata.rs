//! Metadata: the named tuples that say something about the code, and the nodes that give lines.

use std::borrow::Cow;

use super::codes::instruction::BLOCK_COUNT;
use super::codes::metadata::*;
use super::stream::{Entry, Stream};
use super::{Tables, block, text};
use crate::debug::DebugNode;
use crate::{DebugInfo, Metadata, Module, Position, Result, Text};

/// Tuples in named metadata are followed this deep.
const MAX_DEPTH: usize = 3;

pub(super) enum Item<'a> {
    Text(Text<'a>),
    Value(u64),
    /// One more than the id of each operand; zero for none.
    Tuple(Vec<u64>),
    Other,
}

#[derive(Default)]
pub(super) struct MetadataTable<'a> {
    pub items: Vec<Item<'a>>,
    named: Vec<(Vec<u8>, Vec<u64>)>,
}

impl<'a> Tables<'a> {
    /// The key of a metadata id within a function, which is named by its global. The module's own ids come first.
    pub(super) fn metadata_key(&self, function: usize, id: u64) -> u64 {
        if id < self.metadata_count as u64 { self.namespace.key(id) } else { self.namespace.key_within(function, id) }
    }

    pub(super) fn read_metadata(
        &self,
        stream: &mut Stream<'a>,
        function: usize,
        table: &mut MetadataTable<'a>,
        debug: &mut DebugInfo<'a>,
    ) -> Result<()> {
        let mut name = vec![];
        stream.records(block::METADATA, &self.info, |stream, code, fields| {
            let key = |id: u64| self.metadata_key(function, id);
            let optional = |field: u64| field.checked_sub(1).map(key);
            let string = |field: u64| match table.items.get((field as usize).wrapping_sub(1)) {
                Some(Item::Text(text)) => Some(text.clone()),
                _ => None,
            };
            let node = match (code, fields) {
                (LOCATION, &[_, line, column, scope, inlined_at, ..]) => Some(DebugNode::Location(Position {
                    line: line as u32,
                    column: column as u32,
                    scope: key(scope),
                    inlined_at: optional(inlined_at),
                })),
                (FILE, &[_, name, directory, ..]) => {
                    Some(DebugNode::file(&string(directory).unwrap_or_default(), &string(name).unwrap_or_default()))
                }
                (SUBPROGRAM, &[flags, _, name, linkage_name, file, ..]) if flags & 1 != 0 => Some(DebugNode::Scope {
                    parent: None,
                    file: optional(file),
                    name: string(linkage_name).or(string(name)),
                }),
                (LEXICAL_BLOCK | LEXICAL_BLOCK_FILE, &[_, parent, file, ..]) => {
                    Some(DebugNode::Scope { parent: optional(parent), file: optional(file), name: None })
                }
                _ => None,
            };
            debug.nodes.extend(node.map(|node| (key(table.items.len() as u64), node)));
            match (code, fields) {
                (STRING, _) => table.items.push(Item::Text(text(fields).into())),
                (VALUE, &[_, value]) => table.items.push(Item::Value(value)),
                (TUPLE | DISTINCT_TUPLE, _) => table.items.push(Item::Tuple(fields.to_vec())),
                (NEXT_NAME, _) => name = text(fields),
                (NAMED, _) => table.named.push((std::mem::take(&mut name), fields.to_vec())),
                (STRINGS, &[count, offset]) => {
                    let (lengths, mut characters) = stream
                        .blob
                        .split_at_checked(offset as usize)
                        .ok_or_else(|| stream.malformed("strings are cut short"))?;
                    let mut lengths = Stream::new(lengths, 0);
                    for _ in 0..count.min(lengths.remaining_bits() as u64) {
                        let string = characters
                            .split_off(..lengths.variable(6) as usize)
                            .ok_or_else(|| stream.malformed("a string is cut short"))?;
                        table.items.push(Item::Text(Cow::Borrowed(string)));
                    }
                }
                // These define no id.
                (KIND | ATTACHMENT | INDEX_OFFSET | INDEX, _) => {}
                _ => table.items.push(Item::Other),
            }
            Ok(())
        })
    }

    /// Reads the metadata that only one function uses. It comes before the function's instructions.
    pub(super) fn read_local_metadata(
        &self,
        function: usize,
        (start, width): (u32, u32),
        table: &mut MetadataTable<'a>,
        debug: &mut DebugInfo<'a>,
    ) -> Result<()> {
        let (mut stream, mut scope, mut fields) =
            (self.stream.at(start), self.info.scope(block::FUNCTION, width), vec![]);
        loop {
            match stream.next(&mut scope, &mut fields)? {
                Entry::Block(block::METADATA) => self.read_metadata(&mut stream, function, table, debug)?,
                Entry::Block(_) => _ = stream.skip()?,
                Entry::Record(BLOCK_COUNT) => {}
                _ => break,
            }
        }
        table.items.truncate(self.metadata_count);
        Ok(())
    }

    pub(super) fn add_named_metadata(&self, table: &MetadataTable<'a>, module: &mut Module<'a>) -> Result<()> {
        for (name, ids) in table.named.iter().filter(|(name, _)| name != b"llvm.dbg.cu") {
            let items = ids.iter().map(|&id| self.convert(table, id, 0, module)).collect::<Result<Vec<_>>>()?;
            module.named_metadata.entry(name.clone().into()).or_default().extend(items);
        }
        Ok(())
    }

    fn convert(
        &self,
        table: &MetadataTable<'a>,
        id: u64,
        depth: usize,
        module: &mut Module<'a>,
    ) -> Result<Metadata<'a>> {
        Ok(match table.items.get(id as usize) {
            Some(Item::Text(text)) => Metadata::Text(text.clone()),
            Some(&Item::Value(value)) => {
                Metadata::Constant(self.module_constant(value, module, self.stream.place())?)
            }
            // Each tuple is converted once, so sharing cannot multiply the work.
            Some(Item::Tuple(operands)) if depth < MAX_DEPTH => {
                let key = self.metadata_key(0, id);
                if !module.metadata.contains_key(&key) {
                    let items = operands
                        .iter()
                        .map(|operand| self.convert(table, operand.wrapping_sub(1), depth + 1, module))
                        .collect::<Result<_>>()?;
                    module.metadata.insert(key, items);
                }
                Metadata::Reference(key)
            }
            _ => Metadata::Other,
        })
    }
}
